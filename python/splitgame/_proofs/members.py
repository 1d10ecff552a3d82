"""Counting and listing the members of an automaton: in a window, or where they are finite."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from .._base.arguments import Axes, Position
from .._base.settings import require_positions
from .._base.work import spend
from .automata import NOTHING, Automaton, Transitions
from .numerations import Numeration, on

_FEW_SIZES = 64  # are listed, so that their step may be of any size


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
    onward = _live_steps(table)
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


def _sizes_in(numeration: Numeration, axis: range) -> Transitions:
    """An automaton for the numbers of a range."""
    if not axis[_FEW_SIZES:]:
        sizes = reduce(or_, (numeration.constant(0, size) for size in axis), NOTHING)
    else:
        sizes = numeration.nonnegative(on(0).times(-1).plus(axis[-1]))
        sizes &= numeration.nonnegative(on(0).plus(-axis.start))
        if axis.step > 1:
            multiple = on(0).plus(on(1), -axis.step).plus(-(axis.start % axis.step))
            sizes &= numeration.exists([1], [numeration.zero(multiple)])
    return numeration.proper(sizes, [0]).table(range(1))


def _live_steps(table: Transitions) -> list[list[tuple[int, int]]]:
    """For each state, the letters after which a word may still be accepted, and their targets."""
    targets, accepts = table
    is_dead = (targets == np.arange(len(targets))[:, None]).all(axis=1) & ~accepts
    return [
        [(letter, int(row[letter])) for letter in np.flatnonzero(~is_dead[row]).tolist()]
        for row in targets
    ]


def count_within(numeration: Numeration, table: Transitions, axes: Axes) -> int:
    """How many members a window has, exactly. The axes are read beside the automaton."""
    made = {axis: _sizes_in(numeration, axis) for axis in set(axes)}
    readers = [made[axis] for axis in axes]
    steps = [[dict(row) for row in _live_steps(reader)] for reader in readers]
    shape = [reader.targets.shape[1] for reader in readers]
    digits_of = list(np.ndindex(*shape))  # by letter
    onward = _live_steps(table)
    ways: Counter[tuple[int, tuple[Any, ...]]] = Counter({(0, (0,) * len(axes)): 1})
    for place in range(max(len(numeration.digits(axis[-1])) for axis in axes)):
        before, ways = ways, Counter()
        for (state, others), number in before.items():
            spend((1500 + place * len(axes) // 16) * (1 + len(onward[state])))
            rows = [each[at] for each, at in zip(steps, others, strict=True)]
            for letter, target in onward[state]:
                following = tuple(map(dict.get, rows, digits_of[letter]))
                if None not in following:
                    ways[target, following] += number
    return sum(
        number
        for (state, others), number in ways.items()
        if table.accepts[state] and all(r.accepts[s] for r, s in zip(readers, others, strict=True))
    )
