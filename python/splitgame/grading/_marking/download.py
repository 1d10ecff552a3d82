"""Opens a class's download, as a zip or a folder, and makes each student's own copy."""

import functools
import re
import shutil
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from .._runner.files import files_in
from .files import imports, is_code, listing, own_files
from .layouts import LAYOUTS, Entry, Layout, Reading, canvas, plain_entries
from .paths import names_a_device, verbatim
from .unzip import unzip

_CLASS_BYTES = 2**30
_STUDENT_BYTES = 200 * 2**20
_WRAPPERS = 3  # unpacking and zipping again each put one more folder round a download
# A browser, a course system or a file manager numbers a second copy.
_TASK_NAME = re.compile(r"(?i)(starter|solution|answer|main)( ?\(\d+\)|-\d|( -)? copy( \d)?)*\.")
_HANDED_OUT = re.compile(r"test_|(conftest|rules)\.py$")
_MOST_OWN_FILES = 5  # with more beside it, a starter file has strayed into a class


class Download(NamedTuple):
    """A class's submissions."""

    layout: str
    entries: list[Entry]
    left_out: list[str]  # the files that belong to no student
    looks_like: str  # the layout that it would get, if that was not kept from an earlier run


def open_download(
    path: Path,
    scratch: Path,
    ours: Collection[Path],
    chosen: str | None,
    earlier: str | None,
    canvas_users: Collection[str] = (),
) -> Download:
    """Read a download in the layout that is chosen, or else its earlier one, or else its own."""
    layouts = LAYOUTS | {"canvas": functools.partial(canvas.read, users=canvas_users)}
    lost: dict[Path, str] = {}
    if path.is_dir():
        levels = list(_levels(path, ours))
        plain = levels[0]
    elif path.is_file():
        lost = unzip(path, folder := verbatim(scratch) / path.stem, _CLASS_BYTES)
        levels = list(_levels(folder, ()))
        plain = levels[:2][-1]  # a zip of a folder holds that folder
    else:
        raise ValueError(f"{path} is not a folder or a zip")
    if not plain:
        raise ValueError(f"{path} has no submissions in it")
    seen, doubt = (chosen, "") if chosen else _recognised(levels, layouts)
    layout = chosen or earlier or seen
    if doubt and not earlier:
        raise ValueError(
            f"{path} looks like a download from {seen}, but {doubt}; give --layout {seen} if it "
            "is one, or --layout plain if each file or folder is one student's"
        )
    if layout == "plain" and path.is_file():
        plain = _of_a_zip(path, plain, is_settled=bool(chosen or earlier))
    readings = [
        (paths, layouts[layout](paths)) for paths in ([plain] if layout == "plain" else levels)
    ]
    paths, reading = max(readings, key=lambda pair: (_lead(*pair) > 0, len(pair[1].entries)))
    if not reading.entries:
        mend = "" if chosen else "; this class was marked as such, so give --layout or a new --csv"
        raise ValueError(f"nothing in {path} is named as in a download from {layout}{mend}")
    # Work that was put among the rest by hand is marked under its own name.
    others = [other for other in paths if other not in reading.used]
    added = [other for other in others if _may_be_work(other)]
    entries = reading.entries + plain_entries(added)
    left_out = [other.name for other in others if other not in added]
    left_out += _note_losses(entries, paths, lost)
    return Download(layout, _keyed_apart(entries), left_out, layout if doubt else seen)


def _levels(folder: Path, ours: Collection[Path]) -> Iterator[list[Path]]:
    """What a folder holds and, while that is a single folder, what that holds."""
    for _ in range(_WRAPPERS + 1):
        yield (paths := listing(folder, ours))
        if len(paths) != 1 or not (folder := paths[0]).is_dir():
            return


def _may_be_work(path: Path) -> bool:
    return path.is_dir() or is_code(path.name)


def _lead(paths: list[Path], reading: Reading) -> int:
    """How many more students a layout finds than it leaves."""
    if not (reading.entries and reading.is_recognisable):
        return -1
    return len(reading.entries) - sum(map(_may_be_work, set(paths) - reading.used))


def _recognised(levels: list[list[Path]], layouts: dict[str, Layout]) -> tuple[str, str]:
    """The layout that a download looks like, and any reason to doubt that."""
    doubtful = []
    for paths in levels:
        for name, read in layouts.items():
            if name != "plain" and (lead := _lead(paths, reading := read(paths))) >= 0:
                if lead and not reading.doubt:
                    return name, ""
                doubtful.append((name, reading.doubt or "only half of its names are such"))
    return doubtful[0] if doubtful else ("plain", "")


def _of_a_zip(path: Path, paths: list[Path], *, is_settled: bool) -> list[Path]:
    """The files of a class; or their folder, if they are named after the task and are one's."""
    work = [file for file in paths if _may_be_work(file) or file.suffix == ".zip"]
    tasks = [file for file in work if file.is_file() and _TASK_NAME.match(file.name)]
    if sum(bool(re.search(r"\d", task.stem)) for task in tasks) > 1:  # the numbers are students'
        tasks = [task for task in tasks if not re.search(r"\d", task.stem)]
    others = [
        file
        for file in work
        if file not in tasks
        and not _HANDED_OUT.match(file.name)
        and not any(imports(task, file.stem) for task in tasks)
    ]
    if tasks and not others:
        return [paths[0].parent]
    has_starter = any(task.name.lower().startswith("starter") for task in tasks)
    if has_starter and len(others) <= _MOST_OWN_FILES and not is_settled:
        raise ValueError(
            f"{path} may be one student's work, with {tasks[0].name} and {others[0].name}; if so, "
            "put it in a folder and mark that, and if it is a class, give --layout plain"
        )
    return paths


def _note_losses(entries: list[Entry], paths: list[Path], lost: dict[Path, str]) -> list[str]:
    """Tell each student what of theirs was not unpacked, and return what was nobody's."""
    nobodys = []
    for place, cause in lost.items():
        top = next((path for path in paths if place.is_relative_to(path)), place)
        owners = [e for e in entries if any(f.is_relative_to(top) for f in e.files.values())]
        for entry in owners:
            entry.note = f"{entry.note} Left out: {cause}.".lstrip()
        nobodys += [cause] * (not owners)
    return nobodys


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
    if entry.fault:
        raise ValueError(entry.fault)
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
            for place, cause in unzip(folder / name, folder, _STUDENT_BYTES // len(zips)).items():
                if is_code(place.name):
                    raise ValueError(cause)
    for file in list(files_in(folder)) if rules.is_file() else ():
        if not (beside := file.with_name(rules.name)).exists() and imports(file, rules.stem):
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
