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

    def run(export, layout, scores, column=None, encoding="utf-8", names=None):
        (path := tmp_path / "export.csv").write_bytes(export.encode(encoding))
        entries = [Entry(key, key.rstrip("+"), name=(names or {}).get(key, "")) for key in scores]
        download = Download(layout, entries, [], layout)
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
    ("old", "remark"),
    [
        ("B+", "An earlier grade is replaced: 11"),
        ("N/A", "not being open to grading: 11"),
        ("7.00", ""),
    ],
)
def test_any_grade_that_is_replaced_is_listed(old, remark, fill):
    filled, said = fill(CANVAS.format(old, ""), "canvas", {"11": 7, "12": 1}, "55")
    assert filled == CANVAS.format(old if old == "N/A" else 7, 1)
    assert said.endswith(remark or "ready to import.")


def test_canvas_gets_its_own_order_back_and_marks_out_of_its_own_points(fill):
    export = (
        'Week 3\n,Lab (5),Section,ID,Student\n,"1.500,00",,,  Points Possible\n,,A,11.0,"Lee, Z"\n'
    )
    filled, _ = fill(export, "canvas", {"11": 10})
    assert filled == (
        'Student,ID,Section,Lab (5)\n  Points Possible,,,"1.500,00"\n"Lee, Z",11.0,A,1500\n'
    )


def test_a_blackboard_title_may_say_up_to_and_have_brackets(fill):
    export = BLACKBOARD.replace("Lab [Total Pts: 10", "Piles up to 30 [2] [Total Pts: 20")
    assert fill(export.format("", ""), "blackboard", {"11": 5, "12": 1})[0] == export.format(10, 2)


# Groups 12 and 13 have the numbers of participants who are in the other.
TEAMS = {"12": "Team A B", "13": "Herons amp; Co"}
MEMBERS = {11: "Team A_B", 12: "Herons & Co", 13: "Team A_B", 14: "Herons & Co", 15: "Idle"}


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Identifier,Full name,Status,Group,Grade,Maximum grade", "Participant {},S,x,{},{},10.00"),
        ("Bestwertung,Gruppe,ID,Bewertung", '"10,00",{1},Teilnehmer/in{0},{2}'),
        (
            "Identifiant,Nom,Statut,Groupe,Note,Note maximale,Modifiable",
            "Participant{},S,x,{},{},10,Oui",
        ),
        ("ID,状態,グループ,評定者,評点,最大評点", "参加者{},x,{},T,{},10.00"),
    ],
    ids=["English", "German and moved", "French", "Japanese and blind"],
)
def test_each_member_of_a_moodle_group_gets_its_mark(headings, row, fill):
    def export(grades):
        lines = (row.format(n, group, grades.get(n, "")) for n, group in MEMBERS.items())
        return "\n".join([headings, *lines])

    filled, said = fill(export({}), "moodle", {"12": 10, "13": 0}, names=TEAMS)
    assert filled == export({11: 10, 12: 0, 13: 10, 14: 0})
    assert said.endswith("In the gradebook only: 15")


def test_an_older_moodle_gives_each_member_a_copy(fill):
    export = "Identifier,Full name,Group,Grade,Maximum grade\nP 11,One,A,{},10\nP 12,Two,B,{},10"
    names = {"11": "A-One", "12": "B-Two"}
    filled, _ = fill(export.format("", ""), "moodle", {"11": 1, "12": 2}, names=names)
    assert filled == export.format(1, 2)


@pytest.mark.parametrize("team", ["Team B", "Bo Kim", "Team A-2", "Team B-Bo Kim", "Team A-Kim"])
def test_a_team_with_no_row_is_not_taken_for_the_participant_of_its_number(team, fill):
    export = "Identifier,Full name,Group,Grade,Maximum grade,Feedback comments\n"
    export += "P 1,Ann Wu,Team A,{0},10,\nP 2,Bo Kim,Team A,{0},10,Talk to team B"
    names = {"7": "Team A", "2": team}
    filled, said = fill(export.format(""), "moodle", {"7": 0, "2": 10}, names=names)
    assert filled == export.format(0)
    assert said.endswith(f"In the submissions only: 2 ({team})")


