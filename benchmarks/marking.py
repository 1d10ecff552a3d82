"""How long `splitgame grade` takes over a class in which a few submissions hang."""

import csv
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from measure import duration, heading, row, verdict

STUDENTS, HANGING, JOBS, TARGET_SECONDS = 200, 5, 2, 120

HANGS = """
def winner(n, m):
    while True:
        pass

def optimal_line(n, m):
    while True:
        pass
"""


def splitgame(*arguments: object) -> None:
    """Run the command, quietly."""
    command = [sys.executable, "-m", "splitgame", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


def write_class(folder: Path, model: str) -> Counter[str]:
    """Write the submissions, and return how many should get each score."""
    inverted = model.replace('"Alice" if mover_wins', '"Alice" if not mover_wins')
    scores: Counter[str] = Counter()
    for student in range(STUDENTS):
        text, score = (inverted, "5") if student % 4 == 1 else (model, "10")
        if student % (STUDENTS // HANGING) == STUDENTS // HANGING - 1:
            text, score = HANGS, "0"
        (folder / f"student_{student:03}.py").write_text(text, encoding="utf-8")
        scores[score] += 1
    return scores


def main() -> None:
    """Print the table."""
    with tempfile.TemporaryDirectory() as name:
        tests, submissions, marks = (Path(name, part) for part in ("chips", "class", "marks.csv"))
        splitgame("assignment", "chips", tests, "--solution")
        submissions.mkdir()
        expected = write_class(submissions, (tests / "solution.py").read_text(encoding="utf-8"))
        start = time.perf_counter()
        splitgame("grade", tests, submissions, "--csv", marks, "--jobs", JOBS)
        elapsed = time.perf_counter() - start
        with marks.open(encoding="utf-8-sig", newline="") as file:
            scores = Counter(student["score"] for student in csv.DictReader(file))
    if scores != expected:
        raise SystemExit(f"the scores are {scores}, not {expected}")
    heading("Marking a class", "Work", "Time", "Target")
    row(
        f"{STUDENTS} submissions to chips, {HANGING} of which hang in both tasks, {JOBS} at once",
        duration(elapsed),
        verdict(elapsed < TARGET_SECONDS, f"under {TARGET_SECONDS} s"),
    )
