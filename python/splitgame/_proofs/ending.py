"""The proof that play ends: a list of measures that every move lowers, in dictionary order."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from .._base.arguments import Position
from .._base.text import listed, show
from .._base.work import spend
from .._functions import algebra
from .._functions.form import Expr, Op
from .._functions.sorting import unsorted
from .automata import Automaton
from .moves import Branch, Moves, at_line
from .numerations import every

_MOST_WEIGHINGS = 4096
_LARGEST_WEIGHT = 32


class Measure(NamedTuple):
    """A whole number that a position has: `max(0, room + its piles times these weights)`.

    With `by_size`, the first weight is the largest pile's, and so on down.
    """

    weights: tuple[int, ...]
    by_size: bool = False
    room: int = 0

    def at(self, position: Position) -> int:
        """Its value."""
        piles = sorted(position, reverse=True) if self.by_size else position
        return max(0, self.room + sum(map(int.__mul__, self.weights, piles)))

    def of(self, piles: Sequence[Expr]) -> Expr:
        """The same, as an expression."""
        if self.by_size or len(set(self.weights)) == 1:
            piles = unsorted(tuple(piles))
        total = algebra.linear(
            self.room, zip(_descending(piles) if self.by_size else piles, self.weights, strict=True)
        )
        return total if min(self.weights) >= 0 else algebra.apply(Op.MAX, total, algebra.ZERO)

    def words(self, names: Sequence[str]) -> str:
        """What to call it."""
        if self.by_size:
            place = self.weights.index(1)
            ends = {0: "the largest pile", len(names) - 1: "the smallest pile"}
            return ends.get(place, f"pile number {place + 1} in order of size")
        if set(self.weights) == {1} and len(names) > 1:
            return "the total"
        parts = [show(self.room)] if self.room else []
        for weight, name in sorted(zip(self.weights, names, strict=True), key=lambda p: p[0] < 0):
            times = f"{abs(weight)} * " if abs(weight) > 1 else ""
            parts += ["-" if weight < 0 else "+", times + name] if weight else []
        total = " ".join(parts).removeprefix("+ ")
        return total if min(self.weights) >= 0 else f"max(0, {total})"


def ending_words(measures: Sequence[Measure], names: Sequence[str]) -> str:
    """Why play ends, as a clause."""
    if not measures:
        return "there are no moves"
    first, *later = (measure.words(names) for measure in measures)
    if len(later) > 1:
        return f"every move lowers the first that it changes of {listed([first, *later])}"
    return f"every move lowers {first}" + "".join(f", or keeps it and lowers {m}" for m in later)


def _descending(piles: Sequence[Expr]) -> list[Expr]:
    piles = list(piles)
    for i, j in itertools.combinations(range(len(piles)), 2):
        piles[i], piles[j] = (algebra.apply(op, piles[i], piles[j]) for op in (Op.MAX, Op.MIN))
    return piles


def _candidates(piles: int, room: int) -> Iterator[Measure]:
    """The measures to try, simplest first."""
    units = [tuple(int(i == j) for j in range(piles)) for i in range(piles)]
    yield Measure((1,) * piles)
    yield from map(Measure, units)
    yield from (Measure(unit, by_size=True) for unit in units)
    for weights in (range(1, piles + 1), range(piles, 0, -1)):
        yield Measure(tuple(weights))
    top = min(int(_MOST_WEIGHINGS ** (1 / piles) + 0.01), _LARGEST_WEIGHT + 1)
    yield from map(Measure, sorted(itertools.product(range(top), repeat=piles), key=sum)[1:])
    # For games that count up to a bound, or close a gap.
    yield Measure((-1,) * piles, room=room)
    yield from (Measure(tuple(-weight for weight in unit), room=room) for unit in units)
    for up, down in itertools.permutations(units, 2):
        yield Measure(tuple(map(int.__sub__, up, down)), room=room)


def _drop(measure: Measure, move: tuple[Position, Position]) -> int:
    return measure.at(move[0]) - measure.at(move[1])


def _narrowed(
    moves: Moves, measure: Measure, branch: Branch, test: Callable[[Expr, Expr], Expr]
) -> Branch | None:
    """The moves of a branch whose measures, after and before, pass a test; None if none do."""
    with at_line(branch.place):
        passed = moves.translation.condition(
            test(measure.of(branch.piles), measure.of(moves.piles))
        )
    conditions = (*branch.conditions, passed)
    return branch._replace(conditions=conditions) if moves.possible(conditions) else None


def _example(moves: Moves, branch: Branch) -> tuple[Position, Position]:
    before = moves.example(branch.conditions) or ()
    return before, moves.find(before, among=[branch]) or ()


def _next_measure(moves: Moves, branches: list[Branch], room: int) -> Measure | None:
    """A measure that none of these moves raises, and that one lowers."""
    candidates = list(_candidates(len(moves.piles), room))
    seen: list[tuple[Position, Position]] = []
    offender: Branch | None = branches[0]
    while offender:
        seen.append(_example(moves, offender))
        spend(3000 * len(candidates))
        candidates = [measure for measure in candidates if _drop(measure, seen[-1]) >= 0]
        best = max(candidates, key=lambda m: sum(_drop(m, move) > 0 for move in seen), default=None)
        if best is None or not any(_drop(best, move) for move in seen):
            return None
        rises = (_narrowed(moves, best, b, partial(algebra.at_least, by=1)) for b in branches)
        offender = next(filter(None, rises), None)
    return best


def find_ending(moves: Moves, room: int) -> tuple[Measure, ...] | None:
    """Measures that prove that play ends, or None. `room` is past any bound that piles rise to."""
    measures: list[Measure] = []
    level = moves.all  # the moves that keep every measure so far
    while level:
        if len(measures) > 2 * len(moves.piles) + 2:
            return None
        if (measure := _next_measure(moves, level, room)) is None:
            return None
        measures.append(measure)
        level = [b for branch in level if (b := _narrowed(moves, measure, branch, algebra.equal))]
    return tuple(measures)


def lowest(moves: Moves, measures: Sequence[Measure], among: Automaton) -> Position:
    """A position of a set that is not empty, than which none is lower in the measures."""
    track = moves.after[0]
    for measure in measures:
        valued = every([among, moves.translation.holds(track, measure.of(moves.piles))])
        (least,) = moves.numeration.least(valued, [track]) or ()
        among = moves.numeration.exists([track], [valued, moves.numeration.constant(track, least)])
    return moves.numeration.least(among, moves.tracks) or ()
