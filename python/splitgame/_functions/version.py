"""The version of users' functions: their code, and all that the code can refer to.

That is walked once, and leaves a list of places to look at again. Functions, classes and modules
are followed by name. Any other object is compared by its pickle.
"""

import builtins
import functools
import hashlib
import importlib.util
import io
import operator
import pickle
import sys
import sysconfig
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from .mentions import mentions

_ATOMS = frozenset({int, bool, float, complex, str, bytes, range, type(None), type(...)})
# What reaches things that no name in the code shows; and what reaches any attribute.
_UNSEEN_BUILTINS = frozenset({"eval", "exec", "globals", "input", "__import__"})
_UNSEEN = frozenset(
    {"import_module", "getenv", "open", "read_text", "read_bytes", "read_csv", "loadtxt"}
)
_ANY_ATTRIBUTE = frozenset({"getattr", "vars", "__dict__", "attrgetter", "format", "format_map"})
_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
_METHODS = (FunctionType, staticmethod, classmethod)
_OWN_PICKLING = ("__getstate__", "__reduce__", "__reduce_ex__")
_MOST_INSTALLED_FUNCTIONS = 100
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
_MISSING = object()


@lru_cache(maxsize=1024)
def is_installed(file: str) -> bool:
    """Whether a file of code is part of Python or of an installed package."""
    return _is_standard(file) or not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


@lru_cache(maxsize=1024)
def _is_standard(file: str) -> bool:
    inside = Path(file).is_relative_to(_STANDARD_LIBRARY) and "-packages" not in file
    return inside or file.startswith("<frozen ")


def _file_of(thing: Any) -> str:
    if isinstance(thing, FunctionType):
        return thing.__code__.co_filename
    name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(name)
    known = getattr(module, "__dict__", {}).get("__file__")
    return str(known or ("<frozen >" if name in sys.stdlib_module_names else ""))


def _is_known_by_name(thing: Any) -> bool:
    """Whether a function or a class is Python's, NumPy's or ours, and so never changes."""
    home = thing.__globals__.get("__name__") if type(thing) is FunctionType else thing.__module__
    return _is_standard(_file_of(thing)) or str(home).partition(".")[0] in ("numpy", "splitgame")


class _Pickler(pickle.Pickler):
    """Writes a number in place of each function, class and module."""

    def __init__(self, file: io.BytesIO, number_of: Callable[[object], int]) -> None:
        self.buffers: list[pickle.PickleBuffer] = []  # of arrays, which are not copied
        super().__init__(file, 5, buffer_callback=self.buffers.append)
        self._number_of = number_of
        self.caches: list[Any] = []
        self.left_out: list[dict[str, Any]] = []  # attributes, which a class's own pickle may drop

    def reducer_override(self, thing: Any) -> Any:
        kind = type(thing)
        if isinstance(thing, FunctionType | ModuleType | type):
            if isinstance(thing, type | FunctionType) and _is_known_by_name(thing):
                is_local = "<" in thing.__qualname__ or getattr(thing, "__closure__", None)
                if not is_local:
                    return NotImplemented
            return int, (self._number_of(thing),)
        if kind is MethodType:
            return tuple, ((thing.__func__, thing.__self__),)
        if kind in _VIEWS or kind is MappingProxyType:
            return tuple, (list(thing.items() if kind is MappingProxyType else thing),)
        if kind is property:
            return tuple, ((thing.fget,),)
        if kind is functools._lru_cache_wrapper:
            self.caches.append(thing)
            given = [pair for pair in vars(thing).items() if not pair[0].startswith("__")]
            return tuple, ((thing.__wrapped__, *given),)
        if kind in (staticmethod, classmethod):
            return tuple, ((thing.__wrapped__,),)
        if kind is functools.cached_property:
            return tuple, ((thing.func,),)
        if thing is sys.stdout or thing is sys.stderr:
            return tuple, ()
        own = (base for base in kind.__mro__ if not is_installed(_file_of(base)))
        own = (base for base in own if not _is_known_by_name(base))
        ways = (vars(base)[name] for base in own for name in _OWN_PICKLING if name in vars(base))
        if not all(type(way) is FunctionType and _is_known_by_name(way) for way in ways):
            raise TypeError("its pickle may leave something out")
        is_plain = all(getattr(kind, way) is getattr(object, way) for way in _OWN_PICKLING[1:])
        if not is_plain and type(attributes := getattr(thing, "__dict__", None)) is dict:
            self.left_out.append(attributes)
        return NotImplemented


