"""The check of running time, by counting Python lines."""

import math

from .._game import Game
from .._text import show
from ._exam import STANDARD, Exam, Function, checked_game
from ._feedback import check, written_call
from ._runner.messages import Caches, Call, Outcome

_SIZES = (8, 16, 32, 64, 128, 256)
# A search that stops at its first winning move is quick on some residues of N, so each size is
# the worst of a few neighbours.
_NEIGHBOURS = 3
# Past this many lines the leading term has taken over, and a larger size would only cost time.
_ENOUGH_LINES = 50_000
_TOLERANCE = 0.5
_LARGEST_EXPONENT = 4
# Enough for the size after any that took fewer lines than enough, at any allowed exponent.
_LINE_BUDGET = round(_ENOUGH_LINES * 2 ** (_LARGEST_EXPONENT + _TOLERANCE))

_POLYNOMIAL = "Look for work that is done again and again, and do it once."
_EXPONENTIAL = (
    "Likely cause: exponential time, from recursion that solves the same positions again and "
    "again. Remember each answer."
)


@check
def assert_growth(
    fn: Function,
    game: Game = STANDARD,
    *,
    at_most: float,
    timeout: float = 5.0,
    reveal: bool = True,
    allow_solver: bool = False,
) -> None:
    """Check that the running time of `fn(N, N)` grows no faster than N ** (at_most + 0.5).

    For a game of one heap the call is `fn(N)`. The time is the number of Python lines run from a
    cold cache, as N doubles, so the verdict is the same on every machine. A built-in such as `sum`
    counts as one line, and a function that uses NumPy fails. The answers are not looked at: check
    them first. `at_most` is from 0 to 4, and the other arguments are those of `assert_winner`.

    >>> splitgame.grading.assert_growth(lambda n, m: [i * m for i in range(n)], at_most=1)
    """
    exam = Exam(fn, timeout, reveal, allow_solver)
    if isinstance(at_most, bool) or not isinstance(at_most, int | float):
        raise TypeError(f"at_most must be an exponent, such as 2 for N**2, not {show(at_most)}")
    if not 0 <= at_most <= _LARGEST_EXPONENT:
        raise ValueError(f"at_most must be from 0 to {_LARGEST_EXPONENT}, not {show(at_most)}")
    piles = checked_game(game)._pile_count or 1
    limit = f"it may grow at most like N^{at_most:g}"
    caches = _coldest_safe(exam, _call(_SIZES[1], piles))
    counts: list[tuple[Call, int]] = []
    for size in _SIZES:
        call, outcome = _worst(exam, size, piles, caches)
        if outcome.fault == "lines":
            raise exam.failure(
                [
                    f"The running time of {exam.name} explodes, but {limit}.",
                    *(_count(exam, *count) for count in counts[-1:]),
                    f"{written_call(exam.name, call)} was stopped after {_LINE_BUDGET:,} lines.",
                    _EXPONENTIAL,
                ]
            )
        if outcome.detail.startswith("RecursionError") and size > _SIZES[3]:
            break  # honest recursion may run out of stack here, and the smaller sizes will do
        if outcome.fault:
            raise exam.fault(call, outcome)
        if outcome.value is None:
            raise exam.failure([f"{exam.gave(call, None)}, so there is no work to measure."])
        counts.append((call, outcome.lines))
        if outcome.lines > _ENOUGH_LINES and len(counts) > 1:
            break
    (smaller, few), (larger, many) = counts[-2:]
    exponent = math.log(max(many, 1) / max(few, 1), larger.arguments[0] / smaller.arguments[0])
    if exponent > at_most + _TOLERANCE:
        raise exam.failure(
            [
                f"The running time of {exam.name} grows like N^{exponent:.1f}, but {limit}.",
                *(_count(exam, *count) for count in counts[-2:]),
                _EXPONENTIAL if exponent > _LARGEST_EXPONENT + _TOLERANCE else _POLYNOMIAL,
            ]
        )


def _call(size: int, piles: int) -> Call:
    return Call((size,) * piles, line_budget=_LINE_BUDGET)


def _count(exam: Exam, call: Call, lines: int) -> str:
    return f"{written_call(exam.name, call)} ran {lines:,} lines."


def _coldest_safe(exam: Exam, call: Call) -> Caches:
    """Whether the function's dicts and lists can be emptied: memos can, and constants cannot."""
    (kept,) = exam.run([call], "restored")
    if kept.fault == "lines":
        return "restored"
    if kept.fault:
        raise exam.fault(call, kept)
    (emptied,) = exam.run([call], "emptied")
    return "emptied" if not emptied.fault and emptied.value == kept.value else "restored"


def _worst(exam: Exam, size: int, piles: int, caches: Caches) -> tuple[Call, Outcome]:
    """The costliest call near a size, or the first with a fault."""
    tried = []
    for neighbour in range(size, size + _NEIGHBOURS):
        (outcome,) = exam.run([call := _call(neighbour, piles)], caches)
        if outcome.fault:
            return call, outcome
        tried.append((call, outcome))
    return max(tried, key=lambda each: each[1].lines)
