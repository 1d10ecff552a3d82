"""The protocol of solvers. Its own answers come from the search, which serves any ruleset."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from numpy.typing import NDArray

from .._base import listing
from .._base.arguments import Axes, Kind, Position
from .._base.marks import gives_answers
from .._base.settings import require_positions
from .._base.text import counted
from .._base.work import State
from .._model.ruleset import Ruleset
from .._results.genus import Genus
from .._results.period import ArithmeticPeriod, Period
from .._results.quotient import MisereQuotient
from .._results.rule import Rule
from .search import Search, Solution

_Rules_co = TypeVar("_Rules_co", bound=Ruleset, covariant=True)


class Solver(Generic[_Rules_co]):
    """Answers for one ruleset, and keeps its work. A subclass overrides what theory does faster.

    Threads may share a solver. It must not refer to itself, or its memory would wait for the cycle
    collector.
    """

    def __init__(self, ruleset: _Rules_co) -> None:
        self.ruleset = ruleset
        self.search = Search(ruleset.misere)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, member in vars(cls).items():
            if inspect.isfunction(member) and not name.startswith("__"):
                gives_answers(member)

    @gives_answers
    def solve(self, position: Position) -> Solution:
        """Search a position. Only canonical positions are kept."""
        ruleset = self.ruleset
        require_positions("the search", ruleset.move_count(position))
        return self.search.of_function(
            ruleset.canonical(position),
            lambda *piles: map(ruleset.canonical, ruleset.options(piles)),
        )

    def is_winning(self, position: Position) -> bool:
        """Whether the player to move wins."""
        return self.value(position) != 0

    def value(self, position: Position) -> int:
        """The Grundy value, or in misère play the misère value."""
        return self.solve(position).value

    def remoteness(self, position: Position) -> int:
        """How many moves are left with best play."""
        return self.solve(position).remoteness

    def best_move(self, position: Position) -> Position | None:
        """The quickest win or the longest defence; None if there is no move."""
        self.remoteness(position)  # one search solves every move, or says that it cannot
        return self.best_of(self.ruleset.options(position))

    def best_of(self, moves: Iterable[Position]) -> Position | None:
        """The quickest win among some moves, or else the longest defence."""

        def rank(move: Position) -> tuple[bool, int, Position]:
            remoteness = self.remoteness(move)
            loses = remoteness % 2 != self.ruleset.misere
            return loses, -remoteness if loses else remoteness, move

        return min(moves, key=rank, default=None)

    def winning_options(self, position: Position) -> Iterator[Position]:
        """The moves to P-positions, in any order."""
        if self.is_winning(position):
            yield from (m for m in self.ruleset.moves(position) if not self.is_winning(m))

    def move_to_value(self, position: Position, value: int) -> Position:
        """A move to a Grundy value below the position's own. A Sum wins by these."""
        return next(move for move in self.ruleset.options(position) if self.value(move) == value)

    def shortest_line(self, position: Position) -> int:
        """The line that follows `best_move` has at least this many moves."""
        return 0

    def reason(self, position: Position) -> str:
        """Why the winner wins, in a position that has a move."""
        moves = self.ruleset.moves(position)
        winning = sum(not self.is_winning(move) for move in moves)
        if not winning:
            return f"Every move leaves an N-position ({counted(len(moves), 'move')} searched)."
        verb = "leaves" if winning == 1 else "leave"
        return f"Of {counted(len(moves), 'move')} searched, {winning:,} {verb} a P-position."

    def fill(self, kind: Kind, axes: Axes) -> NDArray[Any]:
        """A table's array, which is known to fit in memory."""
        methods: dict[Kind, Callable[[Position], Any]] = {
            "win": self.is_winning,
            "grundy": self.value,
            "remoteness": self.remoteness,
            "move": self.best_move,
        }
        return listing.tabulate(methods[kind], kind, axes)

    def find_rule(self, limit: int) -> Rule | None:
        """A proved rule about who wins."""
        raise NotImplementedError(
            f"no periodicity theorem covers {self.ruleset.written()}, so no rule can be proved; "
            "test a guess with check_rule, or look at win_table"
        )

    def period(self, limit: int) -> Period | None:
        """The proved period of one heap's values."""
        raise NotImplementedError(
            f"no periodicity theorem covers the Grundy values of {self.ruleset.written()}; "
            "look at grundy_table"
        )

    def arithmetic_period(self, limit: int) -> ArithmeticPeriod | None:
        """The proved period and saltus of one heap's values."""
        raise NotImplementedError(
            f"no theorem covers an arithmetic period of {self.ruleset.written()}; look at "
            "grundy_table, or use a Subtraction, Octal or TakeAndBreak game in normal play"
        )

    def genus(self, position: Position) -> Genus:
        """The genus of a sum of heaps."""
        raise self._no_heap_game("a genus")

    def misere_quotient(self, up_to: int | None) -> MisereQuotient | None:
        """The quotient of the heaps up to a size, or the whole game's."""
        raise self._no_heap_game("a misère quotient")

    def _no_heap_game(self, wanted: str) -> NotImplementedError:
        return NotImplementedError(
            f"only a heap game has {wanted}, and {self.ruleset.written()} is none; "
            "make the game with misere=True, and ask for its winner or its grundy value"
        )

    def why_not_compiled(self, piles: int | None) -> str | None:
        """Why a user's function is not run in C; None if it is, or if there is none."""
        return None

    def state(self) -> State:
        """What has been computed. It is stored, so its names and arrays keep their meaning."""
        return self.search.state()

    def restore(self, state: State) -> None:
        """Take a `state` of equal rules, in a new solver; a ValueError if it is malformed."""
        self.search.restore(state)
