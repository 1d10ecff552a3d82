"""Counts the steps of a student's code, so that running time is judged with no clock.

A step is a call, a pass of a loop, or an item that NumPy or a built-in goes through. In code whose
source is not at hand, such as a library's, it is a line.
"""

import contextlib
import functools
import itertools
import operator
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from .costs import Costs
from .guard import Guard, Tracer
from .messages import StepCount
from .origin import is_students
from .probes import has_probes, with_probes
from .reach import Reach
from .strategies import described

_COMPILED = {"scipy": "SciPy", "pandas": "pandas", "numba": "Numba"}
_USED_BY_PROBES = ("abc", "collections.abc", "contextlib")
_WRITTEN_IN_C = frozenset({"builtins", "array", "collections", "functools", "itertools"})


class Meter(Costs):
    """What the probes call. Code with probes may outlive a count, so there is only one."""

    def __init__(self) -> None:
        super().__init__()
        self.step = self.steps.__next__
        self._guard: Guard | None = None
        self._undo = contextlib.ExitStack()
        self._budget, self._left = 0, itertools.repeat(True, 0)
        # By id, since code is slow to hash. Holding each keeps its id from being used again.
        self._probed: dict[int, CodeType] = {}
        self._unprobed: dict[int, CodeType] = {}
        self._traced: dict[int, bool] = {}

    @contextlib.contextmanager
    def watching(self, guard: Guard, reach: Reach) -> Iterator[None]:
        """Put probes in the functions within reach, and in any others that these call."""
        self._guard = guard
        guard.add_watcher(self._on_frame, "numpy")
        try:
            with self._undo:
                for function in reach.functions:
                    self._adopt(function)
                yield
        finally:
            self._guard = None
            self._set_steps(itertools.repeat(True))
            self._probed, self._unprobed, self._traced = {}, {}, {}

    def begin(self, budget: int, function: object) -> None:
        """Start a call, which is stopped once its loops and calls pass the budget."""
        self.items, self._budget, self._left = 0, budget, itertools.repeat(True, budget)
        self.repeats.clear()
        self._set_steps(itertools.chain(self._left, iter(self._overdraw, None)))
        if self._guard and self._unprobed:
            self._guard.trace()
        self.callee(function)

    def reading(self) -> StepCount:
        """The steps of the call so far."""
        total = self._budget - operator.length_hint(self._left) + self.items
        return StepCount(total=total, repeated=dict(self.repeats))

    def callee(self, function: Any) -> Any:
        """What to call in place of a function. Code without probes turns the tracer on."""
        kind = type(function)
        if kind is FunctionType and (id(function.__code__) in self._probed or described(function)):
            return function
        if (counting := super().callee(function)) is not function:
            return counting
        if kind is MethodType:
            self.callee(function.__func__)
        elif kind is _CACHED:
            self.callee(function.__wrapped__)
        elif self._guard and not (
            self._adopt(function) if kind is FunctionType else _is_written_in_c(function)
        ):
            self._guard.trace()
        return function

    def _set_steps(self, steps: Iterator[bool]) -> None:
        self.steps, self.step = steps, steps.__next__

    def _overdraw(self) -> bool:
        if self._guard and self._guard.running:
            raise self._guard.stop("steps")
        return True

    def _adopt(self, function: FunctionType) -> bool:
        """Give a function probes, if it can have them."""
        code = function.__code__
        if id(code) in self._unprobed:
            return False
        if not has_probes(code, self):
            probed = None
            if is_students(code, function.__globals__):
                with self._guard.off_duty() if self._guard else contextlib.nullcontext():
                    probed = with_probes(function, self)
            if probed is None:
                self._unprobed[id(code)] = code
                return False
            self._undo.callback(setattr, function, "__code__", code)
            function.__code__ = code = probed
        self._probed[id(code)] = code
        return True

    def _on_frame(self, frame: FrameType) -> Tracer | None:
        code = frame.f_code
        if id(code) not in self._traced:
            is_probed, module = has_probes(code, self), str(frame.f_globals.get("__name__"))
            if self._guard and (library := _uncounted(frame, is_probed=is_probed)):
                raise self._guard.stop("compiled", library, frame)
            self._undo.callback(id, code)  # which holds it, so that its id is not used again
            is_counted = is_probed or module.partition(".")[0] == "numpy"
            self._traced[id(code)] = not (is_counted or module in _USED_BY_PROBES)
        return self._on_line if self._traced[id(code)] else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            self.step()
        return frame.f_trace  # not this method, which would undo a trap that was just set


METER = Meter()
_CACHED = type(functools.cache(len))


def _is_written_in_c(function: object) -> bool:
    is_class = isinstance(function, type) and function.__module__ in _WRITTEN_IN_C
    return is_class or type(function) is type(len)


def _uncounted(frame: FrameType, *, is_probed: bool) -> str:
    """The library, if any, whose work would go unseen in a frame that is just starting."""
    if not is_students(frame.f_code, frame.f_globals):
        return _COMPILED.get(str(frame.f_globals.get("__name__")).partition(".")[0], "")
    libraries = _COMPILED if is_probed else _COMPILED | {"numpy": "NumPy in code with no source"}
    # Operators on arrays raise no event, so the only sign of them is what the code can reach.
    names = frame.f_code.co_names
    modules = list[object](names)
    for value in [*map(frame.f_globals.get, names), *frame.f_locals.values()]:
        if isinstance(value, ModuleType):
            modules.append(value.__name__)
        else:
            modules += [type(value).__module__, getattr(value, "__module__", None)]
    tops = (str(module).partition(".")[0] for module in modules)
    return next((libraries[top] for top in tops if top in libraries), "")
