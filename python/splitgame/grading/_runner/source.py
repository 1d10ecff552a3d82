"""Reads a .py or .ipynb submission, as students save them, into statements that run one by one."""

import __future__

import ast
import functools
import json
import marshal
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..._base.decoding import decoded
from ._inside.messages import Fault
from ._inside.origin import place_name

_MOST_BYTES = 100 * 2**20  # a notebook's pictures can be large
_MOST_LINES = 20_000
_BLOCK_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
_DEFINED = re.compile(r"^\s*(?:def|class)\s+(\w+)|^(\w+)\s*=", re.MULTILINE)
_UNWRITTEN = re.compile(r"^[ \t]*raise NotImplementedError", re.MULTILINE)
_IMPORTED = re.compile(
    r"^[ \t]*(?:from +\.*(\w+) +import\b|(?:from +\.+ +)?import +([\w, ]+))", re.MULTILINE
)
_ADDED_BY_EXPORT = re.compile(r"^(Pass\(|Expr\(value=Constant\()|id='get_ipython'")
_PYTHON_CELL_MAGICS = re.compile(r"\s*%%(?:time|timeit|capture|prun|writefile|file)\b.*")
_TIMED_LINE = re.compile(r"^([ \t]*(?:\w+ *= *)?)%time +", re.MULTILINE)
_MAGIC_LINE = re.compile(r"^([ \t]*)(?:[%!?]+[A-Za-z].*|[\w.]+\?+[ \t]*)$", re.MULTILINE)


class Statement(NamedTuple):
    """One top-level statement."""

    code: bytes  # compiled and marshalled
    place: str
    names: frozenset[str]  # those that it would define
    is_import: bool


class Problem(NamedTuple):
    """A part of a submission that was left out, and why."""

    text: str
    names: frozenset[str] = frozenset()
    fault: Fault | None = None


class _Block(NamedTuple):
    """Some lines of code, and what they parse to."""

    text: str
    tree: ast.Module | SyntaxError


@dataclass(eq=False)
class Source:
    """A file's code. What fails to parse is a problem, and the rest still runs."""

    path: Path
    shown: dict[str, str] = field(default_factory=dict)  # by the name that tracebacks give
    parsable: dict[str, str] = field(default_factory=dict)  # the same lines, if they parse
    statements: list[Statement] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    written: set[str] = field(default_factory=set)  # its names and methods, but for empty stubs
    imports: set[str] = field(default_factory=set)
    dotted: set[str] = field(default_factory=set)  # `from a.b import c` gives a.b and a.b.c

    @functools.cached_property
    def gist(self) -> set[str]:
        """Its statements, but for what exporting a notebook adds or changes: text, and magics."""
        trees = (_parsed(text, name) for name, text in self.parsable.items())
        nodes = (node for tree in trees if isinstance(tree, ast.Module) for node in tree.body)
        return {dump for node in nodes if not _ADDED_BY_EXPORT.search(dump := ast.dump(node))}

    @property
    def is_begun(self) -> bool:
        """Whether it is more than a starter file that came back as it was."""
        return not any(map(_UNWRITTEN.search, self.shown.values()))


def read_source(path: Path, label: str = "<submission>") -> Source:
    """The code in a file. One that cannot be read has a problem and no statements."""
    source = Source(path.absolute())
    try:
        source.shown = _parts(path, label)
    except ValueError as error:
        source.problems.append(Problem(str(error)))
    with warnings.catch_warnings(action="ignore"):
        for name, text in source.shown.items():
            _add(source, name, text)
    return source


