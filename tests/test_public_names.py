"""The public names, signatures and flags are those of public_names.txt.

A program that follows the manual keeps working. So a line may be added, or gain an optional
argument. One that the manual shows may change only where users gain, with a step in CHANGELOG.md.
"""

import argparse
import enum
import importlib
import inspect
import pickle
import pkgutil
from pathlib import Path

import splitgame
from splitgame import _cli


class Shown(str):
    __repr__ = str.__str__


def signature(function):
    def plain(parameter):
        default = parameter.default
        if inspect.isfunction(default) or " at 0x" in repr(default):
            default = Shown(getattr(default, "__name__", "..."))
        return parameter.replace(annotation=parameter.empty, default=default)

    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([plain(p) for p in parameters if p.name != "self"]))


def members(name, thing):
    """What an object offers beyond the standard types that it is built on."""
    kind = thing if isinstance(thing, type) else type(thing)
    own = [c for c in kind.__mro__ if c.__module__.startswith("splitgame")]
    if kind is not splitgame.Game:
        own = [c for c in own if c is not splitgame.Game]
    names = {n for c in own for n in [*vars(c), *getattr(c, "__annotations__", ())]}
    if issubclass(kind, enum.Enum):
        names = kind.__members__
    for member in sorted(n for n in names if not n.startswith("_")):
        value = getattr(kind, member, None)
        yield f"{name}.{member}{signature(value) if inspect.isfunction(value) else ''}"


def of_module(module):
    for name in sorted(module.__all__):
        thing, full = getattr(module, name), f"{module.__name__}.{name}"
        if inspect.ismodule(thing):
            yield from of_module(thing)
        elif isinstance(thing, type):
            # Of the classes, users build only games.
            yield full + (signature(thing) if splitgame.Game in thing.__mro__[1:] else "")
            yield from members(full, thing)
        else:
            yield full + (signature(thing) if callable(thing) else "")


def of_results():
    rows = splitgame.survey([splitgame.Nim()], 1)
    yield from members("check_rule()", splitgame.check_rule(1, wins=max))
    yield from members("guess_rule()", splitgame.guess_rule(8))
    yield from members("prove()", splitgame.prove(wins=lambda n, m: n > m))
    yield from members("proof()", splitgame.find_rule().proof())
    yield from members("board()", splitgame.board(splitgame.Nim(), 1))
    yield from members("explore()", splitgame.explore(splitgame.Nim(), 1))
    yield from members("survey()", rows)
    yield from members("survey()[0]", rows[0])


def of_commands():
    for name in _cli._COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"splitgame._cli.{name}").add_arguments(parser)
        words = [word for a in parser._actions for word in a.option_strings or [a.dest.upper()]]
        yield " ".join(["$ splitgame", name, *words])


def public_names():
    return [*of_module(splitgame), *of_results(), *of_commands()]


def test_the_public_names_are_pinned():
    pinned = Path(__file__).with_name("public_names.txt").read_text(encoding="utf-8")
    assert public_names() == pinned.splitlines()


def test_every_other_module_is_private():
    public = {
        m.name for m in pkgutil.iter_modules(splitgame.__path__) if not m.name.startswith("_")
    }
    assert public == {"coins", "dp", "grading", "plot", "strategies"}


def test_a_pickle_from_the_first_release_loads():
    stored = (
        b"csplitgame._game\n_rebuild\n(csplitgame\nSubtraction\n((I1\nI3\ntt(dVmisere\nI01\nstR."
    )
    assert pickle.loads(stored) == splitgame.Subtraction({1, 3}, misere=True)
