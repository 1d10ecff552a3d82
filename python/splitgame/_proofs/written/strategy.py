"""Finds a strategy: a few cases, each with a move as a formula. It guesses, and automata decide."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial, reduce
from operator import sub
from typing import NamedTuple

import numpy as np

from ..._base import budgets
from ..._base.arguments import Position
from ..._base.errors import LimitError
from ..._base.work import spend, within
from ..._functions import algebra
from ..._functions.form import Apply, Const, Expr, Op, Var
from ..automata import Automaton
from ..patterns import Pattern
from ..translation import parts_of
from .conditions import Conditions, size_of
from .kinds import MoveKind, MoveList, conjuncts
from .notation import Notation
from .samples import Column, Samples, drawn_from

_FEW_CASES, _MOST_CASES = 8, 40
_ROUNDS = 8  # each learns from a position that the last one left out
_BEAM = 3
_SIDES = {0: 64, 1: 48, 2: 20}  # of the box of samples, by the number of choices in a move
_LARGEST_SIDE = 2**11


class Case(NamedTuple):
    """Where all the tests hold, the move of this kind with these numbers is legal and works."""

    tests: tuple[Expr, ...]
    kind: MoveKind
    numbers: tuple[Expr, ...]


def _moduli(parts: Sequence[Expr]) -> list[int]:
    divisors = (pair[1] for x in parts if (pair := algebra.is_op(x, Op.MOD)))
    return sorted({divisor.value for divisor in divisors if isinstance(divisor, Const)})


def _xored(x: Expr) -> list[Expr]:
    return [leaf for arg in algebra.is_op(x, Op.XOR) for leaf in _xored(arg)] or [x]


def _unusual_terms(piles: Sequence[Var], parts: Sequence[Expr]) -> Iterator[Expr]:
    """What a move may need besides sums of piles, going by the parts of the rule and the moves."""
    apply, two = algebra.apply, algebra.const(2)
    for x in parts:
        if not isinstance(x, Apply) or algebra.is_condition(x) or not x.free <= set(piles):
            continue
        if x.op is Op.XOR:
            for others in itertools.combinations(_xored(x), len(_xored(x)) - 1):
                yield reduce(lambda one, other: apply(Op.XOR, one, other), others)
        elif x.op is Op.ISQRT:
            for pile in piles:  # times the golden ratio
                root = apply(Op.ISQRT, algebra.scale(apply(Op.MUL, pile, pile), 5))
                yield apply(Op.FLOORDIV, algebra.add(pile, root), two)
        elif x.op is Op.AND:
            for pile in piles:  # its highest binary 1
                power = apply(Op.LSHIFT, algebra.ONE, apply(Op.BIT_LENGTH, pile))
                yield apply(Op.FLOORDIV, power, two)
        if x.op in (Op.FLOORDIV, Op.AND) or (x.op is Op.MOD and x.args[1] is not two):
            yield x
    for pile, modulus in itertools.product(piles, _moduli(parts)):
        if modulus > 2:
            yield apply(Op.MOD, pile, algebra.const(modulus))


def _terms(piles: Sequence[Var], parts: Sequence[Expr]) -> list[Expr]:
    """The formulas to try for a number, each of which may have a constant added."""

    def sums(most: int, factors: Sequence[int]) -> Iterator[Expr]:
        for size in range(most + 1):
            for some in itertools.combinations(piles, size):
                for chosen in itertools.product(factors, repeat=size):
                    yield algebra.linear(0, zip(some, chosen, strict=True))

    few = len(piles) <= 3
    terms = [*sums(5 if len(piles) <= 5 else 2, (1, -1, 2, -2) if few else (1, -1))]
    for term, sign in itertools.product(dict.fromkeys(_unusual_terms(piles, parts)), (1, -1)):
        factors = (1, -1, 2) if len(piles) <= 2 else (1, -1)
        terms += [algebra.linear(0, [(x, 1), (term, sign)]) for x in sums(1 + few, factors)]
    return list(dict.fromkeys(terms))


def _is_sum(x: Expr) -> bool:
    return all(isinstance(term, Var) for term, _ in algebra.terms_of(x)[1])


class _Fitting:
    """Formulas for the numbers of a move, which work in as many rows as can be."""

    def __init__(
        self, terms: Sequence[Expr], samples: Samples, reach: int, *, plainly: bool
    ) -> None:
        self._terms, self._reach = terms, reach
        self._values = np.array([samples(term) for term in terms])
        # Two cases with plain sums read better than one with a remainder.
        self._ease = np.array(
            [0.99 ** size_of(x) * (1 if _is_sum(x) or not plainly else 0.45) for x in terms]
        )

    def best(self, rows: Column, numbers: Sequence[Column]) -> tuple[float, tuple[Expr, ...]]:
        """How good the best formulas are, and those. Each good move has a row and its numbers."""
        if not numbers or not len(rows):
            return len(rows), ()
        reach, width = self._reach, 2 * self._reach + 3
        _, distinct = np.unique(rows + (numbers[0] << 20), return_index=True)
        spend(len(self._terms) * (12 * len(distinct) + 10 * width) + 200_000)
        # For each term and each constant, the number of rows in which their sum is a good number.
        gaps = (numbers[0][distinct] - self._values[:, rows[distinct]]).clip(-reach - 1, reach + 1)
        cells = gaps + reach + 1 + width * np.arange(len(gaps))[:, None]
        counts = np.bincount(cells.ravel(), minlength=width * len(gaps)).reshape(-1, width)[:, 1:-1]
        ease = np.outer(self._ease, 0.999 ** np.log2(1 + np.abs(np.arange(-reach, reach + 1))))
        worth, found = counts * ease, []
        for _ in range(_BEAM if numbers[1:] else 1):
            term, place = np.unravel_index(np.argmax(worth), worth.shape)
            worth[term, place], constant = 0, int(place) - reach
            kept = numbers[0] == self._values[term, rows] + constant
            rest, others = self.best(rows[kept], [later[kept] for later in numbers[1:]])
            formula = algebra.add(self._terms[int(term)], constant)
            found.append((rest * ease[term, place], (formula, *others)))
        return max(found, key=lambda pair: pair[0])


class _StrategySearch:
    def __init__(
        self, moves: MoveList, needy: Automaton, lost: Expr, goals: Mapping[MoveKind, Expr]
    ) -> None:
        self._moves, self._needy, self._goals = moves, needy, goals
        highs = [choice.high for kind in goals for choice in kind.choices]
        parts = list(parts_of([lost, *highs, *(x for kind in goals for x in kind.conditions)]))
        constant = max(abs(algebra.terms_of(x)[0]) for x in parts)
        choices = max((len(kind.choices) for kind in goals), default=0)
        self._side = min(max(_SIDES.get(choices, 10), 3 * constant), _LARGEST_SIDE)
        self._terms, self._moduli = _terms(moves.piles, parts), _moduli(parts)
        self._samples = drawn_from(moves.piles, self._side)

    def _fitted(self, plainly: bool) -> list[Case] | None:
        """Cases that cover the needy samples, the most useful first."""
        samples, decider = self._samples, self._moves.decider()
        needy = Pattern(decider.numeration, self._needy, len(samples.columns))
        spend(20_000 * samples.size)
        positions = zip(*(column.tolist() for column in samples.columns.values()), strict=True)
        left = np.array([position in needy for position in positions])
        fitting = _Fitting(self._terms, samples, self._side, plainly=plainly)
        conditions = Conditions(samples, self._moduli, decider, plainly=plainly)
        sources = np.flatnonzero(left)
        good = {kind: samples.rows(left).moves(kind, goal) for kind, goal in self._goals.items()}
        # A kind's worth only falls as rows are covered, so the last that was seen is a bound.
        worths = dict.fromkeys(good, np.inf)
        cases: list[Case] = []
        while left.any():
            fresh: dict[MoveKind, tuple[Expr, ...]] = {}
            while worths and (kind := max(worths, key=worths.__getitem__)) not in fresh:
                rows, numbers = sources[good[kind][0]], good[kind][1]
                kept = left[rows]
                worths[kind], fresh[kind] = fitting.best(rows[kept], [n[kept] for n in numbers])
            if not any(worths.values()) or len(cases) == _MOST_CASES:
                return None
            goal = kind.choosing(fresh[kind])(self._goals[kind])
            exact = [*kind.legal(fresh[kind]), *conjuncts(goal)]
            if not (wanted := left & samples.holds(*exact)).any():  # the arrays wrapped round
                return None
            tests = conditions.implying(exact, wanted)
            cases.append(Case(tests, kind, self._pinned(fresh[kind], tests)))
            left = left & ~samples.holds(*tests)
        return cases

    def _pinned(self, numbers: tuple[Expr, ...], tests: tuple[Expr, ...]) -> tuple[Expr, ...]:
        """The numbers, with a constant for each that has only one value where the tests hold."""
        inside, plainer = self._samples.rows(self._samples.holds(*tests)), []
        for number in numbers:
            first = algebra.const(int(inside(number)[0]))
            differs = algebra.negate(algebra.equal(number, first))
            varies = inside(differs).any() or self._moves.decider().possible([*tests, differs])
            plainer.append(number if varies else first)
        return tuple(plainer)

    def _missed(self, cases: Sequence[Case]) -> Position | None:
        decider = self._moves.decider()
        return decider.example(reduce(sub, (decider.where(c.tests) for c in cases), self._needy))

    def proved(self, plainly: bool) -> list[Case] | None:
        """Cases that cover every needy position, and of which none can be spared."""
        for _ in range(_ROUNDS // 2 if plainly else _ROUNDS):
            if (cases := self._fitted(plainly)) is None:
                break
            if position := self._missed(cases):
                self._samples = self._samples.adding(position)
                continue
            for case in reversed(cases.copy()):
                others = [other for other in cases if other is not case]
                cases = cases if self._missed(others) else others
            return sorted(cases, key=lambda case: self._moves.kinds.index(case.kind))
        return None


def _length(cases: Sequence[Case]) -> int:
    write = Notation()
    return sum(30 + len(write.all_of(c.tests)) + 3 * len(write.position(c.numbers)) for c in cases)


def find_strategy(
    moves: MoveList, needy: Automaton, lost: Expr, goals: Mapping[MoveKind, Expr]
) -> list[Case] | None:
    """Cases that are proved to cover the `needy` positions, with moves that meet their `goals`.

    `lost` is the rule, which suggests the formulas to try.
    """
    search = _StrategySearch(moves, needy, lost, goals)
    plain = None
    # Where plain cases cannot serve they multiply, so they get only a share of the steps.
    with suppress(LimitError):
        plain = within(budgets.PLAIN_STRATEGY, partial(search.proved, plainly=True))
    if isinstance(plain, list) and len(plain) <= _FEW_CASES:
        return plain
    found = (cases for cases in (plain, search.proved(plainly=False)) if isinstance(cases, list))
    return min(found, key=_length, default=None)
