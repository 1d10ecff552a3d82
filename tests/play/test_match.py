"""play_game referees any game, and a Match tells what happened."""

import functools
import itertools
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from splitgame import (
    CustomGame,
    IllegalMoveError,
    LimitError,
    Match,
    Nim,
    Player,
    SplitGame,
    Subtraction,
    coins,
    play_game,
    strategies,
)

SPLIT = SplitGame()


def students_random(game, position):
    return random.choice(game.moves(position))


def numpy_random(game, position):
    moves = game.moves(position)
    return moves[np.random.randint(len(moves))]


def take_one(game, position):
    return position[0] - 1


def test_a_match_is_legal_to_the_end_and_names_its_winner(case):
    game, start, truth = case
    for seed in range(10):
        match = play_game(game, start, "random", strategies.random, seed=seed)
        positions = match.positions
        assert isinstance(match, Match)
        assert positions[0] == start
        assert all(after in truth.moves(before) for before, after in itertools.pairwise(positions))
        assert not truth.moves(positions[-1])
        first_is_stuck = len(positions) % 2 == 1
        assert match.winner is (Player.FIRST if first_is_stuck == game.misere else Player.SECOND)


def test_the_best_strategy_never_loses_a_won_game(case):
    game, start, truth = case
    players, winner = (("best", "random"), 1) if truth.wins(start) else (("random", "best"), 2)
    assert {play_game(game, start, *players, seed=seed).winner for seed in range(10)} == {winner}
    assert play_game(game, start, "best", "best").positions == game.optimal_line(start)


def test_exactly_the_moves_that_threw_away_a_win_are_marked(case):
    game, start, truth = case
    for seed in range(10):
        match = play_game(game, start, "random", "random", seed=seed)
        slips = [truth.wins(a) and truth.wins(b) for a, b in itertools.pairwise(match.positions)]
        assert ["threw away a win" in line for line in str(match).splitlines()[1:-1]] == slips
        rows = match._repr_html_().split("<tr>")[2:]
        assert ["threw away a win" in row for row in rows] == slips


@pytest.mark.parametrize("strategy", ["random", students_random, numpy_random])
def test_a_seed_reproduces_a_match(strategy):
    def match(seed):
        return play_game(Nim(), (30, 40, 50), strategy, strategy, seed=seed)

    assert match(7) == match(7) == match(np.int64(7))
    assert len({match(seed) for seed in (-3, 0, 1, 10**30)}) == 4


def test_seeded_matches_in_threads_are_reproduced_too():
    def match(seed):
        return play_game(coins.GAME, 600, "random", students_random, seed=seed)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(match, range(8))) == list(map(match, range(8)))


def test_a_seed_leaves_the_global_generators_alone_even_after_an_error():
    def draws(between):
        random.seed(5)
        np.random.seed(5)
        between()
        return random.random(), np.random.random()

    def matches():
        play_game(Nim(), (9, 9), students_random, numpy_random, seed=1)
        with pytest.raises(IllegalMoveError):
            play_game(Nim(), (9, 9), numpy_random, lambda game, position: None, seed=1)

    assert draws(matches) == draws(lambda: None)


def test_without_a_seed_matches_differ_and_follow_the_random_module():
    def two():
        random.seed(3)
        return [play_game(Nim(), (30, 40, 50), "random", "random") for _ in range(2)]

    one, other = two()
    assert one != other
    assert two() == [one, other]


@pytest.mark.parametrize(
    "answer", [None, (4, 4), (5, 0), (3, 1, 1), 4, "4 1", (4.0, 1), (4, True), {4, 1}, [[4, 1]]]
)
def test_a_bad_move_names_the_player_the_position_and_the_answer(answer):
    def mine(game, position):
        return answer

    with pytest.raises(IllegalMoveError) as caught:
        play_game(SPLIT, (8, 12), "best", mine)
    assert f"player 2 (Bob), playing mine, returned {answer!r} at (5, 3)" in str(caught.value)


def test_a_move_may_be_a_list_or_an_array_in_either_order():
    for answer in ([1, 3], np.array([1, 3])):
        match = play_game(
            SPLIT, (4, 1), lambda g, p, a=answer: a if p == (4, 1) else (1, 1), "best"
        )
        assert repr(match.positions) == "[(4, 1), (3, 1), (2, 1), (1, 1)]"


def test_a_strategys_own_error_passes_through_with_the_position():
    with pytest.raises(ZeroDivisionError) as caught:
        play_game(SPLIT, (8, 12), lambda game, position: 1 / 0, "best")
    assert caught.value.__notes__ == ["Raised by player 1 (Alice), playing <lambda>, at (8, 12)."]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((SplitGame, (8, 1), "best", "best"), TypeError, "game must be a Game"),
        ((SPLIT, (8, 0), "best", "best"), ValueError, "pile 2 must be at least 1"),
        ((SPLIT, (8, 1), "clever", "best"), ValueError, "first must be .*'best'.*not 'clever'"),
        ((SPLIT, (8, 1), "best", (5, 3)), TypeError, "second must be a function"),
    ],
)
def test_bad_arguments_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        play_game(*arguments)


def test_a_seed_must_be_a_whole_number():
    with pytest.raises(TypeError, match="seed must be a whole number"):
        play_game(SPLIT, (8, 1), "best", "best", seed=0.5)


def test_a_finished_position_is_a_match_of_no_moves():
    match = play_game(SPLIT, (1, 1), "human", "human")
    assert (match.winner, match.positions) == (Player.SECOND, [(1, 1)])
    assert "Bob wins after 0 moves" in match._repr_html_()


def test_rules_with_a_cycle_do_not_play_for_ever():
    with pytest.raises(ValueError, match=r"came back to \(0,\)"):
        play_game(CustomGame(lambda n: [1 - n]), 0, "random", "random")


def test_a_match_stops_at_the_limit_on_positions(settings):
    with pytest.raises(LimitError):
        play_game(coins.GAME, 10**15, "best", "best")
    settings.max_positions = 1_500
    with pytest.raises(LimitError, match="line of play"):
        play_game(coins.GAME, 10**15, "random", "random")


def test_a_long_match_is_whole_but_shows_only_its_ends():
    match = play_game(coins.GAME, 2_000, take_one, take_one)
    assert match.positions == [(count,) for count in range(2_000, -1, -1)]
    lines = str(match).splitlines()
    assert len(lines) == 203
    assert lines[101] == "... 1,800 moves, of which 900 threw away a win ..."


def test_moves_past_the_solvers_limits_are_shown_unmarked():
    match = play_game(Subtraction("squares"), 10**40, lambda game, position: 0, "best")
    assert str(match).endswith("The solver's limits leave the first 1 move unmarked.")


def test_a_pile_of_5000_digits_is_played_shown_and_reported():
    huge = 10**4999
    assert "[5,000 digits]" in play_game(Nim(), huge, "best", "random")._repr_html_()
    with pytest.raises(IllegalMoveError, match="5,000 digits"):
        play_game(Nim(), huge, lambda game, position: position, "best")


def test_names_stay_text():
    def sly(game, position):
        return game.best_move(position)

    sly.__name__ = "<img src=x>"
    html = play_game(SPLIT, (8, 1), functools.partial(sly), "best")._repr_html_()
    assert "&lt;img src=x&gt;" in html
    assert "<img" not in html


def test_a_match_pickles_and_cannot_be_changed_through_its_positions():
    match = play_game(SPLIT, (8, 12), lambda game, position: game.best_move(position), "best")
    match.positions.clear()
    assert pickle.loads(pickle.dumps(match)).positions == SPLIT.optimal_line(8, 12)
