"""Wythoff's game."""

import itertools

import numpy as np
import oracle
import pytest
from agreement import assert_legality_agrees, assert_position_agrees, assert_tables_agree

from splitgame import LimitError, Wythoff

both_endings = pytest.mark.parametrize("misere", [False, True])


@both_endings
def test_wythoff_equals_the_brute_force(misere):
    game, brute = Wythoff(misere=misere), oracle.wythoff(misere)
    for position in itertools.product(range(22), repeat=2):
        assert_position_agrees(game, brute, position)
    assert_legality_agrees(game, brute, (4, 6), itertools.product(range(-1, 8), repeat=2))
    for sizes in [(20,), (range(3, 30, 4), 9), (2, 30), (0, 0)]:
        assert_tables_agree(Wythoff(misere=misere), brute, *sizes)


@both_endings
def test_a_long_thin_table_equals_the_brute_force(misere):
    table, brute = Wythoff(misere=misere).grundy_table(400, 3), oracle.wythoff(misere)
    assert all(value == brute.grundy(position) for position, value in table.items())


@both_endings
def test_the_closed_forms_equal_the_recurrences(misere, settings):
    settings.slice_steps = 5000
    game = Wythoff(misere=misere)
    assert np.array_equal(game.grundy_table(500).to_numpy() != 0, game.win_table(500))
    table = game.remoteness_table(range(0, 300, 2), 250)
    assert all(value == game.remoteness(position) for position, value in table.items())


def test_values_equal_oeis_a004481():
    (published,) = (s["values"] for s in oracle.PUBLISHED["sequences"] if s["oeis"] == "A004481")
    values = [Wythoff().grundy(n, total - n) for total in range(14) for n in range(total + 1)]
    assert values[: len(published)] == published


def test_pairs_of_40_digit_fibonacci_numbers_are_lost_and_won_in_turn():
    game, smaller, larger = Wythoff(), 1, 2
    while larger < 10**45:
        assert not game.is_winning(smaller, larger)
        assert game.is_winning(larger, smaller + larger)
        assert (smaller, larger) in game.winning_moves(smaller + 7, larger + 7)
        assert not game.is_winning(game.best_move(larger, smaller + larger))
        smaller, larger = smaller + larger, smaller + 2 * larger


def test_a_grundy_value_past_the_recurrence_is_a_limit():
    with pytest.raises(LimitError, match="Wythoff's recurrence"):
        Wythoff().grundy(10**9, 10**9)
