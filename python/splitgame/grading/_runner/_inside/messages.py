"""What is asked of a student's code, what comes back, and how both cross a pipe."""

import pickle
from collections.abc import Sequence
from typing import IO, Any, Literal, NamedTuple, TypeAlias

from .values import Opaque

Fault: TypeAlias = Literal[
    "adapter",  # it called a submission, so it is an instructor's function
    "changed",  # it changed an argument
    "check",  # it called one of the checks
    "compiled",  # it used a library whose steps cannot be counted
    "crash",  # its process died
    "error",  # it raised an exception
    "exit",
    "input",  # it asked for more than was typed
    "memory",
    "missing",  # the submission has no such function
    "output",
    "solver",
    "status",  # a program ended with an error, or an adapter could not use an answer
    "steps",  # it took more steps than its budget
    "time",
    "total",  # all its calls together took too long
]
COPY = "handed_in"  # the folder of a student's files, which is also their outermost package
_COST_OF_COUNTING = 4
# After these, further calls cost little and may still be right.
_CHEAP_FAULTS = frozenset({"changed", "error", "exit", "input", "status"})

# How a function's caches are treated: left alone; those of functools cleared; also everything
# put back afterwards; also its own dicts and lists cut down first.
Caches: TypeAlias = Literal["warm", "cleared", "restored", "emptied"]
StrategyForm: TypeAlias = Literal["either", "functions", "names"]


class Strategy(NamedTuple):
    """An argument that reaches the student's code as a coin strategy."""

    name: str
    player: int
    takes: dict[int, list[int]]  # what it may take from each count
    form: StrategyForm

    def __repr__(self) -> str:
        return repr(self.name) if self.form == "names" else self.name


class Splits(NamedTuple):
    """An argument that reaches the student's code as the function `allowed(a, b)`."""

    parts: tuple[bytes, ...]  # for each pile, whether each smaller part may be split off

    def __repr__(self) -> str:
        return "allowed"

    def allows(self, a: int, b: int) -> bool:
        """Whether a split may leave these parts. No pile that is asked about needs larger ones."""
        return a > 0 < b and a + b < len(self.parts) and self.parts[a + b][a if a < b else b] == 1


class Turn(NamedTuple):
    """A call of a strategy."""

    player: int
    coins: int
    take: int


class Call(NamedTuple):
    """One call of a function."""

    arguments: tuple[Any, ...]
    keywords: dict[str, Any] | None = None
    typed: tuple[str, ...] = ()  # what input() gives, line by line
    longest: int | None = None  # the lists that it returns are cut to this length


class Batch(NamedTuple):
    """Calls to make in order."""

    calls: list[Call]
    timeout: float  # seconds of processor time for each
    allow_solver: bool = False
    caches: Caches = "warm"
    seed: int = 0
    step_budget: int = 0  # if not 0, each call's steps are counted
    wants_values: bool = True  # if not, any value but None becomes True
    keep_going: bool = False  # past a cheap fault
    is_extra: bool = False  # it repeats calls, so its time is not held against the student
    stand_ins: tuple[Strategy, ...] = ()  # to replace the student's own functions of their names

    def allowed_seconds(self) -> float:
        """The limit on one call. Counting its steps slows it, which is not its fault."""
        return self.timeout * (_COST_OF_COUNTING if self.step_budget else 1)

    def ends_at(self, outcome: "Outcome") -> bool:
        """Whether no call follows one with this outcome."""
        return bool(outcome.fault) and not (self.keep_going and outcome.fault in _CHEAP_FAULTS)


class StepCount(NamedTuple):
    """The work of a call."""

    total: int
    # Of those, the items of sequences such as `[False] * n`, by the length of the sequence.
    repeated: dict[int, int]


class Relayed(NamedTuple):
    """The call of a submission that an adapter made."""

    name: str
    call: Call
    value: Any


class Outcome(NamedTuple):
    """What became of a call."""

    value: Any = None
    fault: Fault | None = None
    detail: str = ""
    where: str = ""  # the student's line at which the fault arose
    printed: str = ""  # only the start
    seconds: float = 0.0  # of processor time
    by_chance: bool = False  # whether another call might give another answer
    typed: int = 0  # how many typed lines it read
    turns: tuple[Turn, ...] = ()
    steps: StepCount | None = None
    changed: tuple[Any, ...] = ()  # the arguments afterwards, if it changed them
    relayed: Relayed | None = None


class Rights(NamedTuple):
    """What a confined process may do: what an account may, or else what Landlock is told."""

    writable: Sequence[str]  # folders, its home first
    account: int = 0
    folders: Sequence[str] = ()  # to read
    files: Sequence[str] = ()
    listable: Sequence[str] = ()
    locks: bool = False  # whether it needs shared memory, even if that cannot be its own


class Start(NamedTuple):
    """The first message to a child."""

    copy: str  # the folder of the student's files
    file: str
    path: list[str]  # where the student's other modules are
    folder: str  # where it starts, to find its data
    helpers: dict[str, str]  # the file of each module that is loaded a statement at a time
    shown: dict[str, str]  # the code as it was written, by the name that tracebacks give
    parsable: dict[str, str]  # the same lines, without what does not parse
    guess_names: bool
    memory: int


class Request(NamedTuple):
    """What a child is to run: a function by its name, or a compiled statement of a module."""

    target: str | bytes
    batch: Batch
    module: str = "submission"
    one_by_one: bool = True  # reply to each call at once, so that a crash can be placed
    joined: bool = False  # the caches stay as the last request left them


class Reply(NamedTuple):
    """Some outcomes of a request, in order."""

    outcomes: list[Outcome]
    is_last: bool = True
    guessed: str = ""  # the name of what was called, if not the one asked for


_RECORDS = (Batch, Call, Opaque, Outcome, Reply, Request, Splits, Start, StepCount, Strategy, Turn)
_CLASSES = {kind.__name__: kind for kind in _RECORDS}


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # The two processes know this package by different names.
        if "_inside" in module.split(".") and name in _CLASSES:
            return _CLASSES[name]
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def send(pipe: IO[bytes], message: object) -> None:
    """Write one message."""
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """Read one message."""
    return _Reader(pipe).load()
