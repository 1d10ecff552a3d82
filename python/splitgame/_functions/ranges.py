"""Turns the conditions that end a loop, or that skip its first or last passes, into its bounds."""

from functools import reduce
from typing import assert_never

from .algebra import FALSE, ZERO, add, apply, const, is_op, negate, scale, slope, subtract
from .algebra import bound_by as own_variables
from .form import Block, Expr, Fail, For, Gather, If, Loop, Op, Statement, Var, Yield
from .substitution import Substitution, consequences, guarded
from .walking import looped


def first_where(condition: Expr, index: Var) -> Expr | None:
    """The `t` for which the condition says just `index >= t`, if it is linear and does."""
    tested = is_op(condition, Op.NONNEGATIVE)
    if not tested or condition.delicate:
        return None
    if (line := slope(tested[0], index)) and line[0] > 0:
        return apply(Op.FLOORDIV, subtract(const(line[0] - 1), line[1]), const(line[0]))
    return None


def _least(bounds: list[Expr]) -> Expr:
    return reduce(lambda x, y: apply(Op.MIN, x, y), bounds)


def _endings(loop: Loop) -> dict[Expr, Expr | None]:
    """Each way to end the loop, with the first pass that it holds in, where that is plain."""
    carried = own_variables(loop)[1:]
    ways = () if loop.until is FALSE else is_op(loop.until, Op.ANY) or (loop.until,)
    return {
        way: first_where(way, loop.index) if way.free.isdisjoint(carried) else None for way in ways
    }


def last_index(loop: Loop) -> Expr | None:
    """The loop's final index without a `Final`, if linear bounds alone end it."""
    firsts = list(_endings(loop).values())
    bounds = [bound for bound in (loop.count, *firsts) if bound]
    return apply(Op.MAX, _least(bounds), ZERO) if bounds and all(firsts) else None


def _bounded(step: For) -> For:
    """The same loop, with as much of `until` as can be moved into `count`."""
    loop, body = step.loop, step.body
    bounds, left = [loop.count] if loop.count else [], []
    endings = _endings(loop)
    for way, first in endings.items():
        if first is None:
            left.append(way)
        elif Substitution(consequences(way)).block(body):
            bounds.append(add(apply(Op.MAX, first, ZERO), 1))
        else:
            bounds.append(first)
            body = Substitution(consequences(negate(way))).block(body)
    for way in left.copy():
        settled = way.free.isdisjoint(own_variables(loop)) and not way.delicate
        if bounds and settled and not Substitution(consequences(way)).block(body):
            bounds = [apply(Op.IF, way, ZERO, _least(bounds))]
            body = Substitution(consequences(negate(way))).block(body)
            left.remove(way)
    count = _least(bounds) if bounds else None
    return For(Loop(loop.index, count, apply(Op.ANY, *left), loop.carried), body, step.place)


def tidied(block: Block) -> Block:
    """The same statements, with ranges where they can be had, and no loop that does nothing."""
    steps: list[Statement] = []
    for step in block:
        match step:
            case Yield() | Fail():
                steps.append(step)
            case Gather():
                steps.append(Gather(tidied(step.body), step.place))
            case If():
                steps += guarded(step.condition, tidied(step.body))
            case For():
                for ranged in map(_bounded, looped(step, tidied(step.body))):
                    steps += looped(ranged, ranged.body)
            case _:
                assert_never(step)
    return tuple(steps)


def narrowed(step: For) -> Block:
    """A range whose body is one `If`, with the linear parts of that condition in its bounds."""
    loop, body = step.loop, step.body
    if not (loop.is_range and loop.count and len(body) == 1 and isinstance(body[0], If)):
        return (step,)
    index, start, stop = loop.index, ZERO, loop.count
    outside: list[Expr] = []
    inside: list[Expr] = []
    for part in is_op(body[0].condition, Op.ALL) or (body[0].condition,):
        if part.delicate:
            inside.append(part)
        elif index not in part.free:
            outside.append(part)
        elif first := first_where(part, index):
            start = apply(Op.MAX, start, first)
        elif first := first_where(negate(part), index):
            stop = apply(Op.MIN, stop, first)
        elif (root := _root(part, index)) is not None:
            start, stop = apply(Op.MAX, start, root), apply(Op.MIN, stop, add(root, 1))
        else:
            inside.append(part)
    body = Substitution({index: add(index, start)}).block(
        guarded(apply(Op.ALL, *inside), body[0].body)
    )
    narrow = For(Loop(index, subtract(stop, start), FALSE), body, step.place)
    return guarded(apply(Op.ALL, *outside), (narrow,) if inside else narrowed(narrow))


def _root(condition: Expr, index: Var) -> Expr | None:
    """The `t` for which the condition says just `index == t`."""
    tested = is_op(condition, Op.ZERO)
    line = slope(tested[0], index) if tested else None
    return scale(line[1], -line[0]) if line and abs(line[0]) == 1 else None
