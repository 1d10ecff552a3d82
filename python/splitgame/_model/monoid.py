"""A misère quotient as numbers: its products, and the element of each heap."""

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .periods import Periodicity


class Monoid(NamedTuple):
    """A verified quotient. Its identity is 0."""

    products: bytes  # a square of 32-bit elements
    lost: bytes
    elements: NDArray[np.uint32]  # of each heap from 0
    period: Periodicity | None = None  # of those elements, which makes it the whole game's

    @property
    def table(self) -> NDArray[np.uint32]:
        """The products."""
        return np.frombuffer(self.products, np.uint32).reshape(len(self.lost), -1)

    def covers(self, heap: int) -> bool:
        """Whether it has an element for that heap."""
        return self.period is not None or heap < len(self.elements)

    def element(self, heaps: Iterable[int]) -> int:
        """The element of a sum."""
        products, order, total = memoryview(self.products).cast("I"), len(self.lost), 0
        for heap in heaps:
            own = self.elements.item(self.period.reduce(heap) if self.period else heap)
            total = products[total * order + own]
        return total

    def is_lost(self, heaps: Iterable[int]) -> bool:
        """Whether the player to move loses a sum."""
        return bool(self.lost[self.element(heaps)])


def generated(table: NDArray[Any], generators: Iterable[int]) -> NDArray[np.bool_]:
    """Which elements are products of the generators."""

    def with_powers(members: NDArray[np.bool_], generator: int) -> NDArray[np.bool_]:
        while not members[multiples := table[generator, members]].all():
            members[multiples] = True
        return members

    return functools.reduce(with_powers, generators, np.arange(len(table)) == 0)
