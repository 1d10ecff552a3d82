"""Turns a student's source into a command: Python, C, C++, Java, or as an instructor says."""

import contextlib
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ._inside.messages import send
from .box import Sandbox
from .command import Command, Run, run_command
from .feedback import CAUSE, SetupError, failure
from .files import is_named, suffix_of
from .host import Package
from .source import read_code
from .usage import memory_limit

_BUILD_SECONDS = 60.0
_EXECUTABLE = "splitgame-program" + (".exe" if sys.platform == "win32" else "")
_C_COMPILERS = ("gcc", "cc", "clang")
_CPP_COMPILERS = ("g++", "c++", "clang++")
_COMPILERS = {".c": _C_COMPILERS} | dict.fromkeys((".cpp", ".cc", ".cxx"), _CPP_COMPILERS)
# C23 and C++23, under the names that older compilers know too.
_NEWEST_C, _NEWEST_CPP = "-std=gnu2x", "-std=gnu++2b"
_HEADERS = (".h", ".hpp", ".hh")
COMPILED_SUFFIXES = (*_COMPILERS, ".java")
# One collector thread and one compiler, since a run is short and all its threads' time counts.
_JAVA_OPTIONS = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xss64m")
_COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")
_MAIN = re.compile(r"\bmain\s*\(")
_PUBLIC_CLASS = re.compile(
    r"(?m)^[ \t]*(?:(?:import|package)\b[^;\n]*;[ \t]*)*"
    r"public\s+(?:\w+\s+)*?(?:class|record|enum|interface)\s+(\w+)"
)
_SCRATCH_FILE = re.compile(r"\S*/cc\w{6}\.o\b|\S+-[0-9a-f]{6}\.o\b")
_NO_DATA = (*COMPILED_SUFFIXES, *_HEADERS, ".py", ".ipynb")
# The C library's own tmpfile() ignores TMPDIR for /tmp, where Landlock lets nothing be written.
_TMPFILE = """\
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
__attribute__((weak)) FILE *tmpfile(void) {
    char name[4096];
    snprintf(name, sizeof name, "%s/tmpfileXXXXXX", getenv("TMPDIR"));
    int file = mkstemp(name);
    if (file < 0) return NULL;
    unlink(name);
    return fdopen(file, "w+b");
}
"""


class Language(NamedTuple):
    """An instructor's commands. Words may hold {file}, {files}, {stem}, {program}, {folder}."""

    build: Sequence[str] = ()
    run: Sequence[str] = ("{program}",)


class Built(NamedTuple):
    """A program that is ready to run."""

    command: Command
    box: Sandbox | None  # to run it in; an instructor's own command has none
    sources: dict[str, str]  # the code of each file, by the name that errors give


def has_main(file: Path) -> bool:
    """Whether a file of C, C++ or Java is where a program starts."""
    with contextlib.suppress(ValueError):
        return bool(_MAIN.search(_COMMENT.sub("", read_code(file))))
    return False


def build_python(package: Package, box: Sandbox) -> Built:
    """A Python file or notebook, which must parse whole."""
    for problem in package.main.problems:
        raise failure([problem.text.replace("Left out: the", "The", 1)])
    with (box.root / "start").open("wb") as file:
        send(file, package.ready(box))
    return Built(Command(["script", str(box.root / "start")], is_python=True), box, sources={})


def build(file: Path, among: list[Path], box: Sandbox, language: Language | None) -> Built:
    """Build a file in a box, with others that it may need; or fail with the compiler's words."""
    suffix, folder = suffix_of(file), box.home
    if language is None:
        tools = _COMPILERS.get(suffix, ("javac",))
        compiler = next(filter(shutil.which, tools), None)
        if compiler is None:
            raise SetupError(f"marking {suffix} files needs {tools[0]}, which is not on the PATH")
    is_c = language is None and suffix in _COMPILERS
    others = [other for other in among if is_c or other.parent == file.parent]
    sources, main = _sources(file, others)
    _copy_data(file, among, (code := "\n".join(sources.values())), folder)
    for name, text in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="replace"))
    box.provide_for(code)
    if language:
        words = _as_told(language, main, [name for name in sources if name.endswith(suffix)], box)
    elif is_c:
        assert compiler
        words = _c(compiler, main, sources, box)
    else:
        words = _java(main, box)
    return Built(Command(words), box, sources=sources)


def _sources(file: Path, others: list[Path]) -> tuple[dict[str, str], str]:
    """The code of a file and of its like, by names that keep their folders; and the file's name."""
    suffix, sources, main = suffix_of(file), {}, ""
    files = {file, *(other for other in others if other.suffix.lower() in (suffix, *_HEADERS))}
    top = os.path.commonpath([other.parent for other in files])
    # Compilers take UTF-8 alone, and each has its own rules for the names of files.
    for other in sorted(files):
        try:
            text = read_code(other).replace("\xa0", " ")
        except ValueError as error:
            if other == file:
                raise failure([str(error)]) from None
            continue
        name = other.relative_to(top).with_name(_name_for(other, suffix, text)).as_posix()
        name = f"./{name}" if name.startswith(("-", "@")) else name  # or it would be an option
        if other == file or name != main:
            sources[name], main = text, name if other == file else main
    return sources, main