def test_a_word_in_common_does_not_make_a_team_a_participant(fill):
    names = {"11": "Lee and Kim", "12": "Submitted late"}
    with pytest.raises(ValueError, match="not called Lee and Kim"):
        fill(MOODLE.format("", ""), "moodle", {"11": 10, "12": 0}, names=names)


def test_groups_are_never_taken_for_participants(fill):
    with pytest.raises(ValueError, match=r'participant 12 .* not called Team A B.*column "Group"'):
        fill(MOODLE.format("", ""), "moodle", {"12": 10, "13": 0}, names=TEAMS)
    export = "Identifier,Group,Grade,Maximum grade\nP 1,Team A_B,,10\nP 2,Team A B,,10"
    with pytest.raises(ValueError, match="have one name in a download"):
        fill(export, "moodle", {"12": 10}, names=TEAMS)


def test_a_worksheet_in_any_language_has_its_grade_before_its_maximum(fill):
    export = "Identificador,Nombre,Número,Estado,Calificación,Máxima,Cambiable\n"
    export += (
        "Participante11,Student A,77,Enviado,{},20,Sí\nParticipante12,Student B,78,Enviado,{},20,Sí"
    )
    names = {"11": "Student A", "12": "Student B"}
    filled, _ = fill(export.format(20, 20), "moodle", {"11": 1, "12": 2}, names=names)
    assert filled == export.format(2, 4)
    with pytest.raises(ValueError, match="row 2 has no maximum grade"):
        fill(export.format("", "").replace(",20,", ",A B C,"), "moodle", {"11": 1}, "calificación")


def test_a_canvas_group_is_filled_in_where_a_column_names_its_members(fill):
    export = "Student,ID,Section,Group,Lab (5)\nPoints Possible,,,,10\n"
    export += '"A, S",11,Team 1,Team 1,{}\n"B, S",12,Team 1,Team 1,{}\n"C, S",13,Team 1,,{}\n'
    blank, marks, names = export.format("", "", ""), {"11": 8, "13": 2}, {"11": "team1", "13": "sc"}
    filled, said = fill(blank, "canvas", marks, names=names)
    assert (filled, said[-16:]) == (export.format(8, 8, 2), "ready to import.")
    filled, said = fill(blank.replace("Group", "Notes"), "canvas", marks, names=names)
    assert filled == export.format(8, "", 2).replace("Group", "Notes")
    assert "The work of team1 is filled in for one student each" in said


def test_digits_that_end_a_name_in_a_canvas_quiz_are_not_the_id(fill):
    export = 'Student,ID,Lab (5)\nPoints Possible,,10\n"A, S",741,\n"B, Student7",41,{}\n'
    filled, _ = fill(export.format(""), "canvas", {"741": 9}, names={"741": "b_student"})
    assert filled == export.format(9)


def test_anonymous_work_on_canvas_is_explained(fill):
    with pytest.raises(ValueError, match=r"graded anonymously, and .* not say who anon_x7Qk2 is"):
        fill(CANVAS, "canvas", {"anon_x7Qk2": 1}, "55")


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
        (CANVAS.replace("Points Possible", ""), "canvas", "55", 'a row "Points Possible"'),
        (BLACKBOARD.replace("[Total Pts: 10 Score]", "[2]"), "blackboard", None, "is out of"),
        (CANVAS.replace('"Kim, Bo"', "Kim, Bo"), "canvas", "55", "row 5 has more cells"),
        (CANVAS.replace("10.00", "1.5E+01"), "canvas", "55", "is out of"),
        (CANVAS.replace("10.00", "1.000"), "canvas", "55", "decimals or thousands"),
        (CANVAS, "brightspace", "55", "a number that no gradebook has"),
    ],
    ids=range(14),
)
def test_an_export_that_does_not_fit_is_refused(export, layout, column, words, fill):
    with pytest.raises(ValueError, match=words):
        fill(export, layout, {"11": 1}, column)
