"""With the rules as an argument, only a table that is really filled, in a right order, passes."""

import functools
import itertools
import re
import runpy
import textwrap
from types import SimpleNamespace

import pytest

from splitgame import Nim, SplitGame, grading
from splitgame._cli import main

SHAPES = [(3, 9), (20, 20)]


def house(a, b):
    return (a * b + a + b) % 5 < 3


def by_cells(key, blank=False, parts=lambda pile: range(1, pile), misere=False):
    """A student's function that fills a square in some order."""

    def fill(n, m, allowed):
        size = max(n, m) + 1
        table = [[blank] * size for _ in range(size)]
        for i, j in sorted(itertools.product(range(1, size), repeat=2), key=key):
            seen = [table[a][p - a] for p in (i, j) for a in parts(p) if allowed(a, p - a)]
            table[i][j] = not all(seen) if seen else misere
        return table

    return fill


@pytest.mark.parametrize("game", [SplitGame(), SplitGame(misere=True, unequal=True, min_part=2)])
def test_the_right_answers_are_those_of_a_brute_force(game, feedback):
    @functools.cache
    def winning(n, m):
        moves = [move for move in game.moves(n, m) if house(*move)]
        return [move for move in moves if not wins(*move)] if moves else None

    def wins(n, m):
        return game.misere if winning(n, m) is None else bool(winning(n, m))

    def table(n, m, allowed):
        return {cell: wins(*cell) for cell in itertools.product(range(1, n + 1), range(1, m + 1))}

    def move(n, m, allowed):
        return next(iter(winning(n, m)), None)

    grading.assert_table(table, game, allowed=house, positions=SHAPES)
    grading.assert_table(by_cells(sum, misere=game.misere), game, allowed=house, positions=SHAPES)
    grading.assert_best_move(move, game, allowed=house, no_move=None, up_to=14)
    assert "In this test, allowed" in feedback(grading.assert_table, table, game, allowed=max)


def test_a_submission_gets_the_rules_in_either_order_even_through_an_adapter(submit):
    submission = submit("""
        def f(allowed):
            return [(a, b) for a in range(-1, 5) for b in range(-1, 5) if allowed(a, b)]
    """)
    seen = []

    def adapter(n, m, allowed):
        seen.append(submission.f(allowed))
        return by_cells(sum)(n, m, allowed)

    grading.assert_table(adapter, SplitGame(unequal=True), allowed=house, positions=[(8, 8)])
    assert seen[0] == [pair for pair in itertools.permutations(range(1, 5), 2) if house(*pair)]


def test_a_forbidden_split_is_no_move(feedback):
    def move(n, m, allowed):
        return (1, max(n, m) - 1)

    said = feedback(grading.assert_best_move, move, allowed=lambda a, b: a == b, up_to=4)
    assert "move(1, 4, allowed) gave (1, 3), which is not a legal move" in said
    assert "lets a move from (1, 4) leave (2, 2)." in said


@pytest.mark.parametrize("blank", [False, True])
@pytest.mark.parametrize(
    ("order", "key", "parts"),
    [
        ("Row by row", lambda cell: cell, lambda pile: range(1, pile)),
        ("Row by row", lambda cell: cell, lambda pile: range(1, pile // 2 + 1)),
        ("Column by column", lambda cell: cell[::-1], lambda pile: range(1, pile)),
    ],
)
def test_a_wrong_order_is_told_which_cell_it_read_too_early(order, key, parts, blank, feedback):
    fill = by_cells(key, blank, parts)
    said = feedback(grading.assert_table, fill, allowed=house, positions=SHAPES)
    found = re.search(rf"{order}, \((\d+), (\d+)\) is read for \((\d+), (\d+)\) before", said)
    a, b, i, j = map(int, found.groups())
    assert a + b in (i, j)
    assert house(a, b)
    assert key((a, b)) > key((i, j))
    right = by_cells(sum)(20, 20, house)
    assert right[a][b] != blank
    assert right[i][j] != fill(20, 20, house)[i][j]


def test_a_dict_that_lacks_a_cell_is_told_so(feedback):
    said = feedback(grading.assert_table, lambda n, m: {}[2, 1])
    assert "(2, 1) is read before it is filled" in said


@pytest.mark.parametrize(
    ("game", "allowed", "error", "words"),
    [
        (Nim(), house, ValueError, "of a SplitGame"),
        (SplitGame(), {(1, 1)}, TypeError, "must be a function"),
        (SplitGame(), lambda a, b: a < b, ValueError, "order of the parts, but does for 1 and 2"),
    ],
)
def test_an_instructors_mistake_is_no_assertion_error(game, allowed, error, words):
    with pytest.raises(error, match=words):
        grading.assert_table(by_cells(sum), game, allowed=allowed, positions=[(3, 3)])


def test_a_formula_is_told_to_ask(feedback):
    def parity(n, m, allowed):
        return [[i * j % 2 == 0 for j in range(m + 1)] for i in range(n + 1)]

    grading.assert_table(parity, allowed=max, positions=SHAPES)
    said = feedback(grading.assert_table, parity, allowed=house, positions=SHAPES)
    assert "Likely cause: allowed is not asked" in said


@pytest.mark.long
@pytest.mark.parametrize(
    "options", ["", "--misere", "--unequal", "--min-part 3", "--min-part 10 --misere"]
)
def test_no_shortcut_earns_the_points_of_the_table_or_of_its_time(options, tmp_path):
    main(["assignment", "sashimi", str(tmp_path), *options.split()])
    tests = runpy.run_path(str(tmp_path / "test_sashimi.py"))
    game = tests["GAME"]
    known = [[n * m > 0 and game.is_winning(n, m) for m in range(104)] for n in range(104)]
    shortcuts = [
        lambda n, m, allowed: known,
        *(by_cells(lambda cell: cell, blank, misere=game.misere) for blank in (False, True)),
    ]
    for shortcut, task in itertools.product(shortcuts, ("table", "cubic_time", "quadratic_time")):
        with pytest.raises(AssertionError, match="the entry for"):
            tests[f"test_{task}"](SimpleNamespace(fill_table=shortcut))


@pytest.mark.parametrize(
    "table",
    [
        "class T:\n def __getitem__(self, i): return [i * j % 2 == 0 for j in range(40)]",
        """
        class Row:
            def __init__(self, i): self.i = i
            def __getitem__(self, j): return {k: self.i * k % 2 == 0 for k in range(1, 31)}[j]
        class T:
            def __getitem__(self, i): return Row(i)
        """,
        """
        class T(list):
            def __init__(self): self += [[i * j % 2 == 0 for j in range(31)] for i in range(1, 31)]
            def __getitem__(self, i): return super().__getitem__(i - 1)
        """,
    ],
    ids=["no length", "rows of a class, from 1", "a list from 1"],
)
def test_a_table_may_be_of_the_students_own_class(table, submit, feedback):
    source = textwrap.dedent(table) + "\ndef f(n, m): return T()"
    grading.assert_table(submit(source).f, positions=SHAPES)
    wrong = submit(source.replace("% 2", "% 3")).f
    assert "the entry for (1, 2) is False" in feedback(grading.assert_table, wrong, up_to=3)
