"""A marking process: it runs pytest on each folder that it is sent, and answers with the result.

Starting a session of pytest costs as much as marking a student. So a session goes on to the next
student, with its tests imported afresh, unless it has something that could remember the last one.
"""

import contextlib
import gc
import io
import os
import pickle
import sys
from pathlib import Path
from types import ModuleType

import pytest

from .confining import CONFINEMENT
from .record import Result
from .scoring import Scoring

if sys.platform == "win32":
    from .._runner.windows import end_descendants_on_exit

_STUDENTS_A_SESSION = 50  # it keeps every report


class _Server:
    """Also a pytest plugin."""

    def __init__(self) -> None:
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._tests, self._preloaded = Path.cwd(), set(sys.modules)
        self._libraries = set(self._preloaded)
        self._result = Result()
        self._confinement = pickle.load(self._requests)

    def serve(self, options: list[str]) -> None:
        """Run one session after another."""
        path = list(sys.path)
        while True:
            arguments, report = [*options, f"--submission={self._next()}"], io.StringIO()
            sys.path[:], self._result = path, Result()
            with contextlib.redirect_stdout(report), contextlib.redirect_stderr(report):
                status = pytest.main(arguments, [self])
            if status > pytest.ExitCode.TESTS_FAILED and not self._result.errors:
                text = report.getvalue().strip()
                self._result.errors.append(f"pytest ended with status {int(status)}:\n{text}")
            self._reply(self._result)

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        """Hand on the command's confinement."""
        config.stash[CONFINEMENT] = self._confinement

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Run the tests, and again for the next students if that is safe."""
        run_tests = session.config.pluginmanager.subset_hook_caller("pytest_runtestloop", [self])
        run_tests(session=session)
        if not gc.get_freeze_count():
            gc.freeze()  # so that no later search for garbage goes through the libraries
        if session.items and self._forgets(session):
            for _ in range(_STUDENTS_A_SESSION):
                self._reply(_scoring(session).result())
                _scoring(session).begin(session.config, self._next())
                session.testsfailed = 0
                session.perform_collect()
                run_tests(session=session)
        return True

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Keep the last student's result."""
        self._result = _scoring(session).result()

    def _forgets(self, session: pytest.Session) -> bool:
        """Whether the session has no conftest, plugin or fixture of the instructor's."""
        for plugin in session.config.pluginmanager.get_plugins():
            home = plugin.__name__ if isinstance(plugin, ModuleType) else type(plugin).__module__
            if not home.startswith(("_pytest.", "_splitgame_", "splitgame.")):
                return False
        return not any(b"fixture" in file.read_bytes() for file in self._own_modules().values())

    def _own_modules(self) -> dict[str, Path]:
        """The files of the modules that are the assignment's, and no library's."""
        own = {}
        for name in set(sys.modules) - self._libraries:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            is_library = "site-packages" in file.parts or name.partition(".")[0] in self._preloaded
            if file.is_relative_to(self._tests) and not is_library:
                own[name] = file
            else:
                self._libraries.add(name)
        return own

    def _next(self) -> Path:
        """The next folder, once the assignment's modules are gone with whatever state they keep."""
        for name in self._own_modules():
            del sys.modules[name]
        os.chdir(self._tests)
        if not self._requests.peek(1):
            os._exit(0)  # the command has died
        return Path(pickle.load(self._requests))

    def _reply(self, result: Result) -> None:
        pickle.dump(result, self._replies)
        self._replies.flush()


def _scoring(session: pytest.Session) -> Scoring:
    scoring = session.config.pluginmanager.get_plugin("splitgame-scoring")
    assert isinstance(scoring, Scoring)
    return scoring


def main() -> None:
    """Serve, with the process's arguments as pytest's."""
    if sys.platform == "win32":
        end_descendants_on_exit()
    _Server().serve(sys.argv[1:])
