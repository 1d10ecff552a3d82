"""Moodle: Full Name_participant_assignsubmission_file[/_]file, or Team_group_ in place of those."""

import re
from pathlib import Path

from ..files import own_files
from .entry import Entry, Reading, all_of, grouped

# The team of those who are in no group has no number.
_NAME = re.compile(
    r"(?P<start>(?:(?P<name>.*?)_)?(?P<who>(?<=_)\d+|^[^_]+))"
    r"_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)


def read(paths: list[Path]) -> Reading:
    """The students among the top level of a download."""
    groups, entries = grouped(_NAME, paths), []
    for who, group in groups.items():
        entries.append(entry := Entry(who, who))
        for path, match in group.items():
            entry.name = match["name"] or who
            entry.feedback_name = f"{match['start']}_assignsubmission_file_feedback.txt"
            if match["kind"] == "file" and path.is_dir():
                entry.files |= own_files(path)
            elif match["kind"] == "file" and match["file"]:
                entry.files[match["file"]] = path
    return Reading(entries, all_of(groups))