class Version:
    """How some functions stand now.

    `is_comparable` is false if they refer to something whose state cannot be seen.
    """

    def __init__(self, functions: Iterable[object]) -> None:
        self.is_comparable = True
        self._fetches: list[Callable[[], object]] = []  # which must give the same objects again
        self._fetched: list[object] = []
        self._labels: list[str] = []
        self._assigned: set[str] = set()  # the labels that the functions themselves may change
        self._copies: list[tuple[Any, Any]] = []  # collections of atoms
        self._pickles: list[tuple[object, list[bytes]]] = []
        self._misses: dict[Any, int] = {}  # of each functools.cache, which fall if it is cleared
        self._record: list[object] = []  # what the fingerprint is made of
        self._numbers: dict[int, int] = {}
        self._found: list[Any] = []  # functions, classes and modules
        self._attributes: set[str] = set()
        for function in functions:
            self._note(function)
        self._walk()

    def is_current(self) -> bool:
        """Whether all of it is still as it was."""
        if self._replaced():
            return False
        for cache, misses in self._misses.items():
            if (now_missed := cache.cache_info().misses) < misses:
                return False
            self._misses[cache] = now_missed
        try:
            for thing, copy in self._copies:
                if thing != copy or (type(thing) is dict and list(thing) != list(copy)):
                    return False
        except ValueError:  # an array has taken the place of a member
            return False
        return self.is_comparable and all(_same(self._pickled(x), old) for x, old in self._pickles)

    def may_be_own_doing(self) -> bool:
        """Whether calling the functions could have made all the changes."""
        return self._assigned.issuperset(self._replaced())

    def _replaced(self) -> list[str]:
        now = list(map(operator.call, self._fetches))
        if all(map(operator.is_, now, self._fetched)):
            return []
        return [
            label
            for label, new, old in zip(self._labels, now, self._fetched, strict=True)
            if not (new is old or (type(new) is type(old) and type(new) in _ATOMS and new == old))
        ]

    def fingerprint(self) -> str | None:
        """A digest that is the same in another process of this Python, if there can be one."""
        record = sys.implementation.cache_tag, self._record
        digest = hashlib.sha256(_text(record).encode(errors="backslashreplace"))
        return digest.hexdigest() if self.is_comparable else None

    def _number_of(self, thing: object) -> int:
        if id(thing) not in self._numbers:
            self._numbers[id(thing)] = len(self._found)
            self._found.append(thing)
        return self._numbers[id(thing)]

    def _pickled(self, thing: object) -> list[memoryview] | None:
        file = io.BytesIO()
        pickler = _Pickler(file, self._number_of)
        try:
            pickler.dump(thing)
            for attributes in pickler.left_out:  # which grows
                pickler.dump(attributes)
        except Exception:  # an object's own way to be pickled may raise anything
            return None
        for cache in pickler.caches:
            self._misses.setdefault(cache, cache.cache_info().misses)
        return [file.getbuffer(), *(buffer.raw() for buffer in pickler.buffers)]

    def _watch(self, label: str, fetch: Callable[[], object], installed: bool = False) -> None:
        self._fetches.append(fetch)
        self._labels.append(label)
        self._fetched.append(thing := fetch())
        if thing is not _MISSING:
            self._record.append(label)
            self._note(thing, installed)

    def _note(self, thing: Any, installed: bool = False) -> None:
        """What an installed package holds is compared where it can be, and else trusted."""
        kind, record = type(thing), self._record
        if kind in _ATOMS or kind is CodeType:
            record.append(thing)
        elif isinstance(thing, FunctionType | ModuleType | type):
            record.append(["number", self._number_of(thing)])
        elif kind in (tuple, frozenset, list, set, dict) and _ATOMS.issuperset(
            map(type, [*thing, *thing.values()] if kind is dict else thing)
        ):
            record.append(copy := thing if kind in (tuple, frozenset) else thing.copy())
            self._copies += [(thing, copy)] * (copy is not thing)
        elif kind is type(len) and isinstance(thing.__self__, ModuleType):
            record.append([thing.__module__, thing.__name__])
        elif (pickled := self._pickled(thing)) is not None:
            self._attributes |= {"attrgetter"} if b"attrgetter" in bytes(pickled[0]) else set()
            record.append(copies := list(map(bytes, pickled)))
            self._pickles.append((thing, copies))
        elif not installed:
            self.is_comparable = False

    def _walk(self) -> None:
        """A module or a class is gone through again when more names of attributes turn up."""
        done, allowed = 0, _MOST_INSTALLED_FUNCTIONS
        watched: dict[Any, set[str]] = {}
        while True:
            for thing in self._found[done:]:
                done += 1
                self._record.append(getattr(thing, "__qualname__", "module"))
                if not isinstance(thing, FunctionType):
                    watched[thing] = set()
                    if isinstance(thing, type):
                        self._watch_class(thing)
                elif _is_known_by_name(thing):
                    self._record.append(thing.__module__)
                    self._watch_closure(thing, installed=True)
                elif not is_installed(_file_of(thing)) or (allowed := allowed - 1) >= 0:
                    self._watch_function(thing)
            for space, names in watched.items():
                self._watch_attributes(space, names)
            if done == len(self._found):
                return

    def _watch_class(self, kind: type) -> None:
        for other in (*kind.__bases__, *[type(kind)] * (type(kind) is not type)):
            self._note(other)
        if not _is_known_by_name(kind):  # a special method is called without being named
            self._watch("methods", lambda: sum(map(callable, vars(kind).values())))

    def _watch_variable(
        self, function: FunctionType, name: str, fetch: Callable[[], object], installed: bool
    ) -> None:
        """A list that is only appended to, or an int that only counts, cannot change a move."""
        if type(fetch()) not in (list, int) or name in mentions(function.__code__).read:
            self._watch(name, fetch, installed)

    def _watch_closure(self, function: FunctionType, installed: bool) -> None:
        cells = function.__closure__ or ()
        for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
            self._watch_variable(function, name, partial(_held, cell), installed)

    def _watch_function(self, function: FunctionType) -> None:
        names, installed = mentions(function.__code__), is_installed(_file_of(function))
        for name in ("__code__", "__defaults__", "__kwdefaults__", "__dict__"):
            self._watch(name, partial(getattr, function, name), installed)
        self._watch_closure(function, installed)
        self._assigned |= names.assigned
        own, built_in = function.__globals__, vars(builtins)
        for name in names.variables:
            for space in (own,) if name in own else (own, built_in):
                self._watch_variable(function, name, partial(space.get, name, _MISSING), installed)
        if installed:
            self._attributes |= names.attributes - _ANY_ATTRIBUTE
            return
        self._attributes |= names.attributes
        if _UNSEEN_BUILTINS & ({*names.variables} - own.keys()) or _UNSEEN & names.attributes:
            self.is_comparable = False
        for name in names.imports:
            full = importlib.util.resolve_name(name, own.get("__package__") or "." * len(name))
            for module in dict.fromkeys([full.partition(".")[0], full]):
                self._assigned.add(module)
                self._watch(module, partial(sys.modules.get, module, _MISSING))

    def _watch_attributes(self, space: Any, watched: set[str]) -> None:
        members, is_class = vars(space), isinstance(space, type)
        installed = is_installed(_file_of(space)) or (is_class and _is_known_by_name(space))
        if is_class and _is_known_by_name(space):
            return
        if installed:
            self._record.append(space.__name__)
        names = {name for name in self._attributes if name in members or not installed}
        if not installed and (is_class or self._attributes & _ANY_ATTRIBUTE):
            names |= members.keys()
        for name in sorted(names - watched - {"__annotate_func__"}):  # whose closure is the class
            is_special = (name.startswith("__") and name.endswith("__")) or name == "_abc_impl"
            is_named = name in self._attributes and name != "__dict__"
            if not is_special or is_named or isinstance(members.get(name), _METHODS):
                fetch = partial(members.get, name, _MISSING)
                self._watch(name, fetch, installed and not _is_standard(_file_of(space)))
        watched |= names


def _same(new: list[memoryview] | None, old: list[bytes]) -> bool:
    """`startswith` compares in bulk, where `==` would go through a view item by item."""
    if new is None or list(map(len, new)) != list(map(len, old)):
        return False
    return all(map(bytes.startswith, old, new))


def _held(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return _MISSING


def _text(value: Any) -> str:
    if isinstance(value, CodeType):
        shape = value.co_argcount, value.co_kwonlyargcount, value.co_flags, value.co_varnames
        flow = value.co_code, value.co_exceptiontable
        return _text((flow, value.co_consts, value.co_names, shape))
    if type(value) in (tuple, list, set, frozenset, dict):
        members = list(map(_text, value.items() if isinstance(value, dict) else value))
        if isinstance(value, set | frozenset):
            members.sort()
        return f"{type(value).__name__}({', '.join(members)})"
    if type(value) is bytes:
        return hashlib.sha256(value).hexdigest()
    return hex(value) if type(value) is int else repr(value)
