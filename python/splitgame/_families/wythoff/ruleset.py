"""The rules of Wythoff's game."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..._base.arguments import Position
from ..._base.text import show
from ..._model.ruleset import NumberedMoves, Ruleset, Step, in_turn


@dataclass(frozen=True)
class WythoffRules(Ruleset):
    """The rules of `Wythoff`."""

    label = "Wythoff"
    piles = 2
    spelling = "wythoff"

    def name(self) -> str:
        return "Wythoff’s game"

    def move_rule(self) -> str:
        return "A move takes any number from one pile, or the same number from both."

    def options(self, position: Position) -> Iterator[Position]:
        n, m = position
        yield from ((rest, m) for rest in range(n))
        yield from ((n, rest) for rest in range(m))
        yield from ((n - take, m - take) for take in range(1, min(n, m) + 1))

    def move_count(self, position: Position) -> int:
        return int(sum(position) + min(position))

    def numbered_moves(self, position: Position) -> NumberedMoves:
        n, m = position
        both = NumberedMoves(min(n, m), lambda index: (n - index - 1, m - index - 1))
        return in_turn(
            [
                NumberedMoves(n, lambda rest: (rest, m)),
                NumberedMoves(m, lambda rest: (n, rest)),
                both,
            ]
        )

    def canonical(self, position: Position) -> Position:
        return max(position), min(position)

    def describe(self, position: Position, move: Position) -> Step | None:
        if len(move) != 2 or min(move) < 0:
            return None
        takes = (position[0] - move[0], position[1] - move[1])
        take = max(takes)
        if take <= 0 or min(takes) not in (0, take):
            return None
        if min(takes):
            return Step(move, f"take {show(take)} from both piles", None, take)
        index = takes.index(take)
        text = f"take {show(take)} from the pile of {show(position[index])}"
        return Step(move, text, index, take, (move[index],))
