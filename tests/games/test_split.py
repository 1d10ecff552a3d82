"""The split game and its variants."""

import itertools
import math

import numpy as np
import oracle
import pytest
from agreement import assert_position_agrees, assert_tables_agree
from hypothesis import given
from hypothesis import strategies as st

import splitgame
from splitgame import SplitGame, _core
from splitgame._families.split import standard as split_standard
from splitgame._results.rule import losing_of


def mixes(parts):
    options = itertools.product([False, True], [False, True], parts)
    return [{"misere": m, "unequal": u, "min_part": p} for m, u, p in options]


each_mix = pytest.mark.parametrize("rules", mixes([1, 2, 3, 5]), ids=str)


def test_the_examples_of_the_problem_statement():
    assert [splitgame.winner(p) for p in [(2, 1), (2, 2), (3, 2), (3, 3)]] == [1, 1, 1, 2]
    assert splitgame.best_move(8, 12) == (5, 3)
    assert splitgame.best_move(13, 1) == (12, 1)
    assert splitgame.best_move(1, 1) is None
    assert splitgame.optimal_line(8, 1) == [(8, 1), (5, 3), (4, 1), (3, 1), (2, 1), (1, 1)]
    assert splitgame.optimal_line(10, 1) == [(10, 1), (5, 5), (4, 1), (3, 1), (2, 1), (1, 1)]


@each_mix
def test_every_method_and_table_equals_the_brute_force(rules, kernel):
    game, brute = SplitGame(**rules), oracle.split(**rules)
    for position in itertools.product(range(1, 25, 2), range(1, 25, 3)):
        assert_position_agrees(game, brute, position)
    assert_tables_agree(game, brute, 22, range(2, 60, 7))


@given(st.sampled_from(mixes(range(1, 9))), st.integers(1, 60), st.integers(1, 60))
def test_random_positions_equal_the_brute_force(rules, n, m):
    game, brute = SplitGame(**rules), oracle.split(**rules)
    assert_position_agrees(game, brute, (n, m))
    for move in itertools.product(range(-1, 12), [n - 2, m - 3, 4]):
        assert game.is_legal((n, m), move) == ((max(move), min(move)) in brute.moves((n, m)))


