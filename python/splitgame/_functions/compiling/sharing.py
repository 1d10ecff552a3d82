"""Finds the loops that use only some of the variables around them, which are solved once a key."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, assert_never

from ..algebra import add, children, is_op, linear, variable
from ..bounds import INF, terms_of
from ..form import (
    Block,
    Expr,
    Fail,
    Final,
    For,
    Gather,
    If,
    Linear,
    Loop,
    Op,
    Place,
    Statement,
    Var,
    Yield,
)
from ..substitution import Substitution
from ..walking import expressions_in, free_variables, statements_in

_NOWHERE = Place("", 0, "")


class Shared(NamedTuple):
    """Statements in terms of `keys`. Loops that differ only in their variables are equal here."""

    keys: tuple[Var, ...]
    body: Block


@dataclass(frozen=True)
class SharedCall:
    """The moves of some shared statements, with these values for their keys."""

    shared: Shared
    arguments: tuple[Expr, ...]


@cache
def _standard(role: str, number: int) -> Var:
    return variable(f"{role}{number}", 0 if role == "index" else -INF)


def _renamed(block: Block, change: dict[Expr, Expr], depth: int) -> Block:
    steps: list[Statement] = []
    substitute = Substitution(change)
    for step in block:
        match step:
            case If():
                steps.append(If(substitute(step.condition), _renamed(step.body, change, depth)))
            case For(loop=Loop(is_range=True, count=Expr() as count)):
                index = _standard("index", depth)
                body = _renamed(step.body, change | {step.loop.index: index}, depth + 1)
                steps.append(For(Loop(index, substitute(count), step.loop.until), body, _NOWHERE))
            case Yield():
                steps.append(type(step)(tuple(map(substitute, step.piles)), _NOWHERE))
            case For() | Gather() | Fail():
                steps += substitute.block((step,))
            case _:
                assert_never(step)
    return tuple(steps)


def _nodes(block: Block, whole: set[Expr]) -> Iterator[Expr]:
    """The expressions in order of use, without the insides of those in `whole`."""
    waiting, seen = list(expressions_in(block))[::-1], set()
    while waiting:
        if (x := waiting.pop()) not in seen:
            seen.add(x)
            yield x
            if x not in whole:
                inside = (
                    sorted(x.free, key=lambda v: v.rank) if isinstance(x, Final) else children(x)
                )
                waiting += reversed(inside)


def _keyed(block: Block, free: frozenset[Var]) -> list[Expr]:
    """The variables that the statements use; or if that is fewer, such things as their maxima."""
    nodes = list(_nodes(block, set()))
    fixed = [x for x in nodes if x.free <= free and not x.delicate]
    picks = {x for x in fixed if any(is_op(x, op) for op in (Op.MIN, Op.MAX, Op.IF))}
    if picks and not any(isinstance(x, Final) for x in nodes):
        keys = [x for x in _nodes(block, picks) if x in picks or x in free]
        if len(keys) < len(free):
            return keys
    return [x for x in nodes if x in free]


def _total_key(block: Block, free: frozenset[Var]) -> tuple[Expr, Var, Block] | None:
    """One sum of the variables that says all that the statements need, with its variable."""
    for x in _nodes(block, set()):
        terms = [(v, factor) for v, factor in terms_of(x)[1] if v in free]
        if isinstance(x, Linear) and len(terms) == len(free) > 1 and abs(terms[0][1]) == 1:
            total, var = linear(0, [(v, f * terms[0][1]) for v, f in terms]), variable("total")
            first = terms[0][0]
            changed = Substitution({first: add(var, linear(0, [(first, 1), (total, -1)]))}).block(
                block
            )
            return (total, var, changed) if free_variables(changed) == {var} else None
    return None


def as_call(block: Block, fewer_than: int, level: int) -> SharedCall | None:
    """The statements as a call, if they need fewer keys than that. Each level has its own names."""
    if any(isinstance(step, Fail) for step in statements_in(block)):
        return None
    free = free_variables(block)
    if not fewer_than or (len(free) >= fewer_than and len(free) < 2):
        return None
    arguments = keys = _keyed(block, free)
    if len(keys) >= fewer_than > 1 and (total := _total_key(block, free)):
        arguments, keys, block = [total[0]], [total[1]], total[2]
    if len(keys) >= fewer_than:
        return None
    names = tuple(_standard("key", 100 * level + i) for i in range(len(keys)))
    body = _renamed(block, dict(zip(keys, names, strict=True)), 100 * level)
    return SharedCall(Shared(names, body), tuple(arguments))
