"""Compares a program with the function that it was made from, and with that function's form."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..._base.arguments import Position
from ..._base.text import show
from ..evaluate import FailedError, NoPassesLeftError, Passes, moves
from ..form import Form, UnreadableError
from ..probes import passes_at
from ..programs import Lister, Program
from ..samples import called, sample_positions

Options = Callable[[Position], Iterable[Position]]

_SAMPLED_NUMBERS = 1000  # listed, at all the small positions
_PROBED_NUMBERS = 30_000  # listed, at all the probes
_CALLED_PASSES = 12_000  # of the function's loops, at all the probes
_EVALUATED_PASSES = 1500  # of the form's loops, at all the probes
_LARGEST_PILE = 2**62


class MismatchError(Exception):
    """Two things that should give the same moves do not. `str()` says where."""


class _Listed(NamedTuple):
    """Some of a position's moves; or if `whole`, all of them."""

    moves: set[Position]
    whole: bool


class Comparison:
    """Raises MismatchError, or UnreadableError if the function works where the form gives up."""

    def __init__(self, form: Form, program: Program, options: Options) -> None:
        self._form, self._program, self._options = form, program, options
        self._lister = Lister(program)
        self._numbers, self._called, self._evaluated = (
            _PROBED_NUMBERS,
            _CALLED_PASSES,
            _EVALUATED_PASSES,
        )

    def make(self, probes: tuple[Position, ...]) -> None:
        """Compare at small positions, and at the probes."""
        program = self._program
        samples = sample_positions(program.piles, max(program.least, program.heaps))
        if program.symmetric:
            samples, probes = (_sorted_once(positions) for positions in (samples, probes))
        compared = self._at_samples(samples)
        for position in probes:
            if position not in compared:
                self._at_probe(position)

    def _at_samples(self, samples: tuple[Position, ...]) -> set[Position]:
        """The core goes first at each position, so the function is not called where it is slow."""
        allowance, agreed = _SAMPLED_NUMBERS, set()
        stuck: Position | None = None
        for position in samples:
            listing = self._lister.moves(position, max(allowance, 0) // 3 + 30)
            if listing.moves is None and not listing.trouble:
                continue
            theirs = called(self._options, position)
            if listing.moves is None:
                stuck = stuck or (position if theirs is not None else None)
                continue
            allowance -= len(listing.moves) * (len(position) + 1)
            if theirs is None or self._as_set(theirs) != self._as_set(listing.moves):
                raise MismatchError(
                    f"at {show(position)} the compiled moves are not the function's"
                )
            agreed.add(position)
        if stuck:
            self._explain_trouble(stuck, bool(agreed))
        return agreed

    def _explain_trouble(self, position: Position, agreed: bool) -> None:
        """The program gave up where the function did not. Large numbers may excuse that."""
        try:
            for _ in moves(self._form, position):
                pass
        except FailedError as error:
            if not error.fail.rounding:
                raise UnreadableError(error.fail.reason, error.fail.place) from None
        if not agreed:
            raise UnreadableError("its numbers do not fit in 64 bits; keep them smaller")

    def _at_probe(self, position: Position) -> None:
        """No probe takes more than a share of what is left, so each is given some."""
        compiled = None
        if max(position) < _LARGEST_PILE:
            most = self._numbers // 4 + 100
            listing = self._lister.moves(position, most)
            compiled = None if listing.moves is None else self._as_set(listing.moves)
            self._numbers -= min(len(compiled or ()) * (len(position) + 1), self._numbers)
        passes = passes_at(self._form, position, self._called // 4 + 50)
        if passes is None and compiled is None:
            return
        read = self._read(position)
        if read and compiled is not None and _differ(read, compiled):
            raise MismatchError(
                f"at {show(position)} the compiled moves are not those that it read"
            )
        if passes is None or (read is None and compiled is None):
            return
        self._called -= min(passes, self._called)
        theirs = called(self._options, position)
        ours = read if compiled is None else _Listed(compiled, True)
        if ours and (ours.whole if theirs is None else _differ(ours, self._as_set(theirs))):
            raise MismatchError(
                f"at {show(position)} the moves that it read are not the function's"
            )

    def _read(self, position: Position) -> _Listed | None:
        """The form's moves, as far as they can be afforded; None if it says nothing."""
        most = self._evaluated // 16 + 4
        passes, found, whole = Passes(most), [], True
        try:
            for move in moves(self._form, position, passes):
                found.append(move)
        except FailedError:
            return None
        except NoPassesLeftError:
            whole = False
        self._evaluated -= min(most - int(passes.left), self._evaluated)
        if any(pile < self._program.least for move in found for pile in move):
            return None
        if self._program.heaps and any(heap >= position[0] for move in found for heap in move):
            return None
        return _Listed(self._as_set(found), whole)

    def _as_set(self, moves: list[Position]) -> set[Position]:
        if self._program.heaps:
            return {tuple(sorted(filter(None, move))) for move in moves}
        return {tuple(sorted(move)) for move in moves} if self._program.symmetric else set(moves)


def _differ(some: _Listed, every: set[Position]) -> bool:
    return some.moves != every if some.whole else not some.moves <= every


def _sorted_once(positions: tuple[Position, ...]) -> tuple[Position, ...]:
    return tuple(dict.fromkeys(tuple(sorted(position)) for position in positions))