def _copy_data(file: Path, among: list[Path], code: str, folder: Path) -> None:
    """Copy the data that code names, as seen from its own folder and from each that holds that."""
    data = [f for f in among if suffix_of(f) not in _NO_DATA and is_named(f.name, code)]
    for start in reversed(file.parents):
        for other in data:
            if other.is_relative_to(start) and is_named(other.relative_to(start).as_posix(), code):
                with contextlib.suppress(OSError):  # the program will miss it
                    (copy := folder / other.relative_to(start)).parent.mkdir(
                        parents=True, exist_ok=True
                    )
                    shutil.copyfile(other, copy)


def _name_for(file: Path, suffix: str, text: str) -> str:
    if file.suffix.lower() in _HEADERS:
        return file.name
    if suffix == ".java" and (public := _PUBLIC_CLASS.search(_COMMENT.sub("", text))):
        return public[1] + suffix
    stem = file.name[: file.name.lower().rindex(suffix)]
    return (re.sub(r"^\W|[^\w.-]", "_", stem, flags=re.ASCII) or "main") + suffix


def _compile(words: list[str], box: Sandbox) -> Run:
    return run_command(Command(words), box, "", _BUILD_SECONDS)


def _require_built(run: Run) -> None:
    if run.fault:
        raise failure([f"The program does not compile: the compiler ran out of {run.fault}."])
    if run.status:
        text = _SCRATCH_FILE.sub("", run.errors + run.output)
        lines = [line.rstrip() for line in text.expandtabs().splitlines() if line.strip()]
        first = next((i for i, line in enumerate(lines) if "error:" in line.lower()), 0)
        shown = lines[first if "undefined" not in text.lower() else 0 :][:8]
        raise failure(["The program does not compile:", *shown, f"{CAUSE}a compile error."])


def _c(compiler: str, main: str, sources: dict[str, str], box: Sandbox) -> list[str]:
    suffix = Path(main).suffix
    words = box.admit([compiler, "-O2", "-w", "-o", _EXECUTABLE, main])
    for folder in dict.fromkeys(Path(name).parent for name in sources if not name.endswith(suffix)):
        words += ["-idirafter", str(folder)]
    if sys.platform == "linux" and any("tmpfile" in text for text in sources.values()):
        (box.home / (shim := f"splitgame-tmpfile{suffix}")).write_text(_TMPFILE)
        words.append(shim)
    parts = [name for name in sources if name.endswith(suffix) and name != main]
    parts = [name for name in parts if not has_main(box.home / name)]
    # Another folder may hold an older copy, so those beside the main file are tried first.
    beside = tuple(name for name in parts if Path(name).parent == Path(main).parent)
    box.seal()

    def attempt(*options: str) -> Run:
        for others in dict.fromkeys([(), beside, tuple(parts)]):
            run = _compile([*words, *options, *others, "-lm"], box)
            if not (run.status and _is_unlinked(run)):
                break
        return run

    # The compiler's own standard comes first: it is quicker, and a newer one reserves more names.
    run = attempt()
    if run.status and not run.fault and not _is_unlinked(run):
        standard = _NEWEST_C if main.endswith(".c") else _NEWEST_CPP
        newer = attempt(standard)
        run = run if standard in newer.errors else newer
    _require_built(run)
    return [str(box.home / _EXECUTABLE)]


def _is_unlinked(run: Run) -> bool:
    return bool(re.search(r"(?i)undefined (reference|symbol)", run.errors))


def _java(main: str, box: Sandbox) -> list[str]:
    (classes := box.home / "classes").mkdir()
    box.admit(["javac", "java"])
    box.seal()
    options = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Duser.language=en", "-nowarn"]
    words = ["javac", *options, "-encoding", "UTF-8", "-sourcepath", ".", "-d", "classes", main]
    run = _compile(words, box)
    if run.status and "Unable to locate a Java Runtime" in run.errors:  # macOS has a mere stub
        raise SetupError("marking .java files needs a JDK, and javac finds none")
    _require_built(run)
    # A class file holds the name of its source and of each method, after the name's length.
    starts = [
        ".".join(file.relative_to(classes).with_suffix("").parts)
        for file in sorted(classes.rglob("*.class"))
        if b"\0\4main" in (data := file.read_bytes()) and main.encode() in data
    ]
    if not starts:
        raise failure(["The program has no method `public static void main(String[] args)`."])
    start = next((name for name in starts if name.split(".")[-1] == Path(main).stem), starts[0])
    heap = f"-Xmx{memory_limit() * 3 // 4 >> 20}m"
    places = [f"-D{name}={box.home}" for name in ("user.home", "java.io.tmpdir")]
    return ["java", *_JAVA_OPTIONS, heap, *places, "-cp", str(classes), start]


def _as_told(language: Language, main: str, files: list[str], box: Sandbox) -> list[str]:
    build, run = box.admit(language.build), box.admit(language.run)
    box.seal()
    values = {
        "file": main,
        "stem": Path(main).stem,
        "program": str(box.home / _EXECUTABLE),
        "folder": str(box.home),
    }

    def filled(words: Sequence[str]) -> list[str]:
        return [
            re.sub(r"\{(file|stem|program|folder)\}", lambda found: values[found[1]], word)
            for each in words
            for word in (files if each == "{files}" else [each])
        ]

    if build:
        _require_built(_compile(filled(build), box))
    return filled(run)
