"""A game's misère quotient, a heap at a time.

Most heaps play like an element that is already there, and the verifier finds which. For any other
the quotient is derived afresh, and the verifier goes through all the heaps again.
"""

import functools
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Axes
from ..._base.errors import LimitError
from ..._base.progress import Progress
from ..._base.settings import require_bytes, require_positions, settings
from ..._base.text import show
from ..._base.work import Budget, BudgetSpentError, State, run, saved_array
from ..._model.patterns import Guess, Pattern, Theorem, as_slice, next_look, proved, repeat_in
from ..._model.sequence import Code, HeapRule
from ..._solving.tables import by_blocks, filled, new_grid
from .forms import Forms, RemainsOf

_WHAT = "the misère quotient"
_ENDLESS = 2**62
_STEPS_A_HEAP, _STEPS_A_MOVE, _STEPS_A_LISTED_MOVE = 20_000, 4, 1000


class Moves(NamedTuple):
    """Where a quotient gets a game's moves."""

    remains: RemainsOf
    in_core: Callable[[int], HeapRule | Code] | None  # the same up to a heap, for the core to list
    theorem: Theorem


class Monoid(NamedTuple):
    """A verified quotient. Its identity is 0."""

    products: bytes  # a square of 32-bit elements
    lost: bytes
    elements: NDArray[np.uint32]  # of each heap from 0
    pattern: Pattern | None = None  # of those elements, which makes it the whole game's

    @property
    def table(self) -> NDArray[np.uint32]:
        """The products."""
        return np.frombuffer(self.products, np.uint32).reshape(len(self.lost), -1)

    def covers(self, heap: int) -> bool:
        """Whether it has an element for that heap."""
        return self.pattern is not None or heap < len(self.elements)

    def element(self, heaps: Iterable[int]) -> int:
        """The element of a sum."""
        products, order, total = memoryview(self.products).cast("I"), len(self.lost), 0
        for heap in heaps:
            own = self.elements.item(self.pattern.fold(heap)[1] if self.pattern else heap)
            total = products[total * order + own]
        return total

    def is_lost(self, heaps: Iterable[int]) -> bool:
        """Whether the player to move loses a sum."""
        return bool(self.lost[self.element(heaps)])

    def _elements_of(self, heaps: range) -> NDArray[np.uint32]:
        return self.elements[self.pattern.fold_all(heaps)[1] if self.pattern else as_slice(heaps)]

    def win_table(self, axes: Axes) -> NDArray[Any]:
        """Who wins each position of a window."""

        def fill(block: Axes) -> NDArray[Any]:
            every = np.concatenate([self._elements_of(axis) for axis in block])
            grid = new_grid("win", tuple(range(len(axis)) for axis in block))
            return filled(partial(_core.monoid_table, (self.products, self.lost, every)), grid)

        return by_blocks(fill, axes, 32)


class _Verified:
    """One monoid, and the heaps for whose sums it is known to name the winner."""

    def __init__(self, moves: Moves, products: bytes, lost: bytes) -> None:
        self._moves, self._products, self._lost = moves, products, lost
        self._verifier = _core.verifier_new()
        self._elements: NDArray[np.uint32] = np.zeros(64, np.uint32)
        # Heaps whose moves leave the same elements have the same element.
        self._by_moves = {bytes(len(lost)): 0}
        self.count = 1

    def monoid(self, count: int | None = None, pattern: Pattern | None = None) -> Monoid:
        """The monoid, with the heaps below `count`, or all."""
        return Monoid(self._products, self._lost, self._elements[: count or self.count], pattern)

    def take_in(self, wanted: int | None, budget: Budget | None) -> bool:
        """Give the next heap its element, which must be `wanted` unless that is None."""
        own = self._products, self._lost, self._elements[: self.count]
        is_move = self._move_elements(own, budget)
        element = self._by_moves.get(bytes(is_move))
        if element is None:
            first, stop = (0, len(self._lost)) if wanted is None else (wanted, wanted + 1)
            require_bytes(_WHAT, len(self._lost) * len(self._by_moves))
            task = partial(_core.verifier_place, self._verifier, own, is_move, first, stop)
            if (element := run(task, "a heap's element", budget=budget)) == stop:
                return False
            self._by_moves[bytes(is_move)] = element
            if budget:  # `run` charges only for whole slices
                budget.spend(len(self._lost) ** 2)
        if self.count == len(self._elements):
            require_bytes(_WHAT, 12 * self.count)
            self._elements = np.pad(self._elements, (0, self.count))
        self._elements[self.count] = element
        self.count += 1
        return wanted in (None, element)

    def _move_elements(
        self, own: tuple[bytes, bytes, NDArray[np.uint32]], budget: Budget | None
    ) -> bytearray:
        is_move, steps = bytearray(len(self._lost)), _STEPS_A_HEAP
        if in_core := self._moves.in_core:
            task = partial(_core.move_elements, own, in_core(self.count), is_move)
            steps += _STEPS_A_MOVE * run(task, "the list of moves", budget=budget)
        else:
            monoid = self.monoid()
            for count, left in enumerate(self._moves.remains(self.count), 1):
                is_move[monoid.element(left)] = True
                steps += _STEPS_A_LISTED_MOVE
                require_positions("the list of moves", count)
        if budget:
            budget.spend(steps)
        return is_move


