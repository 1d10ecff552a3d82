"""The rules of Nim."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..._base.arguments import Position
from ..._model.ruleset import NumberedMoves
from ..heaps.digits import LEAVE_NONE, LEAVE_ONE, DigitCycle, DigitRules, Take

_DIGIT = LEAVE_NONE | LEAVE_ONE


@dataclass(frozen=True)
class NimRules(DigitRules):
    """The rules of `Nim`."""

    label = "Nim"
    spelling = "nim"

    def name(self) -> str:
        return "Nim"

    def move_rule(self) -> str:
        return "A move takes any number from one heap."

    def digit(self, take: int) -> int:
        return _DIGIT if take else 0

    def takes_up_to(self, heap: int) -> Iterator[Take]:
        return (Take(take, _DIGIT) for take in range(1, heap + 1))

    @property
    def largest_take(self) -> None:
        return None

    @property
    def digit_cycle(self) -> DigitCycle:
        return DigitCycle(1, 1)

    @property
    def all_digits(self) -> int:
        return _DIGIT

    def remains_count(self, heap: int) -> int:
        return heap

    def numbered_remains(self, heap: int) -> NumberedMoves:
        return NumberedMoves(heap, lambda rest: (rest,))

    def sample_position(self) -> Position:
        return 3, 4, 5
