"""The pytest plugin. Every run of pytest loads it, so it is idle until its options are used.

It lives outside the package so that loading it imports neither splitgame nor NumPy.
"""

import argparse
import contextlib
import itertools
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

_OPTIONS = {
    "submission": "a student's file or folder, for the submission and program fixtures",
    "gradescope": "write the marks to FILE, in the format of Gradescope's results.json",
}
_SWITCHES = {"unconfined": "let the submission run with your own rights"}
_FLAGS = {f"--{name}": name for name in _OPTIONS}
_SCORING = "splitgame-scoring"


def _expanded(args: Sequence[str]) -> list[str]:
    """Arguments with the lines of each @file in its place."""
    if not any(argument.startswith("@") for argument in args):
        return list(args)
    parser = argparse.ArgumentParser(add_help=False, fromfile_prefix_chars="@")
    return parser.parse_known_args(args)[1]


class _Restart:
    """Runs pytest again, with "=" between each of our options and its file.

    pytest looks for its settings before it loads any plugin. It takes the FILE of `--submission
    FILE` for a test, and so reads the settings that lie beside a student's file.
    """

    def __init__(self, config: "pytest.Config") -> None:
        self.is_needed = False
        self._args: list[str] = []
        for argument in _expanded(list(map(str, config.invocation_params.args))):
            path = config.invocation_params.dir / argument
            # After a project's own flag of that name comes a test, or a folder of them.
            if self._args[-1:] and self._args[-1] in _FLAGS and _is_no_test(path):
                self._args[-1] += f"={argument}"
                self.is_needed = True
            else:
                self._args.append(argument)

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: "pytest.Config") -> int:
        """Do the run, in place of the one that has the wrong settings."""
        wrong = set(map(str, config.getini("pythonpath")))
        sys.path[:] = [folder for folder in sys.path if folder not in wrong]
        return pytest.main(self._args, config.invocation_params.plugins)


def _is_no_test(path: Path) -> bool:
    return path.is_file() and not (path.match("test_*.py") or path.match("*_test.py"))


def pytest_addoption(parser: "pytest.Parser", pluginmanager: "pytest.PytestPluginManager") -> None:
    """Declare the settings, and disarm those of a student, which pytest is about to act on."""
    parser.addini("splitgame_guess_names", "take bestMove for best_move", "bool", default=True)
    for step in ("build", "run"):
        parser.addini(f"splitgame_{step}", f"a suffix, and how to {step} such a file", "linelist")
    parser.addini("splitgame_read", "more files and folders that a submission may read", "linelist")
    parser.addini("splitgame_environment", "more variables that a submission may see", "args")
    config = pluginmanager.get_plugin("pytestconfig")
    if config and (restart := _Restart(config)).is_needed:
        pluginmanager.register(restart, "splitgame-restart")
        with contextlib.suppress(ValueError):  # loaded by pytest.main, before there are settings
            config.getini("required_plugins").clear()


# The old style of wrapper, and quoted types, keep an unrelated project's old pytest working.
@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(
    early_config: "pytest.Config", parser: "pytest.Parser", args: list[str]
) -> Iterator[None]:
    """Add the options last, and only on demand: a project may have a --submission of its own."""
    early = early_config.known_args_namespace
    if early_config.pluginmanager.has_plugin("splitgame-restart"):
        early.noconftest, args[:] = True, []
    # Until the options exist their values pass for test paths, and pytest would run a conftest.py
    # that lies beside a student's file.
    given = _expanded(args)
    values = {value for flag, value in itertools.pairwise(given) if flag in _FLAGS}
    early.file_or_dir = [path for path in early.file_or_dir if path not in values]
    yield
    flags = {argument.partition("=")[0] for argument in given}
    for name, text in (_OPTIONS | _SWITCHES).items():
        if flags & {(flag := f"--{name}"), "-h", "--help"}:
            _, unknown = parser.parse_known_and_unknown_args([flag, "FILE"])
            if flag in unknown:
                group = parser.getgroup("splitgame", "marking a submission (splitgame)")
                kind = {"metavar": "FILE"} if name in _OPTIONS else {"action": "store_true"}
                group.addoption(flag, dest=f"splitgame_{name}", help=text, **kind)


def pytest_configure(config: "pytest.Config") -> None:
    """Declare the markers, and start scoring if an option asks for it."""
    config.addinivalue_line("markers", "points(n): what a test of a submission is worth")
    config.addinivalue_line("markers", "visibility(when): when Gradescope shows a test's result")
    files = [config.getoption(f"splitgame_{name}", None) for name in _OPTIONS]
    if any(file is not None for file in files):
        from splitgame.grading._marking.confining import confine
        from splitgame.grading._marking.scoring import Scoring

        given = itertools.pairwise(config.invocation_params.args)
        if ("--submission", files[0]) in given and Path(files[0]).is_dir():
            raise pytest.UsageError(
                f"write --submission={files[0]}, or pytest reads the settings in that folder"
            )
        paths = [None if file is None else config.invocation_params.dir / file for file in files]
        confine(config, *paths)
        config.pluginmanager.register(Scoring(config, *paths), _SCORING)


def _work(request: "pytest.FixtureRequest") -> Any:
    scoring = request.config.pluginmanager.get_plugin(_SCORING)
    if scoring is None or scoring.work is None:
        pytest.fail("This test needs a file to check: pytest --submission FILE", pytrace=False)
    return scoring.work


@pytest.fixture
def submission(request: "pytest.FixtureRequest") -> Iterator[Any]:
    """The work given as --submission. Its attributes are its functions, run in a child process."""
    with _work(request).submission() as functions:
        yield functions


@pytest.fixture
def program(request: "pytest.FixtureRequest") -> Any:
    """The work given as --submission, as a program for `assert_program`. It is built once."""
    return _work(request).program()
