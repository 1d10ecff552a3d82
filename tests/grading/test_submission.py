"""A submitted file runs in a child, and its faults cost only the tasks that they touch."""

import json

import pytest

from splitgame import grading
from splitgame.grading._runner import child, launch, usage
from splitgame.grading._runner.confinement import Confinement

GOOD = "def f(n, m):\n    return n * m % 2 == 0\n"


def check(function, **keywords):
    grading.assert_winner(function, up_to=3, **keywords)


def notes(submission):
    return "\n".join(submission.f.runner.host().all_notes())


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Hi"}, *cells]}).encode()


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("name = input('Who? ')", "line 1 waits for input()"),
        ("while True:\n    try: int(input())\n    except: print('No')", "waits for input()"),
        ("while True: print('again' * 9999)", "prints without end"),
        ("import sys; sys.exit()", "called sys.exit()"),
        ("exit()", "called sys.exit()"),
        ("import os; os._exit(3)", "ended Python itself (exit status 3)"),
        ("import no_such_module", "raised ModuleNotFoundError"),
        ("def g(n)\n    return n", "line 1 does not parse (SyntaxError: expected ':')"),
        ("def g(n):\n    a = 1\n      b = 2", "line 3 does not parse (IndentationError"),
        ("def g(n):\n    return (n,", "never closed"),
        ('def g(n):\n    """Half a docstring', "unterminated"),
        ("return 3", "'return' outside function"),
        ("x = bytearray(2**33)", "ran out of memory"),
    ],
)
def test_a_bad_statement_is_named_and_the_rest_counts(statement, words, submit):
    submission = submit(f"{statement}\n{GOOD}")
    check(submission.f)
    assert words in notes(submission)


def test_a_statement_that_hangs_is_waited_for_only_once(submit, tmp_path):
    runs = tmp_path / "runs"
    source = f"while open({str(runs)!r}, 'a').write('x'):\n  while True: pass\n{GOOD}"
    submission = submit(source, confinement=Confinement())
    for _ in range(2):
        check(submission.f, timeout=0.2)
        submission.f.runner.host().close()
    assert "line 1 did not finish in 0.2 s" in notes(submission)
    assert runs.read_text() == "x"


def test_a_game_under_the_main_guard_is_not_started(submit):
    submission = submit(f"{GOOD}if __name__ == '__main__':\n    input()")
    check(submission.f)
    assert notes(submission) == ""


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True: pass", "did not finish in 0.1 s.\nAt line 3: while True: pass"),
        ("sum(itertools.repeat(0))", "did not finish in 0.1 s"),
        ("os.abort()", "ended Python itself"),
        ("return bytearray(2**33)", "ran out of memory"),
        ("os.write(1, b'noise'); return os.read(0, 9)", "gave b''"),
        ("return (lambda: 0)", "gave <function g."),
    ],
)
def test_a_bad_function_spoils_no_other(body, words, submit, feedback, monkeypatch):
    if "repeat" in body:
        monkeypatch.setattr(child, "GRACE_SECONDS", 0.2)
    submission = submit(f"import itertools, os\ndef g(n, m):\n    {body}\n{GOOD}")
    assert words in feedback(check, submission.g, timeout=0.1 if "0.1" in words else 5)
    check(submission.f)


def test_many_slow_calls_are_stopped(submit, feedback, monkeypatch):
    monkeypatch.setattr(usage, "TOTAL_TIMEOUTS", 0)
    assert "together taken too long" in feedback(check, submit(GOOD).f)


def test_many_calls_that_only_wait_are_stopped(submit, feedback, monkeypatch):
    monkeypatch.setattr(usage, "TIMEOUTS_TO_WAIT", 0.001)
    source = "import threading\ndef f(n, m): return threading.Event().wait(0.3) or n * m % 2 == 0"
    assert "together taken too long" in feedback(check, submit(source).f)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def best_moves(n, m): pass", "It has best_moves: the name must be exactly best_move"),
        ("def best_move(n, m)\n    pass", "line 1 does not parse"),
        ("def best_move(n, m): return 1\nbest_move = best_move(1, 2)", "variable of type int"),
        ("T = 1 // 0\ndef best_move(n, m): return T", "line 1 raised ZeroDivisionError"),
        ("def best_move(n): pass", "takes 1 positional argument but 2 were given"),
        (b"", "it is empty"),
        (b"PK\3\4\0\0 a zip file", "not plain text"),
        (b'{"cells": [{"cell_type": "co', "not a whole notebook"),
    ],
)
def test_a_function_that_cannot_be_called_is_explained(source, words, submit, feedback):
    assert words in feedback(check, submit(source).best_move)


