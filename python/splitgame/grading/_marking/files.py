"""Lists and writes the files that marking deals with."""

import contextlib
import hashlib
import re
import sys
from collections.abc import Collection
from pathlib import Path

from ..._base.decoding import decoded
from ..._base.files import written_whole
from .._runner.files import CLUTTER, files_in, suffix_of
from .._runner.work import SUFFIXES


def listing(folder: Path, leave_out: Collection[Path] = ()) -> list[Path]:
    """What a folder holds, in order, but for clutter and the resolved paths in `leave_out`."""
    return sorted(
        path
        for path in folder.iterdir()
        if not CLUTTER.match(path.name) and not (leave_out and path.resolve() in leave_out)
    )


def own_files(folder: Path) -> dict[str, Path]:
    """A student's files, by their names within the folder. A link that leads out is not theirs."""
    return {
        file.relative_to(folder).as_posix(): file
        for file in files_in(folder)
        if not file.is_symlink() or file.resolve().is_relative_to(folder.resolve())
    }


def is_code(name: str) -> bool:
    """Whether a file's name is that of code in a language that needs no setting up."""
    return suffix_of(Path(name)) in SUFFIXES


def imports(file: Path, module: str) -> bool:
    """Whether a file is code that imports a module."""
    with contextlib.suppress(OSError):  # copying it will say why
        code = decoded(file.read_bytes()) if is_code(file.name) else ""
        return bool(re.search(rf"(from|import) +{re.escape(module)}\b", code))
    return False


def checksum(data: bytes) -> str:
    """A short stand-in for some bytes."""
    return hashlib.sha256(data).hexdigest()


def write_whole(path: Path, data: bytes) -> None:
    """Write a file whole or not at all, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with written_whole(path) as file:
            file.write(data)
    except PermissionError:
        if sys.platform == "win32" and path.is_file():
            raise PermissionError(
                f"{path} cannot be replaced. If it is open in Excel or another program, "
                "close it and run the same command"
            ) from None
        raise
