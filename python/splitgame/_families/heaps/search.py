"""Where XOR fails: the core searches a built-in heap game, or fills a box of its positions."""

import math
from collections import Counter
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes, Kind, Position
from ..._base.errors import LimitError
from ..._base.listing import INT32_LIMIT
from ..._base.settings import require_positions, settings
from ..._base.text import show
from ..._base.work import State
from ..._model.method import ALL_KINDS, BY_CELLS, Declined, Method
from ..._model.packed import NEVER_TAKEN
from ..._solving.search import Search, Solution
from . import tables
from .digits import DigitRules
from .search_size import SearchSize


class ByBox(Method):
    """Tables of a game that never splits, by the recurrence over every smaller position."""

    tables = ALL_KINDS

    def __init__(self, ruleset: DigitRules) -> None:
        self._ruleset = ruleset

    def table(self, corner: Position, kind: Kind, axes: Axes) -> NDArray[Any] | Declined:
        if max(corner) >= INT32_LIMIT or not tables.box_pays(kind, axes):
            return Declined("the box from (0, 0, ...) is far larger than the table")
        return tables.box_table(self._ruleset.packed(max(corner)), kind, axes)


class HeapSearch(Method):
    """The search, in which the core makes the moves itself.

    With `tries_every_part`, it may try each smaller number between two of a heap's moves.
    """

    tables = ALL_KINDS

    def __init__(self, ruleset: DigitRules, tries_every_part: bool = False) -> None:
        self._ruleset, self._tries_every_part = ruleset, tries_every_part
        self._moves_for, self.search = ruleset.core_moves(), Search(ruleset.misere)

    @cached_property
    def _size(self) -> SearchSize:
        return SearchSize(self._ruleset)

    def _live(self, position: Position) -> Position:
        return tuple(sorted(self._ruleset.live(position), reverse=True))

    def least_positions(self, position: Position) -> int:
        ruleset = self._ruleset
        if self._tries_every_part and max(position) > settings.max_positions:
            return int(max(position))
        heaps = self._live(position)
        # Play can use up any choice of the heaps, and each choice leaves another position.
        choices = math.prod(count + 1 for count in Counter(heaps).values())
        least = max(choices, ruleset.fewest_moves(heaps))
        if least <= settings.max_positions:
            least = max(least, ruleset.move_count(heaps))
        if least <= settings.max_positions and ruleset.digits_say_all:
            least = max(least, self._size.of(heaps))
        return least

    def shortest_line(self, position: Position) -> int:
        return self._ruleset.fewest_moves(position)

    def _solve(self, position: Position) -> Solution:
        heaps = self._live(position)
        if heaps and heaps[0] >= NEVER_TAKEN:
            raise LimitError(f"the search stops at heaps of 2**62, and {show(heaps[0])} is past it")
        return self.search.of_heaps(heaps, self._moves_for(max(heaps, default=0)))

    def outcome(self, position: Position) -> bool:
        return self._solve(position).value != 0

    def value(self, position: Position) -> int:
        return self._solve(position).value

    def remoteness(self, position: Position) -> int:
        return self._solve(position).remoteness

    def table(self, corner: Position, kind: Kind, axes: Axes) -> NDArray[Any] | Declined:
        parts = self._ruleset.parts_at_most(max(corner))
        if max(corner) >= INT32_LIMIT or (kind == "move" and len(axes) + parts > _core.MOST_PILES):
            return BY_CELLS
        require_positions("the search", self.least_positions(corner))
        return self.search.heap_table(self._moves_for(max(corner)), parts, kind, axes)

    def state(self) -> State:
        return self.search.state()

    def restore(self, state: State) -> None:
        self.search.restore(state)
