"""The builtins, and the parts of math, itertools, functools and operator, that can be read."""

import ast
import copy
import functools
import math
import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..algebra import ONE, TRUE, ZERO, add, apply, at_least, const, negate, scale
from ..form import Expr, Op
from .comparing import as_set, counted, distinct, length, less, some, truth
from .iterators import ITERATORS
from .machine import Machine
from .methods import Method, copy_of, sorted_by
from .operators import binary, compare, square_root
from .sequences import (
    ByPlace,
    contents,
    contents_at_once,
    each,
    fold,
    from_row,
    in_some_order,
    number,
    range_length,
    running,
)
from .values import (
    NONE,
    Flag,
    Function,
    Known,
    Lazy,
    NumberText,
    Real,
    Ref,
    Seq,
    Value,
    merge,
    plain,
)

_EMPTY = Seq(tuple, ())


def _range(m: Machine, first: Value, last: Value | None = None, by: Value = ONE, /) -> Value:
    start, stop = (number(m, first), number(m, last)) if last else (ZERO, number(m, first))
    step = number(m, by)
    m.require(apply(Op.NONZERO, step), "the step of a range is zero")
    count = number(m, m.resolved(range_length(start, stop, step)))
    return from_row(m, range, ByPlace(count, lambda i: add(start, apply(Op.MUL, step, i))))


def _converted(kind: type, m: Machine, values: Value = _EMPTY, /) -> Value:
    seq = contents(m, values)
    if kind in (set, frozenset):
        return m.made(as_set(m, seq, kind))
    return m.made(replace(distinct(m, seq), kind=kind))


def _extreme(
    largest: bool, m: Machine, /, *args: Value, key: Value = NONE, default: Value | None = None
) -> Value:
    if len(args) != 1 and (default or not args):
        m.raises("the arguments of min or max are wrong")
    seq = contents_at_once(m, args[0]) if len(args) == 1 else m.seq(tuple, args)
    keyed = m.definite(key) != NONE
    seq = seq if keyed else in_some_order(seq)

    def measured(one: Value) -> Value:
        with m.changing_nothing("the key of min or max"):
            return m.call(key, [one], {})

    def better(best: Value, one: Value) -> Value:
        old, new = map(measured, (best, one)) if keyed else (best, one)
        return merge(less(m, old, new) if largest else less(m, new, old), one, best)

    if (listed := plain(seq)) and not seq.doubt:
        return functools.reduce(better, listed * 2 if len(listed) == 1 and keyed else listed)
    found = truth(m, seq)
    if default is None:
        m.require(found, "it takes the min or max of nothing")
    first = m.first(lambda label: each(m, seq, partial(m.jump, label)))
    return merge(found if default else TRUE, fold(m, seq, first, better), default or NONE)


def _total(op: type, m: Machine, values: Value, start: Value) -> Value:
    if isinstance(m.definite(start), Expr):
        values = counted(m, values)
    return fold(m, values, start, partial(binary, m, op))


def _reduce(m: Machine, function: Value, values: Value, start: Value | None = None, /) -> Value:
    def include(total: Value | None, one: Value) -> Value:
        return m.call(function, [total, one], {}) if total else one

    return fold(m, values, start, include) if start else m.assigned(running(m, values, include))


def _next(m: Machine, values: Value, default: Value | None = None, /) -> Value:
    if not isinstance(m.definite(values), Lazy):
        m.raises("only an iterator has a next member")
    label = m.number()
    each(m, values, partial(m.jump, label))
    if default is None:
        m.require(m.jumped(), "the iterator is empty")
    return m.land(label, default)


def _rounded(way: Callable[[Real], Expr], m: Machine, value: Value, /) -> Value:
    value = m.definite(value)
    if isinstance(value, Known) and type(value.thing) is float and math.isfinite(value.thing):
        value = Real(const(math.floor(value.thing)), const(int(value.thing.is_integer())))
    return way(value) if isinstance(value, Real) else number(m, value)


def _ceiling(x: Real) -> Expr:
    return add(x.floor, negate(x.whole))


def _towards_zero(x: Real) -> Expr:
    return apply(Op.IF, at_least(x.floor, ZERO), x.floor, _ceiling(x))


def _int(m: Machine, value: Value = ZERO, /) -> Value:
    text = m.definite(value)
    if isinstance(text, NumberText) and text.base == 10:
        return text.number
    return _rounded(_towards_zero, m, value)


