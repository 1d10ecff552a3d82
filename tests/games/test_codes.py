"""Take-and-break codes in the whole notation, and all-but subtraction games."""

import pickle
import random
from collections import Counter

import heap_oracle
import oracle
import pytest
from agreement import assert_position_agrees, assert_tables_agree
from heap_oracle import KNOWN, code_remains, random_code

import splitgame
from splitgame import GrundysGame, LimitError, Octal, Subtraction, TakeAndBreak
from splitgame._families import registry
from splitgame._game import ruleset_of

SEEDS = [*range(12), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(12, 200))]


def values(game, size):
    return game.grundy_table(size).to_numpy().tolist()


def test_the_known_values():
    for misere, sequences in ((False, KNOWN["nim_values"]), (True, KNOWN["misere_values"])):
        for code, known in sequences.items():
            assert values(TakeAndBreak(code, misere=misere), len(known) - 1) == known, code


def test_the_known_moves():
    for case in KNOWN["moves"]:
        moves = TakeAndBreak(case["code"]).moves(case["heap"])
        assert sorted(sorted(filter(None, move)) for move in moves) == sorted(case["leaves"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_code_agrees_with_the_brute_force(seed, settings):
    code = random_code(random.Random(seed))
    game, remains = TakeAndBreak(code), code_remains(code)
    settings.slice_steps = 300 if seed % 2 else settings.slice_steps
    assert values(game, 20) == heap_oracle.nim_values(remains, 20)
    assert all(
        game.moves(heap) == code_remains(game.code)(heap) == remains(heap) for heap in (7, 13)
    )
    assert ruleset_of(game).move_count((20,)) <= len(remains(20))
    for left in heap_oracle.partitions(6, 6, 6):
        assert game.is_legal(8, left[::-1]) is (left in remains(8))
    assert game.winning_moves(15, 9) == [m for m in game.moves(15, 9) if not game.is_winning(m)]
    assert all(move == game.best_move(heaps) for heaps, move in game.move_table(20, 4).items())
    for misere in (False, True):
        game, brute = TakeAndBreak(code, misere=misere), oracle.heaps(remains, misere)
        for position in (0,), (7,), (2, 0, 5):
            assert_position_agrees(game, brute, position, exact_remoteness=misere)
        assert_tables_agree(game, brute, 4, 3)


@pytest.mark.parametrize("code", ["0.{1,3!}[3]", "0.[{1,2?}]", "0.{1,3?}[3]"])
def test_values_past_one_word_agree_with_the_brute_force(code):
    expected = heap_oracle.nim_values(code_remains(code), 72)
    assert max(expected) > 64
    assert values(TakeAndBreak(code), 72) == expected


def test_octal_codes_are_the_octal_games_at_any_size():
    assert TakeAndBreak("0.77").grundy(10**100) == Octal("0.77").grundy(10**100)
    assert values(TakeAndBreak("4!.0"), 3000) == values(GrundysGame(), 3000)
    assert TakeAndBreak("0.137", misere=True).best_move(14, 9) == Octal(
        "0.137", misere=True
    ).best_move(14, 9)


@pytest.mark.parametrize(
    ("code", "spelling"),
    [
        ("0.{2,3}", "0.C"),
        ("00.3f00", "0.3F"),
        ("0.&15;", "0.F"),
        ("0.{0,1,5}", "0.&35;"),
        ("4?.", "4!.0"),
        ("0.3!", "0.3"),
        ("0.33[333]", "0.[3]"),
        ("0.70[30]", "0.7[03]"),
        ("0.7[0]", "0.7"),
        ("0.{0+}=", "0.*="),
        ("0.{2, 3?+}", "0.{2,3?+}"),
        ("0.{3=,3!}", "0.{3!,3=}"),
    ],
)
def test_a_code_has_one_spelling(code, spelling):
    game = TakeAndBreak(code)
    assert (game.code, repr(game)) == (spelling, f"TakeAndBreak({spelling!r})")
    assert game == TakeAndBreak(spelling) == pickle.loads(pickle.dumps(game))


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("80.0", "adds tokens"),
        ("2.7", "take nothing without splitting"),
        ("*.0", "take nothing without splitting"),
        (".77", "no digit before the point"),
        ("77", "no point"),
        ("", "no point"),
        ("0.7W", "'W' as character 4"),
        ("0.7.7", "'.' as character 4"),
        ("0.٣", "as character 3"),
        ("0.[3]7", "must end the code"),
        ("[3].0", "after the point"),
        ("0.[3", r"no \]"),
        ("0.[]", "no digit between"),
        ("0.7!!", "one mark"),
        ("0.&35", "like &35;"),
        ("0.{2,3", "starts a digit like"),
        ("0.{}", "in braces"),
        ("0.{64}", "past the most, 63"),
        ("0.{2!,3}?", "both inside and after"),
    ],
)
def test_a_bad_code_is_refused_with_the_reason(code, fault):
    with pytest.raises(ValueError, match=fault):
        TakeAndBreak(code)


