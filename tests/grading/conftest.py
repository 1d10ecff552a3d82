"""Ways to run a student's code: in this process, in a child, or through pytest."""

import contextlib
import linecache
import os
import subprocess
import sys
import textwrap

import pytest

from splitgame.grading._runner.confinement import confined
from splitgame.grading._runner.work import Work


@pytest.fixture
def define(monkeypatch):
    """Runs source code here, as a notebook cell would, and returns its function `f`."""

    def run(source):
        namespace = {"__name__": "__main__"}
        source, file = textwrap.dedent(source), f"<student {len(linecache.cache)}>"
        monkeypatch.setitem(linecache.cache, file, (0, None, source.splitlines(True), file))
        exec(compile(source, file, "exec"), namespace)
        return namespace["f"]

    return run


@pytest.fixture(scope="session")
def confinement():
    """The best that this system has."""
    with confined([], required=False) as best:
        yield best


@pytest.fixture
def hand_in(tmp_path, confinement):
    """Saves source code or bytes under some names, and returns the work: one file, or a folder."""
    with contextlib.ExitStack() as stack:

        def save(files, **options):
            for name, content in files.items():
                data = textwrap.dedent(content).encode() if isinstance(content, str) else content
                (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / name).write_bytes(data)
            options.setdefault("confinement", confinement)
            work = Work(tmp_path / name if len(files) == 1 else tmp_path, **options)
            work.functions = stack.enter_context(work.submission())
            stack.callback(work.close)
            return work

        yield save


@pytest.fixture
def submit(hand_in):
    """Saves source code or bytes as a file, and returns it as the `submission` fixture would."""
    return lambda content, name="answer.py", **more: hand_in({name: content}, **more).functions


@pytest.fixture
def feedback():
    """Runs a check that must fail, and returns its message."""

    def run(check, *arguments, **keywords):
        with pytest.raises(AssertionError) as caught:
            check(*arguments, **keywords)
        assert len(str(caught.value).splitlines()) <= 10
        return str(caught.value)

    return run


@pytest.fixture
def run_pytest(tmp_path):
    """Runs pytest in the temporary folder, with our plugin alone unless `every_plugin`."""

    def run(*arguments, every_plugin=False):
        command, environment = [sys.executable, "-m", "pytest", *arguments], dict(os.environ)
        if not every_plugin:
            command += ["-p", "_splitgame_pytest"]
            environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run
