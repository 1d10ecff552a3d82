"""A new ruleset is one class and one line of the registry. Then every front end serves it."""

import pickle
from dataclasses import dataclass

import pytest
from agreement import assert_position_agrees, assert_tables_agree
from oracle import Oracle

import splitgame
from splitgame import grading
from splitgame._cli import main
from splitgame._families import registry
from splitgame._game import game_of
from splitgame._model.ruleset import Ruleset
from splitgame._solving.listed import searched


@dataclass(frozen=True)
class EuclidRules(Ruleset):
    label = "Euclid"
    piles = 2
    least_pile = 1
    spelling = "euclid"

    def name(self):
        return "Euclid's game"

    def move_rule(self):
        return "A move takes a multiple of the smaller pile from the larger, and leaves some."

    def options(self, position):
        small, large = sorted(position)
        return ((rest, small) for rest in range(large - small, 0, -small))

    def canonical(self, position):
        return max(position), min(position)


def euclid(position):
    small, large = sorted(position)
    return [(large - k * small, small) for k in range(1, large) if large > k * small]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(registry.RULESETS, EuclidRules, searched)


@pytest.mark.parametrize("misere", [False, True])
def test_it_is_solved(misere):
    game, truth = game_of(EuclidRules(misere=misere)), Oracle(euclid, misere)
    assert_tables_agree(game, truth, 9)
    assert_position_agrees(game, truth, (5, 23))
    assert repr(game) == ("Euclid(misere=True)" if misere else "Euclid()")
    assert pickle.loads(pickle.dumps(game)) == game
    assert game.is_legal((5, 23), splitgame.strategies.random(game, (5, 23)))


def test_it_is_drawn_and_played(tmp_path):
    game = game_of(EuclidRules())
    assert "Euclid" in splitgame.plot.pn_map(game, 12).get_title()
    splitgame.board(game, (8, 13)).save(tmp_path / "board.html")
    assert "multiple of the smaller pile" in (tmp_path / "board.html").read_text(encoding="utf-8")


def test_it_is_graded_with_its_likely_cause():
    game, right, other = game_of(EuclidRules()), Oracle(euclid), Oracle(euclid, misere=True)
    grading.assert_winner(lambda *piles: right.wins(piles), game, up_to=8)
    with pytest.raises(AssertionError, match="Likely cause: the other rule for the last move"):
        grading.assert_winner(lambda *piles: other.wins(piles), game, up_to=8)


def test_it_is_on_the_command_line(capsys):
    assert main(["solve", "--game", "euclid", "--misere", "2", "1"]) == 0
    assert capsys.readouterr().out == "Bob wins\nAlice: (2, 1) -> (1, 1)\n"
    assert main(["solve", "--game", "chess", "1"]) == 2
    assert "or euclid" in capsys.readouterr().err
