"""What saving a class's marks costs, apart from marking: the time, and on Linux the bytes."""

import re
import tempfile
import time
from pathlib import Path

from measure import duration, heading, row

from splitgame.grading._marking.download import Download
from splitgame.grading._marking.layouts import Entry
from splitgame.grading._marking.marksheet import Marksheet
from splitgame.grading._marking.record import Mark, Task

TASKS = [Task("winner", 5, 5), Task("optimal_line", 0, 5, "x" * 200, "failed")]


def written() -> int:
    """The bytes that this process has passed to `write`."""
    return int(re.findall(r"wchar: (\d+)", Path("/proc/self/io").read_text())[0])


def save(folder: Path, students: int) -> None:
    """Save each mark as it comes, as `grade` does."""
    keys = [f"student_{number:04}" for number in range(students)]
    sheet = Marksheet(folder / "marks.csv")
    download = Download("plain", [Entry(key, key) for key in keys], [], "plain")
    sheet.begin(download, {task.name: task.max_score for task in TASKS}, {})
    for key in keys:
        sheet.add(key, Mark(key, f"{key}.py", 5, tests=TASKS, fingerprint="0" * 64))
    sheet.finish()


def main() -> None:
    """Print the table."""
    heading("Saving marks", "Students", "Written", "Time", "Processor time")
    for students in (100, 1000):
        with tempfile.TemporaryDirectory() as folder:
            before, start, used = written(), time.perf_counter(), time.process_time()
            save(Path(folder), students)
            times = time.perf_counter() - start, time.process_time() - used
            row(f"{students:,}", f"{(written() - before) / 1e6:.2f} MB", *map(duration, times))
