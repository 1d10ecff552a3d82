"""The function for a task is found among a student's files, and a guess is reported."""

import json
import sys

import pytest

from splitgame import grading

BODY = "return n * m % 2 == 0"
RIGHT, WRONG = f"def is_won(n, m): {BODY}\n", "def is_won(n, m): return True\n"
STUB = 'def is_won(n, m):\n    """Say."""\n    raise NotImplementedError\n'
EXPORT = f"#!/usr/bin/env python\n# In[1]:\nget_ipython().system('ls')\n'Notes'\n{RIGHT}"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": f"!ls\n{RIGHT}"}]})
RELATIVE = "from .z import f\ndef is_won(n, m): return f(n, m)"
HELPER = f"def f(n, m): {BODY}"
GUESSES = {
    "isWon": f"def isWon(n, m): {BODY}",
    "IsWon": f"{STUB}IsWon = lambda n, m: n * m % 2 == 0",
    "Solution.isWon": f"class Solution:\n    def isWon(self, n, m): {BODY}",
    "Game.is_won": f"class Game:\n    def is_won(n, m): {BODY}",
    "Game.iswon": f"class Game:\n    @classmethod\n    def iswon(cls, n, m): {BODY}",
    "Solution.is_won": """
        import functools
        class Other:
            def is_won(self, n, m): return True
        class Solution:
            def __init__(self): self.two = 2
            @functools.cache
            def is_won(self, n, m): return n * m % self.two == 0
    """,
}


def check(work):
    grading.assert_winner(work.functions.is_won, up_to=3)


@pytest.mark.parametrize("name", GUESSES)
def test_a_guessed_name_is_reported_unless_guessing_is_off(name, hand_in, feedback):
    check(work := hand_in({"answer.py": GUESSES[name]}))
    assert work.notes == [f"{name} was taken for is_won, the name that the task asks for."]
    assert "taken for" not in feedback(
        check, hand_in({"answer.py": GUESSES[name]}, guess_names=False)
    )


def test_a_failure_says_that_the_name_was_guessed(hand_in, feedback):
    work = hand_in({"answer.py": "def isWon(n, m): return True"})
    assert feedback(check, work).endswith(
        "isWon was taken for is_won, the name that the task asks for."
    )


def test_the_exact_name_comes_first_and_a_tie_is_not_guessed(hand_in, feedback):
    assert "gave True" in feedback(check, hand_in({"a.py": WRONG + GUESSES["isWon"]}))
    tie = f"def isWon(n, m): {BODY}\ndef iswon(n, m): return True"
    assert "no function called is_won" in feedback(check, hand_in({"a.py": tie}))


@pytest.mark.parametrize(
    ("files", "marked"),
    [
        ({"starter.py": STUB, "mine.py": RIGHT, "test_it.py": WRONG}, "mine.py"),
        ({"starter.py": RIGHT, "old.py": WRONG}, "starter.py"),
        (
            {
                "a.py": "import z\nis_won = lambda n, m: not z.is_won(n, m) or n * m % 2 == 0",
                "z.py": WRONG,
            },
            "a.py",
        ),
        ({"a.py": "from z import *", "z.py": RIGHT}, "z.py"),
        ({"a.py": RIGHT, "copy/a.py": RIGHT, ".ipynb_checkpoints/a.py": WRONG}, "a.py"),
        ({"src/a.PY.txt": RIGHT, "notes.pdf": "%PDF", "__MACOSX/a.py": WRONG}, "src/a.PY.txt"),
        ({"a.py": "from lib.z import f as is_won", "lib/z.py": f"def f(n, m): {BODY}"}, "a.py"),
        ({"a.ipynb": NOTEBOOK, "a.py": EXPORT}, "a.ipynb"),
        ({"lab.ipynb": NOTEBOOK, "export/hw.py": RIGHT + "MORE = 1"}, "export/hw.py"),
        ({"a.py": RELATIVE, "z.py": HELPER}, "a.py"),
        ({"src/__init__.py": "", "src/a.py": RELATIVE, "src/z.py": HELPER}, "src/a.py"),
        ({"v1.0/a.py": RELATIVE.replace(".z", ".types"), "v1.0/types.py": HELPER}, "v1.0/a.py"),
        ({"p/q/a.py": RELATIVE.replace(".z", "..r.z"), "p/r/z.py": HELPER}, "p/q/a.py"),
        ({"hw/p/a.py": RELATIVE.replace(".z", "p.z"), "hw/p/z.py": HELPER}, "hw/p/a.py"),
        ({"p/a.py": "from . import z\nis_won = z.f", "p/z.py": HELPER}, "p/a.py"),
        ({"p/a.py": RELATIVE.replace(".z", "."), "p/__init__.py": HELPER}, "p/a.py"),
        ({"p/a.py": RIGHT, "p/__init__.py": "from .a import is_won"}, "p/__init__.py"),
    ],
)
def test_the_file_that_holds_the_task_is_marked(files, marked, hand_in):
    check(work := hand_in(files))
    assert (work.marked, work.unclear, work.notes) == ([marked], "", [])


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"v1.py": WRONG, "v2.py": RIGHT}, "It has several files of code (v1.py and v2.py)"),
        ({"a.ipynb": NOTEBOOK, "a.py": WRONG}, "It has several files of code (a.ipynb and a.py)"),
        ({"a.pdf": "%PDF", "a.c": "int main() {}"}, "It has no .py or .ipynb file."),
    ],
)
def test_a_folder_with_no_one_answer_is_unclear(files, words, hand_in, feedback):
    work = hand_in(files)
    assert words in feedback(check, work)
    assert work.unclear.startswith(words)


