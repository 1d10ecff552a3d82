"""What the form means: a plain interpreter of it, for integers of any size."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import assert_never

from .algebra import MEANINGS
from .form import (
    Apply,
    Block,
    Const,
    Expr,
    Fail,
    Final,
    For,
    Form,
    Gather,
    If,
    Linear,
    Lookup,
    Loop,
    Member,
    Op,
    Var,
    Yield,
)


class FailedError(Exception):
    """A position reached a `Fail`, so only the function can say what its moves are."""

    def __init__(self, fail: Fail) -> None:
        super().__init__(f"{fail.place}: {fail.reason}")
        self.fail = fail


class NoPassesLeftError(Exception):
    """An evaluation has used up its `PassLimit`."""


@dataclass
class PassLimit:
    """How many more passes of loops may be made. A long power counts as one for each word."""

    left: float = math.inf

    def spend(self, count: int) -> None:
        """Count some, or raise NoPassesLeftError."""
        if count > self.left:
            raise NoPassesLeftError
        self.left -= count


class Values:
    """The values of expressions, where the variables have these."""

    def __init__(self, variables: Mapping[Var, int], passes: PassLimit | None = None) -> None:
        self.variables, self._passes = variables, passes or PassLimit()
        self._known: dict[Expr, int] = dict(variables.items())

    def __call__(self, x: Expr) -> int:
        """The value of an expression."""
        known = self._known.get(x)
        if known is None:
            known = self._known[x] = self._worked_out(x)
        return known

    def also(self, variables: Mapping[Var, int]) -> "Values":
        """The values with more variables set."""
        return Values({**self.variables, **variables}, self._passes)

    def _worked_out(self, x: Expr) -> int:
        if type(x) is Linear:
            return x.constant + sum([factor * self(term) for term, factor in x.terms])
        if type(x) is Apply:
            if x.op is Op.IF:
                return self(x.args[1] if self(x.args[0]) else x.args[2])
            if x.op >= Op.ALL:
                return int((all if x.op is Op.ALL else any)(map(self, x.args)))
            args = list(map(self, x.args))
            if x.op is Op.POW or x.op is Op.LSHIFT:
                bits = args[1] * (args[0].bit_length() if x.op is Op.POW else 1)
                self._passes.spend(max(bits, 0) // 64)
            return MEANINGS[x.op](*args)
        if type(x) is Const:
            return x.value
        if type(x) is Lookup:
            return x.table[self(x.index)] if 0 <= self(x.index) < len(x.table) else 0
        if type(x) is Member:
            return int(self(x.value) in x.table)
        if type(x) is Final:
            inside = dict(self.variables)
            for _ in self.each_pass(x.loop, inside):
                pass
            return inside[x.var]
        raise KeyError(x)

    def each_pass(self, loop: Loop, inside: dict[Var, int]) -> Iterator["Values"]:
        """The values in each pass. The loop's own variables are set in `inside`."""
        count = self(loop.count) if loop.count else None
        inside.update({c.var: self(c.first) for c in loop.carried} | {loop.index: 0})
        while count is None or inside[loop.index] < count:
            self._passes.spend(1)
            now = Values(inside, self._passes)
            yield now
            if now(loop.until):
                return
            following = {c.var: now(c.following) for c in loop.carried}
            for number in following.values():
                self._passes.spend(number.bit_length() // 1024)
            inside.update(following)
            inside[loop.index] += 1

    def run(self, block: Block) -> Iterator[tuple[int, ...]]:
        """What some statements yield."""
        for step in block:
            match step:
                case Yield():
                    yield tuple(map(self, step.piles))
                case If():
                    if self(step.condition):
                        yield from self.run(step.body)
                case For():
                    for now in self.each_pass(step.loop, dict(self.variables)):
                        yield from now.run(step.body)
                case Gather():
                    yield tuple(heap for heaps in self.run(step.body) for heap in heaps)
                case Fail():
                    raise FailedError(step)
                case _:
                    assert_never(step)


def value(x: Expr, variables: Mapping[Var, int], passes: PassLimit | None = None) -> int:
    """The value of an expression."""
    return Values(variables, passes)(x)


def moves(
    form: Form, position: Sequence[int], passes: PassLimit | None = None
) -> Iterator[tuple[int, ...]]:
    """The moves from a position, lazily."""
    return Values(dict(zip(form.piles, position, strict=True)), passes).run(form.body)
