"""The genus, misère quotients, and the misère play that uses them."""

import pickle
import random
import re

import heap_oracle
import numpy as np
import oracle
import pytest
from agreement import assert_position_agrees
from heap_oracle import KNOWN, Misere, code_remains, random_code, sibert_conway_is_lost
from insides import method_of

import splitgame
from splitgame import HeapGame, LimitError, Nim, Octal, SplitGame, Subtraction, Sum, TakeAndBreak
from splitgame._families.heaps.search import HeapSearch
from splitgame._families.heaps.search_size import SearchSize
from splitgame._families.misere.methods import MisereTheory
from splitgame._families.misere.quotients import Quotients
from splitgame._game import ruleset_of
from splitgame._results.quotient import MisereQuotient

SEEDS = [*range(10), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(10, 150))]
KAYLES = Octal("0.77", misere=True)


def test_the_known_genera():
    for code, known in KNOWN["genus"].items():
        game = TakeAndBreak(code)
        assert [str(game.genus(heap)) for heap in range(len(known))] == known, code


def test_the_tame_heaps_of_kayles_are_those_of_winning_ways():
    # Heaps 13 and 16 have the same genus.
    assert [n for n in range(21) if KAYLES.genus(n).is_tame] == [0, 1, 2, 3, 4, 6, 7, 8, 10, 13, 14]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_codes_genera_agree_with_the_brute_force(seed, settings):
    code = random_code(random.Random(seed), plain=seed % 2)
    game, brute = TakeAndBreak(code), Misere(code_remains(code))
    settings.slice_steps = 500
    for heaps in (9,), (12,), (3, 7), (5, 5), (1, 1, 8):
        genus = game.genus(heaps)
        endless = genus.misere_values + genus.misere_values[-2:]
        assert endless == tuple(brute.misere_value(heaps, twos) for twos in range(len(endless)))
        assert (genus.value, genus.is_tame) == (brute.value(heaps), brute.is_tame(heaps))


def test_nim_and_subtraction_games_have_a_genus_at_any_size():
    assert str(Nim().genus(2, 2)) == "0^02"
    assert Nim().genus(10**30, 1).misere_values == (10**30 + 1, 10**30 + 3)
    for misere in (False, True):
        game, same = Subtraction({2, 5, 7}, misere=misere), Octal("0.0300303")
        assert all(game.genus(heap, 9) == same.genus(heap, 9) for heap in range(30))
        assert game.genus(22 * 10**50 + 7) == same.genus(7)


def test_only_heap_games_have_them():
    for ask in (lambda: SplitGame().genus(3, 4), (Nim() + Nim()).misere_quotient):
        with pytest.raises(NotImplementedError, match="only a heap game"):
            ask()


def test_the_known_quotients():
    games = {case["code"]: TakeAndBreak(case["code"]) for case in KNOWN["quotient_orders"]}
    for case in KNOWN["quotient_orders"]:
        quotient = games[case["code"]].misere_quotient(case["up_to_heap"])
        assert (quotient.order, len(quotient.p_portion)) == (case["order"], case["p_positions"])
        assert quotient.complete is (case["up_to_heap"] is None)
        if quotient.complete:
            said = re.search(r"From heap (\d+) on.* period (\d+)", repr(quotient)).groups()
            assert said == (str(case["preperiod"]), str(case["period"]))


