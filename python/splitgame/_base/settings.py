"""The limits and choices that apply to all games."""

import os
from dataclasses import dataclass

from .. import _core
from .arguments import flag, whole_number
from .errors import LimitError
from .quota import memory_within_quota, usable_cores
from .text import show_count

KERNELS = ("portable", "avx2", "avx512", "avx512vbmi")[: _core.BEST_KERNEL + 1]


def _chosen_kernel() -> int:
    name = os.environ.get("SPLITGAME_KERNEL") or KERNELS[-1]
    if name not in KERNELS:
        raise ValueError(
            f"SPLITGAME_KERNEL is {name!r}, but this processor runs only: {', '.join(KERNELS)}"
        )
    return KERNELS.index(name)


@dataclass
class Settings:
    """What `configure` changes, and two things that only tests and benchmarks vary."""

    progress: bool = True
    compile: bool = True
    max_bytes: int = memory_within_quota(4 * 2**30, 1 / 2)  # the rest is for Python, and copies
    max_positions: int = 10**7
    threads: int = usable_cores()
    kernel: int = _chosen_kernel()
    slice_steps: int = 30_000_000


settings = Settings()


def configure(
    *,
    progress: bool | None = None,
    max_bytes: int | None = None,
    max_positions: int | None = None,
    threads: int | None = None,
    compile: bool | None = None,
) -> None:
    """Change the settings that are given, for every game in this process.

    Args:
        progress: whether work that has taken two seconds shows a bar. At first, True.
        max_bytes: the most memory for one table, sequence or search. At first, 4 GiB, or half
            of a container's memory if that is less.
        max_positions: the most positions in a list, a line or a search. At first, 10**7.
        threads: the most threads that one call may use. At first, one for each core, within a
            container's quota.
        compile: whether a moves function of your own is run in C, where it can be. At first, True.

    >>> splitgame.configure(max_positions=100)
    >>> splitgame.moves(1000, 1)
    Traceback (most recent call last):
    splitgame.LimitError: the list of moves needs at least 500 positions, past the limit of 100...
    >>> splitgame.configure(max_positions=10**7)
    """
    numbers = {"max_bytes": max_bytes, "max_positions": max_positions, "threads": threads}
    changes: dict[str, int] = {
        name: min(whole_number(value, name, 1), 1024 if name == "threads" else 2**62)
        for name, value in numbers.items()
        if value is not None
    }
    flags = {"progress": progress, "compile": compile}
    changes |= {name: flag(value, name) for name, value in flags.items() if value is not None}
    vars(settings).update(changes)


def too_big(what: str, needed: int | None = None) -> LimitError:
    """The error for work past `max_bytes`."""
    needs = "more memory than" if needed is None else f"{show_count(needed)} bytes, past"
    return LimitError(
        f"{what} needs {needs} the limit of {settings.max_bytes:,} bytes; "
        "ask for less, or raise it with splitgame.configure(max_bytes=...)"
    )


def too_many(what: str, needed: int | None = None) -> LimitError:
    """The error for work past `max_positions`."""
    needs = "more positions than"
    if needed is not None:
        needs = f"at least {show_count(needed)} positions, past"
    return LimitError(
        f"{what} needs {needs} the limit of {settings.max_positions:,}; "
        "ask for less, or raise it with splitgame.configure(max_positions=...)"
    )


def require_bytes(what: str, needed: int) -> None:
    """Raise LimitError before more than `max_bytes` is taken."""
    if needed > settings.max_bytes:
        raise too_big(what, needed)


def require_positions(what: str, needed: int) -> None:
    """Raise LimitError before more than `max_positions` are listed."""
    if needed > settings.max_positions:
        raise too_many(what, needed)
