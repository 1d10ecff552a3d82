"""The one loop that drives the core a slice at a time, so that Ctrl-C and progress always work."""

import enum
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import _core
from . import budgets
from .progress import Progress
from .settings import settings, too_big, too_many

_Result = TypeVar("_Result")


class Slice(NamedTuple):
    """What one call of the core may spend."""

    steps: int
    max_bytes: int
    max_positions: int
    threads: int
    kernel: int


# A function of the core, with all but its cursor and its slice given. It returns a status and the
# next cursor, or when it is done its result.
Task: TypeAlias = Callable[[int, Slice], tuple[int, Any]]
# What a solver has computed, to be saved.
State: TypeAlias = dict[str, NDArray[Any]]


class CycleFoundError(Exception):
    """A search met a cycle, which its owner can now read."""


class BudgetSpentError(Exception):
    """The steps allowed for an attempt have run out."""


@dataclass
class Budget:
    """Steps for an attempt that may never succeed."""

    steps: int
    within: "Budget | None" = None  # a larger attempt, which is charged too

    def spend(self, steps: int) -> None:
        """Count some steps, and raise BudgetSpentError if they were the last."""
        self.steps -= steps
        if self.within:
            self.within.spend(steps)
        if self.steps <= 0:
            raise BudgetSpentError


class Steps(enum.Enum):
    """What `within` gives in place of a result."""

    SPENT = enum.auto()


class _Background(threading.local):
    stop: threading.Event | None = None
    threads = 0
    budget: Budget | None = None


_background = _Background()


@contextmanager
def in_background(stop: threading.Event, threads: int) -> Iterator[None]:
    """Work, on a thread that Ctrl-C cannot reach, with no bar and only until `stop` is set."""
    _background.stop, _background.threads = stop, threads
    try:
        with Progress("", hidden=True):
            yield
    finally:
        del _background.stop, _background.threads


@contextmanager
def spending(budget: Budget | None) -> Iterator[None]:
    """Charge all of this thread's work to a budget, or to none, whichever solvers do it."""
    outer = _background.budget
    try:
        _background.budget = budget
        yield
    finally:
        _background.budget = outer


def within(steps: int, work: Callable[[], _Result]) -> _Result | Literal[Steps.SPENT]:
    """What some work gives, unless it takes more steps. An outer budget is charged too."""
    outer = _background.budget
    budget = Budget(steps, outer)
    try:
        _background.budget = budget
        return work()
    except BudgetSpentError:
        if budget.steps > 0 or (outer and outer.steps <= 0):
            raise
        return Steps.SPENT
    finally:
        _background.budget = outer


def spend(steps: int) -> None:
    """Charge work that is done outside `run` to this thread's budget, if it has one."""
    if _background.budget:
        _background.budget.spend(steps)


def _next_slice() -> Slice:
    if _background.stop and _background.stop.is_set():
        raise CancelledError
    s = settings
    threads = _background.threads or s.threads
    return Slice(s.slice_steps, s.max_bytes, s.max_positions, threads, s.kernel)


def run(task: Task, what: str, total: int | None = None) -> Any:
    """Do a task, and return its last cursor. `what` names it in the bar and in a LimitError."""
    spend(budgets.CALL_OF_THE_CORE)
    status, cursor = task(0, _next_slice())
    if status == _core.MORE:
        with Progress(what, total) as progress:
            while status == _core.MORE:
                spend(settings.slice_steps)
                progress.update(cursor)
                status, cursor = task(cursor, _next_slice())
    if status == _core.DONE:
        return cursor
    if status == _core.CYCLE:
        raise CycleFoundError
    raise too_big(what) if status == _core.TOO_BIG else too_many(what)


def prefixed(name: str, state: State) -> State:
    """The state of one part of a solver, as a share of the whole."""
    return {f"{name}.{key}": array for key, array in state.items()}


def part_of(state: State, name: str) -> State:
    """What `prefixed` put in."""
    start = f"{name}."
    return {key.removeprefix(start): array for key, array in state.items() if key.startswith(start)}


def saved_array(state: State, name: str, kind: type[np.generic], ndim: int = 1) -> NDArray[Any]:
    """One array of a state, if it has that type of number and that many dimensions."""
    array = state.get(name)
    if array is None or array.ndim != ndim or not np.issubdtype(array.dtype, kind):
        raise ValueError(f"the saved work is malformed: {name} is missing or of the wrong kind")
    return np.ascontiguousarray(array, array.dtype.newbyteorder("="))
