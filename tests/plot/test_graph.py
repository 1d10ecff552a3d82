"""The game graph has every position and move, and marks the moves that win."""

import itertools

import numpy as np
import oracle
import pytest
from plot.drawn import N, P, Screen, legend

from splitgame import CustomGame, LimitError, Nim, SplitGame, Subtraction, plot


def piles(text):
    return tuple(map(int, text.get_text().split(",")))


def arrows(ax):
    """Each arrow, with the positions nearest its two ends."""
    ax.figure.draw_without_rendering()

    def at(point):
        return piles(min(ax.texts, key=lambda text: np.linalg.norm(point - text.get_position())))

    return {
        (at(patch.get_path().vertices[0]), at(patch.get_path().vertices[-5])): patch
        for patch in ax.patches
        if patch.get_label()
    }


@pytest.mark.parametrize(
    ("game", "truth", "start"),
    [
        (SplitGame(), oracle.split(), (3, 6)),
        (Subtraction({1, 2, 3}, misere=True), oracle.subtraction({1, 2, 3}, misere=True), (6,)),
    ],
)
def test_the_graph_is_the_brute_forces(game, truth, start):
    ax = plot.game_graph(game, start)
    reached = [start]
    for position in reached:
        reached += [move for move in truth.moves(position) if move not in reached]
    assert sorted(map(piles, ax.texts)) == sorted(reached)
    assert {move: arrow.get_label() for move, arrow in arrows(ax).items()} == {
        (position, move): "any other move" if truth.wins(move) else "a winning move"
        for position in reached
        for move in truth.moves(position)
    }
    screen = Screen(ax)
    for text in ax.texts:
        x, y = text.get_position()
        assert screen.colour(x, y + 0.1) == (N if truth.wins(piles(text)) else P)
    assert legend(ax)[2:] == ["a winning move", "any other move"]


def test_moves_go_down_and_pass_behind_no_box_and_winning_ones_are_bolder():
    ax = plot.game_graph(SplitGame(), (8, 3))
    places = {piles(text): np.array(text.get_position()) for text in ax.texts}
    widths = {}
    for (before, after), arrow in arrows(ax).items():
        assert places[before][1] > places[after][1]
        widths[arrow.get_label()] = arrow.get_linewidth()
        pieces = itertools.islice(arrow.get_path().iter_bezier(), 1, None)
        curve = np.concatenate([piece(np.linspace(0, 1, 20)) for piece, _ in pieces])
        for position in places.keys() - {before, after}:
            assert not (np.abs(curve - places[position]) < (0.2, 0.13)).all(axis=1).any()
    assert widths["a winning move"] > 2 * widths["any other move"]


def test_a_sum_and_a_finished_game_are_labelled():
    ax = plot.game_graph(SplitGame() + Nim(), ((1, 1), (1,)))
    assert [text.get_text() for text in ax.texts] == ["(1, 1) + (1)", "(1, 1) + (0)"]
    assert [piles(text) for text in plot.game_graph(SplitGame(), (1, 1)).texts] == [(1, 1)]


def test_a_graph_too_large_to_read_is_refused_before_its_moves_are_listed():
    with pytest.raises(LimitError, match="more than 60 positions"):
        plot.game_graph(SplitGame(), (10**5000, 1))


def test_a_rule_with_a_cycle_is_refused():
    with pytest.raises(ValueError, match=r"\(0,\).*\(1,\)"):
        plot.game_graph(CustomGame(lambda n: [1 - n]), 0)
