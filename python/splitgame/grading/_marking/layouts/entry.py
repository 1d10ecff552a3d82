"""What one student handed in, and the ways in which layouts find that among names."""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..._runner.files import suffix_of
from ..files import is_code, own_files

Groups = dict[str, dict[Path, re.Match[str]]]


@dataclass
class Entry:
    """What one student handed in."""

    key: str  # unique in the class; it names the feedback file
    student: str  # what their course system knows them by
    files: dict[str, Path] = field(default_factory=dict)  # by the names that the student gave
    folder: str = ""  # shown before the name of the file that is marked
    name: str = ""
    email: str = ""
    submitted: str = ""
    note: str = ""
    feedback_name: str = ""  # by which the course system takes a file back
    fault: str = ""  # why their work cannot be marked


class Reading(NamedTuple):
    """The top level of a download, as one layout understands it."""

    entries: list[Entry]
    used: set[Path]
    doubt: str = ""  # why names of the system's shape may not be the system's
    is_recognisable: bool = True  # False if any class might have such names


def plain_entries(paths: list[Path]) -> list[Entry]:
    """Files and folders that are named after their students. ann.py and ann.ipynb are one's."""
    entries: dict[str | Path, Entry] = {}
    for path in paths:
        new = _plain_entry(path)
        is_whole = path.is_dir() or path.suffix.lower() == ".zip"
        entry = entries.setdefault(path if is_whole else new.student, new)
        entry.files |= new.files
        if is_code(new.key) and not is_code(entry.key):
            entry.key = new.key
    return list(entries.values())


def _plain_entry(path: Path) -> Entry:
    if path.is_dir():
        return Entry(path.name, path.name, own_files(path), folder=path.name)
    is_disguised = is_code(path.name) and suffix_of(path) != path.suffix.lower()  # as a.py.txt
    return Entry(path.name, Path(path.stem).stem if is_disguised else path.stem, {path.name: path})


def grouped(pattern: re.Pattern[str], paths: list[Path]) -> Groups:
    """The paths whose names match, by the pattern's group `who`."""
    groups: Groups = defaultdict(dict)
    for path in paths:
        if match := pattern.fullmatch(path.name):
            groups[match["who"]][path] = match
    return groups


def all_of(groups: Groups) -> set[Path]:
    """The paths of every group."""
    return {path for group in groups.values() for path in group}


def shared_start(names: list[str], joint: str) -> str:
    """The whole words that all the names start with."""
    columns = zip(*(name.split(joint)[:-1] for name in names), strict=False)
    shared = itertools.takewhile(lambda words: len(set(words)) == 1, columns)
    return "".join(words[0] + joint for words in shared)


def latest(entries: list[Entry]) -> list[Entry]:
    """One entry for each student."""
    return list({e.student: e for e in sorted(entries, key=lambda e: e.submitted)}.values())
