"""Searches for small piles at which some expressions have the values that are wished for."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .._base.arguments import Position
from .algebra import children, is_op, scale, slope
from .bounds import FAR, terms_of
from .evaluate import NoPassesLeftError, PassLimit, Values
from .form import Apply, Const, Expr, Op, Var
from .substitution import Substitution

_MOST_TRIALS, _LEAST_TRIALS = 800, 16  # in all the searches of one form; in each after that
_MOST_REPAIRS = 8  # in one search
_MOST_PASSES = 100  # of the loops in one trial
_STRIDES = 5, 8, 12, 16, 22, 32, 64  # bits
_NEARBY = 8


class Wish(NamedTuple):
    """That `x` lie from `low` to `high`."""

    x: Expr
    low: float
    high: float


def holds(condition: Expr, truth: bool = True) -> Wish:
    """The wish that a condition be true, or false."""
    return Wish(condition, truth, truth)


class Witnesses:
    """Starts from small piles, and changes them to meet one wish at a time."""

    def __init__(self, piles: tuple[Var, ...], least: int) -> None:
        self._piles, self._least, self._trials = piles, least, _MOST_TRIALS
        self._start = {pile: least + 3 + i % 3 for i, pile in enumerate(piles)}
        self._values: dict[tuple[tuple[Var, int], ...], Values] = {}

    def find(self, wishes: tuple[Wish, ...], passes: tuple[Var, ...]) -> Position | None:
        """Piles that meet the wishes in some passes of the loops, or None if none are found."""
        self._trials = max(self._trials, _LEAST_TRIALS)
        # A loop's second pass shows its step as well as its start.
        start = self._start | dict.fromkeys(passes, 1)
        ranges: dict[Var, tuple[float, float]] = {
            var: (self._lowest(var), math.inf) for var in start
        }
        for var, low, high in (bound for wish in wishes for bound in _bounds(wish)):
            assert isinstance(var, Var)
            ranges[var] = low, high = max(low, ranges[var][0]), min(high, ranges[var][1])
            if low > high:
                return None
            start[var] = int(min(max(start[var], low), high))
        if (at := self._search(wishes, start)) is not None:
            return tuple(at[pile] for pile in self._piles)
        # To meet one equation may break another, so one variable is written in terms of the rest.
        for x in _equations(wishes) if self._trials > 0 else ():
            for var in sorted(x.free, key=lambda var: -var.rank):
                if (line := slope(x, var)) and abs(line[0]) == 1:
                    return self._find_with(var, scale(line[1], -line[0]), wishes, passes)
        return None

    def _find_with(
        self, var: Var, meaning: Expr, wishes: tuple[Wish, ...], passes: tuple[Var, ...]
    ) -> Position | None:
        change = Substitution({var: meaning})
        wishes = (*wishes, Wish(var, self._lowest(var), math.inf))
        wishes = tuple(wish._replace(x=change(wish.x)) for wish in wishes)
        if (at := self._search(wishes, self._start | dict.fromkeys(passes, 1))) is None:
            return None
        return tuple(map(Values(at), map(change, self._piles)))

    def _lowest(self, var: Var) -> int:
        return self._least if var in self._start else 0

    def _search(self, wishes: tuple[Wish, ...], at: dict[Var, int]) -> dict[Var, int] | None:
        unmet, tried = self._unmet(wishes, at), [at]
        for turn in range(_MOST_REPAIRS):
            if not unmet or self._trials <= 0:
                break
            best: tuple[list[Wish], dict[Var, int]] | None = None
            for changed in self._repairs(unmet[turn % len(unmet)], at):
                if changed not in tried:
                    left = self._unmet(wishes, changed)
                    if best is None or len(left) < len(best[0]):
                        best = left, changed
                    if not left:
                        break
            if best is None:
                return None
            unmet, at = best
            tried.append(at)
        return None if unmet else at

    def _unmet(self, wishes: tuple[Wish, ...], at: dict[Var, int]) -> list[Wish]:
        self._trials -= 1
        if (key := tuple(at.items())) not in self._values:
            self._values[key] = Values(at, PassLimit(_MOST_PASSES))
        of = self._values[key]
        try:
            unmet = [wish for wish in wishes if not wish.low <= of(wish.x) <= wish.high]
            return [part for wish in unmet for part in _unmet_parts(wish, of)]
        except NoPassesLeftError:
            return list(wishes) * 9

    def _repairs(self, wish: Wish, at: dict[Var, int]) -> Iterator[dict[Var, int]]:
        """Changes of one variable, or of all alike, that meet a wish."""
        x, ways = wish.x, []
        if isinstance(x, Apply) and x.op >= Op.ALL:
            ways = [Wish(part, wish.low, wish.high) for part in x.args]
        elif is_op(x, Op.ZERO) or is_op(x, Op.NONZERO):
            ways = [Wish(children(x)[0], 1, math.inf), Wish(children(x)[0], -math.inf, -1)]
        try:
            for way in ways:
                for part in _unmet_parts(way, Values(at, PassLimit(_MOST_PASSES))):
                    yield from self._repairs(part, at)
        except NoPassesLeftError:
            return
        free = [] if ways else sorted(x.free, key=lambda var: -var.rank)
        for moved in [[var] for var in free] + [free] * (len(free) > 1):
            for shift in self._shifts(wish, at, moved):
                yield at | {var: at[var] + shift for var in moved}

    def _shifts(self, wish: Wish, at: dict[Var, int], moved: list[Var]) -> Iterator[int]:
        """What to add to some variables to meet a wish: by its slope, nearby, or by halving."""
        lowest = max(self._lowest(var) - at[var] for var in moved)

        def miss(shift: int) -> int | None:
            self._trials -= 1
            if shift < lowest or self._trials < 0:
                return None
            shifted = at | {var: at[var] + shift for var in moved}
            try:
                now = Values(shifted, PassLimit(_MOST_PASSES))(wish.x)
            except NoPassesLeftError:
                return None
            return int(now - min(max(now, wish.low), wish.high))

        here, beside = miss(0), miss(1)
        if here is None or beside is None:
            return
        moduli = [
            args[1].value
            for part in (wish.x, *children(wish.x))
            if (args := is_op(part, Op.MOD)) and isinstance(args[1], Const)
        ]
        if all(type(part) is Var for part in children(wish.x)) and here == beside:
            return
        if rise := beside - here:
            aim = -(here // rise)
            guesses = [aim, aim + 1, *[aim + sign * m for m in moduli for sign in (1, -1)]]
            hits = [shift for shift in guesses if miss(shift) == 0]
            yield from hits
            if hits or (not moduli and all(type(part) is Var for part in children(wish.x))):
                return
        nearby = (sign * step for step in range(1, _NEARBY) for sign in (1, -1))
        if (hit := next((shift for shift in nearby if miss(shift) == 0), None)) is not None:
            yield hit
            return

        def falls_short(shift: int) -> bool:
            return (miss(shift) or 0) * here > 0

        steps = (2**bits for bits in _STRIDES)
        near, far = 0, next((shift for shift in steps if not falls_short(shift)), 0)
        while far - near > 1:
            middle = (near + far) // 2
            near, far = (middle, far) if falls_short(middle) else (near, middle)
        if miss(far) == 0:
            yield far


@lru_cache(maxsize=256)
def _bounds(wish: Wish) -> list[Wish]:
    """What a wish plainly asks of single variables."""
    x, truth = wish.x, wish.low > 0
    if parts := is_op(x, Op.ALL if truth else Op.ANY):
        return [bound for part in parts for bound in _bounds(holds(part, truth))]
    if tested := is_op(x, Op.NONNEGATIVE):
        return _bounds(Wish(tested[0], *((0, math.inf) if truth else (-math.inf, -1))))
    if tested := is_op(x, Op.ZERO if truth else Op.NONZERO):
        return _bounds(Wish(tested[0], 0, 0))
    match terms_of(x):
        case constant, ((Var() as var, 1 | -1 as sign),) if abs(constant) < FAR:
            return [Wish(var, *sorted(sign * (end - constant) for end in (wish.low, wish.high)))]
    return []


def _equations(wishes: tuple[Wish, ...]) -> Iterator[Expr]:
    """Expressions that must be 0."""
    for wish in wishes:
        for part in (is_op(wish.x, Op.ALL) or (wish.x,)) if wish.low > 0 else ():
            yield from is_op(part, Op.ZERO)


def _unmet_parts(wish: Wish, of: Values) -> Iterator[Wish]:
    """Nothing if a wish is met, or else the simplest wishes that must all be."""
    x, truth = wish.x, wish.low > 0
    if wish.low <= of(x) <= wish.high:
        return
    if not isinstance(x, Apply) or x.op < Op.NONNEGATIVE:
        yield wish
    elif x.op is (Op.ALL if truth else Op.ANY):
        for part in x.args:
            yield from _unmet_parts(holds(part, truth), of)
    elif x.op is Op.NONNEGATIVE:
        yield Wish(x.args[0], 0, math.inf) if truth else Wish(x.args[0], -math.inf, -1)
    else:
        yield Wish(x.args[0], 0, 0) if x.op is (Op.ZERO if truth else Op.NONZERO) else wish
