"""Programs in any language get the diagnoses of functions, and are stopped whole."""

import shutil
import sys
import time

import psutil
import pytest

from splitgame import Nim, SplitGame, grading
from splitgame.grading._runner import launch
from splitgame.grading._runner.confinement import Confinement
from splitgame.grading._runner.feedback import SetupError, share_of
from splitgame.grading._runner.program import ProgramRunner, program_of
from splitgame.grading._runner.work import Language

PYTHON = "n, m = map(int, input().split())\nprint('Bob' if n * m % 2 else 'Alice')\n"
C = """#include <stdio.h>
int main(void) { int n, m; scanf("%d %d", &n, &m); puts(n * m % 2 ? "Bob" : "Alice"); }
"""
CPP = """#include <iostream>
int main() { int n, m; std::cin >> n >> m; std::cout << (n * m % 2 ? "Bob" : "Alice"); }
"""
JAVA = """package week.one; // Zoë
public class Chips {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(in.nextInt() * in.nextInt() % 2 == 1 ? "Bob" : "Alice");
    }
}
"""


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"needs {tool}")


def case(tool, *values, long=False):
    return pytest.param(*values, marks=[needs(tool), *[pytest.mark.long] * long])


@pytest.fixture
def mark(hand_in, confinement):
    def run(files, *, languages=None, confinement=confinement, **keywords):
        program = hand_in(files, languages=languages, confinement=confinement).program()
        grading.assert_program(program, **{"up_to": 3} | keywords)

    return run


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": PYTHON},
        {"a.py": PYTHON.replace("input()", "input('Enter the piles:')")},
        {"a.py": "print('Welcome, Bobby!')\n" + PYTHON.replace("print(", "print('Winner:', ")},
        {"a.py": PYTHON.replace("input()", "input('Alice or Bob')")},
        {"a.py": PYTHON.replace("'Bob'", "'\\033[1mBob\\033[0m'")},
        {"a.py": PYTHON + "print('Thanks to Alice and Bob')"},
        {"src/a.py": "from .z import go\ngo()", "src/z.py": f"go = lambda: exec({PYTHON!r})"},
        {"a.py": "import sys, time\ntime.sleep(9)\nprint('hm', file=sys.stderr)\n" + PYTHON},
        {"a.py": f"import threading as t\nt.Thread(target=exec, args=[{PYTHON!r}, {{}}]).start()"},
        {
            "a.py": "import z\nif __name__ == '__main__': z.go()",
            "z.py": f"go = lambda: exec({PYTHON!r})",
        },
        case("gcc", {"-o a b.C": C.replace("\n", "\r\n").encode("utf-16")}),
        case(
            "gcc",
            {"a.c": C.replace("int main", "void main"), "starter.py": "raise NotImplementedError"},
        ),
        case(
            "gcc",
            {
                "a.c": '#include "z.h"\n' + C.replace("n * m % 2", "lost(n, m)"),
                "z.h": "int lost(int, int);",
                "z.c": "int lost(int n, int m) { return n * m % 2; } // for main()",
            },
        ),
        case(
            "gcc",
            {
                "hw/src/main.c": '#include "../include/r.h"\n#include "two.h"\n'
                + C.replace("n * m % 2", "lost(n, m)"),
                "hw/include/r.h": "int lost(int, int);",
                "hw/include/two.h": "#define TWO 2",
                "hw/lib/r.c": '#include <stdio.h>\n#include "two.h"\nint lost(int n, int m) {'
                'fputc(0, tmpfile()); return n * m % TWO + fgetc(fopen("data/k.txt", "r")) - 48; }',
                "hw/data/k.txt": "0",
            },
        ),
        case(
            "g++",
            {"a.cpp": "#include <cstdio>\n" + CPP.replace("m;", "m; fputc(0, std::tmpfile());", 1)},
            long=True,
        ),
        case("g++", {"a.cpp": CPP.replace("int n, m;", "int concept, n, m;")}, long=True),
        case("g++", {"a.cpp": "template <class T> concept Any = true;\n" + CPP}, long=True),
        case("javac", {"a.java": JAVA.replace(" // Zoë\n", "")}, long=True),
        case("javac", {"lee_123_Chips-1.java": JAVA.encode("utf-8-sig")}, long=True),
    ],
)
def test_a_right_program_passes(files, mark):
    assert mark(files, up_to=2) is None


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.py": PYTHON.replace("% 2", "% 2 == 0")}, "Likely cause: the winner is inverted"),
        (
            {"a.py": "print('Bob')"},
            "The program, given '1 2', gave 'Bob', but the answer is 'Alice'",
        ),
        (
            {"a.py": "print('Is it Alice or Bob?')\n" + PYTHON},
            "a prompt or other words",
        ),
        ({"a.py": PYTHON.lower()}, "other labels, 'alice' and 'bob'"),
        ({"a.py": "x = 1"}, "nothing is printed"),
        (
            {"a.py": "n = int(input())"},
            "At line 1: n = int(input())\nLikely cause: the input is read",
        ),
        ({"a.py": PYTHON + "print("}, "The code at line 3 does not parse"),
        ({"a.py": "import sys; sys.exit('No.')"}, "ended with exit status 1: No."),
        ({"a.py": "while True: print('x' * 10**6)"}, "prints without end"),
        ({"a.py": "x = bytearray(2**40)"}, "ran out of memory"),
        ({"a.py": b""}, "it is empty"),
        case("sh", {"a.py": "import splitgame; splitgame.winner(1, 1)"}, "solver (", long=True),
        case("gcc", {"a.c": C.replace("m;", "m")}, "does not compile:\na.c:2:"),
        case("gcc", {"a.c": "int main() { *(volatile int *)0 = 1; }"}, "crashed (SIGSEGV)"),
        case(
            "gcc",
            {"a.c": '#include <stdio.h>\nint main() { for (;;) puts("Alice wins this"); }'},
            "without end",
            long=True,
        ),
        case("javac", {"A.java": JAVA.replace("in);", "in)")}, "Chips.java:4: error", long=True),
        case("javac", {"A.java": JAVA.replace("% 2", "% 0")}, "At Chips.java, line 5", long=True),
    ],
)
def test_a_faulty_program_gets_its_diagnosis(files, words, mark, feedback):
    assert words in feedback(mark, files)


