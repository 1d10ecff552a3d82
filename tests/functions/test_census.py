"""A search that must pass `max_positions` is refused early, and no other is."""

import pytest
import rule_games
from oracle import Oracle

from splitgame import CustomGame, LimitError
from splitgame._base.work import Budget, spending
from splitgame._families.custom import answers as rules
from splitgame._families.custom.reach import reaches_more_than
from splitgame._game import ruleset_of


def count_in_reach(moves, position):
    oracle, reached, waiting = Oracle(lambda p: moves(*p)), {position}, [position]
    for here in waiting:
        waiting += (new := set(oracle.moves(here)) - reached)
        reached |= new
    return len(reached)


@pytest.mark.parametrize(
    ("moves", "least", "position"),
    [
        (rule_games.single_delete_nim_4, 1, (9, 6, 12, 7)),
        (rule_games.wythoff, 0, (30, 45)),
        (rule_games.take_at_most_half, 0, (300,)),
    ],
)
def test_the_count_is_never_too_high(moves, least, position):
    program = ruleset_of(CustomGame(moves, min_pile=least)).compiled(len(position)).program
    count = count_in_reach(moves, position)
    assert not reaches_more_than(program, position, count)
    assert reaches_more_than(program, position, count // 4)


def test_a_large_position_with_few_in_reach_is_answered(settings, monkeypatch):
    position = 9, 6, 12, 30
    truth = CustomGame(rule_games.single_delete_nim_4, min_pile=1).grundy(position)
    monkeypatch.setattr(rules, "_STEPS_BEFORE_CENSUS", 1)
    monkeypatch.setattr(rules, "_CELLS_A_POSITION", 0)  # so that no box is made
    settings.slice_steps, settings.max_positions = 10**5, 9 * 6 * 12 * 30 - 1
    assert CustomGame(rule_games.single_delete_nim_4, min_pile=1).grundy(position) == truth


@pytest.mark.parametrize("method", ["grundy", "remoteness"])
@pytest.mark.parametrize("most", [10**6, pytest.param(10**7, marks=pytest.mark.long)])
def test_a_position_with_many_moves_is_refused_long_before_the_search_is_full(
    method, most, settings, monkeypatch
):
    game, settings.max_positions = CustomGame(rule_games.single_delete_nim_4, min_pile=1), most
    monkeypatch.setattr(rules, "_STEPS_BEFORE_CENSUS", rules._STEPS_BEFORE_CENSUS * most // 10**7)
    # The search alone takes more steps than this for each position that it keeps.
    with spending(Budget(700 * most)), pytest.raises(LimitError, match=f"limit of {most:,}"):
        getattr(game, method)(294, 208, 304, 432)
    assert game.grundy(1, 1, 1, 2) == 1