@pytest.mark.parametrize(
    "source",
    [
        "from splitgame import is_winning as f",
        pytest.param(
            "import splitgame\nT = splitgame.win_table(9).to_numpy()\nf = lambda n, m: T[n-1, m-1]",
            marks=pytest.mark.long,
        ),
        pytest.param(
            """
            import splitgame
            lost = set()
            lost.update(splitgame.win_table(9).p_positions())
            def f(n, m): return (n, m) not in lost
            """,
            marks=pytest.mark.long,
        ),
    ],
)
def test_the_solver_is_refused_at_import_time_too(source, submit, feedback):
    submission = submit(source)
    assert "splitgame's own solver" in feedback(check, submission.f)
    check(submission.f, allow_solver=True)


@pytest.mark.long
def test_exploring_with_splitgame_beside_an_honest_function_is_fine(submit):
    exploring = "import splitgame\nsplitgame.explain(3, 4)\nsplitgame.grading.assert_winner(f)"
    submission = submit(GOOD + exploring)
    check(submission.f)
    assert len(notes(submission).splitlines()) == 1


ACCENTED = "# Zoë’s answer\ndef f():\n    return 'é'\n"


@pytest.mark.parametrize(
    "data",
    [
        ACCENTED.encode("utf-8-sig"),
        ACCENTED.replace("\n", "\r\n").encode("cp1252") + b"\x1a",
        ACCENTED.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + ACCENTED).replace("\n", "\r").encode("utf-16-be"),
        ("# coding: mac_roman\n" + ACCENTED).encode("mac_roman"),
        ("# coding: utf-8\n" + ACCENTED).encode("cp1252"),
        ACCENTED.replace("    ", "\xa0 \xa0 ").encode(),
        notebook(ACCENTED).decode().encode("utf-16"),
    ],
    ids=["BOM", "cp1252", "UTF-16", "big end", "declared", "misdeclared", "web form", "notebook"],
)
def test_a_file_is_read_in_any_encoding(data, submit):
    assert submit(data).f() == "é"


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(("encoding", "words"), [("gbk", "先手必胜"), ("shift_jis", "先手の勝ち")])
def test_a_file_in_an_asian_code_page_is_read(encoding, words, declared, submit):
    source = f"# coding: {encoding}\n" * declared + f"# {words}\n{GOOD}def g(): return '{words}'"
    submission = submit(source.encode(encoding))
    check(submission.f)
    assert notes(submission) == ""
    assert not declared or submission.g() == words


def test_the_memory_cap_can_be_lowered(submit, feedback, monkeypatch):
    monkeypatch.setenv("SPLITGAME_MEMORY_MB", "200")
    submission = submit("def f(size): return len(b'x' * (size << 20))")
    assert submission.f(5) == 5 << 20
    assert "ran out of memory" in feedback(submission.f, 400)


def test_a_crash_is_placed_among_many_calls(submit, feedback):
    source = "import os\ndef f(n, m): return os._exit(5) if (n, m) == (2, 2) else n * m % 2 == 0"
    assert feedback(check, submit(source).f).startswith("f(2, 2) ended Python itself")


@pytest.mark.skipif(not launch.CAN_FORK, reason="there is no launcher")
def test_a_launcher_that_has_died_is_started_again(submit):
    check(submit(GOOD).f)
    for launcher in launch._Forked._launchers.values():
        launcher._process.kill()
    assert check(submit(GOOD).f) is None


def test_a_child_is_started_afresh_where_it_cannot_be_forked(submit, monkeypatch):
    monkeypatch.setattr(launch, "CAN_FORK", False)
    assert check(submit(GOOD, confinement=Confinement()).f) is None


def test_a_notebook_runs_without_ipython(submit, feedback):
    submission = submit(
        notebook(
            "!pip install numpy\n%matplotlib inline\nimport math\nmath.gcd?",
            "%%bash\nrm nothing",
            "%%time\nTWO = 2",
            "  %time ZERO = 0\n  display(ZERO)",
            "def f(n, m): return None",
            "def f(n, m):\n    return (n * m\n    % TWO) == ZERO",
            "def g(n, m):\n    return math.sqrt(-n)",
        ),
        "answer.ipynb",
    )
    check(submission.f)
    assert notes(submission) == ""
    assert "At cell 8, line 2: return math.sqrt(-n)" in feedback(check, submission.g)


def test_unindented_lines_inside_a_string_survive_an_error_elsewhere(submit):
    source = 'def g(:\n    pass\n@(lambda h: h)\ndef f():\n    return """a\nb"""\n'
    assert submit(source).f() == "a\nb"


def test_a_test_may_call_a_function_itself(submit, feedback):
    submission = submit("""
        def pair(a, *, b): return a, {b: 10**5000}
        def grow(items): items.append(1)
    """)
    assert submission.pair([1], b="x") == ([1], {"x": 10**5000})
    assert feedback(submission.grow, []).startswith("grow([]) changed its argument from [] to [1]")


def test_a_submission_writes_nothing_beside_itself(submit, tmp_path):
    (tmp_path / "helper.py").write_text(GOOD)
    (tmp_path / "random.py").write_text("raise SystemExit")
    check(submit("import colorsys, random\nfrom helper import f\nopen('log', 'w')").f)
    assert {path.name for path in tmp_path.iterdir()} == {"answer.py", "helper.py", "random.py"}
