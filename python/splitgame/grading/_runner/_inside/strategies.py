"""The functions that a student's code is given: coin strategies, and `allowed`."""

import contextlib
import functools
import random
from collections.abc import Callable, Iterator
from typing import Any

from .messages import Splits, Strategy, Turn
from .names import spelling
from .reach import Reach, Variable


class _NameAndFunction(str):
    """A strategy that is both, since the lab may use either."""

    _choose: Callable[[int], int]

    def __call__(self, count: int) -> int:
        return self._choose(count)


class Referee:
    """Brings strategies to life, and keeps their turns."""

    def __init__(self, seed: int) -> None:
        self.turns: list[Turn] = []
        self._chance = random.Random(-seed - 0.5)  # not the shared one, which a student may seed

    def live(self, strategy: Strategy) -> Any:
        """What the student's code gets for a strategy."""

        def choose(count: int) -> int:
            if count not in strategy.takes:
                raise ValueError(f"a strategy was asked to move with {count!r} coins left")
            take = self._chance.choice(strategy.takes[count])
            if strategy.player:
                self.turns.append(Turn(player=strategy.player, coins=int(count), take=take))
            return take

        if strategy.form == "names":
            return strategy.name
        live: Any = choose
        if strategy.form == "either":
            live = _NameAndFunction(strategy.name)
            live._choose = choose
        live.__name__ = live.__qualname__ = strategy.name
        live._made_from = strategy
        return live

    @contextlib.contextmanager
    def standing_in(self, strategies: tuple[Strategy, ...], reach: Reach) -> Iterator[None]:
        """Put strategies in place of the student's own functions of the same names."""
        by_name = {spelling(strategy.name): strategy for strategy in strategies}
        places = list(reach.variables) if by_name else []
        for table in reach.values if by_name else ():
            if isinstance(table, dict):  # such as {"bestMove": bestMove}
                places += [Variable(table, key, value) for key, value in table.items()]
        with contextlib.ExitStack() as undo:
            for place in places:
                name = getattr(place.value, "__name__", "") if callable(place.value) else ""
                if strategy := by_name.get(spelling(name)):
                    undo.callback(place.namespace.__setitem__, place.name, place.value)
                    place.namespace[place.name] = self.live(strategy)
            yield


@functools.lru_cache(256)
def allowed_by(splits: Splits) -> Callable[[int, int], bool]:
    """The function for some splits: always the same one, since a student's cache may key on it."""

    def allowed(a: int, b: int) -> bool:
        return splits.allows(int(a), int(b))

    allowed.__qualname__ = "allowed"
    vars(allowed)["_made_from"] = splits
    return allowed


def described(value: Any) -> Strategy | Splits | None:
    """What one of these functions was made from."""
    return getattr(value, "__dict__", {}).get("_made_from") if callable(value) else None
