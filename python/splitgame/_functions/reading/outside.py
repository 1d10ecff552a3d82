"""What a function takes from outside itself, and whether any of that has changed since."""

import inspect
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from types import (
    ClassMethodDescriptorType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodDescriptorType,
    ModuleType,
)
from typing import Any, NamedTuple

from ..algebra import const, linear, lookup
from .machine import Machine
from .sequences import Row, from_row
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


class _Watch(NamedTuple):
    fetch: Callable[[], object]
    seen: object


class Outside:
    """Globals, closures, defaults and attributes, as they were when they were read."""

    def __init__(self) -> None:
        self._watches: dict[tuple[int, str], _Watch] = {}
        self._copies: dict[int, tuple[Any, Any]] = {}

    def unchanged(self) -> bool:
        """Whether reading the function again would give the same form."""
        for fetch, seen in self._watches.values():
            now = fetch()
            if now is not seen and not (type(now) is type(seen) is int and now == seen):
                return False
        try:
            return all(thing == copy for thing, copy in self._copies.values())
        except ValueError:  # an array has taken the place of a member
            return False

    def watched(self, owner: object, name: str, fetch: Callable[[], object]) -> Any:
        """What `fetch` gives, which from now on must stay the same."""
        return self._watches.setdefault((id(owner), name), _Watch(fetch, fetch())).seen

    def variable(self, function: FunctionType, name: str) -> object:
        """What a name that is not local means in a function, or MISSING."""
        if name in function.__code__.co_freevars:
            cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
            return self.watched(cell, name, partial(_held, cell))
        names, built_in = function.__globals__, getattr(function, "__builtins__")  # noqa: B009
        return self.watched(names, name, lambda: names.get(name, built_in.get(name, MISSING)))

    def numbers_in(self, function: FunctionType) -> Iterator[int]:
        """The ints that a function writes or names, even in a branch that is never read."""
        cells = map(_held, function.__closure__ or ())
        waiting: list[Any] = [function.__code__, *cells]
        for thing in waiting:
            if type(thing) is int:
                yield thing
            elif type(thing) is CodeType:
                waiting += *thing.co_consts, *map(function.__globals__.get, thing.co_names)
            elif type(thing) in _COLLECTIONS and len(thing) + len(waiting) < _MOST_ENTRIES:
                waiting += thing

    def attribute(self, owner: object, name: str) -> object:
        """An attribute that is simply stored, or a method, or else MISSING."""
        if isinstance(owner, ModuleType):
            return self.watched(owner, name, partial(vars(owner).get, name, MISSING))
        if isinstance(inspect.getattr_static(type(owner), "__getattribute__"), FunctionType):
            return MISSING
        found = self.watched(owner, name, partial(inspect.getattr_static, owner, name, MISSING))
        inherited = found is inspect.getattr_static(type(owner), name, MISSING)
        if isinstance(found, MemberDescriptorType) and inherited:
            return self.watched(owner, f"slot {name}", partial(getattr, owner, name, MISSING))
        if type(found) in _METHODS:
            return getattr(owner, name)
        if found is MISSING or hasattr(type(found), "__get__"):
            return MISSING
        return found if getattr(owner, name) is found else MISSING

    def value(self, m: Machine, thing: Any) -> Value:
        """A Python object, as the reader holds it."""
        kind = type(thing)
        if kind in (int, bool):
            m.constants[int(thing)] = None
            return const(thing) if kind is int else Flag(const(int(thing)))
        if kind is range:
            m.constants |= dict.fromkeys((thing.start, thing.stop))
            count = const(
                (thing.stop - thing.start - (1 if thing.step > 0 else -1)) // thing.step + 1
            )
            return from_row(m, range, Row(count, lambda i: linear(thing.start, [(i, thing.step)])))
        if kind not in _COLLECTIONS:
            return Known(thing)
        m.step()
        if kind in (list, set, dict):
            self._copies.setdefault(id(thing), (thing, thing.copy()))
        if (
            kind is not dict
            and len(thing) > _LONGEST_WRITTEN_OUT
            and set(map(type, thing)) == {int}
        ):
            m.constants |= dict.fromkeys((min(thing), max(thing), len(thing)))
            return from_row(m, kind, Row(const(len(thing)), partial(lookup, tuple(thing))))
        most = _MOST_ENTRIES if kind is not dict else _LONGEST_WRITTEN_OUT
        if len(thing) > most:
            return Lost(f"a {kind.__name__} has over {most} entries; use a list of ints")
        members = tuple(self.value(m, one) for one in thing)
        if kind is dict:
            return Dict(members, tuple(self.value(m, one) for one in thing.values()))
        return Seq(kind, m.seq(tuple, members).nodes)


def _held(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING
