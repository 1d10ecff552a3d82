"""Games of the user's own, and the search that solves them."""

import itertools
import random
import re

import numpy as np
import oracle
import pytest
from agreement import assert_position_agrees, assert_tables_agree

from splitgame import CustomGame, LimitError, Octal, configure


def delete_nim(*piles):
    """Discard one of three piles, and split another."""
    for kept, pile, _ in itertools.permutations(piles):
        for part in range(1, pile // 2 + 1):
            yield tuple(sorted((kept, part, pile - part)))


def take_one(n):
    return [n - 1] if n else []


@pytest.mark.parametrize("misere", [False, True])
def test_a_custom_game_equals_the_brute_force(misere, settings):
    settings.slice_steps = 20_000
    game = CustomGame(delete_nim, misere=misere, min_pile=1)
    brute = oracle.Oracle(lambda position: delete_nim(*position), misere)
    assert_position_agrees(game, brute, (9, 4, 12))
    assert_tables_agree(game, brute, 5, 4, 6)


@pytest.mark.parametrize("seed", range(6))
def test_random_graphs_equal_the_brute_force(seed):
    chance = random.Random(seed)
    nodes = [
        (),
        *((chance.choice([1, 2**63, 10**30]) + n,) * chance.randint(1, 20) for n in range(60)),
    ]
    graph = {
        node: chance.sample(nodes[:n], min(n, chance.randint(0, 6))) for n, node in enumerate(nodes)
    }
    game = CustomGame(lambda *piles: graph[piles], misere=bool(seed % 2))
    brute = oracle.Oracle(graph.get, bool(seed % 2))
    for node in reversed(nodes):
        assert (game.grundy(node), game.remoteness(node)) == (
            brute.grundy(node),
            brute.remoteness(node),
        )
        assert game.best_move(node) in (brute.best_moves(node) or [None])


def test_moves_may_be_ints_lists_or_arrays():
    for wrap in (int, np.int64, lambda n: [n], lambda n: np.array([n])):
        game = CustomGame(lambda n, wrap=wrap: map(wrap, take_one(n)))
        assert repr(game.optimal_line(2)) == "[(2,), (1,), (0,)]"


def test_a_game_200000_moves_deep_solves():
    assert CustomGame(take_one).remoteness(200_000) == 200_000


@pytest.mark.parametrize(
    ("fault", "error", "cause"),
    [
        (lambda: [7], ValueError, "cycle: (7,) -> (6,) -> (5,) -> (7,)"),
        (lambda: 1 / 0, ZeroDivisionError, "division by zero"),
        (lambda: ["a"], TypeError, "from (5,) the moves function gave 'a', which is no position"),
        (lambda: [(2.0,)], TypeError, "the float 2.0"),
        (lambda: [(True,)], TypeError, "the bool True"),
        (lambda: [None], TypeError, "gave None"),
        (lambda: [(-1,)], ValueError, "must be at least 0, not -1"),
        (lambda: None, TypeError, "from (5,) the moves function returned None"),
    ],
)
def test_a_faulty_function_gets_a_clear_error_and_the_game_stays_usable(fault, error, cause):
    game = CustomGame(lambda n: fault() if n == 5 else take_one(n))
    for _ in range(2):
        with pytest.raises(error, match=re.escape(cause)):
            game.winner(9)
        assert game.remoteness(4) == 4


def test_a_function_that_asks_its_own_game_is_refused():
    game = CustomGame(lambda n: [m for m in take_one(n) if game.is_winning(m)])
    with pytest.raises(ValueError, match="asks its own game"):
        game.winner(3)


@pytest.mark.parametrize("moves", [lambda n: [n + 1], lambda n: itertools.repeat((0,))])
def test_an_endless_game_meets_the_limit(moves):
    configure(max_positions=1000)
    with pytest.raises(LimitError, match="the search needs more positions than the limit of 1,000"):
        CustomGame(moves).winner(1)


def test_earlier_searches_do_not_use_up_the_limit():
    configure(max_positions=1000)
    game = CustomGame(lambda row, n: [(row, n - 1)] if n else [])
    assert [game.remoteness(row, 700) for row in range(3)] == [700] * 3


def test_a_misere_sum_past_the_limit_says_so_and_the_game_stays_usable():
    configure(max_positions=5000)
    game = Octal("0.77", misere=True)
    for heaps in [(60,), (10**30, 2)]:
        with pytest.raises(LimitError, match="the search"):
            game.winner(heaps)
    assert game.is_winning(9) == oracle.octal("0.77", True).wins((9,))