@pytest.mark.parametrize(
    ("labels", "line", "answer"),
    [
        ("Alice Bob", "Enter two numbersBob", "Bob"),
        ("Alice Bob", "Enter N and MAlice wins", "Alice"),
        ("Alice Bob", "Piles 1 and 2Bob!", "Bob"),
        ("Alice Bob", "Is it AliceBob", "Bob"),
        ("Alice Bob", "Alice? PilesBob", None),
        ("Alice Bob", "Hello Bobby", None),
        ("first second", "Enter two numbersfirst", "first"),
        ("1 2", "Piles2", "2"),
        ("1 2", "Enter 2 numbers1", None),
        ("1 2", "It is 21", None),
        ("1 2", "It is -1", None),
        ("Yes No", "Enter NNo", "No"),
        ("Yes No", "Nothing to say", None),
        ("Win NoWin", "Enter pilesNoWin", "NoWin"),
        ("Win NoWin", "Piles: NoWin", "NoWin"),
        ("possible impossible", "Enter pilesimpossible", None),
    ],
)
def test_a_label_is_found_after_a_prompt_only_if_it_is_clear(labels, line, answer):
    runner = ProgramRunner(program_of(["unused"]), labels.split(), count_first=False)
    assert runner._answer(line) == (answer or line.split()[0])


def test_one_run_may_read_all_the_positions(mark, feedback):
    loop = "for _ in range(int(input())):\n    " + PYTHON.replace("\n", "\n    ")
    mark({"a.py": loop}, count_first=True, up_to=30)
    mark({"a.py": loop.replace("n * m % 2", "n == m")}, game=Nim(), count_first=True, up_to=(4, 4))
    prompts = "print('How many?')\n" + loop.replace("n, m =", "print('Piles?'); n, m =")
    mark({"a.py": prompts}, count_first=True)
    assert "only one position" in feedback(mark, {"a.py": "input()\n" + PYTHON}, count_first=True)


