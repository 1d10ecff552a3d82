"""One student's work, a file or a folder, as the fixtures `submission` and `program` give it."""

import contextlib
import functools
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..._base.text import listed
from . import building, files
from .box import Sandbox
from .building import Built, Language
from .confinement import Confinement
from .feedback import failure, feedback_line
from .host import Host, Package
from .program import Program
from .source import Source, read_source
from .submission import Submission

__all__ = ["SUFFIXES", "Language", "Work"]

_PYTHON = (".py", ".ipynb")
SUFFIXES = (*_PYTHON, *building.COMPILED_SUFFIXES)


class Work:
    """What a student handed in.

    Args:
        path: a file, beside which its modules may lie; or a folder, in which the file that holds
            each task is looked for.
        confinement: what its code is kept from. That always runs from a copy.
        guess_names: whether bestMove or Solution.best_move may stand for best_move.
        languages: how to build and run programs, by suffix, beyond or in place of `SUFFIXES`.
    """

    def __init__(
        self,
        path: Path,
        *,
        confinement: Confinement,
        guess_names: bool = True,
        languages: Mapping[str, Language] | None = None,
    ) -> None:
        self.calls = 0  # grows whenever a test reaches for the student's code
        self.unclear = ""  # why no one file can be marked
        self.marked: list[str] = []  # the files that were chosen, as seen from the folder
        self._path, self._guess_names = path.absolute(), guess_names
        self._languages = {suffix.lower(): each for suffix, each in (languages or {}).items()}
        self._is_folder = path.is_dir()
        self._root = self._path if self._is_folder else self._path.parent
        self._confinement = confinement
        self._files = files.own_files_in(self._path) if self._is_folder else [self._path]
        self._read = functools.cache(read_source)
        self._packages: dict[Source, Package] = {}
        self._hosts: list[Host] = []
        self._built: Built | AssertionError | None = None
        self._cleanup = contextlib.ExitStack()

    @property
    def notes(self) -> list[str]:
        """What was left out or guessed, for the student to read whatever the mark."""
        notes = (note for host in self._hosts for note in host.all_notes())
        return list(dict.fromkeys(map(feedback_line, notes)))

    @contextlib.contextmanager
    def submission(self) -> Iterator[Submission]:
        """The functions, for one test. They run in children of its own, so none spoils another."""
        by_name: dict[str, Package] = {}
        hosts: dict[Source, Host] = {}

        def host_of(name: str) -> Host:
            self.calls += 1
            package = by_name[name] = by_name.get(name) or self._package(self._holder(name))
            if package.main not in hosts:
                hosts[package.main] = host = Host(package)
                self._hosts.append(host)
            return hosts[package.main]

        try:
            yield Submission(self._path.name, host_of)
        finally:
            for host in hosts.values():
                host.close()

    def program(self) -> Program:
        """The work as a program."""
        return Program(self._path.name, self._build_once)

    def close(self) -> None:
        """Remove what was built."""
        self._cleanup.close()
        self._built = None

    def _holder(self, name: str) -> Source:
        code = self._code(_PYTHON)
        sources = list(map(self._read, code))
        found = files.holders(name, sources, guess=self._guess_names)
        # With no holder the task is not done, and the likeliest file has the most to say of that.
        likeliest = [s for s in files.outermost(sources) if files.is_starter(s.path)] or sources
        return self._read(self._chosen([source.path for source in found or likeliest[:1]]))

    def _code(self, suffixes: tuple[str, ...]) -> list[Path]:
        """The files of some kinds. A file that was named is Python if it is nothing else."""
        code = files.code_among(self._files, suffixes)
        if code or (not self._is_folder and (suffixes == _PYTHON or not self._path.exists())):
            return code or self._files
        kinds = listed(suffixes, "or")
        is_one = len(self._files) == 1
        self.unclear = f"It is not a {kinds} file." if is_one else f"It has no {kinds} file."
        raise failure([f"The submission cannot be marked. {self.unclear}"])

    def _chosen(self, found: list[Path]) -> Path:
        names = [file.relative_to(self._root).as_posix() for file in found]
        if len(found) > 1:
            self.unclear = feedback_line(
                f"It has several files of code ({listed(names[:5])}); leave only the one to mark."
            )
            raise failure([f"The submission cannot be marked. {self.unclear}"])
        if names[0] not in self.marked:
            self.marked.append(names[0])
        return found[0]

    def _package(self, source: Source) -> Package:
        if source not in self._packages:
            self._packages[source] = Package(
                source,
                root=self._root,
                files=self._files if self._is_folder else files.needed_by(self._path),
                guess_names=self._guess_names,
                confinement=self._confinement,
            )
        return self._packages[source]

    def _build_once(self) -> Built:
        self.calls += 1
        if self._built is None:
            try:
                self._built = self._build()
            except AssertionError as error:
                self._built = error
        if isinstance(self._built, AssertionError):
            raise failure(str(self._built).splitlines())
        return self._built

    def _build(self) -> Built:
        file = self._chosen(self._starts(self._code((*SUFFIXES, *self._languages))))
        suffix = files.suffix_of(file)
        if suffix in self._languages or (suffix in building.COMPILED_SUFFIXES and file.exists()):
            self._cleanup.callback((box := Sandbox(self._confinement, {})).close)
            among = self._files if self._is_folder else list(file.parent.iterdir())
            return building.build(file, among, box, self._languages.get(suffix))
        package = self._package(self._read(file))
        self._cleanup.callback((box := package.new_box()).close)
        return building.build_python(package, box)

    def _starts(self, code: list[Path]) -> list[Path]:
        """The files at which the program may start."""
        python = [self._read(file) for file in code if files.suffix_of(file) in _PYTHON]
        begun = [source for source in files.outermost(python) if source.is_begun]
        begun = [source for source in begun if source.path.name != files.PACKAGE_FILE]
        starts = [source.path for source in files.without_exports(begun)]
        for file in code:
            suffix = files.suffix_of(file)
            is_compiled = suffix in building.COMPILED_SUFFIXES
            if suffix not in _PYTHON and (not is_compiled or building.has_main(file)):
                starts.append(file)
        named = [file for file in starts if files.is_starter(file) or file.stem.lower() == "main"]
        return named or starts or code[:1]