def _text(base: int, m: Machine, value: Value, /) -> Value:
    if base == 10 and isinstance(m.definite(value), Flag):
        m.refuse("it makes text of a bool")
    return NumberText(number(m, value), base)


def _abs(m: Machine, value: Value, /) -> Expr:
    x = number(m, value)
    return apply(Op.MAX, x, scale(x, -1))


def _gcd(m: Machine, /, *values: Value) -> Value:
    sizes = (
        [_abs(m, value) for value in values] if len(values) < 2 else [number(m, v) for v in values]
    )
    return functools.reduce(partial(apply, Op.GCD), sizes or [ZERO])


def _lcm(m: Machine, /, *values: Value) -> Value:
    total = ONE
    for x in [_abs(m, value) for value in values]:
        total = apply(Op.MUL, apply(Op.FLOORDIV, total, apply(Op.GCD, total, x)), x)
    return total


def _isqrt(m: Machine, value: Value, /) -> Value:
    m.require(at_least(number(m, value), ZERO), "it takes the root of a negative number")
    return apply(Op.ISQRT, number(m, value))


def _divmod(m: Machine, x: Value, y: Value, /) -> Value:
    return m.seq(
        tuple, [binary(m, op, number(m, x), number(m, y)) for op in (ast.FloorDiv, ast.Mod)]
    )


def _partial(m: Machine, function: Value, /, *first: Value, **named: Value) -> Value:
    return Function(lambda args, more: m.call(function, [*first, *args], named | more))


def _copy(m: Machine, value: Value, /) -> Value:
    value = m.definite(value)
    if isinstance(value, Ref | Seq):
        return copy_of(m, value)
    return number(m, value) and value


def _arithmetic(op: type, m: Machine, x: Value, y: Value, /) -> Value:
    return binary(m, op, x, y)


def _comparison(op: type, m: Machine, x: Value, y: Value, /) -> Value:
    return Flag(compare(m, op, x, y))


_ARITHMETIC = {
    operator.add: ast.Add,
    operator.sub: ast.Sub,
    operator.mul: ast.Mult,
    operator.floordiv: ast.FloorDiv,
    operator.mod: ast.Mod,
    operator.xor: ast.BitXor,
    operator.and_: ast.BitAnd,
    operator.or_: ast.BitOr,
    pow: ast.Pow,
}
_COMPARISONS = {
    operator.eq: ast.Eq,
    operator.ne: ast.NotEq,
    operator.lt: ast.Lt,
    operator.le: ast.LtE,
    operator.gt: ast.Gt,
    operator.ge: ast.GtE,
}

# Each takes the machine, and then the call's arguments.
LIBRARY: dict[object, Method] = {
    **ITERATORS,
    **{function: partial(_arithmetic, op) for function, op in _ARITHMETIC.items()},
    **{function: partial(_comparison, op) for function, op in _COMPARISONS.items()},
    **{kind: partial(_converted, kind) for kind in (tuple, list, set, frozenset)},
    abs: _abs,
    all: lambda m, values, /: Flag(negate(some(m, values, lambda x: negate(truth(m, x))))),
    any: lambda m, values, /: Flag(some(m, values, partial(truth, m))),
    bin: partial(_text, 2),
    bool: lambda m, value=ZERO, /: Flag(truth(m, value)),
    divmod: _divmod,
    int: _int,
    len: lambda m, values, /: length(m, values),
    max: partial(_extreme, True),
    min: partial(_extreme, False),
    next: _next,
    range: _range,
    sorted: lambda m, values, /, *, key=NONE, reverse=ZERO: m.made(
        sorted_by(m, values, key, reverse)
    ),
    str: partial(_text, 10),
    sum: lambda m, values, /, start=ZERO: _total(ast.Add, m, values, start),
    copy.copy: _copy,
    functools.partial: _partial,
    functools.reduce: _reduce,
    math.ceil: partial(_rounded, _ceiling),
    math.floor: partial(_rounded, lambda x: x.floor),
    math.gcd: _gcd,
    math.isqrt: _isqrt,
    math.lcm: _lcm,
    math.prod: lambda m, values, /, *, start=ONE: _total(ast.Mult, m, values, start),
    math.sqrt: lambda m, value, /: square_root(m, value),
    math.trunc: partial(_rounded, _towards_zero),
}
