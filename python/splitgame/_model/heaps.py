"""What all heap games share: a move works on one heap, and may leave any number of parts."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .._base import listing
from .._base.arguments import Position
from .._base.text import listed, show
from .packed import PackedCode, PackedDigits
from .periods import Periodicity
from .ruleset import NumberedMoves, Ruleset, Step, in_place, in_turn, replaced


@dataclass(frozen=True)
class HeapRules(Ruleset):
    """A ruleset with one primitive, `remains`. Each part left is smaller than the heap."""

    noun = "heap"

    def remains(self, heap: int) -> Iterator[tuple[int, ...]]:
        """What each move leaves in place of a heap: its parts, largest first, or else (0,)."""
        raise NotImplementedError

    def may_remain(self, heap: int, left: tuple[int, ...]) -> bool:
        """Whether `remains(heap)` has these parts, which are sorted but may be any numbers."""
        return left in self.remains(heap)

    def remains_count(self, heap: int) -> int:
        """One heap has at least this many moves."""
        return 0

    def numbered_remains(self, heap: int) -> NumberedMoves:
        """`remains`, for an even draw."""
        every = listing.collect(self.remains(heap))
        return NumberedMoves(len(every), every.__getitem__)

    def core_moves(self) -> Callable[[int], PackedDigits | PackedCode] | None:
        """What gives the core `remains` for the heaps up to a size, if it can list them itself."""
        return None

    def reach(self, guess: Periodicity, value_bits: int | None = None) -> Periodicity | None:
        """How far a period must hold to hold for ever; None if no theorem says.

        It is a period of values below `2**value_bits`, or else of the elements of a quotient.
        """
        return None

    def lifted(self, heap: int, left: tuple[int, ...], extra: int) -> Iterator[tuple[int, ...]]:
        """The moves of `heap` that come from what a heap of `extra` tokens less leaves.

        Those tokens go to the largest part, to all parts equally, or to the take. These are the
        steps of the periodicity theorem, so one of them keeps what the move is worth.
        """
        shared = tuple(part + extra // len(left) for part in left)
        for grown in ((left[0] + extra, *left[1:]), shared, left):
            if self.may_remain(heap, grown):
                yield grown

    def fewest_moves(self, position: Position) -> int:
        """Any game from here lasts at least this many moves."""
        return 0

    def live(self, position: Position) -> Position:
        """The heaps that still have a move."""
        return tuple(heap for heap in position if next(self.remains(heap), None))

    def options(self, position: Position) -> Iterator[Position]:
        for index, heap in enumerate(position):
            for left in self.remains(heap):
                yield replaced(position, index, left)

    def move_count(self, position: Position) -> int:
        return sum(map(self.remains_count, position))

    def positions_below(self, position: Position) -> int:
        count = len(position)
        in_order = math.comb(max(position) + count, count) if count <= 64 else math.inf
        return int(min(super().positions_below(position), in_order))

    def numbered_moves(self, position: Position) -> NumberedMoves:
        own = {heap: self.numbered_remains(heap) for heap in set(position)}
        return in_turn([in_place(position, i, own[heap]) for i, heap in enumerate(position)])

    def canonical(self, position: Position) -> Position:
        return tuple(sorted(filter(None, position), reverse=True)) or (0,)

    def describe(self, position: Position, move: Position) -> Step | None:
        count = len(move) - len(position) + 1
        # Whatever a move leaves is smaller than the heap, so the heap is the first that differs.
        pairs = enumerate(zip(position, move, strict=False))
        index = next((i for i, (before, after) in pairs if before != after), None)
        if index is None or count < 1 or move[index + count :] != position[index + 1 :]:
            return None
        heap, left = position[index], tuple(sorted(move[index : index + count], reverse=True))
        if not self.may_remain(heap, left):
            return None
        taken, parts = heap - sum(left), listed(list(map(show, left)))
        text = f"take {show(taken)} from the heap of {show(heap)}"
        if taken < 0:
            return Step(
                replaced(position, index, left), f"make the heap of {show(heap)} into {parts}"
            )
        if count > 1:
            text = f"{text} and split the rest" if taken else f"split the heap of {show(heap)}"
            text += f" into {parts}"
        return Step(replaced(position, index, left), text, index, taken, left)
