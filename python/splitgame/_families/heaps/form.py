"""The moves of a game that never splits, in the form that the prover reads."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..._functions.form import Form, UnreadableError
from ..._functions.reader import read_heap_moves

_MOST_RUNS = 256


class _Run(NamedTuple):
    """Takes in equal steps that may leave the same."""

    first: int
    last: int | None
    step: int
    leaves_none: bool
    leaves_one: bool


def form_of_takes(
    takes: Iterable[tuple[int, bool, bool]], repeat_from: int | None, period: int
) -> Form:
    """Each take says whether it may leave nothing, and one heap. The last ones may repeat."""
    found: list[_Run] = []
    for amount, *leaves in takes:
        if repeat_from is not None and amount >= repeat_from:
            found.append(_Run(amount, None, period, *leaves))
        elif found and found[-1][1:] == (amount - 1, 1, *leaves):
            found[-1] = found[-1]._replace(last=amount)
        else:
            found.append(_Run(amount, amount, 1, *leaves))
        if len(found) > _MOST_RUNS:
            raise UnreadableError(f"it has more than {_MOST_RUNS} separate amounts to take")
    runs: tuple[Any, ...] = tuple(map(tuple, found))

    def remains(heap: int) -> Iterator[int]:
        for first, last, step, leaves_none, leaves_one in runs:
            for take in range(first, (heap if last is None else min(last, heap)) + 1, step):
                if (leaves_none or take < heap) and (leaves_one or take == heap):
                    yield heap - take

    return read_heap_moves(remains)
