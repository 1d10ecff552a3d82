"""Sums of games."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .._base.arguments import Position
from .._base.settings import require_positions
from .._base.work import State, part_of, prefixed
from .._families.heaps.methods import nim_sum, nim_sum_reason
from .._model.ruleset import Call, Ruleset, Step, Tickets, Variant, in_place, in_turn, replaced
from .._model.shape import Shape, SumShape
from .._results.period import Period
from .._results.rule import Rule
from .search import Solution
from .solver import Solver


@dataclass(frozen=True)
class SumRules(Ruleset):
    """The rules of a `Sum`."""

    parts: tuple[Ruleset, ...]

    label = "Sum"
    positional = ("parts",)

    @functools.cached_property
    def shape(self) -> Shape:
        """A position of each game."""
        return SumShape(self.label, parts=tuple(part.shape for part in self.parts))

    def call(self) -> Call:
        return Call(self.parts, super().call().keywords)

    def argument_text(self, value: Any) -> str:
        return str(value.written())

    def move_rule(self) -> str:
        rules = (f"Game {place}: {part.move_rule()}" for place, part in enumerate(self.parts, 1))
        return " ".join(["A move is made in one of the games.", *rules])

    def _each(self, position: Position) -> Iterator[tuple[Ruleset, Position]]:
        return zip(self.parts, position, strict=True)

    def canonical(self, position: Position) -> Position:
        return tuple(part.canonical(piles) for part, piles in self._each(position))

    def options(self, position: Position) -> Iterator[Position]:
        for index, (part, piles) in enumerate(self._each(position)):
            for move in part.options(piles):
                yield replaced(position, index, (move,))

    def move_count(self, position: Position) -> int:
        return sum(part.move_count(piles) for part, piles in self._each(position))

    def tickets(self, position: Position) -> Tickets:
        def of_game(index: int) -> Tickets:
            own = self.parts[index].tickets(position[index])
            boxed = Tickets(own.size, lambda n: None if (move := own.move(n)) is None else (move,))
            return in_place(position, index, boxed)

        return in_turn([of_game(index) for index in range(len(position))])

    def describe(self, position: Position, move: Position) -> Step | None:
        if len(move) != len(position):
            return None
        changed = [index for index, piles in enumerate(position) if move[index] != piles]
        if len(changed) != 1:
            return None
        index = changed[0]
        step = self.parts[index].describe(position[index], move[index])
        return step and step._replace(
            move=replaced(position, index, (step.move,)),
            text=f"in game {index + 1}, {step.text}",
            pile=None if step.pile is None else step.pile + sum(map(len, position[:index])),
        )

    def sample_position(self) -> Position:
        return tuple(part.sample_position() for part in self.parts)

    def variants(self) -> Iterator[Variant]:
        return iter(())


class SumSearch(Solver[SumRules]):
    """Searches the whole sum, as misère play must: there the games' values do not combine."""

    def solve(self, position: Position) -> Solution:
        ruleset = self.ruleset

        # The search takes flat positions, so each game's piles follow their count.
        def packed(parts: Position) -> tuple[int, ...]:
            return ruleset.shape.flat(tuple((len(p), *p) for p in ruleset.canonical(parts)))

        def moves(*numbers: int) -> Iterator[tuple[int, ...]]:
            stream = iter(numbers)
            parts = tuple(tuple(itertools.islice(stream, count)) for count in stream)
            return map(packed, ruleset.options(parts))

        require_positions("the search", ruleset.move_count(position))
        return self.search.of_function(packed(position), moves)

    def find_rule(self, limit: int) -> Rule | None:
        raise NotImplementedError("a Sum has no rule of its own; use explain on a position")

    def period(self, limit: int) -> Period | None:
        raise NotImplementedError("a Sum has no period; use grundy_period on each of its games")


class SumSolver(SumSearch):
    """Combines the values that its games' own solvers give, in normal play."""

    def __init__(self, ruleset: SumRules, parts: tuple[Solver[Ruleset], ...]) -> None:
        super().__init__(ruleset)
        self._parts = parts

    def _values(self, position: Position) -> list[int]:
        return [part.value(piles) for part, piles in zip(self._parts, position, strict=True)]

    def value(self, position: Position) -> int:
        return nim_sum(self._values(position))

    def best_move(self, position: Position) -> Position | None:
        values = self._values(position)
        total = nim_sum(values)
        for index, (part, piles) in enumerate(zip(self._parts, position, strict=True)):
            if (value := values[index] ^ total) < values[index]:
                return replaced(position, index, (part.move_to_value(piles, value),))
            if not total and not part.ruleset.is_over(piles):
                return replaced(position, index, (part.best_move(piles),))
        return None

    def reason(self, position: Position) -> str:
        return nim_sum_reason(self._values(position), "the games' Grundy values")

    def state(self) -> State:
        state = super().state()
        for index, part in enumerate(self._parts):
            state |= prefixed(f"game_{index}", part.state())
        return state

    def restore(self, state: State) -> None:
        super().restore(state)
        for index, part in enumerate(self._parts):
            part.restore(part_of(state, f"game_{index}"))


def solver_of_sum(ruleset: SumRules, parts: tuple[Solver[Ruleset], ...]) -> Solver[SumRules]:
    """The solver of a sum, given those of its games."""
    return SumSearch(ruleset) if ruleset.misere else SumSolver(ruleset, parts)
