"""Closed forms of the standard split game: the core's, and their twins for piles past 64 bits."""

from ... import _core
from ..._base.arguments import Position
from ..._base.text import show
from ..._model.method import Method


class StandardForms(Method):
    """Every answer about one position."""

    closed_forms = ("outcome", "value", "remoteness", "move")

    def outcome(self, position: Position) -> bool:
        try:
            return _core.standard_wins(position)
        except OverflowError:
            return wins(position)

    def value(self, position: Position) -> int:
        try:
            return _core.standard_value(position)
        except OverflowError:
            return value(position)

    def remoteness(self, position: Position) -> int:
        try:
            return _core.standard_remoteness(position)
        except OverflowError:
            return remoteness(position)

    def move(self, position: Position) -> Position | None:
        try:
            return _core.standard_move(position)
        except OverflowError:
            return best_move(position)

    def move_to_value(self, position: Position, value: int) -> Position:
        """Split 2**value off a pile that has that bit in n - 1."""
        part = 1 << value
        pile = next(pile for pile in position if (pile - 1) & part)
        return max(part, pile - part), min(part, pile - part)

    def reason(self, position: Position, move: Position) -> str:
        if not wins(position):
            return "Both piles are odd, so every split leaves an even pile, and an even pile wins."
        return (
            f"The pile of {show(sum(move))} is even, so it splits into two odd piles, "
            "and two odd piles are lost."
        )


def _smallest_even(position: Position) -> int:
    smallest: int = min(pile for pile in position if pile % 2 == 0)
    return smallest


def wins(position: Position) -> bool:
    """Whether a pile is even."""
    return not position[0] & position[1] & 1


def value(position: Position) -> int:
    """The lowest bit that is clear in both n - 1 and m - 1."""
    either: int = (position[0] - 1) | (position[1] - 1)
    return (~either & (either + 1)).bit_length() - 1


def remoteness(position: Position) -> int:
    """Two moves for each halving of the pile that decides."""
    if wins(position):
        return 2 * _smallest_even(position).bit_length() - 3
    largest: int = max(position)
    return 2 * largest.bit_length() - 2


def best_move(position: Position) -> Position | None:
    """Two odd parts, as even as can be; or, for the loser, 1 off the larger pile."""
    pile = _smallest_even(position) if wins(position) else max(position)
    larger = pile // 2 | 1 if wins(position) else pile - 1
    return (larger, pile - larger) if pile > 1 else None
