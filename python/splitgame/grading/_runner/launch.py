"""Starts a process for a student's code, and ends it with all that it started."""

import atexit
import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol

from . import toolchain
from ._inside.launcher import LONGEST_MESSAGE
from ._inside.messages import Rights
from .feedback import SetupError
from .usage import Tree, Usage, memory_limit

if sys.platform == "win32":
    from .windows import CREATE_SUSPENDED, JobObject

CAN_FORK = hasattr(os, "fork")
MOST_OUTPUT = 64 * 2**20  # bytes in any one file
_ENTER = (
    "import sys; sys.path.insert(0, sys.argv[1]); from _inside import launcher; del sys.path[0]; "
    "launcher.enter(sys.argv[2:])"
)
_LOST = -9  # the status of a process whose launcher was killed


class Job(NamedTuple):
    """A process to start."""

    words: list[str]  # a command; or for a Python child, the words of `launcher.enter`
    is_python: bool
    folder: str
    stdin: int
    stdout: int
    stderr: int
    environment: dict[str, str]
    rights: Rights | None  # None for all of this process's own


class Ending(NamedTuple):
    """How a process ended."""

    status: int
    seconds: float  # of processor time, as far as that is known


class Process(Protocol):
    """A process that was started. Once it has ended, nothing that it started is left."""

    @property
    def usage(self) -> Usage:
        """What it uses, with all that it started."""

    def poll(self) -> Ending | None:
        """How it ended, if it has."""

    def kill(self) -> Ending:
        """End it, if it has not ended."""


def start(job: Job) -> Process:
    """Start a process."""
    try:
        return _Forked(job) if CAN_FORK else _Spawned(job)
    except OSError as error:
        what = sys.executable if job.is_python else job.words[0]
        raise SetupError(f"could not start {what}: {error}") from None


def python_command(words: list[str]) -> list[str]:
    """The command for the kind of Python child that some words name."""
    return [sys.executable, "-P", "-c", _ENTER, str(Path(__file__).parent), *words]


class _Spawned:
    """A process of its own from the start, as on Windows."""

    def __init__(self, job: Job) -> None:
        assert job.rights is None
        (name, *arguments), flags = python_command(job.words) if job.is_python else job.words, 0
        if sys.platform == "win32":
            flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            # Windows would look from our folder and not the job's, and only for an .exe.
            found = shutil.which(name) if Path(name).name == name else None
            name = found or str(Path(job.folder, name))
        self._process = subprocess.Popen(
            [name, *arguments],
            stdin=job.stdin,
            stdout=job.stdout,
            stderr=job.stderr,
            cwd=job.folder,
            env=job.environment,
            creationflags=flags,
        )
        self._ending: Ending | None = None
        if sys.platform == "win32":
            try:
                self.usage = JobObject(self._process.pid, memory_limit())
            except OSError:
                self._process.kill()
                raise
        else:
            self.usage = Tree(self._process.pid)

    def poll(self) -> Ending | None:
        return None if self._process.poll() is None else self.kill()

    def kill(self) -> Ending:
        if self._ending is None:
            seconds = self.usage.seconds()
            self.usage.kill()
            self._ending = Ending(status=self._process.wait(), seconds=seconds)
        return self._ending


class _Launcher:
    """This process's end of a launcher."""

    def __init__(self, kind: str) -> None:
        self.is_alive, self.owner = True, os.getpid()
        self._lock = threading.Lock()
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                python_command(["launcher", kind]),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=os.sep,  # or a relative PYTHONPATH would lead students to the tests' folder
                env=toolchain.environment(),  # each fork has it in memory
                start_new_session=True,  # out of the way of Ctrl-C, so that it can tidy up
            )
        atexit.register(self.close)

    def ask(self, request: dict[str, Any], streams: list[int]) -> dict[str, Any]:
        line = json.dumps(request).encode() + b"\n"
        with self._lock:
            try:
                sent = (
                    0 if sys.platform == "win32" else socket.send_fds(self._socket, [line], streams)
                )
                self._socket.sendall(line[sent:])
                if not (reply := self._socket.recv(LONGEST_MESSAGE)):
                    raise ConnectionError("its launcher has ended")
            except BaseException:  # the next reply could be taken for this one
                self.close()
                raise
        answer: dict[str, Any] = json.loads(reply)
        return answer

    def close(self) -> None:
        self.is_alive = False
        self._socket.close()
        if self.owner == os.getpid():
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(5)


class _Forked:
    """A fork of the launcher."""

    _launchers: ClassVar[dict[str, _Launcher]] = {}
    _lock = threading.Lock()

    def __init__(self, job: Job) -> None:
        self._kind = "confining" if job.rights else "plain"
        request = job._asdict() | {"largest_file": MOST_OUTPUT}
        streams = [job.stdin, job.stdout, job.stderr]
        try:
            self._pid = self._shared().ask(request, streams)["pid"]
        except OSError:  # the last student's code may have killed it
            self._pid = self._shared().ask(request, streams)["pid"]
        self._ending: Ending | None = None
        self.usage = Tree(self._pid)

    def _shared(self) -> _Launcher:
        with _Forked._lock:
            launcher = _Forked._launchers.get(self._kind)
            if not (launcher and launcher.is_alive and launcher.owner == os.getpid()):
                launcher = _Forked._launchers[self._kind] = _Launcher(self._kind)
        self._own_launcher = launcher
        return launcher

    def poll(self) -> Ending | None:
        return self._end(kill=False)

    def kill(self) -> Ending:
        ending = self._end(kill=True)
        assert ending
        return ending

    def _end(self, *, kill: bool) -> Ending | None:
        if self._ending is None:
            try:
                reply = self._own_launcher.ask({"pid": self._pid, "kill": kill}, [])
            except OSError:
                self.usage.kill()
                reply = {"status": _LOST, "seconds": 0.0}
            if reply:
                self._ending = Ending(**reply)
                self.usage.kill_those_seen()
        return self._ending
