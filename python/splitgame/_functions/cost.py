"""Estimates what a call of the function costs at a position, without making it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import assert_never

from .._base.arguments import Position
from .evaluate import FailedError, NoPassesLeftError, PassLimit, Values
from .form import Block, Fail, For, Form, Gather, If, Predicate, Yield
from .ranges import last_index

_MOST_TRIED = 200  # passes that are made, to stand for the rest
_FEW = 3

_last_index = lru_cache(maxsize=64)(last_index)


def passes_at(form: Form | Predicate, position: Position, most: int) -> int | None:
    """About how many passes the function's loops make at a position, or None if more than `most`.

    A probe may be huge, so the function is called there only if this allows it. It is None too
    where that is not quickly seen, as in a `while` of some hundreds of passes in unequal steps.
    """
    try:
        values = Values(dict(zip(form.piles, position, strict=True)), PassLimit(_MOST_TRIED))
        passes = _passes(form.loops, values)
    except (NoPassesLeftError, FailedError):  # past a `Fail`, the function may yet go on
        return None
    return passes if passes <= most else None


def depth_of_loops(block: Block) -> int:
    """The most loops that lie one inside another."""
    outer = [step for step in block if isinstance(step, If | For | Gather)]
    return max((isinstance(s, For) + depth_of_loops(s.body) for s in outer), default=0)


def _passes(block: Block, of: Values) -> int:
    total = 0
    for step in block:
        match step:
            case If():
                total += _passes(step.body, of) if of(step.condition) else 0
            case For():
                count, tried = _some_passes(step, of)
                inside = (_passes(step.body, now) for now in tried) if step.body else ()
                total += count * (1 + max(inside, default=0))
            case Fail():
                raise FailedError(step)
            case Yield() | Gather():
                total += 1
            case _:
                assert_never(step)
    return total


def _some_passes(step: For, of: Values) -> tuple[int, Iterator[Values]]:
    """At most how many passes a loop makes, and the values in its first and last few."""
    loop, last = step.loop, _last_index(step.loop)
    count = max(of(loop.count), 0) if loop.count else None
    if last and not loop.carried:
        count = of(last) + 1 if count is None else min(of(last) + 1, count)
        ends = {0, 1, count - 2, count - 1}
        return count, (of.also({loop.index: i}) for i in ends if 0 <= i < count)
    made = []
    for now in of.each_pass(loop, dict(of.variables)):
        made.append(of.also(now.variables))
        # What is carried may grow fast, so the early passes of inner loops say little.
        enough = len(made) > _FEW * _FEW and not (loop.carried and depth_of_loops(step.body))
        if enough and (most := of(last) + 1 if last else count):
            return most, iter(made[-_FEW:])
    return len(made), iter(made[:1] + made[1:][-_FEW:])