def test_a_helper_is_read_as_leniently_as_the_file_itself(hand_in, feedback):
    helper = "# Zoë\ninput()\ndef even(k): return k % 2 == 0\ndef bad(k): return k[0]\n"
    main = "import tools\ndef is_won(n, m): return tools.even(n * m)\ng = lambda n, m: tools.bad(n)"
    check(work := hand_in({"a.py": main, "tools.py": helper.encode("utf-16")}))
    assert "tools.py, line 2 waits for input()" in work.notes[0]
    assert "At tools.py, line 4: def bad" in feedback(grading.assert_winner, work.functions.g)


def test_helpers_may_import_each_other_and_the_file_itself(hand_in):
    files = {
        "a.py": "TWO = 2\nimport b\ndef is_won(n, m): return b.even(n * m)",
        "b.py": "import c\ndef even(k): return c.rest(k) == 0",
        "c.py": "import b\ndef rest(k):\n    from a import TWO\n    return k % TWO",
    }
    assert check(hand_in(files)) is None


def test_a_missing_module_is_named_when_a_star_import_was_to_bring_the_task(hand_in, feedback):
    message = feedback(check, hand_in({"a.py": "from s01 import *"}))
    assert "No module named 's01'" in message


@pytest.mark.parametrize(
    ("start", "core", "helper"),
    [
        ("from .core import is_won", "from . import z\nf = z.f", "z.py"),
        ("from .core import is_won", "from .util.z import f", "util/z.py"),
        ("from .core import *", "from . import z\nf = z.f", "z.py"),
        ("from chips.core import is_won", "from chips.z import f", "z.py"),
        ("from chips.core import is_won", "import chips.z\nf = chips.z.f", "z.py"),
    ],
)
@pytest.mark.parametrize("main", [{}, {"play.py": "from chips import is_won"}])
def test_a_package_may_hand_on_its_modules_function(start, core, helper, main, hand_in):
    core = core.replace("f = chips.z.f", "f = lambda *piles: chips.z.f(*piles)")
    files = {"__init__.py": start, "core.py": f"{core}\ndef is_won(n, m): return f(n, m)"}
    files[helper] = HELPER
    check(work := hand_in({f"chips/{name}": text for name, text in files.items()} | main))
    assert work.notes == []


@pytest.mark.parametrize(
    ("code", "data", "name"),
    [("a.py", "k.txt", "k.txt"), ("src/a.py", "src/k.txt", "k.txt"), ("src/a.py", "d/k", "d/k")],
)
def test_code_finds_its_own_data(code, data, name, hand_in):
    work = hand_in({code: f"def f(): return open({name!r}).read()", data: "mine"})
    assert work.functions.f() == "mine"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_pool_works_however_it_is_started(method, submit):
    source = f"""
        import multiprocessing
        def double(n): return 2 * n
        def f():
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                return pool.map(double, [4])
    """
    assert submit(source).f() == [8]
