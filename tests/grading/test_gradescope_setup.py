"""Gradescope's setup.sh gets a fit Python and a compiler on any image. Its tools are stand-ins."""

import shutil
import subprocess
import sys
from importlib.resources import files

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

SCRIPT = files("splitgame.grading._assignments") / "gradescope" / "setup.txt"
LOGS = '#!/bin/sh\necho "${0##*/} $*" >>"$AUTOGRADER_ROOT/log"\n'
# It answers the script's question as a Python of some version would.
PYTHON = """#!/bin/sh
[ "$1" = -c ] && exec {real} -c "import collections, os, sys
sys.modules['ensurepip'], os.path.exists = os, bool
sys.version_info = collections.namedtuple('V', 'a b c releaselevel')(*{version})
$2"
"""


@pytest.fixture
def set_up(tmp_path):
    def run(version, manager):
        tools = dict.fromkeys((f"bin/{manager}", "uv/bin/uv", "venv/bin/python"), LOGS)
        tools["bin/python3"] = PYTHON.format(real=sys.executable, version=version) + LOGS
        for name, text in tools.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
            (tmp_path / name).chmod(0o755)
        (tmp_path / "bin/grep").symlink_to(shutil.which("grep"))
        (tmp_path / "source/tests").mkdir(parents=True)
        (tmp_path / "source/tests/test_it.py").write_text("assert_program")
        environment = {"PATH": str(tmp_path / "bin"), "AUTOGRADER_ROOT": str(tmp_path)}
        command = [shutil.which("bash"), SCRIPT]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        return done.stderr if done.returncode else (tmp_path / "log").read_text()

    return run


@pytest.mark.parametrize(
    ("version", "is_fit"),
    [((3, 10, 12, "final"), False), ((3, 11, 0, "candidate"), False), ((3, 12, 3, "final"), True)],
)
def test_only_a_final_release_of_a_new_enough_python_is_used(version, is_fit, set_up):
    log = set_up(version, "apt-get")
    assert ("python3 -m venv" in log, "uv venv" in log) == (is_fit, not is_fit)
    assert "apt-get install -y build-essential" in log
    assert log.endswith("splitgame[course]\n")


@pytest.mark.parametrize("manager", ["dnf", "yum"])
def test_an_image_without_apt_gets_its_compilers(manager, set_up):
    log = set_up((3, 12, 3, "final"), manager)
    assert f"{manager} install -y gcc-c++" in log
    assert "java-devel" in log


def test_an_image_with_no_known_installer_is_told_what_it_lacks(set_up):
    assert "build-essential" in set_up((3, 12, 3, "final"), "apk").partition("no apt-get")[2]
