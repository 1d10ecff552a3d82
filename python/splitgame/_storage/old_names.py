"""The modules that stored pickles name, and where each of their members is now."""

import importlib
import sys
from functools import partial
from types import ModuleType

_HOMES = {
    "_board": {"Board": "_play.board.Board"},
    "_check": {
        "Guess": "_results.rule.Guess",
        "RuleCheck": "_results.check.RuleCheck",
        "Verdict": "_results.verdict.Verdict",
    },
    "_explain": {"Explanation": "_results.explanation.Explanation"},
    "_periods": {"Proof": "_model.periods.Periodicity"},
}


def _member(homes: dict[str, str], name: str) -> object:
    if name not in homes:
        raise AttributeError(name)
    module, _, member = homes[name].rpartition(".")
    return getattr(importlib.import_module(f"splitgame.{module}"), member)


def register() -> None:
    """Let pickle import them."""
    for name, homes in _HOMES.items():
        module = sys.modules[f"splitgame.{name}"] = ModuleType(f"splitgame.{name}")
        vars(module)["__getattr__"] = partial(_member, homes)
