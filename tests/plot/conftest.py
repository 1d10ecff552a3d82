"""Every plot test fails on a warning, and leaves no figure open."""

import warnings

import pytest
from matplotlib import pyplot


@pytest.fixture(autouse=True)
def _quiet_figures():
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # in a notebook, a warning would go to stderr
        yield
    pyplot.close("all")
