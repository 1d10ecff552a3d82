"""`Rule.count` agrees with a table, and goes far past one."""

import pytest
from rule_games import times_phi

import splitgame
from splitgame import CustomGame, LimitError, Nim, Octal, SplitGame, Subtraction, Wythoff


def distribute(a, b):
    """Take the size of the smaller pile, from either or both, emptying neither."""
    for i in range(min(a, b) + 1):
        if i < a and min(a, b) - i < b:
            yield a - i, b - min(a, b) + i


@pytest.mark.parametrize(
    ("game", "piles"),
    [
        (SplitGame(misere=True, min_part=2), 2),
        (Subtraction({2, 5, 7}), 1),
        (Octal("0.137"), 3),
        (Nim(), 3),
        (Wythoff(), 2),
    ],
    ids=str,
)
def test_a_count_is_that_of_the_table(game, piles):
    rule = game.find_rule(piles=piles)
    sizes = [1, 70, range(3, 40), range(2, 230, 3), range(5, 300, 41), range(64, 65), 13, 2]
    for first in range(len(sizes) - 1):
        window = (sizes * 2)[first : first + piles]
        assert rule.count(*window) == (~game.win_table(*window).to_numpy()).sum(), window
    assert rule.count(20) == rule.count(*[20] * piles)


@pytest.mark.long
def test_project_euler_899():
    rule = CustomGame(distribute, min_pile=1).find_rule()
    assert [rule.count(7**power) for power in (1, 2, 17)] == [21, 221, 10784223938983273]


def test_windows_of_any_size():
    assert Nim().find_rule(piles=3).count(2**300 - 1) == 4**300
    assert splitgame.find_rule().count(10**5000, range(2, 10**99, 2)) == 0
    difference = 10**20
    last = times_phi(difference) + difference
    assert Wythoff().find_rule().count(last) == 2 * difference + 1


def test_bad_sizes_are_refused():
    rule = Nim().find_rule(piles=3)
    with pytest.raises(TypeError, match="takes 1 or 3 sizes, not 2"):
        rule.count(4, 5)
    with pytest.raises(ValueError, match="size"):
        rule.count(-1)
    with pytest.raises(LimitError, match="fewer digits"):
        rule.count(10**100_000)


@pytest.mark.long
def test_a_step_that_is_too_large_is_refused():
    with pytest.raises(LimitError, match="small steps"):
        Nim().find_rule(piles=2).count(range(0, 10**30, 10**9 + 7))
