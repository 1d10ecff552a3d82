"""How many items Python's built-in operations and NumPy's go through, for the probes to report."""

import array
import collections
import copy
import functools
import heapq
import itertools
import math
import operator
import sys
from collections.abc import Callable, Iterator, Set, Sized, ValuesView
from types import BuiltinMethodType, MethodDescriptorType
from typing import Any

from . import arrays

_SEQUENCES = (list, tuple, collections.deque, array.array)
_TEXTS = (str, bytes, bytearray)
_SETS: tuple[type[Any], ...] = (set, frozenset, dict, type({}.keys()))
CONTAINERS: tuple[type[Any], ...] = (*_SEQUENCES, *_TEXTS, *_SETS)

# Functions that go through all of each collection that they are given,
_EAGER = (
    *(sum, sorted, list, tuple, set, frozenset, dict, bytes, bytearray, min, max),
    *(array.array, collections.Counter, collections.deque, copy.copy, functools.reduce),
    *(heapq.heapify, heapq.nlargest, heapq.nsmallest, math.fsum, math.prod, operator.countOf),
)
# and those that may stop early, or go through many items to give one.
_LAZY = (
    *(any, all, filter, map, itertools.starmap, itertools.compress, itertools.dropwhile),
    *(itertools.filterfalse, itertools.groupby, itertools.islice),
)
_IS_EAGER = dict.fromkeys(map(id, _EAGER), True) | dict.fromkeys(map(id, _LAZY), False)
# Methods that go through their own container, their arguments, or the smaller of the two.
_OF_BOTH = {"symmetric_difference", "union"}
_OF_OWNER = {
    *("copy", "count", "difference", "issubset", "remove", "replace", "reverse", "sort", "split"),
    *("translate", *_OF_BOTH),
}
_OF_ARGUMENTS = {
    *("difference_update", "extend", "extendleft", "fromkeys", "intersection_update", "issuperset"),
    *("join", "symmetric_difference_update", "update", *_OF_BOTH),
}
_OF_SMALLER = frozenset({"intersection", "isdisjoint"})
_SEARCHES = frozenset({"index", "find"})
_SHIFTS = frozenset({"insert", "pop"})
_COSTLY_METHODS = _OF_OWNER | _OF_ARGUMENTS | _OF_SMALLER | _SEARCHES | _SHIFTS


