"""Marks a class: finds each student's file, and runs pytest on several at once."""

import contextlib
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, NamedTuple

from .. import __version__
from .._progress import Progress
from .._text import listed
from ._feedback import printable
from ._gradebook import Gradebook, Mark, checksum

# Browsers and mail programs add an ending of their own.
_CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json)?$", re.IGNORECASE)
_CLUTTER = re.compile(r"\.|~\$|(__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)$")
_NOT_AN_ANSWER = re.compile(r"test_|conftest\.py$")
_TESTS_FAILED = 1  # pytest's exit status; any higher means that it could not do its job


class _Entry(NamedTuple):
    """One student's file or folder."""

    name: str
    student: str
    file: Path | None
    note: str = ""  # why there is no file


class _PytestError(ValueError):
    """pytest could not give a mark."""


def mark_class(tests: Path, submissions: Path, book: Gradebook, jobs: int) -> int:
    """Put a mark for every student in the book, and return how many were there already."""
    _check_folders(tests, submissions)
    outputs = {book.csv.resolve(), book.folder.resolve()}
    entries = [_entry(path) for path in _listing(submissions) if path.resolve() not in outputs]
    if not entries:
        raise ValueError(f"{submissions} has no submissions in it")
    version = _fingerprint(_files(tests, outputs | {submissions.resolve()}), __version__)
    fingerprints = {e.name: _fingerprint([e.file] if e.file else [], version) for e in entries}

    with tempfile.TemporaryDirectory(prefix="splitgame-", ignore_cleanup_errors=True) as scratch:
        runner = _Pytest(tests, submissions, Path(scratch))
        book.begin(runner.points(), fingerprints)
        kept = len(book.marks)

        def marked(entry: _Entry) -> Mark:
            file = str(entry.file.relative_to(submissions)) if entry.file else entry.name
            mark = Mark(entry.student, file, None, entry.note, [], fingerprints[entry.name])
            try:
                results = runner.results(entry.file) if entry.file else None
            except _PytestError as error:
                return mark._replace(note=str(error))
            if results is None:
                return mark
            return mark._replace(
                score=results["score"], note=results["output"], tests=results["tests"]
            )

        pool = ThreadPoolExecutor(jobs)
        waiting = {pool.submit(marked, e): e.name for e in entries if e.name not in book.marks}
        try:
            with Progress("marking", len(entries)) as progress:
                while waiting:
                    for done in wait(waiting, 0.1, FIRST_COMPLETED).done:
                        book.add(waiting[done], done.result())
                        del waiting[done]
                    progress.update(len(book.marks))
        finally:
            finished = [future for future in waiting if future.done() and not future.exception()]
            runner.stop()
            pool.shutdown(cancel_futures=True)
            for future in finished:
                book.add(waiting[future], future.result())
    return kept


def _check_folders(tests: Path, submissions: Path) -> None:
    if importlib.util.find_spec("pytest") is None:
        raise ValueError("marking needs pytest; install it with: pip install pytest")
    for folder in (tests, submissions):
        if not folder.is_dir():
            raise ValueError(f"{folder} is not a folder")
    if tests.samefile(submissions):
        raise ValueError("keep the submissions in a folder of their own, apart from the tests")


def _listing(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not _CLUTTER.match(path.name))


def _files(folder: Path, leave_out: set[Path]) -> Iterator[Path]:
    """The files under a folder, but for clutter and virtual environments."""
    for path in _listing(folder):
        if path.resolve() in leave_out:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            yield from _files(path, leave_out)


def _entry(path: Path) -> _Entry:
    if not path.is_dir():
        if _CODE.search(path.name):
            return _Entry(path.name, _CODE.sub("", path.name), path)
        return _Entry(path.name, path.stem, None, "It is not a .py or .ipynb file.")
    code = [file for file in _files(path, set()) if _CODE.search(file.name)]
    if len(code) > 1:  # the assignment's own tests often come back with the answer
        code = [file for file in code if not _NOT_AN_ANSWER.match(file.name)]
    if len(code) == 1:
        return _Entry(path.name, path.name, code[0])
    names = printable(listed([file.name for file in code[:5]]))
    note = f"It has several files of code ({names}); leave only the one to mark."
    return _Entry(path.name, path.name, None, note if code else "It has no .py or .ipynb file.")


def _fingerprint(files: Iterator[Path] | list[Path], start: str) -> str:
    for file in files:
        with contextlib.suppress(OSError):  # whoever needs the file will say what is wrong
            start = checksum(start.encode() + os.fsencode(file.name) + file.read_bytes())
    return start


class _Pytest:
    """Runs an assignment's tests, each time in a new process, from any thread."""

    def __init__(self, tests: Path, submissions: Path, scratch: Path) -> None:
        self._tests, self._scratch = tests, scratch
        self._command = [sys.executable, "-P", "-m", "pytest", "-p", "splitgame._pytest_plugin"]
        self._command += ["-p", "no:cacheprovider", "-q", "--tb=line", "--color=no", "--maxfail=0"]
        self._command += [f"--ignore={submissions.resolve()}", "."]
        # Other installed plugins would slow every start, and could change a mark.
        self._environment = os.environ | {
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_ADDOPTS": "",
            "OPENBLAS_NUM_THREADS": "1",
            "PYTHONIOENCODING": "utf-8",
            "TMPDIR": str(scratch),
        }
        self._lock = threading.Lock()
        self._started: list[subprocess.Popen[bytes]] = []
        self._stopped = False

    def points(self) -> dict[str, float]:
        """What each test is worth. Trying the tests once finds broken ones before any marking."""
        (empty := self._scratch / "empty.py").touch()
        try:
            points = {test["name"]: test["max_score"] for test in self.results(empty)["tests"]}
        except _PytestError as error:
            raise ValueError(f"the tests in {self._tests} do not run: {error}") from None
        finally:
            self._end_processes()
        if not any(points.values()):
            raise ValueError(f"no test in {self._tests} has @pytest.mark.points(n)")
        return points

    def results(self, file: Path) -> dict[str, Any]:
        """The results for one submission, as Gradescope would get them."""
        with self._lock:
            if self._stopped:
                raise _PytestError("The run was stopped.")
            output = self._scratch / f"{len(self._started)}.json"
            process = subprocess.Popen(
                [*self._command, f"--submission={file.absolute()}", f"--gradescope={output}"],
                cwd=self._tests,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            self._started.append(process)
        lines = process.communicate()[0].decode(errors="replace").strip().splitlines() or [""]
        if not 0 <= process.returncode <= _TESTS_FAILED or not output.exists():
            errors = [line for line in lines if line.startswith(("E ", "ERROR:"))]
            cause = printable((errors or lines)[-1].removeprefix("E ").strip())
            raise _PytestError(f"pytest ended with status {process.returncode}: {cause}")
        results: dict[str, Any] = json.loads(output.read_bytes())
        return results

    def stop(self) -> None:
        """End the runs under way, and refuse new ones."""
        with self._lock:
            self._stopped = True
        self._end_processes()

    def _end_processes(self) -> None:
        for process in self._started:
            process.terminate()  # its child ends by itself on losing its parent
