"""run.py installs the wheel that lies beside it, for those who have no compiler."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

WHEEL = "splitgame-1.0-py3-none-any.whl"


@pytest.fixture
def run(tmp_path):
    """Runs a copy of run.py that has no sources, and no index to install from."""
    script = shutil.copy(Path(__file__).parents[1] / "run.py", tmp_path)
    command, environment = [sys.executable, script, "solve"], os.environ | {"PIP_NO_INDEX": "1"}
    return lambda: subprocess.run(command, env=environment, capture_output=True, text=True)


def save_wheel(path, word):
    """A wheel whose command prints a word and its arguments."""
    files = {
        "METADATA": "Metadata-Version: 2.1\nName: splitgame\nVersion: 1.0\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("splitgame.py", f"import sys; print({word!r}, *sys.argv[1:])")
        for name, text in files.items():
            archive.writestr(f"splitgame-1.0.dist-info/{name}", text)


def test_two_wheels_are_refused(run, tmp_path):
    for name in (WHEEL, "splitgame-1.1-py3-none-any.whl"):
        (tmp_path / name).touch()
    result = run()
    assert result.returncode == 1
    assert f"only one wheel beside run.py: {WHEEL}, splitgame-1.1" in result.stderr
    assert not (tmp_path / ".venv").exists()


@pytest.mark.long
def test_a_wheel_is_installed_once_and_again_when_it_changes(run, tmp_path):
    save_wheel(foreign := tmp_path / "splitgame-1.0-cp311-abi3-plan9_mips.whl", "foreign")
    assert "Is it the wheel for this system?" in run().stderr
    foreign.unlink()
    for word in ("first", "second"):
        save_wheel(tmp_path / WHEEL, word)
        assert run().stdout == f"{word} solve\n"
    again = run()
    assert (again.stdout, again.stderr) == ("second solve\n", "")
