"""A program is compared with its function at positions that are chosen from the form."""

import itertools

import pytest
import rule_games
from random_rules import defined

from splitgame import CustomGame, HeapGame
from splitgame._functions import reader
from splitgame._functions.algebra import FALSE
from splitgame._functions.compiling import compiled
from splitgame._functions.cost import passes_at
from splitgame._functions.form import If
from splitgame._functions.probes import probes
from splitgame._functions.programs import Lister
from splitgame._functions.reading import expressions


def guarded_move(condition):
    return defined(
        f"def moves(a, b):\n    if a: yield a - 1, b\n    if {condition}:\n        yield 0, 0\n"
    )


@pytest.mark.parametrize(
    "condition",
    [
        "a == b and a >= 10",
        "a == b and a >= 10**6",
        "a >= 500 and a % 100 == 37 and b == 2 * a + 1",
        "a + b == 1000 and a - b == 10",
        "a * a > 10**7",
        "a // 7 == 300 or b == 10**30",
        "min(a, b) > 77 and (a ^ b) == 1",
    ],
)
def test_probes_meet_a_condition_and_miss_it(condition):
    function = defined(f"def guess(a, b):\n    return {condition}\n", "guess")
    for form in (reader.read_moves(guarded_move(condition), 2), reader.read_predicate(function, 2)):
        assert {function(*position) for position in probes(form, 0)} == {False, True}


def test_probes_lie_on_both_sides_of_a_threshold_where_the_rest_holds():
    chosen = probes(reader.read_moves(guarded_move("a == 3 * b and a + b >= 4000"), 2), 0)
    assert (3000, 1000) in chosen
    assert any(a == 3 * b and a + b < 4000 for a, b in chosen)


def test_probes_reach_a_late_pass_of_a_while_loop():
    def moves(n):
        k = 1
        while 3 * k <= n:
            if k > 300:
                yield n - k
            k *= 2

    assert any(list(moves(n)) for (n,) in probes(reader.read_moves(moves, 1), 0))


@pytest.mark.parametrize(
    "work", ["len(list(range(n)))", "sum(1 for _ in range(n))", "2**n", "[0] * n", "set(range(n))"]
)
def test_work_that_leaves_no_trace_in_the_moves_is_still_counted(work):
    form = reader.read_moves(defined(f"def moves(n):\n    {work}\n    return []\n"), 1)
    assert passes_at(form, (10,), 1000) is not None
    assert passes_at(form, (10**12,), 1000) is None


def test_the_function_is_not_called_where_it_would_be_slow():
    def moves(n):
        for k in list(range(1, n + 1))[:2]:
            yield n - k
        if n >= 10**15:
            yield 0

    assert CustomGame(moves).why_not_compiled() is None


@pytest.mark.parametrize("kind", [CustomGame, HeapGame])
@pytest.mark.parametrize("threshold", [500, 10**6])
def test_a_branch_that_a_rewrite_drops_is_noticed(monkeypatch, kind, threshold):
    def moves(n):
        if n:
            yield n - 1
        if n >= threshold:
            yield 0

    monkeypatch.setattr(compiled, "reshaped", lambda block, heaps: block[:1])
    game = kind(moves)
    assert "the fault is splitgame's" in game.why_not_compiled()
    assert game.grundy(500) == (2 if threshold == 500 else 0)


def test_a_branch_that_the_function_cannot_afford_is_compared_with_the_form(monkeypatch):
    def moves(n):
        if len(list(range(n))) >= 10**12:
            yield 0

    def without_branches(block, heaps):
        return tuple(step for step in block if not isinstance(step, If))

    monkeypatch.setattr(compiled, "reshaped", without_branches)
    assert "the fault is splitgame's" in CustomGame(moves).why_not_compiled()


def test_a_branch_that_the_reader_loses_is_noticed_by_its_constants(monkeypatch):
    monkeypatch.setattr(expressions, "truth", lambda m, value: FALSE)
    function = defined("def moves(a, b):\n    if (a, b) == AT:\n        yield 0, 0\n", AT=(55, 77))
    game = CustomGame(function)
    assert "the fault is splitgame's" in game.why_not_compiled()
    assert game.is_winning(55, 77)


def test_any_failure_of_the_compiler_is_ours_and_the_function_answers(monkeypatch):
    monkeypatch.setattr(compiled, "reshaped", lambda block, heaps: block[99])
    game = CustomGame(rule_games.two_pile_nim)
    assert "IndexError" in game.why_not_compiled()
    assert "the fault is splitgame's" in game.why_not_compiled()
    assert game.grundy(3, 5) == 6


def is_symmetric(function, piles, least=0):
    return compiled.Compiled(function, lambda at: function(*at), piles, least).is_symmetric


SYMMETRIC = """split misere_split unequal_split abo_delete_nim nmth_delete_nim two_pile_nim
    corner_the_king circular_nim_3_2 exact_slow_nim nim moore_nim single_delete_nim_3
    single_delete_nim_4 balanced_split wythoff f_wythoff euclid two_wythoff maharaja_nim
    single_delete_nim_5"""


@pytest.mark.parametrize("entry", rule_games.GAMES, ids=lambda entry: entry.name)
def test_the_usual_games_are_shown_symmetric_and_none_falsely(entry):
    shown = is_symmetric(entry.moves, entry.piles, entry.min_pile)
    assert shown or entry.name not in SYMMETRIC.split()
    sizes = range(entry.min_pile, entry.min_pile + (7 if entry.piles < 4 else 3))
    for position in itertools.product(sizes, repeat=entry.piles) if shown else ():
        own, other = (
            {tuple(sorted(move)) for move in entry.moves(*at)}
            for at in (position, sorted(position))
        )
        assert own == other


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("if a == b == 3: yield 0, 0, c", False),
        ("if a > 10**9: yield 0, b, c", False),
        ("if a > b > c: yield 0, 0, 0", False),
        ("if max(a, b) > 900: yield 0, 0, 0", False),
        ("if a + b + c > 900 and a ^ b ^ c: yield 0, 0, 0", True),
        ("if sorted((a, b, c))[1] == 7: yield 0, 0, max(c, a, b)", True),
    ],
)
def test_one_lopsided_move_at_any_size_is_seen(extra, expected):
    source = f"def moves(a, b, c):\n    yield from nim(a, b, c)\n    {extra}\n"
    assert is_symmetric(defined(source, nim=rule_games.nim), 3) == expected


def test_a_list_of_moves_that_was_cut_short_starts_afresh():
    function = defined("def moves(n):\n    return [(k, n - k, k) for k in range(1, n)]\n")
    lister = Lister(compiled.Compiled(function, lambda at: function(*at), None, 0).program)
    assert lister.moves((9,), 10).moves is None
    assert sorted(map(sorted, lister.moves((9,), 100).moves)) == sorted(map(sorted, function(9)))
