"""Settles how one run of pytest confines its submission."""

import contextlib
from pathlib import Path

import pytest

from .._runner._inside.places import resolved
from .._runner.confinement import Confinement, confined

# `grade` puts its own here first, since that serves many runs.
CONFINEMENT = pytest.StashKey[Confinement]()


def confine(config: pytest.Config, submission: Path | None, results: Path | None) -> None:
    """Leave the run's confinement in the stash. Marks for Gradescope must have one."""
    is_marking = bool(results) or CONFINEMENT in config.stash
    if CONFINEMENT not in config.stash:
        tests = [config.invocation_params.dir / word.partition("::")[0] for word in config.args]
        hidden = [config.rootpath, *(test.parent if test.is_file() else test for test in tests)]
        hidden += [path.parent for path in (submission, results) if path]
        unconfined = not submission or config.getoption("splitgame_unconfined", False)
        config.add_cleanup((undo := contextlib.ExitStack()).close)
        try:
            present = filter(Path.exists, hidden)
            arrangement = confined(present, required=bool(results), unconfined=unconfined)
            config.stash[CONFINEMENT] = undo.enter_context(arrangement)
        except ValueError as error:
            raise pytest.UsageError(f"{error}.") from None
    confinement = config.stash[CONFINEMENT]
    more = [config.rootpath / Path(line).expanduser() for line in config.getini("splitgame_read")]
    for path in more:
        if is_marking and not path.exists():  # students get the settings without those files
            raise pytest.UsageError(f"splitgame_read names {path}, which does not exist")
    config.stash[CONFINEMENT] = confinement._replace(
        readable=(*confinement.readable, *resolved(path for path in more if path.exists())),
        variables=tuple(config.getini("splitgame_environment")),
    )
