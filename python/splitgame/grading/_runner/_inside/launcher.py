"""A small process that forks the processes of students, and ends them whole.

A fork costs a fraction of starting Python. No student's code runs here, so each fork starts alike.
Should the parent die, the launcher ends what is left. Windows cannot fork, and has none.
"""

import contextlib
import gc
import json
import os
import signal
import socket
import sys
from pathlib import Path
from typing import Any, NoReturn, Protocol

from . import child, script, trial
from .messages import Rights

CANNOT_RUN = "splitgame could not run it: "
LONGEST_MESSAGE = 2**22
_SET_CHILD_SUBREAPER = 36


class _Confiner(Protocol):
    """A `restrict.Restrictor`, which only Linux can import."""

    def prepare(self, rights: Rights) -> None: ...

    def apply(self) -> None: ...


def enter(words: list[str]) -> None:
    """Be the kind of Python child that some words name."""
    kind, *arguments = words
    if kind == "launcher":
        enter(_serve(_restrictor() if arguments == ["confining"] else None))
    elif kind == "trial":
        trial.main()
    elif kind == "script":
        script.main(*arguments)
    else:
        child.main()


def _restrictor() -> _Confiner:
    if sys.platform == "linux":
        from .restrict import Restrictor

        return Restrictor()
    raise NotImplementedError("only Linux confines")


if sys.platform == "win32":

    def _serve(confiner: _Confiner | None) -> list[str]:
        raise NotImplementedError("Windows cannot fork")

else:
    with contextlib.suppress(ImportError):  # a browser has neither this nor processes
        import resource

    def _serve(confiner: _Confiner | None) -> list[str]:
        """Answer requests on stdin, a socket. It returns only in a fork, with what to be."""
        parent, running = socket.socket(fileno=os.dup(0)), set[int]()
        _adopt_orphans()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        gc.freeze()  # or each fork's first collection would copy every page
        with contextlib.suppress(OSError):
            while True:
                line, streams, _, _ = socket.recv_fds(parent, LONGEST_MESSAGE, 3)
                while line and not line.endswith(b"\n") and (more := parent.recv(LONGEST_MESSAGE)):
                    line += more
                if not line.endswith(b"\n"):
                    break
                request = json.loads(line)
                if confiner and "rights" in request:
                    confiner.prepare(Rights(*request["rights"]))
                if "pid" in request:
                    reply = _ending(request["pid"], running, kill=request["kill"])
                elif pid := os.fork():
                    running.add(pid)
                    reply = {"pid": pid}
                else:
                    parent.close()
                    return _become(request, streams, confiner)
                for stream in streams:
                    os.close(stream)
                parent.sendall(json.dumps(reply).encode() + b"\n")
        for pid in list(running):
            _ending(pid, running, kill=True)
        os._exit(0)

    def _become(
        request: dict[str, Any], streams: list[int], confiner: _Confiner | None
    ) -> list[str]:
        os.setsid()  # so that whatever it starts can be killed with it
        for standard, stream in enumerate(streams):
            os.dup2(stream, standard)
            os.close(stream)
        try:
            if confiner:
                confiner.apply()
            os.chdir(request["folder"])
            for name in os.environ.keys() - request["environment"].keys():
                del os.environ[name]
            os.environ.update(request["environment"].items() - os.environ.items())
            with contextlib.suppress(ValueError):  # the limit is lower already
                resource.setrlimit(resource.RLIMIT_FSIZE, (request["largest_file"],) * 2)
            words: list[str] = request["words"]
            return words if request["is_python"] else _execute(words)
        except (OSError, ValueError) as error:
            os.write(2, f"{CANNOT_RUN}{error}".encode(errors="replace"))
            os._exit(127)

    def _execute(command: list[str]) -> NoReturn:
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execvp(command[0], command)

    def _ending(pid: int, running: set[int], *, kill: bool) -> dict[str, Any]:
        """How a fork ended, if it has; and then nothing that it started is left."""
        if kill:
            os.kill(pid, signal.SIGKILL)
        ended, status, usage = os.wait4(pid, 0 if kill else os.WNOHANG)
        if not ended:
            return {}
        running.remove(pid)
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        while orphans := _children() - running:
            for orphan in orphans:
                os.kill(orphan, signal.SIGKILL)
            for orphan in orphans:
                os.waitpid(orphan, 0)
        seconds = usage.ru_utime + usage.ru_stime
        return {"status": os.waitstatus_to_exitcode(status), "seconds": seconds}


def _adopt_orphans() -> None:
    """On Linux, become the parent of any descendant that loses its own, in whatever session."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _children() -> set[int]:
    try:
        return set(map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_bytes().split()))
    except OSError:
        return set()
