"""Positions at the edge of what is kept, listed, sliced or limited have their right answers."""

import random
from collections import Counter

import oracle
import pytest

import splitgame
from splitgame import CustomGame, LimitError, Nim, Octal, SplitGame, Subtraction, Wythoff, _core
from splitgame._base import work
from splitgame._families.split.runs import LosingRuns
from splitgame._game import fewest_moves, ruleset_of


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize(
    ("make", "position"),
    [
        (lambda misere: Octal("0.1", misere=misere), (65_537,)),
        (lambda misere: Octal("0.1", misere=misere), (10**30, 70_000)),
        (lambda misere: Subtraction({100_000}, misere=misere), (70_000,)),
        (lambda misere: Subtraction({100_000}, misere=misere), (3, 70_000, 80_000)),
        (lambda misere: SplitGame(min_part=10**9, misere=misere), (10**9, 10**8)),
    ],
)
def test_a_large_position_with_no_move_is_over(make, position, misere):
    game = make(misere)
    assert (game.is_winning(position), game.grundy(position)) == (misere, misere)
    assert (game.best_move(position), game.remoteness(position)) == (None, 0)
    assert (game.optimal_line(position), game.winning_moves(position)) == ([position], [])
    assert "There is no move" in str(game.explain(position))


def test_a_line_may_end_on_a_large_heap():
    game = Subtraction({100_000}, misere=True)
    assert game.optimal_line(170_000) == [(170_000,), (70_000,)]
    assert game.optimal_line(5, 270_000) == [(5, 270_000), (5, 170_000), (5, 70_000)]
    assert list(game.move_table(range(70_000, 70_002)).items()) == [
        ((70_000,), None),
        ((70_001,), None),
    ]


def stops(*piles):
    return [next(iter([]))] if piles[0] == 3 else range(piles[0])


@pytest.mark.parametrize(
    "ask",
    [
        lambda: CustomGame(stops).win_table(5),
        lambda: CustomGame(stops).move_table(5),
        lambda: CustomGame(stops).moves(3),
        lambda: CustomGame(stops).optimal_line(4),
        lambda: (CustomGame(stops) + Nim()).remoteness((4,), (1,)),
        lambda: Nim().check_rule(5, wins=stops),
        lambda: splitgame.play_game(Nim(), 3, lambda _, position: stops(*position), "best"),
    ],
)
def test_a_users_stop_iteration_ends_no_loop_of_ours(ask):
    with pytest.raises(RuntimeError, match=r"raised StopIteration at \(3,\)") as caught:
        ask()
    assert isinstance(caught.value.__cause__, StopIteration)


def test_a_users_limit_error_is_not_taken_for_the_searchs_own():
    calls = []

    def moves(n):
        calls.append(n)
        if n == 5:
            raise LimitError("mine")
        return range(n)

    game = CustomGame(moves)
    game.remoteness(3)
    with pytest.raises(LimitError, match="mine"):
        game.remoteness(5)
    del calls[:]
    assert (game.remoteness(3), calls) == (1, [])


def test_a_search_of_too_many_heaps_is_refused_before_it_starts():
    with pytest.raises(LimitError, match=r"the search needs at least .* positions"):
        Octal("0.77").remoteness(range(1, 1000))


def test_the_moves_of_one_position_are_listed_over_many_slices():
    search, rule = _core.search_new(True), ruleset_of(Octal("0.77")).packed(0)
    piece = work.Slice(steps=10_000, max_bytes=2**30, max_positions=10**7, threads=1, kernel=0)
    counts = [_core.search_heaps(search, (10**5,) * 50, rule, 0, piece)[1] for _ in range(3)]
    assert 1 < counts[0] < counts[1] < counts[2] < 200


