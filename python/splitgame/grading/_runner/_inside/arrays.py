"""How many items NumPy's operations touch. NumPy is looked up, and never imported."""

import math
import sys
from collections.abc import Callable, Sized
from typing import Any

_LOOK_AT_NOTHING = frozenset({"item", "may_share_memory", "ndim", "shape", "size"})
_LOOK_AT_SOME = frozenset({"put", "searchsorted", "take", "take_along_axis"})  # of their first
_CONTRACTIONS = frozenset({"dot", "einsum", "inner", "matmul", "tensordot"})
_ALL_PAIRS = frozenset({"convolve", "correlate", "polymul"})
BLANKS = frozenset({"empty", "full", "ones", "zeros"})


def is_array(value: object) -> bool:
    """Whether a value is a NumPy array."""
    return isinstance(value, getattr(sys.modules.get("numpy"), "ndarray", ()))


def size_of(value: Any) -> int:
    """The items of an array, and 0 for anything else."""
    return int(value.size) if type(value) is not int and is_array(value) else 0


def is_numpys(function: object) -> bool:
    """Whether something that can be called is a function, a class or a method of NumPy's."""
    kinds = function, type(function), type(getattr(function, "__self__", None))
    return any(str(getattr(kind, "__module__", "")).partition(".")[0] == "numpy" for kind in kinds)


def touched_by_call(
    function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any], result: Any
) -> int:
    """The items that a call of NumPy read and wrote."""
    name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
    given = [owner] * is_array(owner) + [*arguments, *keywords.values()]
    is_in_place = "out" in keywords or type(function).__name__ == "ufunc"
    if name in _LOOK_AT_NOTHING or (given and not is_in_place and _is_view(result, given[0])):
        return 0
    read, made = [n for n in map(_items, given[name in _LOOK_AT_SOME :]) if n], _items(result)
    if name in _CONTRACTIONS and len(read) > 1:
        return touched_by_product(read[0], read[1], made)
    return math.prod(read) if name in _ALL_PAIRS else sum(read) + made


def touched_by_product(left: int, right: int, result: int) -> int:
    """The multiplications in a product of matrices, from their sizes: each side counts twice."""
    return math.isqrt(left * right * max(result, 1))


class Indexed:
    """Stands for a container in one subscript, and charges for the items of arrays."""

    def __init__(self, container: Any, charge: Callable[[int], None]) -> None:
        self._container, self._charge = container, charge

    def __getitem__(self, index: Any) -> Any:
        value = self._container[index]
        if is_array(value) and is_array(self._container) and not _is_view(value, self._container):
            self._charge(value.size + _items(index))
        return value

    def __setitem__(self, index: Any, value: Any) -> None:
        self._container[index] = value
        if is_array(self._container):
            self._charge(size_of(self._container[index]) + size_of(index))
        else:  # as in rows[i] += 1
            self._charge(size_of(value))


def _is_view(value: Any, of: Any) -> bool:
    return is_array(value) and is_array(of) and sys.modules["numpy"].may_share_memory(value, of)


def _items(value: Any) -> int:
    """The items of an array, or of a collection that may hold some."""
    if is_array(value):
        return size_of(value)
    if isinstance(value, list | tuple):
        return len(value) + sum(map(size_of, value))
    return len(value) if isinstance(value, Sized) and not isinstance(value, type | str) else 0
