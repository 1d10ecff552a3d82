"""Finds the code among what a student handed in, and the file that holds a task."""

import contextlib
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from ._inside.names import spelling
from .source import Source, read_source

CLUTTER = re.compile(
    r"\.|~\$|(__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|node_modules|CMakeFiles)$"
)
_NOT_AN_ANSWER = re.compile(r"test_|conftest\.py$")
_STARTER = "starter"
PACKAGE_FILE = "__init__.py"
_IMPORTS = re.compile(
    r"\bfrom +\.*\w+(?=[\w.]* +import\b)|\bimport +[\w., ]+|import_module\(.\w+|__import__\(.\w+"
)


def suffix_of(file: Path) -> str:
    """A file's suffix, but for one that a browser or a mail program has added."""
    name = file.name.lower()
    inner = Path(re.sub(r"\.(txt|json)$", "", name)).suffix
    return inner or Path(name).suffix


def files_in(folder: Path, leave_out: Collection[Path] = ()) -> Iterator[Path]:
    """The files under a folder, but for clutter and virtual environments."""
    with contextlib.suppress(OSError):
        for path in sorted(folder.iterdir()):
            if CLUTTER.match(path.name) or (leave_out and path.resolve() in leave_out):
                continue
            if path.is_file():
                yield path
            elif path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
                yield from files_in(path, leave_out)


def own_files_in(folder: Path) -> list[Path]:
    """The files under a student's folder. A link that leads out of it is not theirs."""
    top = folder.resolve()
    return [f for f in files_in(folder) if not f.is_symlink() or f.resolve().is_relative_to(top)]


def needed_by(file: Path) -> list[Path]:
    """A file, with what it needs from beside it: modules that it imports, data that it names."""
    needed = [file]
    with contextlib.suppress(OSError):
        beside = sorted(file.parent.iterdir())
        for each in needed:  # which grows
            if each != file and each.suffix != ".py":
                continue
            code = "\n".join(read_source(each).shown.values())
            imported = set(re.findall(r"\w+", " ".join(_IMPORTS.findall(code))))
            for path in beside:
                if path.is_dir():
                    found = own_files_in(path) if path.name in imported else []
                elif suffix_of(path) in (".py", ".ipynb"):
                    found = [path] * (path.name.removesuffix(".py") in imported)
                else:
                    found = [path] * is_named(path.name, code)
                needed += [other for other in found if other not in needed]
    return needed


def is_named(name: str, code: str) -> bool:
    """Whether a string in some code ends in the name of a file."""
    return bool(re.search(rf"""['"/]{re.escape(name)}['"]""", code))


def code_among(files: list[Path], suffixes: Collection[str]) -> list[Path]:
    """The files of some kinds. The assignment's own tests often come back with the answer."""
    code = [file for file in files if suffix_of(file) in suffixes]
    return [file for file in code if not _NOT_AN_ANSWER.match(file.name)] or code


def holders(name: str, sources: list[Source], *, guess: bool) -> list[Source]:
    """The files that are likeliest to hold the student's answer to a task; [] if none does."""
    found = [source for source in sources if name in source.written]
    if guess:
        alike = [source for source in sources if spelling(name) in map(spelling, source.written)]
        found = outermost(alike)
        found = [source for source in found if name in source.written] or found
    if len(outermost(found)) > 1:  # a package may hand one's function on to another, by a star
        found += [
            s
            for s in sources
            if s.path.name == PACKAGE_FILE and "*" in s.written and s not in found
        ]
    found = without_exports(outermost(found))
    found = [source for source in found if is_starter(source.path)] or found
    return list({str(source.shown): source for source in reversed(found)}.values())[::-1]


def outermost(sources: list[Source]) -> list[Source]:
    """Those files that none of the others imports."""
    imported = {name for source in sources for name in source.imports - {source.path.stem}}

    def is_imported(source: Source) -> bool:
        is_package = source.path.name == PACKAGE_FILE
        module = source.path.parent if is_package else source.path.with_suffix("")
        # A package's own modules name it on their way to one another.
        others = (s for s in sources if s is not source and not s.path.is_relative_to(module))
        paths = (tuple(name.lstrip(".").split(".")) for other in others for name in other.dotted)
        return source.path.stem in imported or any(module.parts[-len(p) :] == p for p in paths)

    return [source for source in sources if not is_imported(source)] or sources


def without_exports(sources: list[Source]) -> list[Source]:
    """One of a notebook and its export: the notebook, unless the other has more in it."""

    def is_covered(source: Source, by: Source) -> bool:
        if is_notebook(source) == is_notebook(by):
            return False
        return source.gist < by.gist if is_notebook(source) else source.gist <= by.gist

    def is_notebook(source: Source) -> bool:
        return suffix_of(source.path) == ".ipynb"

    return [each for each in sources if not any(is_covered(each, other) for other in sources)]


def is_starter(file: Path) -> bool:
    """Whether a file has the name under which it was handed out."""
    return file.name.lower().partition(".")[0] == _STARTER
