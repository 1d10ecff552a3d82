"""The core fills every table of a built-in game, and agrees with the answers for one position."""

import itertools
import tracemalloc

import numpy as np
import oracle
import pytest
from agreement import assert_tables_agree

import splitgame
from splitgame import GrundysGame, Nim, Octal, SplitGame, Subtraction, Wythoff, _core
from splitgame._base import listing
from splitgame._base.work import Slice
from splitgame._families.heaps import tables as heap_tables

METHODS = {"win": "is_winning", "grundy": "grundy", "remoteness": "remoteness", "move": "best_move"}


@pytest.fixture(autouse=True)
def no_python_loop(monkeypatch):
    monkeypatch.delattr(listing, "tabulate")


def assert_as_single_positions(game, kind, *sizes):
    table, one = getattr(game, f"{kind}_table")(*sizes), getattr(game, METHODS[kind])
    assert list(table.items()) == [(p, one(p)) for p in itertools.product(*table.axes)]
    return table


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("code", ["0.77", "0.137", "4.02", "0.1", "0.203", "0.0", "0.3012"])
@pytest.mark.parametrize("sizes", [(12,), (6, range(1, 9, 2)), (2, 3, 4)])
def test_heap_games_agree_with_the_brute_force(code, misere, sizes, settings):
    settings.slice_steps = 500
    assert_tables_agree(Octal(code, misere=misere), oracle.octal(code, misere), *sizes)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("kind", METHODS)
def test_the_box_and_the_search_fill_alike(kind, misere, monkeypatch):
    def table():
        game = Subtraction({2, 3, 7}, misere=misere)
        return list(getattr(game, f"{kind}_table")(range(1, 30, 2), 4, 9).items())

    by_box = table()
    monkeypatch.setattr(heap_tables, "box_pays", lambda *_: False)
    assert table() == by_box


def test_the_box_has_values_of_any_size():
    table = Subtraction(range(1, 200), misere=True).grundy_table(90, 70)
    assert (table.to_numpy() == Nim(misere=True).grundy_table(90, 70).to_numpy()).all()


@pytest.mark.parametrize(
    ("game", "sizes"),
    [
        (Octal("0.77"), (range(10**9, 10**9 + 30), range(60, 90, 3))),
        (Octal("0.6"), (range(2000, 2040), 20)),
        (GrundysGame(), (range(0, 900, 7), 9)),
        (Subtraction("squares"), (range(65_530, 65_545), 2)),
        (Subtraction({2, 5}, misere=True), (range(65_520, 65_560),)),
        (Subtraction({100_000}, misere=True), (range(70_000, 230_000, 10_000),)),
    ],
)
def test_moves_on_large_heaps_are_those_of_best_move(game, sizes):
    assert_as_single_positions(game, "move", *sizes)


def test_a_move_table_is_as_wide_as_its_longest_move():
    assert Octal("0.77").move_table(2, 2).shape == (3, 3, 2)
    assert Octal("0.77").move_table(9, 2).shape == (10, 3, 3)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("kind", ["win", "remoteness", "move"])
def test_closed_forms_in_the_core_are_those_in_python(kind, misere, settings):
    settings.slice_steps = 300
    nim, wythoff = Nim(misere=misere), Wythoff(misere=misere)
    for sizes in [(9,), (4, 5, 6), (1, 2, 1, 3), (range(10**9, 10**9 + 9), range(0, 10**9, 10**8))]:
        assert_as_single_positions(nim, kind, *sizes)
    # Fibonacci numbers come nearest to a whole multiple of the golden ratio.
    near = [range(f - 4, f + 5) for f in (165_580_141, 267_914_296, 433_494_437)]
    for sizes in [(30,), (range(0, 60, 3), range(7, 99, 5)), *itertools.permutations(near, 2)]:
        assert_as_single_positions(wythoff, kind, *sizes)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("unequal", [False, True])
@pytest.mark.parametrize("min_part", [1, 2, 3, 7, 20_000])
def test_a_variants_large_moves_are_those_of_best_move(misere, unequal, min_part):
    game = SplitGame(misere=misere, unequal=unequal, min_part=min_part)
    if game != SplitGame():
        step = 1 + min_part // 7
        far = range(2**16 + 1, 2**16 + 70 * step, step)
        assert_as_single_positions(game, "move", far, range(1, 2 * 10**9, 10**9 - 7))


def test_a_long_axis_is_filled_in_stretches(settings):
    tables = [
        lambda: Octal("0.77").move_table(3000, 1),
        lambda: Octal("0.07").win_table(2, 3000),
        lambda: SplitGame(misere=True).grundy_table(2, 1500),
    ]
    whole = [table().to_numpy().tolist() for table in tables]
    settings.max_bytes = 200_000
    assert [table().to_numpy().tolist() for table in tables] == whole


def test_a_searched_table_may_have_more_positions_than_one_search(settings):
    whole = list(Octal("0.4").remoteness_table(14, 14).items())
    for limit in itertools.count(20, 10):
        settings.max_positions = limit
        try:
            assert list(Octal("0.4").remoteness_table(14, 14).items()) == whole
            break
        except splitgame.LimitError:
            continue
    assert limit > 20


LIMIT = 2_000_000


@pytest.mark.parametrize(
    "work",
    [
        lambda: Subtraction({1, 2, 3}).win_table(LIMIT - 10),
        lambda: Subtraction({1, 2, 3}).win_table(LIMIT // 2 - 10, 1),
        lambda: Nim().win_table(990, 990, 1),
        lambda: Octal("0.77").move_table(LIMIT // 8 - 10),
        lambda: Subtraction({1, 2}, misere=True).win_table(450, 450),
        lambda: Wythoff().remoteness_table(range(0, 1), range(10**8, 10**8 + 2)),
        lambda: Wythoff().grundy_table(690),
    ],
)
def test_a_table_takes_little_more_than_max_bytes(work, settings):
    settings.max_bytes = LIMIT
    assert peak(work) < 1.3 * LIMIT


def test_checking_a_guess_takes_little_more_than_its_table(settings):
    settings.max_bytes = limit = 400_000
    scratch = 250_000  # one batch of positions, and Python's free lists, whatever the size
    assert peak(lambda: Subtraction({1, 2}).check_rule(limit - 1, loses=bool)) < limit + scratch


def peak(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("min_part", [0, 2**40 + 1])
def test_the_core_refuses_a_bad_split_rule_alike_in_tables_and_recurrences(min_part):
    rule, work = (min_part, False, False), Slice(1000, 1000, 1000, 1, 0)
    with pytest.raises(ValueError, match="a min_part from 1"):
        _core.split_run_summaries(rule, (1, 1, 1), np.zeros(3, np.int32), 0, work)
    with pytest.raises(ValueError, match="a min_part from 1"):
        _core.split_new(rule, _core.WINS)
