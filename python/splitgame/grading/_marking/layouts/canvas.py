"""Canvas: name[_LATE]_user_attachment_file, or from a quiz nameuser_question_Q_attachment_file."""

import re
from collections import Counter
from pathlib import Path

from ..._runner.files import suffix_of
from .entry import Entry, Groups, Reading, all_of, grouped

_NAME = re.compile(
    r"(?P<start>(?:(?!LATE_|anon_)(?P<name>.+?)_)?(?P<late>(?i:late)_)?"
    r"(?P<who>\d+|anon_[A-Za-z0-9]{5}))_(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_QUIZ_NAME = re.compile(
    r"(?P<who>(?P<name>[-a-z0-9_]*?)(?P<user>[1-9]\d*))"
    r"_question_(?P<question>\d+)_(?P<upload>\d+)_(?P<file>.+)"
)
_PERSON = re.compile(r"[^\sA-Z.]+")
# Canvas numbers a name that the student has used before, and after eight times adds a UUID.
_RESUBMITTED = re.compile(r"-(\d+|[0-9a-f-]{36})(?=(\.[A-Za-z]\w*)+$)")
# What people put after their own names: a date, or a year or a student's number and then a count.
_DATE_OR_COUNT = re.compile(r"\w+_20\d\d[01]\d[0-3]\d|(20\d\d|\d{6,})_\d{1,3}")


def read(paths: list[Path]) -> Reading:
    """The students among the top level of a download."""
    files = [path for path in paths if path.is_file()]
    quizzes, groups = grouped(_QUIZ_NAME, files), grouped(_NAME, files)
    # The pattern of an assignment would take a quiz's question for a user.
    if quizzes and len(all_of(groups) - all_of(quizzes)) < len(all_of(quizzes)):
        return Reading(list(map(_quiz_entry, quizzes.values())), all_of(quizzes))
    return Reading(list(map(_entry, groups.values())), all_of(groups), _doubt(groups))


def _oldest_first(group: dict[Path, re.Match[str]]) -> list[tuple[Path, re.Match[str]]]:
    return sorted(group.items(), key=lambda item: int(item[1]["upload"] or 0))


def _entry(group: dict[Path, re.Match[str]]) -> Entry:
    ordered = _oldest_first(group)
    uploads = {match["file"]: path for path, match in ordered if match["upload"]}
    last = ordered[-1][1]
    entry = Entry(last["who"], last["who"], _first_names(uploads), name=last["name"] or "")
    entry.note = "Late." if last["late"] else ""
    if last["upload"]:
        entry.feedback_name = f"{last['start']}_{last['upload']}_feedback.txt"
    return entry


def _quiz_entry(group: dict[Path, re.Match[str]]) -> Entry:
    """Only the last attempt is there, so files of one name answer different questions."""
    questions: dict[str, dict[str, Path]] = {}
    for path, match in _oldest_first(group):
        questions.setdefault(match["question"], {})[match["file"]] = path
    named = {question: _first_names(uploads) for question, uploads in questions.items()}
    uses = Counter(name for files in named.values() for name in files)
    files = {
        name if uses[name] == 1 else f"question_{question}/{name}": path
        for question, files in named.items()
        for name, path in files.items()
    }
    who, user, name = next(iter(group.values())).group("who", "user", "name")
    return Entry(user, user, files, name=name, feedback_name=f"{who}_feedback.txt")


def _doubt(groups: Groups) -> str:
    matches = [match for group in groups.values() for match in group.values()]
    uploads = [match for match in matches if match["upload"]]
    numbers = [match["upload"] for match in uploads]
    if len(set(numbers)) < len(numbers):
        return "two files have one attachment's number"
    if any(number.startswith("0") for number in (*groups, *numbers)):
        return "a number starts with 0"
    if uploads and all(_DATE_OR_COUNT.fullmatch(f"{m['who']}_{m['upload']}") for m in uploads):
        return "the numbers may be dates or counts"
    if len({(match["who"], match["name"]) for match in matches}) > len(groups):
        return "one user's number comes with two names"
    if not all(_PERSON.fullmatch(m["name"] or "") or "anon" in m["who"] for m in matches):
        return "Canvas starts each name with the student's, in small letters"
    return ""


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
