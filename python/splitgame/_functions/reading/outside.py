"""What a function takes from outside itself: globals, closures, defaults and attributes."""

import inspect
from collections.abc import Iterator
from functools import cache, cached_property, partial
from types import (
    ClassMethodDescriptorType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodDescriptorType,
    ModuleType,
)
from typing import Any

from ..algebra import const, linear, lookup
from .machine import Machine
from .sequences import ByPlace, from_row
from .values import Dict, Flag, Known, Lost, Seq, Value

MISSING = object()
_LONGEST_WRITTEN_OUT = 32
_MOST_ENTRIES = 256
# These give the same thing each time.
_METHODS = (
    *(FunctionType, staticmethod, classmethod, type(cache(len)), cached_property),
    *(ClassMethodDescriptorType, MethodDescriptorType),
)
_COLLECTIONS = (tuple, list, set, frozenset, dict)


def variable(function: FunctionType, name: str) -> object:
    """What a name that is not local means in a function, or MISSING."""
    if name in function.__code__.co_freevars:
        return _held((function.__closure__ or ())[function.__code__.co_freevars.index(name)])
    built_in = function.__builtins__  # type: ignore[attr-defined, unused-ignore]
    return function.__globals__.get(name, built_in.get(name, MISSING))


def numbers_in(function: FunctionType) -> Iterator[int]:
    """The ints that a function writes or names, even in a branch that is never read."""
    waiting: list[Any] = [function.__code__, *map(_held, function.__closure__ or ())]
    for thing in waiting:
        if type(thing) is int:
            yield thing
        elif type(thing) is CodeType:
            waiting += *thing.co_consts, *map(function.__globals__.get, thing.co_names)
        elif type(thing) in _COLLECTIONS and len(thing) + len(waiting) < _MOST_ENTRIES:
            waiting += thing


def attribute(owner: object, name: str) -> object:
    """An attribute that is simply stored, or a method, or else MISSING."""
    if type(owner) is ModuleType:
        return vars(owner).get(name, MISSING)
    if isinstance(inspect.getattr_static(type(owner), "__getattribute__"), FunctionType):
        return MISSING
    found = inspect.getattr_static(owner, name, MISSING)
    if type(found) in (MemberDescriptorType, *_METHODS):
        return getattr(owner, name, MISSING)
    if found is MISSING or hasattr(type(found), "__get__"):
        return MISSING
    return found if getattr(owner, name) is found else MISSING


def value(m: Machine, thing: Any) -> Value:
    """A Python object, as the reader holds it."""
    kind = type(thing)
    if kind in (int, bool):
        m.constants[int(thing)] = None
        return const(thing) if kind is int else Flag(const(int(thing)))
    if kind is range:
        m.constants |= dict.fromkeys((thing.start, thing.stop))
        count = const((thing.stop - thing.start - (1 if thing.step > 0 else -1)) // thing.step + 1)
        return from_row(m, range, ByPlace(count, lambda i: linear(thing.start, [(i, thing.step)])))
    if kind not in _COLLECTIONS:
        return Known(thing)
    m.step()
    if kind is not dict and len(thing) > _LONGEST_WRITTEN_OUT and set(map(type, thing)) == {int}:
        m.constants |= dict.fromkeys((min(thing), max(thing), len(thing)))
        return from_row(m, kind, ByPlace(const(len(thing)), partial(lookup, tuple(thing))))
    most = _MOST_ENTRIES if kind is not dict else _LONGEST_WRITTEN_OUT
    if len(thing) > most:
        return Lost(f"a {kind.__name__} has over {most} entries; use a list of ints")
    members = tuple(value(m, one) for one in thing)
    if kind is dict:
        return Dict(members, tuple(value(m, one) for one in thing.values()))
    return Seq(kind, m.seq(tuple, members).nodes)


def _held(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING
