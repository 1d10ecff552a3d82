"""The version of users' functions: their code, and all that the code can refer to.

That is walked once, and leaves a list of places to look at again. Functions, classes and modules
are followed by name. Any other object is compared by its pickle.
"""

import builtins
import dis
import functools
import hashlib
import importlib.util
import io
import itertools
import operator
import pickle
import sys
import sysconfig
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

_ATOMS = frozenset({int, bool, float, complex, str, bytes, range, type(None), type(...)})
# What reaches things that no name in the code shows; and what reaches any attribute.
_UNSEEN = frozenset({"eval", "exec", "globals", "open", "input", "__import__", "import_module"})
_UNSEEN_ATTRIBUTES = frozenset({"import_module", "open", "read_text", "read_bytes", "loadtxt"})
_ANY_ATTRIBUTE = frozenset({"getattr", "vars", "__dict__", "attrgetter"})
_OWN_PICKLING = ("__getstate__", "__reduce__", "__reduce_ex__")
_MOST_INSTALLED_FUNCTIONS = 100
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
_MISSING = object()


class _NamesUsed(NamedTuple):
    """What some code, with the code inside it, mentions."""

    variables: tuple[str, ...]
    attributes: frozenset[str]  # with its strings, which getattr may take
    imports: tuple[str, ...]
    read: frozenset[str]  # the variables and cells that it uses other than as `name.append`


@lru_cache(maxsize=1024)
def _names(code: CodeType) -> _NamesUsed:
    steps = list(dis.get_instructions(code))
    inner = [_names(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    variables = {s.argval for s in steps if s.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    imports = {
        "." * steps[place - 2].argval + step.argval
        for place, step in enumerate(steps)
        if step.opname == "IMPORT_NAME"
    }
    read = {
        step.argval
        for step, following in itertools.pairwise(steps)
        if step.opname.endswith(("_GLOBAL", "_NAME", "DEREF", "_GLOBALS"))
        and (following.argval != "append" or following.opname not in ("LOAD_ATTR", "LOAD_METHOD"))
    }
    strings = [constant for constant in code.co_consts if isinstance(constant, str)]
    return _NamesUsed(
        tuple(sorted(variables.union(*(one.variables for one in inner)))),
        frozenset([*code.co_names, *strings]).union(*(one.attributes for one in inner)),
        tuple(sorted(imports.union(*(one.imports for one in inner)))),
        frozenset(read).union(*(one.read for one in inner)),
    )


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
        super().__init__(file, 5)
        self._number_of = number_of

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
        if kind is property:
            return tuple, ((thing.fget,),)
        if kind in (staticmethod, classmethod, functools._lru_cache_wrapper):
            return tuple, ((thing.__wrapped__,),)
        if kind is functools.cached_property:
            return tuple, ((thing.func,),)
        if thing is sys.stdout or thing is sys.stderr:
            return tuple, ()
        own = (base for base in kind.__mro__ if not is_installed(_file_of(base)))
        own = (base for base in own if not _is_known_by_name(base))
        if any(name in vars(base) for base in own for name in _OWN_PICKLING):
            raise TypeError("its pickle may leave something out")
        return NotImplemented


class Version:
    """How some functions stand now.

    `is_comparable` is false if they refer to something whose state cannot be seen.
    """

    def __init__(self, functions: Iterable[object]) -> None:
        self.is_comparable = True
        self._fetches: list[Callable[[], object]] = []  # which must give the same objects again
        self._fetched: list[object] = []
        self._copies: list[tuple[Any, Any]] = []  # collections of atoms
        self._pickles: list[tuple[object, bytes]] = []
        self._record: list[object] = []  # what the fingerprint is made of
        self._numbers: dict[int, int] = {}
        self._found: list[Any] = []  # functions, classes and modules
        self._attributes: set[str] = set()
        for function in functions:
            self._note(function)
        self._walk()

    def is_current(self) -> bool:
        """Whether all of it is still as it was."""
        now = list(map(operator.call, self._fetches))
        if not all(map(operator.is_, now, self._fetched)) and not all(
            new is old or (type(new) is type(old) and type(new) in _ATOMS and new == old)
            for new, old in zip(now, self._fetched, strict=True)
        ):
            return False
        try:
            for thing, copy in self._copies:
                if thing != copy or (type(thing) is dict and list(thing) != list(copy)):
                    return False
        except ValueError:  # an array has taken the place of a member
            return False
        return self.is_comparable and all(self._pickled(x) == old for x, old in self._pickles)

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

    def _pickled(self, thing: object) -> bytes | None:
        file = io.BytesIO()
        try:
            _Pickler(file, self._number_of).dump(thing)
        except Exception:  # an object's own way to be pickled may raise anything
            return None
        return file.getvalue()

    def _watch(self, label: str, fetch: Callable[[], object], installed: bool = False) -> None:
        self._fetches.append(fetch)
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
            record.append(pickled)
            self._pickles.append((thing, pickled))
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
                    for base in thing.__bases__ if isinstance(thing, type) else ():
                        self._note(base)
                elif _is_known_by_name(thing):
                    self._record.append(thing.__module__)
                    self._watch_closure(thing, installed=True)
                elif not is_installed(_file_of(thing)) or (allowed := allowed - 1) >= 0:
                    self._watch_function(thing)
            for space, names in watched.items():
                self._watch_attributes(space, names)
            if done == len(self._found):
                return

    def _watch_variable(
        self, function: FunctionType, name: str, fetch: Callable[[], object], installed: bool
    ) -> None:
        """A list that is only appended to is a log, and cannot change a move."""
        if type(fetch()) is not list or name in _names(function.__code__).read:
            self._watch(name, fetch, installed)

    def _watch_closure(self, function: FunctionType, installed: bool) -> None:
        cells = function.__closure__ or ()
        for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
            self._watch_variable(function, name, partial(_held, cell), installed)

    def _watch_function(self, function: FunctionType) -> None:
        names, installed = _names(function.__code__), is_installed(_file_of(function))
        for name in ("__code__", "__defaults__", "__kwdefaults__", "__dict__"):
            self._watch(name, partial(getattr, function, name), installed)
        self._watch_closure(function, installed)
        own, built_in = function.__globals__, vars(builtins)
        for name in names.variables:
            for space in (own,) if name in own else (own, built_in):
                self._watch_variable(function, name, partial(space.get, name, _MISSING), installed)
        if installed:
            self._attributes |= names.attributes - _ANY_ATTRIBUTE
            return
        self._attributes |= names.attributes
        if _UNSEEN & ({*names.variables} - own.keys()) or _UNSEEN_ATTRIBUTES & names.attributes:
            self.is_comparable = False
        for name in names.imports:
            full = importlib.util.resolve_name(name, own.get("__package__") or "." * len(name))
            for module in dict.fromkeys([full.partition(".")[0], full]):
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
        for name in sorted(names - watched):
            is_special = (name.startswith("__") and name.endswith("__")) or name == "_abc_impl"
            if not is_special or isinstance(members.get(name), FunctionType):
                fetch = partial(members.get, name, _MISSING)
                self._watch(name, fetch, installed and not _is_standard(_file_of(space)))
        watched |= names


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