def test_wythoffs_values_are_kept_while_piles_grow(monkeypatch):
    cells, new = [], _core.wythoff_new
    monkeypatch.setattr(_core, "wythoff_new", lambda *a: cells.append(a[0] * a[1]) or new(*a))
    game = Wythoff()
    values = [game.grundy(2000, m) for m in range(1300)]
    assert sum(cells) < 10 * 2000 * 1300
    solved = len(cells)
    assert game.grundy(10**5, 2) + game.grundy(2000, 1299) + game.grundy(10**5, 1) > 0
    assert len(cells) == solved + 1
    assert values[:40] == Wythoff().grundy_table(range(2000, 2001), 39).to_numpy()[0].tolist()


@pytest.mark.parametrize(
    ("game", "position"),
    [
        (SplitGame(unequal=True, min_part=2), (11, 14)),
        (SplitGame(), (6, 6)),
        (Nim(), (3, 0, 3)),
        (Wythoff(), (4, 6)),
        (Octal("4.705"), (3, 9, 9)),
        (splitgame.GrundysGame(), (8, 2, 7)),
        (Subtraction({2, 5, 40}), (30, 4)),
        (Subtraction("squares"), (30,)),
        (Subtraction("primes"), (30, 1)),
        (Subtraction("fibonacci"), (34,)),
        (Wythoff() + CustomGame(lambda n: [*range(n), *range(n)]), ((2, 1), (3,))),
    ],
)
def test_each_move_has_exactly_one_number(game, position):
    numbered = ruleset_of(game).numbered_moves(position)
    assert sorted(filter(None, map(numbered.move, range(numbered.size)))) == game.moves(position)


def test_chance_is_even_for_a_long_code():
    game = Octal("0.4" + "0" * 70 + "4")
    random.seed(1)
    taken = Counter(10_000 - sum(splitgame.strategies.random(game, 10_000)) for _ in range(600))
    assert {take: count / 600 for take, count in taken.items()} == pytest.approx(
        {1: 0.5, 72: 0.5}, abs=0.07
    )


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("unequal", [False, True])
@pytest.mark.parametrize("min_part", [1, 2, 3, 5])
def test_the_closed_form_of_a_variant_is_the_recurrences(misere, unequal, min_part):
    game = SplitGame(misere=misere, unequal=unequal, min_part=min_part)
    runs, truth = LosingRuns(ruleset_of(game)), oracle.split(misere, unequal, min_part)
    wins = game.win_table(range(2 * min_part + 1, 400), 1)
    assert all(runs.includes(pile) != won for (pile, _), won in wins.items())
    for pile in range(1, 90):
        assert game.winning_moves(pile, 1) == truth.winning_moves((pile, 1))


def test_a_variant_with_large_parts_has_no_limit_on_size():
    game = SplitGame(min_part=10**6)
    for pile in (10**8, 10**8 + 10**6, 10**8 + 2 * 10**6, 10**100):
        lost = 10**6 <= pile % (3 * 10**6 - 1) < 2 * 10**6
        move = game.best_move(pile, 1)
        assert (game.is_winning(pile, 1), game.is_winning(move)) == (not lost, lost)
        assert game.is_legal((pile, 1), move)


@pytest.mark.parametrize("options", [{"unequal": True}, {"misere": True, "unequal": True}])
def test_a_line_that_is_sure_to_be_too_long_is_refused_at_once(options):
    game = SplitGame(**options)
    bounds = [fewest_moves(game, (pile, 1)) for pile in range(66_000, 66_006)]
    assert 0 < max(bounds) < 400
    for pile, bound in enumerate(bounds, 66_000):
        position = (pile, 1)
        for _ in range(bound):
            position = game.best_move(position)
        assert max(position) > 2**16
    with pytest.raises(LimitError, match="the line of play needs at least"):
        game.optimal_line(10**12, 1)


@pytest.mark.parametrize("game", [Subtraction("squares"), SplitGame(), Wythoff()])
def test_no_refusal_sends_the_user_to_another_refusal(game):
    with pytest.raises(NotImplementedError) as caught:
        game.grundy_period()
    assert "find_rule" not in str(caught.value) or game.find_rule()
