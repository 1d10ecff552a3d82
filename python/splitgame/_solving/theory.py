"""Finding and proving the rules of a game, whatever its solver."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from .._base.arguments import whole_number
from .._base.marks import gives_answers
from .._base.text import counted, show
from .._families.forms import form_of, has_function
from .._functions.form import UnreadableError
from .._functions.reader import read_predicate
from .._functions.source import pile_count
from .._model.heaps import HeapRules
from .._model.ruleset import Ruleset
from .._proofs.discovery import Finding, attempt, formula_for, pattern_of
from .._proofs.formulas import Evidence
from .._proofs.guessing import fitted
from .._proofs.numerations import Numeration
from .._proofs.patterns import Cycle, Pattern
from .._proofs.trials import trials
from .._results.check import truth_at
from .._results.rule import Guess, Rule, losing_of, proved_rule
from .._results.rule_kinds import ByValues
from .._results.table import Table
from .._results.verdict import Verdict, proved, refuted
from .solver import Solver
from .theorems import DEFAULT_LIMIT, Theorem

_MOST_PILES = 12
_TRIALS, _SPOT_CHECKS = 2000, 8
_FEW_CELLS = 2**16


class Theory:
    """A game's theorems, one for each number of piles. Threads may share it."""

    def __init__(self, solver: Solver[Ruleset]) -> None:
        self._solver, self._ruleset = solver, solver.ruleset
        self.lock = threading.RLock()
        self.theorems: dict[int, Theorem] = {}

    def theorem(self, piles: int) -> Theorem:
        """What is known for so many piles; UnreadableError if the moves cannot be read."""
        known = self.theorems.get(piles)
        if known and not has_function(self._ruleset):
            return known
        if not 0 < piles <= _MOST_PILES:
            raise UnreadableError(f"automata take 1 to {_MOST_PILES} piles, not {piles:,}")
        form = form_of(self._ruleset, piles)
        if not known or known.form != form:  # what the function reads may have changed
            known = self.theorems[piles] = Theorem(self._solver, form)
        return known

    def _piles(self, given: int | None, otherwise: int | None) -> int:
        shape = self._ruleset.shape
        if shape.is_sum:
            raise NotImplementedError("a Sum has no rule of its own; use explain on a position")
        piles = shape.piles or otherwise if given is None else whole_number(given, "piles", 1)
        if not piles:
            raise TypeError(
                f"{self._ruleset.written()} takes any number of {shape.noun}s, and a rule is for "
                "one number of them; say how many, such as piles=3"
            )
        if shape.piles not in (None, piles):
            has = counted(shape.piles or 0, shape.noun)
            raise ValueError(
                f"{self._ruleset.written()} has {has}, so piles cannot be {show(piles)}"
            )
        return piles

    @contextmanager
    def _proving(self, advice: str) -> Iterator[None]:
        try:
            with self.lock:
                yield
        except UnreadableError as error:
            raise NotImplementedError(
                f"no rule can be proved for {self._ruleset.written()}, whose moves are outside the "
                f"arithmetic that automata decide: {error}. {advice}"
            ) from None

    @gives_answers
    def find_rule(self, limit: int, piles: int | None) -> Rule | None:
        """A proved rule: by the solver's own theory if it has one, or else by automata."""
        piles = self._piles(piles, 1 if isinstance(self._ruleset, HeapRules) else None)
        with suppress(NotImplementedError):
            return self._by_periods(limit, piles)
        with self._proving("Try guess_rule, which fits a table, or test a guess with check_rule"):
            theorem = self.theorem(piles)
            return theorem.find(limit) and theorem.rule()

    def _by_periods(self, limit: int, piles: int) -> Rule | None:
        ruleset, solver = self._ruleset, self._solver
        if piles == (ruleset.shape.piles or 1):
            return solver.find_rule(limit)
        if ruleset.misere or not isinstance(ruleset, HeapRules):
            raise NotImplementedError
        if (period := solver.period(limit)) is None:
            with suppress(UnreadableError), self.lock:
                self.theorem(piles)
                raise NotImplementedError
            return None
        values = tuple(solver.fill("grundy", (range(sum(period)),)).tolist())
        losing = ByValues(piles, Cycle(*period), values)
        if len(values) ** piles <= _FEW_CELLS and piles <= _MOST_PILES:
            with attempt(10**9):
                short = formula_for(Finding(losing.pattern, 4 * len(values)), 0)
                if short and len(short.code) < len(losing.phrase.code):
                    losing = replace(losing, short=short)
        argument = (
            "Proved for every size: the periodicity theorem gives the value of every heap, and "
            "by the Sprague–Grundy theorem heaps are lost just when their values XOR to 0."
        )
        return proved_rule(ruleset.about(), losing, argument)

    @gives_answers
    def prove(self, guess: Callable[..., object], says_wins: bool, piles: int | None) -> Verdict:
        """Whether a guess is right at every size."""
        taken = pile_count(guess)
        piles = self._piles(piles, taken)
        if taken not in (None, piles):
            raise TypeError(
                f"the guess takes {counted(taken or 0, 'pile')}, but a position has {piles}"
            )
        least = self._ruleset.shape.min_pile

        def losing(numeration: Numeration | None = None) -> Pattern:
            try:
                true = pattern_of(read_predicate(guess, piles, least), least, numeration)
                # As with a moves function, the reading is compared with calls before it is trusted.
                if any(
                    truth_at(guess, p) != (p in true) for p in trials(true, least, _SPOT_CHECKS)
                ):
                    raise UnreadableError("it does not give what its source says")
            except UnreadableError as error:
                raise _UnreadGuessError(error) from None
            return replace(true, automaton=~true.automaton).from_pile(least) if says_wins else true

        with self._proving("Test the guess with check_rule, or try guess_rule"):
            try:
                return self._decided(losing, piles)
            except _UnreadGuessError as error:
                if (verdict := self._refuted(guess, says_wins, piles)) is not None:
                    return verdict
                raise NotImplementedError(
                    f"the guess is outside the arithmetic that automata decide: {error}. "
                    "Test it with check_rule"
                ) from None

    def _decided(self, losing: Callable[..., Pattern], piles: int) -> Verdict:
        game = self._ruleset.written()
        try:
            theorem = self.theorem(piles)
        except UnreadableError:
            if (rule := self._periodic(piles)) is None:
                raise
            guess = losing(rule.numeration)
            wrong = rule.numeration.least(guess.automaton ^ rule.automaton, range(piles))
            if wrong is None:
                return proved(game, "it equals the rule that the periodicity theorem gives.")
            return refuted(wrong, wrong in guess)
        guess, wrong = theorem.decide(losing)
        if wrong is None:
            return proved(game, theorem.argument())
        # The guess is right below a counterexample, so its own winning move from there is real.
        return refuted(wrong, wrong in guess, theorem.prover.move(wrong, guess))

    def _periodic(self, piles: int) -> Pattern | None:
        with suppress(NotImplementedError):
            rule = self._by_periods(DEFAULT_LIMIT, piles)
            return losing_of(rule).pattern if rule else None
        return None

    def _refuted(self, guess: Callable[..., object], says_wins: bool, piles: int) -> Verdict | None:
        """A guess that cannot be read can still be called, and caught out by the proved rule."""
        try:
            finding = self.theorem(piles).find(DEFAULT_LIMIT)
            rule = finding and finding.pattern
        except UnreadableError:
            rule = self._periodic(piles)
        for position in trials(rule, self._ruleset.shape.min_pile, _TRIALS) if rule else ():
            says_loses = truth_at(guess, position) != says_wins
            if rule and says_loses != (position in rule):
                return refuted(position, says_loses)
        return None

    @gives_answers
    def guess_rule(self, wins: Table) -> Guess | None:
        """A rule that fits a table."""
        evidence = Evidence(~wins.to_numpy(), wins.axes)
        found = fitted(evidence, self._ruleset.shape.min_pile)
        if found is None:
            return None
        return Guess(self._ruleset.about(), evidence.piles, found, evidence.losing.size)


class _UnreadGuessError(Exception):
    """The guess, and not the game, is outside the arithmetic."""
