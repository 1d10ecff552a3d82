"""The parent's end of a child process: starting it, waiting for it, and killing it."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from ._runner.child import GRACE_SECONDS, OUT_OF_MEMORY
from ._runner.messages import Batch, Outcome, receive, send
from ._source import Program

_START = "import sys; sys.path.insert(0, sys.argv[1]); from _runner import child; del sys.path[0]"
_START_SECONDS = 60.0
_ENVIRONMENT = {
    "MPLBACKEND": "Agg",  # so that plt.show() opens no window
    "OMP_NUM_THREADS": "1",  # each thread's buffer would count against the memory limit
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",  # the same order of sets, and so the same mark, on every run
}


class Child:
    """A new interpreter, in an empty folder, that is ready to run a program's statements."""

    def __init__(self, program: Program) -> None:
        self.alive = True
        self._folder = tempfile.TemporaryDirectory(prefix="splitgame-", ignore_cleanup_errors=True)
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"{_START}; child.main()", str(Path(__file__).parent)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._folder.name,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,  # so that whatever it starts can be killed with it
        )
        assert process.stdin
        assert process.stdout
        self._requests, self._replies = process.stdin, process.stdout
        # Windows cannot wait on a pipe for a limited time, so a thread does the reading.
        self._outcomes: queue.SimpleQueue[Outcome | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()
        self._send((str(program.path), str(program.path.parent), program.sources))
        if self._next(_START_SECONDS).fault:
            raise OSError(f"could not start {sys.executable} to run the submission")

    def run(self, target: str | bytes, batch: Batch) -> Iterator[Outcome]:
        """The outcomes of a compiled statement or a named function, up to the first fault."""
        self._send((target, batch))
        for _ in batch.calls:
            yield (outcome := self._next(batch.timeout + GRACE_SECONDS))
            if outcome.fault:
                return

    def kill(self) -> None:
        """End the process, and any that it started."""
        if not self.alive:
            return
        self.alive = False
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._requests.close()
        self._folder.cleanup()

    def _send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # the reader reports a child that has died
            send(self._requests, message)

    def _read(self) -> None:
        with contextlib.suppress(Exception), self._replies:  # a dying child may write anything
            while isinstance(outcome := receive(self._replies), Outcome):
                self._outcomes.put(outcome)
        self._outcomes.put(None)

    def _next(self, seconds: float) -> Outcome:
        try:
            outcome = self._outcomes.get(timeout=seconds)
        except queue.Empty:
            self.kill()
            return Outcome(fault="time")
        if outcome is not None:
            return outcome
        self.kill()
        status = self._process.returncode
        return Outcome(fault="memory" if status == OUT_OF_MEMORY else "crash", detail=str(status))
