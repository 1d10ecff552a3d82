"""Opens a class's download, as a zip or a folder, and makes each student's own copy."""

import re
import shutil
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from ..._base.decoding import decoded
from .._runner.files import files_in
from .files import is_code, listing, own_files, unzip
from .layouts import LAYOUTS, Entry, Reading, plain_entry
from .paths import names_a_device, verbatim

_CLASS_BYTES = 2**30
_STUDENT_BYTES = 200 * 2**20
_WRAPPERS = 3  # unpacking and zipping again each put one more folder round a download


class Download(NamedTuple):
    """A class's submissions."""

    layout: str
    entries: list[Entry]
    left_out: list[str]  # the files that belong to no student
    looks_like: str  # the layout that it would get, if that was not kept from an earlier run


def open_download(
    path: Path, scratch: Path, ours: Collection[Path], chosen: str | None, earlier: str | None
) -> Download:
    """Read a download in the layout that is chosen, or else its earlier one, or else its own."""
    if path.is_dir():
        levels = list(_levels(path, ours))
        plain = levels[0]
    elif path.is_file():
        unzip(path, folder := verbatim(scratch) / path.stem, _CLASS_BYTES)
        levels = list(_levels(folder, ()))
        plain = levels[:2][-1]  # a zip of a folder holds that folder
    else:
        raise ValueError(f"{path} is not a folder or a zip")
    if not plain:
        raise ValueError(f"{path} has no submissions in it")
    layout = chosen or earlier or _recognised(levels)
    readings = [
        (paths, LAYOUTS[layout](paths)) for paths in ([plain] if layout == "plain" else levels)
    ]
    paths, reading = max(readings, key=lambda pair: (_fits(*pair), len(pair[1].entries)))
    if not reading.entries:
        mend = "" if chosen else "; this class was marked as such, so give --layout or a new --csv"
        raise ValueError(f"nothing in {path} is named as in a download from {layout}{mend}")
    # Work that was put among the rest by hand is marked under its own name.
    others = [other for other in paths if other not in reading.used]
    added = [other for other in others if other.is_dir() or is_code(other.name)]
    entries = reading.entries + list(map(plain_entry, added))
    left_out = [other.name for other in others if other not in added]
    looks_like = _recognised(levels) if earlier and not chosen else layout
    return Download(layout, _keyed_apart(entries), left_out, looks_like)


def _levels(folder: Path, ours: Collection[Path]) -> Iterator[list[Path]]:
    """What a folder holds and, while that is a single folder, what that holds."""
    for _ in range(_WRAPPERS + 1):
        yield (paths := listing(folder, ours))
        if len(paths) != 1 or not (folder := paths[0]).is_dir():
            return


def _fits(paths: list[Path], reading: Reading) -> bool:
    strays = sum(path.is_dir() or is_code(path.name) for path in set(paths) - reading.used)
    return reading.is_convincing and len(reading.entries) > strays


def _recognised(levels: list[list[Path]]) -> str:
    for paths in levels:
        for name, read in LAYOUTS.items():
            if name != "plain" and _fits(paths, read(paths)):
                return name
    return "plain"


def _keyed_apart(entries: list[Entry]) -> list[Entry]:
    taken: set[str] = set()
    for entry in entries:
        while entry.key in taken:
            entry.key += "_"
        taken.add(entry.key)
    return entries


def copy_work(entry: Entry, folder: Path, rules: Path) -> None:
    """Put a student's files in a new folder, unpacking a zip that came in place of code.

    Code that imports the assignment's `rules`, if it has such a file, gets a copy of that too.
    """
    if sum(file.stat().st_size for file in entry.files.values()) > _STUDENT_BYTES:
        raise ValueError(f"its files are larger than {_STUDENT_BYTES >> 20} MiB")
    (folder := verbatim(folder)).mkdir()
    zips = [name for name in entry.files if name.lower().endswith(".zip")]
    for name, file in entry.files.items():
        if name.strip("."):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / name)
    if not any(map(is_code, entry.files)):
        for name in zips:
            unzip(folder / name, folder, _STUDENT_BYTES // len(zips))
    for file in list(files_in(folder)) if rules.is_file() else ():
        beside = file.with_name(rules.name)
        code = decoded(file.read_bytes()) if is_code(file.name) and not beside.exists() else ""
        if re.search(rf"(from|import) +{rules.stem}\b", code):
            shutil.copyfile(rules, beside)
    if sys.platform == "win32":
        _avoid_devices(folder)


def _avoid_devices(folder: Path) -> None:
    """Rename code such as con.py, if no other code could miss it by that name."""
    code = {name: file for name, file in own_files(folder).items() if is_code(name)}
    for name in filter(names_a_device, code):
        if len(code) > 1 or names_a_device(name.rpartition("/")[0]):
            raise ValueError(f"Windows keeps the name {name} for a device")
        code[name].rename(code[name].with_name(f"_{code[name].name}"))
