"""The rules of heap games, as the core reads them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# No heap that the core sees is this large, so larger takes are all alike to it.
NEVER_TAKEN = 2**62


class PackedDigits(NamedTuple):
    """The takes of an octal game, each with its digit."""

    takes: bytes  # ascending, 64 bits each
    digits: bytes
    unequal: bool
    misere: bool


class PackedCode(NamedTuple):
    """A take-and-break code; codes.h has the layout."""

    ways: bytes
    columns: int
    repeating: int
    misere: bool

    @property
    def table(self) -> NDArray[np.uint8]:
        """The ways, by take and by number of parts."""
        return np.frombuffer(self.ways, np.uint8).reshape(-1, self.columns)
