"""What has been proved about a game with some number of piles, and the attempts to prove more."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .._base.arguments import Axes, Position
from .._base.errors import LimitError
from .._base.progress import Progress
from .._base.settings import settings
from .._base.work import Budget, BudgetSpentError, spend, spending
from .._functions.form import Form
from .._model.ruleset import Ruleset
from .._proofs.automata import TooManyStatesError
from .._proofs.discovery import Finding, attempt, cycle_for, discover, formula_for, steps_for
from .._proofs.ending import ending_words
from .._proofs.patterns import Pattern
from .._proofs.phrases import pile_names
from .._proofs.proof import Prover
from .._proofs.reach import outgrows
from .._results.rule import Rule, proved_rule
from .._results.rule_kinds import ByAutomaton
from .solver import Solver

DEFAULT_LIMIT = 2**16

_CALL_STEPS = 300  # for a move that a Python function gives
_LOOK_STEPS = 3 * 10**9
_PROOF_STEPS = 3 * 10**10


class Theorem:
    """The rule of one form, once it is found. Its owner lets one thread use it at a time."""

    def __init__(self, solver: Solver[Ruleset], form: Form) -> None:
        self._solver, self.form = solver, form
        self.finding: Finding | None = None
        self.claimed: Finding | None = None  # from a file, and not yet proved again
        self.looked = False
        self._rule: Rule | None = None

    @cached_property
    def prover(self) -> Prover:
        """It raises UnreadableError for moves outside the arithmetic."""
        ruleset = self._solver.ruleset
        return Prover(self.form, ruleset.shape.min_pile, ruleset.misere)

    def _losing(self, axes: Axes) -> NDArray[np.bool_]:
        if not settings.compile:  # then the core cannot count the steps of a table
            corner = self._solver.ruleset.options(tuple(axis[-1] for axis in axes))
            spend(_CALL_STEPS * math.prod(map(len, axes)) * (20 + sum(1 for _ in corner)))
        losing: NDArray[np.bool_] = ~self._solver.fill("win", axes)
        return losing

    def confirm(self) -> Finding | None:
        """The rule, if it is proved by now, or a saved one can be."""
        if self.claimed and not self.finding:
            with attempt(_PROOF_STEPS), suppress(NotImplementedError, ValueError):
                pattern = self.claimed.pattern.from_pile(self.prover.min_pile)
                if self.prover.counterexample(pattern) is None:
                    self.finding = self.claimed._replace(pattern=pattern)
        self.claimed = None
        return self.finding

    def find(self, limit: int, budget: Budget | None = None) -> Finding | None:
        """The rule, searched for if need be."""
        budget = budget or steps_for(limit)
        if not self.confirm():
            with (
                Progress("the search for a rule"),
                suppress(BudgetSpentError, TooManyStatesError),
                spending(budget),
            ):
                self.finding = discover(self.prover, self._losing, limit, budget)
        return self.finding

    def look(self) -> Finding | None:
        """The rule, if one search of a second or two finds it. That search raises nothing."""
        if not self.confirm() and not self.looked:
            # The errors are about positions that the user has not asked for.
            with suppress(Exception):
                self.find(DEFAULT_LIMIT, Budget(_LOOK_STEPS))
            self.looked = True
        return self.finding

    def outgrown_at(self, position: Position, budget: Budget | None = None) -> bool:
        """Whether a search from here is shown to need more than `max_positions`."""
        with attempt(_LOOK_STEPS, budget), suppress(ValueError):
            return self.prover.ending is not None and outgrows(
                self.prover, position, settings.max_positions
            )
        return False

    def decide(self, guess: Callable[[], Pattern]) -> tuple[Pattern, Position | None]:
        """A guess at the P-positions, and where it is wrong. One that holds becomes the rule."""
        try:
            with Progress("the proof"), spending(Budget(_PROOF_STEPS)):
                prover = self.prover
                wrong = prover.counterexample(pattern := guess())
        except BudgetSpentError:
            raise LimitError(
                "the proof ran out of steps before it could decide; test the guess with check_rule"
            ) from None
        if wrong is None:
            self.finding = self.finding or Finding(pattern, 0)
        return pattern, wrong

    def argument(self) -> str:
        """Why a rule holds, in a sentence."""
        ending = ending_words(self.prover.ending or (), pile_names(self.prover.piles))
        others = "every other position has a move to one"
        if self.prover.misere:
            others = "each has a move, every other position with a move has one to them"
        return f"no move joins two such positions, {others}, and play ends because {ending}."

    def rule(self) -> Rule | None:
        """What is found, with a formula if there is a short one."""
        if self.finding and not self._rule:
            least = self.prover.min_pile
            said = cycle_for(self.finding, least), formula_for(self.finding, least)
            losing, about = ByAutomaton(self.finding.pattern, *said), self._solver.ruleset.about()
            self._rule = proved_rule(about, losing, f"Proved for every size: {self.argument()}")
        return self._rule
