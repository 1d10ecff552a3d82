"""`--adjust` overrides marks in every output, and its file reads as any spreadsheet saves it."""

import zipfile
from pathlib import Path

import pytest
from course import RIGHT, TESTS, WRONG, grade, rows, save, scores

from splitgame.grading._marking.adjustments import read_adjustments
from splitgame.grading._marking.layouts import Entry
from splitgame.grading._marking.record import Adjustment

CLASS = [
    Entry("1", "0012345", name="Student A"),
    Entry("2", "4101", name="Student B", email="b@example.edu"),
    Entry("3", "4102", name="Student B"),
]
EXPORT = "Student,ID,Lab (5)\nPoints Possible,,20\nA,a,\nB,b,\nC,c,\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text, encoding="utf-8"):
    save({"adjust.csv": text.encode(encoding)})
    return read_adjustments(Path("adjust.csv"), CLASS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'student,score,reason\n0012345,7.5,"Déjà, vu"\n4101,0,\n',
        "sep=;\r\nStudent ;Score;REASON\r\n12345;7,5;Déjà, vu\r\n;;\r\n4101,0;0;\r\n",
        'Regrades\n\n\treason\tby\tscore\tstudent\n\t"Déjà,\nvu"\tX\t7.50\t\'0012345\n\t\t\t0\t4,101',
        'student,score,reason,,\rStudent A,"7,5","Déjà, vu",,\rB@example.edu,0.00\r',
    ],
)
def test_each_way_to_save_it_reads_alike(text, encoding):
    assert read(text, encoding) == {
        "0012345": Adjustment(7.5, "Déjà, vu"),
        "4101": Adjustment(0, ""),
    }


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("4109,1,x", "row 2: there is no submission of '4109'"),
        ("Student B,1,x", "may be 4101 or 4102"),
        ("4101,1,x\nb@example.edu,2,y", "row 3: 4101 is adjusted in an earlier row"),
        *((f"4101,{score},x", "whole new mark") for score in ("", "+2", "-1", "nan", "80%")),
        ("4101,7,5,late", "row 2 has more cells"),
        ("4101,7,5", "7,5 may be one number"),
        ('4101,7,"late', "row 2 cannot be read"),
    ],
)
def test_a_bad_row_is_named(body, words):
    with pytest.raises(ValueError, match=words):
        read(f"student,score,reason\n{body}")


@pytest.mark.parametrize(
    ("text", "words"), [("student,score\n", "no row with the headings"), ("PK\3\4", "as CSV")]
)
def test_another_kind_of_file_is_refused(text, words):
    with pytest.raises(ValueError, match=words):
        read(text)


def test_a_regrade_reaches_every_output_and_stays_until_it_is_withdrawn(capsys):
    save({"task/test_task.py": TESTS, "export.csv": EXPORT})
    save({"class/a.py": RIGHT, "class/b.py": WRONG, "class/c.pdf": ""})
    options = "--gradebook export.csv --feedback-zip back.zip"
    assert grade(options=options) == 0
    file = Path("marks_feedback/b.py.txt")
    save({file: (original := file.read_bytes() + b"See me.\n")})

    save({"adjust.csv": "student,score,reason\nb,7.5,=fair\nc,4,On paper"})
    for more in (" --adjust adjust.csv", ""):
        assert grade(options=options + more) == 0
        assert scores() == {"a": "10", "b": "7.5", "c": "4"}
        assert rows()[1]["note"] == "This mark was adjusted by hand, from 0: =fair"
        assert [row["Lab (5)"] for row in rows("marks_gradebook.csv")[1:]] == ["20", "15", "8"]
        with zipfile.ZipFile("back.zip") as archive:
            head = b"b.py: 7.5 / 10\nThis mark was adjusted by hand, from 0: =fair"
            assert archive.read("b.py.txt") == original.replace(b"b.py: 0 / 10", head)
            assert archive.read("c.pdf.txt").startswith(b"c.pdf: 4 / 10\nThis mark was adjusted")
    said = capsys.readouterr().out
    assert all(
        words in said for words in ("mean 7.2", "b, from 0 to 7.5", "kept from the last run")
    )

    save({"adjust.csv": "student,score,reason\nb,75,typo"})
    assert grade(options="--adjust adjust.csv") == 2
    assert "75, but the tests are out of 10" in capsys.readouterr().err
    assert scores()["b"] == "7.5"
    save({"adjust.csv": "student,score,reason\n"})
    assert grade(options="--adjust adjust.csv") == 0
    assert (scores(), file.read_bytes()) == ({"a": "10", "b": "0", "c": ""}, original)
