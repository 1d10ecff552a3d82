"""Arithmetic periods are proved, least, and used for heaps of any size."""

import random

import numpy as np
import pytest
from heap_oracle import KNOWN, random_code

import splitgame
from splitgame import LimitError, Nim, Octal, SplitGame, Subtraction, TakeAndBreak
from splitgame._families.heaps.recurrences import CodeRecurrence
from splitgame._families.heaps.saltus import SaltusTheorem
from splitgame._game import ruleset_of
from splitgame._model.periods import Periodicity

SEEDS = [*range(16), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(16, 200))]


def solved(game, count):
    """The first values, by the recurrence alone."""
    recurrence = CodeRecurrence(ruleset_of(game).for_core, lambda *_: None)
    recurrence.advance(count)
    return recurrence.room[:count].astype(np.int64)


def assert_is_least(found, values):
    start, period, saltus = found
    rises = values[period:] - values[:-period]
    assert np.all(rises[start:] == saltus)
    assert start == 0 or rises[start - 1] != saltus
    for shorter in range(1, period):
        assert len(set(values[start + shorter :] - values[start:-shorter])) > 1


def assert_wins_large_positions(game, chance):
    for position in (10**100, 0), (10**30, 10**30), (10**30, 40), (9000, 5000):
        position = tuple(heap + chance.randrange(200) for heap in position)
        if game.is_winning(position):
            move = game.best_move(position)
            assert game.is_legal(position, move)
            assert not game.is_winning(move)


@pytest.mark.parametrize(("code", "known"), KNOWN["arithmetic_periods"].items())
def test_the_known_periods(code, known):
    game = TakeAndBreak(code)
    start, period, saltus = found = game.arithmetic_period()
    assert list(found) == known
    assert game.grundy(start + period * 10**50) == game.grundy(start) + saltus * 10**50
    assert game.grundy_period() == (None if saltus else (start, period))
    assert_wins_large_positions(game, random.Random(code))


def test_a_pattern_that_breaks_late_is_not_proved():
    (case,) = KNOWN["false_periods"]
    game, wrong = TakeAndBreak(case["code"]), case["first_wrong_heap"]
    assert game.grundy(wrong) == case["value"]
    assert game.arithmetic_period(wrong - 1) is None


@pytest.mark.long
def test_the_theorem_refuses_that_pattern_however_far_it_is_taken_on_trust():
    (case,) = KNOWN["false_periods"]
    game, (start, period, saltus) = TakeAndBreak(case["code"]), case["looks_like"]
    values = solved(game, start + period).tolist()
    while len(values) < 20_000:
        values.append(values[-period] + saltus)
    theorem = SaltusTheorem(ruleset_of(game).for_core)
    assert theorem(Periodicity(start, period, saltus=saltus), np.array(values, np.uint32)) is None
    assert game.arithmetic_period() is None


@pytest.mark.parametrize(("code", "other"), [("0.3F", "0.3B"), ("0.8", "0.82")])
def test_the_theorem_refuses_the_pattern_of_another_code(code, other):
    start, period, saltus = TakeAndBreak(code).arithmetic_period()
    guess = Periodicity(start, period, saltus=saltus)
    values = solved(TakeAndBreak(code), 400).astype(np.uint32)
    assert SaltusTheorem(ruleset_of(TakeAndBreak(code)).for_core)(guess, values)
    assert SaltusTheorem(ruleset_of(TakeAndBreak(other)).for_core)(guess, values) is None


@pytest.mark.parametrize(
    ("code", "guess", "first_wrong"),
    [
        pytest.param("0.D7", Periodicity(0, 2, saltus=1), 5, id="a move keeps the value"),
        pytest.param(
            "0.B8{3!,4}", Periodicity(5, 4, saltus=2), 16, id="a marked move keeps the value"
        ),
        pytest.param("C.0E", Periodicity(1, 1, saltus=1), 9, id="a lower value is missed"),
    ],
)
def test_each_condition_refuses_a_false_pattern_that_the_other_lets_pass(code, guess, first_wrong):
    game, start, period, saltus = TakeAndBreak(code), guess.preperiod, guess.period, guess.saltus
    values = solved(game, start + period).tolist()
    while len(values) < 200:
        values.append(values[-period] + saltus)
    assert np.flatnonzero(solved(game, 200) != values)[0] == first_wrong
    assert SaltusTheorem(ruleset_of(game).for_core)(guess, np.array(values, np.uint32)) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_a_proved_pattern_of_a_random_code_goes_on(seed):
    chance = random.Random(seed)
    game = TakeAndBreak(random_code(chance, plain=seed % 2))
    found = game.arithmetic_period(200)
    assert found == TakeAndBreak(game.code).arithmetic_period(200)
    if found:
        values = solved(game, 500)
        assert_is_least(found, values)
        assert game.grundy_table(499).to_numpy().tolist() == values.tolist()
        assert_wins_large_positions(game, chance)
    else:
        assert game.grundy_period(200) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_an_all_but_game_has_its_pattern(seed):
    chance = random.Random(seed)
    barred = set(chance.sample(range(1, 25), chance.randint(1, 5)))
    game = Subtraction(barred, all_but=True, misere=seed % 3 == 0)
    code = "0." + "".join("0" if take in barred else "3" for take in range(1, 25)) + "[3]"
    found = game.arithmetic_period()
    assert_is_least(found, solved(TakeAndBreak(code, misere=game.misere), 3 * sum(found) + 200))
    assert_wins_large_positions(game, chance)
    assert game.find_rule().is_winning(10**100)


def test_other_games():
    assert Nim().arithmetic_period() == TakeAndBreak("0.[3]").arithmetic_period() == (0, 1, 1)
    assert Nim(misere=True).arithmetic_period() == (2, 1, 1)
    assert TakeAndBreak("0.[3]", misere=True).arithmetic_period() == (2, 1, 1)
    assert TakeAndBreak("4.[3]").arithmetic_period() == (1, 4, 4)  # Lasker's Nim
    assert TakeAndBreak("0.*3").arithmetic_period() == (0, 4, 0)
    assert Octal("0.77").arithmetic_period() == (71, 12, 0)
    assert Octal("0.6").arithmetic_period(1000) is None
    for game in SplitGame(), TakeAndBreak("0.3F", misere=True), Subtraction("squares"):
        with pytest.raises(NotImplementedError, match="grundy_table"):
            game.arithmetic_period()


def test_the_limit_decides_whatever_was_asked_before():
    game = TakeAndBreak("0.28")
    fresh = [TakeAndBreak("0.28").arithmetic_period(limit) for limit in range(0, 260, 13)]
    assert game.arithmetic_period() == fresh[-1] != fresh[0]
    assert [game.arithmetic_period(limit) for limit in range(0, 260, 13)] == fresh


def test_tables_past_32_bits():
    game, heaps = TakeAndBreak("0.3F"), range(10**20, 10**20 + 4)
    assert game.win_table(heaps, heaps).to_numpy().tolist() == [
        [game.grundy(a) != game.grundy(b) for b in heaps] for a in heaps
    ]
    with pytest.raises(LimitError, match="32-bit"):
        game.grundy_table(heaps)


def test_a_loaded_pattern_is_proved_again(tmp_path):
    game = TakeAndBreak("0.9C")
    found = game.arithmetic_period()
    game.save(tmp_path / "game.npz")
    loaded = splitgame.load(tmp_path / "game.npz")
    assert loaded.arithmetic_period() == found
    assert loaded.best_move(10**30, 77) == game.best_move(10**30, 77)
