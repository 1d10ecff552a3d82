"""Runs a command once, under limits, with text for its input."""

import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import IO, NamedTuple

from . import launch, toolchain
from ._inside.launcher import CANNOT_RUN
from ._inside.messages import Fault
from .box import Sandbox
from .feedback import SetupError
from .usage import LOOK_SECONDS, Watch

_KEPT_ERRORS = 20_000  # bytes, from each end of stderr
_FIRST_PAUSE = 0.0005


class Command(NamedTuple):
    """A way to start a program."""

    words: list[str]
    is_python: bool = False  # as for `launch.Job`


class Run(NamedTuple):
    """What a command did."""

    fault: Fault | None  # the limit that it passed
    status: int
    output: str
    errors: str
    seconds: float


def run_command(command: Command, box: Sandbox | None, text: str, timeout: float) -> Run:
    """Run a command in a box; or with none, here and with this process's rights.

    Files take its output, so nothing that it starts can block.
    """
    name, folder = command.words[0], box.home if box else Path.cwd()
    if not (command.is_python or shutil.which(name) or (folder / name).is_file()):
        raise SetupError(f"{name} is not installed, or not on the PATH, and marking needs it")
    new_file = box.new_file if box else tempfile.TemporaryFile
    with new_file() as stdin, new_file() as stdout, new_file() as stderr:
        stdin.write(text.encode())
        stdin.seek(0)
        job = launch.Job(
            command.words,
            is_python=command.is_python,
            folder=str(folder),
            stdin=stdin.fileno(),
            stdout=stdout.fileno(),
            stderr=stderr.fileno(),
            environment=box.environment if box else os.environ | toolchain.environment(),
            rights=box.rights if box else None,
        )
        process = launch.start(job)
        try:
            fault = _wait(process, timeout, [stdout, stderr])
        finally:
            ending = process.kill()
        if _is_flood([stdout, stderr]):
            fault = "output"
        elif ending.seconds > timeout:
            fault = fault or "time"
        errors = _ends_of(stderr)
        if errors.startswith(CANNOT_RUN):
            raise SetupError(f"could not start {name}: {errors.removeprefix(CANNOT_RUN)}")
        errors = box.anonymous(errors) if box else errors
        stdout.seek(0)
        output = "" if fault else stdout.read().decode("utf-8-sig", "replace")
        return Run(
            fault, status=ending.status, output=output, errors=errors, seconds=ending.seconds
        )


def _wait(process: launch.Process, timeout: float, outputs: list[IO[bytes]]) -> Fault | None:
    watch, start = Watch(process.usage), time.monotonic()
    watch.allow(timeout)
    while not process.poll():
        if fault := "output" if _is_flood(outputs) else watch.fault():
            return fault
        time.sleep(min(max(_FIRST_PAUSE, (time.monotonic() - start) / 4), LOOK_SECONDS))
    return None


def _is_flood(outputs: list[IO[bytes]]) -> bool:
    return any(os.fstat(file.fileno()).st_size >= launch.MOST_OUTPUT for file in outputs)


def _ends_of(file: IO[bytes]) -> str:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    start = file.read(_KEPT_ERRORS)
    file.seek(max(len(start), size - _KEPT_ERRORS))
    return (start + file.read()).decode("utf-8", "replace")
