"""Solving a subtraction game, each of whose heaps is a nim heap even in misère play (Ferguson)."""

from ..._base.arguments import Position
from ..._base.text import show
from ..._model.ruleset import replaced
from ..misere.genera import of_nim_heaps
from .digit_methods import DigitSolver
from .methods import nim_sum


class SubtractionSolver(DigitSolver):
    """Misère play of several heaps goes as in misère Nim."""

    def _swapped(self, value: int) -> int:
        """A heap's misère value is its size as a nim heap, with 0 and 1 trading places."""
        return value ^ (self.ruleset.misere and value < 2)

    def nim_size(self, heap: int) -> int:
        return self._swapped(self.heap_value(heap))

    def _sizes(self, position: Position) -> list[int]:
        return list(map(self.nim_size, position))

    def value(self, position: Position) -> int:
        if self.ruleset.misere and len(position) > 1:
            return of_nim_heaps(self._sizes(position)).misere_values[0]
        return super().value(position)

    def is_winning(self, position: Position) -> bool:
        return self.value(position) != 0

    def _as_nim(self, position: Position) -> bool:
        return self.values_of(position) is None and self.out_of_reach(position)

    def best_move(self, position: Position) -> Position | None:
        if not self._as_nim(position):
            return super().best_move(position)
        if not self.is_winning(position):
            return next(self.ruleset.options(position))
        sizes = self._sizes(position)
        total, large = nim_sum(sizes), sum(size > 1 for size in sizes)
        if large > 1:
            index = next(index for index, size in enumerate(sizes) if size ^ total < size)
        elif any(sizes):
            index = sizes.index(max(sizes))
        else:  # a heap of size 0 that has a move has one to size 1
            index = position.index(self.ruleset.live(position)[0])
        # Where no large heap would be left, an odd number of heaps of 1 must be.
        size = sizes[index] ^ total ^ (large < 2)
        return replaced(position, index, self.first_worth(position[index], self._swapped(size)))

    def reason(self, position: Position) -> str:
        if not self._as_nim(position):
            return super().reason(position)
        sizes = show(tuple(self._sizes(position)))
        return f"Its heaps play as those of misère Nim do at {sizes}."
