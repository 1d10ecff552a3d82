"""Turning a move of a small heap into one of a large heap that is whole periods above it."""

from collections.abc import Iterator

from ..._model.heaps import HeapRules


def lifted(
    ruleset: HeapRules, heap: int, left: tuple[int, ...], extra: int
) -> Iterator[tuple[int, ...]]:
    """The moves of `heap` that come from what a heap of `extra` tokens less leaves.

    Those tokens go to the largest part, to all parts equally, or to the take. These are the steps
    of the periodicity theorem, so one of them keeps what the move is worth.
    """
    shared = tuple(part + extra // len(left) for part in left)
    for grown in ((left[0] + extra, *left[1:]), shared, left):
        if ruleset.may_remain(heap, grown):
            yield grown
