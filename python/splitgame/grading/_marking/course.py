"""Marks a class: has several students marked at once, each from a copy of their own files."""

import contextlib
import hashlib
import importlib.util
import os
import sys
from collections.abc import Collection, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path

from ... import __version__
from ..._base.progress import Progress
from .._assignments.models import model_answers
from .._runner.feedback import printable
from .._runner.files import files_in
from .copies import Copies
from .download import Download, copy_work
from .feedback_text import without_parameters
from .files import checksum, own_files
from .layouts import Entry
from .marker import Markers
from .marksheet import Marksheet
from .paths import scratch_folder
from .record import Mark

_PACKAGE = Path(__file__).parents[2]


class BrokenTestsError(ValueError):
    """The tests failed by a fault of their own."""

    def __init__(self, message: str, tracebacks: Collection[str]) -> None:
        super().__init__(message)
        self.tracebacks = tracebacks


class Course:
    """An assignment's tests, ready to mark a class."""

    def __init__(
        self,
        tests: Path,
        submissions: Path,
        ours: Collection[Path],
        scratch: Path,
        *,
        unconfined: bool,
    ) -> None:
        if importlib.util.find_spec("pytest") is None:
            raise ValueError("marking needs pytest; install it with: pip install pytest")
        if not tests.is_dir():
            raise ValueError(f"{tests} is not a folder")
        self.kept = 0  # how many marks of an earlier run still hold
        self.faults: dict[str, list[str]] = {}  # the tests' errors that only some students met
        self._tests, self._scratch = tests, scratch
        self._markers = Markers(tests, submissions, scratch, ours, unconfined=unconfined)
        # All of splitgame counts, since the checks take their answers from its solvers.
        checks = _fingerprint(own_files(_PACKAGE), f"{__version__} {sys.version} {unconfined}")
        files = {file.relative_to(tests).as_posix(): file for file in files_in(tests, ours)}
        self._version = _fingerprint(files, checks)

    def mark(self, download: Download, sheet: Marksheet, jobs: int) -> None:
        """Put a mark for every student on the sheet."""
        fingerprints = {
            entry.key: _fingerprint(entry.files, self._version + _facts(entry))
            for entry in download.entries
        }
        known = {mark.fingerprint for mark in sheet.record.marks.values()}
        waiting: dict[Future[Mark], str] = {}
        with ThreadPoolExecutor(jobs) as pool:
            try:
                self._markers.start(min(jobs, len(set(fingerprints.values()) - known)))
                points = pool.submit(self._points)
                copies = Copies(self._tests, model_answers(self._tests))  # while that waits
                sheet.begin(download, points.result(), fingerprints)
                self.kept = len(sheet.marks)
                for entry in download.entries:
                    if entry.key not in sheet.marks:
                        blank = Mark(entry.student, fingerprint=fingerprints[entry.key])
                        waiting[pool.submit(self._mark, entry, blank, copies)] = entry.key
                with Progress("marking", len(download.entries)) as progress:
                    while waiting:
                        for future in wait(waiting, 0.1, FIRST_COMPLETED).done:
                            sheet.add(waiting[future], future.result())
                            del waiting[future]
                        progress.update(len(sheet.marks))
            finally:
                finished = [f for f in waiting if f.done() and not f.exception()]
                pool.shutdown(wait=False, cancel_futures=True)
                self._markers.stop()
                for future in finished:
                    sheet.add(waiting[future], future.result())
                sheet.finish()

    def _points(self) -> dict[str, float]:
        """What each test is worth. Trying the tests once finds broken ones before any marking."""
        (folder := self._scratch / "empty").mkdir()
        (folder / "empty.py").touch()
        result = self._markers.result(folder)
        if result.errors or not result.tests:
            message = f"the tests in {self._tests} do not run, so nobody was marked"
            raise BrokenTestsError(message, result.errors or [result.unclear])
        if not result.out_of:
            raise ValueError(f"no test in {self._tests} has @pytest.mark.points(n)")
        return {test.name: test.max_score for test in result.tests}

    def _mark(self, entry: Entry, blank: Mark, copies: Copies) -> Mark:
        def mark(files: Collection[str], *notes: str) -> Mark:
            names = ", ".join(f"{entry.folder}/{name}" if entry.folder else name for name in files)
            note = "\n".join(filter(None, [entry.note, *notes]))
            return replace(blank, file=names or entry.folder, note=note)

        handed_in = [] if entry.folder else entry.files
        with scratch_folder(self._scratch) as place:
            try:
                copy_work(entry, folder := place / "submission", self._tests / "rules.py")
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", None) or error
                return mark(handed_in, printable(f"It cannot be read: {cause}."))
            likeness, is_model = copies.likeness(folder)
            result = self._markers.result(folder)
        if result.errors:
            self.faults[entry.key] = result.errors
            fault = without_parameters(result.errors[0].partition("\n")[0].rstrip(":"))
            return mark(handed_in, printable(f"{fault}."))
        if result.unclear:
            return mark(handed_in, result.unclear)
        marked = mark(result.files or handed_in, *result.notes)
        return replace(
            marked, score=result.score, tests=result.tests, likeness=likeness, is_model=is_model
        )


def _facts(entry: Entry) -> str:
    """What a mark shows of an entry, apart from its files."""
    return ascii((entry.student, entry.folder, entry.note, entry.fault))


def _fingerprint(files: Mapping[str, Path], start: str) -> str:
    for name, file in sorted(files.items()):
        with contextlib.suppress(OSError), file.open("rb") as stream:  # its user will say why
            digest = hashlib.file_digest(stream, "sha256").digest()
            start = checksum(start.encode() + os.fsencode(name) + digest)
    return start
