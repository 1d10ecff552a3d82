"""What a student's process and its descendants use, and when that is too much."""

import contextlib
import functools
import os
import time
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from ..._base.quota import memory_within_quota
from ._inside.allowance import LEAST_SHARE, TIMEOUTS_TO_WAIT, Allowance
from ._inside.messages import Fault
from .feedback import SetupError

LOOK_SECONDS = 0.01  # between looks at its memory, which can grow by a gigabyte in a second
_TIMING_SECONDS = 0.1  # between looks at its processor time, and before the first of either
_SEARCH_SECONDS = 0.5  # between searches for its descendants, which read every process
TOTAL_TIMEOUTS = 12  # all the calls of one test may take as long as this many slow ones
DEFAULT_TIMEOUT = 5.0
_SLOWEST_EXCHANGE = 0.05  # seconds for a message there and back, on a busy machine
_MEMORY_BYTES = 2 * 2**30
_MEMORY_VARIABLE = "SPLITGAME_MEMORY_MB"

_Reading = TypeVar("_Reading")


class Total:
    """The time that all the calls of one test take together."""

    def __init__(self) -> None:
        self._seconds = self._waited = 0.0

    def add(self, *, seconds: float, elapsed: float = 0.0, free: float = 0.0) -> None:
        """Note some processor time, of which `free` is not charged, and the clock's time for it."""
        self._seconds += max(0.0, seconds - free)
        self._waited += max(0.0, elapsed - seconds / LEAST_SHARE - _SLOWEST_EXCHANGE)

    def is_spent(self, timeout: float) -> bool:
        """Whether the calls must stop."""
        limit = TOTAL_TIMEOUTS * max(timeout, DEFAULT_TIMEOUT)
        return self._seconds > limit or self._waited > TIMEOUTS_TO_WAIT * limit


def memory_limit() -> int:
    """The bytes that a student's code may hold."""
    text = os.environ.get(_MEMORY_VARIABLE, "").strip()
    if not text:
        return _usual_memory_limit()
    if not text.isdecimal() or int(text) < 64:
        raise SetupError(f"{_MEMORY_VARIABLE} must be a whole number, 64 or more; not {text!r}")
    return int(text) * 2**20


@functools.cache
def _usual_memory_limit() -> int:
    # At a container's own limit the system kills a process of its choice, such as the marker.
    return memory_within_quota(_MEMORY_BYTES, 3 / 4)


class Usage(Protocol):
    """What a process and its descendants use."""

    def seconds(self) -> float:
        """The processor time that they have taken."""

    def memory(self) -> int:
        """The bytes that they hold now."""


class Tree:
    """A process and its descendants."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._search_due = time.monotonic() + _SEARCH_SECONDS
        self._seen: dict[Any, float] = {}  # the processor time of each

    def seconds(self) -> float:
        """The processor time that they have taken."""
        for process, seconds in self._read(lambda process: sum(process.cpu_times()[:2])).items():
            self._seen[process] = max(self._seen[process], seconds)
        return sum(self._seen.values())

    def memory(self) -> int:
        """The bytes that they hold now."""
        return sum(self._read(lambda process: int(process.memory_info().rss)).values())

    def kill(self) -> None:
        """End them all."""
        self._search_due = 0
        self.seconds()
        self.kill_those_seen()

    def kill_those_seen(self) -> None:
        """End those that a look has found."""
        for process in self._seen:
            with contextlib.suppress(Exception):  # psutil refuses an id that has been used again
                process.kill()

    def _read(self, gauge: Callable[[Any], _Reading]) -> dict[Any, _Reading]:
        """A reading of each process that is still there."""
        # Only now, since most processes end before anybody looks.
        import psutil  # type: ignore[import-untyped, unused-ignore]

        with contextlib.suppress(psutil.Error, OSError):
            root = next(iter(self._seen), None) or psutil.Process(self._pid)
            self._seen.setdefault(root, 0.0)
            if time.monotonic() >= self._search_due:
                self._search_due = time.monotonic() + _SEARCH_SECONDS
                for process in root.children(recursive=True):
                    self._seen.setdefault(process, 0.0)
        readings = {}
        for process in self._seen:
            with contextlib.suppress(psutil.Error, OSError):
                readings[process] = gauge(process)
        return readings


class Watch:
    """Holds a process to its limits, from outside."""

    def __init__(self, usage: Usage) -> None:
        self._usage = usage
        self._memory = memory_limit()
        self._memory_due = self._time_due = time.monotonic() + _TIMING_SECONDS
        self.allow(DEFAULT_TIMEOUT)

    def allow(self, seconds: float) -> None:
        """Give it this much processor time, from the next look."""
        self._allowance = Allowance(seconds)
        self._used_before: float | None = None

    def fault(self) -> Fault | None:
        """The limit that it has passed. Ask as often as you like."""
        if time.monotonic() >= self._memory_due:
            if self._usage.memory() > self._memory:
                return "memory"
            self._memory_due = time.monotonic() + LOOK_SECONDS / 2  # a wait may end early
        if time.monotonic() < self._time_due:
            return None
        used = self._usage.seconds()
        self._time_due = time.monotonic() + _TIMING_SECONDS
        if self._used_before is None:
            self._used_before = used
        return "time" if self._allowance.is_spent(used - self._used_before) else None
