"""The runner of a program, which reads positions from stdin and prints a word for each."""

import contextlib
import re
import signal
import time
from collections.abc import Callable

from ..._base.text import in_full, show
from ._inside import script
from ._inside.messages import Batch, Call, Outcome
from .building import Built
from .command import Command, Run, run_command
from .usage import Total

_START_SECONDS = 1.0  # free in each run, since some languages start slowly
_ERROR_LINE = re.compile(r"(?i)error|exception|assert|terminate|panic")
_FRAME = re.compile(r"\((\w+\.java):(\d+)\)")
_TERMINAL_CODE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|[ -/]*[0-~])")
# Where a prompt with no space after it can be seen to end: numbersBob, MBob, numbers1, 2first.
_SEAM = r"(?:(?<=[a-z])(?=[A-Z])|(?<=[\w-])(?=[A-Z][a-z])|(?<=[^\W\d_])(?=\d)|(?<=\d)(?=[^\W\d_]))"
_LARGEST_STATUS = 255  # Windows gives a crash a larger one
# Named as the signal that the same mistake gives elsewhere, so that the feedback is the same.
_WINDOWS_CRASHES = {
    0xC0000005: "SIGSEGV",  # an access violation
    0xC000001D: "SIGILL",
    0xC0000094: "SIGFPE",  # an integer divided by zero
    0xC00000FD: "SIGSEGV",  # a stack overflow
    0xC0000409: "SIGABRT",
}


class Program:
    """A student's program, as the `program` fixture gives it. It is built when it is first run."""

    def __init__(self, label: str, build: Callable[[], Built]) -> None:
        self._label, self.build = label, build

    def __repr__(self) -> str:
        return f"<program {self._label}>"


def program_of(words: list[str]) -> Program:
    """The program that a command starts, in the present folder."""
    return Program(words[0], lambda: Built(Command(words), box=None, sources={}))


class ProgramRunner:
    """Runs a program once for each call; or with `count_first`, once for each batch."""

    name = "The program"

    def __init__(self, program: Program, labels: list[str], *, count_first: bool) -> None:
        self._program, self._labels, self._count_first = program, labels, count_first
        self._total = Total()

    def run(self, batch: Batch) -> list[Outcome]:
        """The outcome of each call, up to the one at which the batch ends."""
        outcomes: list[Outcome] = []
        groups = [batch.calls] if self._count_first else [[call] for call in batch.calls]
        for calls in groups:
            outcomes += self._run_once(calls, batch)
            if batch.ends_at(outcomes[-1]):
                break
        return outcomes

    def written(self, call: Call) -> str:
        """The program with its input."""
        among = " among its positions" if self._count_first else ""
        return f"The program, given {show(_line(call))}{among},"

    def notes(self, outcome: Outcome | None) -> list[str]:
        """Nothing is left out of a program."""
        return []

    def _run_once(self, calls: list[Call], batch: Batch) -> list[Outcome]:
        built, lines = self._program.build(), list(map(_line, calls))
        text = "\n".join([str(len(lines)), *lines] if self._count_first else lines) + "\n"
        command = built.command
        if command.is_python:
            command = command._replace(words=[*command.words, f"{batch.seed} {lines[0]}"])
        start = time.monotonic()
        run = run_command(command, built.box, text, batch.timeout)
        self._total.add(seconds=run.seconds, elapsed=time.monotonic() - start, free=_START_SECONDS)
        fault = _fault(run, built)
        if not fault and self._total.is_spent(batch.timeout):
            return [Outcome(fault="total")]
        output = _TERMINAL_CODE.sub(" ", run.output)
        printed = [line.strip() for line in output.splitlines() if line.strip()]
        if not self._count_first:
            printed = [" ".join(printed)]
        elif len(said := [x for x in printed if self._answer(x) in self._labels]) == len(calls):
            printed = said  # the other lines are prompts
        answers = [
            Outcome(value=self._answer(line), printed=line[:2000], seconds=run.seconds)
            for line in [*printed, *[""] * len(calls)][: len(calls)]
        ]
        return [*answers[: min(len(printed), len(calls) - 1)], fault] if fault else answers

    def _answer(self, line: str) -> str:
        """The first word; or if that is no label, the label that appears, if just one does."""
        first = "".join(line.split(maxsplit=1)[:1])
        if first in self._labels:
            return first
        # The longer label comes first, so that one is never found within the other.
        either = "|".join(map(re.escape, sorted(self._labels, key=len, reverse=True)))
        is_nested = any(a != b and a in b for a in self._labels for b in self._labels)
        ways = [rf"(?<![\w-])({either})(?!\w)|{_SEAM}({either})\W*$"]
        if not is_nested:
            ways += [rf"{_SEAM}({either})(?!\w)", rf"\s\w*?(?!\d)({either})$"]
        for way in ways:
            if found := {match[match.lastindex or 0] for match in re.finditer(way, line)}:
                return found.pop() if len(found) == 1 else first
        return first


def _line(call: Call) -> str:
    return " ".join(map(in_full, call.arguments))


def _fault(run: Run, built: Built) -> Outcome | None:
    """What kept a run from answering, if anything did."""
    lines = run.errors.splitlines()
    if run.fault:
        return Outcome(fault=run.fault)
    if built.command.is_python and run.status == script.OUT_OF_MEMORY:
        return Outcome(fault="memory")
    if built.command.is_python and len(lines) > 1:
        if run.status == script.USED_SOLVER:
            return Outcome(fault="solver", detail=lines[-2])
        if run.status == script.RAISED:
            return Outcome(fault="status", detail=f"raised {lines[-2][:200]}", where=lines[-1])
    if run.status and re.search("OutOfMemoryError|bad_alloc", run.errors):
        return Outcome(fault="memory")
    said = next(filter(_ERROR_LINE.search, lines), "").strip()[:200]
    # A `void main` ends with whatever status it happens to hold.
    if not run.status or (0 < run.status <= _LARGEST_STATUS and run.output.strip() and not said):
        return None
    ending = f"ended with exit status {run.status}"
    with contextlib.suppress(ValueError):
        ending = f"crashed ({_WINDOWS_CRASHES.get(run.status) or signal.Signals(-run.status).name})"
    said = said or "".join(lines[-1:]).strip()[:200]
    return Outcome(
        fault="status", detail=f"{ending}: {said}" if said else ending, where=_where(run, built)
    )


def _where(run: Run, built: Built) -> str:
    for file, number in _FRAME.findall(run.errors):
        if file in built.sources:
            code = "".join(built.sources[file].splitlines()[int(number) - 1 :][:1]).strip()
            return f"{file}, line {number}: {code[:120]}"
    return ""
