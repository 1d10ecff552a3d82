"""A game's heaps as the core's misère solvers read them: known only by their moves."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._base import budgets
from ..._base.progress import Progress
from ..._base.settings import require_bytes, require_positions
from ..._base.work import spend

# What each move leaves of a heap.
RemainsOf: TypeAlias = Callable[[int], Iterator[tuple[int, ...]]]

_WHAT = "the list of each heap's moves"
_BYTES_A_PART = 60  # while a heap's moves are Python objects


class Packed(NamedTuple):
    """The first forms, as misere.h lays them out."""

    words: NDArray[np.uint32]
    starts: NDArray[np.uint32]


class Forms:
    """Numbers heaps so that those with the same moves share a form, as do equal nim heaps.

    A form's number is above those that its moves leave.
    """

    def __init__(self, remains: RemainsOf) -> None:
        self._remains = remains
        self._of_heap = {0: 0}
        self._numbers = {b"": 0}  # of each form's packed moves
        self._nim_forms, self._nim_sizes = [0], {0: 0}
        self._packed = Packed(np.empty(0, np.uint32), np.zeros(2, np.uint32))
        self._moves = 0

    def of(self, heap: int) -> int:
        """The form of a heap, after those of all the heaps that it can lead to."""
        known, path, held = self._of_heap, [heap], 0
        waiting: dict[int, list[tuple[int, ...]]] = {}
        with Progress(_WHAT) as progress:
            while path:
                top = path[-1]
                if top in known:
                    path.pop()
                elif top in waiting:
                    moves = waiting.pop(top)
                    known[top] = self._form({self._sum(left) for left in moves})
                    held -= len(moves)
                else:
                    waiting[top] = moves = self._list(top, held)
                    held += len(moves)
                    path += sorted(set().union(*moves).difference(known), reverse=True)
                    progress.update(self._moves + held)
        return known[heap]

    def packed(self, count: int | None = None) -> Packed:
        """The forms below `count`, or all."""
        if len(self._packed.starts) <= len(self._numbers):
            starts = np.cumsum([0, *(len(moves) // 4 for moves in self._numbers)], dtype=np.uint32)
            self._packed = Packed(np.frombuffer(b"".join(self._numbers), np.uint32), starts)
        return Packed(self._packed.words, self._packed.starts[: count and count + 1])

    def _list(self, heap: int, held: int) -> list[tuple[int, ...]]:
        moves: list[tuple[int, ...]] = []
        remains = self._remains(heap)
        while batch := list(itertools.islice(remains, 4096)):
            moves += batch
            require_positions(_WHAT, self._moves + held + len(moves))
            parts = 1 + len(batch[-1])
            require_bytes(_WHAT, parts * (8 * self._moves + _BYTES_A_PART * (held + len(moves))))
            spend(budgets.CHECKED_MOVE * len(batch))
        return moves

    def _sum(self, heaps: Iterable[int]) -> tuple[int, ...]:
        return simplified(map(self._of_heap.__getitem__, heaps))

    def _nim_size(self, parts: tuple[int, ...]) -> int | None:
        """The nim heap that a sum equals in misère play: a heap of 1 flips another's last bit."""
        if len(parts) < 2:
            return self._nim_sizes.get(parts[0] if parts else 0)
        size = self._nim_sizes.get(parts[0]) if parts[1:] == (1,) else None
        return size and size ^ 1

    def _form(self, moves: set[tuple[int, ...]]) -> int:
        # The mex rule holds in misère play too, provided that a move leaves a nim heap of 0 or 1.
        sizes = set(map(self._nim_size, moves))
        if None in sizes or sizes.isdisjoint((0, 1)):
            return self._number(moves)
        size = next(size for size in itertools.count() if size not in sizes)
        while len(self._nim_forms) <= size:
            form = self._number({simplified([smaller]) for smaller in self._nim_forms})
            self._nim_sizes[form] = len(self._nim_forms)
            self._nim_forms.append(form)
        return self._nim_forms[size]

    def _number(self, moves: set[tuple[int, ...]]) -> int:
        words = [word for parts in sorted(moves) for word in (len(parts), *parts)]
        count = len(self._numbers)
        form = self._numbers.setdefault(np.array(words, np.uint32).tobytes(), count)
        self._moves += len(moves) * (form == count)
        return form


def simplified(forms: Iterable[int]) -> tuple[int, ...]:
    """A sum of forms, descending, less those with no move and each pair of nim heaps of 1."""
    parts = sorted(filter(None, forms), reverse=True)
    return tuple(parts[: len(parts) - parts.count(1) // 2 * 2])
