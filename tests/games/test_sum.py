"""Sums of games."""

import oracle
import pytest
from agreement import assert_position_agrees
from hypothesis import given
from hypothesis import strategies as st

from splitgame import CustomGame, Nim, Octal, SplitGame, Subtraction, Sum, Wythoff


def piles(count, least):
    return st.tuples(*[st.integers(least, 6)] * count)


def halve(n):
    return [(n // 2,), (n - 1,)] if n else []


PARTS = [
    (SplitGame(), oracle.split(), piles(2, 1)),
    (SplitGame(unequal=True), oracle.split(unequal=True), piles(2, 1)),
    (Nim(), oracle.nim(), piles(1, 0)),
    (Octal("0.77"), oracle.octal("0.77"), piles(1, 0)),
    (Subtraction({2, 3}), oracle.subtraction({2, 3}), piles(2, 0)),
    (Wythoff(), oracle.wythoff(), st.tuples(st.integers(0, 3), st.integers(0, 3))),
    (CustomGame(halve), oracle.Oracle(lambda position: halve(*position)), piles(1, 0)),
]


@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=3), st.data())
def test_sums_equal_the_brute_force(parts, data):
    games, brutes, positions = zip(*parts, strict=True)
    position = data.draw(st.tuples(*positions))
    assert_position_agrees(Sum(*games), oracle.sum_of(*brutes), position, exact_remoteness=False)


def test_sums_are_flat_and_take_positions_in_either_form():
    game = SplitGame() + Nim() + (Nim() + Wythoff())
    assert game == Sum(SplitGame(), Nim(), Nim(), Wythoff())
    assert game.grundy((3, 2), 2, [4], (0, 0)) == game.grundy([(3, 2), (2,), (4,), (0, 0)]) == 4
    assert (SplitGame() + Nim()).is_legal(((4, 1), (2,)), ((1, 3), 2))


def test_a_sum_of_huge_positions_is_won_by_a_legal_move():
    game = SplitGame() + Octal("0.77") + Nim()
    for step in range(40):
        position = ((2**200 + 8 * step, 10**50 + step), (10**70 + step,), (step % 3,))
        move = game.best_move(position)
        assert game.is_legal(position, move)
        assert game.is_winning(move) != game.is_winning(position)


def test_what_a_sum_cannot_do_is_said():
    with pytest.raises(ValueError, match="normal play"):
        Nim() + Nim(misere=True)
    with pytest.raises(TypeError, match="one position for each of its 2 games"):
        (Nim() + Nim()).winner(1, 2, 3)
    with pytest.raises(TypeError, match="one by one"):
        Sum([Nim()])
    with pytest.raises(NotImplementedError, match="no tables"):
        (Nim() + Nim()).win_table(3, 3)
