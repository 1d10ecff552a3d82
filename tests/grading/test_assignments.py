"""Under every rule option, the model answer gets full marks and the starter none."""

import ast
import csv
import re
import shutil
from types import SimpleNamespace

import pytest

import splitgame
from splitgame._cli import main

OPTIONS = ["", "--misere", "--unequal", "--min-part 3"]
CASES = [("coins", ""), *((name, option) for name in ("chips", "sashimi") for option in OPTIONS)]


def write(name, folder, options=""):
    return main(["assignment", name, str(folder), *options.split()])


@pytest.mark.parametrize(("name", "options"), CASES)
def test_the_model_gets_all_and_the_starter_nothing(name, options, tmp_path):
    tests, answers, marks = tmp_path / name, tmp_path / "answers", tmp_path / "marks.csv"
    assert write(name, tests, f"--solution {options}") == 0
    answers.mkdir()
    expected = {"solution": "10", "starter": "0"}
    for student in expected:
        shutil.copy(tests / f"{student}.py", answers)
    assert main(["grade", str(tests), str(answers), "--csv", str(marks), "--jobs", "1"]) == 0
    rows = csv.DictReader(marks.read_text(encoding="utf-8-sig").splitlines())
    assert {row["student"]: row["score"] for row in rows} == expected


@pytest.mark.parametrize("options", OPTIONS[1:])
def test_the_parity_formula_fails_under_every_option(options, tmp_path, feedback):
    write("chips", tmp_path, options)
    exec((tmp_path / "test_chips.py").read_text(), tests := {})
    parity = SimpleNamespace(winner=lambda n, m: "Bob" if n * m % 2 else "Alice")
    assert "Likely cause" in feedback(tests["test_winner"], parity)


@pytest.mark.parametrize("min_part", [1, 2, 10])
@pytest.mark.parametrize("options", ["", "--misere", "--unequal", "--misere --unequal"])
def test_the_handout_the_tests_and_the_models_have_the_same_rules(options, min_part, tmp_path):
    game = splitgame.SplitGame(
        misere="misere" in options, unequal="unequal" in options, min_part=min_part
    )
    models = {}
    for name in ("chips", "sashimi"):
        write(name, tmp_path / name, f"--solution --min-part {min_part} {options}")
        exec((tmp_path / name / "solution.py").read_text(), models.setdefault(name, {}))
        assert f"GAME = {game!r}\n" in (tmp_path / name / f"test_{name}.py").read_text()
    handout = (tmp_path / "chips" / "handout.md").read_text(encoding="utf-8")
    assert ("**wins**" in handout, "must differ" in handout) == (game.misere, game.unequal)
    examples = re.findall(r'winner\((\d+), (\d+)\)  ->  "(\w+)"', handout)
    assert [models["chips"]["winner"](int(n), int(m)) for n, m, _ in examples] == ["Alice", "Bob"]
    table = models["sashimi"]["fill_table"](50, 50)
    assert all(table[n][m] is wins for (n, m), wins in game.win_table(50).items())


@pytest.mark.parametrize("name", ["chips", "coins", "sashimi"])
def test_the_generated_tests_use_only_public_names(name, tmp_path):
    write(name, tmp_path)
    tree = ast.parse((tmp_path / f"test_{name}.py").read_text())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    assert {node.module for node in imports} == {"splitgame"}
    assert {alias.name for node in imports for alias in node.names} <= set(splitgame.__all__)
    assert not [n for n in ast.walk(tree) if isinstance(n, ast.Attribute) and n.attr[0] == "_"]


def test_nothing_is_overwritten_or_half_written(tmp_path, capsys):
    (tmp_path / "starter.py").write_text("mine")
    assert write("chips", tmp_path) == 2
    assert "already has starter.py" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"starter.py": "mine"}


def test_a_solution_can_be_added_later_but_not_for_other_rules(tmp_path):
    assert write("chips", tmp_path) == 0
    assert write("chips", tmp_path) == 2
    assert write("chips", tmp_path, "--solution --misere") == 2
    assert not (tmp_path / "solution.py").exists()
    assert write("chips", tmp_path, "--solution") == 0


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("coins", "--unequal", "only chips and sashimi"),
        ("chips", "--min-part 0", "from 1 to 10"),
        ("chips", "--min-part 11", "from 1 to 10"),
        ("chess", "", "invalid choice"),
    ],
)
def test_a_bad_option_is_refused(name, options, words, tmp_path, capsys):
    assert write(name, tmp_path / "new", options) == 2
    assert words in capsys.readouterr().err
    assert not (tmp_path / "new").exists()
