"""How a check fails: a few plain lines, and no frames of ours."""

import difflib
import functools
import re
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

from ..._base.text import show
from ._inside.messages import Call, Outcome
from ._inside.origin import IS_CHECK

CAUSE = "Likely cause: "
_MOST_LINES = 10
_LONGEST_LINE = 300
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+|(?<=\.\.\.)[0-9a-fx ]{8,}(?=>)")  # new on every run

_P = ParamSpec("_P")
_R = TypeVar("_R")

_PHRASES = {
    "check": "calls one of splitgame's checks",
    "crash": "ended Python itself (exit status {detail})",
    "error": "raised {detail}",
    "exit": "called sys.exit() or exit()",
    "input": "waits for input(), and nobody is typing",
    "memory": "ran out of memory",
    "compiled": "uses {detail}",
    "output": "prints without end",
    "solver": "gets its answer from splitgame's own solver ({detail})",
    "status": "{detail}",
    "steps": "took too many steps",
    "time": "did not finish in {timeout:g} s",
    "total": "was stopped: the calls of this test have together taken too long",
}
_REPEATED_WORK = "recursion that solves the same positions again and again (remember the answers)"
_ADVICE = {
    "changed": "The caller still needs that position. Work on a copy, such as list(piles).",
    "check": "Call a check from outside the function that it tries.",
    "exit": "Return the answer instead of ending the program.",
    "input": "This function gets all it needs from its arguments, so it must not ask.",
    "memory": f"{CAUSE}a list that grows without end, or a table far larger than needed.",
    "compiled": "Work in there cannot be counted, so write this function in plain Python or NumPy.",
    "output": f"{CAUSE}a loop that never ends, and prints each time round.",
    "solver": "Work it out with your own code. Only the rules (moves, is_legal) may be used.",
    "time": f"{CAUSE}a loop that never ends, or {_REPEATED_WORK}.",
    "total": f"{CAUSE}{_REPEATED_WORK}.",
}
_ONE_LINE = f"{CAUSE}the input is read wrongly. The piles are on one line, parted by spaces."
_OUT_OF_BOUNDS = (
    f"{CAUSE}an index off by one, or a table too small for the position that a move leads to. "
    "To hold index n, a list needs n + 1 entries."
)
_TOO_DEEP = (
    f"{CAUSE}the recursion misses its base case, or a step does not make the position smaller."
)
# By words in the error. Only a program can meet the last few.
_ERROR_ADVICE = {
    "IndexError": _OUT_OF_BOUNDS,
    "NotImplementedError": "This function has not been written yet.",
    "PermissionError": "Your code has no network, and may write only in its own folder.",
    "RecursionError": _TOO_DEEP,
    "IndexOutOfBounds": _OUT_OF_BOUNDS,
    "StackOverflowError": _TOO_DEEP,
    "SIGSEGV": f"{CAUSE}an index outside an array, a bad pointer, or recursion without end.",
    "EOFError": _ONE_LINE,
    "NoSuchElementException": _ONE_LINE,
    "NumberFormatException": _ONE_LINE,
}
_MISSING_CELL = re.compile(r"KeyError: (\(\d+(, \d+)+\))$")
_UNSPLIT_LINE = re.compile(r"invalid literal for int\(\) with base 10: '\d+ \d")


class SetupError(OSError):
    """The machine lacks something that marking needs. That is no fault of the student's."""


def without_our_frames(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Make a function's AssertionError seem to come from the line that called it."""

    @functools.wraps(function)
    def run_check(*arguments: _P.args, **keywords: _P.kwargs) -> _R:
        try:
            return function(*arguments, **keywords)
        except AssertionError as error:
            error.__traceback__ = error.__context__ = None
            raise  # unlike `raise error`, this does not add the present frame

    return run_check


def check(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Mark a function as a check, which a student's code may not call."""
    code = function.__code__
    function.__code__ = code.replace(co_consts=(*code.co_consts, IS_CHECK))
    return without_our_frames(function)


def printable(text: str) -> str:
    """Text on one line, without the characters that would steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def feedback_line(text: str) -> str:
    """A line that is fit to show, and the same on every run."""
    return printable(_ADDRESS.sub("", text))[:_LONGEST_LINE]


def failure(lines: Iterable[str], share: float = 0.0) -> AssertionError:
    """The error that carries some feedback, and the share of the points that is still earned."""
    kept = [feedback_line(line) for line in lines if line]
    error = AssertionError("\n".join(kept[:_MOST_LINES]))
    vars(error)["_share"] = share
    return error


def share_of(error: BaseException) -> float:
    """The share of a test's points that it earns in spite of an error."""
    return float(getattr(error, "_share", 0.0))


def cause_of(error: BaseException) -> str:
    """The likely cause that an error names, without what is particular to one student; or ""."""
    found = re.search(rf"(?m)^{CAUSE}(.*?)(?:[.:](?: |$)|, (?=\S+ and \S+$))", str(error))
    return found[1] if found else ""


def written_call(name: str, call: Call) -> str:
    """A call as the student would type it."""
    words = [*map(show, call.arguments)]
    words += [f"{keyword}={show(value)}" for keyword, value in (call.keywords or {}).items()]
    return f"{name}({', '.join(words)})"


def fault_phrase(call: Call, outcome: Outcome, timeout: float) -> str:
    """What some code did wrong, to follow its name."""
    for before, after in zip(call.arguments, outcome.changed, strict=False):
        if before != after:
            return f"changed its argument from {show(before)} to {show(after)}"
    return _PHRASES[str(outcome.fault)].format(detail=outcome.detail, timeout=timeout)


def fault_lines(name: str, subject: str, call: Call, outcome: Outcome, timeout: float) -> list[str]:
    """What a call did instead of answering, where, and what to do about it."""
    if outcome.relayed:
        name, call = outcome.relayed.name, outcome.relayed.call
        subject = written_call(name, call)
    if outcome.fault == "missing":
        return _missing(name, outcome)
    advice = _ADVICE.get(str(outcome.fault), "")
    if outcome.fault in ("error", "status"):
        advice = next(
            (text for words, text in _ERROR_ADVICE.items() if words in outcome.detail), ""
        )
    if outcome.fault == "status" and _UNSPLIT_LINE.search(outcome.detail):
        advice = _ONE_LINE
    if cell := _MISSING_CELL.match(outcome.detail):
        advice = f"{CAUSE}the fill order. {cell[1]} is read before it is filled."
    where = f"At {outcome.where}" if outcome.where else ""
    return [f"{subject} {fault_phrase(call, outcome, timeout)}.", where, advice]


def _missing(name: str, outcome: Outcome) -> list[str]:
    if outcome.detail:
        return [
            f"{name} is not a function but a variable of type {outcome.detail}.",
            f"{CAUSE}an assignment to that name replaces the function.",
        ]
    lines = [f"The submission has no function called {name}."]
    for near in difflib.get_close_matches(name, outcome.value, 1, 0.7):
        lines.append(f"It has {near}: the name must be exactly {name}.")
    return lines
