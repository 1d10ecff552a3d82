"""Timing the same work on all cores, on one thread, and with each lesser kernel."""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from measure import duration, seconds

from splitgame._base.settings import KERNELS, settings

CORES, BEST = settings.threads, settings.kernel
_NAMES = {"portable": "Portable", "avx2": "AVX2", "avx512": "AVX-512 without VBMI"}
WAYS = {"All cores": (CORES, BEST), "One thread": (1, BEST)} | {
    f"{_NAMES[KERNELS[kernel]]}, all cores": (CORES, kernel) for kernel in reversed(range(BEST))
}

Work = Callable[[], object]


def _under(threads: int, kernel: int, work: Work) -> None:
    settings.threads, settings.kernel = threads, kernel
    work()
    settings.threads, settings.kernel = CORES, BEST


def _in_turns(works: Sequence[Work], turns: int) -> list[list[float]]:
    """The seconds of each in each turn. They take turns so that a busy spell falls on all alike."""
    times = [[seconds(work, 1, budget=0.3) for work in works] for _ in range(turns)]
    return [list(column) for column in zip(*times, strict=True)]


def each_way(work: Work) -> list[float]:
    """The best seconds of each of `WAYS`."""
    works = [functools.partial(_under, *way, work) for way in WAYS.values()]
    return list(map(min, _in_turns(works, 5)))


def sharing(work: Work) -> list[list[float]]:
    """The turns on one thread, on all cores, and of a separate run on each core at once."""
    with ThreadPoolExecutor(CORES) as pool:

        def apart() -> None:
            for run in [pool.submit(work) for _ in range(CORES)]:
                run.result()

        ways = (1, work), (CORES, work), (1, apart)
        return _in_turns([functools.partial(_under, count, BEST, run) for count, run in ways], 25)


def beside(theirs: float, times: Sequence[float]) -> list[str]:
    """Each time, and how many times as quick as another's it is."""
    return [f"{duration(ours)}, {theirs / ours:.1f}×" for ours in times]
