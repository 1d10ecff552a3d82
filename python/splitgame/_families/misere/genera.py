"""The genus of a game's positions, by the core's search."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ... import _core
from ..._base.errors import LimitError
from ..._base.work import run
from ..._model.nim_sums import nim_sum, nim_value
from .forms import Forms, RemainsOf, simplified


class Symbol(NamedTuple):
    """A genus, and whether its position is tame."""

    value: int
    misere_values: tuple[int, ...]  # the last two repeat for ever
    tame: bool


class Genera:
    """One game's memo of positions whose genus is known."""

    def __init__(self, remains: RemainsOf) -> None:
        self._remains = remains
        self._forget()

    def _forget(self) -> None:
        self._forms, self._solver, self._fresh = Forms(self._remains), _core.genera_new(), True

    def of(self, heaps: tuple[int, ...]) -> Symbol:
        """The genus of a sum of heaps."""
        fresh, self._fresh = self._fresh, False
        try:
            parts = np.array(simplified(map(self._forms.of, heaps)), np.uint32).tobytes()
            task = partial(_core.genera_solve, self._solver, *self._forms.packed(), parts)
            value, words, tame = run(task, "the search for the genus")
        except LimitError:
            # Earlier searches must not use up the limit of this one, or the next.
            self._forget()
            if fresh:
                raise
            return self.of(heaps)
        return Symbol(value, tuple(np.frombuffer(words, np.uint32).tolist()), tame)


def of_nim_heaps(sizes: Sequence[int]) -> Symbol:
    """The genus of a position of Nim: its misère values beside more and more heaps of 2."""
    values = [nim_value([*sizes, *[2] * twos], misere=True) for twos in range(3)]
    return Symbol(nim_sum(sizes), tuple(values[: 2 + (values[0] != values[2])]), True)
