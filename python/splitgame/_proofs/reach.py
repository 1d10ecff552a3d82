"""Shows, without a search, that a search would meet more positions than it may keep."""

from functools import reduce
from operator import or_

from .._base.arguments import Position
from .._functions import algebra
from .._functions.sorting import unsorted
from .automata import NOTHING
from .ending import Measure
from .members import count
from .moves import Moves
from .proof import Prover

_SHORT = 2**64


def outgrows(prover: Prover, position: Position, most: int) -> bool:
    """Whether more than `most` positions are shown to be in reach. Play must be known to end."""
    moves = prover.plain
    step = 2 * max(prover.constants, default=0) + 2
    if max(position) > step * most and _lasts_by_small_moves(moves, position, step, most):
        return True
    return _fans_out(moves, position, most)


def _fans_out(moves: Moves, position: Position, most: int) -> bool:
    """Whether one branch alone has that many moves, by the sizes that one of its piles takes."""
    start, places = moves.start_at(position), len(moves.numeration.digits(sum(position)))
    for branch in filter(lambda branch: branch.loops, moves.all):
        piles = unsorted(branch.piles)
        orders = 1 if piles == branch.piles else len(piles)
        for pile in (pile for pile in piles if not pile.free <= set(moves.piles)):
            sizes = moves.joined(start, branch, [pile])
            sizes = sizes.projected([*moves.tracks, *branch.loops], pinned=True)
            if count(sizes.table(moves.after[:1]), places) > most * orders:
                return True
    return False


def _lasts_by_small_moves(moves: Moves, position: Position, step: int, most: int) -> bool:
    """Whether play can go on for that long by moves that lower some measures by `step` at most."""
    piles, translation = len(position), moves.translation
    each = [Measure(tuple(int(i == j) for j in range(piles))) for i in range(piles)]
    for measures in (each, [each[-1]._replace(by_size=True)], [Measure((1,) * piles)]):
        small = []
        for branch in moves.all:
            tests = [
                algebra.at_least(m.of(branch.piles), m.of(moves.piles), -step) for m in measures
            ]
            conditions = [*branch.conditions, *map(translation.condition, tests)]
            small.append(moves.numeration.exists(branch.loops, conditions))
        # A lower floor asks for more, and keeps the automaton short.
        floors = [algebra.const(min(m.at(position) - step * most, _SHORT)) for m in measures]
        near = map(algebra.at_least, (m.of(moves.piles) for m in measures), floors)
        if not moves.possible([~reduce(or_, small, NOTHING), *map(translation.condition, near)]):
            return True
    return False