def test_a_code_must_be_text():
    with pytest.raises(TypeError, match="must be a string"):
        TakeAndBreak(0.77)


def test_the_rules_in_words():
    assert ruleset_of(TakeAndBreak("4!.{0,3?+}[2]")).move_rule() == (
        "A move picks a heap and takes nothing and leaves 2 heaps of different sizes; or takes 1 "
        "and leaves nothing or 3 or more heaps not all of one size; or takes 2, 3, 4, ... and "
        "leaves one heap."
    )


def test_the_command_line_names_them():
    for text, game in {
        "0.3f": TakeAndBreak("0.3F"),
        "{2+}.0": TakeAndBreak("{2+}.0"),
        "0.77": Octal("0.77"),
        "all-but:2,3": Subtraction({2, 3}, all_but=True),
    }.items():
        assert registry.parse(text) == ruleset_of(game)


def test_endless_runs_of_takes_with_no_move_are_passed_over():
    assert TakeAndBreak("0.[1]").moves(10**100) == [(0,)]
    assert TakeAndBreak("0.[4=0]").moves(10**100) == []


@pytest.mark.parametrize("code", ["0.3F", "0.*", "0.[3]", "0.G!"])
def test_too_many_moves_are_refused_before_they_are_listed(code):
    with pytest.raises(LimitError, match="at least"):
        TakeAndBreak(code).moves(10**9)


@pytest.mark.long
def test_a_random_move_is_drawn_evenly_from_those_that_cannot_be_listed():
    game = TakeAndBreak("0.3F!")
    numbered = ruleset_of(game).numbered_moves((520,))
    drawn = Counter(filter(None, map(numbered.move, range(numbered.size))))
    assert drawn == Counter(game.moves(520))


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("barred", [{1}, {2, 3}, {1, 2, 5}, "squares"])
def test_an_all_but_game_agrees_with_the_brute_force(barred, misere):
    game = Subtraction(barred, misere=misere, all_but=True)
    out = {root * root for root in range(9)} if barred == "squares" else barred
    brute = oracle.subtraction(set(range(1, 61)) - out, misere)
    assert values(game, 60) == [brute.grundy((heap,)) for heap in range(61)]
    for position in (0,), (1,), (17,), (6, 9):
        assert_position_agrees(game, brute, position, exact_remoteness=misere)
    assert_tables_agree(game, brute, 5, 4)
    assert game == pickle.loads(pickle.dumps(game)) != Subtraction(barred, misere=misere)


def test_a_large_heap_with_no_move_has_value_0():
    assert Subtraction({10**30}).grundy(10**29, 5) == 0


def test_saved_values_are_kept(tmp_path, settings):
    game = TakeAndBreak("0.F6")
    expected = values(game, 700)
    game.save(tmp_path / "game.npz")
    loaded = splitgame.load(tmp_path / "game.npz")
    settings.max_bytes = 12_000  # too little to solve them again
    assert values(loaded, 700) == expected
    settings.max_bytes = 2**30
    assert loaded.best_move(720, 3) == game.best_move(720, 3)
