"""A small assignment, and ways to mark a class with it in the current folder."""

import csv
import sys
import zipfile
from pathlib import Path

from splitgame._cli import main

TESTS = """
import pytest

runs = []

@pytest.mark.points(10)
def test_double(submission):
    runs.append(1)
    assert len(runs) == 1
    assert submission.double(4) == 8, "not double"
"""
ANYWHERE = [] if sys.platform == "linux" else ["--unconfined"]
RIGHT, WRONG = "def double(n): return 2 * n", "def double(n): return n"


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode() if isinstance(text, str) else text)


def save_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return Path(path)


def grade(submissions="class", options="", tests="task"):
    return main(["grade", str(tests), str(submissions), "--jobs", "1", *ANYWHERE, *options.split()])


def rows(path="marks.csv"):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def scores():
    return {row["student"]: row["score"] for row in rows()}
