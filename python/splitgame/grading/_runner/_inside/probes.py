"""Compiles a student's function again from its source, with probes that report its work.

A tracer sees only lines, and `sum(row[:i])` is one line however long the row. A probe is a call of
a method of the meter, and changes no result.
"""

import __future__

import ast
import functools
import linecache
import sys
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

# Code to parse in place of what `linecache` shows under a file's name.
parsable: dict[str, str] = {}

_METER = "splitgame: the meter"  # a constant, for which the meter itself is put in
# Calls by these names take a step at most, and are most of the calls in a loop.
_CHEAP_CALLS = frozenset(
    {"abs", "add", "append", "bool", "get", "int", "isinstance", "len", "print", "range", "super"}
)
_SET_OPERATORS = {ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor", ast.Sub: "sub"}
_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.LtE: "le", ast.GtE: "ge"}


def with_probes(function: FunctionType, meter: object) -> CodeType | None:
    """Code that does what the function does and tells the meter; None if it has no source."""
    code, file = function.__code__, function.__code__.co_filename
    text = parsable.get(file) or "".join(linecache.getlines(file, function.__globals__))
    flags = code.co_flags & __future__.annotations.compiler_flag
    # The probes for arrays count nothing else, but they slow all arithmetic.
    prober = _ArrayProber if "numpy" in sys.modules or "numpy" in text else _Prober
    found = [
        probed
        for probed in _compiled(text, file, flags, meter, prober)
        if _identity(probed) == _identity(code) and set(code.co_names) <= set(probed.co_names)
    ]
    return found[0] if len(found) == 1 else None


def has_probes(code: CodeType, meter: object) -> bool:
    """Whether code reports to the meter."""
    return any(constant is meter for constant in code.co_consts)


def _identity(code: CodeType) -> object:
    return code.co_qualname, code.co_firstlineno, code.co_varnames, code.co_freevars


@functools.lru_cache(64)
def _compiled(
    text: str, file: str, flags: int, meter: object, prober: type["_Prober"]
) -> list[CodeType]:
    """The code of every function in a text."""
    found: list[CodeType] = []
    with warnings.catch_warnings(action="ignore"):
        try:
            statements = ast.parse(text).body
        except (SyntaxError, ValueError, RecursionError):
            return []
        for statement in statements:
            try:
                tree = ast.fix_missing_locations(ast.Module([prober().visit(statement)], []))
                code = compile(tree, file, "exec", flags, dont_inherit=True)
            except (SyntaxError, RecursionError):
                continue
            found += _nested(_bound(code, meter))
    return found


def _bound(value: Any, meter: object) -> Any:
    if isinstance(value, CodeType):
        return value.replace(co_consts=tuple(_bound(each, meter) for each in value.co_consts))
    return meter if type(value) is str and value == _METER else value


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _probe(method: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Constant(_METER), method, ast.Load())
    return ast.copy_location(ast.Call(function, list(arguments), []), place)


def _is_number(node: ast.expr) -> bool:
    """Whether an expression plainly gives no container."""
    if isinstance(node, ast.BinOp):
        is_division = isinstance(node.op, ast.FloorDiv | ast.Div | ast.Mod)
        is_product = isinstance(node.op, ast.Mult)
        return is_division or (not is_product and any(map(_is_number, (node.left, node.right))))
    return isinstance(node, ast.UnaryOp) or (
        isinstance(node, ast.Constant) and not isinstance(node.value, str | bytes)
    )


