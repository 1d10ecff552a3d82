"""splitgame solve --file reads positions as people save them, and refuses to guess."""

import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from splitgame import Nim, SplitGame
from splitgame._cli import position_file
from splitgame._game import shape_of

CLEAN = [(8, 1), (3, 3), (1200, 45)]


def rows(form, separator="\n"):
    return "".join(form.format(*position) + separator for position in CLEAN)


def read(text, game=None, **options):
    data = text if isinstance(text, bytes) else text.encode()
    return position_file.read(data, game or SplitGame(), **options).positions


@pytest.mark.parametrize(
    "form",
    [
        "{} {}", "{}\t{}", "{},{}", "{};{}", " {} ,  {} ", "{}\xa0{}", "({}, {})", "[{} {}],",
        '"{}","{}"', '"({}, {})"', "{}.0,{}.0", "{},0;{},00", "{},{},,", ",{},{}",
        "{} {};", "+{} {}",
    ],
)  # fmt: skip
@pytest.mark.parametrize("separator", ["\n", "\r\n", "\r", "\n\n", "\n,,\n"])
def test_each_way_to_write_a_row_gives_the_same_positions(form, separator):
    assert read(rows(form, separator)) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_each_encoding_gives_the_same_positions(encoding):
    assert read(("Misère\r\n" + rows("{}\t{}", "\r\n")).encode(encoding)) == CLEAN


@pytest.mark.parametrize(
    "top",
    [
        "n,m",
        "pile 1,pile 2",
        "1st pile,2nd pile",
        "Positions\n---\n\nn,m",
        "sep=,",
        "# 1 2",
        "Week 3",
        "3",
        "Cases\n3,",
    ],
)
def test_a_title_header_or_count_may_stand_above(top):
    assert read(f"{top}\n{rows('{},{}')}") == CLEAN


