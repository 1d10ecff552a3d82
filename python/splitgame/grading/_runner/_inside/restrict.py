"""Takes a process's rights away, on Linux, before it runs a student's code.

The launcher makes a `Restrictor` once and has it prepare each box, so a fork has little to do.
"""

import contextlib
import ctypes
import os
import sys
from collections.abc import Callable
from pathlib import Path

import landlockpy as landlock  # type: ignore[import-not-found, unused-ignore]

from . import syscalls
from .messages import Rights
from .origin import OPEN_FOLDERS
from .places import is_open_to_all

assert sys.platform == "linux"

_ACCESS = landlock.AccessFS
_READ_FILE = _ACCESS.READ_FILE | _ACCESS.EXECUTE
_USE_FILE = _ACCESS.READ_FILE | _ACCESS.WRITE_FILE | _ACCESS.TRUNCATE
_ANYTHING = ~(_ACCESS.MAKE_CHAR | _ACCESS.MAKE_BLOCK)
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
_SHARED_MEMORY = "/dev/shm"  # where the C library keeps the locks of multiprocessing

_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_BIND, _RECURSIVE, _SLAVE = 0x1000, 0x4000, 0x80000
_SET_DUMPABLE = 4
_CAPABILITY_VERSION = 0x20080522
_FILE_CAPABILITIES = 0b110  # root may have its Python in a user's home; Landlock still decides

_libc = ctypes.CDLL(None, use_errno=True)


class Restrictor:
    """Restricts the forks of this process. Making one closes the network, for good."""

    def __init__(self) -> None:
        self._has_mounts = _succeeds(_try_mounts)
        if self._has_mounts:
            _own_mounts()
        syscalls.filter_calls()
        os.umask(0o077)
        self._prepared: Rights | None = None
        self._ruleset: landlock.Ruleset | None = None

    def prepare(self, rights: Rights) -> None:
        """Get ready for a fork that is to have these rights. A program's runs share the work."""
        if rights != self._prepared:
            self._ruleset = None if rights.account else self._landlock(rights)
            self._prepared = rights

    def apply(self) -> None:
        """Leave this fork with only the rights that were last prepared."""
        rights = self._prepared
        assert rights
        if self._has_mounts:
            _required(_libc.unshare(_NEW_MOUNTS))
            _mount(rights.writable[0], _SHARED_MEMORY, _BIND)
        if self._ruleset:
            with self._ruleset:
                self._ruleset.restrict()
            _drop_capabilities()
        else:
            _keep_libraries()
            os.setgroups([])
            os.setresgid(*[rights.account] * 3)
            os.setresuid(*[rights.account] * 3)
            _libc.prctl(_SET_DUMPABLE, 1, 0, 0, 0)  # or it could not open its own /dev/stdin

    def _landlock(self, rights: Rights) -> landlock.Ruleset:
        scopes = landlock.Scope.SIGNAL | landlock.Scope.ABSTRACT_UNIX_SOCKET
        ruleset = landlock.Ruleset(scoped=scopes)
        granted = dict.fromkeys(rights.listable, _ACCESS.READ_DIR)
        granted |= dict.fromkeys(rights.folders, _READ_FILE | _ACCESS.READ_DIR)
        granted |= dict.fromkeys(rights.files, _READ_FILE)
        granted |= dict.fromkeys(_DEVICES, _USE_FILE)
        granted |= dict.fromkeys(rights.writable, _ANYTHING)
        if rights.locks and not self._has_mounts:
            granted[_SHARED_MEMORY] = _USE_FILE | _ACCESS.MAKE_REG | _ACCESS.REMOVE_FILE
        for path, access in granted.items():
            with contextlib.suppress(FileNotFoundError, PermissionError):
                ruleset.allow_path(path, access)
        return ruleset


def has_landlock() -> bool:
    """Whether the kernel has Landlock, and a container lets it be used."""
    return _succeeds(lambda: landlock.Ruleset().restrict())


def _succeeds(action: Callable[[], object]) -> bool:
    """Whether something that cannot be undone works, by trying it in a fork."""
    if pid := os.fork():
        return not os.waitpid(pid, 0)[1]
    try:
        action()
        os._exit(0)
    finally:
        os._exit(1)


def _own_mounts() -> None:
    """Enter a namespace, so that no mount is seen outside it."""
    user, group = os.geteuid(), os.getegid()
    _required(_libc.unshare(_NEW_MOUNTS | (_NEW_USERS if user else 0)))
    if user:
        Path("/proc/self/setgroups").write_bytes(b"deny")
        Path("/proc/self/uid_map").write_bytes(b"%d %d 1" % (user, user))
        Path("/proc/self/gid_map").write_bytes(b"%d %d 1" % (group, group))
    _mount("none", "/", _RECURSIVE | _SLAVE)


def _try_mounts() -> None:
    _own_mounts()
    _mount(_SHARED_MEMORY, _SHARED_MEMORY, _BIND)


def _mount(source: str, target: str, flags: int) -> None:
    _required(_libc.mount(os.fsencode(source), target.encode(), None, ctypes.c_ulong(flags), None))


def _keep_libraries() -> None:
    """Have Python import through open folders where it lies in a private one, such as /root."""
    of_packages = (getattr(module, "__path__", None) for module in list(sys.modules.values()))
    paths = [sys.path, *(path for path in of_packages if isinstance(path, list))]
    for folder in map(Path, list(sys.path)):
        if folder.is_dir() and not is_open_to_all(folder.resolve()):
            opened = Path(OPEN_FOLDERS, str(os.open(folder, os.O_PATH)))
            for path in paths:
                for index, entry in enumerate(path):
                    if Path(entry).is_relative_to(folder):
                        path[index] = str(opened / Path(entry).relative_to(folder))


def _drop_capabilities() -> None:
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _required(_libc.capget(header, sets))
    kept = sets[0] & _FILE_CAPABILITIES
    _required(_libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)))


def _required(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
