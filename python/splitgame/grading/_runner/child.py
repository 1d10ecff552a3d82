"""The parent's end of a child that holds a submission."""

import contextlib
import os
import queue
import sys
import threading
from collections.abc import Iterator

from . import launch
from ._inside.messages import Outcome, Reply, Request, Start, receive, send
from .box import Sandbox
from .feedback import SetupError
from .usage import LOOK_SECONDS, Watch

GRACE_SECONDS = 2.0  # how long after a call's limit its parent kills a child
_START_SECONDS = 60.0


class Child:
    """A new process that is ready to run a submission's statements. Its box ends with it."""

    def __init__(self, start: Start, box: Sandbox) -> None:
        self.is_alive, self.box = True, box
        (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
        self._requests, self._replies = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        nowhere = os.open(os.devnull, os.O_WRONLY)
        job = launch.Job(
            ["child"],
            is_python=True,
            folder=str(box.home),
            stdin=its_input,
            stdout=its_output,
            stderr=nowhere,
            environment=box.environment,
            rights=box.rights,
        )
        try:
            self._process = launch.start(job)
        finally:
            for descriptor in (its_input, its_output, nowhere):
                os.close(descriptor)
        self._watch = Watch(self._process.usage)
        # Windows cannot wait on a pipe for a limited time, so a thread does the reading.
        self._queue: queue.SimpleQueue[Reply | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()
        self._send(start)
        if self._next(_START_SECONDS).outcomes:
            raise SetupError(f"could not start {sys.executable} to run the submission")

    def ask(self, request: Request) -> Iterator[Reply]:
        """The replies to a request. If the child dies, the last one says how."""
        self._send(request)
        try:
            while not (
                reply := self._next(request.batch.allowed_seconds() + GRACE_SECONDS)
            ).is_last:
                yield reply
        except BaseException:  # the rest of its replies would be taken for the next request's
            self.kill()
            raise
        yield reply

    def kill(self) -> int:
        """End the process, and any that it started, and return its exit status."""
        status = self._process.kill().status
        if self.is_alive:
            self.is_alive = False
            with contextlib.suppress(OSError):
                self._requests.close()
            self.box.close()
        return status

    def _send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # the reader reports a child that has died
            send(self._requests, message)

    def _read(self) -> None:
        with contextlib.suppress(Exception), self._replies:  # a dying child may write anything
            while isinstance(reply := receive(self._replies), Reply):
                self._queue.put(reply)
        self._queue.put(None)

    def _next(self, seconds: float) -> Reply:
        self._watch.allow(seconds)
        while not (fault := self._watch.fault()):
            with contextlib.suppress(queue.Empty):
                if reply := self._queue.get(timeout=LOOK_SECONDS):
                    return reply
                break
        status = self.kill()
        return Reply(
            [Outcome(fault=fault) if fault else Outcome(fault="crash", detail=str(status))]
        )
