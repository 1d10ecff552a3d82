"""Heap games whose moves a Python function lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..._base.arguments import Position, checked_piles, unpacked
from ..._base.settings import settings
from ..._base.text import show
from ..._base.work import State, part_of, prefixed
from ..._functions.compiling.compiled import Compiled
from ..._functions.form import Form
from ..._model.heaps import HeapRules
from ..._proofs.legality import is_heap_move
from ..._solving.search import Search
from ..heaps.methods import HeapSolver, Remains, nim_sum
from .heap_values import RuleSequence
from .methods import Stopwatch, why_not_compiled
from .ruleset import FunctionRules


@dataclass(frozen=True)
class CustomHeapRules(FunctionRules, HeapRules):
    """The rules of a `HeapGame`."""

    label = "HeapGame"

    def move_rule(self) -> str:
        return f"A move replaces one heap by heaps that {self.argument_text(self.function)} gives."

    def remains(self, heap: int) -> Iterator[tuple[int, ...]]:
        for move in self.listed(heap) if heap else ():
            try:
                parts = checked_piles(unpacked((move,)), "heap", 0)
                if max(parts, default=0) >= heap:
                    raise ValueError(
                        "each heap that is left must be smaller; for other games use CustomGame"
                    )
            except (TypeError, ValueError) as error:
                raise type(error)(
                    f"from a heap of {show(heap)} the moves function gave {show(move)}: {error}"
                ) from None
            yield self.canonical(parts)

    def may_remain(self, heap: int, left: tuple[int, ...]) -> bool:
        legal = is_heap_move(self.form, heap, left[0]) if len(left) == 1 else None
        return super().may_remain(heap, left) if legal is None else legal

    def remains_count(self, heap: int) -> int:
        return self.least_moves(None, (heap,))

    def form(self) -> Form:
        """The function's form as it now is; UnreadableError if it has none."""
        return self.compiled(None).trusted_form()


def _timed(ruleset: CustomHeapRules, stopwatch: Stopwatch, heap: int) -> Iterator[tuple[int, ...]]:
    stopwatch.tick(None)
    return ruleset.remains(heap)


class CustomHeapSolver(HeapSolver[CustomHeapRules]):
    """A nim-sequence, from the compiled program where there is one."""

    def __init__(self, ruleset: CustomHeapRules) -> None:
        super().__init__(ruleset)
        self._remains = partial(_timed, ruleset, Stopwatch(ruleset))
        self._compiled: Compiled | None = None
        self._values = RuleSequence(self._remains)

    def why_not_compiled(self, piles: int | None) -> str | None:
        return why_not_compiled(self.ruleset, None)

    def _sequence(self) -> RuleSequence:
        compiled = self.ruleset.compiled(None) if settings.compile else None
        if compiled and compiled is not self._compiled:
            if self._compiled:  # the function has changed, so what was solved is another game's
                self.forget_theory()
                self._values, self.search = RuleSequence(self._remains), Search(self.ruleset.misere)
            self._compiled = compiled
        self._values.program = compiled.program if compiled and compiled.form else None
        return self._values

    def heap_value(self, heap: int) -> int:
        return self._sequence().at(heap)

    def heap_values(self, heaps: range) -> NDArray[np.int32]:
        return self._sequence().read(heaps)

    def values_of(self, position: Position) -> list[int] | None:
        sequence = self._sequence()
        return None if self.ruleset.misere else list(map(sequence.at, position))

    def remains_worth(self, heap: int, value: int) -> Iterator[Remains]:
        values = self._sequence().read(range(heap + 1)).tolist()
        for left in self.ruleset.remains(heap):
            if nim_sum([values[part] for part in left]) == value:
                yield Remains(left)

    def catch_up(self) -> None:
        self._sequence()

    def state(self) -> State:
        values = self._sequence().state()
        return super().state() | prefixed("values", values)

    def restore(self, state: State) -> None:
        super().restore(state)
        self._sequence().restore(part_of(state, "values"))
