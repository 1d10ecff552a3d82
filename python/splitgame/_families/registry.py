"""Every ruleset, with the best solver that it has."""

from collections.abc import Callable
from typing import Any

from .._base.text import listed, show
from .._model.ruleset import Ruleset
from .._solving.solver import Solver
from .custom.heaps import CustomHeapRules, CustomHeapSolver
from .custom.methods import CustomSolver
from .custom.ruleset import CustomRules
from .heaps.code_methods import solver_of_code, solver_of_subtraction
from .heaps.codes import CodeRules
from .heaps.digit_methods import DigitSolver
from .heaps.octal import GrundysRules, OctalRules
from .heaps.subtraction import SubtractionRules
from .nim.ruleset import NimRules, NimSolver
from .split.methods import SplitSolver
from .split.ruleset import SplitRules
from .wythoff.ruleset import WythoffRules, WythoffSolver

# `--game` asks them in this order. A ruleset with no theory of its own names `Solver`.
RULESETS: dict[type[Ruleset], Callable[[Any], Solver[Ruleset]]] = {
    SplitRules: SplitSolver,
    NimRules: NimSolver,
    WythoffRules: WythoffSolver,
    GrundysRules: DigitSolver,
    SubtractionRules: solver_of_subtraction,
    CustomRules: CustomSolver,
    CustomHeapRules: CustomHeapSolver,
    CodeRules: solver_of_code,
    OctalRules: DigitSolver,
}


def new_solver(ruleset: Ruleset) -> Solver[Ruleset]:
    """A solver for these rules, with nothing solved yet."""
    return RULESETS[type(ruleset)](ruleset)


def spellings() -> str:
    """What `--game` takes, in words."""
    return listed([kind.spelling for kind in RULESETS if kind.spelling], "or")


def parse(text: str) -> Ruleset:
    """The rules that `--game text` names."""
    for kind in RULESETS:
        if kind.spelling and (ruleset := kind.parse(text.strip())):
            return ruleset
    raise ValueError(f"there is no game {show(text.strip())}; --game takes {spellings()}")
