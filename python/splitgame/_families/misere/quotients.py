"""A game's misère quotient, a heap at a time.

Most heaps play like an element that is already there, and the verifier finds which. For any other
the quotient is derived afresh, and the verifier goes through all the heaps again.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base import budgets
from ..._base.arguments import Axes
from ..._base.errors import LimitError
from ..._base.progress import Progress
from ..._base.settings import require_bytes, require_positions
from ..._base.text import show
from ..._base.work import BudgetSpentError, State, run, saved_array, spend
from ..._model.heaps import HeapRules
from ..._model.monoid import Monoid, generated
from ..._model.periods import Periodicity, next_look, proved, repeat_in
from ..._solving.tables import by_blocks, filled, new_grid
from .forms import Forms

_WHAT = "the misère quotient"


def win_table(monoid: Monoid, axes: Axes) -> NDArray[Any]:
    """Who wins each position of a window."""

    def places(heaps: range) -> Any:
        return (
            monoid.period.fold(heaps)[1]
            if monoid.period
            else slice(heaps.start, heaps.stop, heaps.step)
        )

    def fill(block: Axes) -> NDArray[Any]:
        every = np.concatenate([monoid.elements[places(axis)] for axis in block])
        grid = new_grid("win", tuple(range(len(axis)) for axis in block))
        return filled(partial(_core.monoid_table, (monoid.products, monoid.lost, every)), grid)

    return by_blocks(fill, axes, 32)


class _Verified:
    """One monoid, and the heaps for whose sums it is known to name the winner."""

    def __init__(self, ruleset: HeapRules, products: bytes, lost: bytes) -> None:
        self._ruleset, self._products, self._lost = ruleset, products, lost
        self._in_core = ruleset.core_moves()
        self._verifier = _core.verifier_new()
        self._elements: NDArray[np.uint32] = np.zeros(64, np.uint32)
        # Heaps whose moves leave the same elements have the same element.
        self._by_moves = {bytes(len(lost)): 0}
        self.count = 1

    def monoid(self, count: int | None = None, period: Periodicity | None = None) -> Monoid:
        """The monoid, with the heaps below `count`, or all."""
        return Monoid(self._products, self._lost, self._elements[: count or self.count], period)

    def take_in(self, wanted: int | None) -> bool:
        """Give the next heap its element, which must be `wanted` unless that is None."""
        own = self._products, self._lost, self._elements[: self.count]
        is_move = self._move_elements(own)
        element = self._by_moves.get(bytes(is_move))
        if element is None:
            first, stop = (0, len(self._lost)) if wanted is None else (wanted, wanted + 1)
            require_bytes(_WHAT, len(self._lost) * len(self._by_moves))
            task = partial(_core.verifier_place, self._verifier, own, is_move, first, stop)
            if (element := run(task, "a heap's element")) == stop:
                return False
            self._by_moves[bytes(is_move)] = element
            spend(len(self._lost) ** 2)  # `run` charges only for whole slices
        if self.count == len(self._elements):
            require_bytes(_WHAT, 12 * self.count)
            self._elements = np.pad(self._elements, (0, self.count))
        self._elements[self.count] = element
        self.count += 1
        return wanted in (None, element)

    def _move_elements(self, own: tuple[bytes, bytes, NDArray[np.uint32]]) -> bytearray:
        is_move, steps = bytearray(len(self._lost)), budgets.QUOTIENT_HEAP
        if in_core := self._in_core:
            task = partial(_core.move_elements, own, in_core(self.count), is_move)
            steps += budgets.QUOTIENT_MOVE * run(task, "the list of moves")
        else:
            monoid = self.monoid()
            for count, left in enumerate(self._ruleset.remains(self.count), 1):
                is_move[monoid.element(left)] = True
                steps += budgets.CHECKED_MOVE // 3
                require_positions("the list of moves", count)
        spend(steps)
        return is_move


def _verified(ruleset: HeapRules, claim: Monoid) -> _Verified:
    checked = _Verified(ruleset, claim.products, claim.lost)
    wanted = claim.elements.tolist()
    if claim.lost[0] or wanted[0] or not all(checked.take_in(own) for own in wanted[1:]):
        raise ValueError(f"{_WHAT} is malformed: it names the wrong winner for some sum")
    return checked


class Quotients:
    """Extends one game's quotient as far as it is asked to, until it is proved complete."""

    def __init__(self, ruleset: HeapRules, *, plain: bool = False) -> None:
        """With `plain`, the quotient is derived afresh at every heap."""
        self._ruleset, self._plain = ruleset, plain
        self._known = _Verified(ruleset, bytes(4), bytes(1))
        self.has_theorem = ruleset.reach(Periodicity(0, 1)) is not None
        self._grew_at = 0
        self._period: Periodicity | None = None
        self._forget_sums()

    def _forget_sums(self) -> None:
        self._forms, self._solver = Forms(self._ruleset.remains), _core.quotient_new()

    def at_hand(self, heap: int) -> Monoid | None:
        """A quotient that covers the heap, if one is known."""
        monoid = self._known.monoid(period=self._period)
        return monoid if monoid.covers(heap) else None

    @property
    def count(self) -> int:
        """How many heaps have their element."""
        return self._known.count

    def up_to(self, heap: int) -> Monoid:
        """The quotient of just the heaps up to this one."""
        if not self.has_theorem:
            require_positions(_WHAT, heap)
        if heap < self._grew_at and not (self._period and self._period.through <= heap):
            return Quotients(self._ruleset, plain=self._plain).up_to(heap)
        self.extend(heap)
        period = self._period
        if period and period.through <= heap:
            return self._known.monoid(period.end, period)
        return self._known.monoid(heap + 1)

    def extend(self, heap: int) -> None:
        """Give elements to the heaps up to this one, or prove that they repeat."""
        with Progress(_WHAT, heap + 1) as progress:
            while not self._period and self._known.count <= heap:
                stop = min(heap + 1, next_look(self._known.count))
                while self._known.count < stop:
                    if self._plain or not self._known.take_in(None):
                        self._grow(self._known.count)
                    progress.update(self._known.count)
                self._look()
        self._look()

    def _look(self) -> None:
        if not self._period:
            terms = self._known.monoid().elements
            self._period = proved(
                repeat_in(terms, len(terms) // 2), self._ruleset.reach, len(terms)
            )

    def _grow(self, heap: int) -> None:
        what = f"{_WHAT} of the heaps up to {show(heap)}, which may be infinite,"
        try:
            forms = [self._forms.of(smaller) for smaller in range(heap + 1)]
            if max(forms) > _core.MOST_LEVELS:
                raise LimitError(
                    f"{_WHAT} grows at heap {show(heap)}, and the heaps up to there are of more "
                    f"than the {_core.MOST_LEVELS:,} kinds that it can be derived from"
                )
            task = partial(_core.quotient_derive, self._solver, *self._forms.packed(max(forms) + 1))
            products, lost, elements = run(task, what)
        except (LimitError, BudgetSpentError):
            self._forget_sums()
            raise
        claim = Monoid(products, lost, np.frombuffer(elements, np.uint32)[forms])
        self._known, self._grew_at = _verified(self._ruleset, claim), heap

    def state(self) -> State:
        """The monoid, and the element of each heap so far."""
        monoid = self._known.monoid()
        narrow = np.min_scalar_type(len(monoid.lost))
        return {
            "products": monoid.table.astype(narrow),
            "lost": np.frombuffer(monoid.lost, np.bool_),
            "elements": monoid.elements.astype(narrow),
        }

    def restore(self, state: State) -> None:
        """Take a `state`, in a new solver, once it is shown to be this game's quotient."""
        table = saved_array(state, "products", np.unsignedinteger, 2)
        lost = saved_array(state, "lost", np.bool_)
        elements = saved_array(state, "elements", np.unsignedinteger)
        if not _is_reduced_monoid(table, lost, elements):
            raise ValueError("the saved work is malformed: the misère quotient is not one")
        claim = Monoid(
            table.astype(np.uint32).tobytes(), lost.tobytes(), elements.astype(np.uint32)
        )
        self._known = _verified(self._ruleset, claim)
        self._grew_at = len(elements) - 1  # for all that is known
        self._look()


def _is_reduced_monoid(
    table: NDArray[Any], lost: NDArray[np.bool_], elements: NDArray[Any]
) -> bool:
    """Whether the elements generate a commutative monoid in which no two play alike."""
    order = len(lost)
    if table.shape != (order, order) or not (order and elements.size):
        return False
    generators = np.unique(elements).tolist()
    return (
        max(table.max(), generators[-1]) < order
        and np.array_equal(table[0], np.arange(order))
        and np.array_equal(table, table.T)
        and bool(generated(table, generators).all())
        # Light's test: it is associative if it is so with each generator in the middle.
        and all(np.array_equal(table[table[own]], table[:, table[own]]) for own in generators)
        and len({row.tobytes() for row in lost[table]}) == order
    )
