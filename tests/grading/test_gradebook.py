"""An exported gradebook comes back with one column filled, and all else as it was."""

from pathlib import Path

import pytest

from splitgame.grading._marking.download import Download
from splitgame.grading._marking.gradebook import Gradebook
from splitgame.grading._marking.layouts import Entry
from splitgame.grading._marking.marksheet import Marksheet
from splitgame.grading._marking.record import Mark

# In each, {} is where the marks of students 11 and 12 go.
CANVAS = """\
Student,ID,SIS User ID,Section,Quiz (54),"Lab, 1 (55)",Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,10.00,(read only)
"Lee, Zoë",11,0012345,"A ""1""
B",=1,{},
"Kim, Bo",12,12345,A,007,{},80
"""
MOODLE = """\
Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 11","Zoë Lee",Submitted,{},10.00,-
"Participant 12","Bo Kim",Submitted,{},10.00,-
"""
BLACKBOARD = """\
"Last Name","First Name","Username","Total [Total Pts: up to 10 Score] |1","Lab [Total Pts: 10 Score] |55"
"Lee","Zoë","11","","{}"
"Kim","Bo","12","","{}"
"""  # noqa: E501


@pytest.fixture
def fill(tmp_path):
    """Fills an export, and returns the filled text and what was said."""

    def run(export, layout, scores, column=None, encoding="utf-8"):
        (path := tmp_path / "export.csv").write_bytes(export.encode(encoding))
        download = Download(layout, [Entry(key, key.rstrip("+")) for key in scores], [], layout)
        gradebook = Gradebook(path, column, download)
        sheet = Marksheet(tmp_path / "marks.csv")
        sheet.points, sheet.entries = {"task": 10}, {e.key: e for e in download.entries}
        sheet.marks = {key: Mark(key, score=score) for key, score in scores.items()}
        said = "\n".join(gradebook.fill(sheet))
        return Path(sheet.filled_gradebook).read_bytes().decode("utf-8-sig"), said

    return run


@pytest.mark.parametrize(
    ("delimiter", "newline", "encoding"),
    [
        (",", "\n", "utf-8"),
        (",", "\r\n", "utf-8-sig"),
        (";", "\r\n", "cp1252"),
        ("\t", "\r\n", "utf-16"),
    ],
)
@pytest.mark.parametrize(
    ("export", "layout", "column"),
    [(CANVAS, "canvas", "55"), (MOODLE, "moodle", None), (BLACKBOARD, "blackboard", None)],
    ids=["canvas", "moodle", "blackboard"],
)
def test_only_the_column_changes(export, layout, column, delimiter, newline, encoding, fill):
    export = export.replace(",", delimiter).replace("\n", newline)
    filled, said = fill(export.format("", ""), layout, {"11": 7.5, "12": 0}, column, encoding)
    assert filled == export.format("7.5", "0")
    assert said.endswith("ready to import.")


def test_students_on_one_side_and_grades_that_stay_or_go_are_listed(fill):
    export = "Student,ID,Lab (5)\nPoints Possible,,10\na,1,EX\nb,2,3\nc,3,4\nd,4,\ne,5,\nf,6\n"
    scores = {"1": 10, "2": 10, "3": None, "5": 1, "5+": 2, "6": 6, "7": 10}
    filled, said = fill(export, "plain", scores)
    assert filled == export.replace("2,3", "2,10").replace("f,6", "f,6,6")
    assert said.splitlines()[1:] == [
        "Not filled in, being excused: 1",
        "An earlier grade is replaced: 2",
        "Not filled in, having no mark: 3",
        "In the gradebook only: 4",
        "Not filled in, having several submissions: 5",
        "In the submissions only: 7",
    ]


def test_zeros_are_part_of_an_identifier(fill):
    blank = CANVAS.format("", "")
    filled, _ = fill(blank, "gradescope", {"12345": 2, "0012345": 1}, "lab, 1")
    assert filled == CANVAS.format(1, 2)
    spoilt = blank.replace("0012345", "777")
    filled, said = fill(spoilt, "gradescope", {"777": 2, "0012345": 1}, "lab, 1")
    assert filled == CANVAS.format(2, "").replace("0012345", "777")
    assert "0012345 is not taken for 12345. Excel drops" in said


def test_marks_are_scaled_and_written_as_the_site_writes_numbers(fill):
    export = 'ID,Name,Bewertung,Bestwertung\nTeilnehmer/in11,Lee,{},"25,00"\n'
    filled, said = fill(export.format(""), "moodle", {"11": 5}, "Bewertung")
    assert filled == export.format('"12,5"')
    assert "scaled from 10 to 25" in said


@pytest.mark.parametrize(
    ("export", "layout", "column", "words"),
    [
        (CANVAS, "canvas", None, r'several columns .* "Quiz \(54\)" and "Lab, 1 \(55\)"'),
        (CANVAS, "canvas", "Current Score", "no column for 'Current Score'"),
        (CANVAS, "moodle", "55", "from canvas, but the submissions are from moodle"),
        (MOODLE.replace("ant 1", "ant 2"), "moodle", None, "no student of the submissions"),
        (MOODLE + '"Participant 13', "moodle", None, "row 4 cannot be read"),
        (MOODLE.replace('"Maximum Grade"', "Scale"), "moodle", None, "on a scale"),
        ("name,mark\nann,\n", "plain", None, "not a gradebook"),
        ("", "plain", None, "not a gradebook"),
    ],
    ids=range(8),
)
def test_an_export_that_does_not_fit_is_refused(export, layout, column, words, fill):
    with pytest.raises(ValueError, match=words):
        fill(export, layout, {"11": 1}, column)
