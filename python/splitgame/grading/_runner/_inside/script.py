"""A child process that runs a student's Python file as a program."""

import builtins
import os
import sys
import time
from pathlib import Path
from types import FrameType

from .chance import fix_entropy
from .child import settle
from .messages import receive
from .origin import GIVES_ANSWERS, error_text, place_of_error

# Exit statuses. With the last two, the end of stderr is the detail and then the place.
OUT_OF_MEMORY = 86
USED_SOLVER = 87
RAISED = 88


def _watch(frame: FrameType, event: str, argument: object) -> None:
    if frame.f_code.co_consts[-1:] == (GIVES_ANSWERS,):
        os.write(2, f"\n{frame.f_code.co_name}\n\n".encode())
        os._exit(USED_SOLVER)


def _note_import(module: str) -> None:
    if module == "splitgame":
        sys.settrace(_watch)


def main(start_file: str, seed: str) -> None:
    """Run the program that a saved `Start` describes."""
    with Path(start_file).open("rb") as file:
        start = receive(file)
    module = settle(start, "__main__", _note_import)
    fix_entropy(seed)
    vars(time)["sleep"] = lambda seconds: None
    read_line = input  # no newline is echoed, so a prompt would run into the answer
    vars(builtins)["input"] = lambda prompt="", /: read_line()
    try:
        for name, text in start.parsable.items():  # the helpers come first
            owner = name[1:].removesuffix(".py>")
            namespace = vars(sys.modules[owner] if owner in start.helpers else module)
            exec(compile(text, name, "exec", dont_inherit=True), namespace)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except Exception as error:
        detail = " ".join(error_text(error).splitlines())
        os.write(2, f"\n{detail}\n{place_of_error(error)}\n".encode(errors="replace"))
        sys.exit(RAISED)
