"""The cores and the memory that this process may use, within its container's quota."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_MEMBERSHIP = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """How many threads can run at once."""
    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    shares = [*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([cores, *(math.ceil(time / period) for time, period in shares)])


def memory_within_quota(most: int, share: float) -> int:
    """`most` bytes, or that share of the container's memory if it is less."""
    limits = [*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    return min([most, *(int(limit * share) for (limit,) in limits)])


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in some files of each control group that sets them."""
    for group in _groups(controller):
        with contextlib.suppress(OSError, ValueError):  # no limit is "max", or -1, or no file
            numbers = [int(word) for file in files for word in (group / file).read_bytes().split()]
            if min(numbers) > 0:
                yield numbers


def _groups(controller: str) -> Iterator[Path]:
    """Our control group and those above it, which bind us too. Version 2 names no controller."""
    with contextlib.suppress(OSError):
        for line in os.fsdecode(_MEMBERSHIP.read_bytes()).splitlines():
            _, controllers, name = line.split(":", 2)
            if controller in controllers.split(","):
                # A container may see only its own group, at the top.
                own = PurePosixPath(name.lstrip("/"))
                yield from (_GROUPS / controller / group for group in (own, *own.parents))
