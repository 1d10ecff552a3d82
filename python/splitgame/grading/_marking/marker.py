"""Runs an assignment's tests on one submission after another, in processes that stay alive.

Starting Python, NumPy and pytest takes longer than marking does. A student's code never runs in
these processes, only in their children, so one mark cannot affect the next.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable
from pathlib import Path

from .._runner.confinement import Confinement, confined
from .record import Result

_START = f"from {__package__} import server; server.main()"
_OPTIONS = "-p _splitgame_pytest -p no:cacheprovider -q --tb=short --color=no --maxfail=0"
_NEW_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # Windows has no sessions


class Markers:
    """As many pytest processes as there are results being asked for at once."""

    def __init__(
        self,
        tests: Path,
        submissions: Path,
        scratch: Path,
        ours: Iterable[Path] = (),
        *,
        unconfined: bool = False,
    ) -> None:
        """No submission can read these paths, nor the others that are `ours`."""
        self._tests = tests
        hidden = [tests, submissions, scratch, *ours]
        self._arrangement = confined(hidden, required=True, unconfined=unconfined)
        self._confinement: Confinement | None = None
        self._cleanup = contextlib.ExitStack()
        self._options = [*_OPTIONS.split(), f"--ignore={submissions.resolve()}", "."]
        self._environment = os.environ | {
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",  # other plugins could change a mark
            "PYTEST_ADDOPTS": "",
            "PYTHONHASHSEED": "0",  # the same order of a test's sets in every process
            "OPENBLAS_NUM_THREADS": "1",  # or each process starts a thread for every core
            "TMPDIR": str(scratch),  # so that an interrupted run leaves nothing behind
        }
        self._lock = threading.Lock()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._stopped = False

    def start(self, count: int) -> None:
        """Start some processes side by side, so that none is waited for later.

        It is a ValueError if this system cannot confine the submissions.
        """
        self._confinement = self._cleanup.enter_context(self._arrangement)
        self._idle += [self._new_process() for _ in range(count)]

    def result(self, folder: Path) -> Result:
        """The result of the tests on one student's files."""
        try:
            process = self._idle.pop()
        except IndexError:
            process = self._new_process()
        assert process.stdin
        assert process.stdout
        try:
            pickle.dump(str(folder), process.stdin)
            process.stdin.flush()
            result: Result = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return Result(unclear=f"pytest died with status {_end(process)}.")
        self._idle.append(process)
        return result

    def stop(self) -> None:
        """End every process, and start no more. Their children end on losing their parents."""
        with self._lock:
            self._stopped = True
        for process in self._processes:
            _end(process)
        self._cleanup.close()

    def _new_process(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._stopped:
                raise InterruptedError("the run was stopped")
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *self._options],
                cwd=self._tests,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the parent: here it would cut a mark
                creationflags=_NEW_GROUP,
            )
            self._processes.append(process)
            assert process.stdin
            assert self._confinement
            pickle.dump(self._confinement, process.stdin)
            return process


def _end(process: subprocess.Popen[bytes]) -> int:
    process.kill()
    status = process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with contextlib.suppress(OSError):
            pipe.close()
    return status