def by_piles(size, misere, unequal, min_part):
    """A function giving value and remoteness, by the plain per-pile recurrence."""
    reach, outcomes = [0] * (size + 1), [[] for _ in range(size + 1)]

    def solve(a, b):
        if not reach[a] | reach[b]:
            return int(misere), 0
        wins = [r for r in outcomes[a] + outcomes[b] if r % 2 != misere]
        either = reach[a] | reach[b]
        return (~either & (either + 1)).bit_length() - 1, min(
            wins or [max(outcomes[a] + outcomes[b])]
        )

    for k in range(size + 1):
        results = [solve(a, k - a) for a in range(min_part, (k - unequal) // 2 + 1)]
        for value, _ in results:
            reach[k] |= 1 << value
        wins = [r + 1 for value, r in results if value == 0]
        outcomes[k] = [min(wins or [1 + max(r for _, r in results)])] if results else []
    return solve


@pytest.mark.parametrize("rules", mixes([1]), ids=str)
def test_values_past_a_word_and_remoteness_past_a_byte_are_exact(rules, settings):
    sizes = range(1, 1101), range(1, 1101, 23)
    answers = itertools.starmap(by_piles(1100, **rules), itertools.product(*sizes))
    values, remoteness = map(list, zip(*answers, strict=True))
    for settings.kernel in range(_core.BEST_KERNEL + 1):
        for settings.slice_steps in (10**9, 3000):
            game = SplitGame(**rules)
            assert game.grundy_table(*sizes).to_numpy().ravel().tolist() == values
            assert game.remoteness_table(*sizes).to_numpy().ravel().tolist() == remoteness
    if rules == {"misere": True, "unequal": False, "min_part": 1}:
        assert max(values) >= 64
        assert max(remoteness) > 255


def test_misere_remoteness_passes_16_bits():
    remoteness = SplitGame(misere=True).remoteness_table(range(98_000, 98_400), 1).to_numpy()
    wins = SplitGame(misere=True).win_table(range(98_000, 98_400), 1).to_numpy()
    assert remoteness.max() >= 2**16
    assert np.array_equal(remoteness % 2 == 0, wins)


@pytest.mark.parametrize(
    ("method", "closed_form"),
    [
        (SplitGame.win_table, splitgame.is_winning),
        (SplitGame.grundy_table, splitgame.grundy),
        (SplitGame.remoteness_table, splitgame.remoteness),
        (SplitGame.move_table, splitgame.best_move),
    ],
)
def test_tables_from_the_recurrence_equal_the_closed_forms(method, closed_form, settings):
    sizes = range(1, 70_000, 37), range(1, 70_000, 2**12 - 1)
    table = method(SplitGame(), *sizes)
    assert all(value == closed_form(position) for position, value in table.items())
    for settings.kernel in range(_core.BEST_KERNEL):
        assert np.array_equal(method(SplitGame(), *sizes).to_numpy(), table.to_numpy())


def test_grundy_values_equal_oeis_a053398():
    (published,) = (s["values"] for s in oracle.PUBLISHED["sequences"] if s["oeis"] == "A053398")
    table = splitgame.grundy_table(20)
    values = [table[n, total - n] for total in range(2, 21) for n in range(1, total)]
    assert values[: len(published)] == published


EDGES = [base + d for base in (2**31, 2**32, 2**63, 2**64, 10**100) for d in (-2, -1, 0, 1, 2)]


@pytest.mark.parametrize("n", EDGES)
def test_piles_at_the_edges_of_words_follow_the_formulas(n):
    for m in [1, 2, 6, *EDGES]:
        evens = [pile for pile in (n, m) if pile % 2 == 0]
        bits = f"{((n - 1) | (m - 1)) + 1:b}"
        assert splitgame.is_winning(n, m) == bool(evens)
        assert splitgame.grundy(n, m) == len(bits) - len(bits.rstrip("0"))
        log = len(f"{min(evens) if evens else max(n, m):b}") - 1
        assert splitgame.remoteness(n, m) == 2 * log - bool(evens)
        assert splitgame.best_move(n, m) == split_standard.best_move((n, m))
    line = splitgame.optimal_line(n, 1)
    assert len(line) == splitgame.remoteness(n, 1) + 1
    assert all(itertools.starmap(splitgame.is_legal, itertools.pairwise(line)))


def test_the_closed_forms_in_python_equal_those_in_c():
    for position in itertools.product(range(1, 40), repeat=2):
        assert split_standard.wins(position) == splitgame.is_winning(position)
        assert split_standard.value(position) == splitgame.grundy(position)
        assert split_standard.remoteness(position) == splitgame.remoteness(position)
        assert split_standard.best_move(position) == splitgame.best_move(position)


def losing_piles(size, misere, unequal, min_part):
    """By brute force on sets held as ints: a pile wins if it is a sum of two losing piles."""
    losing, parts, sums = [], 0, 0
    for k in range(1, size + 1):
        if not sums >> k & 1:
            losing.append(k)
            if k >= min_part:
                # As the larger part, k must leave a move, or a misère opponent has won.
                if k >= 2 * min_part + unequal or not misere:
                    sums |= (parts if unequal else parts | 1 << k) << k
                parts |= 1 << k
    return losing


@pytest.mark.parametrize("rules", mixes(range(1, 13)), ids=str)
def test_the_proved_rule_is_least_and_holds_far_past_its_proof(rules):
    rule = SplitGame(**rules).find_rule()
    losing = set(losing_piles(6000, **rules))
    marks = [k in losing for k in range(6001)]
    assert (rule.preperiod, rule.period) == oracle.least_period(marks, first=1)
    other = max(losing)
    assert [not rule.is_winning(k, other) for k in range(1, 6001)] == marks[1:]
    assert SplitGame(**rules).check_rule(40, wins=rule.is_winning)

    needed = losing_of(rule).proof.through
    assert needed < 600
    assert SplitGame(**rules).find_rule(needed - 1) is None
    assert SplitGame(**rules).find_rule(needed).period == rule.period


def test_rules_are_said_in_words():
    assert "loses exactly when both piles are odd." in str(splitgame.find_rule())
    misere = str(SplitGame(misere=True).find_rule())
    assert "n mod 3 = 2, or n = 1; the exception is (1, 1)" in misere
    assert "holds through 10" in misere
    assert "n mod 3 = 1, or n = 2." in str(SplitGame(unequal=True).find_rule())


@each_mix
def test_variants_play_rightly_at_any_size(rules):
    game, rule = SplitGame(**rules), SplitGame(**rules).find_rule()
    for base, step in itertools.product([2**16, 10**100], range(1, 2 * rule.period)):
        position = (base + step, base + step // 2)
        move = game.best_move(position)
        assert game.is_winning(position) == rule.is_winning(position)
        assert game.is_legal(position, move)
        assert rule.is_winning(move) != rule.is_winning(position)


def test_a_variants_move_table_equals_best_move_past_cheap_remoteness():
    game = SplitGame(unequal=True)
    table = game.move_table(range(2**16 + 1, 2**16 + 9), 3)
    assert all(move == game.best_move(position) for position, move in table.items())


def test_few_winning_moves_are_listed_from_a_huge_position():
    assert splitgame.winning_moves(10**50 + 1, 4) == [(3, 1)]
    assert SplitGame(misere=True).winning_moves(3 * 10**50, 1) == [(3 * 10**50 - 1, 1)]


def test_a_huge_min_part_answers_at_any_size():
    game = SplitGame(min_part=10**30)
    assert not game.is_winning(10**30, 5)
    assert game.moves(2 * 10**30, 1) == [(10**30, 10**30)]
    assert game.win_table(9).to_numpy().sum() == 0
    assert (game.grundy(10**30, 5), game.remoteness(10**30, 5)) == (0, 0)
    assert [game.is_winning(4 * 10**30 + step, 1) for step in (-2, -1)] == [True, False]


def test_a_guess_is_checked_and_refuted_at_its_smallest():
    result = splitgame.check_rule(300, loses=lambda n, m: n % 2 and m % 2)
    assert (bool(result), result.holds, result.counterexample, result.checked) == (
        True,
        True,
        None,
        90_000,
    )
    assert "90,000" in str(result)

    result = splitgame.check_rule(300, wins=lambda n, m: math.gcd(n, m) > 1)
    assert (bool(result), result.counterexample) == (False, (1, 2))
    assert "split 2 into 1 and 1" in result._repr_html_()

    nearly = splitgame.check_rule(300, loses=lambda n, m: n * m % 2 and (n, m) != (299, 151))
    assert nearly.counterexample == (299, 151)


def test_a_guess_is_one_function_and_its_errors_say_where():
    for guesses in ({}, {"wins": max, "loses": max}):
        with pytest.raises(TypeError, match="exactly one of wins=, loses= and grundy="):
            splitgame.check_rule(5, **guesses)
    with pytest.raises(TypeError, match="a function of the piles"):
        splitgame.check_rule(5, wins=True)
    with pytest.raises(TypeError, match="returned 'Bob'"):
        splitgame.check_rule(5, wins=lambda n, m: "Bob")
    with pytest.raises(ZeroDivisionError) as raised:
        splitgame.check_rule(5, wins=lambda n, m: 1 // (n - 3))
    assert "(3, 1)" in raised.value.__notes__[0]
