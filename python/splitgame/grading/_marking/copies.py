"""Finds submissions that are a model answer, or one another, apart from names and comments."""

import ast
import builtins
import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from .._runner.files import files_in, suffix_of
from .._runner.source import read_code, read_source
from .files import checksum, is_code

# Honest answers agree up to about this many tokens: the parity rule with its line has 70 to 85.
_LEAST_TOKENS = 90
_PYTHON = (".py", ".ipynb")
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_NAME_FIELDS = ("id", "arg", "name", "attr")
_NO_TOKEN = (ast.expr_context, ast.Expr, ast.arguments)


class Piece(NamedTuple):
    """A top-level statement of Python, or a file in another language, without its names."""

    digest: str
    tokens: int
    is_definition: bool


class Copies:
    """What an assignment gave the students, and its model answers."""

    def __init__(self, tests: Path, models: Iterable[str]) -> None:
        files = [file for file in tests.iterdir() if is_code(file.name) and file.is_file()]
        given = [file for file in files if re.match(r"test_|(starter|rules)\.", file.name)]
        self._given = {piece for file in given for piece in _pieces_in(file)}
        own = [self._telling(_pieces_in(file)) for file in files if file.stem == "solution"]
        # Ours are written in a way of their own, so they tell even when they are short.
        ours = [set(_python_pieces(ast.parse(model))) - self._given for model in models]
        definitions = [{piece.digest for piece in each if piece.is_definition} for each in ours]
        self._models = list(filter(None, own + definitions))

    def likeness(self, folder: Path) -> tuple[str, bool]:
        """What a student's code shares with its copies, or ""; and whether it holds a model."""
        files = (f for f in files_in(folder) if is_code(f.name) and not f.match("test_*.py"))
        pieces = [piece for file in files for piece in _pieces_in(file)]
        digests, telling = {piece.digest for piece in pieces}, self._telling(pieces)
        likeness = checksum(" ".join(sorted(telling)).encode())[:16] if telling else ""
        return likeness, any(model <= digests for model in self._models)

    def _telling(self, pieces: Iterable[Piece]) -> set[str]:
        """The definitions if they are enough to tell, so that calls to try them do not count."""
        own = set(pieces) - self._given
        for chosen in ({piece for piece in own if piece.is_definition}, own):
            if sum(piece.tokens for piece in chosen) >= _LEAST_TOKENS:
                return {piece.digest for piece in chosen}
        return set()


def alike(likenesses: Mapping[str, str]) -> list[list[str]]:
    """The keys that share a likeness with others."""
    groups = defaultdict(list)
    for key, likeness in sorted(likenesses.items()):
        groups[likeness].append(key)
    return [keys for likeness, keys in groups.items() if likeness and len(keys) > 1]


def _pieces_in(file: Path) -> list[Piece]:
    with contextlib.suppress(ValueError, SyntaxError, RecursionError):  # the marking says why
        if suffix_of(file) not in _PYTHON:
            return [_compiled_piece(file)]
        texts = read_source(file).parsable.values()
        body = [node for text in texts for node in ast.parse(text).body]
        return _python_pieces(ast.Module(body, []))
    return []


def _python_pieces(module: ast.Module) -> list[Piece]:
    own = {name for node in ast.walk(module) for name in _names_bound(node)}
    pieces = []
    for statement in module.body:
        if not isinstance(statement, ast.Import | ast.ImportFrom) and not _is_remark(statement):
            words = list(_words(statement, own, {}))
            tokens = sum(word.startswith("(") for word in words)
            digest = checksum(ascii(words).encode())
            pieces.append(Piece(digest, tokens, isinstance(statement, _DEFINITIONS)))
    return pieces


def _names_bound(node: ast.AST) -> list[str]:
    """The names that a node gives, with a point before one that may be an attribute."""
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name, f".{name}"]
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return [name]
        case ast.Attribute(attr=name, ctx=ast.Store()):
            return [f".{name}"]
    return []


def _is_remark(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _words(node: object, own: set[str], numbers: dict[str, int]) -> Iterator[str]:
    """A tree in order, with each name that its author could choose numbered by its first use."""
    if isinstance(node, list):
        for child in node:
            yield from () if _is_remark(child) else _words(child, own, numbers)
        yield "end"
    elif isinstance(node, ast.AST):
        yield f"{'' if isinstance(node, _NO_TOKEN) else '('}{type(node).__name__}"
        for field, value in ast.iter_fields(node):
            if field in _NAME_FIELDS and isinstance(value, str):
                name = f".{value}" if field == "attr" else value
                is_free = name in own or (field == "id" and not hasattr(builtins, name))
                yield f"#{numbers.setdefault(name, len(numbers))}" if is_free else name
            elif field not in ("annotation", "returns", "kind"):
                yield from _words(value, own, numbers)
    else:
        yield f"={node:#x}" if isinstance(node, int) else f"={node!r}"


def _compiled_piece(file: Path) -> Piece:
    """C, C++ or Java. Only words and values count as tokens, as in Python."""
    # Only now, since it comes with pytest, and `grade` says how to get that.
    from pygments import lexers, token  # type: ignore[import-untyped, unused-ignore]

    lexer = lexers.get_lexer_by_name("java" if suffix_of(file) == ".java" else "cpp")
    numbers: dict[str, int] = {}
    words, tokens = [], 0
    for kind, text in lexer.get_tokens(read_code(file)):
        if kind in token.Name:
            words.append(f"#{numbers.setdefault(text, len(numbers))}")
        elif kind in token.Comment or not text.strip():
            continue
        else:
            words.append(text.strip())
        tokens += kind not in token.Punctuation and text not in '".'
    return Piece(checksum(ascii(words).encode()), tokens, is_definition=True)
