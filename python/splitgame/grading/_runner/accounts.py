"""Lends each box an account of its own, where the marker is root and there is no Landlock."""

import contextlib
import os
import secrets
import shutil
import socket
import sys
from collections.abc import Iterator
from pathlib import Path

from .feedback import SetupError

_NUMBERS = range(30_000, 60_000)  # above people's, and within what any container has
_TRIES = 100
_OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")


@contextlib.contextmanager
def account() -> Iterator[int]:
    """The number of a user and a group that nobody has. What it leaves behind is removed."""
    if sys.platform != "linux":
        raise NotImplementedError("only Linux lends accounts")
    import grp
    import pwd

    taken = {user.pw_uid for user in pwd.getpwall()} | {group.gr_gid for group in grp.getgrall()}
    taken |= set(_owners().values())
    with socket.socket(socket.AF_UNIX) as claim:  # which other marking processes see
        for number in {secrets.choice(_NUMBERS) for _ in range(_TRIES)} - taken:
            with contextlib.suppress(OSError):
                claim.bind(f"\0splitgame-account-{number}")
                break
        else:
            raise SetupError("no account is free for the submission")
        try:
            yield number
        finally:
            for path in (path for path, owner in _owners().items() if owner == number):
                shutil.rmtree(path, ignore_errors=True)
                with contextlib.suppress(OSError):
                    Path(path).unlink()


def _owners() -> dict[str, int]:
    """The owner of each thing in the folders where anyone may write."""
    owners = {}
    for folder in _OPEN_TO_ALL:
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):
                    owners[entry.path] = entry.stat(follow_symlinks=False).st_uid
    return owners
