"""How course systems lay a class's files out, and whose each file is. Each has a module."""

from collections.abc import Callable
from pathlib import Path

from . import autolab, blackboard, brightspace, canvas, clones, gradescope, moodle
from .entry import Entry, Reading, plain_entries

__all__ = ["LAYOUTS", "Entry", "Layout", "Reading", "canvas", "plain_entries"]

Layout = Callable[[list[Path]], Reading]
LAYOUTS: dict[str, Layout] = {
    "plain": lambda paths: Reading(plain_entries(paths), set(paths)),
    "canvas": canvas.read,
    "moodle": moodle.read,
    "blackboard": blackboard.read,
    "brightspace": brightspace.read,
    "autolab": autolab.read,
    "gradescope": gradescope.read,
    "classroom": clones.read,
}
