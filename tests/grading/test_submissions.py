"""Students' files get the marks in `expected.json`. All are model-written and model-labelled."""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest

from splitgame import coins, grading
from splitgame.grading._runner.work import Work

FOLDER = Path(__file__).with_name("submissions")
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
SHAPES = [(1, 1), (2, 5), (6, 3), (30, 30), (37, 4), (5, 44)]
QUICK = {
    *(name for name in EXPECTED if name.startswith("coins/") and name.endswith("_a.py")),
    "chips/class_solution_a.py",
    "chips/helper_module_a",
    "chips/imports_classmate_a.py",
    "sashimi_fixed_rules/fixed_table_a.py",
    "sashimi_fixed_rules/hidden_cubic_a.py",
    "sashimi_fixed_rules/zero_one_table_a.py",
}


def table(work):
    grading.assert_table(work.fill_table, zero_one=True, positions=SHAPES)


def quick(at_most, work):
    table(work)
    grading.assert_growth(work.fill_table, at_most=at_most)


TASKS = {
    "winner": lambda work: grading.assert_winner(work.winner, labels=("Alice", "Bob")),
    "optimal_line": lambda work: grading.assert_optimal_line(work.optimal_line, up_to=12),
    "best_move": lambda work: grading.assert_best_move(work.best_move, coins.GAME, move_as="taken"),
    "random_move": lambda work: grading.assert_random_move(work.random_move),
    "play_game": lambda work: grading.assert_play_game(work.play_game, strategies="functions"),
    "human_player": lambda work: grading.assert_human_player(work.human_player),
    "table": table,
    "winning_move": lambda work: grading.assert_best_move(
        work.winning_move, no_move=None, up_to=12
    ),
    "cubic_time": partial(quick, 3),
    "quadratic_time": partial(quick, 2),
}


def test_every_submission_has_its_marks():
    found = {path.relative_to(FOLDER).as_posix() for path in FOLDER.glob("*/[a-z]*")}
    assert {name for name in found if not name.startswith(".")} == set(EXPECTED)


# Those to sashimi are marked by its own tests, in test_assignments.py.
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in QUICK else pytest.mark.long)
        for name in EXPECTED
        if not name.startswith("sashimi/")
    ],
)
def test_a_submission_gets_the_marks_that_it_should(name, tmp_path, confinement):
    copy = shutil.copytree if (FOLDER / name).is_dir() else shutil.copy
    copy(FOLDER / name, tmp_path / Path(name).name)
    work = Work(tmp_path, confinement=confinement)
    for task, should in EXPECTED[name]["should"].items():
        with work.submission() as submission:
            try:
                TASKS[task](submission)
                mark, words = "full", ""
            except AssertionError as error:
                mark, words = "not full", str(error)
        assert mark == should, f"{task}: {words}"
    assert not work.unclear
