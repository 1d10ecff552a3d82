"""Recognises a table that was filled in a wrong order, and finds a cell that was read too early."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ..._base.arguments import Position
from ..._base.text import show
from ..._game import Game, ruleset_of
from .causes import Cause
from .positions import wins_in

_ORDERS: dict[str, Callable[[Position], Any]] = {
    "Row by row": lambda cell: cell,
    "Column by column": lambda cell: cell[::-1],
    "From the largest cell down": lambda cell: [-pile for pile in cell],
}
_MOST_CELLS = 5000


class _Way(NamedTuple):
    """A way to fill a table."""

    cells: list[Position]  # in order
    blank: bool  # what a cell holds until it is filled
    reads: Callable[[Position], list[Position]]  # the cells that one is worked out from
    is_mirrored: bool  # whether (i, j) and (j, i) are filled together


def wrong_orders(
    game: Game, table: dict[Position, bool | None], *, reveal: bool
) -> Iterator[Cause]:
    """The wrong orders that give just this table."""
    asked = list(table)
    side = range(min(map(min, asked)), max(map(max, asked)) + 1)
    regions = [asked]
    if len(asked) < len(side) ** len(asked[0]) <= _MOST_CELLS:  # a student may fill a square
        regions.append(list(itertools.product(side, repeat=len(asked[0]))))
    for (name, key), region in itertools.product(_ORDERS.items(), regions):
        cells = sorted(region, key=key)
        ways = itertools.product((False, True), _readings(game), (False, True))
        for way in (_Way(cells, *choices) for choices in ways):
            if early := _early_reads(game, table, way):
                # The one that misleads is a winning move, or looks like one.
                misleading = (pair for pair in early if wins_in(game)(pair[1]) != way.blank)
                cell, read = next(misleading, early[0]) if reveal else early[0]
                yield Cause(
                    f"the fill order. {name}, {show(read)} is read for {show(cell)} before it is "
                    "filled; fill by increasing total",
                    lambda position, value: True,
                )


def _readings(game: Game) -> Iterable[Callable[[Position], list[Position]]]:
    """The ways to look a cell's moves up, where their parts may come in either order."""
    ruleset = ruleset_of(game)

    @functools.cache
    def forms(cell: Position) -> list[list[Position]]:
        return [
            sorted({move, move[::-1]} if ruleset.describe(cell, move[::-1]) else [move])
            for move in sorted(set(ruleset.options(cell)))
        ]

    return (
        lambda cell: [move for each in forms(cell) for move in each],
        lambda cell: [each[0] for each in forms(cell)],
        lambda cell: [each[-1] for each in forms(cell)],
    )


def _early_reads(
    game: Game, table: dict[Position, bool | None], way: _Way
) -> list[tuple[Position, Position]]:
    """Each cell with an unfilled one that it reads, wrong cells first; [] if the table differs."""
    wins: dict[Position, bool] = {}
    early = []
    for cell in way.cells:
        if cell not in wins:
            moves = way.reads(cell)
            early += [(cell, move) for move in moves if move not in wins]
            wins[cell] = not all(wins.get(m, way.blank) for m in moves) if moves else game.misere
            if way.is_mirrored:
                wins.setdefault(cell[::-1], wins[cell])
        if table.get(cell, wins[cell]) != wins[cell]:
            return []
    return sorted(early, key=lambda pair: (wins[pair[0]] == wins_in(game)(pair[0]), sum(pair[0])))