class _Prober(ast.NodeTransformer):
    """Puts the probes in."""

    cheap_calls, callee = _CHEAP_CALLS, "callee"

    def _visit_block(self, node: ast.For | ast.While | ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
        node.body.insert(has_docstring, ast.copy_location(ast.Expr(_probe("step", node)), node))
        return node

    visit_For = visit_While = visit_FunctionDef = _visit_block  # noqa: N815

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.generic_visit(node)
        node.body = ast.BoolOp(ast.And(), [_probe("step", node), node.body])
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, _probe("step", node.target))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        # A generator counts its own steps, and a wrapper would make recursion through it deeper.
        is_counted = name in ("any", "all") and any(
            isinstance(argument, ast.GeneratorExp) for argument in node.args
        )
        self.generic_visit(node)
        if name not in self.cheap_calls and not is_counted:
            node.func = _probe(self.callee, node, node.func)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        index = node.slice
        node.value = self.visit(node.value)
        if isinstance(index, ast.BinOp):  # arithmetic, so only its operands need looking at
            self.generic_visit(index)
        else:
            node.slice = self.visit(index)
        is_copy = isinstance(index, ast.Slice) and isinstance(node.ctx, ast.Load)
        return _probe("made", node, node) if is_copy else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        is_number = _is_number(node)
        self.generic_visit(node)
        if not is_number and isinstance(node.op, ast.Add | ast.Mult):
            return _probe("made" if isinstance(node.op, ast.Add) else "repeated", node, node)
        if not is_number and (name := _SET_OPERATORS.get(type(node.op))):
            return _probe("combined", node, ast.Constant(name), node.left, node.right)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        kind, sides = type(node.ops[0]), [node.left, *node.comparators]
        if len(sides) == 2 and kind in (ast.In, ast.NotIn):
            found = _probe("contains", node, *sides)
            return found if kind is ast.In else ast.UnaryOp(ast.Not(), found)
        if len(sides) == 2 and kind in _COMPARISONS and not any(map(_is_number, sides)):
            return _probe("compared", node, ast.Constant(_COMPARISONS[kind]), *sides)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        is_number = _is_number(node.value)
        self.generic_visit(node)
        if not is_number:
            # A variable can be read twice without harm, and a tuple in it is copied whole.
            name = getattr(node.target, "id", None)
            target = ast.Name(name, ast.Load()) if name else ast.Constant(None)
            node.value = _probe("added", node, target, node.value)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self.generic_visit(node)
        target = node.targets[0]
        fills_slice = isinstance(getattr(target, "slice", None), ast.Slice)
        if fills_slice or any(isinstance(e, ast.Starred) for e in getattr(target, "elts", ())):
            node.value = _probe("read", node, node.value)
        return node

    def visit_Starred(self, node: ast.Starred) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = _probe("read", node, node.value)
        return node

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        self.generic_visit(node)
        pairs = zip(node.keys, node.values, strict=True)
        node.values = [value if key else _probe("read", value, value) for key, value in pairs]
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        pattern, node.pattern = node.pattern, ast.MatchAs()  # a pattern can hold no call
        self.generic_visit(node)
        node.pattern = pattern
        return node


class _ArrayProber(_Prober):
    """Also puts in those for NumPy, under which any operator may go through a whole array."""

    cheap_calls, callee = _CHEAP_CALLS - {"abs", "add", "append"}, "array_callee"

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, ast.MatMult):
            return _probe("multiplied", node, self.visit(node.left), self.visit(node.right))
        return _array(node, super().visit_BinOp(node))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        return node if isinstance(node.op, ast.Not) else _array(node, node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        return _array(node, super().visit_Compare(node))

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        probed = super().visit_Subscript(node)
        if isinstance(node.slice, ast.BinOp):
            node.slice = _array(node, node.slice)
        if not isinstance(node.ctx, ast.Del):
            node.value = _probe("indexed", node, node.value)
        return probed

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        target = ast.unparse(node.target)
        super().visit_AugAssign(node)
        if isinstance(node.target, ast.Subscript) and isinstance(node.target.value, ast.Call):
            node.target.value = _probe("updated", node, *node.target.value.args)
        elif all(name.isidentifier() for name in target.split(".")):  # harmless to read again
            again = ast.parse(target, mode="eval").body
            for part in ast.walk(again):
                ast.copy_location(part, node)
            return [node, ast.copy_location(ast.Expr(_array(node, again)), node)]
        return node


def _array(place: ast.AST, value: Any) -> ast.expr:
    return _probe("array", place, value)
