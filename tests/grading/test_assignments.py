"""What `splitgame assignment` writes agrees with itself, and gives each answer its due."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from course import grade, rows, save, scores

import splitgame
from splitgame._cli import assignment as command
from splitgame._cli import main

long = pytest.mark.long
SUBMISSIONS = Path(__file__).with_name("submissions")
OPTIONS = ["", "--misere", "--unequal", "--min-part 3"]
RULES = '''# -*- coding: cp1252 -*-
"""Règles: ``` $x <b>."""
import splitgame

def halve(n):
    yield from (n - take for take in range(1, n // 2 + 1))

game = splitgame.CustomGame(lambda a, b: [(b, a - k) for k in range(1, a + 1)], name="<Swap>")
'''


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save({"my-game.py": RULES.encode("cp1252")})


def write(arguments, folder="task"):
    return main(["assignment", arguments.split()[0], str(folder), *arguments.split()[1:]])


def loaded(file):
    exec(Path(file).read_text(encoding="utf-8"), names := {})
    return names


@pytest.mark.parametrize(
    "arguments",
    [
        "chips --game my-game.py:halve --misere",
        *(
            pytest.param(arguments, marks=long)
            for arguments in [
                "coins",
                "coins --game take:1,2,3,4",
                "coins --game take:1,2 --misere",
                "sashimi --game my-game.py:game",
                "chips --program --game my-game.py:halve",
                *(f"chips {option}" for option in OPTIONS),
                *(f"chips --program {option}" for option in OPTIONS),
                *(f"sashimi {option}" for option in [*OPTIONS, "--min-part 10 --unequal"]),
                *(
                    f"{name} --game {game}"
                    for name in ("chips", "sashimi", "chips --program")
                    for game in ("nim --misere", "wythoff", "0.77", "grundy", "take:squares")
                ),
            ]
        ),
    ],
)
def test_the_model_gets_all_and_the_starter_nothing(arguments):
    assert write(f"{arguments} --solution") == 0
    Path("my-game.py").unlink()
    expected = {"solution": "10", "starter": "0"}
    save({f"class/{name}.py": Path(f"task/{name}.py").read_bytes() for name in expected})
    assert grade() == 0
    assert scores() == expected, Path("marks_feedback/solution.py.txt").read_text()


@pytest.mark.parametrize(
    "name",
    ["chips", *(pytest.param(n, marks=long) for n in ("coins", "sashimi", "sashimi_fixed_rules"))],
)
def test_each_sample_submission_gets_its_mark(name, capsys):
    if name == "sashimi_fixed_rules":
        shutil.copytree(SUBMISSIONS.parents[1] / "stored/1.1.0/assignments/sashimi", "task")
    else:
        write(name)
    assert grade(SUBMISSIONS / name, "--jobs 2") == 0
    marks = {row["student"]: row for row in rows()}
    labels = json.loads((SUBMISSIONS / "expected.json").read_text(encoding="utf-8"))
    points = json.loads(Path("marks_feedback/.marks.json").read_bytes())["marks"]
    for file, label in labels.items():
        if file.startswith(f"{name}/"):
            tests = points[Path(file).name]["tests"]
            got = {t["name"]: "full" if t["score"] == t["max_score"] else "not full" for t in tests}
            assert got == label["should"], file
    if name == "coins":
        assert "bestMove" in marks["camel_case_a"]["note"]
        assert "1 student: " in capsys.readouterr().out


@long
def test_the_marks_are_the_same_with_any_number_of_jobs():
    write("coins")
    for jobs in (1, 8):
        grade(SUBMISSIONS / "coins", f"--jobs {jobs} --csv {jobs}/marks.csv")
    texts = [{file.name: file.read_bytes() for file in Path(n).rglob("[!.]*.*")} for n in "18"]
    assert "marks.csv" in texts[0]
    assert texts[0] == texts[1]


@pytest.mark.parametrize("min_part", [1, 2, 10])
@pytest.mark.parametrize("options", ["", "--misere", "--unequal", "--misere --unequal"])
def test_the_handout_the_tests_and_the_models_have_the_same_rules(options, min_part):
    game = splitgame.SplitGame(
        misere="misere" in options, unequal="unequal" in options, min_part=min_part
    )
    for name in ("chips", "sashimi"):
        write(f"{name} --solution --min-part {min_part} {options}", name)
        assert f"GAME = {game!r}\n" in Path(name, f"test_{name}.py").read_text()
    handout = Path("chips/handout.md").read_text(encoding="utf-8")
    assert ("**wins**" in handout, "must differ" in handout) == (game.misere, game.unequal)
    usual = loaded("sashimi/starter.py")["usual"]
    table = loaded("sashimi/solution.py")["fill_table"](50, 50, usual)
    assert all(table[n][m] is wins for (n, m), wins in game.win_table(50).items())


@pytest.mark.parametrize(
    "arguments",
    [
        "chips",
        "chips --misere --min-part 2",
        "chips --game nim",
        "sashimi",
        "sashimi --game wythoff --misere",
        "coins",
        "coins --game take:1,2,3,4,5",
    ],
)
def test_the_handouts_examples_are_true_and_the_tests_use_only_public_names(arguments):
    write(f"{arguments} --solution")
    model = loaded("task/solution.py")
    examples = re.findall(
        r"^(\w+\(.*?) +->  (.*)", Path("task/handout.md").read_text("utf-8"), re.M
    )
    # Of several right lines or moves, the model may give another.
    examples = [pair for pair in examples if pair[1][0] not in "[("]
    assert len(examples) >= 1 + ("sashimi" not in arguments)
    for call, answer in examples:
        assert eval(call, model) == ast.literal_eval(answer), call
    tree = ast.parse(next(Path("task").glob("test_*.py")).read_text())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    assert {node.module for node in imports} == {"splitgame"}
    assert {alias.name for node in imports for alias in node.names} <= set(splitgame.__all__)
    assert not [n for n in ast.walk(tree) if isinstance(n, ast.Attribute) and n.attr[0] == "_"]


def test_a_users_text_stays_text_in_the_handout():
    assert write("chips --game my-game.py:game") == 0
    handout = Path("task/handout.md").read_text(encoding="utf-8")
    assert handout.startswith("# \\<Swap\\>\n")
    assert '````python\n# -*- coding: utf-8 -*-\n"""Règles: ``` $x <b>."""' in handout


def test_nothing_is_overwritten(capsys):
    save({"task/starter.py": "mine"})
    assert write("chips") == 2
    assert "already has starter.py" in capsys.readouterr().err
    assert {p.name: p.read_text() for p in Path("task").iterdir()} == {"starter.py": "mine"}


def test_a_folder_is_written_whole_or_not_at_all(monkeypatch):
    def full_disk(path, written_whole=command.written_whole):
        if path.name == "test_chips.py":
            raise OSError(28, "No space left on device")
        return written_whole(path)

    monkeypatch.setattr(command, "written_whole", full_disk)
    assert write("chips", "new/task") == 2
    assert not Path("new").exists()


@long
def test_a_name_that_cannot_be_printed_does_no_harm():
    environment = os.environ | {"PYTHONIOENCODING": "ascii:surrogateescape"}
    arguments = [sys.executable, "-m", "splitgame", "assignment", "chips", "tâche"]
    assert b"t\\xe2che" in subprocess.check_output(arguments, env=environment)
    assert len(list(Path("tâche").iterdir())) == 4


def test_a_solution_can_be_added_later_but_not_for_other_rules():
    assert write("chips") == 0
    assert write("chips --misere") == 2
    assert write("chips --program") == 2
    assert write("chips --solution --misere") == 2
    assert not Path("task/solution.py").exists()
    assert write("chips --solution") == 0


def test_the_autograder_holds_the_folder_as_it_stands_but_not_the_model(capsys):
    assert write("chips --solution --gradescope") == 0
    save({"task/test_chips.py": "edited", "task/test_hidden.py": "new"})
    assert write("chips --gradescope") == 0
    assert "It holds your test_chips.py" in capsys.readouterr().out
    with zipfile.ZipFile("task/autograder.zip") as archive:
        names = set(archive.namelist())
        assert archive.read("tests/test_chips.py") == b"edited"
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    assert {name[6:] for name in names if name.startswith("tests/")} == {
        *("handout.md", "handout.zip", "starter.py", "test_chips.py", "test_hidden.py")
    }
    source = ("setup.py", "csrc/binding/module.c", "python/_splitgame_pytest.py")
    assert {"setup.sh", *(f"splitgame/{name}" for name in source)} <= names
    save({"task/autograder.zip": "mine"})
    assert write("chips --gradescope") == 2


@long
@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_the_autograder_marks_whatever_file_is_uploaded(tmp_path):
    write("chips --solution --gradescope")
    shutil.unpack_archive("task/autograder.zip", "source")
    Path("venv").symlink_to(sys.prefix)  # in place of setup.sh, which needs a package index
    answer = Path("task/solution.py").read_text() + "print(n<m)\n"
    save({"submission/lab/mine.py": answer, "submission/pyproject.toml": "["})
    environment = os.environ | {"AUTOGRADER_ROOT": str(tmp_path)}
    subprocess.run(["bash", "source/run_autograder"], env=environment, check=True)
    results = json.loads(Path("results/results.json").read_bytes())
    assert (results["score"], results["output_format"]) == (10, "text")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("coins --unequal", "only chips and sashimi"),
        ("coins --game nim", "use the assignment chips"),
        ("coins --game wythoff", "use the assignment chips"),
        ("coins --game take:1,3", "use the assignment chips"),
        ("sashimi --program", "--program is for chips"),
        ("chips --min-part 0", "from 1 to 10"),
        ("chips --min-part 11", "from 1 to 10"),
        ("chips --game nim --unequal", "only the split game"),
        ("chips --game take:100", "nothing to ask"),
        ("chips --game my-game.py:game --misere", "set misere=True in my-game.py"),
        ("chess", "invalid choice"),
    ],
)
def test_a_bad_option_is_refused(arguments, words, capsys):
    assert write(arguments) == 2
    assert words in capsys.readouterr().err
    assert not Path("task").exists()
