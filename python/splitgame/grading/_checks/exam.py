"""What all checks share: the code under test, the order of asking, and the words for a failure."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

from ..._base.arguments import Position, flag
from ..._base.text import show, show_count
from .._runner._inside.messages import Batch, Call, Outcome, Relayed, Splits
from .._runner.feedback import CAUSE, failure, fault_lines, written_call
from .._runner.local import runner_of
from .._runner.protocol import Runner

Function: TypeAlias = Callable[..., Any]

_LONGEST_TIMEOUT = 10**6  # timers overflow far past this
_COLD_RECURSION = (
    f"{CAUSE}the recursion goes too deep on a cold cache. It works once the smaller positions are "
    "remembered, so fill a table from the smallest up."
)
_NOT_ALWAYS = "Another call gave a right answer there, but every call must."
# Where chance plays a part, the smallest positions are asked so often that a mistake made one time
# in three is missed once in 10**11 checks. The others are asked a few times.
_SMALLEST, _MANY_ROUNDS, _FEW_ROUNDS = 32, 64, 4
# A function may vary with no sign of chance, by the clock or by a counter.
_PROBED, _PROBE_ROUNDS = 8, 3
_CALLS_AT_ONCE = 256
_SPARE_TIMEOUTS = 2  # the repeats end when they have taken this long


class Answer(NamedTuple):
    """What a function returned for a position."""

    position: Position
    value: Any


class AnswerSheet(NamedTuple):
    """A function's answers to a check."""

    asked: int
    answers: list[Answer]  # one for each position that has any: a wrong one, if there was one
    wrong: list[Answer]
    fault: list[str]  # the feedback on the first call that gave no answer
    is_unsteady: bool  # whether the first wrong answer's position had a right one too

    def share(self) -> float:
        """The share of the positions that are right."""
        return (len(self.answers) - len(self.wrong)) / self.asked

    def tally(self) -> list[str]:
        """How much is wrong."""
        counts = show_count(len(self.wrong)), show_count(len(self.answers))
        return [
            _NOT_ALWAYS if self.is_unsteady else "",
            "Wrong in {} of {} positions; this is the smallest.".format(*counts)
            if len(self.answers) > 1
            else "",
        ]


def runner_for(fn: Function) -> Runner:
    """The runner for a check's first argument."""
    if not callable(fn):
        raise TypeError(f"fn must be the function itself, as in (winner), not {show(fn)}")
    return runner_of(fn)


