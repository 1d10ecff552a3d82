"""The pytest plugin scores a submission, and leaves other projects alone."""

import json

import pytest

TESTS = """
import pytest

@pytest.mark.points(2)
@pytest.mark.parametrize("n", [1, 2])
def test_double(submission, n):
    assert submission.double(n) == 2 * n, "not double"

@pytest.mark.points(0.5)
def test_skipped():
    pytest.skip("later")

def test_unmarked():
    pass
"""


@pytest.fixture
def course(tmp_path):
    (tmp_path / "test_task.py").write_text(TESTS)
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "conftest.py").write_text("raise SystemExit('a student ran this')")
    (tmp_path / "class" / "a.py").write_text("def double(n): return 2\ninput()")
    return ["--ignore=class", "--submission", "class/a.py", "--gradescope", "out/results.json"]


@pytest.mark.parametrize("extra", [[], ["-p", "xdist", "-n1"]], ids=["plain", "xdist"])
def test_points_add_up_in_the_summary_and_for_gradescope(extra, course, run_pytest, tmp_path):
    run = run_pytest("--strict-markers", *course, *extra)
    assert "Score: 2 / 4.5" in run.stdout
    assert "line 2 waits for input()" in run.stdout
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert results["score"] == 2
    assert "line 2 waits for input()" in results["output"]
    assert [(t["name"], t["score"], t["max_score"], t["status"]) for t in results["tests"]] == [
        ("double[1]", 2, 2, "passed"),
        ("double[2]", 0, 2, "failed"),
        ("skipped", 0, 0.5, "failed"),
        ("unmarked", 0, 0, "passed"),
    ]
    assert results["tests"][1]["output"].startswith("not double")


def test_stopping_early_keeps_the_whole_total(course, run_pytest):
    assert "Score: 2 / 4.5" in run_pytest("-x", *course).stdout


def test_the_fixture_asks_for_a_file(course, run_pytest):
    run = run_pytest("test_task.py")
    assert "pytest --submission FILE" in run.stdout
    assert "Score" not in run.stdout


def test_a_missing_file_is_a_usage_error(run_pytest):
    run = run_pytest("--submission", "nothing.py")
    assert run.returncode == pytest.ExitCode.USAGE_ERROR
    assert "nothing.py" in run.stderr


def test_on_gradescope_a_missing_file_gets_a_mark_and_a_message(course, run_pytest, tmp_path):
    (tmp_path / "class" / "a.py").unlink()
    run_pytest(*course)
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert results["score"] == 0
    assert results["output"].startswith("a.py cannot be read")


def test_points_must_be_a_number(course, run_pytest, tmp_path):
    (tmp_path / "test_task.py").write_text(TESTS.replace("points(2)", "points('2')"))
    assert "points takes one number" in run_pytest(*course).stderr


def test_a_project_keeps_its_own_option_fixture_and_marker(run_pytest, tmp_path):
    (tmp_path / "conftest.py").write_text(
        "import pytest\n"
        "def pytest_addoption(parser): parser.addoption('--submission')\n"
        "@pytest.fixture\n"
        "def submission(request): return request.config.getoption('--submission')\n"
    )
    (tmp_path / "test_own.py").write_text(
        "import pytest, sys\n"
        "@pytest.mark.points('many')\n"
        "def test_own(submission):\n"
        "    assert submission == 'mine' and 'splitgame.grading' not in sys.modules\n"
    )
    run = run_pytest("--submission", "mine", every_plugin=True)
    assert "splitgame-" in run.stdout
    assert "1 passed" in run.stdout
    assert "Score" not in run.stdout


def test_an_unrelated_project_does_not_get_numpy_or_splitgame_imported(run_pytest, tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_it():\n"
        "    assert '_splitgame_pytest' in sys.modules\n"
        "    assert not {'numpy', 'splitgame'} & set(sys.modules)\n"
    )
    assert "1 passed" in run_pytest("test_other.py").stdout
