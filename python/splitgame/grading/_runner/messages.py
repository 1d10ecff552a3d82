"""What is asked of a student's function, what comes back, and how both cross a pipe."""

import pickle
from typing import IO, Any, Literal, NamedTuple, TypeAlias

from .values import Opaque

Fault: TypeAlias = Literal[
    "changed",  # it changed an argument
    "crash",  # the child process died
    "error",  # it raised an exception
    "exit",
    "input",  # it asked for more than was typed
    "lines",  # it ran more lines than its budget
    "memory",
    "missing",  # the submission has no such function
    "numpy",  # it used NumPy while its lines were counted
    "output",
    "solver",
    "time",
    "total",  # all its calls together took too long
]
# How a function's caches are treated: left alone; those of functools cleared; also everything
# put back afterwards; also its own dicts and lists cut down first.
Caches: TypeAlias = Literal["warm", "cleared", "restored", "emptied"]


class Call(NamedTuple):
    """One call of a function."""

    arguments: tuple[Any, ...]
    keywords: tuple[tuple[str, Any], ...] = ()
    typed: tuple[str, ...] = ()  # what input() gives, line by line
    # More arguments: the name of each coin strategy, and what it may take from each count.
    strategies: tuple[tuple[str, dict[int, list[int]]], ...] = ()
    line_budget: int = 0  # if not 0, lines are counted, and any value but None becomes True


class Batch(NamedTuple):
    """Calls to make in order, until one has a fault."""

    calls: list[Call]
    timeout: float
    allow_solver: bool
    caches: Caches = "warm"


class Outcome(NamedTuple):
    """What became of a call."""

    value: Any = None
    fault: Fault | None = None
    detail: str = ""
    where: str = ""  # the student's line at which the fault arose
    printed: str = ""  # only the start
    lines: int = 0
    typed: int = 0  # how many typed lines it read
    turns: tuple[tuple[int, int, int], ...] = ()  # the player, the coins and the take


_CLASSES = {kind.__name__: kind for kind in (Batch, Call, Opaque, Outcome)}


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # The two processes know this package by different names.
        if "_runner" in module.split(".") and name in _CLASSES:
            return _CLASSES[name]
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def send(pipe: IO[bytes], message: object) -> None:
    """Write one message."""
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """Read one message."""
    return _Reader(pipe).load()