def test_a_title_with_a_number_is_not_skipped_silently():
    assert position_file.read(b"Week 3\n8 1", SplitGame()).notes == [
        "line 1 is taken for a title: 'Week 3'"
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("8 1\n3 x\n", "line 2: 'x' is not a whole number"),
        ("abc 1\n3 3\n", "line 1: 'abc' is not"),
        ("8 l\n3 3\n", "line 1: 'l' is not"),
        ("8x1\n3 3\n", "line 1: '8x1' is not"),
        ("NaN,1\n3,3\n", "line 1: 'NaN' is not"),
        ("n,m\nAbout 8,1\n3,3\n", "line 2: 'About 8' is not"),
        ("8,1\n#REF!,3\n", "line 2: '#REF!' is not"),
        ("8 1\nn m\n3 3\n", "line 2: 'n' is not"),
        ("8 1\n\n3 0\n", "line 3: pile 2 must be at least 1, not 0"),
        ("8 1\n3 3 3\n", "line 2: a position of SplitGame has 2 piles, not 3"),
        ("8 1\n3\n", "line 2: a position of SplitGame has 2 piles, not 1"),
        ("8,,1\n", "line 1: a cell is empty"),
        ("8.5 1\n", "line 1: '8.5' is not a whole number"),
        ("1.000;5\n", "line 1: in '1.000', '.' may mark decimals or thousands"),
        ("1,000\n", "line 1: '000' may be the end of a number"),
        ("1,200 5\n", "line 1: '200 5' is not a whole number"),
        ("1E+20,1\n", "line 1: '1E+20' may have been rounded"),
        ("9007199254740992.0,1\n", "may have been rounded"),
        (
            "3\n8 1\n",
            "line 1: 3 is no position, nor the count of cases: it is followed by 1 position",
        ),
        ("n,m\n", "there is no position in it"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"\xff\xfe8\x00 ", "not plain text"),
        ("8 1".encode("utf-16-le"), "UTF-16 with no byte-order mark; save it as UTF-8"),
    ],
)
def test_a_bad_line_gets_its_number_and_cause(text, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read(text)


def test_heaps_may_come_in_any_number():
    assert read("1 2 3\n7\n0 4\n", Nim()) == [(1, 2, 3), (7,), (0, 4)]


def test_a_first_heap_that_could_be_a_count_must_be_declared():
    with pytest.raises(ValueError, match="line 1: 2 may be a position or the count of cases"):
        read("2\n5\n6\n", Nim())
    assert read("2\n5\n6\n", Nim(), case_count=True) == [(5,), (6,)]
    assert read("2\n5\n6\n", Nim(), case_count=False) == [(2,), (5,), (6,)]
    assert read("2\n5 1\n6 1\n", Nim()) == [(5, 1), (6, 1)]


@pytest.mark.parametrize("text", [",a,b\n0,3,4\n", "id,a,b\n1,3,4\n", ",2,3\n1,2\n"])
def test_row_numbers_and_missing_cells_are_not_taken_for_heaps(text):
    with pytest.raises(ValueError, match=r"line 2: .* first c"):
        read(text, Nim())


JUDGE = "3\n4\n5 7 2 5\n2\n4 1\n3\n3 5 6\n"
CASES = [(5, 7, 2, 5), (4, 1), (3, 5, 6)]


@pytest.mark.parametrize(
    "text",
    [
        JUDGE,
        JUDGE[2:],
        JUDGE[2:] + "0\n",
        JUDGE.replace("\n", "\r\n\r\n"),
        "3\n4 5 7 2 5\n2 4 1\n3 3 5 6\n",
        "4 5 7 2 5\n2 4 1\n3 3 5 6\n0\n",
    ],
)
def test_a_judges_counts_of_heaps_must_be_declared(text):
    with pytest.raises(ValueError, match="--no-heap-counts or --heap-counts"):
        read(text, Nim())
    assert read(text, Nim(), heap_counts=True) == CASES
    rows = [tuple(map(int, line.split())) for line in text.splitlines() if line]
    assert read(text, Nim(), heap_counts=False, case_count=False) == rows


@pytest.mark.parametrize(
    ("text", "game", "cases"),
    [
        ("1\n5\n1\n6\n", Nim(), [(5,), (6,)]),
        ("2\n1\n5\n1\n0\n", Nim(), [(5,), (0,)]),
        ("2\n1\n5\n2\n6 6\n", Nim(), [(5,), (6, 6)]),
        ("1\n5\n2\n6 6\n", Nim(), [(5,), (6, 6)]),
        ("1\n2\n5 1\n", Nim(), [(5, 1)]),
        ("2\n5 1\n", Nim(), [(5, 1)]),
        ("1\n2 5 1\n", Nim(), [(5, 1)]),
        ("2\n2\n8 1\n2\n3 3\n", SplitGame(), [(8, 1), (3, 3)]),
    ],
)
def test_the_count_of_cases_above_counts_of_heaps_is_optional(text, game, cases):
    assert read(text, game, heap_counts=True) == cases


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (JUDGE.replace("2\n4 1", "3\n4 1"), "line 4: 3 is not the count of heaps"),
        ("4" + JUDGE[1:], "line 1: 4 is not the count of cases"),
        (JUDGE[2:] + "2\n", "line 7: 2 is not the count of heaps"),
    ],
)
def test_a_judges_file_with_a_slip_is_not_taken_for_plain_positions(text, message):
    with pytest.raises(ValueError, match="--heap-counts"):
        read(text, Nim())
    with pytest.raises(ValueError, match=message):
        read(text, Nim(), heap_counts=True)


def test_the_command_solves_a_judges_file(command, tmp_path):
    (path := tmp_path / "in.txt").write_text(JUDGE)
    for flag in ("--heap-counts", "--case-count"):
        assert command("solve", "--game", "nim", "--file", path, flag).out == "Alice\nAlice\nBob\n"


@pytest.mark.parametrize(
    "text",
    [
        *(f"{name},a,b\n1,3,4\n2,7,7\n" for name in ("#", "Position", "game", "Aufgabe", "局")),
        "#\ta\tb\n0\t3\t4\n1\t7\t7\n",
        "# a b\n1 3 4\n2 7 7\n",
        "Nim\ngame;red;green\n1;3;4\n2;7;7\n",
        "student,heap 1,heap 2\n4711,3,4\n815,7,7\n",
        "game,heaps\n1,3,4\n2,7,7\n",
        '"a" "b"\n"1" 3 4\n"2" 7 7\n',
        "1. 3 4\n2. 7 7\n",
    ],
)
def test_a_column_that_may_number_the_rows_is_refused_until_the_piles_are_named(text):
    with pytest.raises(ValueError, match="--columns"):
        read(text, Nim())
    for columns in ("2,3", "2-3", "2-"):
        assert read(text, Nim(), columns=columns) == [(3, 4), (7, 7)]