class Costs:
    """Does an operation for a probe, and adds up the items that it went through."""

    def __init__(self) -> None:
        self.items = 0
        self.repeats: dict[int, int] = collections.defaultdict(int)
        self.steps: Iterator[bool] = itertools.repeat(True)  # each is taken when it is used

    def callee(self, function: Any) -> Any:
        """What to call in place of a function."""
        if id(function) in _IS_EAGER:
            return functools.partial(self._call_function, function)
        if "numpy" in sys.modules and arrays.is_numpys(function):
            return functools.partial(self._call_numpy, function)
        if type(function) is BuiltinMethodType and function.__name__ in _COSTLY_METHODS:
            if isinstance(function.__self__, CONTAINERS) or function.__self__ is dict:
                return functools.partial(self._call_method, function)
        elif type(function) is MethodDescriptorType and function.__name__ in _COSTLY_METHODS:
            return lambda owner, *rest, **more: self.callee(function.__get__(owner))(*rest, **more)
        return function

    def array_callee(self, function: Any) -> Any:
        """What to call in place of a function, where arrays may be about."""
        if function is abs or getattr(function, "__module__", None) == "_operator":
            return lambda *arguments: self.array(self.callee(function)(*arguments))
        return self.callee(function)

    def array(self, value: Any) -> Any:
        """The result of an operator, which worked on each item if it is an array."""
        self.items += arrays.size_of(value)
        return value

    def multiplied(self, left: Any, right: Any) -> Any:
        """The result of `@`."""
        result = left @ right
        self.items += arrays.touched_by_product(*map(arrays.size_of, (left, right, result)))
        return result

    def indexed(self, container: Any) -> Any:
        """What to subscript in place of a container."""
        return self.updated(container) if arrays.is_array(container) else container

    def updated(self, container: Any) -> Any:
        """The same for `container[index] += value`, whose item may be an array."""
        return arrays.Indexed(container, self._charge)

    def made(self, value: Any) -> Any:
        """A slice or a sum, which was copied if it is a container."""
        if type(value) is not int and isinstance(value, CONTAINERS):
            self.items += len(value)
        return value

    def repeated(self, value: Any) -> Any:
        """A product."""
        if type(value) is not int and isinstance(value, CONTAINERS):
            self.items += len(value)
            self.repeats[len(value)] += len(value)
        return value

    def read(self, value: Any) -> Any:
        """Something that is about to be gone through."""
        if isinstance(value, Sized) and not isinstance(value, type):
            self.items += arrays.size_of(value) if arrays.is_array(value) else len(value)
            return value
        return self._stepwise(value) if isinstance(value, Iterator) else value

    def added(self, target: object, value: Any) -> Any:
        """The right side of `target += value`, or of its like."""
        if type(value) is int:
            return value
        if isinstance(target, tuple | frozenset | bytes):
            self.items += len(target)
        return self.read(value)

    def combined(self, name: str, left: Any, right: Any) -> Any:
        """The result of `&`, `|`, `^` or `-`."""
        if type(left) is not int and isinstance(left, _SETS) and isinstance(right, Sized):
            sizes = len(left), len(right)
            self.items += (
                min(sizes) if name == "and_" else sizes[0] if name == "sub" else sum(sizes)
            )
        return getattr(operator, name)(left, right)

    def compared(self, name: str, left: Any, right: Any) -> Any:
        """The result of a comparison, which reads sequences as far as they agree."""
        if type(left) is not int and type(left) is type(right):
            if isinstance(left, list | tuple):
                self.items += sum(itertools.takewhile(bool, map(operator.eq, left, right)))
            elif isinstance(left, Set) and (name in ("le", "ge") or len(left) == len(right)):
                self.items += min(len(left), len(right))
        return getattr(operator, name)(left, right)

    def contains(self, item: Any, container: Any) -> bool:
        """The result of `in`, which reads a sequence as far as the item."""
        if isinstance(container, _SETS):
            return item in container
        if isinstance(container, ValuesView | Iterator):
            return item in self._stepwise(container)
        found = item in self.array(container)
        if isinstance(container, (*_SEQUENCES, *_TEXTS)):
            self.items += container.index(item) + 1 if found else len(container)
        return found

    def _charge(self, items: int) -> None:
        self.items += items

    def _call_numpy(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        self.items += arrays.touched_by_call(function, arguments, keywords, result)
        if getattr(function, "__name__", "") in arrays.BLANKS and arrays.size_of(result):
            self.repeats[max(result.shape)] += result.size
        return result

    def _stepwise(self, items: Any) -> Iterator[Any]:
        return itertools.compress(items, self.steps)

    def _call_function(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if function in (min, max) and len(arguments) > 1:
            return function(*arguments, **keywords)
        is_eager = _IS_EAGER[id(function)]

        def watched(value: Any) -> Any:
            if callable(value):  # as in map(sum, rows)
                return self.callee(value)
            if is_eager:
                return self.read(value)
            return self._stepwise(value) if isinstance(value, Sized | Iterator) else value

        if "key" in keywords:
            keywords["key"] = self.callee(keywords["key"])
        return function(*map(watched, arguments), **keywords)

    def _call_method(self, method: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        owner, name = method.__self__, method.__name__  # type: ignore[attr-defined]
        if name in _SEARCHES:
            start = arguments[1] if len(arguments) > 1 else 0
            self.items += len(owner) - start
            index = method(*arguments)
            self.items -= len(owner) - index - 1 if index >= 0 else 0
            return index
        if name in _SHIFTS:
            if isinstance(owner, list) and arguments and type(arguments[0]) is int:
                self.items += len(range(len(owner))[arguments[0] :])
        elif name in _OF_SMALLER and all(isinstance(each, _SETS) for each in arguments):
            self.items += min(map(len, (owner, *arguments)))
        else:
            if name in _OF_OWNER and not (name == "remove" and isinstance(owner, set)):
                self.items += len(owner)
            if name in _OF_ARGUMENTS or name in _OF_SMALLER:
                arguments = (*map(self.read, arguments[:1]), *arguments[1:])
        return method(*arguments, **keywords)
