"""How course systems lay a class's files out, and whose each file is. Each has a module."""

from collections.abc import Callable
from pathlib import Path

from . import autolab, blackboard, brightspace, canvas, clones, gradescope, moodle
from .entry import Entry, Reading, plain_entry

__all__ = ["LAYOUTS", "Entry", "Reading", "plain_entry"]

LAYOUTS: dict[str, Callable[[list[Path]], Reading]] = {
    "plain": lambda paths: Reading(list(map(plain_entry, paths)), set(paths)),
    "canvas": canvas.read,
    "moodle": moodle.read,
    "blackboard": blackboard.read,
    "brightspace": brightspace.read,
    "autolab": autolab.read,
    "gradescope": gradescope.read,
    "classroom": clones.read,
}
