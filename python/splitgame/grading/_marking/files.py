"""Lists, unpacks and writes the files that marking deals with."""

import hashlib
import lzma
import sys
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..._base.decoding import decoded
from ..._base.files import written_whole
from ..._base.text import show
from .._runner.files import CLUTTER, files_in, suffix_of
from .._runner.work import SUFFIXES

_MOST_FILES = 100_000
_NAME_IS_UTF8 = 0x800  # a flag of a zip's member
# zipfile raises RuntimeError for a password or an unknown compression.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, UnicodeError)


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


def unzip(path: Path, folder: Path, most_bytes: int) -> None:
    """Unpack a zip. One that is too large, or names a place outside, is refused before a write."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            for member in members:
                member.filename = _checked_name(path, member)
            # zipfile stops reading a member at the size that it declares.
            if sum(member.file_size for member in members) > most_bytes:
                raise ValueError(f"{path.name} unpacks to more than {most_bytes >> 20:,} MiB")
            if len(members) > _MOST_FILES:
                raise ValueError(f"{path.name} holds more than {_MOST_FILES:,} files")
            folder.mkdir(parents=True, exist_ok=True)
            owners: dict[int, str] = {}
            for member in members:
                _claim(path, member.filename, Path(archive.extract(member, folder)), owners)
    except _DAMAGE as error:
        cause = "it has a password" if "encrypted" in str(error) else error
        raise ValueError(f"{path.name} cannot be unpacked: {cause}") from None
    except OSError as error:
        raise ValueError(f"{path.name} cannot be unpacked: {error.strerror or error}") from None


def _checked_name(path: Path, member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not (name.isascii() or member.flag_bits & _NAME_IS_UTF8):
        name = decoded(member.orig_filename.encode("cp437"))  # macOS sets no flag
    name = name.replace("\\", "/")
    if name != "/" and (PureWindowsPath(name).anchor or ".." in PurePosixPath(name).parts):
        raise ValueError(f"{path.name} holds {show(name)}, which lies outside its own folder")
    return name


def _claim(path: Path, name: str, written: Path, owners: dict[int, str]) -> None:
    """Refuse code that has replaced other code, as ann.py does Ann.py on Windows and macOS."""
    if is_code(name):
        name = PurePosixPath(name).as_posix()
        if (owner := owners.setdefault(written.stat().st_ino, name)) != name:
            raise ValueError(
                f"{path.name} holds {show(owner)} and {show(name)}, "
                "which are one name on this system"
            )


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
