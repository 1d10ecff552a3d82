"""Reading and writing take-and-break codes, in CGSuite's notation."""

import re
import string
from typing import NamedTuple

from ... import _core
from ..._base.text import digits, from_digits, show

EQUAL, DISTINCT = _core.EQUAL, _core.DISTINCT
UNEQUAL = DISTINCT | _core.MIXED
ANY = EQUAL | UNEQUAL

_MARKS = {"": ANY, "!": DISTINCT, "?": UNEQUAL, "=": EQUAL}
_LETTERS = string.digits + string.ascii_uppercase[:22]
_MOST_IN_BRACES = 63
_DIGIT = re.compile(r"(?P<body>[0-9A-Va-v*]|&[0-9]+;|\{[^{}]*\})(?P<mark>[!?=]?)")
_COUNT = re.compile(r" *(?P<count>[0-9]+)(?P<mark>[!?=]?)(?P<plus>\+?) *")
_EXAMPLE = 'a code looks like "0.77", "0.3F", "4!.0" or "0.[3]"'


class Digit(NamedTuple):
    """The ways in which a take may leave each number of heaps. Equal digits are equal tuples."""

    listed: tuple[int, ...] = ()
    beyond: int = 0  # for any larger number

    def ways(self, count: int) -> int:
        """The ways to leave so many heaps: 0, or some of EQUAL, DISTINCT and UNEQUAL."""
        return self.listed[count] if count < len(self.listed) else _for_count(self.beyond, count)


NO_MOVE = Digit()


class Digits(NamedTuple):
    """A whole code: the digits from that of taking 0, and then some that repeat for ever."""

    head: tuple[Digit, ...]
    tail: tuple[Digit, ...]


class _Entry(NamedTuple):
    """One count of a digit as it is written."""

    number: int
    mark: str
    plus: bool = False


def _for_count(ways: int, count: int) -> int:
    """A mark does not bar leaving no heap or one, and two heaps that differ are distinct."""
    if count < 2:
        return ways and ANY
    return ways | UNEQUAL if count == 2 and ways & DISTINCT else ways


def _digit(entries: list[_Entry]) -> Digit:
    listed = [0] * (max((entry.number for entry in entries), default=0) + 1)
    listed += [0] * (3 - len(listed))
    beyond = 0
    for number, mark, plus in entries:
        beyond |= _MARKS[mark] * plus
        for count in range(number, len(listed) if plus else number + 1):
            listed[count] |= _for_count(_MARKS[mark], count)
    while listed and listed[-1] == _for_count(beyond, len(listed) - 1):
        listed.pop()
    return Digit(tuple(listed), beyond)


class _CodeReader:
    def __init__(self, code: str) -> None:
        self._code, self._at = code, 0

    def error(self, fault: str) -> ValueError:
        return ValueError(f"the code {show(self._code)} {fault}; {_EXAMPLE}")

    def takes(self, text: str) -> bool:
        found = self._code.startswith(text, self._at)
        self._at += found
        return found

    def expect(self, text: str, lack: str) -> None:
        if self._at == len(self._code):
            raise self.error(lack)
        if not self.takes(text):
            self.finish()

    def finish(self) -> None:
        if self._at == len(self._code):
            return
        character = self._code[self._at]
        why = {
            "&": "which starts a digit like &35;",
            "{": "which starts a digit like {2,3}",
            "[": "but [...] comes once, after the point",
        }.get(character, "but the digits are 0 to 9 and A to V")
        if character in "!?=":
            why = "but a digit takes one mark, just after it"
        if self._code[: self._at].endswith("]"):
            why = "but [...] must end the code"
        raise self.error(f"has {character!r} as character {self._at + 1}, {why}")

    def digits(self) -> list[Digit]:
        found = []
        while match := _DIGIT.match(self._code, self._at):
            found.append(_digit(self._entries(match["body"], match["mark"])))
            self._at = match.end()
        return found

    def _entries(self, body: str, mark: str) -> list[_Entry]:
        if body == "*":
            return [_Entry(0, mark, plus=True)]
        if body[0] != "{":
            bits = from_digits(body[1:-1]) if body[0] == "&" else int(body, 32)
            return [_Entry(count, mark) for count in range(bits.bit_length()) if bits >> count & 1]
        entries = []
        for text in body[1:-1].split(","):
            if not (match := _COUNT.fullmatch(text)):
                raise self.error(
                    f"has {show(text)} in braces, where a number of heaps like 2, 3! or 3?+ belongs"
                )
            if (count := from_digits(match["count"])) > _MOST_IN_BRACES:
                raise self.error(f"has {show(count)} in braces, past the most, {_MOST_IN_BRACES}")
            if mark and match["mark"]:
                raise self.error(f"has marks both inside and after {show(body)}")
            entries.append(_Entry(count, mark or match["mark"], bool(match["plus"])))
        return entries


