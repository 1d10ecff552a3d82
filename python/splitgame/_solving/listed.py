"""The search of any ruleset, whose moves Python lists."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .._base import budgets
from .._base.arguments import Position
from .._base.work import State, spend
from .._model.method import Method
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

    is_search = True

    def __init__(self, ruleset: Ruleset, listing: Listing | None = None) -> None:
        self._ruleset, self._listing = ruleset, listing or listing_of(ruleset)
        self.search = Search(ruleset.misere)

    def least_positions(self, position: Position) -> int:
        return self._ruleset.move_count(position)

    def _solve(self, position: Position) -> Solution:
        flat, moves, check, steps = self._listing

        def stretches() -> Iterator[Iterator[bool]]:
            while True:
                yield itertools.repeat(True, _CHARGED_AT_A_TIME)
                spend(steps * _CHARGED_AT_A_TIME)

        charged = itertools.chain.from_iterable(stretches())
        return self.search.of_function(
            flat(position),
            lambda *piles: itertools.compress(moves(*piles), charged),
            check,
            self._ruleset.shape.min_pile if check else 0,
        )

    def outcome(self, position: Position) -> bool:
        return self._solve(position).value != 0

    def value(self, position: Position) -> int:
        return self._solve(position).value

    def remoteness(self, position: Position) -> int:
        return self._solve(position).remoteness

    def state(self) -> State:
        return self.search.state()

    def restore(self, state: State) -> None:
        self.search.restore(state)


def searched(ruleset: Ruleset) -> list[Method]:
    """The methods of a ruleset that has no theory of its own."""
    return [ListedSearch(ruleset)]
