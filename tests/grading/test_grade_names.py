"""Marking copes with the names, code pages and open files that trouble Windows."""

import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest
from course import ANYWHERE, RIGHT, TESTS, WRONG, grade, rows, save, save_zip, scores

from splitgame.grading._marking.download import open_download
from splitgame.grading._marking.files import write_whole
from splitgame.grading._marking.paths import names_a_device

IS_WINDOWS = sys.platform == "win32"
long_elsewhere = (lambda test: test) if IS_WINDOWS else pytest.mark.long


@pytest.fixture(autouse=True)
def task(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save({"task/test_task.py": TESTS})


def test_the_names_of_devices_are_known():
    devices = ["con", "CON.py", "nul.tar.gz", "aux .txt", "a/com1/b.py", "a/Lpt9.c", "conin$"]
    others = ["", "conor.py", "_con.py", "a.con", "com10", "con_1.py", "icon/a.py"]
    assert list(filter(names_a_device, devices + others)) == devices


@long_elsewhere
def test_a_zip_may_hold_names_of_devices_and_long_paths(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    files = {"con.py": RIGHT, "nul.py": WRONG, "Aux/a.py": RIGHT, f"{'x' * 220}/a.py": RIGHT}
    files |= {"bob/a.py": "from aux import double as d\ndef double(n): return d(n)"}
    files |= {"bob/aux.py": RIGHT}
    assert grade(save_zip("class.zip", files), "--csv m.csv") == 0
    marks = {row["student"]: row for row in rows("m.csv")}
    expected = {"con": "10", "nul": "0", "Aux": "10", "x" * 220: "10"}
    expected["bob"] = "" if IS_WINDOWS else "10"
    assert {student: row["score"] for student, row in marks.items()} == expected
    assert ("aux.py for a device" in marks["bob"]["note"]) == IS_WINDOWS
    assert "not double" in next(Path("m_feedback").glob("_nul.py*")).read_text()
    assert not list(scratch.iterdir())


def test_names_that_differ_only_in_case_never_replace_each_other():
    path = save_zip("class.zip", {"Ann.py": RIGHT, "ann.py": WRONG})
    if Path("CLASS.ZIP").exists():
        with pytest.raises(ValueError, match=r"'Ann.py' and 'ann.py', which are one name"):
            open_download(path, Path("scratch"), (), None, None)
    else:
        entries = open_download(path, Path("scratch"), (), None, None).entries
        assert [entry.files[entry.key].read_text() for entry in entries] == [RIGHT, WRONG]


@pytest.mark.skipif(not IS_WINDOWS, reason="only Windows keeps an open file from being replaced")
def test_marks_that_are_open_in_a_spreadsheet_are_kept(capsys):
    save({"class/a.py": RIGHT})
    assert grade() == 0
    save({"class/b.py": WRONG})
    with Path("marks.csv").open("rb"):
        assert grade() == 2
    assert "marks.csv cannot be replaced. If it is open in Excel" in capsys.readouterr().err
    assert scores() == {"a": "10"}
    assert grade() == 0
    assert scores() == {"a": "10", "b": "0"}
    assert "(1 unchanged" in capsys.readouterr().out


@pytest.mark.skipif(not IS_WINDOWS, reason="only Windows keeps an open file from being replaced")
def test_marks_that_are_open_for_a_moment_are_saved():
    marks = Path("marks.csv")
    marks.write_bytes(b"old")
    threading.Timer(0.3, marks.open("rb").close).start()
    write_whole(marks, b"new")
    assert marks.read_bytes() == b"new"


@long_elsewhere
def test_piped_output_survives_names_outside_the_code_page():
    def splitgame(*arguments):
        environment = os.environ | {"PYTHONIOENCODING": "cp1252:surrogateescape"}  # as Windows has
        command = [sys.executable, "-m", "splitgame", *arguments]
        return subprocess.check_output(command, env=environment)

    assert rb"Wrote \u4f5c\u4e1a 1" in splitgame("assignment", "chips", "作业 1", "--solution")
    answer = Path("作业 1/solution.py").read_bytes().replace(b"\n", b"\r\n")
    save({"学生/张 三.py": answer, "学生/李四.pdf": ""})
    assert rb"Not marked: \u674e\u56db.pdf" in splitgame(
        "grade", "作业 1", "学生", "--jobs", "1", *ANYWHERE
    )
    assert scores() == {"张 三": "10", "李四": ""}
