"""A student's code is stopped near the cap on memory, with what it has started."""

import shutil
from functools import partial

import pytest

from splitgame import grading
from splitgame.grading._runner.confinement import Confinement

CAP = 200  # MiB
# It notes what it holds, in steps of 4 MiB, at no more than 2 GiB a second.
GROWS = """
import time
held = []
with open({file!r}, "wb", buffering=0) as notes:
    while len(held) < 300:
        due = time.perf_counter() + 0.002
        held.append(b"x" * 2**22)
        notes.write(b".")
        while time.perf_counter() < due: pass
"""
GROWS_IN_C = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char *volatile held;
int main(void) {
    int step;
    for (step = 0; step < 300; step++) memset(held = malloc(1 << 22), 1, 1 << 22);
    puts("Bob");
}
"""


@pytest.fixture(autouse=True)
def low_cap(monkeypatch):
    monkeypatch.setenv("SPLITGAME_MEMORY_MB", str(CAP))


@pytest.mark.parametrize("kind", ["function", "program"])
def test_code_that_grows_is_stopped_near_the_cap(kind, hand_in, feedback, tmp_path):
    file = tmp_path / "notes"
    source = GROWS.format(file=str(file))
    hand_in = partial(hand_in, confinement=Confinement())  # so that its notes can be read
    if kind == "function":
        said = feedback(hand_in({"a.py": f"def f(): exec({source!r})"}).functions.f)
    else:
        said = feedback(grading.assert_program, hand_in({"a.py": source}).program(), up_to=1)
    assert "ran out of memory" in said
    assert CAP / 2 < 4 * file.stat().st_size < 2 * CAP


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_a_compiled_program_that_grows_is_stopped(hand_in, feedback):
    said = feedback(grading.assert_program, hand_in({"a.c": GROWS_IN_C}).program(), up_to=1)
    # Windows refuses the memory, and this program does not look at what malloc returns.
    assert "ran out of memory" in said or "SIGSEGV" in said