class Exam:
    """One piece of code under one check, wherever it runs."""

    def __init__(
        self,
        runner: Runner,
        *,
        timeout: float,
        reveal: bool,
        allow_solver: bool = False,
        as_list: bool = False,
        partial: bool = False,
    ) -> None:
        if isinstance(timeout, bool) or not isinstance(timeout, int | float):
            raise TypeError(f"timeout must be a number of seconds, not {show(timeout)}")
        if not timeout > 0:
            raise ValueError(f"timeout must be more than 0 seconds, not {show(timeout)}")
        self.name = runner.name
        self.reveal = flag(reveal, "reveal")
        self.partial = flag(partial, "partial")
        self.rules: tuple[Splits, ...] = ()  # the arguments that follow a position
        self._runner = runner
        self._timeout = float(min(timeout, _LONGEST_TIMEOUT))
        self._allow_solver = flag(allow_solver, "allow_solver")
        self._as_list = flag(as_list, "as_list")
        self._seeds = itertools.count(1)
        self._adapted: list[tuple[Call, Outcome]] = []

    def run(self, calls: list[Call], **options: Any) -> list[Outcome]:
        """The outcomes of some calls, up to the first with a fault. The options are a `Batch`'s."""
        seed, allowed = next(self._seeds), self._allow_solver
        batch = Batch(calls, timeout=self._timeout, allow_solver=allowed, seed=seed, **options)
        outcomes = self._runner.run(batch)
        self._adapted += [pair for pair in zip(calls, outcomes, strict=False) if pair[1].relayed]
        return outcomes

    def answered(self, calls: list[Call], **options: Any) -> Iterator[tuple[Call, Outcome]]:
        """Each call with its outcome. Reaching one that has a fault fails the check."""
        for call, outcome in zip(calls, self.run(calls, **options), strict=False):
            if outcome.fault:
                raise self.fault(call, outcome)
            yield call, outcome

    def call_at(self, position: Position) -> Call:
        """The call that asks about a position."""
        return Call((*([list(position)] if self._as_list else position), *self.rules))

    def written(self, call: Call) -> str:
        """A call in words: the one that reached the student's code, if an adapter made one."""
        relayed = self._relayed(call, lambda outcome: True)
        return written_call(relayed.name, relayed.call) if relayed else self._runner.written(call)

    def gave(self, call: Call, value: object) -> str:
        """The opening words of most feedback."""
        relayed = self._relayed(call, lambda outcome: outcome.value == value)
        if relayed is None:
            return f"{self._runner.written(call)} gave {show(value)}"
        own = f"{written_call(relayed.name, relayed.call)} gave {show(relayed.value)}"
        is_same = show(relayed.value) == show(value)
        return own if is_same else f"{own}, which the test reads as {show(value)}"

    def secret(self, text: str) -> str:
        """Text that gives an answer away, if that is allowed."""
        return text if self.reveal else ""

    def failure(self, lines: Iterable[str], share: float = 0.0) -> AssertionError:
        """The error for some feedback, with whatever happened in loading that bears on it."""
        lines = dict.fromkeys([*lines, *self._runner.notes(None)])
        return failure(lines, share if self.partial else 0.0)

    def fault(self, call: Call, outcome: Outcome, advice: str = "") -> AssertionError:
        """The error for a call that gave no answer. `advice` replaces the usual advice."""
        return self.failure(self._fault_lines(call, outcome, advice))

    def require_no_fault(self, sheet: AnswerSheet, share: float | None = None) -> None:
        """Fail if a call gave no answer."""
        if sheet.fault:
            raise self.failure(sheet.fault, sheet.share() if share is None else share)

    def ask_all(
        self,
        positions: list[Position],
        is_right: Callable[[Position, Any], bool],
        *,
        repeat: bool = True,
        call_at: Callable[[Position], Call] | None = None,
    ) -> AnswerSheet:
        """Ask in ascending positions up to the first fault, or past it for partial credit.

        The largest is also asked early, because going upwards fills a cache and so hides a
        recursion that is too deep without one.
        """
        calls = dict(zip(positions, map(call_at or self.call_at, positions), strict=True))
        ends = [positions[0], positions[-1]]
        early = self.run([calls[end] for end in ends], caches="cleared", keep_going=self.partial)
        too_deep = "RecursionError" in early[-1].detail and len(early) > 1
        outcomes = early[:1]
        if len(early) > 1:
            # Putting the cache back keeps the verdict the same when the check is run again.
            caches = "restored" if too_deep else "warm"
            outcomes = self.run(list(calls.values()), caches=caches, keep_going=self.partial)
        first = dict(zip(positions, outcomes, strict=False))
        again = [pair for pair in zip(ends, early, strict=False) if pair[0] in first]
        right = {p for p, each in first.items() if not each.fault and is_right(p, each.value)}
        if repeat and (len(right) == len(positions) or self.partial):
            again += self._repeats({p: each for p, each in first.items() if p in right}, calls)

        worst = dict(first)
        for position, outcome in again:
            is_new = not _is_same(outcome.value, first[position].value)
            if position in right and (
                outcome.fault or (is_new and not is_right(position, outcome.value))
            ):
                right.remove(position)
                worst[position] = outcome
        answers = [Answer(p, outcome.value) for p, outcome in worst.items() if not outcome.fault]
        wrong = [answer for answer in answers if answer.position not in right]
        fault = []
        for position in itertools.islice((p for p in worst if worst[p].fault), 1):
            is_cold = too_deep and worst[position] is early[-1]
            fault = self._fault_lines(calls[position], worst[position], _COLD_RECURSION * is_cold)
        is_unsteady = any(worst[p] is not first[p] for p, _ in wrong[:1])
        return AnswerSheet(
            len(positions), answers, wrong=wrong, fault=fault, is_unsteady=is_unsteady
        )

    def _repeats(
        self, first: dict[Position, Outcome], calls: dict[Position, Call]
    ) -> Iterator[tuple[Position, Outcome]]:
        """More outcomes in positions whose answers may vary."""
        spare = _SPARE_TIMEOUTS * self._timeout

        def ask(positions: list[Position]) -> Iterator[tuple[Position, Outcome]]:
            nonlocal spare
            for start in range(0, len(positions), _CALLS_AT_ONCE):
                if spare > 0:
                    some = positions[start : start + _CALLS_AT_ONCE]
                    outcomes = self.run([calls[position] for position in some], is_extra=True)
                    spare -= spare if outcomes[-1].fault else sum(o.seconds for o in outcomes)
                    yield from zip(some, outcomes, strict=False)

        yield from (probes := list(ask(list(first)[:_PROBED] * _PROBE_ROUNDS)))
        varies = any(
            not (first[position].by_chance or _is_same(outcome.value, first[position].value))
            for position, outcome in probes
        )
        unsure = [position for position, outcome in first.items() if varies or outcome.by_chance]
        yield from ask(unsure[:_SMALLEST] * _MANY_ROUNDS + unsure[_SMALLEST:] * _FEW_ROUNDS)

    def _fault_lines(self, call: Call, outcome: Outcome, advice: str) -> list[str]:
        lines = fault_lines(self.name, self._runner.written(call), call, outcome, self._timeout)
        return [*lines[:-1], advice or lines[-1], *self._runner.notes(outcome)]

    def _relayed(self, call: Call, fits: Callable[[Outcome], bool]) -> Relayed | None:
        found = (outcome for asked, outcome in self._adapted if asked == call and fits(outcome))
        return next((outcome.relayed for outcome in found), None)


def _is_same(value: object, other: object) -> bool:
    return type(value) is type(other) and value == other
