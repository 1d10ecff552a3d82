"""What every game has in common: arguments, errors, identity and display."""

import copy
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

import splitgame
from splitgame import CustomGame, GrundysGame, Nim, Octal, Player, SplitGame, Subtraction, Wythoff


def take_one(n, m):
    return [(n - 1, m)] if n else []


GAMES = [
    SplitGame(),
    SplitGame(misere=True, unequal=True, min_part=2),
    Subtraction({1, 3}, misere=True),
    Subtraction(range(1, 30)),
    Subtraction("primes"),
    Octal("4.12"),
    Octal("0.0"),
    GrundysGame(),
    Nim(),
    Nim(misere=True),
    Wythoff(),
    CustomGame(take_one, misere=True),
    Nim() + Octal(".77"),
]
each_game = pytest.mark.parametrize("game", GAMES, ids=repr)


@each_game
def test_a_game_is_a_value(game):
    names = {**vars(splitgame), "take_one": take_one}
    for twin in (eval(repr(game), names), pickle.loads(pickle.dumps(game)), copy.deepcopy(game)):
        assert (twin, hash(twin), twin.grundy(7, 5)) == (game, hash(game), game.grundy(7, 5))
    assert GAMES.count(game) == 1
    for name in ("misere", "other"):
        with pytest.raises(AttributeError):
            setattr(game, name, True)


@each_game
def test_a_position_is_piles_or_one_sequence_and_moves_are_plain_ints(game):
    for piles in [((7, 5),), ([7, 5],), (np.array([7, 5], np.uint8),), (np.int64(7), np.array(5))]:
        assert repr(game.optimal_line(*piles)) == repr(game.optimal_line(7, 5))


@pytest.mark.parametrize(
    ("piles", "error", "cause"),
    [
        ((0, 1), ValueError, "pile 1 must be at least 1, not 0"),
        ((2, -3), ValueError, "pile 2 must be at least 1, not -3"),
        ((2.0, 1), TypeError, "not the float 2.0; convert it with int()"),
        ((True, 1), TypeError, "not the bool True"),
        ((np.True_, 1), TypeError, "not the bool"),
        (("8", 1), TypeError, "not the str '8'"),
        (("81",), TypeError, "not the str '81'"),
        (({8, 1},), TypeError, "not the set"),
        ((np.ones((2, 2), int),), TypeError, "not the ndarray"),
        ((8,), TypeError, "has 2 piles, not 1"),
        ((), TypeError, "has 2 piles, not 0"),
        (((8, 1, 1),), TypeError, "has 2 piles, not 3"),
        ((-(10**5000), 1), ValueError, "[5,001 digits]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_position_is_refused_by_every_method(piles, error, cause):
    names = "winner is_winning best_move moves winning_moves grundy remoteness optimal_line explain"
    for name in names.split():
        with pytest.raises(error, match=re.escape(cause)):
            getattr(splitgame, name)(*piles)


def test_bad_options_are_refused():
    with pytest.raises(TypeError, match="misere must be True or False, not 'no'"):
        Nim(misere="no")
    with pytest.raises(ValueError, match="min_part must be at least 1"):
        SplitGame(min_part=0)
    with pytest.raises(TypeError, match="one or more heaps"):
        Nim().winner()
    with pytest.raises(TypeError, match="only the interface"):
        splitgame.Game()
    with pytest.raises(TypeError, match="the float"):
        splitgame.is_legal((4, 1), (2.0, 2))


def test_a_player_is_1_or_2_and_never_a_truth_value():
    assert (Player.ALICE, Player.BOB) == (Player.FIRST, Player.SECOND) == (1, 2)
    assert (
        f"{Player(1)}; {Player(2)!s}; {Player(2):d}"
        == "first player (Alice); second player (Bob); 2"
    )
    assert pickle.loads(pickle.dumps(Player.BOB)) is Player.SECOND
    with pytest.raises(TypeError, match="is_winning"):
        bool(splitgame.winner(3, 3))


def test_explain_gives_the_winner_the_reason_and_the_move():
    assert str(splitgame.explain(3, 3)).splitlines() == [
        "(3, 3) is a P-position: the player to move loses.",
        "Both piles are odd, so every split leaves an even pile, and an even pile wins.",
        "For example, discard 3 and split 3 into 2 and 1, leaving (2, 1). The opponent's answer: "
        "discard 1 and split 2 into 1 and 1, leaving (1, 1), a P-position again.",
    ]
    assert "3 xor 4 xor 5 = 2" in Nim().explain(3, 4, 5)._repr_html_()
    assert "in misère play whoever cannot move wins" in str(Nim(misere=True).explain(0))


def test_piles_of_5000_digits_work_in_answers_and_displays():
    pile = 10**5000
    for game in (SplitGame(), SplitGame(misere=True), Nim(), Wythoff(), Octal("0.77")):
        assert game.is_legal((pile, pile + 3), game.best_move(pile, pile + 3))
        assert "[5,001 digits]" in game.explain(pile, pile + 3)._repr_html_()
    table = Octal("0.77").win_table(range(pile, pile + 3))
    assert "[5,001 digits]" in repr(table)
    assert "[5,001 digits]" in table._repr_html_()
    assert len(repr(SplitGame(min_part=pile))) > 5000


def test_a_functions_name_stays_text_in_html():
    def moves(n):
        return []

    moves.__name__ = "<script>"
    assert "&lt;script&gt;" in CustomGame(moves).win_table(2)._repr_html_()


def test_importing_the_package_loads_no_heavy_library():
    script = (
        "import sys, splitgame\n"
        "splitgame.coins, splitgame.dp, splitgame.strategies, splitgame.grading, splitgame.plot\n"
        "print({'matplotlib', 'pandas', 'pytest', 'IPython', 'tqdm'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
