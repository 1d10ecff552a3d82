"""A slow, obvious brute force. It shares no code with the product."""

import json
from functools import cache
from itertools import count
from pathlib import Path

PUBLISHED = json.loads(Path(__file__).with_name("published.json").read_text(encoding="utf-8"))


class Oracle:
    """Answers from the definitions alone, given a function from a position to its moves."""

    def __init__(self, options, misere=False):
        self.misere = misere
        self.moves = cache(lambda position: sorted(set(options(position))))
        self.wins = cache(self._wins)
        self.grundy = cache(self._grundy)
        self.remoteness = cache(self._remoteness)

    def _wins(self, position):
        if not self.moves(position):
            return self.misere
        return any(not self.wins(move) for move in self.moves(position))

    def _grundy(self, position):
        if not self.moves(position):
            return int(self.misere)
        values = {self.grundy(move) for move in self.moves(position)}
        return next(value for value in count() if value not in values)

    def _remoteness(self, position):
        if not self.moves(position):
            return 0
        if self.wins(position):
            return 1 + min(map(self.remoteness, self.winning_moves(position)))
        return 1 + max(map(self.remoteness, self.moves(position)))

    def winning_moves(self, position):
        return [move for move in self.moves(position) if not self.wins(move)]

    def best_moves(self, position):
        """The quickest wins, or the longest defences."""
        moves = self.winning_moves(position) or self.moves(position)
        return [move for move in moves if self.remoteness(move) == self.remoteness(position) - 1]


def split(misere=False, unequal=False, min_part=1):
    def options(position):
        for pile in position:
            for a in range(1, pile):
                b = pile - a
                if a >= b >= min_part and not (unequal and a == b):
                    yield a, b

    return Oracle(options, misere)


def heaps(remains, misere=False):
    """A game in which `remains(heap)` yields what a move may leave of one heap."""

    def options(position):
        for i, heap in enumerate(position):
            for left in remains(heap):
                yield position[:i] + left + position[i + 1 :]

    return Oracle(options, misere)


def subtraction(takes, misere=False):
    return heaps(lambda heap: [(heap - take,) for take in takes if take <= heap], misere)


def nim(misere=False):
    return heaps(lambda heap: [(rest,) for rest in range(heap)], misere)


def octal_remains(code):
    before, after = code.split(".")
    digits = [int(digit) for digit in (before or "0") + after]

    def remains(heap):
        for take, digit in enumerate(digits):
            rest = heap - take
            if (rest == 0 and digit & 1) or (rest > 0 and digit & 2):
                yield (rest,)
            if digit & 4:
                yield from ((a, rest - a) for a in range(1, rest) if a >= rest - a)

    return remains


def grundy_remains(heap):
    return [(a, heap - a) for a in range(1, heap) if a > heap - a]


def octal(code, misere=False):
    return heaps(octal_remains(code), misere)


def grundys_game(misere=False):
    return heaps(grundy_remains, misere)


def nim_sequence(remains, size):
    """The values of single heaps up to `size`, by the Sprague-Grundy theorem."""
    values = []
    for heap in range(size + 1):
        seen = {values[left[0]] ^ (values[left[1]] if left[1:] else 0) for left in remains(heap)}
        values.append(next(value for value in count() if value not in seen))
    return values


def wythoff(misere=False):
    def options(position):
        n, m = position
        for take in range(1, max(position) + 1):
            for move in ((n - take, m), (n, m - take), (n - take, m - take)):
                if min(move) >= 0:
                    yield move

    return Oracle(options, misere)


def sum_of(*oracles):
    def options(position):
        for i, oracle in enumerate(oracles):
            for move in oracle.moves(position[i]):
                yield (*position[:i], move, *position[i + 1 :])

    return Oracle(options)


def least_period(values, first=0):
    """The (preperiod, period) of a list that is long enough to show it many times over."""
    half = len(values) // 2
    period = next(p for p in range(1, half) if values[half:-p] == values[half + p :])
    start = half
    while start > first and values[start - 1] == values[start - 1 + period]:
        start -= 1
    return start, period
