"""Whose a piece of code is, and where in it something happened."""

import dis
import linecache
import os
import traceback
from types import CodeType, FrameType
from typing import Any

# The mark of _base/marks.py, on the functions of splitgame that give answers away.
GIVES_ANSWERS = "splitgame: gives answers"
# The like mark on the checks, which a student's file may well use on itself.
IS_CHECK = "splitgame: is a check"

OPEN_FOLDERS = "/proc/self/fd/"  # through which an account may have to import

_DEEPEST_LOOP = 3  # frames further in come and go
_STANDARD_LIBRARY = os.__file__.removesuffix("os.py")


def _is_ours(code: CodeType, namespace: dict[str, Any]) -> bool:
    # An example in a docstring runs under its module's name, but comes from no file.
    is_module = str(namespace.get("__name__")).startswith(("splitgame.", "_inside."))
    return is_module and not code.co_filename.startswith("<")


def is_students(code: CodeType, namespace: dict[str, Any]) -> bool:
    """Whether code with these globals is neither splitgame's nor a library's."""
    return not (_is_ours(code, namespace) or is_library(code.co_filename))


def is_library(file: str) -> bool:
    """Whether a file came with Python or was installed."""
    is_installed = "site-packages" in file or "dist-packages" in file
    return is_installed or file.startswith((_STANDARD_LIBRARY, "<frozen ", OPEN_FOLDERS))


def place_name(file: str, line: int | None) -> str:
    """A line of a submission, in words."""
    is_one_of_several = file.startswith("<cell ") or file.endswith(".py>")
    return f"{file[1:-1]}, line {line}" if is_one_of_several else f"line {line}"


def place_of(frame: FrameType, line: int | None) -> str:
    """A line in words, with its code."""
    file = frame.f_code.co_filename
    source = linecache.getline(file, line or 0).strip()[:120]
    return place_name(file, line) + (f": {source}" if source else "")


def place_of_delay(frames: list[FrameType]) -> str:
    """Where frames, outermost first, take their time: at the outermost loop, if they are in one.

    Which line runs at the moment of stopping is luck, and feedback must not be.
    """
    for frame in frames[:_DEEPEST_LOOP]:
        code = frame.f_code
        jumps = (each for each in dis.get_instructions(code) if each.opcode in dis.hasjrel)
        loops = [jump for jump in jumps if jump.argval <= frame.f_lasti <= jump.offset]
        if loops:
            first, last = min(jump.argval for jump in loops), loops[-1].offset
            lines = (
                line for at, end, line in code.co_lines() if line and end > first and at <= last
            )
            return place_of(frame, min(lines))
    return place_of(frames[0], frames[0].f_lineno)


def place_of_error(error: BaseException) -> str:
    """The student's last line on the way to an error."""
    places = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_students(frame.f_code, frame.f_globals)
    ]
    # A recursion may overflow as its last frame starts, before any line of that has run.
    is_overflow = isinstance(error, RecursionError) and len(places) > 1
    return place_of(*places[-1 - is_overflow]) if places else ""


def error_text(error: BaseException) -> str:
    """An error's type and the start of its message."""
    if isinstance(error, RecursionError):  # its message depends on what ran at that moment
        return "RecursionError: maximum recursion depth exceeded"
    try:
        text = str(error)[:2000]  # long enough to hold whole the paths that are taken out
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