def parse(code: object) -> Digits:
    """A code's digits, as few as stand for it; or an error that says what is wrong with it."""
    if not isinstance(code, str):
        raise TypeError(f"code must be a string, not {show(code)}; {_EXAMPLE}")
    reader = _CodeReader(code)
    before = reader.digits()
    reader.expect(".", "has no point")
    after, tail = reader.digits(), []
    if reader.takes("["):
        tail = reader.digits()
        reader.expect("]", "has no ] for its [")
        if not tail:
            raise reader.error("has no digit between [ and ]")
    reader.finish()
    if not before:
        raise reader.error("has no digit before the point, where 0 may stand")
    if any(digit != NO_MOVE for digit in before[:-1]):
        raise reader.error(
            "has more than one digit before the point, and so adds tokens to a heap; then a part "
            "need not be smaller than its heap, and play need not end"
        )
    if before[-1].ways(0) or before[-1].ways(1):
        raise reader.error(
            "lets a move take nothing without splitting the heap, so play need not end: the digit "
            "before the point must leave two heaps or more"
        )
    return _shortest([before[-1], *after], tail)


def _shortest(head: list[Digit], tail: list[Digit]) -> Digits:
    tail = tail or [NO_MOVE]
    sizes = (size for size in range(1, len(tail) + 1) if len(tail) % size == 0)
    tail = next(tail[:size] for size in sizes if tail[size:] == tail[:-size])
    while len(head) > 1 and head[-1] == tail[-1]:
        tail = [head.pop(), *tail[:-1]]
    return Digits(tuple(head), () if tail == [NO_MOVE] else tuple(tail))


def written(code: Digits) -> str:
    """The one spelling of a code."""
    before, *after = map(_spelt, code.head)
    tail = f"[{''.join(map(_spelt, code.tail))}]" if code.tail else ""
    return f"{before}.{''.join(after) + tail or '0'}"


def _spelt(digit: Digit) -> str:
    last = len(digit.listed)
    counts = [count for count in range(last) if digit.ways(count)]
    for mark in _MARKS:
        entries = [_Entry(count, mark) for count in counts]
        if _digit(entries + [_Entry(last, mark, plus=True)] * bool(digit.beyond)) == digit:
            return _unmarked(counts, last if digit.beyond else None) + mark
    words = [f"{count}{mark}" for count in counts for mark in _marks(digit.ways(count))]
    return f"{{{','.join(words + [f'{last}{mark}+' for mark in _marks(digit.beyond)])}}}"


def _unmarked(counts: list[int], first_of_all: int | None) -> str:
    bits = sum(1 << count for count in counts)
    if first_of_all is None and bits < len(_LETTERS):
        return _LETTERS[bits]
    if first_of_all is None and not 10 <= counts[-1] <= _MOST_IN_BRACES:
        return f"&{digits(bits)};"
    if first_of_all == 0:
        return "*"
    return f"{{{','.join([*map(str, counts), *[f'{first_of_all}+'] * bool(first_of_all)])}}}"


def _marks(ways: int) -> list[str]:
    """The marks that together allow just these ways."""
    exact = [mark for mark, allowed in _MARKS.items() if allowed == ways]
    return exact or ["!", "="] * bool(ways)
