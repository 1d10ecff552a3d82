"""How course systems lay a class's files out, and whose each file is."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..._base.decoding import decoded
from .._runner.files import suffix_of
from .files import is_code, own_files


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


class Reading(NamedTuple):
    """The top level of a download, as one layout understands it."""

    entries: list[Entry]
    used: set[Path]
    is_convincing: bool = True  # False if the names only resemble the system's


def plain_entry(path: Path) -> Entry:
    """A file or a folder that is named after its student."""
    if path.is_dir():
        return Entry(path.name, path.name, own_files(path), folder=path.name)
    is_disguised = is_code(path.name) and suffix_of(path) != path.suffix.lower()  # as a.py.txt
    return Entry(path.name, Path(path.stem).stem if is_disguised else path.stem, {path.name: path})


def _plain(paths: list[Path]) -> Reading:
    return Reading(list(map(plain_entry, paths)), set(paths))


def _grouped(pattern: re.Pattern[str], paths: list[Path]) -> dict[str, dict[Path, re.Match[str]]]:
    """The paths whose names match, by the pattern's group `who`."""
    groups: dict[str, dict[Path, re.Match[str]]] = defaultdict(dict)
    for path in paths:
        if match := pattern.fullmatch(path.name):
            groups[match["who"]][path] = match
    return groups


def _all_of(groups: dict[str, dict[Path, re.Match[str]]]) -> set[Path]:
    return {path for group in groups.values() for path in group}


# ---- Canvas: name[_LATE]_user_attachment_file ----

