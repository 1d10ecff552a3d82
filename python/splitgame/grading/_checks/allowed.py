"""The split game under an instructor's `allowed`, which the student's function is given too."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from ..._base.arguments import Position
from ..._base.settings import require_positions
from ..._base.text import listed, show
from ..._constructors.two_piles import SplitGame
from ..._families import registry
from ..._game import Game, game_of, ruleset_of
from ..._model.ruleset import Ruleset, Step, Variant
from .._runner._inside.messages import Splits
from .positions import KEPT_GAMES

Allowed: TypeAlias = Callable[[int, int], object]

_MOST_SHOWN = 8


@dataclass(frozen=True)
class _AllowedSplits(Ruleset):
    """A split game with only some of its splits."""

    whole: Ruleset
    splits: Splits

    label = "AllowedSplits"
    piles = 2
    least_pile = 1

    def move_rule(self) -> str:
        return "A move discards one pile and splits the other into a and b, where allowed(a, b)."

    def options(self, position: Position) -> Iterator[Position]:
        return (move for pile in set(position) for move in self.splits_of(pile))

    def splits_of(self, pile: int) -> list[Position]:
        """What may be left of a pile, with the larger part first."""
        parts = self.splits.parts[pile] if pile < len(self.splits.parts) else b""
        return [(pile - part, part) for part, is_allowed in enumerate(parts) if is_allowed]

    def canonical(self, position: Position) -> Position:
        return self.whole.canonical(position)

    def describe(self, position: Position, move: Position) -> Step | None:
        step = self.whole.describe(position, move)
        return step if step and self.splits.allows(*move) else None

    def variants(self) -> Iterator[Variant]:
        ignored = "allowed is not asked. Your answers are right only for the handout's usual rules"
        yield Variant(ignored, self.whole)
        for variant in self.whole.variants():
            if variant.ruleset.misere != self.misere:
                yield Variant(variant.mistake, replace(self, misere=not self.misere))
                return


registry.RULESETS[_AllowedSplits] = registry.searched  # the search is all that it needs


def under(game: Game, allowed: Allowed | None, largest: int) -> tuple[Game, tuple[Splits, ...]]:
    """The game that is played with piles up to `largest`, and the arguments after the piles."""
    if allowed is None:
        return game, ()
    if not callable(allowed):
        raise TypeError(f"allowed must be a function of the two parts, not {show(allowed)}")
    if not isinstance(game, SplitGame):
        raise ValueError(f"allowed limits the splits of a SplitGame, and not of {game!r}")
    require_positions("the table of allowed", largest**2 // 4)
    # One pile more, for telling whether answers are off by one.
    splits = Splits(tuple(_parts(game, allowed, pile) for pile in range(largest + 2)))
    return _game(game, splits), (splits,)


def splits_in_words(game: Game, position: Position) -> str:
    """What `allowed` says in a position; "" for a game without it."""
    ruleset = ruleset_of(game)
    if not isinstance(ruleset, _AllowedSplits):
        return ""
    splits = [show(split) for split in sorted(ruleset.options(position))]
    if not splits:
        return f"In this test, allowed permits no split from {show(position)}."
    if len(splits) > _MOST_SHOWN:
        splits[_MOST_SHOWN - 1 :] = [f"{len(splits) - _MOST_SHOWN + 1} more"]
    return f"In this test, allowed lets a move from {show(position)} leave {listed(splits, 'or')}."


def _parts(game: SplitGame, allowed: Allowed, pile: int) -> bytes:
    flags = bytearray(pile // 2 + 1)
    for larger, smaller in ruleset_of(game).options((max(pile, 1), 1)):
        flags[smaller] = is_allowed = bool(allowed(smaller, larger))
        if is_allowed != bool(allowed(larger, smaller)):
            raise ValueError(
                f"allowed must not depend on the order of the parts, but does for {smaller} and "
                f"{larger}"
            )
    return bytes(flags)


@functools.lru_cache(KEPT_GAMES)
def _game(game: Game, splits: Splits) -> Game:
    return game_of(_AllowedSplits(ruleset_of(game), splits, misere=game.misere))
