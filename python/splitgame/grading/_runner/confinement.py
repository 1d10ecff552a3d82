"""How submissions are kept from all that is not theirs, as docs/confinement.md describes."""

import contextlib
import functools
import json
import os
import stat
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from . import launch, toolchain
from ._inside.places import apart_from, resolved

_HOW = (
    "Mark on Linux 5.13 or later, or as root in a Linux container (on Windows, WSL 2 serves); "
    "either needs libseccomp. Or add --unconfined, and let students' code run with your own rights"
)


class Confinement(NamedTuple):
    """What all the submissions of a run have in common."""

    method: Literal["landlock", "account", "none"] = "none"
    folder: Path | None = None  # where the boxes are made
    hidden: tuple[Path, ...] = ()  # even where they lie within something readable
    readable: tuple[Path, ...] = ()
    variables: tuple[str, ...] = ()  # of the environment, that the instructor lets through


class _Trial(NamedTuple):
    """What this system can do."""

    method: Literal["landlock", "account", "none"]
    reason: str  # why it is "none"
    python: list[str]  # all that Python reads


@contextlib.contextmanager
def confined(
    hidden: Iterable[Path], *, required: bool, unconfined: bool = False
) -> Iterator[Confinement]:
    """The best confinement that this system has. If it is `required`, none is a ValueError."""
    method, reason, python = _Trial("none", "", []) if unconfined else _trial()
    if reason and required:
        raise ValueError(f"submissions cannot be confined on this system: {reason}. {_HOW}")
    with contextlib.ExitStack() as undo:
        place = "/tmp" if method == "account" else None  # which any account can reach
        scratch = tempfile.TemporaryDirectory("", "splitgame-", place, ignore_cleanup_errors=True)
        folder = Path(undo.enter_context(scratch)).resolve()
        secrets, readable = resolved(hidden), toolchain.narrow(python)
        if method == "account":
            folder.chmod(0o711)
            kept = [*toolchain.SYSTEM, *readable, *toolchain.folders(), folder]
            for path in _to_close(secrets, kept):
                _close(path, undo, required=required)
        yield Confinement(method, folder, hidden=(*secrets, folder), readable=readable)


@functools.cache
def _trial() -> _Trial:
    if sys.platform != "linux":
        return _Trial("none", "it is not Linux", [])
    done = subprocess.run(
        launch.python_command(["trial"]),
        cwd=os.sep,
        env=toolchain.environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if done.returncode:
        return _Trial("none", f"a trial of it ended with status {done.returncode}", [])
    return _Trial(**json.loads(done.stdout.splitlines()[-1]))


def _to_close(secrets: Iterable[Path], kept: list[Path]) -> Iterator[Path]:
    """What to make private: the secrets, and the folders in which those still to come will be."""
    for secret in secrets:
        folder = next(path for path in (secret, *secret.parents) if path.is_dir())
        if folder == folder.parent or folder.stat().st_mode & stat.S_ISVTX or folder in kept:
            if not secret.exists():
                raise ValueError(
                    f"submissions could read {secret}, since {folder} cannot be made private; "
                    "put it in a folder of its own"
                )
            yield from filter(Path.is_file, folder.iterdir())  # the rest is other programs'
        else:
            yield from apart_from(folder, kept)


def _close(path: Path, undo: contextlib.ExitStack, *, required: bool) -> None:
    """Shut other accounts out of a file or a folder, until the run ends."""

    def set_mode(mode: int) -> None:
        with contextlib.suppress(OSError):  # it has gone, or its disk keeps no modes
            path.chmod(mode)

    with contextlib.suppress(FileNotFoundError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & stat.S_IRWXO:
            set_mode(mode & ~stat.S_IRWXO)
            undo.callback(set_mode, mode)
        if required and path.stat().st_mode & stat.S_IRWXO:
            raise ValueError(
                f"submissions cannot be confined: {path} cannot be made private. Copy the tests "
                "and the submissions to the container's own disk, or add --unconfined"
            )
