"""Blackboard: Title_username_attempt_time_file, and a receipt Title_username_attempt_time.txt."""

import re
from pathlib import Path

from ...._base.decoding import decoded
from .entry import Entry, Reading, all_of, grouped, latest, shared_start

# The first time counts: a file may be handed in again under the name that it was downloaded by.
_NAME = re.compile(
    r"(?P<who>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<user>.+)\)")


def read(paths: list[Path]) -> Reading:
    """The students among the top level of a download."""
    groups, entries = grouped(_NAME, [path for path in paths if path.is_file()]), []
    # A title and a username can both hold "_". A receipt settles it, or else what all share.
    title = shared_start(list(groups), "_")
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
    is_sure = any(match["word"] == "attempt" or not match["file"] for match in matches)
    doubt = "" if is_sure else 'no name says "attempt", and there are no receipts'
    return Reading(latest(entries), all_of(groups), doubt)
