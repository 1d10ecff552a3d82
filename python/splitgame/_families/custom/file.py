"""`--game rules.py:name`: a moves function, or a game, from a file of the user's."""

import runpy
import sys
from pathlib import Path
from typing import Any

from ..._base.text import listed, show
from ..._model.ruleset import Ruleset


def named_in_file(text: str) -> Any:
    """The function or the ruleset that some text names; None if it names no Python file."""
    file, _, name = (text, "", "") if text.endswith(".py") else text.rpartition(":")
    if not file.endswith(".py"):
        return None
    path = Path(file).expanduser()
    if not path.is_file():
        raise ValueError(f"there is no file {show(file)}")
    found = {key: getattr(value, "_ruleset", value) for key, value in _run(path).items()}
    if isinstance(found.get(name), Ruleset) or (
        callable(found.get(name)) and not isinstance(found[name], type)
    ):
        return found[name]
    usable = [
        key
        for key, value in found.items()
        if isinstance(value, Ruleset) or getattr(value, "__module__", None) == path.stem
    ]
    problem = f"{file} has no function or game named {show(name)}" if name else f"write {file}:NAME"
    raise ValueError(f"{problem}; it has {listed(usable) if usable else 'none'}")


def _run(path: Path) -> dict[str, Any]:
    """The file's names. As a script may, it can import the files beside it."""
    sys.path.append(str(path.parent))
    try:
        return runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:
        raise ValueError(f"running {path} raised {type(error).__name__}: {error}") from error