@pytest.mark.parametrize("kind", ["win", "grundy", "remoteness", "move"])
@pytest.mark.parametrize(
    ("game", "sizes", "columns"),
    [
        (Nim(), (2, 3), "heap 1,heap 2"),
        (Nim(), (4,), "heap"),
        (SplitGame(), (3,), "Pile 1, pile 2"),
    ],
)
def test_the_answers_in_a_tables_csv_are_not_piles(kind, game, sizes, columns, tmp_path):
    table = getattr(game, f"{kind}_table")(*sizes)
    table.to_csv(path := tmp_path / "table.csv")
    with pytest.raises(ValueError, match="--columns"):
        read(path.read_bytes(), game)
    assert read(path.read_bytes(), game, columns=columns) == [p for p, _ in table.items()]


@pytest.mark.parametrize(
    "top",
    [
        "a,b,c", "n,m,k",
        "x1,x2,x3", "heap 1,heap 2,heap 3", "heapA,heapB,heapC", "pile_a,pile_b,pile_c",
        "first,second,third", "1st pile,2nd pile,3rd pile", "# a,b,c", "# a b c",
    ],
)  # fmt: skip
def test_a_first_heap_may_count_up_under_a_heading_like_its_neighbours(top):
    assert read(f"{top}\n1,3,4\n2,7,7\n3,0,1\n", Nim()) == [(1, 3, 4), (2, 7, 7), (3, 0, 1)]


def test_there_is_no_doubt_about_a_games_own_piles_or_about_single_numbers():
    assert read("game,chips\n1,3\n2,7\n") == [(1, 3), (2, 7)]
    assert read("game\n1\n2\n3\n1\n1\n", Nim()) == [(1,), (2,), (3,), (1,), (1,)]
    assert read("1\n5\n1\n6\n", Nim()) == [(1,), (5,), (1,), (6,)]


@pytest.mark.parametrize("start", [0, 1, 11])
@pytest.mark.parametrize(
    "top",
    ["", "# my positions", "Positions for Monday's class", "Q,x,y", "n,a,b", "i x1 x2", "A,b,c"],
)
def test_a_column_that_counts_up_under_no_heaps_heading_must_be_declared(top, start):
    text = f"{top}\n{start},3,4\n{start + 1},7,7\n{start + 2},0,1\n"
    with pytest.raises(ValueError, match="--columns 2-, or 1- for all"):
        read(text, Nim())
    assert read(text, Nim(), columns="2-") == [(3, 4), (7, 7), (0, 1)]
    assert read(text, Nim(), columns="1-")[0] == (start, 3, 4)


@pytest.mark.parametrize("top", ["", "n,m\n"])
@pytest.mark.parametrize(
    "row",
    ["#N/A,#N/A", "#N/A", "#DIV/0!,#REF!", "#NV;#NV", "#¡VALOR!;3", "NaN,NaN", "NA NA", "#Н/Д"],
)
def test_a_first_row_that_lacks_its_numbers_is_not_dropped(row, top):
    text, line = f"{top}{row}\n{rows('{},{}')}", 1 + bool(top)
    with pytest.raises(ValueError, match=f"line {line}: .* not a whole .* --skip-lines {line}"):
        read(text)
    assert read(text, skip_lines=str(line)) == CLEAN


@pytest.mark.parametrize(
    ("top", "numbers"),
    [("Q,a,b", (1, 2, 4)), ("Q,R,S", (1, 2, 3)), ("q,a,b", (3, 7, 20)), ("n,a,b", (1, 2, 4))],
)
def test_row_numbers_may_have_gaps_and_q_may_be_a_question(top, numbers):
    text = top + "".join(f"\n{number},5,6" for number in numbers)
    with pytest.raises(ValueError, match=r"may number the rows.*--columns 2-"):
        read(text, Nim())
    assert read(text, Nim(), columns="2-") == [(5, 6)] * 3


@pytest.mark.parametrize("remark", ["#TODO!", "#WHY?", "#FIXME! and soon"])
def test_a_remark_in_capitals_is_a_comment(remark):
    assert read(f"{remark}\n3 4\n{remark}\n5 6") == [(3, 4), (5, 6)]


@pytest.mark.parametrize(
    "row", ["#REF!", "#WERT!", "#ЗНАЧ!", "#VEAD!", "#VEAD!,3", "#VEAD!;#VEAD!"]
)
def test_a_spreadsheets_error_is_no_remark(row):
    with pytest.raises(ValueError, match="--skip-lines 1"):
        read(f"{row}\n3,4")


@pytest.mark.parametrize("lines", ["0", "9", "a", "1,"])
def test_lines_that_the_file_lacks_cannot_be_skipped(lines):
    with pytest.raises(ValueError, match="--skip-lines takes numbers of its lines"):
        read("8 1\n", skip_lines=lines)


