"""Solving a `CustomGame`: by its compiled program, or else by the search, which calls it."""

import math
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, TypeVar, get_args

from numpy.typing import NDArray

from ..._base.arguments import Axes, Kind, Position
from ..._base.listing import INT32_LIMIT
from ..._base.progress import DELAY_SECONDS, say
from ..._base.settings import require_positions, settings
from ..._base.work import State, part_of, prefixed
from ..._functions.compiling.compiled import Compiled
from ..._functions.samples import called
from ..._solving.search import Search, Solution
from ..._solving.solver import Solver
from .answers import LARGEST_PILE, Answers, TroubleError
from .ruleset import CustomRules, FunctionRules

_Answer = TypeVar("_Answer")

COMPILING_IS_OFF = "compiling is off; turn it on with splitgame.configure(compile=True)"
_SOON_SEARCHED = 20_000  # positions


def why_not_compiled(ruleset: FunctionRules, piles: int | None) -> str | None:
    """None if the function is compiled, or else why it is not."""
    if not settings.compile:
        return COMPILING_IS_OFF
    refusal = ruleset.compiled(piles).refusal
    return str(refusal) if refusal else None


class Stopwatch:
    """Calls a function for its moves; and says, once, why that is slow when it has been."""

    def __init__(self, ruleset: FunctionRules) -> None:
        self._ruleset = ruleset
        self._spent, self._last = 0.0, -math.inf

    def tick(self, piles: int | None) -> None:
        """Note a call. The time since the last one counts, unless that was other work."""
        now = time.monotonic()
        self._spent += now - self._last if now - self._last < DELAY_SECONDS / 2 else 0
        self._last = now
        if self._spent > DELAY_SECONDS:
            self._spent = -math.inf
            if settings.compile:
                why = why_not_compiled(self._ruleset, piles) or "its numbers do not fit in 64 bits"
                say(f"{self._ruleset.written()} is slow because its function runs in Python: {why}")


class _Work(NamedTuple):
    """What has been solved with one reading of the function."""

    compiled: Compiled
    answers: dict[Kind, Answers]


class CustomSolver(Solver[CustomRules]):
    """Each kind of answer is found apart, so who wins costs no values."""

    def __init__(self, ruleset: CustomRules) -> None:
        super().__init__(ruleset)
        self._work: dict[int, _Work] = {}
        self._stopwatch = Stopwatch(ruleset)

    def why_not_compiled(self, piles: int | None) -> str | None:
        count = self.ruleset.shape.piles or piles
        if count is None:
            raise TypeError("this function takes any number of piles, so say how many: piles=2")
        if piles not in (None, count):
            raise ValueError(f"{self.ruleset.written()} has {count} piles, not {piles}")
        return why_not_compiled(self.ruleset, count)

    def _answers(self, kind: Kind, piles: int) -> Answers | None:
        ruleset = self.ruleset
        ruleset.check_symmetry(piles)
        if not settings.compile:
            return None
        compiled, work = ruleset.compiled(piles), self._work.get(piles)
        if work is None or work.compiled is not compiled:
            # A function that was never compiled may change what it refers to, as by logging calls.
            if work and (work.compiled.form or compiled.form):  # what was solved is another game's
                self.search = Search(ruleset.misere)
            work = self._work[piles] = _Work(compiled, {})
        if compiled.form and kind not in work.answers:
            program = compiled.program_for(kind, ruleset.symmetric)
            work.answers[kind] = Answers(program, kind, ruleset.misere)
        return work.answers.get(kind)

    def _compiled_or(
        self,
        kind: Kind,
        corner: Position,
        ask: Callable[[Answers], _Answer],
        otherwise: Callable[[], _Answer],
        limit: int = LARGEST_PILE,
    ) -> _Answer:
        """An answer for piles up to the corner. Where the program stops, the function decides."""
        answers = self._answers(kind, len(corner))
        if answers is None or max(corner) >= limit:
            return otherwise()
        try:
            return ask(answers)
        except TroubleError as trouble:
            path, is_cycle = trouble.path, trouble.is_cycle
        # The search would raise the same error, but in a large game only after a long time.
        if math.prod(pile - self.ruleset.min_pile + 1 for pile in corner) > _SOON_SEARCHED:
            if is_cycle:
                after = dict(zip(path, path[1:] + path[:1], strict=True))
                Search(False).of_function(path[0], lambda *piles: [after[piles]])
            elif path and called(self.ruleset.options, path[0]) is None:
                self.ruleset.moves(path[0])
        return otherwise()

    def _at(self, kind: Kind, position: Position, search: Callable[[Position], int]) -> int:
        return self._compiled_or(
            kind, position, lambda a: a.at(position), partial(search, position)
        )

    def solve(self, position: Position) -> Solution:
        ruleset, stopwatch, count = self.ruleset, self._stopwatch, len(position)
        require_positions("the search", ruleset.move_count(position))

        def moves(*piles: int) -> Iterable[object]:
            stopwatch.tick(count)
            if ruleset.symmetric:
                return map(ruleset.canonical, ruleset.options(piles))
            return ruleset.listed(*piles)

        start = ruleset.canonical(position)
        return self.search.of_function(start, moves, ruleset.checked, ruleset.min_pile)

    def is_winning(self, position: Position) -> bool:
        return self._at("win", position, super().value) != 0

    def value(self, position: Position) -> int:
        return self._at("grundy", position, super().value)

    def remoteness(self, position: Position) -> int:
        return self._at("remoteness", position, super().remoteness)

    def best_move(self, position: Position) -> Position | None:
        by_listing = partial(super().best_move, position)
        if self.ruleset.symmetric and len(position) > 2:
            return by_listing()  # which needs only the sorted positions
        return self._compiled_or(
            "move", position, lambda a: a.move_at(position), by_listing, INT32_LIMIT
        )

    def fill(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        corner, by_calls = tuple(axis[-1] for axis in axes), partial(super().fill, kind, axes)
        return self._compiled_or(kind, corner, lambda a: a.table(axes), by_calls, INT32_LIMIT)

    def state(self) -> State:
        for piles in list(self._work):
            self._answers("win", piles)  # which drops the work of a function that has changed
        state = super().state()
        for piles, work in self._work.items():
            for kind, answers in work.answers.items():
                state |= prefixed(f"compiled.{piles}.{kind}", answers.state())
        return state

    def restore(self, state: State) -> None:
        super().restore(state)
        for piles in {int(key.partition(".")[0]) for key in part_of(state, "compiled")}:
            for kind in get_args(Kind):
                saved = part_of(state, f"compiled.{piles}.{kind}")
                if saved and (answers := self._answers(kind, piles)):
                    answers.restore(saved)
