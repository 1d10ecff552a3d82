"""Keeps a student's file loaded in a child, a statement at a time, and calls its functions."""

import contextlib
import copy
import functools
import itertools
import re
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from ._inside.messages import Batch, Call, Outcome, Request, Start
from .box import Sandbox
from .child import Child
from .confinement import Confinement
from .feedback import fault_phrase
from .files import PACKAGE_FILE
from .source import Problem, Source, Statement, read_code, read_source
from .usage import Total, memory_limit

_IMPORT_SECONDS = 30.0  # a first import of matplotlib builds its font cache
_LEAST_SECONDS = 0.0005  # what a request counts as, so that an adapter cannot ask without end
_FEW_CALLS = 2
_MAIN = "submission"
# A file of the student's does not hide these.
_INSTALLED = sys.stdlib_module_names | {"splitgame", "numpy", "matplotlib", "pytest", _MAIN}


@dataclass
class Package:
    """A student's file, with the modules of their own that it imports."""

    main: Source
    root: Path  # of what was handed in
    files: list[Path]  # all that was
    guess_names: bool
    confinement: Confinement
    helpers: dict[str, Source] = field(default_factory=dict)  # each after those that it imports
    # Statements that hung or crashed, for each timeout, so that no later test waits for them.
    given_up: dict[float, dict[Statement, Problem]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._path = [f for f in self.main.path.parents if f.is_relative_to(self.root)]
        self._find_helpers(self.main, {self.main.path.stem})
        if self._would_reenter():
            self.helpers = {}

    def new_box(self) -> Sandbox:
        """A box with a fresh copy of the files."""
        return Sandbox(self.confinement, {file.relative_to(self.root): file for file in self.files})

    def ready(self, box: Sandbox) -> Start:
        """Seal a box, and say what a child in it needs to know."""

        def copied(path: Path) -> str:
            return str(box.copy / path.relative_to(self.root))

        sources = [*self.helpers.values(), self.main]
        box.provide_for(self._all_code)
        box.seal()
        return Start(
            copy=str(box.copy),
            file=copied(self.main.path),
            path=list(map(copied, self._path)),
            folder=copied(self._folder),
            helpers={name: copied(source.path) for name, source in self.helpers.items()},
            shown={name: text for source in sources for name, text in source.shown.items()},
            parsable={name: text for source in sources for name, text in source.parsable.items()},
            guess_names=self.guess_names,
            memory=memory_limit(),
        )

    @functools.cached_property
    def _all_code(self) -> str:
        texts = list(self.main.shown.values())
        for file in self.files:
            with contextlib.suppress(ValueError):
                texts += [read_code(file)] if file.suffix == ".py" else []
        return "\n".join(texts)

    @functools.cached_property
    def _folder(self) -> Path:
        """Where the student ran it: by the main file, unless it names its data from further out."""

        def data_named(folder: Path) -> int:
            names = (f.relative_to(folder) for f in self.files if f.is_relative_to(folder))
            data = (name.as_posix() for name in names if name.suffix != ".py")
            return sum(bool(re.search(rf"""['"](\./)?{re.escape(n)}['"]""", code)) for n in data)

        code = self._all_code
        return max(self._path, key=data_named)

    def _would_reenter(self) -> bool:
        """Whether a helper may set off an __init__.py, which would find helpers still empty."""
        known = _INSTALLED | self.helpers.keys()
        names = (name for helper in self.helpers.values() for name in helper.dotted)
        if all(name.removeprefix(".").partition(".")[0] in known for name in names):
            return False
        starts = (read_source(file) for file in self.files if file.name == PACKAGE_FILE)
        return any(start.dotted for start in starts)

    def _find_helpers(self, source: Source, importing: set[str]) -> None:
        for name in sorted(source.imports - _INSTALLED - importing):
            files = [file for folder in self._path if (file := folder / f"{name}.py") in self.files]
            if files and name not in self.helpers:
                helper = read_source(files[0], f"<{name}.py>")
                if not helper.imports & importing:  # a circle is left to Python's own import
                    self._find_helpers(helper, importing | {name})
                    self.helpers[name] = helper


class Host:
    """A package in a child, for one test. It is loaded again when the child has been killed."""

    def __init__(self, package: Package) -> None:
        self.problems = list(package.main.problems)
        self.guesses: dict[str, str] = {}  # what was called in place of each name
        self.seeds = itertools.count(1)
        self._package = package
        self._child: Child | None = None
        self._allow_solver = False
        self._total = Total()

    def run(self, name: str, batch: Batch, *, joined: bool = False) -> list[Outcome]:
        """The outcomes of calling a function. If `joined`, caches stay as they were last left."""
        is_few = len(batch.calls) <= _FEW_CALLS
        request = Request(name, batch, one_by_one=is_few, joined=joined)
        total, outcomes = copy.copy(self._total), self._outcomes(name, request)
        if not (is_few or (self._child and self._child.is_alive) or outcomes[-1].fault == "total"):
            # The outcomes that were still to be sent died with the child.
            self._total = total
            outcomes = self._outcomes(name, request._replace(one_by_one=True))
        return outcomes

    def close(self) -> None:
        """End the child."""
        if self._child:
            self._child.kill()

    def notes(self, name: str, outcome: Outcome | None) -> list[str]:
        """What happened in loading that may explain why a function failed."""
        names = {name}
        if outcome and outcome.detail.startswith(("NameError", "AttributeError: module")):
            names.update(outcome.detail.split("'")[1::2])
        found = [problem for problem in self.problems if problem.names & names]
        found += [p for p in self.problems if p.fault == "solver" and p not in found]
        if outcome and outcome.fault == "missing":  # a star import may have been meant to bring it
            found += [problem for problem in self.problems if "*" in problem.names]
        texts = [problem.text for problem in (found if self._package.main.shown else self.problems)]
        return [*texts[:2], *([self._guess_note(name)] if name in self.guesses else [])]

    def all_notes(self) -> list[str]:
        """Everything that was left out or guessed."""
        return [*(problem.text for problem in self.problems), *map(self._guess_note, self.guesses)]

    def _guess_note(self, name: str) -> str:
        return f"{self.guesses[name]} was taken for {name}, the name that the task asks for."

    def _outcomes(self, name: str, request: Request) -> list[Outcome]:
        batch, child = request.batch, self._child
        if not (child and child.is_alive and batch.allow_solver == self._allow_solver):
            child = self._load(batch)
        outcomes: list[Outcome] = []
        self._total.add(seconds=_LEAST_SECONDS)
        start = time.monotonic()
        for reply in child.ask(request):
            if reply.guessed:
                self.guesses[name] = reply.guessed
            outcomes += [_without_paths(o, child) if o.fault else o for o in reply.outcomes]
            seconds, now = sum(outcome.seconds for outcome in reply.outcomes), time.monotonic()
            self._total.add(seconds=seconds, elapsed=now - start, free=seconds * batch.is_extra)
            start = now
            if self._total.is_spent(batch.allowed_seconds()) and not batch.ends_at(outcomes[-1]):
                child.kill()
                return [*outcomes[:-1], Outcome(fault="total")]
        return outcomes

    def _load(self, batch: Batch) -> Child:
        self._allow_solver = batch.allow_solver
        modules = {**self._package.helpers, _MAIN: self._package.main}
        while True:
            self.close()
            box = self._package.new_box()
            child = self._child = Child(self._package.ready(box), box)
            self.problems = [problem for source in modules.values() for problem in source.problems]
            # After a statement that hangs it starts again, so that every test meets the same code.
            if all(
                self._execute(child, module, statement, batch)
                for module, source in modules.items()
                for statement in source.statements
            ):
                return child

    def _execute(self, child: Child, module: str, statement: Statement, batch: Batch) -> bool:
        """Run a statement or note why not, and say whether the child is fit to go on."""
        given_up = self._package.given_up.setdefault(batch.timeout, {})
        if statement in given_up:
            self.problems.append(given_up[statement])
            return True
        timeout = max(batch.timeout, _IMPORT_SECONDS if statement.is_import else 0)
        once = Batch([Call(())], timeout=timeout, allow_solver=batch.allow_solver)
        replies = child.ask(Request(statement.code, once, module=module, one_by_one=False))
        outcome = [outcome for reply in replies for outcome in reply.outcomes][-1]
        # A student's own use of the checks is skipped without a word.
        if outcome.fault and outcome.fault != "check":
            self.problems.append(_problem(statement, _without_paths(outcome, child), timeout))
        if outcome.fault in ("time", "memory", "crash", "output"):
            given_up[statement] = self.problems[-1]
        return statement not in given_up


def _without_paths(outcome: Outcome, child: Child) -> Outcome:
    return outcome._replace(detail=child.box.anonymous(outcome.detail)[:200])


def _problem(statement: Statement, outcome: Outcome, timeout: float) -> Problem:
    phrase = fault_phrase(Call(()), outcome, timeout)
    if outcome.fault == "solver":  # it may only draw a picture
        phrase = f"calls splitgame's own solver ({outcome.detail}), which is off during the tests"
    text = f"Left out: the statement at {statement.place} {phrase}."
    if outcome.fault in ("input", "output", "exit", "time"):
        text += ' Start a game under `if __name__ == "__main__":`.'
    return Problem(text, names=statement.names, fault=outcome.fault)