def read_code(path: Path) -> str:
    """The text of a file of code in any language, or a ValueError that says why it has none."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise _unreadable(f"it is larger than {_MOST_BYTES >> 20} MiB")
        text = decoded(path.read_bytes()).rstrip("\x1a\0")
    except OSError as error:
        raise ValueError(f"{path.name} cannot be read: {error.strerror}.") from None
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise _unreadable(
            "it is not plain text, or is UTF-16 with no byte-order mark; "
            "save it as UTF-8 from a code editor or from Jupyter"
        )
    if not text.strip():
        raise _unreadable("it is empty")
    return text


def _unreadable(reason: str) -> ValueError:
    return ValueError(f"The file cannot be read: {reason}.")


def _parts(path: Path, label: str) -> dict[str, str]:
    text = read_code(path)
    # A browser may save a notebook under any name.
    if path.suffix.lower() == ".ipynb" or re.match(r'\s*\{\s*"(cells|metadata|nbformat)', text):
        parts = dict(_cells(text))
    else:
        parts = {label: text}
    parts = {name: re.sub(r"\r+\n|\r", "\n", code) for name, code in parts.items()}
    if sum(code.count("\n") for code in parts.values()) > _MOST_LINES:
        raise _unreadable(f"it has more than {_MOST_LINES:,} lines of code")
    return parts


def _cells(text: str) -> Iterator[tuple[str, str]]:
    try:
        for number, cell in enumerate(json.loads(text, strict=False)["cells"], 1):
            code = "".join(cell.get("source") or "") if cell["cell_type"] == "code" else ""
            if magic := _PYTHON_CELL_MAGICS.match(code):
                code = "\n" * magic[0].count("\n") + code[magic.end() :]
            if code.strip() and not code.lstrip().startswith("%%"):
                yield f"<cell {number}>", code
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f" ({error})" if isinstance(error, ValueError) else ""
        raise _unreadable(
            f"it is not a whole notebook{cause}; save it again from Jupyter"
        ) from None


def _parsed(text: str, file: str, start: int = 0) -> ast.Module | SyntaxError:
    try:
        return ast.parse("\n" * start + text, file)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "too complex", (file, start + 1, 1, ""))


def _without_ipython(text: str) -> str:
    """The code without what only IPython takes: magics, shell commands, an indented cell."""
    text = _MAGIC_LINE.sub(r"\1pass", _TIMED_LINE.sub(r"\1", text))
    indent = re.match(r"(?:[ \t]*(?:#.*)?\n)*([ \t]*)", text)
    return re.sub(f"(?m)^{indent[1]}", "", text) if indent else text


def _blocks(text: str, file: str) -> Iterator[_Block]:
    """The whole text if it parses, and otherwise each unindented block by itself."""
    if isinstance(tree := _parsed(text, file), SyntaxError):
        # Web forms turn spaces into no-break spaces.
        tree = _parsed(text := _without_ipython(text.replace("\xa0", " ")), file)
    if isinstance(tree, ast.Module):
        yield _Block(text, tree)
        return
    lines = text.split("\n")
    edges = [
        number
        for number, line in enumerate(lines)
        if not number or (_BLOCK_START.match(line) and not lines[number - 1].startswith("@"))
    ] + [len(lines)]
    first = 0
    while first + 1 < len(edges):
        start, last = edges[first], first + 1
        tree = attempt = _parsed("\n".join(lines[start : edges[last]]), file, start)
        # A string or a bracket may go on over lines that only look like the start of a block.
        for later in range(last + 1, min(last + 200, len(edges))):
            if not (isinstance(attempt, SyntaxError) and _UNFINISHED.search(attempt.msg)):
                break
            attempt = _parsed("\n".join(lines[start : edges[later]]), file, start)
            if isinstance(attempt, ast.Module):
                tree, last = attempt, later
        yield _Block("\n".join(lines[start : edges[last]]), tree)
        first = last


def _defined(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    else:
        for child in ast.iter_child_nodes(node):
            yield from _defined(child)


def _dotted_names(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (module := "." * node.level + (node.module or ""))
            yield from (f"{module}.{alias.name}" for alias in node.names if node.module)


def _syntax_problem(error: Any, file: str, source: str, names: frozenset[str]) -> Problem:
    line = "".join(source.split("\n")[error.lineno - 1 :][:1]).strip()[:80] if error.lineno else ""
    return Problem(
        f"Left out: the code at {place_name(file, error.lineno)} does not parse "
        f"({type(error).__name__}: {error.msg}): {line}",
        names,
    )


def _is_stub(node: ast.AST) -> bool:
    """Whether a node is a function with nothing in it but a docstring, `pass` or a `raise`."""
    return isinstance(node, ast.FunctionDef) and all(
        isinstance(line, ast.Pass | ast.Raise)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in node.body
    )


def _add(source: Source, file: str, text: str) -> None:
    flags = __future__.annotations.compiler_flag if re.search("__future__.*annot", text) else 0
    parsable = []
    for block in _blocks(text, file):
        if isinstance(block.tree, SyntaxError):
            names = frozenset("".join(found) for found in _DEFINED.findall(block.text))
            source.problems.append(_syntax_problem(block.tree, file, text, names))
            source.written |= names
            parsable.append("\n" * block.text.count("\n"))
            continue
        parsable.append(block.text)
        source.dotted.update(_dotted_names(block.tree))
        for node in block.tree.body:
            place, names = place_name(file, node.lineno), frozenset()
            try:
                names = frozenset(_defined(node))
                code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
            except SyntaxError as error:
                source.problems.append(_syntax_problem(error, file, text, names))
            except RecursionError:
                source.problems.append(Problem(f"Left out: {place} is nested too deeply.", names))
            else:
                is_import = isinstance(node, ast.Import | ast.ImportFrom)
                source.statements.append(
                    Statement(marshal.dumps(code), place=place, names=names, is_import=is_import)
                )
            if isinstance(node, ast.ClassDef):
                methods = (each for each in node.body if isinstance(each, ast.FunctionDef))
                source.written |= {method.name for method in methods if not _is_stub(method)}
            elif not _is_stub(node):
                source.written |= names
    source.parsable[file] = "\n".join(parsable)
    for found in _IMPORTED.findall(source.parsable[file]):
        source.imports |= {words.split()[0] for words in "".join(found).split(",") if words.strip()}
