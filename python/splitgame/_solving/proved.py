"""A solver around any other, which answers by a proved rule where the search cannot."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import numpy as np

from .._base.arguments import Position
from .._base.errors import LimitError
from .._base.settings import settings
from .._base.work import Budget, BudgetSpentError, State, part_of, prefixed, saved_array, spending
from .._families.custom.answers import LARGEST_PILE
from .._functions.form import UnreadableError
from .._model.heaps import HeapRules
from .._model.ruleset import Ruleset
from .._proofs.discovery import Finding
from .._proofs.patterns import Pattern
from .._results.rule import losing_of
from .solver import Solver
from .theorems import Theorem
from .theory import Theory

_Answer = TypeVar("_Answer")

_MOST_PILES_UNASKED = 6
_STEPS_A_POSITION = 100  # of `max_positions`, for a compiled search that a rule could replace


class RuleSolver(Solver[Ruleset]):
    """Who wins, the best move and the reason. Values and tables stay with the inner solver."""

    def __init__(self, inner: Solver[Ruleset]) -> None:
        self.ruleset, self.search = inner.ruleset, inner.search
        self.theory = Theory(inner)
        self._inner = inner
        self._heap_by_heap = isinstance(self.ruleset, HeapRules) and not self.ruleset.misere
        self._patience = Budget(10**9)  # for telling which large positions a search can manage

    def _theorem(self, position: Position) -> Theorem | None:
        if len(position) <= _MOST_PILES_UNASKED or len(position) in self.theory.theorems:
            with suppress(UnreadableError):
                return self.theory.theorem(len(position))
        return None

    def _proved(self, position: Position) -> Theorem | None:
        """The theorem for this position, if its rule is at hand."""
        if len(position) in self.theory.theorems:
            with self.theory.lock:
                if (theorem := self._theorem(position)) and theorem.confirm():
                    return theorem
        return None

    def _is_large(self, position: Position) -> bool:
        sizes = (max(position),) if self._heap_by_heap else position
        return math.prod(size + 1 for size in sizes) > settings.max_positions

    def _looked_up(self, position: Position) -> Theorem | None:
        """The theorem, if it has a rule after one short search for it."""
        with self.theory.lock:
            theorem = self._theorem(position)
            return theorem if theorem and theorem.look() else None

    def _outgrown(self, position: Position) -> bool:
        """Whether a search is shown to pass its limit. That is asked only while a rule may help."""
        with self.theory.lock:
            theorem = self._theorem(position)
            if theorem is None or (theorem.looked and not theorem.confirm()):
                return False
            # With no rule yet, it is asked until that has cost as much as looking for one.
            with suppress(BudgetSpentError):
                return theorem.outgrown_at(position, None if theorem.finding else self._patience)
            return theorem.look() is not None and theorem.outgrown_at(position)

    def _answer(
        self,
        position: Position,
        by_search: Callable[[Position], _Answer],
        by_rule: Callable[[Theorem, Pattern], _Answer],
        theorem: Theorem | None = None,
        steps_a_position: int = _STEPS_A_POSITION,
    ) -> _Answer:
        """By a theorem if one is given; else by the search, unless the position is past it."""
        if theorem is None and self._is_large(position):
            if self._outgrown(position):
                theorem = self._looked_up(position)
            elif settings.compile and max(position) < LARGEST_PILE:
                budget = Budget(steps_a_position * settings.max_positions)
                with suppress(BudgetSpentError, LimitError), spending(budget):
                    return by_search(position)
                theorem = self._looked_up(position)
        if theorem is None:
            try:
                return by_search(position)
            except LimitError:
                if (theorem := self._looked_up(position)) is None:
                    raise
        with self.theory.lock:
            assert theorem.finding
            return by_rule(theorem, theorem.finding.pattern)

    def is_winning(self, position: Position) -> bool:
        def by_rule(_: Theorem, lost: Pattern) -> bool:
            return position not in lost

        # The answer is the same either way, so the search gets far less time.
        known, steps = self._proved(position), _STEPS_A_POSITION // 10
        return self._answer(position, self._inner.is_winning, by_rule, known, steps)

    def best_move(self, position: Position) -> Position | None:
        def by_rule(theorem: Theorem, lost: Pattern) -> Position | None:
            return theorem.prover.move(position, None if position in lost else lost)

        return self._answer(position, self._inner.best_move, by_rule)

    def reason(self, position: Position) -> str:
        def by_rule(theorem: Theorem, _: Pattern) -> str:
            rule = theorem.rule()
            assert rule
            return f"By the proved rule, {losing_of(rule).statement(self.ruleset.shape.noun)}."

        return self._answer(position, self._inner.reason, by_rule, self._proved(position))

    def state(self) -> State:
        state = self._inner.state()
        with self.theory.lock:
            for piles, theorem in self.theory.theorems.items():
                if finding := theorem.finding or theorem.claimed:
                    arrays = finding.pattern.state() | {"side": np.array(finding.side, np.int64)}
                    state |= prefixed(f"rules.{piles}", arrays)
        return state

    def restore(self, state: State) -> None:
        """A saved rule is only a claim until it has been proved again."""
        self._inner.restore(state)
        rules = part_of(state, "rules")
        for name in sorted({key.partition(".")[0] for key in rules}):
            arrays = part_of(rules, name)
            pattern, side = Pattern.restored(arrays), saved_array(arrays, "side", np.int64, 0)
            with suppress(UnreadableError):
                self.theory.theorem(pattern.piles).claimed = Finding(pattern, side.item())