@pytest.mark.parametrize("first", [(3, 2), (2, 3)])
def test_a_first_line_that_may_count_cases_and_heaps_must_be_declared(first):
    text, cases = "{} {}\n5 2 3\n1 2 4\n".format(*first), [(5, 2, 3), (1, 2, 4)]
    with pytest.raises(ValueError, match=r"line 1: .* --no-case-count or --case-count"):
        read(text, Nim())
    assert read(text, Nim(), case_count=True) == cases
    assert read(text, Nim(), case_count=False) == [first, *cases]
    assert read(text + "4 4\n", Nim()) == [first, *cases, (4, 4)]


def test_a_first_line_as_long_as_the_rest_is_a_position():
    assert read("2 2\n5 1\n4 4\n", Nim()) == [(2, 2), (5, 1), (4, 4)]


def test_named_columns_are_read_in_the_order_given_whatever_stands_beside_them():
    text = 'Week 3\n\nWho,m,Note,n\nStudent A,1,"hard, I think",8\n# none\nStudent B,3,,3\n'
    assert read(text, columns="n,m") == read(text, columns="4,2") == [(8, 1), (3, 3)]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("a,z", "no line has the headings 'a' and 'z'"),
        ("b", "two columns are headed 'b'"),
        ("0,1", "numbers from 1"),
        ("1,1", "different headings"),
        ("3-2", "numbers from 1"),
        ("7,8", "there is no position in it"),
        ("1,9", "has 2 piles, not 1"),
    ],
)
def test_columns_that_the_file_lacks_are_refused(columns, message):
    with pytest.raises(ValueError, match=message):
        read("a,b,b\n1,2,3\n", columns=columns)


def outcome(data, game):
    try:
        return read(data, game)
    except ValueError as error:
        return str(error)


PIECES = [
    *'0189 ,;\t\n\n\r.()[]"#-eé\0',
    "12",
    ".0",
    "000",
    "Title",
    "8 1\n",
    "3,3\n",
    "(4, 5)\n",
    "[6 7.0]\n",
    '"2";"9"\n',
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=20).map(lambda p: "".join(p).encode()) | st.binary(),
    st.sampled_from([SplitGame(), Nim()]),
)
def test_any_bytes_are_read_alike_with_and_without_the_fast_path(data, game):
    fast = outcome(data, game)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(position_file, "_PLAIN_PAIRS", [re.compile("(?!)")])
        assert outcome(data, game) == fast
    if isinstance(fast, list):
        assert fast == [shape_of(game).position(position) for position in fast]


def test_the_command_prints_a_winner_a_line_from_a_file_or_stdin(command, tmp_path, monkeypatch):
    path = tmp_path / "positions.csv"
    path.write_text(rows("{},{}"))
    assert command("solve", "--file", path) == (0, "Alice\nBob\nAlice\n", "")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"3 3\n8 1")))
    lines = command("solve", "--file", "-", "--json").out.splitlines()
    assert [json.loads(line)["winner"] for line in lines] == ["Bob", "Alice"]


def test_answers_before_a_position_past_the_limits_are_kept(command, tmp_path):
    path = tmp_path / "heaps.txt"
    path.write_text(f"5\n\n{10**30}\n")
    status, out, err = command("solve", "--game", "take:squares", "--file", path)
    assert (status, out) == (2, "Bob\n")
    assert "line 3: a heap of" in err


def test_plain_positions_are_not_checked_one_by_one(command, tmp_path, monkeypatch):
    path = tmp_path / "positions.txt"
    path.write_text(rows("{} {}"))
    monkeypatch.setattr(type(shape_of(SplitGame())), "position", None)
    assert command("solve", "--file", path) == (0, "Alice\nBob\nAlice\n", "")


def test_a_row_gives_each_game_of_a_sum_one_pile(command, tmp_path):
    (tmp_path / "rules.py").write_text("from splitgame import Nim\nboth = Nim() + Nim()\n")
    (tmp_path / "rows.txt").write_text("3 4\n3 3\n")
    solve = "solve", "--game", tmp_path / "rules.py:both", "--file", tmp_path / "rows.txt"
    assert command(*solve) == (0, "Alice\nBob\n", "")
    first = json.loads(command(*solve, "--json").out.splitlines()[0])
    assert (first["position"], first["best_move"]) == ([[3], [4]], [[3], [3]])
    (tmp_path / "rows.txt").write_text("3 4\n3 3 3\n")
    assert "line 2: this Sum takes one position for each" in command(*solve).err
