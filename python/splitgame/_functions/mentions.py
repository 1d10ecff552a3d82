"""The names that a function's bytecode mentions, and how it uses them."""

import dis
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType
from typing import NamedTuple


class Mentions(NamedTuple):
    """What some code, with the code inside it, mentions."""

    variables: tuple[str, ...]
    attributes: frozenset[str]  # with its strings, which getattr may take
    imports: tuple[str, ...]
    read: frozenset[str]  # the variables and cells that are more than a log or a count
    assigned: frozenset[str]  # variables, cells and attributes


@lru_cache(maxsize=1024)
def mentions(code: CodeType) -> Mentions:
    """What some code mentions."""
    steps = list(dis.get_instructions(code))
    inner = [mentions(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    variables = {s.argval for s in steps if s.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    imports = {
        "." * steps[place - 2].argval + step.argval
        for place, step in enumerate(steps)
        if step.opname == "IMPORT_NAME"
    }
    read = {
        step.argval
        for place, step in enumerate(steps)
        if step.opname.startswith("LOAD")
        and step.opname.endswith(("_GLOBAL", "_NAME", "DEREF", "_GLOBALS"))
        and not _only_notes(steps[place : place + 4])
    }
    stores = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR")
    assigned = {step.argval for step in steps if step.opname in stores}
    strings = [constant for constant in code.co_consts if isinstance(constant, str)]
    return Mentions(
        tuple(sorted(variables.union(*(one.variables for one in inner)))),
        frozenset([*code.co_names, *strings]).union(*(one.attributes for one in inner)),
        tuple(sorted(imports.union(*(one.imports for one in inner)))),
        frozenset(read).union(*(one.read for one in inner)),
        frozenset(assigned).union(*(one.assigned for one in inner)),
    )


def _only_notes(steps: Sequence[dis.Instruction]) -> bool:
    """Whether the first step loads a name for `name.append` or `name += 1`, and no more."""
    match [(step.opname, step.argval) for step in steps]:
        case [_, ("LOAD_ATTR" | "LOAD_METHOD", "append"), *_]:
            return True
        case [
            (_, loaded),
            ("LOAD_CONST" | "LOAD_SMALL_INT", int()),
            ("BINARY_OP", _),
            ("STORE_GLOBAL" | "STORE_DEREF", stored),
        ]:
            return bool(loaded == stored and steps[2].argrepr == "+=")
    return False
