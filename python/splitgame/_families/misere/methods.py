"""What every heap game can be asked about misère play: a genus, and its quotient."""

import functools
from typing import TypeVar

from ..._base.arguments import Position
from ..._base.settings import require_positions
from ..._base.work import State, part_of, prefixed
from ..._model.heaps import HeapRules
from ..._results.genus import Genus
from ..._results.quotient import MisereQuotient
from ..._solving.solver import Solver
from .genera import Genera, of_nim_heaps
from .quotients import Moves, Quotients

_Rules_co = TypeVar("_Rules_co", bound=HeapRules, covariant=True)

# What the search for a complete quotient may take: some seconds.
_COMPLETING_STEPS = 3_000_000_000


class HeapTheory(Solver[_Rules_co]):
    """It works from the ruleset's `remains`, whichever way the game is played."""

    @functools.cached_property
    def _genera(self) -> Genera:
        return Genera(self.ruleset.remains)

    @functools.cached_property
    def quotients(self) -> Quotients:
        """The game's misère quotient, as far as it is known."""
        ruleset = self.ruleset
        return Quotients(Moves(ruleset.remains, ruleset.core_moves(), ruleset.reach))

    def catch_up(self) -> None:
        """A solver whose rules can change looks at them here, and then calls `forget_theory`."""

    def forget_theory(self) -> None:
        """Drop the genera and the quotient."""
        for name in ("_genera", "quotients"):
            vars(self).pop(name, None)

    def nim_size(self, heap: int) -> int | None:
        """The nim heap that a heap equals even in misère play, where theory gives it."""
        return None

    def genus(self, position: Position) -> Genus:
        self.catch_up()
        sizes = [size for heap in position if (size := self.nim_size(heap)) is not None]
        if len(sizes) == len(position):
            return Genus(*of_nim_heaps(sizes))
        least = max(self.ruleset.move_count(position), self.shortest_line(position))
        require_positions("the search for the genus", least)
        return Genus(*self._genera.of(position))

    def misere_quotient(self, up_to: int | None) -> MisereQuotient | None:
        self.catch_up()
        if up_to is not None:
            return MisereQuotient(self.ruleset.about(), self.quotients.up_to(up_to))
        monoid = self.quotients.complete(_COMPLETING_STEPS)
        return monoid and MisereQuotient(self.ruleset.about(), monoid)

    def state(self) -> State:
        used = "quotients" in vars(self)
        return super().state() | (prefixed("quotient", self.quotients.state()) if used else {})

    def restore(self, state: State) -> None:
        super().restore(state)
        if saved := part_of(state, "quotient"):
            self.quotients.restore(saved)
