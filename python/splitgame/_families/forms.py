"""Any ruleset's moves in the form that the prover reads."""

from collections.abc import Iterator
from typing import NamedTuple

from .._functions.form import Form, UnreadableError
from .._functions.reader import read_heap_moves, read_moves
from .._model.ruleset import Ruleset
from .._proofs.heaps import side_by_side
from .custom.heaps import CustomHeapRules
from .custom.ruleset import CustomRules, FunctionRules
from .heaps.digits import LEAVE_NONE, LEAVE_ONE, DigitRules

_MOST_RUNS = 256


class _Run(NamedTuple):
    """Takes in equal steps that have one digit."""

    first: int
    last: int | None
    step: int
    digit: int


def has_function(ruleset: Ruleset) -> bool:
    """Whether the moves are a user's function, and so no theory of ours covers them."""
    return isinstance(ruleset, FunctionRules)


def form_of(ruleset: Ruleset, piles: int) -> Form:
    """The moves from so many piles, or UnreadableError."""
    if isinstance(ruleset, CustomRules):
        return ruleset.form(piles)
    if isinstance(ruleset, CustomHeapRules):
        return side_by_side(ruleset.form(), piles)
    if isinstance(ruleset, DigitRules):
        return side_by_side(_one_heap(ruleset), piles)
    return read_moves(lambda *position: ruleset.options(position), piles, ruleset.shape.min_pile)


def _runs(ruleset: DigitRules) -> list[_Run]:
    largest, cycle = ruleset.largest_take, ruleset.digit_cycle
    if ruleset.splits or not ruleset.digits_say_all:
        raise UnreadableError("a move may break a heap into several")
    if largest is None and cycle is None:
        raise UnreadableError("the amounts that may be taken neither end nor repeat")
    start, period = cycle or (0, 0)
    runs: list[_Run] = []
    for amount, digit in ruleset.takes_up_to(start + period - 1 if largest is None else largest):
        if largest is None and amount >= start:
            runs.append(_Run(amount, None, period, digit))
        elif runs and runs[-1][1:] == (amount - 1, 1, digit):
            runs[-1] = runs[-1]._replace(last=amount)
        else:
            runs.append(_Run(amount, amount, 1, digit))
        if len(runs) > _MOST_RUNS:
            raise UnreadableError(f"it has more than {_MOST_RUNS} separate amounts to take")
    return runs


def _one_heap(ruleset: DigitRules) -> Form:
    runs = tuple((run.first, run.last, run.step, run.digit) for run in _runs(ruleset))

    def remains(heap: int) -> Iterator[int]:
        for first, last, step, digit in runs:
            for take in range(first, (heap if last is None else min(last, heap)) + 1, step):
                if take < heap and digit & LEAVE_ONE:
                    yield heap - take
                if take == heap and digit & LEAVE_NONE:
                    yield 0

    return read_heap_moves(remains)
