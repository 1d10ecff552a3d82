"""Nim."""

import itertools

import oracle
import pytest
from agreement import assert_position_agrees, assert_tables_agree

from splitgame import LimitError, Nim


@pytest.mark.parametrize("misere", [False, True])
def test_nim_equals_the_brute_force(misere):
    game, brute = Nim(misere=misere), oracle.nim(misere)
    for position in itertools.product(range(8), range(7), range(5), range(2)):
        assert_position_agrees(game, brute, position)
    assert_tables_agree(game, brute, 9)
    assert_tables_agree(game, brute, 4, range(1, 9, 3), 2)
    assert game.check_rule(20, wins=game.find_rule().is_winning)
    assert game.grundy_period() is None


def test_misere_nim_on_1_2_3_is_lost():
    assert not Nim(misere=True).is_winning(1, 2, 3)


def test_heaps_of_any_size_are_exact():
    big = 10**100
    assert Nim().grundy(big, big + 1) == 1
    assert Nim().winning_moves(big, big + 1) == [(big, big)]
    assert Nim(misere=True).best_move(big, 1, 1) == (1, 1, 1)
    assert Nim().win_table(range(big, big + 2), range(big, big + 2)).p_positions() == [
        (big, big),
        (big + 1, big + 1),
    ]


def test_values_past_32_bits_are_refused_rather_than_wrapped():
    assert Nim().grundy_table(range(2**31 - 2, 2**31))[2**31 - 1] == 2**31 - 1
    with pytest.raises(LimitError, match="32-bit"):
        Nim().grundy_table(range(2**31 - 1, 2**31 + 1))
