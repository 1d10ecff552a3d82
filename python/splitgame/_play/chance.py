"""Chance: a random legal move at any size, and the seeding that makes a match repeat."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from .._base.arguments import Position, whole_number
from .._model.ruleset import Ruleset

_FEW_MOVES = 2_000

_seeding = threading.RLock()


@contextmanager
def seeded(seed: int | None) -> Iterator[None]:
    """Seed the global generators, which are what students' functions use, and put them back."""
    if seed is None:
        yield
        return
    seed = whole_number(seed, "seed")
    with _seeding:
        state, numpy_state = random.getstate(), np.random.get_state(legacy=False)
        try:
            random.seed(seed)
            np.random.seed(seed % 2**32)
            yield
        finally:
            random.setstate(state)
            np.random.set_state(numpy_state)


def random_option(ruleset: Ruleset, position: Position) -> Position:
    """One of the moves, drawn evenly, from a position that has some."""
    if ruleset.move_count(position) <= _FEW_MOVES:
        return random.choice(ruleset.moves(position))
    numbered = ruleset.numbered_moves(position)
    while (move := numbered.move(random.randrange(numbered.size))) is None:
        continue
    return move
