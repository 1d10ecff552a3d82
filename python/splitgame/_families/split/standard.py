"""Closed forms of the standard split game for piles past 64 bits, where the core's give up."""

from ..._base.arguments import Position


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


def move_to_value(position: Position, target: int) -> Position:
    """A move to a smaller Grundy value: split 2**target off a pile that has that bit in n - 1."""
    part = 1 << target
    pile = next(pile for pile in position if (pile - 1) & part)
    return max(part, pile - part), min(part, pile - part)
