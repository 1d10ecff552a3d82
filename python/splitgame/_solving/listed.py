"""The search of any ruleset, whose moves Python lists."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from numpy.typing import NDArray

from .._base import budgets
from .._base.arguments import Axes, Kind, Position
from .._base.listing import tabulate
from .._base.settings import settings
from .._base.work import State, spend
from .._model.method import BY_CELLS, Declined, Method
from .._model.ruleset import Ruleset
from .search import Search, Solution

_CHARGED_AT_A_TIME = 1024  # moves


class Listing(NamedTuple):
    """A game as the search sees it: its positions are flat, and those that play alike are one."""

    flat: Callable[[Position], tuple[int, ...]]
    moves: Callable[..., Iterable[object]]
    # Where the moves are a user's: what makes one a position, or raises.
    check: Callable[[tuple[int, ...], object], tuple[int, ...]] | None = None
    steps_a_move: int = budgets.CHECKED_MOVE


def listing_of(ruleset: Ruleset) -> Listing:
    """For a game whose positions are flat already."""
    return Listing(ruleset.canonical, lambda *piles: map(ruleset.canonical, ruleset.options(piles)))


class ListedSearch(Method):
    """It answers for any game, so it is the last method of those that have no other."""

    tables = ("win", "grundy", "remoteness")
    is_search = True

    def __init__(self, ruleset: Ruleset, listing: Listing | None = None) -> None:
        self._ruleset, self._listing = ruleset, listing or listing_of(ruleset)
        self.search = Search(ruleset.misere)

    def least_positions(self, position: Position) -> int:
        return self._ruleset.move_count(position)

    def _solver(self) -> Callable[[Position], Solution]:
        """What solves the positions of one question, and charges for their moves."""
        flat, moves, check, steps = self._listing
        least, width = self._ruleset.shape.min_pile if check else 0, 0

        def stretches() -> Iterator[Iterator[bool]]:
            while True:
                yield itertools.repeat(True, _CHARGED_AT_A_TIME)
                spend((steps + budgets.PILE_OF_A_MOVE * width) * _CHARGED_AT_A_TIME)

        def charged(*piles: int) -> Iterable[object]:
            nonlocal width
            width = len(piles)
            return itertools.compress(moves(*piles), charges)

        charges, solve = itertools.chain.from_iterable(stretches()), self.search.of_function
        return lambda position: solve(flat(position), charged, check, least)

    def outcome(self, position: Position) -> bool:
        return self._solver()(position).value != 0

    def value(self, position: Position) -> int:
        return self._solver()(position).value

    def remoteness(self, position: Position) -> int:
        return self._solver()(position).remoteness

    def table(self, corner: Position, kind: Kind, axes: Axes) -> NDArray[Any] | Declined:
        """Only where the planner would have no choice to make at each cell."""
        if (
            not self._listing.check
            or self._ruleset.positions_below(corner) > settings.max_positions
        ):
            return BY_CELLS
        solve, field = self._solver(), attrgetter("remoteness" if kind == "remoteness" else "value")
        return tabulate(lambda position: field(solve(position)), kind, axes)

    def state(self) -> State:
        return self.search.state()

    def restore(self, state: State) -> None:
        self.search.restore(state)


def searched(ruleset: Ruleset) -> list[Method]:
    """The methods of a ruleset that has no theory of its own."""
    return [ListedSearch(ruleset)]
