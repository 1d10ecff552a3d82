"""Canvas: name[_LATE]_user_attachment_file, or from a quiz nameuser_question_Q_attachment_file."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path

from ...._base.text import listed
from ..._runner.files import suffix_of
from .entry import Entry, Groups, Reading, all_of, grouped

_NAME = (  # it takes the least length of the student's name
    r"(?P<start>(?:(?!LATE_|anon_)(?P<name>.{%d,}?)_)?(?P<late>(?i:late)_)?"
    r"(?P<who>\d+|anon_[A-Za-z0-9]{5}))_(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_SPREAD = 10  # Canvas numbers attachments in turn, so an assignment's are within this factor
_QUIZ_NAME = re.compile(
    r"(?P<who>(?P<name>[-a-z0-9_]*?)(?P<user>[1-9]\d*))"
    r"_question_(?P<question>\d+)_(?P<upload>\d+)_(?P<file>.+)"
)
_PERSON = re.compile(r"[^\sA-Z.]+")
# Canvas numbers a name that the student has used before, and after eight times adds a UUID.
_RESUBMITTED = re.compile(r"-(\d+|[0-9a-f-]{36})(?=(\.[A-Za-z]\w*)+$)")
# What people put after their own names: a date, or a year or a student's number and then a count.
_DATE_OR_COUNT = re.compile(r"\w+_20\d\d[01]\d[0-3]\d|(20\d\d|\d{6,})_\d{1,3}")

_Ways = dict[Path, list[re.Match[str]]]  # the readings of each name


def read(paths: list[Path], users: Collection[str] = ()) -> Reading:
    """The students among the top level of a download. `users` are the IDs in its gradebook."""
    files = [path for path in paths if path.is_file()]
    ways = {path: found for path in files if (found := _ways_to_read(path.name))}
    quizzes = grouped(_QUIZ_NAME, files)
    # The pattern of an assignment would take a quiz's question for a user.
    if quizzes and len(ways.keys() - all_of(quizzes)) < len(all_of(quizzes)):
        return Reading(list(map(_quiz_entry, quizzes.values())), all_of(quizzes))
    groups: Groups = {}
    unclear = []
    for path, found in _likeliest(ways, users).items():
        if len(owners := dict.fromkeys(match["who"] for match in found)) == 1:
            groups.setdefault(found[0]["who"], {})[path] = found[0]
        else:
            mend = "take the _ out of its group's name or its own"
            fault = f"{path.name} may be from user {listed(list(owners), 'or')}"
            fault += f" ({mend})" if users else f" (give --gradebook, or {mend})"
            unclear.append(Entry(path.name, path.name, {path.name: path}, fault=fault))
    doubt = unclear[0].fault if len(unclear) > len(groups) else _doubt(groups)
    return Reading([*map(_entry, groups.values()), *unclear], set(ways), doubt)


def _ways_to_read(name: str) -> list[re.Match[str]]:
    """A group's name may end in a number, as team_1 does, and a file's may start with one."""
    ways = [first] if (first := re.fullmatch(_NAME % 1, name)) else []
    while ways and ways[-1]["name"]:
        match = re.fullmatch(_NAME % (len(ways[-1]["name"]) + 1), name)
        if not (match and _PERSON.fullmatch(match["name"] or "")):
            break
        ways.append(match)
    return ways


def _likeliest(ways: _Ways, users: Collection[str]) -> _Ways:
    """The readings of each name that the other names and the gradebook leave open."""

    def keep(fits: Callable[[re.Match[str]], bool]) -> None:
        ways.update({path: list(filter(fits, found)) or found for path, found in ways.items()})

    def keep_near_the_clear_ones() -> None:
        clear = [found[0] for found in ways.values() if len(found) == 1]
        if numbers := [int(match["upload"]) for match in clear if match["upload"]]:
            least, most = min(numbers) // _SPREAD, max(numbers) * _SPREAD
            keep(lambda match: least <= int(match["upload"] or least) <= most)

    keep(lambda match: "0" not in (match["who"][0], (match["upload"] or " ")[0]))
    keep_near_the_clear_ones()
    keep(lambda match: match["who"] in users)
    keep(lambda m: all(int(n) < int(m["upload"] or m["who"]) for n in _numbers_in_name(m)))
    keep_near_the_clear_ones()
    return ways


def _numbers_in_name(match: re.Match[str]) -> list[str]:
    """A group's own numbers, which are small beside an attachment's."""
    return re.findall(r"(?<=_)\d+(?![^_])", match["name"] or "") * match["who"].isdigit()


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