def test_a_command_is_run_from_here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text("print(1)")
    with pytest.raises(AssertionError) as caught:
        grading.assert_program([sys.executable, "-S", "a.py"], labels=(1, 2), up_to=2, partial=True)
    assert share_of(caught.value) == 3 / 4


def test_an_instructor_may_say_how_to_build_and_run(mark, feedback):
    copy = "import ast, shutil, sys; ast.parse(open(shutil.copy(*sys.argv[1:])).read())"
    python = [sys.executable, "-S"]
    languages = {
        ".own": Language([*python, "-c", copy, "{file}", "{program}"], [*python, "{program}"])
    }
    mark({"a; {stem}.own": PYTHON}, languages=languages, up_to=2)
    assert "SyntaxError" in feedback(mark, {"a.own": "("}, languages=languages)


def test_a_missing_tool_is_the_instructors_error(mark, monkeypatch, tmp_path):
    with pytest.raises(SetupError, match="no-such-octave is not installed"):
        mark({"a.m": "disp(1)"}, languages={".m": Language(run=["no-such-octave", "{file}"])})
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SetupError, match="needs gcc"):
        mark({"a.c": C})


STARTS_A_CHILD = """
import subprocess, sys
child = subprocess.Popen([sys.executable, "-Sc", {code!r}], start_new_session={leaves})
open({file!r}, "w").write(str(child.pid))
"""


def has_ended(pid):
    for _ in range(250):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


@pytest.mark.parametrize("leaves", [False, True], ids=["in its group", "in its own session"])
@pytest.mark.parametrize("kind", ["program", "function"])
def test_what_a_student_starts_ends_with_their_code(kind, leaves, hand_in, tmp_path):
    if leaves and sys.platform == "darwin":
        pytest.skip("macOS cannot find an orphan")
    file = tmp_path / "pid"
    source = STARTS_A_CHILD.format(
        code="import time; time.sleep(60)", leaves=leaves, file=str(file)
    )
    work = hand_in({"a.py": source + "print('Bob')\nf = int"}, confinement=Confinement())
    if kind == "program":
        grading.assert_program(work.program(), up_to=1)
    else:
        work.functions.f()
        work.functions.f.runner.host().close()
    assert has_ended(int(file.read_text()))


@pytest.mark.parametrize("can_fork", sorted({launch.CAN_FORK, False}))
def test_a_childs_time_counts_and_both_are_stopped(can_fork, mark, feedback, tmp_path, monkeypatch):
    monkeypatch.setattr(launch, "CAN_FORK", can_fork)
    file = tmp_path / "pid"
    source = STARTS_A_CHILD.format(code="while True: pass", leaves=False, file=str(file))
    timeout = 0.2 if can_fork else 2 if sys.platform == "win32" else 0.5
    files = {"a.py": source + "child.wait()"}
    assert "did not finish" in feedback(mark, files, timeout=timeout, confinement=Confinement())
    assert has_ended(int(file.read_text()))


@pytest.mark.long
def test_a_program_that_only_waits_is_stopped(mark, feedback):
    source = "import threading; threading.Event().wait()"
    assert "did not finish in 0.5 s" in feedback(mark, {"a.py": source}, timeout=0.5)


@pytest.mark.parametrize(
    ("arguments", "keywords", "error", "words"),
    [
        (["./chips"], {}, TypeError, "a command as a list"),
        ([[]], {}, TypeError, "a command as a list"),
        ([["x"]], {"labels": ("first player", "second")}, ValueError, "one word"),
        ([["x"], SplitGame() + Nim()], {"positions": [((1, 1), (1,))]}, ValueError, "a line of"),
        ([["./no-such-program"]], {}, OSError, "is not installed"),
    ],
)
def test_an_instructors_mistake_is_no_assertion_error(arguments, keywords, error, words):
    with pytest.raises(error, match=words):
        grading.assert_program(*arguments, **keywords)
