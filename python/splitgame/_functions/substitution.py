"""Puts expressions in the place of others, throughout expressions, loops and statements."""

from collections.abc import Mapping
from typing import assert_never

from .algebra import (
    FALSE,
    TRUE,
    apply,
    bound_by,
    final,
    is_op,
    linear,
    lookup,
    member,
    negate,
)
from .form import (
    Apply,
    Block,
    Carried,
    Expr,
    Fail,
    Final,
    For,
    Gather,
    If,
    Linear,
    Lookup,
    Loop,
    Member,
    Op,
    Statement,
    Yield,
)


def guarded(condition: Expr, body: Block) -> Block:
    """`body` where the condition holds, with no needless `If`."""
    if condition is FALSE or not body:
        return ()
    return body if condition is TRUE else (If(condition, body),)


def consequences(condition: Expr) -> dict[Expr, Expr]:
    """What conditions become, where this one holds."""
    parts = dict.fromkeys((condition, *is_op(condition, Op.ALL)), TRUE)
    return {} if condition is TRUE else parts | dict.fromkeys(map(negate, parts), FALSE)


class Substitution:
    """A function that replaces each key of `changes`, a variable or any expression, all at once."""

    def __init__(self, changes: Mapping[Expr, Expr]) -> None:
        self._changes = changes
        self._done = dict(changes)
        self._free = frozenset().union(*[key.free for key in changes])

    def __call__(self, x: Expr) -> Expr:
        """The expression with the changes made."""
        if self._free.isdisjoint(x.free):
            return x
        if x not in self._done:
            self._done[x] = self._rebuilt(x)
        return self._done[x]

    def _rebuilt(self, x: Expr) -> Expr:
        if isinstance(x, Linear):
            return linear(x.constant, [(self(term), factor) for term, factor in x.terms])
        if isinstance(x, Apply):
            args = tuple(map(self, x.args))
            return x if args == x.args else apply(x.op, *args)
        if isinstance(x, Lookup):
            return lookup(x.table, self(x.index))
        if isinstance(x, Member):
            return member(x.table, self(x.value))
        return final(self.loop(x.loop), x.var) if isinstance(x, Final) else x

    def inside(self, loop: Loop) -> "Substitution":
        """The same, but for the loop's own variables, which hide any from outside."""
        own = bound_by(loop)
        if self._free.isdisjoint(own):
            return self
        return Substitution({k: v for k, v in self._changes.items() if k.free.isdisjoint(own)})

    def loop(self, loop: Loop) -> Loop:
        """The loop with the changes made."""
        inner = self.inside(loop)
        carried = tuple(Carried(c.var, self(c.first), inner(c.following)) for c in loop.carried)
        return Loop(loop.index, loop.count and self(loop.count), inner(loop.until), carried)

    def block(self, block: Block) -> Block:
        """The statements with the changes made, less any that can then never run."""
        changed: list[Statement] = []
        for step in block:
            match step:
                case Yield():
                    changed.append(type(step)(tuple(map(self, step.piles)), step.place))
                case If():
                    if (condition := self(step.condition)) is not FALSE:
                        changed += guarded(condition, self.block(step.body))
                case For():
                    body = self.inside(step.loop).block(step.body)
                    changed.append(For(self.loop(step.loop), body, step.place))
                case Gather():
                    changed.append(Gather(self.block(step.body), step.place))
                case Fail():
                    changed.append(step)
                case _:
                    assert_never(step)
        return tuple(changed)
