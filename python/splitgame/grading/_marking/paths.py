"""Paths for whatever names a download holds, which Windows would not all allow."""

import contextlib
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

_DEVICE = re.compile(
    r"(?i)(?:^|/)(?:con|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]|conin\$|conout\$) *(?:[./]|$)"
)
_VERBATIM = "\\\\?\\"


def names_a_device(name: str) -> bool:
    """Whether Windows takes a part of a name, such as con.py or aux/a.py, for a device."""
    return bool(_DEVICE.search(name))


def verbatim(path: Path) -> Path:
    """A path below which Windows allows the names of devices, and more than 260 characters."""
    if sys.platform == "win32" and not str(path).startswith(_VERBATIM):
        whole = os.path.abspath(path)  # noqa: PTH100 - it also takes out ".."
        return Path(_VERBATIM + (f"UNC{whole[1:]}" if whole.startswith("\\") else whole))
    return path


@contextlib.contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A new folder, which is removed with whatever was put in it by a `verbatim` path."""
    with tempfile.TemporaryDirectory(
        prefix="splitgame-", dir=verbatim(parent), ignore_cleanup_errors=True
    ) as name:
        yield parent / Path(name).name
