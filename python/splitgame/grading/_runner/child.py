"""The child process: it holds one submission, and runs what its parent asks."""

import builtins
import faulthandler
import linecache
import marshal
import os
import sys
import threading
import time
from collections.abc import Iterable
from functools import partial
from types import ModuleType
from typing import IO, Any

from .calls import run_batch
from .messages import Batch, Outcome, receive, send

MEMORY_BYTES = 2 * 2**30
OUT_OF_MEMORY = 86  # an exit status
GRACE_SECONDS = 2.0  # how long after a call's limit its parent kills a child


def peak_memory() -> int:
    """The most bytes that this process has held."""
    if sys.platform == "win32":
        import ctypes

        # PROCESS_MEMORY_COUNTERS is two DWORDs and eight sizes, the last PeakPagefileUsage.
        counters = (ctypes.c_size_t * (8 + 8 // ctypes.sizeof(ctypes.c_size_t)))()
        this_process = ctypes.c_void_p(-1)
        read = ctypes.windll.kernel32.K32GetProcessMemoryInfo
        read(this_process, counters, ctypes.sizeof(counters))
        return int(counters[-1])
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def watch_memory(limit: int) -> None:
    """End the process once it has held more than `limit` bytes."""
    sleep = time.sleep

    def watch() -> None:
        while peak_memory() <= limit:
            sleep(0.05)
        os._exit(OUT_OF_MEMORY)

    threading.Thread(target=watch, daemon=True).start()


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        limits = [limit for limit in resource.getrlimit(resource.RLIMIT_AS) if limit >= 0]
        resource.setrlimit(resource.RLIMIT_AS, (min([MEMORY_BYTES, *limits]),) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    else:  # macOS does not enforce that limit, and Windows lacks it
        watch_memory(MEMORY_BYTES)


def _outcomes(target: str | bytes, batch: Batch, namespace: dict[str, Any]) -> Iterable[Outcome]:
    """Run a compiled statement, or call the function of that name."""
    if isinstance(target, bytes):
        return run_batch(partial(exec, marshal.loads(target), namespace), batch)
    if callable(namespace.get(target)):
        return run_batch(namespace[target], batch)
    kind = type(namespace[target]).__name__ if target in namespace else ""
    return [Outcome([name for name in namespace if callable(namespace[name])], "missing", kind)]


def _reply(pipe: IO[bytes], outcomes: Iterable[Outcome], timeout: float, nowhere: int) -> None:
    """Send each outcome as it comes. Should a call hang with no parent left to kill it, exit."""

    def wind_up() -> float:
        # This timer needs no GIL, but it is too slow to set for every call.
        faulthandler.dump_traceback_later(timeout + 3 * GRACE_SECONDS, exit=True, file=nowhere)
        return time.monotonic() + GRACE_SECONDS

    due = wind_up()
    for outcome in outcomes:
        send(pipe, outcome)
        if time.monotonic() > due:
            due = wind_up()
    faulthandler.cancel_dump_traceback_later()


def main() -> None:
    """Serve the parent until it closes the pipe."""
    # The pipes move out of the way of whatever the submission reads or writes.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nowhere, standard)
    _limit_memory()

    file, folder, sources = receive(requests)
    for name, text in sources.items():
        linecache.cache[name] = (len(text), None, text.split("\n"), name)
    sys.path.append(folder)  # last, so that a classmate's random.py hides nothing
    sys.argv, sys.dont_write_bytecode = [file], True
    vars(builtins)["display"] = print  # a notebook has this without importing it
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = file
    send(replies, Outcome())

    try:
        while True:
            target, batch = receive(requests)
            _reply(replies, _outcomes(target, batch, vars(module)), batch.timeout, nowhere)
    finally:
        os._exit(1)  # without waiting for the submission's threads
