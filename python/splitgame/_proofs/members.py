"""Counting and listing the members of an automaton that has finitely many."""

from collections.abc import Iterator

import numpy as np

from .._base.arguments import Position
from .._base.settings import require_positions
from .._base.work import spend
from .automata import Automaton, Transitions
from .numerations import Numeration


def count(table: Transitions, places: int) -> float:
    """How many members have so many digits or fewer, to a float's precision and up to 10**30."""
    states, ways = np.zeros(1, np.intp), np.ones(1)
    for _ in range(places):
        spend(40_000 + 50 * len(states) * table.targets.shape[1])
        states, places_in = np.unique(table.targets[states], return_inverse=True)
        ways = np.bincount(places_in.ravel(), np.repeat(ways, table.targets.shape[1])).clip(0, 1e30)
    return float(ways[table.accepts[states]].sum())


def members(numeration: Numeration, proper: Automaton, tracks: range) -> Iterator[Position]:
    """Each member, of a minimal automaton with proper words only."""
    table = targets, accepts = proper.table(tracks)
    loops = targets == np.arange(len(targets))[:, None]
    is_dead = loops.all(axis=1) & ~accepts
    # A member is whole once only zeros can follow. No longer word passes a state twice.
    is_whole = accepts & loops[:, 0]
    require_positions("the list of moves", min(int(0.999 * count(table, len(targets))), 10**12))
    onward = [
        [(letter, int(row[letter])) for letter in np.flatnonzero(~is_dead[row]).tolist()]
        for row in targets
    ]
    word: list[int] = []
    waiting = [(0, 0, 0)] * (not is_dead[0])  # a word's length, its last letter, and its state
    while waiting:
        length, letter, state = waiting.pop()
        word[max(length - 1, 0) :] = [letter] * (length > 0)
        if is_whole[state]:
            digits = np.array(word, np.uint32) >> np.arange(len(tracks))[::-1, None] & 1
            yield tuple(numeration.number(row.tobytes()) for row in digits.astype(np.uint8))
        else:
            waiting += [(length + 1, *step) for step in onward[state]]
