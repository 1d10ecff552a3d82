"""Coin Nim, in the lab's terms."""

import random
import subprocess
import sys

import numpy as np
import oracle
import pytest

from splitgame import IllegalMoveError, LimitError, Subtraction, coins

TRUTH = oracle.subtraction({1, 2, 3}, misere=True)
ASK_A_PERSON = "import splitgame; splitgame.coins.play_game(15, 'humanPlayer', 'bestMove')"


def test_the_game_is_misere_subtraction():
    assert Subtraction({1, 2, 3}, misere=True) == coins.GAME


def test_best_move_wins_whenever_it_can():
    for count in range(1, 60):
        move = (count - coins.best_move(count),)
        assert move in (TRUTH.winning_moves((count,)) or TRUTH.moves((count,)))
    assert coins.best_move(15) == 2
    assert coins.best_move(10**5000) == 3


@pytest.mark.parametrize(
    ("count", "takes"), [(1, {1}), (2, {1, 2}), (3, {1, 2, 3}), (9, {1, 2, 3})]
)
def test_random_move_never_takes_more_than_is_there(count, takes):
    random.seed(0)
    assert {coins.random_move(count) for _ in range(100)} == takes


@pytest.mark.parametrize("best", ["bestMove", "best_move", coins.best_move])
def test_best_against_best_gives_plain_ones_and_twos(best):
    assert repr([coins.play_game(n, best, best) for n in range(1, 7)]) == "[2, 1, 1, 1, 2, 1]"


def test_from_six_best_always_beats_random_but_not_as_second_player():
    random.seed(0)
    assert {coins.play_game(6, "bestMove", "randomMove") for _ in range(100)} == {1}
    assert {coins.play_game(6, "randomMove", "bestMove") for _ in range(100)} == {1, 2}


def test_a_person_who_plays_well_from_six_beats_best(typing, capsys):
    typing("1", str(4 - coins.best_move(5)))
    assert coins.play_game(6, "humanPlayer", "bestMove") == 1
    assert capsys.readouterr().out.endswith("Player 2 took the last coin, so player 1 wins.\n")


def test_students_functions_play_quietly_and_see_plain_counts(capsys):
    seen = []

    def take_one(count):
        seen.append(count)
        return np.int64(1)

    assert coins.play_game(4, take_one, take_one) == 1
    assert repr(seen) == "[4, 3, 2, 1]"
    assert capsys.readouterr() == ("", "")


def test_a_seed_reproduces_a_students_random_function():
    def mine(count):
        return random.randint(1, min(3, count))

    def winners():
        return [coins.play_game(15, mine, "random_move", seed=seed) for seed in range(30)]

    assert winners() == winners()
    assert set(winners()) == {1, 2}


@pytest.mark.parametrize("answer", [0, 3, 4, -1, None, "1", 1.0, True, (1,)])
def test_a_bad_move_names_the_player_the_count_and_the_answer(answer):
    def mine(count):
        return answer

    with pytest.raises(IllegalMoveError) as caught:
        coins.play_game(2, mine, "bestMove")
    expected = f"player 1 (Alice), playing mine, returned {answer!r} with 2 coins left"
    assert expected in str(caught.value)
    assert "1 or 2." in str(caught.value)


def test_a_person_is_told_the_count_and_asked_until_the_answer_is_legal(typing, capsys):
    typing("two", "", "1.5", "1 1", "²", "0", "-1", "3", "9" * 5000, " 2 ")
    assert coins.human_player(2) == 2
    out = capsys.readouterr().out
    assert out.startswith("There are 2 coins left.")
    assert (out.count("Please type a number"), out.count("You cannot take")) == (5, 4)


def test_the_end_of_input_ends_a_script_with_one_line():
    run = subprocess.run(
        [sys.executable, "-c", ASK_A_PERSON], input="2\n", capture_output=True, text=True
    )
    assert (run.returncode, run.stderr) == (1, "The game stopped, because the input ended.\n")


def test_the_end_of_input_does_not_close_an_interactive_session(typing, monkeypatch):
    monkeypatch.setattr(sys, "ps1", ">>> ", raising=False)
    typing()
    with pytest.raises(EOFError) as caught:
        coins.human_player(5)
    assert not isinstance(caught.value, SystemExit)


@pytest.mark.parametrize(
    "function", [coins.best_move, coins.random_move, coins.human_player, coins.board]
)
def test_the_count_is_a_positive_whole_number(function):
    with pytest.raises(ValueError, match="count of coins must be at least 1, not 0"):
        function(0)
    with pytest.raises(TypeError, match="count of coins must be a whole number"):
        function("15")


def test_a_wrong_strategy_or_an_endless_game_is_refused():
    with pytest.raises(ValueError, match=r"strategy2 must be .*'bestMove'.*not 'bestmove'"):
        coins.play_game(5, "bestMove", "bestmove")
    with pytest.raises(TypeError, match="strategy1 must be a function"):
        coins.play_game(5, coins.best_move(5), "bestMove")
    with pytest.raises(LimitError):
        coins.play_game(10**15, "randomMove", "randomMove")
