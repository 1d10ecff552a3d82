"""Small and scattered positions, at which a function is called to check what is said of it."""

import itertools
import random
from collections.abc import Callable, Iterable
from functools import cache

from .._base.arguments import Position

_MOST_MOVES = 20_000


@cache
def sample_positions(piles: int, least: int) -> tuple[Position, ...]:
    """The smallest positions, and then ever larger ones. They are the same on every run."""
    side = {1: 20, 2: 5, 3: 3}.get(piles, 2)
    small = itertools.islice(itertools.product(range(side), repeat=piles), 27)
    chance, largest = random.Random(piles), {1: 400, 2: 100, 3: 30}.get(piles, 14)
    bounds = [side + 1 + largest * i * i // 144 for i in range(1, 13)]
    scattered = [[chance.randrange(bound) for _ in range(piles)] for bound in bounds]
    return tuple(tuple(least + pile for pile in position) for position in (*small, *scattered))


def called(
    options: Callable[[Position], Iterable[Position]], position: Position
) -> list[Position] | None:
    """The moves; or None if there are very many, or an error, which play will meet or not."""
    try:
        moves = list(itertools.islice(options(position), _MOST_MOVES))
    except Exception:
        return None
    return moves if len(moves) < _MOST_MOVES else None
