"""The catalogue's games equal the brute force, and public problems get their published answers."""

import itertools

import heap_games
import numpy as np
import oracle
import pytest
import rule_games
from agreement import assert_position_agrees

from splitgame import CustomGame, HeapGame

SYMMETRIC = {"abo_delete_nim", "single_delete_nim_3", "single_delete_nim_4", "nmth_delete_nim"}
each_game = pytest.mark.parametrize("entry", rule_games.GAMES, ids=lambda entry: entry.name)
each_heap_game = pytest.mark.parametrize(
    "entry",
    [*heap_games.GAMES[:-1], pytest.param(heap_games.GAMES[-1], marks=pytest.mark.long)],
    ids=lambda entry: entry.name,
)


def assert_equals_the_brute_force(entry, size, misere, symmetric):
    options = {"piles": entry.piles, "min_pile": entry.min_pile}
    game = CustomGame(entry.moves, misere=misere, symmetric=symmetric, **options)
    assert game.why_not_compiled() is None
    brute = oracle.Oracle(lambda position: entry.moves(*position), misere)
    positions = list(itertools.product(range(entry.min_pile, size + 1), repeat=entry.piles))
    for table, expected in (
        (game.win_table, brute.wins),
        (game.grundy_table, brute.grundy),
        (game.remoteness_table, brute.remoteness),
        (game.move_table, lambda position: min(brute.best_moves(position), default=None)),
    ):
        assert list(table(size).items()) == [(at, expected(at)) for at in positions]
    assert_position_agrees(game, brute, positions[-2])


@pytest.mark.parametrize("entry", rule_games.GAMES[::4], ids=lambda entry: entry.name)
def test_a_game_is_compiled_and_equals_the_brute_force(entry):
    size = (60, 10, 4, 3, 1)[entry.piles - 1] + entry.min_pile
    assert_equals_the_brute_force(entry, size, entry.misere, entry.name in SYMMETRIC)


@pytest.mark.long
@pytest.mark.parametrize("misere", [False, True])
@each_game
def test_a_larger_table_equals_the_brute_force_in_short_slices(entry, misere, settings):
    settings.slice_steps = 1000
    size = min(entry.size, (400, 50, 12, 7, 4)[entry.piles - 1])
    for symmetric in {False, entry.name in SYMMETRIC}:
        assert_equals_the_brute_force(entry, size, misere, symmetric)


@each_heap_game
def test_a_heap_game_has_its_published_values_and_equals_the_brute_force(entry):
    game = HeapGame(entry.moves)
    assert (game.why_not_compiled() is None) == (entry.name not in ("stone_piles", "ruler"))
    count = 25 if entry.name == "stone_piles" else 40
    assert tuple(np.asarray(game.grundy_table(count - 1))) == entry.values[:count]

    def remains(heap):
        return [tuple(sorted(left, reverse=True)) or (0,) for left in entry.moves(heap)]

    for misere in {False, entry.name in ("kayles", "laskers")}:
        game, brute = HeapGame(entry.moves, misere=misere), oracle.heaps(remains, misere)
        assert_position_agrees(game, brute, (3, 5), exact_remoteness=False)


def test_laskers_nim_keeps_its_closed_form_as_its_values_widen():
    values = np.asarray(HeapGame(heap_games.laskers).grundy_table(5000))
    assert values.tolist() == list(map(heap_games.laskers_grundy, range(5001)))


def test_project_euler_665():
    lost = CustomGame(rule_games.proportionate_nim).win_table(1000).p_positions()
    assert sum(n + m for n, m in lost if n <= m and n + m <= 1000) == 117002


@pytest.mark.parametrize("largest", [3000, pytest.param(10**5, marks=pytest.mark.long)])
def test_codeforces_87c(largest):
    game = HeapGame(heap_games.consecutive_split)
    values = np.asarray(game.grundy_table(largest))

    def fewest_parts(heap):
        return min(map(len, game.winning_moves(heap)), default=-1)

    assert [fewest_parts(heap) for heap in (3, 6, 100)] == [2, -1, 8]  # the problem's samples
    for heap in range(largest - 20, largest + 1):
        reached = {np.bitwise_xor.reduce(values[list(left)]) for left in game.moves(heap)}
        assert values[heap] == min(set(range(len(reached) + 1)) - reached)


def test_four_pile_single_delete_nim_keeps_its_published_rule():
    game = CustomGame(rule_games.single_delete_nim_4, min_pile=1, symmetric=True)
    table = game.win_table(8, 12, 14, 47)
    for position in itertools.product((8, 6), range(1, 13), (14, 9), range(1, 48)):
        assert table[position] != rule_games.single_delete_nim_4_loses(*position)