def test_the_known_sums():
    games = {case["code"]: TakeAndBreak(case["code"], misere=True) for case in KNOWN["misere_sums"]}
    for case in KNOWN["misere_sums"]:
        assert games[case["code"]].is_winning(case["heaps"]) is case["mover_wins"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_codes_quotient_agrees_with_the_brute_force_and_the_plain_way(seed, settings):
    code = random_code(random.Random(seed), plain=seed % 2)
    game, brute = TakeAndBreak(code), Misere(code_remains(code))
    settings.max_positions, settings.slice_steps = 10_000, 3000
    for size in (9, 7, 5, 3):
        try:
            quotient = game.misere_quotient(size)
            break
        except LimitError:
            continue
    for heaps in heap_oracle.sums(size, 4, 13):
        assert (quotient.element(*heaps) in quotient.p_portion) is brute.is_lost(heaps)
    plain = Quotients(ruleset_of(splitgame.HeapGame(ruleset_of(game).remains)), plain=True).up_to(
        size
    )
    same = MisereQuotient(ruleset_of(game).about(), plain)
    assert (same.presentation, same.p_portion) == (quotient.presentation, quotient.p_portion)


def test_the_presentation_of_kayles():
    quotient = KAYLES.misere_quotient()
    assert quotient.presentation == (
        "<a, b, c, d, e, f, g | a^2=1, b^3=b, bc^2=b, c^3=c, bd=bc, cd=b^2, d^3=d, be=bc, ce=b^2, "
        "e^2=de, bf=ab, cf=ab^2c, d^2f=f, f^2=b^2, b^2g=g, c^2g=g, dg=cg, eg=cg, fg=ag, g^2=b^2>"
    )
    heap_of = dict(zip("abcdefg", (1, 2, 5, 9, 12, 25, 27), strict=True))
    for word, normal in re.findall(r"([\w^]+)=([\w^]+)", quotient.presentation):
        powers = re.findall(r"([a-g])\^?(\d*)", word)
        assert (
            quotient.element([heap_of[g] for g, n in powers for _ in range(int(n or 1))]) == normal
        )
    assert quotient.element() == quotient.element(0) == "1"
    assert "b<sup>2</sup>c" in quotient._repr_html_()
    assert pickle.loads(pickle.dumps(quotient)) == quotient != KAYLES.misere_quotient(27)


def test_a_partial_quotient_refuses_larger_heaps():
    with pytest.raises(ValueError, match="up_to=12"):
        KAYLES.misere_quotient(11).element(3, 12)


def test_kayles_follows_the_sibert_conway_rule():
    chance = random.Random(1)
    special = [1, 4, 5, 9, 12, 17, 20, 25]
    for turn in range(1500):
        heaps = chance.choices(special, k=chance.randint(1, 8))
        heaps += [chance.randrange(10 ** chance.randint(1, 30)) for _ in range(turn % 3)]
        assert KAYLES.is_winning(heaps) is not sibert_conway_is_lost(heaps)
        if turn % 30 == 1 and sum(heaps) > 200 and KAYLES.is_winning(heaps):
            move = KAYLES.best_move(heaps)
            assert KAYLES.is_legal(heaps, move)
            assert sibert_conway_is_lost(move)


@pytest.mark.parametrize("code", ["0.77", "0.123", "0.F1", "0.3[1]", "0.3{2=}"])
def test_win_tables_by_a_quotient_are_those_of_the_search(code):
    game = TakeAndBreak(code, misere=True)
    assert game.misere_quotient().complete
    searched = TakeAndBreak(code, misere=True).grundy_table(9, 8, range(1, 9, 3)).to_numpy()
    assert np.array_equal(game.win_table(9, 8, range(1, 9, 3)).to_numpy(), searched != 0)
    for heaps, wins in game.win_table(range(10**30, 10**30 + 30, 7), 3).items():
        assert wins is game.is_winning(heaps)
        move = game.best_move(heaps)
        assert game.is_legal(heaps, move)
        assert not (wins and game.is_winning(move))


def kayles_row(pins):
    for rest in (pins - 1, pins - 2):
        for left in range(rest + 1):
            yield left, rest - left


def test_a_heap_game_of_ones_own_has_them_too():
    game = HeapGame(kayles_row, misere=True)
    assert game.genus(12) == KAYLES.genus(12)
    assert game.misere_quotient(30) == KAYLES.misere_quotient(30)
    assert game.misere_quotient() is None  # no theorem covers a function
    for heaps in (25, 17, 12, 20), (60, 60, 5), (9, 12, 17, 17, 1, 1):
        assert game.is_winning(heaps) is not sibert_conway_is_lost(heaps)
    assert sibert_conway_is_lost(game.best_move(70, 41, 9))


def test_the_best_move_stays_that_of_the_search():
    assert KAYLES.misere_quotient().complete
    for position in (11,), (5, 4):
        assert_position_agrees(KAYLES, oracle.octal("0.77", misere=True), position)
    assert "misère quotient" in str(KAYLES.explain(25, 203, 713, 998))


def test_a_search_that_meets_its_limit_leaves_the_move_to_the_quotient(settings):
    KAYLES.misere_quotient()
    settings.max_positions = 3000
    assert sibert_conway_is_lost(KAYLES.best_move(17, 20))


def test_a_quotient_that_meets_its_limit_leaves_the_answer_to_the_search(settings):
    settings.max_positions = 600
    game = TakeAndBreak("0.3102[0001]", misere=True)
    assert game.best_move(30, 12) in oracle.heaps(code_remains(game.code), True).best_moves(
        (30, 12)
    )


@pytest.mark.parametrize(
    ("code", "heaps"), [("0.07", (50,)), ("0.137", (30, 22)), ("0.0054", (33, 25)), ("0.3", (9, 8))]
)
def test_the_bound_on_a_search_is_a_lower_one(code, heaps):
    game = Octal(code, misere=True)
    game.remoteness(heaps)
    met = splitgame._core.search_count(method_of(game, HeapSearch).search._solver)
    assert 1 < SearchSize(ruleset_of(game)).of(heaps) <= met


@pytest.mark.parametrize("all_but", [False, True])
def test_misere_subtraction_games_go_as_nim_does(all_but, settings):
    game = Subtraction({2, 5, 7}, misere=True, all_but=all_but)
    takes = set(range(1, 31)) - {2, 5, 7} if all_but else {2, 5, 7}
    brute = oracle.subtraction(takes, misere=True)
    for heaps in heap_oracle.sums(11, 3, 16)[1:]:
        assert game.grundy(heaps) == brute.grundy(heaps)
    for a in range(22):
        for heaps in (10**30 + a, 10**30), (10**30 + a, 10**20 + 3, a), (a, 10**9, 10**9 + 22):
            move = game.best_move(heaps)
            assert game.is_legal(heaps, move)
            assert game.is_winning(move) is not game.is_winning(heaps)


def test_an_infinite_quotient_ends_at_a_limit_and_loses_nothing(settings):
    game = Octal("0.3102")
    settings.max_positions = 20_000
    with pytest.raises(LimitError, match="up to 12, which may be infinite"):
        game.misere_quotient(20)
    assert game.misere_quotient(11).order == 74
    settings.max_positions, settings.max_bytes = 10**7, 10**5
    with pytest.raises(LimitError, match="max_bytes"):
        game.misere_quotient(12)


def test_no_theorem_gives_no_complete_quotient():
    assert Nim().misere_quotient() is None
    assert Nim().misere_quotient(7).order == 10


@pytest.mark.long
def test_an_infinite_quotient_is_not_complete():
    assert Octal("0.07").misere_quotient() is None


def test_a_saved_quotient_is_verified_again(tmp_path, settings):
    KAYLES.misere_quotient()
    KAYLES.save(tmp_path / "kayles.npz")
    loaded = splitgame.load(tmp_path / "kayles.npz")
    settings.max_positions = 10  # too few to derive it again
    assert loaded.misere_quotient() == KAYLES.misere_quotient()
    assert not loaded.is_winning(25, 203, 713, 998)


@pytest.mark.parametrize("name", ["products", "lost", "elements"])
def test_an_altered_quotient_is_refused(name):
    KAYLES.misere_quotient()
    saved = method_of(KAYLES, MisereTheory).quotients.state()
    chance = random.Random(name)
    for _ in range(8):
        altered = saved[name].copy()
        altered.flat[chance.randrange(altered.size)] ^= True
        with pytest.raises(ValueError, match="malformed"):
            method_of(Octal("0.77"), MisereTheory).quotients.restore(saved | {name: altered})


def test_a_misere_sum_is_searched():
    game = Sum(SplitGame(), Nim(misere=True), Octal("0.77"), misere=True)
    parts = oracle.sum_of(oracle.split(), oracle.nim(), oracle.octal("0.77"))
    brute = oracle.Oracle(parts.moves, misere=True)
    for position in ((1, 1), (0,), (0,)), ((2, 1), (1,), (1,)), ((3, 2), (2, 1), (5,)):
        assert_position_agrees(game, brute, position)
    assert pickle.loads(pickle.dumps(game)) == game != Sum(SplitGame(), Nim(), Octal("0.77"))
    assert repr(Sum(Nim() + Nim(), misere=True)) == "Sum(Nim(), Nim(), misere=True)"
    with pytest.raises(ValueError, match=r"Sum\(\.\.\., misere=True\)"):
        game + Nim()
