"""Finds a short way to say where a move works."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ..._base.work import spend
from ..._functions import algebra
from ..._functions.form import Apply, Expr, Linear, Op
from ..translation import parts_of
from .kinds import Decider, conjuncts
from .samples import Column, Samples

_LONGEST_CHOICE = 6
_LEAST_SHARE = 0.1  # of the rows, for a part of them to get a case of its own


def size_of(x: Expr) -> int:
    """Roughly, how long an expression is to read."""
    return sum(1 + isinstance(part, Apply) for part in parts_of([x]))


def absolute(x: Expr) -> Expr | None:
    """The y for which `x` is written as `abs(y)`."""
    pair = algebra.is_op(x, Op.MAX)
    return pair[0] if pair and algebra.add(*pair) is algebra.ZERO else None


class _Narrowing:
    """Rewrites conditions with the choices made that all of some positions make alike.

    Where the `guards` hold, what comes out implies what went in.
    """

    def __init__(self, samples: Samples) -> None:
        self._samples = samples
        self._done: dict[Expr, Expr] = {}
        self.guards: list[Expr] = []

    def condition(self, x: Expr) -> Expr:
        if parts := algebra.is_op(x, Op.ALL):
            return algebra.apply(Op.ALL, *map(self.condition, parts))
        if not (parts := algebra.is_op(x, Op.ANY)):
            return self._number(x)
        needed = sorted(parts, key=size_of)
        for part in reversed(needed.copy()):
            others = [other for other in needed if other is not part]
            if self._samples(algebra.apply(Op.ANY, *others)).all():
                needed = others
        if len(needed) == 1:
            return self.condition(needed[0])
        return algebra.apply(Op.ANY, *(self._number(part) for part in parts if part in needed))

    def _number(self, x: Expr) -> Expr:
        if x not in self._done:
            self._done[x] = self._rebuilt(x)
        return self._done[x]

    def _rebuilt(self, x: Expr) -> Expr:
        if isinstance(x, Linear):
            return algebra.linear(x.constant, [(self._number(t), by) for t, by in x.terms])
        if not isinstance(x, Apply):
            return x
        args = list(map(self._number, x.args))
        if x.op in (Op.MIN, Op.MAX) and not absolute(x):
            for larger, smaller in itertools.permutations(args):
                if self._samples(guard := algebra.at_least(larger, smaller)).all():
                    self.guards.append(guard)
                    return larger if x.op is Op.MAX else smaller
        return algebra.apply(x.op, *args)


def _remainder_in(number: Expr, modulus: int, remainders: Iterable[int]) -> Expr:
    rest = algebra.apply(Op.MOD, number, algebra.const(modulus))
    return algebra.apply(Op.ANY, *(algebra.equal(rest, algebra.const(n)) for n in remainders))


def _is_involved(test: Expr) -> bool:
    """Whether a test has a long "or", or sorts, and so is better said as several cases."""
    minima = sum(bool(algebra.is_op(part, Op.MIN)) for part in parts_of([test]))
    return minima > 1 or (bool(algebra.is_op(test, Op.ANY)) and size_of(test) > _LONGEST_CHOICE)


def _chosen(costs: Mapping[Expr, float], good: Samples, bad: Samples) -> list[Expr] | None:
    """Tests that between them hold in no bad row, and in as many good rows as can be."""
    tests: list[Expr] = []
    while (left := bad.holds(*tests)).any():
        spend(len(costs) * (25_000 + 3 * (good.size + bad.size)))
        kept, worth = good.holds(*tests), {}
        for test, cost in costs.items():
            right, wrong = np.sum(kept & (good(test) != 0)), np.sum(left & (bad(test) != 0))
            if right and wrong < left.sum():
                gain = np.log(right / (right + wrong) * (1 + left.sum() / kept.sum()))
                worth[test] = right * gain / cost**2
        if not worth:
            return None
        tests.append(max(worth, key=worth.__getitem__))
    for test in sorted(tests, key=costs.__getitem__, reverse=True):
        others = [other for other in tests if other is not test]
        tests = tests if bad.holds(*others).any() else others
    return tests


class Conditions:
    """Says where moves work. `plainly` favours simple tests, even if that takes more cases."""

    def __init__(
        self, samples: Samples, moduli: Sequence[int], decider: Decider, *, plainly: bool
    ) -> None:
        self._samples, self._decider, self._plainly = samples, decider, plainly
        self._side = max(int(np.ptp(column)) for column in samples.columns.values())
        tops = ((m, min(m, self._side)) for m in moduli)
        self._moduli = sorted({d for m, top in tops for d in range(2, top + 1) if m % d == 0})

    def _simple_tests(self, good: Samples) -> Iterator[Expr]:
        """The tests that a person would try first, for positions like these."""
        piles = list(good.columns)
        total = algebra.linear(0, [(pile, 1) for pile in piles])
        for pile in piles if self._plainly else ():
            low, high = int(good(pile).min()), int(good(pile).max())
            yield algebra.equal(pile, algebra.const(low))
            yield from (algebra.at_least(pile, algebra.const(n)) for n in range(low, low + 3))
            if 2 * (high - pile.low) < self._side:  # or it may be just the edge of the samples
                yield algebra.at_least(algebra.const(high), pile)
        for number, modulus in itertools.product([*piles, total], self._moduli):
            seen = np.unique(good(number) % modulus).tolist()
            yield _remainder_in(number, modulus, seen)
            yield from (_remainder_in(number, modulus, [rest]) for rest in seen if modulus <= 4)
        pairs: list[Sequence[Expr]] = [*itertools.permutations(piles, 2)]
        for pile in piles if len(piles) == 3 else ():
            pairs += itertools.permutations((pile, algebra.subtract(total, pile)))
        yield from (algebra.at_least(one, other, by) for one, other in pairs for by in (0, 1))

    def _costs(self, exact: Sequence[Expr], good: Samples) -> dict[Expr, float]:
        narrowing = _Narrowing(good)
        narrowed = [part for x in exact for part in conjuncts(narrowing.condition(x))]
        bounds = [x.args[0] for x in narrowed if isinstance(x, Apply) and x.op is Op.NONNEGATIVE]
        strict = [algebra.at_least(bound, algebra.ONE) for bound in bounds]
        costs = {test: 2 + len(test.free) / 10 for test in self._simple_tests(good)}
        for test in (*strict, *narrowed, *narrowing.guards, *exact):
            costs.setdefault(test, max(size_of(test), 3))
        return costs

    def implying(self, exact: Sequence[Expr], wanted: Column) -> tuple[Expr, ...]:
        """A few tests that are proved to imply all of `exact`, and that hold in wanted rows."""
        samples, decider = self._samples, self._decider
        fails, failing = ~decider.where(exact), samples.rows(~samples.holds(*exact))

        def proved(costs: Mapping[Expr, float], good: Samples) -> list[Expr] | None:
            bad = failing
            while (tests := _chosen(costs, good, bad)) is not None:
                if (wrong := decider.example(decider.where(tests) & fails)) is None:
                    break
                bad = bad.adding(wrong)
            return tests

        def for_all(good: Samples) -> list[Expr]:
            costs = {x: cost for x, cost in self._costs(exact, good).items() if good(x).all()}
            tests = proved(costs, good)
            return list(exact) if tests is None else tests

        good = samples.rows(wanted)
        tests, costs = for_all(good), self._costs(exact, good)
        involved = {test for test, cost in costs.items() if cost >= 3 and _is_involved(test)}
        if self._plainly and involved.intersection(tests):
            some = proved({x: cost for x, cost in costs.items() if x not in involved}, good)
            if some and good.holds(*some).mean() > _LEAST_SHARE:
                again = for_all(good.rows(good.holds(*some)))
                tests = some if len(again) > len(some) or involved.intersection(again) else again
        return tuple(sorted(tests, key=lambda test: sorted(var.name for var in test.free)))
