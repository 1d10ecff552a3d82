"""Games in many styles are compiled, and give the answers of calling them; others say why not."""

import dataclasses
import functools
import itertools
import math
import operator
from itertools import combinations

import numpy as np
import pytest

from splitgame import CustomGame, HeapGame, configure

FIBONACCI = [1, 2]
while FIBONACCI[-1] < 10**15:
    FIBONACCI.append(FIBONACCI[-1] + FIBONACCI[-2])
PRIMES = {p for p in range(2, 400) if all(p % d for d in range(2, p))}
STEPS = {"left": (1, 0), "down": (0, 1), "knight": (2, 1)}


def powers_of_two(n):
    take = 1
    while take <= n:
        yield n - take
        take *= 2


def fibonacci_takes(n):
    a, b = 1, 2
    moves = []
    while True:
        if a > n:
            return moves
        moves.append([n - a])
        a, b = b, a + b


def from_a_long_list(n):
    for take in FIBONACCI:
        if take > n:
            break
        yield n - take


def from_a_large_set(n):
    return {n - k for k in range(n + 1) if k in PRIMES} | {n - p - 1 for p in PRIMES if p < n}


@functools.cache
def is_prime(n):
    return n > 1 and all(n % d for d in range(2, int(n**0.5) + 1))


def take_a_prime(n):
    return (n - p for p in filter(is_prime, range(n + 1)))