_CANVAS = re.compile(
    r"(?P<start>(?:(?!LATE_|anon_)(?P<name>.+?)_)?(?P<late>(?i:late)_)?"
    r"(?P<who>\d+|anon_[A-Za-z0-9]{5}))_(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_CANVAS_NAME = re.compile(r"[^\sA-Z.]+")
# Canvas numbers a name that the student has used before, and after eight times adds a UUID.
_RESUBMITTED = re.compile(r"-(\d+|[0-9a-f-]{36})(?=(\.[A-Za-z]\w*)+$)")
_DATE_OR_COUNTER = re.compile(r"0\d*|\d\d?|20\d\d[01]\d[0-3]\d")


def _canvas(paths: list[Path]) -> Reading:
    groups, entries = _grouped(_CANVAS, [path for path in paths if path.is_file()]), []
    for who, group in groups.items():
        ordered = sorted(group.items(), key=lambda item: int(item[1]["upload"] or 0))
        uploads = {match["file"]: path for path, match in ordered if match["upload"]}
        last = ordered[-1][1]
        entry = Entry(who, who, _first_names(uploads), name=last["name"] or "")
        entry.note = "Late." if last["late"] else ""
        if last["upload"]:
            entry.feedback_name = f"{last['start']}_{last['upload']}_feedback.txt"
        entries.append(entry)
    matches = [match for group in groups.values() for match in group.values()]
    numbers = [match["upload"] for match in matches if match["upload"]]
    is_convincing = (
        len(set(numbers)) == len(numbers)
        and not all(map(_DATE_OR_COUNTER.fullmatch, numbers))
        and not any(number.startswith("0") for number in (*groups, *numbers))
        and len({(match["who"], match["name"]) for match in matches}) == len(groups)
        and all(_CANVAS_NAME.fullmatch(m["name"] or "") or "anon" in m["who"] for m in matches)
    )
    return Reading(entries, _all_of(groups), is_convincing)


def _first_names(uploads: dict[str, Path]) -> dict[str, Path]:
    """Files, oldest first, under the names that they had before Canvas numbered them."""
    first = {name: _RESUBMITTED.sub("", name, count=1) for name in uploads}
    files = {}
    for name, path in uploads.items():
        # Without a part.py, part-1.py and part-2.py may be two files and not two attempts.
        is_series = first[name] not in uploads and [*first.values()].count(first[name]) > 1
        files[name if is_series else first[name]] = path
        if suffix_of(path) in (".txt", ".csv", ".json"):
            files[name] = path  # code may open its data by either name
    return files


# ---- Moodle: Full Name_participant_assignsubmission_file[/_]file ----

_MOODLE = re.compile(
    r"(?P<start>(?P<name>.*?)_(?P<who>\d+))_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)


def _moodle(paths: list[Path]) -> Reading:
    groups, entries = _grouped(_MOODLE, paths), []
    for who, group in groups.items():
        entries.append(entry := Entry(who, who))
        for path, match in group.items():
            entry.name = match["name"]
            entry.feedback_name = f"{match['start']}_assignsubmission_file_feedback.txt"
            if match["kind"] == "file" and path.is_dir():
                entry.files |= own_files(path)
            elif match["kind"] == "file" and match["file"]:
                entry.files[match["file"]] = path
    return Reading(entries, _all_of(groups))


# ---- Blackboard: Title_username_attempt_time_file, and a receipt Title_username_attempt_time.txt

_BLACKBOARD = re.compile(
    r"(?P<who>.+_.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<user>.+)\)")


def _blackboard(paths: list[Path]) -> Reading:
    groups, entries = _grouped(_BLACKBOARD, [path for path in paths if path.is_file()]), []
    # A title and a username can both hold "_". A receipt settles it, or else what all share.
    title = _shared_start(list(groups), "_")
    for start, group in groups.items():
        user, name = start.removeprefix(title) if title else start.rpartition("_")[2], ""
        for receipt in (path for path, match in group.items() if not match["file"]):
            said = _RECEIPT.match(decoded(receipt.read_bytes()))
            if said and start.endswith(f"_{said['user']}"):
                user, name = said["user"], said["name"]
        uploads = {path: match for path, match in group.items() if match["file"]}
        times = sorted({match["time"] for match in (uploads or group).values()})
        files = {m["file"]: path for path, m in uploads.items() if m["time"] == times[-1]}
        entry = Entry(user, user, files, name=name)
        entry.submitted = "{}-{}-{} {}:{}:{}".format(*times[-1].split("-"))
        entry.note = f"The last of {len(times)} attempts." if len(times) > 1 else ""
        entries.append(entry)
    # The word is in the site's language.
    matches = [match for group in groups.values() for match in group.values()]
    is_convincing = any(match["word"] == "attempt" or not match["file"] for match in matches)
    return Reading(_latest(entries), _all_of(groups), is_convincing)


def _shared_start(names: list[str], joint: str) -> str:
    """The whole words that all the names start with."""
    columns = zip(*(name.split(joint)[:-1] for name in names), strict=False)
    shared = itertools.takewhile(lambda words: len(set(words)) == 1, columns)
    return "".join(words[0] + joint for words in shared)


def _latest(entries: list[Entry]) -> list[Entry]:
    """One entry for each student."""
    return list({e.student: e for e in sorted(entries, key=lambda e: e.submitted)}.values())


# ---- Gradescope: submission_number/, and submission_metadata.yml to say whose it is ----

_METADATA = "submission_metadata.yml"


def _gradescope(paths: list[Path]) -> Reading:
    by_name, entries = {path.name: path for path in paths}, []
    if _METADATA not in by_name:
        return Reading([], set())
    used = {by_name[_METADATA]}
    try:
        # This loader keeps every value as text; the others take the ID 0012345 for octal.
        loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        for folder, facts in yaml.load(decoded(by_name[_METADATA].read_bytes()), loader).items():
            path = by_name.get(folder)
            work = Entry(folder, folder, own_files(path) if path and path.is_dir() else {}, folder)
            work.submitted = re.sub(r"\.\d+", "", facts.get(":created_at", ""))
            used |= {path} if path else set()
            for person in facts.get(":submitters") or [{}]:
                name, email = person.get(":name", ""), person.get(":email", "")
                who = person.get(":sid") or email or folder
                entries.append(replace(work, key=who, student=who, name=name, email=email))
        return Reading(_latest(entries), used)
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        cause = " ".join(str(error).split()) if isinstance(error, yaml.YAMLError) else "its shape"
        raise ValueError(
            f"{_METADATA} is not as Gradescope writes it ({cause}); export the submissions again"
        ) from None


# ---- GitHub Classroom: assignment-submissions/assignment-username/ ----


def _classroom(paths: list[Path]) -> Reading:
    folders = [path for path in paths if path.is_dir()]
    if not folders:
        return Reading([], set())
    # An assignment and a username can both hold "-". The outer folder's name settles it.
    start = folders[0].resolve().parent.name.removesuffix("submissions")
    named = [path for path in folders if start.endswith("-") and path.name.startswith(start)]
    if 2 * len(named) > len(folders):
        folders = named
    else:
        start = _shared_start([path.name for path in folders], "-")
    users = {path.name.removeprefix(start) or path.name: path for path in folders}
    entries = [Entry(user, user, own_files(path), path.name) for user, path in users.items()]
    clones = sum((path / ".git").exists() for path in folders)
    is_named = bool(start) and (folders is named or len(folders) > 1)
    return Reading(entries, set(folders), is_named and 2 * clones > len(folders))


LAYOUTS: dict[str, Callable[[list[Path]], Reading]] = {
    "plain": _plain,
    "canvas": _canvas,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "gradescope": _gradescope,
    "classroom": _classroom,
}
