"""Take-and-break games, whose moves may leave any number of heaps."""

import functools
import itertools
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import or_
from typing import Self

from ..._base.arguments import Position
from ..._base.text import listed, show
from ..._model.heaps import HeapRules
from ..._model.packed import PackedCode, PackedDigits
from ..._model.periods import Periodicity
from ..._model.ruleset import NumberedMoves
from . import partitions
from .code_notation import ANY, DISTINCT, EQUAL, NO_MOVE, UNEQUAL, Digit, Digits, parse, written
from .digits import LEAVE_NONE, LEAVE_ONE, LEAVE_TWO, DigitCycle, DigitRules, Take
from .octal import NAMES

_NAMES = NAMES | {"0.[3]": "Nim", "4.[3]": "Lasker’s Nim", "4!.0": "Grundy’s game"}
_KINDS = {
    ANY: "",
    EQUAL: " of one size",
    DISTINCT: " of different sizes",
    UNEQUAL: " not all of one size",
    EQUAL | DISTINCT: " of one size or all of different sizes",
}
_TAKES_COUNTED = 64
_MOST_DRAWN_PARTS = 6
_MOST_LISTED_FOR_A_DRAW = 20_000


@dataclass(frozen=True)
class CodeRules(DigitRules):
    """The rules of a `TakeAndBreak` game. As an octal digit, any split counts as LEAVE_TWO."""

    code: str

    label = "TakeAndBreak"
    positional = ("code",)
    spelling = "a take-and-break code like 0.3F"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        starts_like_one = re.match(r"([0-9]*|[A-Va-v*]|&[0-9]*;|\{.*\})[!?=]?\.", text)
        if starts_like_one and re.search(r"[89A-Va-v&{*!?=\[]", text):
            return cls(checked_code(text))
        return None

    @functools.cached_property
    def _digits(self) -> Digits:
        return parse(self.code)

    @functools.cached_property
    def _rows(self) -> tuple[Digit, ...]:
        return self._digits.head + self._digits.tail

    @functools.cached_property
    def _distinct_digits(self) -> frozenset[Digit]:
        return frozenset(self._rows)

    @functools.cached_property
    def last_column(self) -> int:
        """From this number of parts on, no digit tells one number from another."""
        return max(3, *(len(digit.listed) for digit in self._distinct_digits))

    @functools.cached_property
    def most_parts(self) -> int | None:
        """The most heaps that a move leaves, and at least 1; None if there is no end to them."""
        if any(digit.beyond for digit in self._distinct_digits):
            return None
        return max(1, *(len(digit.listed) - 1 for digit in self._distinct_digits))

    @functools.cached_property
    def _ways_to_split(self) -> frozenset[int]:
        columns = range(2, self.last_column + 1)
        return frozenset(d.ways(count) for d in self._distinct_digits for count in columns) - {0}

    @property
    def digits_say_all(self) -> bool:
        return self.most_parts in (1, 2) and (self._ways_to_split <= {ANY} or self.unequal)

    @functools.cached_property
    def is_octal(self) -> bool:
        """Whether it is a finite list of octal digits, perhaps with every split unequal."""
        return self.digits_say_all and not self._digits.tail

    @property
    def digit_cycle(self) -> DigitCycle | None:
        head, tail = self._digits
        return DigitCycle(len(head), len(tail)) if tail else None

    @property
    def unequal(self) -> bool:
        return self._ways_to_split == {UNEQUAL}

    @functools.cached_property
    def for_core(self) -> PackedCode:
        """The whole code, as the core reads it."""
        columns = range(self.last_column + 1)
        rows = {digit: bytes(map(digit.ways, columns)) for digit in self._distinct_digits}
        ways = b"".join(map(rows.__getitem__, self._rows))
        return PackedCode(ways, len(columns), len(self._digits.tail), self.misere)

    def core_moves(self) -> Callable[[int], PackedDigits | PackedCode]:
        return self.packed if self.is_octal else lambda _: self.for_core

    def _digit_of(self, take: int) -> Digit:
        head, tail = self._digits
        if take < len(head):
            return head[take]
        return tail[(take - len(head)) % len(tail)] if tail else NO_MOVE

    def digit(self, take: int) -> int:
        digit = self._digit_of(take)
        whole = LEAVE_NONE * bool(digit.ways(0)) | LEAVE_ONE * bool(digit.ways(1))
        return whole | LEAVE_TWO * bool(digit.beyond or len(digit.listed) > 2)

    def takes_up_to(self, heap: int) -> Iterator[Take]:
        stop = heap + 1 if self._digits.tail else min(heap + 1, len(self._rows))
        return (Take(take, digit) for take in range(stop) if (digit := self.digit(take)))

    @property
    def largest_take(self) -> int | None:
        return None if self._digits.tail else len(self._rows) - 1

    @functools.cached_property
    def all_digits(self) -> int:
        return functools.reduce(or_, map(self.digit, range(len(self._rows))))

    # ---- Moves ----

    def _amounts(self, heap: int) -> Iterator[int]:
        """The takes from a heap, less any endless run of them that leads to no move."""
        head, tail = self._digits
        yield from range(min(len(head), heap + 1))
        for take, digit in enumerate(tail, len(head)):
            # Some total of this digit's must have a split that it allows.
            if digit.beyond or any(
                ways & DISTINCT or (heap - take) % math.gcd(count, len(tail)) == 0
                for count, ways in enumerate(digit.listed)
                if count and ways
            ):
                yield from range(len(head), heap + 1)
                return
        if tail and heap >= len(head):
            yield heap

    def remains(self, heap: int) -> Iterator[tuple[int, ...]]:
        for take in self._amounts(heap):
            digit, rest = self._digit_of(take), heap - take
            if digit.ways(rest > 0):
                yield (rest,)
            for count in range(2, min(rest, self.last_column) + 1):
                if ways := digit.ways(count):
                    yield from partitions.splits(
                        rest, count, ways, or_more=count == self.last_column
                    )

    def may_remain(self, heap: int, left: tuple[int, ...]) -> bool:
        if sum(left) > heap or (left[-1] <= 0 and left != (0,)):
            return False
        ways = self._digit_of(heap - sum(left)).ways(len(left) if left[0] else 0)
        return partitions.is_allowed(left, ways)

    def remains_count(self, heap: int) -> int:
        if self.is_octal:
            return super().remains_count(heap)

        def with_take(take: int) -> int:
            digit, rest = self._digit_of(take), heap - take
            counts = range(2, min(rest, self.last_column + 24 * bool(digit.beyond)) + 1)
            splits = (partitions.fewest_splits(rest, count, digit.ways(count)) for count in counts)
            return bool(digit.ways(rest > 0)) + sum(splits)

        tail = self._digits.tail
        first = sum(map(with_take, range(min(heap + 1, len(self._rows), _TAKES_COUNTED))))
        if not tail:
            return first
        # Each later round of the tail has a move, if a round that leaves little has one.
        little = len(tail) * math.comb(self.last_column + 2, 2) + 1
        gives = any(digit.ways(1) or any(w & DISTINCT for w in digit.listed[2:]) for digit in tail)
        rounds = max(0, heap - len(self._rows) - little) // len(tail)
        return first + rounds * (gives or any(digit.beyond & DISTINCT for digit in tail))

    def numbered_remains(self, heap: int) -> NumberedMoves:
        if self.is_octal:
            return super().numbered_remains(heap)
        most = self.most_parts
        if (
            not most
            or most > _MOST_DRAWN_PARTS
            or self.remains_count(heap) < _MOST_LISTED_FOR_A_DRAW
        ):
            return HeapRules.numbered_remains(self, heap)
        # A number names a take and each part but the largest. The k-th is at most heap / k.
        takes = heap + 1 if self.largest_take is None else self.largest_take + 1
        sizes = [heap // place + 1 for place in range(2, most + 1)]

        def left(number: int) -> tuple[int, ...] | None:
            smaller = []
            for size in sizes:
                number, part = divmod(number, size)
                smaller.append(part)
            parts = [heap - number - sum(smaller), *smaller]
            heaps = (parts[0], *filter(None, smaller))
            is_move = parts == sorted(parts, reverse=True) and self.may_remain(heap, heaps)
            return heaps if is_move else None

        return NumberedMoves(takes * math.prod(sizes), left)

    def fewest_moves(self, position: Position) -> int:
        if self.is_octal or not self.splits:
            return super().fewest_moves(position)
        most, parts = self.largest_take, self.most_parts
        if most is None or parts is None:
            return 0
        # A heap stays live once it has a move that is not into equal parts.
        dead = most + parts * parts
        if all(len(set(left)) == 1 and left[1:] for left in self.remains(dead + 1)):
            return 0
        return sum(max(0, heap - dead) // (most + parts * dead) for heap in position)

    def parts_at_most(self, heap: int) -> int:
        if self.is_octal or not self.splits:
            return super().parts_at_most(heap)
        return max(1, min(self.most_parts or heap, heap))

    def reach(self, guess: Periodicity, value_bits: int | None = None) -> Periodicity | None:
        if self.is_octal:
            return super().reach(guess)
        parts, marked = self.most_parts, self._ways_to_split - {ANY}
        if parts is None:
            if marked or value_bits is None:
                return None
            parts = self.last_column + 3 * (value_bits + 2)
        equal = {
            count
            for digit in self._distinct_digits
            for count, ways in enumerate(digit.listed)
            if ways & EQUAL and ways != ANY
        }
        stride = math.lcm(guess.period * math.lcm(*equal), len(self._digits.tail) or 1)
        part = max(guess.preperiod, 1) + guess.period * (parts if marked else 1)
        return guess._replace(through=len(self._rows) + parts * part + 2 * stride, stride=stride)

    # ---- In words ----

    def name(self) -> str:
        return _NAMES.get(self.code) or f"the take-and-break game {show(self.code)[1:-1]}"

    def move_rule(self) -> str:
        head, tail = self._digits
        moves = []
        for take, digit in enumerate(self._rows):
            amount = str(take) if take else "nothing"
            if take >= len(head):
                amount = f"{take}, {take + len(tail)}, {take + 2 * len(tail)}, ..."
            if digit != NO_MOVE:
                moves.append(f"takes {amount} and leaves {_in_words(digit, self.last_column)}")
        return f"A move picks a heap and {'; or '.join(moves)}." if moves else "There is no move."


def _in_words(digit: Digit, last_column: int) -> str:
    """What a digit may leave."""
    phrases = [words for count, words in enumerate(("nothing", "one heap")) if digit.ways(count)]
    counts = range(2, last_column + 1)
    for ways, run in itertools.groupby(counts, digit.ways):
        first, *others = run
        if ways:
            endless = last_column in (first, *others)
            numbers = f"{first} or more" if endless else listed([*map(str, (first, *others))], "or")
            kind = DISTINCT if ways == UNEQUAL and numbers == "2" else ways
            phrases.append(f"{numbers} heaps{_KINDS[kind]}")
    return listed(phrases, "or")


def checked_code(code: object) -> str:
    """A take-and-break code in its one spelling."""
    return written(parse(code))
