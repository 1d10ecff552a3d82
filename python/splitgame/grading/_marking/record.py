"""Marks as plain values, and their record in `.marks.json`, from which a later run goes on."""

import contextlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .layouts import LAYOUTS

# The first had no number, and kept each mark as a list. The third only added fields.
VERSION = 3
_FIELDS_OF_VERSION_1 = ("student", "file", "score", "note", "tests", "fingerprint")


@dataclass
class Task:
    """The result of one test, under the names of Gradescope's results.json."""

    name: str
    score: float
    max_score: float
    output: str = ""
    status: str = "passed"
    visibility: str = "visible"
    cause: str = ""  # the likely one, in the same words for all who made that mistake
    is_held_back: bool = False  # it has no visibility of its own, and its file was not handed out

    @property
    def is_shown(self) -> bool:
        """Whether a feedback file may give its inputs and answers."""
        return self.visibility == "visible" and not self.is_held_back


@dataclass
class Result:
    """What one run of the tests found."""

    tests: list[Task] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # those of the student's that were marked
    unclear: str = ""  # why there is no one file to mark
    errors: list[str] = field(default_factory=list)  # the tests' own, with their tracebacks

    @property
    def score(self) -> float:
        """The points that were earned."""
        return round(sum(test.score for test in self.tests), 9)

    @property
    def out_of(self) -> float:
        """The points that could be earned."""
        return round(sum(test.max_score for test in self.tests), 9)


@dataclass
class Mark:
    """The result for one student."""

    student: str
    file: str = ""
    score: float | None = None  # None if it could not be marked
    note: str = ""
    tests: list[Task] = field(default_factory=list)
    fingerprint: str = ""  # of the student's files, the tests and the checks
    likeness: str = ""  # the same for code that differs only in names and comments
    is_model: bool = False


@dataclass
class Adjustment:
    """A mark that the instructor has set, in place of the tests'."""

    score: float
    reason: str


@dataclass
class Record:
    """All that has been marked into one CSV file."""

    layout: str | None = None
    csv_checksums: list[str] = field(default_factory=list)  # by which an edited CSV is known
    marks: dict[str, Mark] = field(default_factory=dict)  # by the key of each entry
    adjustments: dict[str, Adjustment] = field(default_factory=dict)  # by student

    def to_bytes(self) -> bytes:
        """The content of its file."""
        return json.dumps({"version": VERSION} | vars(self), default=vars).encode()


def read_record(path: Path) -> Record:
    """The record in a file of any version so far; an empty one if there is no file."""
    try:
        fields = json.loads(path.read_bytes())
        version = fields.pop("version", 1)
        if version <= VERSION:
            return _record(_from_version_1(fields) if version == 1 else fields)
    except (FileNotFoundError, NotADirectoryError):
        return Record()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(
            f"{path}, the record of earlier marks, is damaged ({type(error).__name__}: {error}). "
            "Nothing was changed; restore it, or give --csv a new name to mark the class afresh"
        ) from None
    raise ValueError(
        f"{path} is of version {version}, from a later splitgame, and this one reads up to "
        f"{VERSION}; upgrade splitgame, or give --csv a new name"
    )


def append_to_journal(path: Path, key: str, mark: Mark) -> None:
    """Keep one mark until the record is next written, which costs as much as all its marks."""
    line = json.dumps({"version": VERSION, "key": key, "mark": mark}, default=vars)
    with path.open("ab") as file:
        file.write(f"\n{line}".encode())
        file.flush()
        os.fsync(file.fileno())


def read_journal(path: Path) -> dict[str, Mark]:
    """The marks of a run that was killed. A line that was cut short is marked again."""
    marks = {}
    for line in path.read_bytes().splitlines() if path.is_file() else ():
        with contextlib.suppress(ValueError, LookupError, TypeError):
            if (fields := json.loads(line))["version"] == VERSION:
                marks[fields["key"]] = _mark(fields["mark"])
    return marks


def _from_version_1(fields: dict[str, Any]) -> dict[str, Any]:
    marks = {
        key: dict(zip(_FIELDS_OF_VERSION_1, mark, strict=True))
        for key, mark in fields["marks"].items()
    }
    return {"layout": "plain", "csv_checksums": fields["csv"], "marks": marks}


def _record(fields: dict[str, Any]) -> Record:
    if fields["layout"] not in LAYOUTS:
        raise ValueError(f"there is no layout {fields['layout']!r}")
    marks = {key: _mark(mark) for key, mark in fields["marks"].items()}
    adjustments = {
        student: Adjustment(float(each["score"]), str(each["reason"]))
        for student, each in fields.get("adjustments", {}).items()
    }
    return Record(fields["layout"], list(fields["csv_checksums"]), marks, adjustments)


def _mark(fields: dict[str, Any]) -> Mark:
    mark = Mark(**fields)
    mark.tests = [Task(**test) for test in fields["tests"]]
    numbers = [mark.score or 0, *(n for t in mark.tests for n in (t.score, t.max_score))]
    texts = [mark.file, mark.note, *(s for t in mark.tests for s in (t.name, t.output))]
    if not ({*map(type, numbers)} <= {int, float} and {*map(type, texts)} <= {str}):
        raise TypeError(f"the mark of {mark.student} has a field of the wrong type")
    return mark
