"""Fixtures and settings that all tests share."""

import dataclasses
import os
import sysconfig

import hypothesis
import pytest

from splitgame._base import settings as _settings

os.environ["MPLBACKEND"] = "Agg"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or every process that a test starts spins up more
# nbgrader starts other programs of this environment by name, activated or not.
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")

hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60
)
hypothesis.settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no worker is left to run one alone at the end."""
    items.sort(key=lambda item: item.path.name not in ("test_examples.py", "test_stored.py"))


@pytest.fixture(autouse=True)
def settings():
    """The package's settings, which a test may change: they are put back after it."""
    before = dataclasses.asdict(_settings.settings)
    yield _settings.settings
    vars(_settings.settings).update(before)


@pytest.fixture(params=_settings.KERNELS)
def kernel(request, settings):
    """Runs a test once under each kernel that this processor has."""
    settings.kernel = _settings.KERNELS.index(request.param)
    return request.param
