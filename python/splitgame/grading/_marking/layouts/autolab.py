"""Autolab: email_version_file, where every student's file has the same name."""

import re
from pathlib import Path

from .entry import Entry, Reading, all_of, grouped

_EMAIL = r"(?P<who>[^@\s]+@[^@\s_]+)"
_NAME = re.compile(rf"{_EMAIL}_(?P<version>\d+)_(?P<file>.+)")
# The email goes before the name's last two parts, so after the version if the file's has a "_".
_NAME_OF_TWO_PARTS = re.compile(rf"(?P<version>\d+)_{_EMAIL}_(?P<file>[^_]+_[^_]+)")


def read(paths: list[Path]) -> Reading:
    """The students among the top level of a download."""
    files = [path for path in paths if path.is_file()]
    groups, entries = max(grouped(_NAME, files), grouped(_NAME_OF_TWO_PARTS, files), key=len), []
    for who, group in groups.items():
        last = max(int(match["version"]) for match in group.values())
        own = {m["file"]: path for path, m in group.items() if int(m["version"]) == last}
        count = len({match["version"] for match in group.values()})
        note = f"The last of {count} attempts." if count > 1 else ""
        entries.append(Entry(who, who, own, email=who, note=note))
    names = {name for entry in entries for name in entry.files}
    doubt = "Autolab gives every student's file the same name" if len(names) > 1 else ""
    return Reading(entries, all_of(groups), doubt)
