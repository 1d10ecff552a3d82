"""Telling whether a user's function is the one whose work was saved, without storing its code."""

import functools
import hashlib
import itertools
import sys
import types
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.arguments import Position
from .._base.text import in_full
from .._model.ruleset import Ruleset

_MOST_PILES = 4
_MOST_POSITIONS, _MOST_MOVES = 1_000, 20_000  # for each number of piles


def fingerprint(function: object) -> str | None:
    """A digest of a function's code and of all that it refers to; None if some of that is opaque.

    Two functions with one fingerprint compute alike. Bytecode differs between versions of Python.
    """
    try:
        text = _text(function, {})
    except (TypeError, ValueError, RecursionError):
        return None
    return hashlib.sha256(f"{sys.implementation.cache_tag} {text}".encode()).hexdigest()


def _text(value: Any, seen: dict[int, int]) -> str:
    if type(value) in (int, bool, float, str, bytes, range, type(None), type(...)):
        return ascii(value) if type(value) is not int else in_full(value)
    if type(value) in (tuple, list, set, frozenset, dict):
        members = [_text(m, seen) for m in (value.items() if isinstance(value, dict) else value)]
        if isinstance(value, set | frozenset):
            members.sort()
        return f"{type(value).__name__}({', '.join(members)})"
    if isinstance(value, np.ndarray | np.generic):
        return _text((str(value.dtype), value.tolist()), seen)
    if isinstance(value, types.CodeType):
        shape = value.co_argcount, value.co_kwonlyargcount, value.co_flags, value.co_varnames
        return _text((value.co_code, value.co_consts, value.co_names, shape), seen)
    if isinstance(value, functools.partial):
        return _text((value.func, value.args, value.keywords), seen)
    if isinstance(value, functools._lru_cache_wrapper):
        return _text(value.__wrapped__, seen)
    if name := _library_name(value):
        return name
    if not isinstance(value, types.FunctionType):
        raise TypeError("it is opaque")
    if id(value) in seen:
        return f"function {seen[id(value)]}"
    seen[id(value)] = len(seen)
    names = sorted(set(_names(value.__code__)) & value.__globals__.keys())
    used = [value.__globals__[name] for name in names]
    cells = [cell.cell_contents for cell in value.__closure__ or ()]
    return _text((value.__code__, value.__defaults__, value.__kwdefaults__, cells, used), seen)


def _library_name(value: object) -> str:
    """The name of a module, class or function of the standard library or NumPy, or ""."""
    if isinstance(value, types.ModuleType):
        module, name = value.__name__, ""
    elif isinstance(value, type | types.FunctionType | types.BuiltinFunctionType):
        module, name = str(value.__module__), value.__qualname__
    else:
        return ""
    known = module.partition(".")[0] in {*sys.stdlib_module_names, "numpy"} and "<" not in name
    return f"{module}.{name}" if known else ""


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)


def pile_counts(ruleset: Ruleset) -> list[int]:
    """The numbers of piles whose moves are sampled."""
    return [ruleset.shape.piles] if ruleset.shape.piles else list(range(1, _MOST_PILES + 1))


def small_positions(ruleset: Ruleset, piles: int) -> Iterator[Position]:
    """Every position of so many piles, by rising total."""
    least = ruleset.shape.min_pile
    for total in itertools.count():
        for cuts in itertools.combinations_with_replacement(range(total + 1), piles - 1):
            yield tuple(least + b - a for a, b in itertools.pairwise((0, *cuts, total)))


def sampled_moves(ruleset: Ruleset, piles: int, count: int | None = None) -> NDArray[np.uint32]:
    """A checksum of the moves of `count` small positions, or of as many as are quickly listed."""
    sums, room = [], _MOST_MOVES
    for position in itertools.islice(small_positions(ruleset, piles), count or _MOST_POSITIONS):
        try:
            moves = set(itertools.islice(ruleset.options(position), _MOST_MOVES))
        except Exception:  # such as for the wrong number of piles
            sums.append(0)
            continue
        sums.append(zlib.crc32(in_full(tuple(sorted(moves))).encode()))
        room -= len(moves)
        if room <= 0 and count is None:
            break
    return np.array(sums, np.uint32)