def take_a_divisor(n):
    for d in range(1, int(math.sqrt(n)) + 1):
        if n % d:
            continue
        yield from (n - k for k in (d, n // d) if k != n)


def take_a_digit(n):
    return [n - int(digit) for digit in str(n) if digit != "0"]


def take_a_digit_by_dividing(n):
    rest = n
    while rest:
        rest, digit = divmod(rest, 10)
        if digit:
            yield n - digit


def halve_with_floats(n):
    if n < 0:
        raise ValueError("a pile is never negative")
    return [k for k in range(n) if k >= n / 2 or k == math.ceil(n / 3) or k == int(n * 0.25)]


def clear_bits(n):
    return [n ^ 1 << i for i in range(n.bit_length()) if n >> i & 1] + [n // 2] * (
        bin(n).count("1") == 2
    )


def change_and_change_back(a, b, c):
    piles = [a, b, c]
    for i, pile in enumerate(piles):
        for take in range(1, pile + 1):
            piles[i] -= take
            yield tuple(piles)
            piles[i] += take


def from_the_largest(*piles):
    piles = list(piles)
    largest = piles.index(max(piles))
    for left in reversed(range(piles[largest])):
        after = piles.copy()
        after[largest] = left
        after.sort(reverse=True)
        yield after


def by_name(x, y):
    result = []
    for dx, dy in STEPS.values():
        if (move := (x - dx, y - dy)) >= (0, 0) and min(move) >= 0:
            result += [move]
    return sorted(set(result))


def with_an_inner_function(a, b):
    moves = set()

    def offer(x, y):
        if x >= 0 <= y:
            moves.add((min(x, y), max(x, y)))

    for k in 1, 2, 5:
        offer(a - k, b)
        offer(a, b - k)
    return moves


def step_or_none(x, y, dx, dy):
    if x < dx or y < dy:
        return None
    return x - dx, y - dy


def with_none(a, b):
    for direction in itertools.product(range(3), repeat=2):
        move = step_or_none(a, b, *direction)
        if move is not None and any(direction):
            yield move


def by_subtracting_vectors(*piles):
    for takes in itertools.product((0, 1), repeat=len(piles)):
        after = tuple(map(operator.sub, piles, takes))
        if 0 < sum(takes) <= 2 and all(x >= 0 for x in after):
            yield after


def two_cuts(a, b, c):
    from itertools import combinations_with_replacement as choose

    for low, high in choose(range(max(a, b, c)), 2):
        yield low, high - low, 0


def by_cases(n):
    match n % 3:
        case 0:
            takes = [1]
        case 1 | 2:
            takes = [1, 2, 4]
    return [n - take for take in takes if take <= n]


def with_for_else(a, b):
    for k in range(1, a + 1):
        for d in range(2, k):
            if k % d == 0:
                break
        else:
            yield a - k, b
    if b:
        yield a, b - 1


def squares():
    for root in itertools.count(1):
        yield root * root


def from_an_endless_helper(n):
    return [n - square for square in itertools.takewhile(lambda s: s <= n, squares())]


def without_repeats(a, b):
    moves = []
    for k in range(1, a + b):
        move = min(k, a + b - 1 - k), 0
        if move not in moves:
            moves.append(move)
    return moves


@dataclasses.dataclass
class Bounded:
    most: int

    def moves(self, n):
        return range(max(0, n - self.most), n)

    def __call__(self, a, b):
        return itertools.chain(
            zip(self.moves(a), itertools.repeat(b)), ((a, y) for y in self.moves(b))
        )


def with_options(n, *, takes=(1,), bonus=0):
    return [n - take - bonus for take in takes if take + bonus <= n]


COMPILED = [
    *[(f, 1) for f in (powers_of_two, fibonacci_takes, from_a_long_list, from_a_large_set)],
    *[(f, 1) for f in (take_a_prime, take_a_divisor, take_a_digit, take_a_digit_by_dividing)],
    *[(f, 1) for f in (halve_with_floats, clear_bits, by_cases, from_an_endless_helper)],
    *[(f, 2) for f in (by_name, with_an_inner_function, with_none, with_for_else, Bounded(3))],
    *[(f, 3) for f in (change_and_change_back, from_the_largest, by_subtracting_vectors, two_cuts)],
    (without_repeats, 2),
    (Bounded(7).moves, 1),
    (functools.partial(with_options, takes=[2, 3], bonus=1), 1),
]


def tables(game, size):
    return [np.asarray(table(size)).tolist() for table in (game.win_table, game.grundy_table)]


@pytest.mark.parametrize(("moves", "piles"), COMPILED, ids=lambda x: getattr(x, "__name__", None))
def test_a_style_is_compiled(moves, piles):
    size = (130, 12, 4)[piles - 1]
    game = CustomGame(moves, piles=piles)
    assert game.why_not_compiled() is None
    compiled = tables(game, size)
    configure(compile=False)
    assert compiled == tables(CustomGame(moves, piles=piles), size)


def three_parts(n):
    for i, j in combinations(range(1, n), 2):
        yield [part for part in (i, j - i, n - j) if part]


def equal_parts(n):
    return [(n // count,) * count for count in range(2, n + 1) if n % count == 0]


def dawson(n):
    for place in range(n):
        parts = [max(place - 1, 0), n - place - 2]
        yield tuple(sorted(part for part in parts if part > 0))


def halves_or_nothing(n):
    yield () if n % 3 == 0 else n - 1
    if n > 1:
        yield divmod(n, 2)[0], n - n // 2


@pytest.mark.parametrize("moves", [three_parts, equal_parts, dawson, halves_or_nothing])
def test_a_style_of_heap_game_is_compiled(moves):
    game = HeapGame(moves)
    assert game.why_not_compiled() is None
    compiled = tables(game, 30)
    configure(compile=False)
    assert compiled == tables(HeapGame(moves), 30)


def recursive(n):
    if n:
        yield n - 1
        yield from recursive(n // 2)


def with_try(n):
    try:
        return [n // (n % 3) - 1]
    except ZeroDivisionError:
        return []


def with_numpy(n):
    return np.arange(n // 2, n)


def with_logarithm(n):
    return [n - 2 ** int(math.log2(n))] if n else []


CALLS = []


def with_a_record(n):
    CALLS.append(n)
    return range(n)


def late_binding(n):
    later = [(n - k for _ in range(k <= n)) for k in range(1, min(n, 3) + 1)]
    return itertools.chain(*later)


@pytest.mark.parametrize(
    ("moves", "line", "reason"),
    [
        (recursive, "yield from recursive(n // 2)", "recursion is not read; use loops"),
        (with_try, "try:", "`try` is not read"),
        (with_numpy, "np.arange", "`arange` is not one of the functions"),
        (with_logarithm, "math.log2", "`log2` is not one of the functions"),
        (with_a_record, "CALLS.append(n)", "made elsewhere"),
        (late_binding, "itertools.chain", "use a plain loop"),
    ],
)
def test_another_style_runs_in_python_and_says_why(moves, line, reason):
    game = CustomGame(moves)
    why = game.why_not_compiled()
    assert why.startswith("line ")
    assert line in why
    assert reason in why
    compiled = tables(game, 20)
    configure(compile=False)
    assert compiled == tables(CustomGame(moves), 20)
