"""Writing a file whole or not at all."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_SECONDS_FOR_AN_OPEN_FILE = 2.0
_OWN_FILES = Path("/proc/self/fd")


@contextmanager
def written_whole(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A draft, which takes the file's place only if the block ends well."""
    if Path(path).exists() and not Path(path).is_file():  # such as a pipe, which has no old text
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with _nameless(target.parent) or draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if isinstance(file.name, int):
                # Python follows the link only when it is given a folder, which this path ignores.
                os.link(_OWN_FILES / str(file.name), draft, src_dir_fd=file.name)
        if target.is_file():
            shutil.copymode(target, draft)
        _replace(draft, target)
    except OSError as error:
        if error.filename != str(draft):
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _nameless(folder: Path) -> BinaryIO | None:
    """A file that vanishes even if the process is killed. Only Linux has them, on most disks."""
    if sys.platform == "linux" and _OWN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def _replace(draft: Path, target: Path) -> None:
    """Windows cannot replace an open file, and even a look at one opens it, so wait a moment."""
    deadline = time.monotonic() + _SECONDS_FOR_AN_OPEN_FILE
    while sys.platform == "win32" and target.is_file() and time.monotonic() < deadline:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(0.02)
    draft.replace(target)
