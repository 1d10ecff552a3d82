"""Where a class's marks are kept: the CSV file, the feedback files, and the record."""

import csv
import io
import os
import re
import zipfile
from pathlib import Path

from .._runner.feedback import printable
from .download import Download
from .files import checksum, write_whole
from .layouts import Entry
from .paths import names_a_device
from .record import Mark, read_record

# Where a spreadsheet would start a formula: also after a semicolon, which parts cells in much of
# Europe.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@])""")
_NOT_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]')
_LONGEST_NAME = 240  # bytes
_OPTIONAL_COLUMNS = ("name", "submitted")  # fields of an entry, which only some layouts know


class Marksheet:
    """The marks so far, by the key of each student's entry. Each is saved as it comes."""

    def __init__(self, path: Path) -> None:
        if path.is_dir():
            raise ValueError(f"--csv needs a file's name, but {path} is a folder")
        self.csv = path
        self.folder = path.with_name(f"{path.stem}_feedback")
        self.filled_gradebook = path.with_name(f"{path.stem}_gradebook.csv")
        self.marks: dict[str, Mark] = {}
        self.entries: dict[str, Entry] = {}
        self.points: dict[str, float] = {}
        self.record = read_record(self.folder / ".marks.json")
        self._rows: dict[str, list[str]] = {}
        self._columns: list[str] = []
        if self._is_edited():
            raise ValueError(
                f"{path} was edited, or not written by this command, so it is left as it is; "
                "move it away, or give --csv another name"
            )

    @property
    def out_of(self) -> float:
        """The most that a student can score."""
        return round(sum(self.points.values()), 9)

    def begin(
        self, download: Download, points: dict[str, float], fingerprints: dict[str, str]
    ) -> None:
        """Name the students and the tests, and keep the earlier marks of all that is unchanged."""
        self.points, self.record.layout = points, download.layout
        self.entries = {entry.key: entry for entry in download.entries}
        self._columns = [
            name for name in _OPTIONAL_COLUMNS if any(getattr(e, name) for e in download.entries)
        ]
        for key, mark in self.record.marks.items():
            is_current = mark.score is not None and mark.fingerprint == fingerprints.get(key)
            if is_current and self._feedback_file(key).exists():
                self.marks[key], self._rows[key] = mark, self._row(key, mark)
        self._save()

    def add(self, key: str, mark: Mark) -> None:
        """Save one student's mark and feedback."""
        write_whole(self._feedback_file(key), self._feedback(mark).encode())
        self.marks[key] = self.record.marks[key] = mark
        self._rows[key] = self._row(key, mark)
        self._save()

    def zip_feedback(self, path: Path) -> list[str]:
        """Zip the feedback files, and return the students for whom their system takes none."""
        content, left_out = io.BytesIO(), []
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for key, entry in sorted(self.entries.items()):
                file = self._feedback_file(key)
                if entry.feedback_name or self.record.layout not in ("canvas", "moodle"):
                    # From the file, so that what an instructor has added to it goes along.
                    archive.writestr(printable(entry.feedback_name or file.name), file.read_bytes())
                else:
                    left_out.append(entry.student)
        write_whole(path, content.getvalue())
        return left_out

    def _feedback_file(self, key: str) -> Path:
        name = _NOT_IN_A_FILE_NAME.sub("_", key)
        name = f"_{name}" if names_a_device(name) else name
        if name != key or len(os.fsencode(name)) > _LONGEST_NAME:
            name = f"{name[:50]}_{checksum(os.fsencode(key))[:8]}"
        return self.folder / f"{name}.txt"

    def _is_edited(self) -> bool:
        known = self.record.csv_checksums
        return self.csv.exists() and checksum(self.csv.read_bytes()) not in known

    def _save(self) -> None:
        if self._is_edited():
            raise ValueError(f"{self.csv} was edited during the run; move it away and run again")
        text = io.StringIO()
        tasks = map(_cell, self.points)
        heading = ["student", *self._columns, "file", "score", "out_of", *tasks, "note"]
        csv.writer(text).writerows([heading, *(row for _, row in sorted(self._rows.items()))])
        table = text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents
        # The record knows the old table too, in case the run ends between these two writes.
        old = [self.csv.read_bytes()] if self.csv.exists() else []
        self.record.csv_checksums = [checksum(data) for data in (*old, table)]
        write_whole(self.folder / ".marks.json", self.record.to_bytes())
        write_whole(self.csv, table)

    def _row(self, key: str, mark: Mark) -> list[str]:
        entry, scores = self.entries[key], {test.name: test.score for test in mark.tests}
        texts = [entry.student, *(getattr(entry, name) for name in self._columns), mark.file]
        numbers = [mark.score, self.out_of, *map(scores.get, self.points)]
        words = ["" if number is None else f"{number:g}" for number in numbers]
        return [*map(_cell, texts), *words, _cell(mark.note)]

    def _feedback(self, mark: Mark) -> str:
        result = "not marked" if mark.score is None else f"{mark.score:g} / {self.out_of:g}"
        parts = [printable(f"{mark.file or mark.student}: {result}"), mark.note]
        hidden = [test for test in mark.tests if test.visibility == "hidden"]
        for test in mark.tests:
            if test not in hidden:
                lines = [f"{test.name}: {test.score:g} / {test.max_score:g}"]
                parts.append("\n    ".join(lines + test.output.splitlines()))
        if worth := sum(test.max_score for test in hidden):
            parts.append(f"Hidden tests: {sum(test.score for test in hidden):g} / {worth:g}")
        return "\n\n".join(filter(None, parts)) + "\n"


def _cell(text: str) -> str:
    """Text that a spreadsheet will not run."""
    return _FORMULA.sub(r"\1'", printable(text.replace("\n", " "))[:1000])
