"""Lower bounds on the positions that the search of a heap game meets."""

import functools

from ..._base.arguments import Position
from .digits import LEAVE_ONE, LEAVE_TWO, DigitRules

# Positions of fewer tokens are soon searched, and the partitions of more pass any limit.
_FEWEST_COUNTED, _MOST_COUNTED = 50, 400


class SearchSize:
    """Lower bounds on the positions that the search meets, in a game whose digits say all."""

    def __init__(self, ruleset: DigitRules) -> None:
        self._ruleset = ruleset
        takes = list(ruleset.takes_up_to(_MOST_COUNTED))
        self._whole = [take.amount for take in takes if take.digit & LEAVE_ONE]
        self._cost = next((take.amount for take in takes if take.digit & LEAVE_TWO), None)

    def of(self, heaps: Position) -> int:
        """From these heaps, which are live and descend."""
        fewest = lined_up = 1
        for count, heap in enumerate(heaps[:64] if self._whole else (), 1):
            # Each heap can be lowered on its own, and at most count! of those positions are alike.
            lined_up = lined_up * max(1, (heap - 1) // self._whole[0]) // count
            fewest = max(fewest, lined_up)
        if self._cost is None or self._ruleset.unequal or sum(heaps) < _FEWEST_COUNTED:
            return fewest
        spare = self._spare
        if spare is None:
            return fewest
        for part, sets in self._sets_of_parts:
            # The parts are packed into one heap after another, which loses less than one in each.
            room = heaps[0] + self._cost - spare
            room += sum(max(0, heap + 1 - spare - part) for heap in heaps[1:64])
            if part + spare <= heaps[0]:
                fewest = max(fewest, sets[min(room, _MOST_COUNTED)])
        return fewest

    @functools.cached_property
    def _live(self) -> Position:
        return self._ruleset.live(tuple(range(1, _MOST_COUNTED)))

    @functools.cached_property
    def _spare(self) -> int | None:
        """So many tokens or more can be taken, or split off in parts that have no move."""
        dead = set(range(1, _MOST_COUNTED)).difference(self._live)
        wastes = {*self._whole, *(part + (self._cost or 0) for part in dead)}
        wasted = [True]
        for amount in range(1, _MOST_COUNTED):
            wasted.append(any(wasted[amount - waste] for waste in wastes if waste <= amount))
        spare = _MOST_COUNTED - [*reversed(wasted), False].index(False)
        return spare if spare <= _MOST_COUNTED // 2 else None

    @functools.cached_property
    def _sets_of_parts(self) -> list[tuple[int, list[int]]]:
        """For each largest part, the sets of parts that use at most so many tokens, with takes."""
        found, sets = [], [1] * (_MOST_COUNTED + 1)
        for part in self._live[:_FEWEST_COUNTED]:
            tokens = part + (self._cost or 0)
            for used in range(tokens, len(sets)):
                sets[used] += sets[used - tokens]
            found.append((part, sets.copy()))
        return found
