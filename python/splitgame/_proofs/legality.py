"""Whether a move is legal, from piles so large that their moves cannot be listed."""

from collections.abc import Callable
from functools import lru_cache

from .._base.arguments import Position
from .._functions.form import Form
from .discovery import attempt
from .heaps import side_by_side
from .proof import Prover

_LISTABLE = 2**9
_STEPS = 10**10


@lru_cache(maxsize=8)
def _prover(form: Form, min_pile: int) -> Prover | None:
    with attempt(_STEPS):
        try:
            return Prover(form, min_pile, misere=False)
        except ValueError:  # the function is wrong somewhere, and will say so itself if asked there
            return None
    return None


def is_move(
    form: Callable[[int], Form], min_pile: int, position: Position, move: Position
) -> bool | None:
    """Whether `form(piles)` has a move. None if the piles are small, or automata cannot tell."""
    if max(position, default=0) >= _LISTABLE:
        with attempt(_STEPS):
            if prover := _prover(form(len(position)), min_pile):
                fits = len(move) == len(position) and min(move) >= min_pile
                with prover.lock:
                    return fits and prover.plain.has(position, move)
    return None


def is_heap_move(form: Callable[[], Form], heap: int, left: int) -> bool | None:
    """The same, for a move that leaves one heap, or 0 for none."""
    return is_move(lambda heaps: side_by_side(form(), heaps), 0, (heap,), (left,))
