"""Brightspace: user-assignment - Full Name - time, as a folder or with " - " before a file."""

import re
from collections import defaultdict
from pathlib import Path

from ..files import imports, is_code, own_files
from .entry import Entry, Reading, all_of, grouped

_NAME = re.compile(
    r"(?P<who>\d+)-(?P<assignment>\d+) - (?P<name>.+?) ?- "
    r"(?P<time>(?:(?! - ).)*(?<!\d)20\d\d(?!\d).*?)(?: - (?P<file>.+))?"
)
# It is in the site's language, and has lost its colon: "Mar 2, 2026 905 AM".
_TIME = re.compile(
    r"(?P<date>.+?),? (?P<hour>\d\d?)[_h.]?(?P<minute>\d\d)(?:\s*(?P<half>[ap])\.?\s?m\.?)?"
)
# How each month starts in English, Dutch, French, German, Portuguese and Spanish.
_MONTHS = (
    "jan|ene", "f[eé][bv]", "m[aä]r|maa|mrt", "a[pbv]r", "m[ae][iy]", "jun|juin", "jul|juil",
    "aug|ago|ao[uû]", "se[pt]", "o[cku]t", "nov", "d[eéi][cz]",
)  # fmt: skip


def read(paths: list[Path]) -> Reading:
    """The students among the top level of a download."""
    groups = grouped(_NAME, paths)
    entries = []
    for who, group in groups.items():
        people: dict[str, dict[Path, re.Match[str]]] = defaultdict(dict)
        for path, match in group.items():
            people[match["name"]][path] = match
        entries += [_entry(who, name, own) for name, own in people.items()]
    assignments = {match["assignment"] for group in groups.values() for match in group.values()}
    doubt = ""
    if len(assignments) > 1:
        doubt = "the names have several assignments' numbers"
    elif len(entries) > len(groups):
        doubt = "one user's number comes with two names"
    return Reading(entries, all_of(groups), doubt)


def _entry(who: str, name: str, group: dict[Path, re.Match[str]]) -> Entry:
    """A student's files. Brightspace keeps every upload, and students send only what changed."""
    entry = Entry(who, who, name=name)
    times = {match["time"]: _sortable(match["time"]) for match in group.values()}
    if len(times) > 1 and not all(times.values()):
        entry.fault = f"it is not clear which attempt is the last ({'; '.join(times)})"
        return entry
    entry.note = f"The last of {len(times)} attempts." if len(times) > 1 else ""
    for time in sorted(times, key=times.__getitem__):
        files: dict[str, Path] = {}
        for path, match in group.items():
            if match["time"] == time:
                files |= own_files(path) if path.is_dir() else {match["file"] or path.name: path}
        entry.files, entry.submitted = _after(entry.files, files), times[time] or time
    return entry


def _after(earlier: dict[str, Path], later: dict[str, Path]) -> dict[str, Path]:
    """Code under a new name replaces the earlier files, but for those that it works with."""
    code = {name: path for name, path in later.items() if is_code(name) or name.endswith(".zip")}
    kept = {
        name: path
        for name, path in earlier.items()
        if not code
        or code.keys() <= earlier.keys()
        or any(imports(new, Path(name).stem) for new in code.values())
        or any(imports(path, Path(new).stem) for new in code)
    }
    return kept | later


def _sortable(time: str) -> str:
    """A time as 2026-03-02 09:05, or "" if it could be another."""
    if not (match := _TIME.fullmatch(time.lower())):
        return ""
    date, hour = match["date"], int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "p")
    months = [n for n, month in enumerate(_MONTHS, 1) if re.search(rf"\b({month})", date)]
    numbers = sorted(map(int, re.findall(r"\d+", date)))
    if len(months) == 1 and len(numbers) == 2:
        date = f"{numbers[1]}-{months[0]:02}-{numbers[0]:02}"
    return f"{date} {hour:02}:{match['minute']}" if re.fullmatch(r"\d{4}(-\d\d){2}", date) else ""
