"""Closes by seccomp what Landlock and an account leave open: the network, above all."""

import errno
import socket
import sys

import pyseccomp as seccomp  # type: ignore[import-untyped, import-not-found, unused-ignore]

assert sys.platform == "linux"

# Calls that an old libseccomp cannot name. From 424 on, a number is the same on every processor.
_FCHMODAT2, _SETXATTRAT, _REMOVEXATTRAT, _FILE_SETATTR = 452, 463, 466, 469
_REFUSED: tuple[str | int, ...] = (
    "io_uring_setup",  # it opens sockets with no call of its own
    "truncate",  # Landlock governs it only from Linux 6.2
    *("shmget", "shmat", "semget", "msgget", "mq_open", "add_key", "keyctl"),  # shared by name
)
# Landlock does not govern these. They seem to succeed, so that copying a file still works.
_IGNORED: tuple[str | int, ...] = (
    *("chown", "lchown", "fchown", "fchownat", "utime", "utimes", "futimesat", "utimensat"),
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
    *(_SETXATTRAT, _REMOVEXATTRAT, _FILE_SETATTR),
)
_MODE_ARGUMENT: dict[str | int, int] = {"chmod": 1, "fchmod": 1, "fchmodat": 2, _FCHMODAT2: 2}
_OWNERS_RIGHTS = (0o400, 0o200, 0o100)


def filter_calls() -> None:
    """Filter the calls of this process, and of all that it starts."""
    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    refuse, ignore = seccomp.ERRNO(errno.EACCES), seccomp.ERRNO(0)
    # multiprocessing needs the local kind.
    calls.add_rule(refuse, "socket", seccomp.Arg(0, seccomp.NE, socket.AF_UNIX))
    calls.add_rule(refuse, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))  # of another process
    for action, names in ((refuse, _REFUSED), (ignore, _IGNORED)):
        for name in names:
            calls.add_rule(action, name)
    # A linker must make its program executable, but nothing may lock a file's owner out.
    for name, argument in _MODE_ARGUMENT.items():
        for right in _OWNERS_RIGHTS:
            calls.add_rule(ignore, name, seccomp.Arg(argument, seccomp.MASKED_EQ, right, 0))
    calls.load()
