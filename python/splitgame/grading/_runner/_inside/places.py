"""Says which parts of a folder may be read."""

import contextlib
import os
import stat
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path


def resolved(paths: Iterable[str | Path]) -> tuple[Path, ...]:
    """Paths without links or repeats."""
    return tuple(dict.fromkeys(Path(os.path.realpath(path)) for path in paths))


def is_open_to_all(path: Path) -> bool:
    """Whether any account may read a file or a folder."""
    can_pass = all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents)
    return can_pass and bool(path.stat().st_mode & stat.S_IROTH)


def apart_from(top: Path, others: Collection[Path]) -> Iterator[Path]:
    """The fewest paths that cover all of `top` but some others. No link is followed."""
    within = [other for other in others if other.is_relative_to(top)]
    if not within:
        yield top
    elif top not in within:
        with contextlib.suppress(OSError):
            for path in top.iterdir():
                if not path.is_symlink():
                    yield from apart_from(path, within)