def _verified(moves: Moves, claim: Monoid, budget: Budget | None = None) -> _Verified:
    checked = _Verified(moves, claim.products, claim.lost)
    wanted = claim.elements.tolist()
    if claim.lost[0] or wanted[0] or not all(checked.take_in(own, budget) for own in wanted[1:]):
        raise ValueError(f"{_WHAT} is malformed: it names the wrong winner for some sum")
    return checked


class Quotients:
    """Extends one game's quotient as far as it is asked to, until it is proved complete."""

    def __init__(self, moves: Moves, *, plain: bool = False) -> None:
        """With `plain`, the quotient is derived afresh at every heap."""
        self._moves, self._plain = moves, plain
        self._lock = threading.RLock()
        self._known = _Verified(moves, bytes(4), bytes(1))
        self._has_theorem = moves.theorem(Guess(0, 1)) is not None
        self._grew_at = 0
        self._pattern: Pattern | None = None
        self._gave_up_at: dict[tuple[int, int, int], int] = {}  # by the steps and the limits
        self._forget_sums()

    def _forget_sums(self) -> None:
        self._forms, self._solver = Forms(self._moves.remains), _core.quotient_new()

    def at_hand(self, heap: int) -> Monoid | None:
        """A quotient that covers the heap, if one is known."""
        with self._lock:
            monoid = self._known.monoid(pattern=self._pattern)
        return monoid if monoid.covers(heap) else None

    def covering(self, heap: int, steps: int) -> Monoid | None:
        """A quotient that covers the heap, if so many steps find one within the limits.

        Steps that fail are not spent again.
        """
        if not self._has_theorem and heap * _STEPS_A_HEAP > steps:
            return self.at_hand(heap)
        with self._lock:
            budget, terms = Budget(steps), (steps, settings.max_positions, settings.max_bytes)
            if self._gave_up_at.get(terms, 0) < self._known.count:
                try:
                    self._extend(heap, budget)
                except (BudgetSpentError, LimitError) as error:
                    if isinstance(error, BudgetSpentError) and budget.steps > 0:
                        raise  # it was an outer budget
                    self._gave_up_at[terms] = self._known.count
                    self._forget_sums()
            return self.at_hand(heap)

    def complete(self, steps: int) -> Monoid | None:
        """The whole game's quotient, if so many steps prove it."""
        found = self._has_theorem and self.covering(_ENDLESS, steps)
        return self.up_to(_ENDLESS) if found else None

    def up_to(self, heap: int) -> Monoid:
        """The quotient of just the heaps up to this one."""
        if not self._has_theorem:
            require_positions(_WHAT, heap)
        with self._lock:
            if heap < self._grew_at and not (self._pattern and self._pattern.through <= heap):
                return Quotients(self._moves, plain=self._plain).up_to(heap)
            self._extend(heap, None)
            pattern = self._pattern
            if pattern and pattern.through <= heap:
                return self._known.monoid(pattern.end, pattern)
            return self._known.monoid(heap + 1)

    def _extend(self, heap: int, budget: Budget | None) -> None:
        with Progress(_WHAT, heap + 1) as progress:
            while not self._pattern and self._known.count <= heap:
                stop = min(heap + 1, next_look(self._known.count))
                while self._known.count < stop:
                    if self._plain or not self._known.take_in(None, budget):
                        self._grow(self._known.count, budget)
                    progress.update(self._known.count)
                self._look()
        self._look()

    def _look(self) -> None:
        if not self._pattern:
            terms = self._known.monoid().elements
            self._pattern = proved(
                repeat_in(terms, len(terms) // 2), self._moves.theorem, len(terms)
            )

    def _grow(self, heap: int, budget: Budget | None) -> None:
        what = f"{_WHAT} of the heaps up to {show(heap)}, which may be infinite,"
        try:
            forms = [self._forms.of(smaller, budget) for smaller in range(heap + 1)]
            if max(forms) > _core.MOST_LEVELS:
                raise LimitError(
                    f"{_WHAT} grows at heap {show(heap)}, and the heaps up to there are of more "
                    f"than the {_core.MOST_LEVELS:,} kinds that it can be derived from"
                )
            task = partial(_core.quotient_derive, self._solver, *self._forms.packed(max(forms) + 1))
            products, lost, elements = run(task, what, budget=budget)
        except LimitError:
            self._forget_sums()
            raise
        claim = Monoid(products, lost, np.frombuffer(elements, np.uint32)[forms])
        self._known, self._grew_at = _verified(self._moves, claim, budget), heap

    def state(self) -> State:
        """The monoid, and the element of each heap so far."""
        with self._lock:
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
        with self._lock:
            self._known = _verified(self._moves, claim)
            self._grew_at = len(elements) - 1  # for all that is known
            self._look()


def generated(table: NDArray[Any], generators: Iterable[int]) -> NDArray[np.bool_]:
    """Which elements are products of the generators."""

    def with_powers(members: NDArray[np.bool_], generator: int) -> NDArray[np.bool_]:
        while not members[multiples := table[generator, members]].all():
            members[multiples] = True
        return members

    return functools.reduce(with_powers, generators, np.arange(len(table)) == 0)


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
