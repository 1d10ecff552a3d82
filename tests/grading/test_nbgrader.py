"""Real nbgrader gives a right notebook full marks, and a wrong one none."""

import pytest

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")

# A warning goes to stderr, which would cost the cell its marks if it got out.
RIGHT = """
import logging, warnings
logging.basicConfig()
def winner(n, m):
    logging.warning("asked")
    warnings.warn("careful")
    return n % 2 == 0 or m % 2 == 0
def human_player(count):
    while (take := input(f"{count} left: ")) not in ["1", "2", "3"][:count]:
        print("No.")
    return int(take)
"""
WRONG = """
def winner(n, m):
    return (n + m) % 2 == 1 if n < 30 else exit()
def human_player(count):
    while True:
        try:
            input()
        except:
            pass
"""


def cell(source, name, *, points=None):
    import nbformat

    graded = points is not None
    metadata = {"grade": graded, "solution": not graded, "locked": graded, "grade_id": name}
    metadata |= {"schema_version": 3, "task": False} | ({"points": points} if graded else {})
    return nbformat.v4.new_code_cell(source, metadata={"nbgrader": metadata})


@pytest.mark.long
def test_nbgrader_gives_full_marks_and_zero(tmp_path, monkeypatch):
    import nbformat  # these take seconds, which every run would pay
    from nbgrader import api, apps
    from traitlets.config import Config

    monkeypatch.chdir(tmp_path)
    cells = [
        cell(f"### BEGIN SOLUTION\n{RIGHT}\n### END SOLUTION", "answer"),
        cell("from splitgame import grading\ngrading.assert_winner(winner)", "winner", points=3),
        cell("grading.assert_human_player(human_player)", "human", points=2),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    (tmp_path / "source/lab").mkdir(parents=True)
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, "source/lab/lab.ipynb")
    course = apps.NbGraderAPI(config=Config(CourseDirectory={"root": str(tmp_path)}))
    assert course.generate_assignment("lab")["success"]

    scores = {}
    for student, answer in (("student_01", RIGHT), ("student_02", WRONG)):
        notebook = nbformat.read("release/lab/lab.ipynb", as_version=4)
        notebook.cells[0].source = answer
        (tmp_path / f"submitted/{student}/lab").mkdir(parents=True)
        nbformat.write(notebook, f"submitted/{student}/lab/lab.ipynb")
        assert course.autograde("lab", student)["success"]
        with api.Gradebook(course.coursedir.db_url) as book:
            scores[student] = book.find_submission("lab", student).score
    assert scores == {"student_01": 5, "student_02": 0}

    marked = nbformat.read("autograded/student_02/lab/lab.ipynb", as_version=4)
    (error,) = marked.cells[1].outputs
    assert error.evalue.startswith("winner(2, 2) gave False")
    assert "winners.py" not in "".join(error.traceback)
    assert "feedback.py" not in "".join(error.traceback)
    assert "asked again" in marked.cells[2].outputs[0].evalue
