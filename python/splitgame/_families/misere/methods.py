"""Misère play of any heap game: its genus, its quotient, and the answers that a quotient gives."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from numpy.typing import NDArray

from ..._base import budgets
from ..._base.arguments import Axes, Kind, Position
from ..._base.errors import LimitError
from ..._base.settings import require_positions
from ..._base.work import State, part_of, prefixed, within
from ..._model.heaps import HeapRules
from ..._model.method import Method
from ..._model.monoid import Monoid
from ..._model.ruleset import replaced
from ..._results.genus import Genus
from ..._results.quotient import MisereQuotient
from .genera import Genera
from .quotients import Quotients, win_table

_ENDLESS = 2**62


class MisereTheory(Method):
    """It works from what the ruleset's moves leave, whichever way the game is played."""

    def __init__(self, ruleset: HeapRules) -> None:
        self._ruleset = ruleset

    @cached_property
    def _genera(self) -> Genera:
        return Genera(self._ruleset.remains)

    @cached_property
    def quotients(self) -> Quotients:
        """The game's misère quotient, as far as it is known."""
        return Quotients(self._ruleset)

    def genus(self, position: Position) -> Genus:
        least = max(self._ruleset.move_count(position), self._ruleset.fewest_moves(position))
        require_positions("the search for the genus", least)
        return Genus(*self._genera.of(position))

    def quotient(self, up_to: int | None) -> MisereQuotient | None:
        quotients = self.quotients
        if up_to is None and quotients.has_theorem:
            with suppress(LimitError):
                within(budgets.WHOLE_QUOTIENT, partial(quotients.extend, _ENDLESS))
        if up_to is None and not quotients.at_hand(_ENDLESS):
            return None
        monoid = quotients.up_to(_ENDLESS if up_to is None else up_to)
        return MisereQuotient(self._ruleset.about(), monoid)

    def state(self) -> State:
        return prefixed("quotient", self.quotients.state()) if "quotients" in vars(self) else {}

    def restore(self, state: State) -> None:
        if saved := part_of(state, "quotient"):
            self.quotients.restore(saved)


class ByQuotient(Method):
    """Who wins in misère play, and by which move.

    `is_bounded` says whether the game's search knows at once when it would pass its limit.
    """

    tables = ("win",)
    finding_steps = budgets.QUOTIENT_UNASKED

    def __init__(self, ruleset: HeapRules, quotients: Quotients, *, is_bounded: bool) -> None:
        self._ruleset, self._quotients, self._is_bounded = ruleset, quotients, is_bounded

    def is_ready(self, position: Position) -> bool:
        return self._quotients.at_hand(max(position)) is not None

    def head_start(self, question: str, position: Position) -> int | None:
        if question in ("outcome", "table"):
            return 0 if self.is_ready(position) else budgets.SEARCH_BEFORE_A_QUOTIENT
        if self._is_bounded or sum(self._ruleset.live(position)) <= budgets.MOST_SEARCHED_TOKENS:
            return None
        return 0

    def _is_in_reach(self, heap: int) -> bool:
        return (
            self._quotients.has_theorem or heap * budgets.QUOTIENT_HEAP <= budgets.QUOTIENT_UNASKED
        )

    def find(self, position: Position) -> None:
        if self._is_in_reach(max(position)):
            self._quotients.extend(max(position))

    def attempt(self, position: Position) -> tuple[int, bool]:
        return self._quotients.count, self._is_in_reach(max(position))

    def _monoid(self, position: Position) -> Monoid:
        monoid = self._quotients.at_hand(max(position))
        assert monoid
        return monoid

    def outcome(self, position: Position) -> bool:
        return not self._monoid(position).is_lost(position)

    def move(self, position: Position) -> Position | None:
        winning = self._winning(position) if self.outcome(position) else iter(())
        return next(winning, None) or next(self._ruleset.options(position), None)

    def _winning(self, position: Position) -> Iterator[Position]:
        """Some moves that the quotient calls winning, trying the largest heap first."""
        ruleset, monoid = self._ruleset, self._monoid(position)
        for heap in sorted(set(position), reverse=True):
            leaving = partial(replaced, position, position.index(heap))
            small = monoid.period.stand_in(heap) if monoid.period else heap
            for left in ruleset.remains(small):
                if monoid.is_lost(leaving(left)):
                    grown = ruleset.lifted(heap, left, heap - small)
                    yield from filter(monoid.is_lost, map(leaving, grown))

    def reason(self, position: Position, move: Position) -> str:
        place = "outside" if self.outcome(position) else "inside"
        return f"In the misère quotient, its element lies {place} the P-portion."

    def table(self, corner: Position, kind: Kind, axes: Axes) -> NDArray[Any]:
        return win_table(self._monoid(corner), axes)


def misere_methods(ruleset: HeapRules, *, is_bounded: bool) -> list[Method]:
    """What goes just before the search of a heap game."""
    theory = MisereTheory(ruleset)
    if not ruleset.misere:
        return [theory]
    return [theory, ByQuotient(ruleset, theory.quotients, is_bounded=is_bounded)]
