"""The form: a function of the piles as guarded loops that yield tuples of integer expressions.

The form is exact for integers of any size. Expressions are pure and never fail: wherever the
function would raise, a `Fail` statement is reached first. Nothing is ever assigned, so a variable
is a pile or belongs to a loop. `evaluate.py` is the meaning of all this, written as a program.

Expressions are made by `algebra.py` alone, which simplifies and shares them: two that are built
alike are one object. They form a graph, not a tree, so a walk over them needs a memo.
They never change, and are not frozen only because that would make them slow to build.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto


@dataclass(frozen=True)
class Place:
    """A line of a user's source."""

    function: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"line {self.line} of {self.function}, `{self.text}`"


class UnreadableError(Exception):
    """A function is outside the subset. `str()` is a sentence with the line and the mend."""

    def __init__(self, reason: str, place: Place | None = None) -> None:
        super().__init__(reason, place)
        self.reason, self.place = reason, place

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}" if self.place else self.reason


class Op(IntEnum):
    """What an `Apply` does. Each is Python's own operation, and is 0 where Python would raise."""

    MUL = auto()  # neither factor is a constant
    FLOORDIV = auto()  # a constant divisor is at least 2; `x >> 3` is written `x // 8`
    MOD = auto()  # a constant divisor is at least 2; `x & 7` is written `x % 8`
    POW = auto()  # 0 for a negative exponent
    LSHIFT = auto()  # by an amount that is not constant
    RSHIFT = auto()
    AND = auto()  # these three work on bits
    OR = auto()
    XOR = auto()
    MIN = auto()  # of two
    MAX = auto()  # of two; `abs(x)` is written `max(x, -x)`
    GCD = auto()
    ISQRT = auto()
    BIT_LENGTH = auto()
    BIT_COUNT = auto()
    IF = auto()  # (condition, then, otherwise); only the side that is chosen is worked out
    # The rest are the conditions, with the constants 0 and 1. They are numbers too: 0 or 1.
    NONNEGATIVE = auto()
    ZERO = auto()
    NONZERO = auto()
    ALL = auto()  # of two or more conditions, from the left, and no further than needed
    ANY = auto()


@dataclass(eq=False, repr=False, slots=True, weakref_slot=True)
class Expr:
    """An integer that depends on the variables `free`, and lies from `low` to `high`.

    A bound that is not known is infinite. `rank` is the order in which they were made. One that is
    `delicate` has a loop that may not end, so it must be worked out only where it stands.
    """

    free: frozenset[Var] = field(kw_only=True)
    low: float = field(kw_only=True)
    high: float = field(kw_only=True)
    rank: int = field(kw_only=True)
    delicate: bool = field(kw_only=True, default=False)


@dataclass(eq=False, slots=True)
class Const(Expr):
    """A number."""

    value: int


@dataclass(eq=False, slots=True)
class Var(Expr):
    """A pile, or a loop's index or carried variable. Two of one name are still different."""

    name: str


@dataclass(eq=False, slots=True)
class Linear(Expr):
    """`constant + sum(factor * term for term, factor in terms)`. No term is a Const or a Linear."""

    constant: int
    terms: tuple[tuple[Expr, int], ...]


@dataclass(eq=False, slots=True)
class Apply(Expr):
    """An operation on other expressions."""

    op: Op
    args: tuple[Expr, ...]


@dataclass(eq=False, slots=True)
class Lookup(Expr):
    """`table[index]`, or 0 unless `0 <= index < len(table)`. Short tables become `IF`s instead."""

    table: tuple[int, ...]
    index: Expr


@dataclass(eq=False, slots=True)
class Member(Expr):
    """1 if `value` is in the sorted `table`, or else 0. Short tables become `ANY`s instead."""

    table: tuple[int, ...]
    value: Expr


@dataclass(frozen=True)
class Carried:
    """A variable that is `first` in a loop's first pass, and in each later pass `following`."""

    var: Var
    first: Expr
    following: Expr  # worked out from the variables of the pass before


@dataclass(frozen=True)
class Loop:
    """Passes with `index` = 0, 1, 2, ..., while it is below `count`, which may be negative.

    A `count` of None sets no bound. A pass in which the condition `until` holds is the last.
    Variables that go up in equal steps are written in terms of `index`, and a `while` or a `break`
    that is a linear bound goes into `count`, so most loops are plain ranges.
    """

    index: Var
    count: Expr | None
    until: Expr
    carried: tuple[Carried, ...] = ()

    @property
    def is_range(self) -> bool:
        """Whether this is just `for index in range(count)`."""
        endless = isinstance(self.until, Const) and not self.until.value
        return self.count is not None and endless and not self.carried


@dataclass(eq=False, slots=True)
class Final(Expr):
    """The value of `var`, the index or a carried variable, when `loop` has ended.

    If `until` ended it, that is the value in the last pass. Otherwise it is what the next pass
    would have had. So with nothing carried, the final index is the least that meets `until`, or
    `max(count, 0)` if none does. It is how `any`, `sum` and helpers with loops are written.
    """

    loop: Loop
    var: Var


@dataclass(frozen=True)
class Yield:
    """A move, to these piles. They may be below the game's smallest pile, which is an error."""

    piles: tuple[Expr, ...]
    place: Place


@dataclass(frozen=True)
class Gather:
    """One move of a heap game, which leaves all the heaps that `body` yields."""

    body: Block
    place: Place


@dataclass(frozen=True)
class If:
    """`body`, where the condition holds."""

    condition: Expr
    body: Block


@dataclass(frozen=True)
class For:
    """`body`, in each pass of the loop, the last included. A loop with no `count` may never end."""

    loop: Loop
    body: Block
    place: Place


@dataclass(frozen=True)
class Fail:
    """At a position that reaches this, the form says nothing: the function may raise there."""

    reason: str
    place: Place
    rounding: bool = False  # it does not raise, but its floats are too large to be exact


Statement = Yield | Gather | If | For | Fail
Block = tuple[Statement, ...]


@dataclass(frozen=True)
class Form:
    """A moves function, for positions whose piles are each at least their `low`.

    The moves are a set: their order and their repeats need not be the function's.
    `places` has the line that made an expression, for most of those that are not linear.
    `constants` are the numbers in the function's code and in what it takes from outside.
    `loops` yields nothing, and makes about as many passes as the function does.
    `as_read`, if there is one, is `body` before the loops of its moves were tidied.
    """

    piles: tuple[Var, ...]
    body: Block
    places: Mapping[Expr, Place] = field(default_factory=dict, compare=False, repr=False)
    constants: tuple[int, ...] = field(default=(), compare=False, repr=False)
    loops: Block = field(default=(), compare=False, repr=False)
    as_read: Block = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Predicate:
    """A function whose result is true just where `condition` holds.

    That is so at each position where `checks`, which yields nothing, ends and reaches no `Fail`.
    The rest is as in a `Form`.
    """

    piles: tuple[Var, ...]
    condition: Expr
    checks: Block
    places: Mapping[Expr, Place] = field(default_factory=dict, compare=False, repr=False)
    constants: tuple[int, ...] = field(default=(), compare=False, repr=False)
    loops: Block = field(default=(), compare=False, repr=False)
