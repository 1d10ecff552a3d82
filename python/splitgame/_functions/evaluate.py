"""What the form means: a plain interpreter of it, for integers of any size."""

from collections.abc import Iterator, Mapping, Sequence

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
)


class FailedError(Exception):
    """A position reached a `Fail`, so only the function can say what its moves are."""

    def __init__(self, fail: Fail) -> None:
        super().__init__(f"{fail.place}: {fail.reason}")
        self.fail = fail


def value(x: Expr, variables: Mapping[Var, int]) -> int:
    """The value of an expression."""
    known: dict[Expr, int] = dict(variables.items())

    def of(x: Expr) -> int:
        if x not in known:
            known[x] = worked_out(x)
        return known[x]

    def worked_out(x: Expr) -> int:
        match x:
            case Const():
                return x.value
            case Linear():
                return x.constant + sum(factor * of(term) for term, factor in x.terms)
            case Apply(op=Op.IF):
                return of(x.args[1] if of(x.args[0]) else x.args[2])
            case Apply(op=Op.ALL | Op.ANY):
                return int((all if x.op is Op.ALL else any)(map(of, x.args)))
            case Apply():
                return MEANINGS[x.op](*map(of, x.args))
            case Lookup():
                return x.table[of(x.index)] if 0 <= of(x.index) < len(x.table) else 0
            case Member():
                return int(of(x.value) in x.table)
            case Final():
                inside = dict(variables)
                for _ in _passes(x.loop, inside):
                    pass
                return inside[x.var]
        raise KeyError(x)

    return of(x)


def _passes(loop: Loop, variables: dict[Var, int]) -> Iterator[None]:
    """Stops once in each pass, with the loop's own variables set in `variables`."""
    count = value(loop.count, variables) if loop.count else None
    variables.update({c.var: value(c.first, variables) for c in loop.carried} | {loop.index: 0})
    while count is None or variables[loop.index] < count:
        yield
        if value(loop.until, variables):
            return
        variables.update({c.var: value(c.following, variables) for c in loop.carried})
        variables[loop.index] += 1


def run(block: Block, variables: Mapping[Var, int]) -> Iterator[tuple[int, ...]]:
    """What some statements yield."""
    for step in block:
        if isinstance(step, If):
            if value(step.condition, variables):
                yield from run(step.body, variables)
        elif isinstance(step, For):
            inside = dict(variables)
            for _ in _passes(step.loop, inside):
                yield from run(step.body, inside)
        elif isinstance(step, Gather):
            yield tuple(heap for heaps in run(step.body, variables) for heap in heaps)
        elif isinstance(step, Fail):
            raise FailedError(step)
        else:
            yield tuple(value(pile, variables) for pile in step.piles)


def moves(form: Form, position: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """The moves from a position, lazily."""
    return run(form.body, dict(zip(form.piles, position, strict=True)))
