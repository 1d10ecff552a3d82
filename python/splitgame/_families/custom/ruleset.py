"""Games whose moves a Python function lists."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..._base.arguments import Position, checked_piles, unpacked
from ..._base.listing import stopped_early
from ..._base.settings import settings
from ..._base.text import counted, show
from ..._functions.compiling.compiled import Compiled
from ..._functions.form import Form
from ..._functions.samples import called, sample_positions
from ..._functions.source import pile_count
from ..._model.ruleset import Call, Ruleset, Step
from ..._model.shape import Shape
from ..._proofs.legality import is_move
from .file import named_in_file

# Past this, a list of moves is worth refusing before it is begun.
_LARGE_PILE = 2**20


@dataclass(frozen=True)
class FunctionRules(Ruleset):
    """What the rules of a `CustomGame` and of a `HeapGame` share."""

    function: Callable[..., Iterable[Any]]
    given_name: str | None = None

    positional = ("function",)

    def name(self) -> str | None:
        return self.given_name

    def argument_text(self, value: Any) -> str:
        return str(getattr(value, "__name__", None) or repr(value))

    def call(self) -> Call:
        positional, keywords = super().call()
        return Call(positional, {key.removeprefix("given_"): x for key, x in keywords.items()})

    def listed(self, *piles: int) -> Iterable[object]:
        """What the function gives, unchecked."""
        try:
            result = self.function(*piles)
        except StopIteration as error:
            raise stopped_early("the moves function", piles) from error
        if not hasattr(result, "__iter__"):
            raise TypeError(
                f"from {show(piles)} the moves function returned {show(result)}; "
                "it must yield positions, or return a list of them ([] if there is no move)"
            )
        return result

    @functools.cached_property
    def _readings(self) -> dict[int | None, Compiled]:
        return {}

    def compiled(self, piles: int | None) -> Compiled:
        """The function as it now is, for so many piles; or with None, for one heap."""
        reading = self._readings.get(piles)
        if reading is None or not reading.is_current():
            reading = Compiled(self.function, self.options, piles, self.shape.min_pile)
            self._readings[piles] = reading
        return reading

    def least_moves(self, piles: int | None, position: Position) -> int:
        """At least this many moves exist, by the form's loops."""
        if not settings.compile or max(position, default=0) < _LARGE_PILE:
            return 0
        return self.compiled(piles).least_moves(position)


@dataclass(frozen=True, kw_only=True)
class CustomRules(FunctionRules):
    """The rules of a `CustomGame`."""

    min_pile: int = 0
    given_piles: int | None = None  # unless the function's parameters say the same
    symmetric: bool = False

    label = "CustomGame"
    spelling = "rules.py:name"

    @classmethod
    def parse(cls, text: str) -> Any:
        """A function or a game in a file of the user's, which is run."""
        found = named_in_file(text)
        return found if found is None or isinstance(found, Ruleset) else cls(found)

    @functools.cached_property
    def shape(self) -> Shape:
        """Where the number of piles is open, even none will do: that is for the function to say."""
        piles = self.given_piles or pile_count(self.function) or None
        return Shape(self.label, piles, self.min_pile, may_be_empty=piles is None)

    def move_rule(self) -> str:
        return f"The moves are those that {self.argument_text(self.function)} gives."

    def options(self, position: Position) -> Iterator[Position]:
        return (self.checked(position, move) for move in self.listed(*position))

    def canonical(self, position: Position) -> Position:
        return tuple(sorted(position)) if self.symmetric else position

    def describe(self, position: Position, move: Position) -> Step | None:
        legal = is_move(self.form, self.min_pile, position, move)
        if legal is None:
            return super().describe(position, move)
        return Step(move, f"move to {show(move)}") if legal else None

    def move_count(self, position: Position) -> int:
        return self.least_moves(len(position), position)

    def form(self, piles: int) -> Form:
        """The function's form as it now is; UnreadableError if it has none."""
        return self.compiled(piles).trusted_form()

    def checked(self, position: Position, move: object) -> Position:
        """A move that the function gave, as a position."""
        if type(move) is tuple and set(map(type, move)) == {int} and min(move) >= self.min_pile:
            return move
        try:
            return checked_piles(unpacked((move,)), "pile", self.min_pile)
        except (TypeError, ValueError) as error:
            raise type(error)(
                f"from {show(position)} the moves function gave {show(move)}, "
                f"which is no position: {error}"
            ) from None

    def listed(self, *piles: int) -> Iterable[object]:
        count = self.shape.piles
        if count and len(piles) != count:
            mend = "keep a pile that is used up as 0"
            if count == 1:
                mend = "if a move breaks one heap into several, or leaves none, use HeapGame"
            raise TypeError(
                f"the moves function takes {counted(count, 'pile')}, but it gave a move to "
                f"{show(piles)}, which has {len(piles)}; {mend}"
            )
        return super().listed(*piles)

    @functools.cached_property
    def _symmetric_for(self) -> set[int]:
        return set()

    def check_symmetry(self, piles: int) -> None:
        """Raise ValueError if small positions refute `symmetric`."""
        if not self.symmetric or piles in self._symmetric_for or piles < 2:
            return

        @functools.cache
        def moves_of(position: Position) -> set[Position] | None:
            moves = called(self.options, position)
            return None if moves is None else set(map(self.canonical, moves))

        for position in sample_positions(piles, self.min_pile):
            # A swap and a turn give every order.
            for other in ((position[1], position[0], *position[2:]), (*position[1:], position[0])):
                own, others = moves_of(position), moves_of(other)
                if own is not None and others is not None and own != others:
                    move = min(own ^ others)
                    has, lacks = (position, other) if move in own else (other, position)
                    raise ValueError(
                        f"symmetric=True is wrong: {show(has)} has a move to {show(move)}, in some "
                        f"order, but {show(lacks)} has none; leave symmetric out"
                    )
        self._symmetric_for.add(piles)
