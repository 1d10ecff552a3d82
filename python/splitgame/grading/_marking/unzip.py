"""Unpacks a zip of students' files, whatever names they gave them."""

import errno
import lzma
import re
import shutil
import sys
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from ..._base.decoding import decoded
from ..._base.text import show
from .files import checksum, is_code

_MOST_FILES = 100_000
_MOST_FOLDERS = 60  # within one another
_LONGEST_NAME = 255  # bytes
_NAME_IS_UTF8 = 0x800  # a flag of a zip's member
_OUTSIDE = re.compile(r"([A-Za-z]:)?/.|(.*/)?\.\.(/|$)", re.DOTALL)
_NOT_ON_WINDOWS = re.compile(r'[:*?"<>|\x00-\x1f]|[. ]$')
# zipfile raises RuntimeError for a password or an unknown compression.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, UnicodeError)


def unzip(path: Path, folder: Path, most_bytes: int) -> dict[Path, str]:
    """Unpack a zip, and return the places that could not be written, each with the cause.

    One that is too large is refused before a write.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            members = {member: _name_of(member) for member in archive.infolist()}
            # zipfile stops reading a member at the size that it declares.
            if sum(member.file_size for member in members) > most_bytes:
                raise ValueError(f"{path.name} unpacks to more than {most_bytes >> 20:,} MiB")
            if len(members) > _MOST_FILES:
                raise ValueError(f"{path.name} holds more than {_MOST_FILES:,} files")
            folder.mkdir(parents=True, exist_ok=True)
            owners: dict[int, str] = {}
            lost = {}
            for member, name in members.items():
                parts = list(map(_allowed, PurePosixPath(name.lstrip("/")).parts))
                target = folder.joinpath(*parts[:_MOST_FOLDERS])
                if _OUTSIDE.match(name):
                    lost[target] = f"{show(name)} lies outside its own folder"
                elif len(parts) > _MOST_FOLDERS:
                    lost[target] = f"{show(name)} lies too deep"
                elif cause := parts and _write(archive, member, target, name.endswith("/")):
                    lost[target] = f"{show(name)} cannot be unpacked ({cause})"
                elif is_code(name):
                    _claim(path, name, target, owners)
            return lost
    except _DAMAGE as error:
        reason = "it has a password" if "encrypted" in str(error) else error
        raise ValueError(f"{path.name} cannot be unpacked: {reason}") from None
    except OSError as error:
        raise ValueError(f"{path.name} cannot be unpacked: {error.strerror or error}") from None


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not (name.isascii() or member.flag_bits & _NAME_IS_UTF8):
        name = decoded(
            member.orig_filename.partition("\0")[0].encode("cp437")
        )  # macOS sets no flag
    return name.replace("\\", "/")


def _allowed(name: str) -> str:
    """A name that this system takes. Its two ends stay, since they say whose it is, and what."""
    if sys.platform == "win32":
        name = _NOT_ON_WINDOWS.sub("_", name)
    if len(data := name.encode()) > _LONGEST_NAME:
        name = (data[:150] + checksum(data)[:8].encode() + data[-80:]).decode(errors="ignore")
    return name


def _write(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path, is_folder: bool) -> str:
    """Write one member, or return why its name is in the way."""
    try:
        (target if is_folder else target.parent).mkdir(parents=True, exist_ok=True)
        if not is_folder:
            with archive.open(member) as source, target.open("wb") as file:
                shutil.copyfileobj(source, file)
    except OSError as error:
        if error.filename is None or error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        return str(error.strerror)
    return ""


def _claim(path: Path, name: str, written: Path, owners: dict[int, str]) -> None:
    """Refuse code that has replaced other code, as ann.py does Ann.py on Windows and macOS."""
    name = PurePosixPath(name).as_posix()
    if (owner := owners.setdefault(written.stat().st_ino, name)) != name:
        raise ValueError(
            f"{path.name} holds {show(owner)} and {show(name)}, which are one name on this system"
        )
