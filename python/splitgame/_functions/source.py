"""Finds a function's syntax tree, and makes sure that it is the code that the function runs."""

import __future__

import ast
import inspect
import linecache
import math
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from .form import UnreadableError

Definition = ast.FunctionDef | ast.Lambda

_LINES = "<lines>"  # among the globals of a function made from text
_KIND_FLAGS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR


class FunctionSource(NamedTuple):
    """A function's tree, and the lines of its file."""

    tree: Definition
    lines: tuple[str, ...]


def pile_count(function: Callable[..., Any]) -> int | None:
    """How many piles a function takes, unless defaults or `*piles` leave that open."""
    try:
        parameters = inspect.signature(function, follow_wrapped=hasattr(function, "cache_info"))
    except (TypeError, ValueError):
        return None
    by_place = [p for p in parameters.parameters.values() if p.kind < p.KEYWORD_ONLY]
    fixed = all(p.kind is not p.VAR_POSITIONAL and p.default is p.empty for p in by_place)
    return len(by_place) if fixed else None


def function_from(text: str) -> FunctionType:
    """The lambda that some text of our own spells, with `math` in scope. Its source is kept."""
    function: FunctionType = eval(text, {"math": math, _LINES: tuple(text.splitlines(True))})
    return function


def source_of(function: FunctionType) -> FunctionSource:
    """The source, or UnreadableError if it is missing or has changed since it was run."""
    code = function.__code__
    for _ in range(2):
        lines = function.__globals__.get(_LINES) or tuple(
            linecache.getlines(code.co_filename, function.__globals__)
        )
        if tree := _definition(code, lines):
            return FunctionSource(tree, lines)
        linecache.checkcache(code.co_filename)  # the lines may be older than the function
    if not lines:
        raise UnreadableError(
            f"the source of {code.co_name} cannot be found; define it in a file or a notebook cell"
        )
    raise UnreadableError(
        f"the source of {code.co_name} is no longer the code that runs; run or import it again"
    )


@lru_cache(maxsize=256)
def _definition(code: CodeType, lines: tuple[str, ...]) -> Definition | None:
    # A call on an imported name is compiled in its own way, but not in a notebook. Parsing a long
    # file takes longer than all the rest, so the function's own lines go first, with a guess.
    names = _names(code)
    guess = [name for name in names if name in sys.modules and name.isidentifier()]
    # Python warned of whatever it had to when it first compiled these lines.
    with warnings.catch_warnings(action="ignore"):
        for text in (_own_lines(code, lines), lines):
            with suppress(SyntaxError, ValueError):
                module = _parsed(text)
                imported = (
                    [name for name in _imports(module) if name in names] if text is lines else guess
                )
                for tree in _starting_at(module, code.co_firstlineno):
                    for imports in (imported, []):
                        if _essence(_compiled(tree, code, imports)) == _essence(code):
                            return tree
    return None


def _own_lines(code: CodeType, lines: tuple[str, ...]) -> tuple[str, ...]:
    """The lines of some code, at their own numbers and as a module."""
    first = code.co_firstlineno
    own = lines[first - 1 : max(last or first for _, last, _, _ in code.co_positions())]
    opening = "if True:\n" if own and own[0][0].isspace() else "\n"
    return ("\n" * (first - 2) + opening * (first > 1), *own)


@lru_cache(maxsize=8)
def _parsed(lines: tuple[str, ...]) -> ast.Module:
    return ast.parse("".join(lines))


def _imports(node: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.alias):
            yield child.asname or child.name.partition(".")[0]
        elif not isinstance(child, ast.FunctionDef | ast.ClassDef | ast.expr):
            yield from _imports(child)


def _names(code: CodeType) -> set[str]:
    inner = [_names(const) for const in code.co_consts if isinstance(const, CodeType)]
    return {*code.co_names, *code.co_varnames, *code.co_cellvars, *code.co_freevars}.union(*inner)


def _starting_at(node: ast.AST, line: int) -> Iterator[Definition]:
    for child in ast.iter_child_nodes(node):
        first = getattr(next(iter(getattr(child, "decorator_list", ())), child), "lineno", None)
        if first is None or first <= line <= getattr(child, "end_lineno", line):
            if isinstance(child, Definition) and first == line:
                yield child
            yield from _starting_at(child, line)


def _compiled(tree: Definition, like: CodeType, imports: list[str]) -> CodeType:
    """The code of a definition, among the same kinds of name as `like` was."""
    own_name = isinstance(tree, ast.FunctionDef) and tree.name not in like.co_freevars
    text = "".join(f"import {name}\n" for name in imports)
    text += f"def outer({', '.join(like.co_freevars)}):\n    "
    module = ast.parse(
        text + (f"global {like.co_name}" if own_name and like.co_name.isidentifier() else "pass")
    )
    outer = module.body[-1]
    assert isinstance(outer, ast.FunctionDef)
    outer.body.append(
        tree if isinstance(tree, ast.stmt) else ast.copy_location(ast.Expr(tree), tree)
    )
    flags = like.co_flags & __future__.annotations.compiler_flag
    code: CodeType = compile(module, "", "exec", flags, dont_inherit=True)
    for _ in range(2):
        code = [const for const in code.co_consts if isinstance(const, CodeType)][-1]
    return code


def _essence(item: object) -> object:
    """All that decides what some code does, without where it was written."""
    if isinstance(item, CodeType):
        counts = item.co_argcount, item.co_posonlyargcount, item.co_kwonlyargcount
        names = item.co_names, item.co_varnames, item.co_freevars, item.co_cellvars
        flow = item.co_code, item.co_exceptiontable, item.co_flags & _KIND_FLAGS
        return counts, names, flow, _essence(item.co_consts)
    if isinstance(item, tuple | frozenset):
        return type(item)(map(_essence, item))
    return type(item), item
