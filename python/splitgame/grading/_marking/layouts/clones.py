"""A folder of Git clones: assignment-submissions/assignment-username/."""

from pathlib import Path

from ..files import own_files
from .entry import Entry, Reading, shared_start


def read(paths: list[Path]) -> Reading:
    """The students among the top level of a download."""
    folders = [path for path in paths if path.is_dir()]
    if not folders:
        return Reading([], set())
    # An assignment and a username can both hold "-". The outer folder's name settles it.
    start = folders[0].resolve().parent.name.removesuffix("submissions")
    named = [path for path in folders if start.endswith("-") and path.name.startswith(start)]
    if 2 * len(named) > len(folders):
        folders = named
    else:
        start = shared_start([path.name for path in folders], "-")
    users = {path.name.removeprefix(start) or path.name: path for path in folders}
    entries = [Entry(user, user, own_files(path), path.name) for user, path in users.items()]
    clones = sum((path / ".git").exists() for path in folders)
    is_named = bool(start) and (folders is named or len(folders) > 1)
    return Reading(entries, set(folders), is_recognisable=is_named and 2 * clones > len(folders))
