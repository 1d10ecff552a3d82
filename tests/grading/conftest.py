"""Ways to run a student's code: in this process, in a child, or through pytest."""

import os
import subprocess
import sys
import textwrap

import pytest

from splitgame.grading._source import read_program
from splitgame.grading._submission import Host, Submission


@pytest.fixture
def define():
    """Runs source code here, as a notebook cell would, and returns its function `f`."""

    def run(source):
        namespace = {"__name__": "__main__"}
        exec(compile(textwrap.dedent(source), "<student>", "exec"), namespace)
        return namespace["f"]

    return run


@pytest.fixture
def submit(tmp_path):
    """Saves source code or bytes as a file, and returns it as the `submission` fixture would."""
    hosts = []

    def save(content, name="answer.py"):
        data = textwrap.dedent(content).encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(data)
        hosts.append(Host(read_program(tmp_path / name)))
        return Submission(hosts[-1])

    yield save
    for host in hosts:
        host.close()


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
