"""What students write is compiled, and every kind of table equals the brute force."""

import itertools
import random

import oracle
import pytest
from random_rules import defined, student_function

from splitgame import CustomGame, HeapGame

SIZES = 64, 15, 7  # past the small positions that are always compared


def as_tuple(move):
    return move if isinstance(move, tuple) else (move,)


def check_custom_game(seed):
    chance = random.Random(seed)
    piles, misere = chance.randint(1, 3), chance.random() < 0.4
    size = SIZES[piles - 1]
    print(source := student_function(chance, piles, size))
    function = defined(source)
    game = CustomGame(function, misere=misere)
    assert game.why_not_compiled() is None
    brute = oracle.Oracle(lambda position: map(as_tuple, function(*position)), misere)
    positions = list(itertools.product(range(size + 1), repeat=piles))
    for table, expected in (
        (game.win_table, brute.wins),
        (game.grundy_table, brute.grundy),
        (game.remoteness_table, brute.remoteness),
        (game.move_table, lambda position: min(brute.best_moves(position), default=None)),
    ):
        assert list(table(size).items()) == [(at, expected(at)) for at in positions]
    fresh = CustomGame(function, misere=misere)
    assert fresh.is_winning(*positions[-1]) == brute.wins(positions[-1])
    assert fresh.grundy(*positions[-1]) == brute.grundy(positions[-1])
    assert game.why_not_compiled() is None


def check_heap_game(seed):
    print(source := student_function(random.Random(seed), 1, SIZES[0], heaps=True))
    function, values = defined(source), [0]
    for heap in range(1, SIZES[0] + 1):
        reached = set()
        for move in function(heap):
            total = 0
            for part in as_tuple(move):
                total ^= values[part]
            reached.add(total)
        values.append(next(value for value in itertools.count() if value not in reached))
    game = HeapGame(function)
    assert game.grundy_table(SIZES[0]).to_numpy().tolist() == values
    assert game.win_table(SIZES[0]).to_numpy().tolist() == [value > 0 for value in values]
    assert game.why_not_compiled() is None


@pytest.mark.parametrize("check", [check_custom_game, check_heap_game])
@pytest.mark.parametrize("count", [8, pytest.param(500, marks=pytest.mark.long)])
def test_generated_games_compile_and_equal_the_brute_force(check, count):
    for seed in range(count):
        check(seed)


def test_a_loop_whose_body_turns_out_empty_is_compiled():
    def moves(n):
        for k in range(n):
            if not ((k // 2) % 2 and k in (1, 3, 4)):
                for _ in range(n):
                    if 0 <= n - 2 * k < n:
                        yield k, k, n - 2 * k
                    if (n % 3) % 2:
                        break

    game = HeapGame(moves)
    assert game.why_not_compiled() is None
    # Two equal heaps cancel, so a move takes any even number but 6.
    values = [0]
    for n in range(1, 20):
        reached = {values[n - take] for take in range(2, n + 1, 2) if take != 6}
        values.append(min(set(range(n + 1)) - reached))
    assert [game.grundy(n) for n in range(20)] == values
