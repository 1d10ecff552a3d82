"""The losing piles of every split variant, in closed form. docs/mathematics.md proves it."""

from collections.abc import Iterator
from typing import NamedTuple

from ..._base.arguments import length
from .ruleset import SplitRules


class SmallerParts(NamedTuple):
    """Smaller parts of splits: those of `first`, and the same again `step` on, `repeats` in all."""

    first: range
    repeats: int = 1
    step: int = 0

    @property
    def size(self) -> int:
        """How many there are."""
        return length(self.first) * self.repeats

    @property
    def largest(self) -> int:
        """The last of them."""
        return self.first[-1] + (self.repeats - 1) * self.step

    def each(self) -> Iterator[int]:
        """All of them."""
        return (part + n * self.step for n in range(self.repeats) for part in self.first)


class LosingRuns:
    """The piles that have no winning split: all up to `top`, then min_part in every `period`."""

    def __init__(self, ruleset: SplitRules) -> None:
        self._ruleset, self._least = ruleset, ruleset.min_part
        self.top = ruleset.splittable - 1 + ruleset.misere * ruleset.min_part
        self.period = self.top + ruleset.min_part
        self._second = 2 * self.top + 1 - ruleset.unequal

    def includes(self, pile: int) -> bool:
        """Whether a pile is losing."""
        second = self._second
        return pile <= self.top or (pile >= second and (pile - second) % self.period < self._least)

    def winning_parts(self, pile: int) -> list[SmallerParts]:
        """The smaller part of each winning split."""
        if self.includes(pile):
            return []
        largest = self._ruleset.parts(pile).stop - 1
        if self._ruleset.misere:  # a split that ends the game loses
            largest = min(largest, pile - self._ruleset.splittable)
        last = self._run_before(largest)
        found = [
            SmallerParts(parts) for run in {0, last} for parts in self._in_run(pile, run, largest)
        ]
        if last > 1:  # the runs between those two are all alike
            found += [
                SmallerParts(p, last - 1, self.period) for p in self._in_run(pile, 1, largest)
            ]
        return found

    def _run_before(self, pile: int) -> int:
        """The number of the last run that starts at this pile or below it."""
        return max(0, (pile - self._second) // self.period + 1)

    def _run(self, number: int) -> range:
        start = self._second + (number - 1) * self.period
        return range(start, start + self._least) if number else range(self._least, self.top + 1)

    def _in_run(self, pile: int, number: int, largest: int) -> Iterator[range]:
        """The parts in one run whose other part is losing too."""
        run = self._run(number)
        last = self._run_before(pile - run.start)
        for other in map(self._run, range(max(0, last - 1), last + 1)):
            start = max(run.start, pile - other[-1])
            if parts := range(start, min(run[-1], pile - other.start, largest) + 1):
                yield parts
