"""The folder that a student's process has to itself, and the rights that go with it."""

import contextlib
import functools
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO

from . import toolchain
from ._inside.messages import COPY, Rights
from ._inside.places import apart_from, is_open_to_all, resolved
from .accounts import account
from .confinement import Confinement
from .feedback import SetupError

_HOME_VARIABLES = ("HOME", "PWD", "TMPDIR", "TMP", "TEMP", "USERPROFILE")
_DRAWS = re.compile(r"(?:import|from) +(?:matplotlib|pylab|seaborn)")
_LOCKS = re.compile(r"multiprocess|concurrent|joblib|sem_open|shm_open")


class Sandbox:
    """A new folder with a copy of a student's files, and an empty home.

    Fill it, then `seal` it. From then on the student's code may have changed it, so nothing that
    is read from it goes back to that code.
    """

    def __init__(self, confinement: Confinement, files: Mapping[Path, Path]) -> None:
        """`files` has the original of each file of the copy, by its name there."""
        self._confinement, self._cleanup = confinement, contextlib.ExitStack()
        folder = tempfile.TemporaryDirectory(
            prefix="splitgame-", dir=confinement.folder, ignore_cleanup_errors=True
        )
        self.root = Path(self._cleanup.enter_context(folder))
        self.home, self.copy = self.root / "home", self.root / COPY
        self.rights: Rights | None = None
        self.environment = toolchain.environment(confinement.variables)
        self.environment |= dict.fromkeys(_HOME_VARIABLES, str(self.home))
        self.environment |= dict.fromkeys(("USER", "LOGNAME", "USERNAME"), "student")
        self._tools: list[Path] = []
        self._needs_locks = False
        self.home.mkdir()
        self.copy.mkdir()
        for name, original in files.items():
            with contextlib.suppress(OSError):  # the reader of the original says what is wrong
                (self.copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, self.copy / name)

    def admit(self, command: Sequence[str]) -> list[str]:
        """Let a command's tools be read, and return it with the names that they have here."""
        words = list(command)
        for name in sorted(set(toolchain.named_in(command)), key=len, reverse=True):
            (path,) = resolved([name])
            if path in self._confinement.hidden:
                continue
            if self._confinement.method != "account" or is_open_to_all(path):
                self._tools.append(path)
            elif path.parent.name == "bin":  # a copy would lack its libraries
                raise SetupError(f"only root can run {path}; install it under /usr/local or /opt")
            else:
                copy = Path(tempfile.mkdtemp(dir=self.root), path.name)
                (shutil.copytree if path.is_dir() else shutil.copy)(path, copy)
                words = [word.replace(name, str(copy)) for word in words]
        self._tools += resolved(toolchain.installations(words))
        return words

    def provide_for(self, code: str) -> None:
        """Add what only some code needs."""
        self._needs_locks = bool(_LOCKS.search(code))
        if _DRAWS.search(code):
            (folder := self.home / ".matplotlib").mkdir()
            self.environment["MPLCONFIGDIR"] = str(folder)
            for file in toolchain.font_lists():
                shutil.copyfile(file, folder / file.name)

    def seal(self) -> None:
        """Settle the rights of its processes."""
        method, hidden = self._confinement.method, self._confinement.hidden
        writable = [str(self.home), str(self.copy)]
        if method == "account" and sys.platform == "linux":
            number = self._cleanup.enter_context(account())
            for path in self.root.rglob("*"):
                os.chown(path, number, number)
            os.chown(self.root, -1, number)
            self.root.chmod(0o750)
            self.rights = Rights(writable, account=number)
        elif method == "landlock":
            tools = (*toolchain.folders(), *self._tools) if self._tools else ()
            rights = _reading((*self._confinement.readable, *tools), hidden)
            self.rights = rights._replace(
                writable=writable,
                folders=[*rights.folders, str(self.root)],
                locks=self._needs_locks,
            )

    def new_file(self) -> IO[bytes]:
        """A file with no name, which a process may open again as /dev/stdin or its like."""
        file = tempfile.TemporaryFile(dir=self.home)  # noqa: SIM115 - the caller closes it
        if self.rights and self.rights.account and sys.platform == "linux":
            os.fchown(file.fileno(), self.rights.account, self.rights.account)
        return file

    def anonymous(self, text: str) -> str:
        """Text that is the same wherever the box was made."""
        for folder in (self.copy, self.home, self.root):
            for name in (repr(str(folder))[1:-1], str(folder)):
                text = text.replace(name, ".")
        return text

    def close(self) -> None:
        """Remove it."""
        self._cleanup.close()


@functools.lru_cache(8)
def _reading(readable: Iterable[Path], hidden: tuple[Path, ...]) -> Rights:
    """The right to read the system and some more, but for what is hidden within those."""
    secrets = {*hidden, *toolchain.system_secrets()} - set(toolchain.SYSTEM)
    tops = dict.fromkeys((*toolchain.SYSTEM, *readable))
    parts = {part: part.is_dir() for top in tops for part in apart_from(top, secrets)}
    return Rights(
        writable=[],
        folders=[str(part) for part, is_folder in parts.items() if is_folder],
        files=[str(part) for part, is_folder in parts.items() if not is_folder],
        listable=[str(top) for top in tops if top not in parts and top.is_dir()],  # Python must
    )
