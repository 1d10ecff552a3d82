"""The keyboard, screen and clock that a student's code gets during a call."""

import builtins
import contextlib
import io
import sys
import threading
import time
from collections.abc import Iterator

from .guard import Guard

_MOST_CHARACTERS = 4_000_000
_MOST_WRITES = 200_000
_KEPT_CHARACTERS = 2_000
_real_sleep = time.sleep


class Console(io.TextIOBase):
    """Stands in for stdin, stdout and stderr. Nothing gets through: nbgrader fails on stderr."""

    encoding = "utf-8"

    def __init__(self, guard: Guard, typed: tuple[str, ...]) -> None:
        self.guard = guard
        self.thread = threading.get_ident()
        self.printed = ""
        self.lines_read = 0
        self._typed = typed
        self._characters = self._writes = 0

    def write(self, text: str, /) -> int:
        """Keep the start of the output, and stop output that has no end."""
        if self._characters < _KEPT_CHARACTERS:
            self.printed += text[:_KEPT_CHARACTERS]
        self._characters += len(text)
        self._writes += 1
        too_much = self._characters > _MOST_CHARACTERS or self._writes > _MOST_WRITES
        if too_much and self.guard.running:
            raise self.guard.stop("output")
        return len(text)

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        """The next typed line. There is no end of input, since a student's loop would ask again."""
        if self.lines_read == len(self._typed):
            raise self.guard.stop("input")
        self.lines_read += 1
        self.printed += "\n"
        return self._typed[self.lines_read - 1] + "\n"

    def read(self, size: int | None = -1, /) -> str:
        """The same as `readline`."""
        return self.readline()

    def reconfigure(self, **options: object) -> None:
        """Do nothing: Windows users call this to print in UTF-8."""


# The stand-ins for input and sleep look the console up, because code such as
# `from time import sleep` keeps them from one call to the next.
def _input(prompt: object = "") -> str:
    sys.stdout.write(str(prompt))
    return sys.stdin.readline().removesuffix("\n")


def _sleep(seconds: float) -> None:
    console: object = sys.stdin
    if isinstance(console, Console) and console.thread == threading.get_ident():
        console.guard.skip(seconds)
    else:
        _real_sleep(seconds)


def _is_ipythons(value: object) -> bool:
    return type(value).__module__.startswith("IPython.")


@contextlib.contextmanager
def attached(console: Console) -> Iterator[None]:
    """Put the console in place of the real one."""
    real = sys.stdin, sys.stdout, sys.stderr, builtins.input, time.sleep
    vars(sys).update(stdin=console, stdout=console, stderr=console)
    vars(builtins)["input"], vars(time)["sleep"] = _input, _sleep
    # A notebook's own exit() would end the kernel.
    notebook = vars(sys.modules["__main__"])
    exits = {name: notebook[name] for name in ("exit", "quit") if _is_ipythons(notebook.get(name))}
    notebook.update(dict.fromkeys(exits, sys.exit))
    try:
        yield
    finally:
        notebook.update(exits)
        sys.stdin, sys.stdout, sys.stderr, builtins.input, time.sleep = real
