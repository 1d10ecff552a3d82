"""Files are read in whichever encoding people saved them."""

import random

import pytest

from splitgame._base.decoding import decoded

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
CODE = (
    'def winner(n, m):\n    # {0}\n    return "Alice" if n * m % 2 == 0 else "Bob"\nword = "{0}"\n'
)


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_short_files_of_numbers_read_exactly(encoding):
    draw = random.Random(1)
    texts = [
        "8 1",
        "5\n",
        "15",
        "8\xa01",
        "8\xa01\n",
        "Größe;b\r\n1;2\r\n",
        "“Week” – 1\n1 2\n",
        "",
    ]
    for _ in range(40):
        gaps = draw.choices(" ,\t\xa0", k=draw.randint(1, 5))
        texts.append("".join(f"{draw.randrange(2000)}{gap}{draw.randrange(99)}\n" for gap in gaps))
    assert [decoded(text.encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("判断谁赢", "gbk"),
        ("勝者を表", "shift_jis"),
        ("表", "shift_jis"),
        ("誰贏許", "big5"),
        ("승자", "euc-kr"),
        ("Кто выиграл", "cp1251"),
        ("déjà “vu”", "cp1252"),
        ("Łódź", "cp1250"),
    ],
)
def test_source_reads_exactly_in_the_encoding_that_it_declares(word, encoding):
    text = f"# -*- coding: {encoding} -*-\n{CODE.format(word)}"
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("判断谁赢", "gbk"), ("勝者の判定、局面", "shift_jis"), ("Кто", "koi8-r"), ("ğüş", "cp1254")],
)
def test_source_that_declares_nothing_still_runs(word, encoding):
    exec(decoded(CODE.format(word).encode(encoding)), names := {})
    assert (names["winner"](8, 1), names["winner"](3, 3)) == ("Alice", "Bob")


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("word", ["判断", "é", "✓ →", "x"])
def test_unicode_source_reads_exactly(word, encoding):
    assert decoded(CODE.format(word).encode(encoding)) == CODE.format(word)


@pytest.mark.parametrize(
    "text", ["student,score\nКто,1\n", "€.py", "\n\nopen(é, encoding='cp1252')"]
)
def test_utf_8_is_never_taken_for_a_code_page(text):
    assert decoded(text.encode()) == text


def test_no_break_spaces_of_windows_stay_spaces():
    text = "def f(n):\n\xa0\xa0\xa0\xa0return n  # it’s\n"
    assert decoded(text.encode("cp1252")) == text


def test_any_bytes_give_some_text():
    draw = random.Random(2)
    for size in range(1, 60):
        assert decoded(b"7" + draw.randbytes(size))
