"""Octal games, and Grundy's game, which is the octal game 4.0 with unequal parts."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from operator import or_
from typing import Self

from ..._base.text import listed, show
from .digits import LEAVE_NONE, LEAVE_ONE, LEAVE_TWO, DigitRules, Take

NAMES = {"0.77": "Kayles", "0.07": "Dawson’s Kayles", "0.137": "Dawson’s chess"}


@dataclass(frozen=True)
class _ListedDigits(DigitRules):
    """A game whose digits are listed, from that of taking 0."""

    @functools.cached_property
    def digits(self) -> tuple[int, ...]:
        raise NotImplementedError

    def digit(self, take: int) -> int:
        return self.digits[take] if take < len(self.digits) else 0

    def takes_up_to(self, heap: int) -> Iterator[Take]:
        return (Take(take, digit) for take, digit in enumerate(self.digits[: heap + 1]) if digit)

    @property
    def largest_take(self) -> int:
        return len(self.digits) - 1

    @functools.cached_property
    def all_digits(self) -> int:
        return functools.reduce(or_, self.digits)


@dataclass(frozen=True)
class OctalRules(_ListedDigits):
    """The rules of an `Octal` game."""

    code: str

    label = "Octal"
    positional = ("code",)
    spelling = "an octal code like 0.77"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        return cls(checked_code(text)) if re.match(r"[0-9.]", text) else None

    @functools.cached_property
    def digits(self) -> tuple[int, ...]:
        return tuple(map(int, self.code.rstrip("0").replace(".", "")))

    def name(self) -> str:
        return NAMES.get(self.code) or f"the octal game {show(self.code)[1:-1]}"

    def move_rule(self) -> str:
        ways = []
        for take, digit in self.takes_up_to(len(self.digits)):
            names = {LEAVE_NONE: "nothing", LEAVE_ONE: "one heap", LEAVE_TWO: "two heaps"}
            left = listed([name for bit, name in names.items() if digit & bit], "or")
            ways.append(f"takes {take} and leaves {left}" if take else "splits it in two")
        return f"A move picks a heap and {'; or '.join(ways)}." if ways else "There is no move."


@dataclass(frozen=True)
class GrundysRules(_ListedDigits):
    """The rules of `GrundysGame`."""

    label = "GrundysGame"
    spelling = "grundy"

    @property
    def unequal(self) -> bool:
        return True

    @functools.cached_property
    def digits(self) -> tuple[int, ...]:
        return (LEAVE_TWO,)

    def name(self) -> str:
        return "Grundy’s game"

    def move_rule(self) -> str:
        return "A move splits one heap into two of different sizes."


def checked_code(code: object) -> str:
    """An octal code, with a digit before the point and no needless zeros at its end."""
    example = 'a code looks like "0.77", ".137" or "4.12"'
    if not isinstance(code, str):
        raise TypeError(f"code must be a string, not {show(code)}; {example}")
    before, point, after = code.partition(".")
    for place, character in enumerate(code, 1):
        if character not in "01234567" and not (point and place == len(before) + 1):
            raise ValueError(
                f"the octal code {show(code)} has {character!r} as character {place}, "
                f"where a digit from 0 to 7 belongs; {example}"
            )
    if not point or not (before or after):
        lack = "digit" if point or not code else "point"
        raise ValueError(f"the octal code {show(code)} has no {lack}; {example}")
    if before not in ("", "0", "4"):
        raise ValueError(
            f"the octal code {show(code)} has {show(before)} before the point, "
            f"where only 0 or 4 belongs; {example}"
        )
    return f"{before or '0'}.{after.rstrip('0') or '0'}"
