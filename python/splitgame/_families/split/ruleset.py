"""The rules of the split game and its variants."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..._base.arguments import Position, length
from ..._base.text import listed, show
from ..._model.ruleset import NumberedMoves, Ruleset, Step, in_turn
from .recurrences import SplitRule


@dataclass(frozen=True)
class SplitRules(Ruleset):
    """The rules of a `SplitGame`."""

    unequal: bool = False
    min_part: int = 1

    label = "SplitGame"
    piles = 2
    least_pile = 1
    extra_rules = ("unequal", "min_part")
    spelling = "split"

    @property
    def splittable(self) -> int:
        """The smallest pile that can be split."""
        return 2 * self.min_part + self.unequal

    def packed(self) -> SplitRule:
        """The rule as the core reads it. Past its largest pile, every min_part is alike."""
        return SplitRule(min(self.min_part, 2**40), self.unequal, self.misere)

    def name(self) -> str:
        parts = ["unequal parts"] * self.unequal
        parts += [f"parts of at least {show(self.min_part)}"] * (self.min_part > 1)
        return f"the split game with {listed(parts)}" if parts else "the split game"

    def move_rule(self) -> str:
        kind = "unequal piles" if self.unequal else "piles"
        size = f"{kind} of at least {show(self.min_part)}"
        return f"A move discards one pile and splits the other into two {size}."

    def parts(self, pile: int) -> range:
        """The smaller part of each split."""
        return range(self.min_part, (pile - self.unequal) // 2 + 1)

    def options(self, position: Position) -> Iterator[Position]:
        return ((pile - part, part) for pile in set(position) for part in self.parts(pile))

    def move_count(self, position: Position) -> int:
        return sum(length(self.parts(pile)) for pile in set(position))

    def numbered_moves(self, position: Position) -> NumberedMoves:
        def of_pile(pile: int) -> NumberedMoves:
            parts = self.parts(pile)
            return NumberedMoves(
                length(parts), lambda number: (pile - parts[number], parts[number])
            )

        return in_turn([of_pile(pile) for pile in sorted(set(position))])

    def is_over(self, position: Position) -> bool:
        return bool(max(position) < self.splittable)

    def canonical(self, position: Position) -> Position:
        return max(position), min(position)

    def describe(self, position: Position, move: Position) -> Step | None:
        pile = sum(move)
        if len(move) != 2 or pile not in position or min(move) not in self.parts(pile):
            return None
        index, parts = position.index(pile), self.canonical(move)
        text = (
            f"discard {show(position[1 - index])} and split {show(pile)} "
            f"into {show(parts[0])} and {show(parts[1])}"
        )
        return Step(parts, text, index, 0, parts)
