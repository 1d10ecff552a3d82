"""Splitting a total into heaps: listing the ways, and counting enough of them to refuse a list."""

import functools
import math
from collections.abc import Iterator

from ..._base.settings import require_positions, settings
from .code_notation import DISTINCT, EQUAL, UNEQUAL

_COUNTED_EXACTLY = 200


def splits(total: int, count: int, ways: int, *, or_more: bool) -> Iterator[tuple[int, ...]]:
    """Each split into `count` descending parts, or more, in the order of the core's walk."""
    if ways & DISTINCT:
        every = _descending(total, count, or_more, gap=int(ways & UNEQUAL != UNEQUAL))
        yield from (parts for parts in every if parts[0] != parts[-1])
    if ways & EQUAL:
        most = total if or_more else count
        numbers = range(count, min(most, settings.max_positions) + 1)
        yield from ((total // number,) * number for number in numbers if total % number == 0)
        require_positions("a move", most)


def _descending(total: int, count: int, or_more: bool, gap: int) -> Iterator[tuple[int, ...]]:
    """The splits in which each part is at least `gap` below the one before."""

    def choices(rest: int, most: int, wanted: int) -> Iterator[int]:
        after = max(wanted - 1, 0)
        largest = min(most, rest - after - gap * math.comb(after, 2))
        if not or_more:
            least = -(-(rest + gap * math.comb(wanted, 2)) // wanted)
        else:
            least = (math.isqrt(8 * rest - 7) + 1) // 2 if gap else 1
        return iter(range(largest, least - 1, -1))

    parts: list[int] = []
    path, rest = [choices(total, total, count)], total
    while path:
        part = next(path[-1], 0)
        if not part:
            path.pop()
            rest += parts.pop() if parts else 0
        elif part == rest:
            yield (*parts, part)
        else:
            parts.append(part)
            rest -= part
            path.append(choices(rest, part - gap, count - len(parts)))


def is_allowed(parts: tuple[int, ...], ways: int) -> bool:
    """Whether some heaps, which are sorted, are left in one of these ways."""
    kinds = len(set(parts))
    needed = EQUAL if kinds == 1 else DISTINCT if kinds == len(parts) else UNEQUAL
    return ways & needed == needed


def fewest_splits(total: int, count: int, ways: int) -> int:
    """At least this many splits into `count` parts are allowed."""
    if not ways & DISTINCT:
        return 0
    if ways & UNEQUAL != UNEQUAL:
        total -= math.comb(count, 2)  # which makes the parts of any split distinct
    if total <= count:
        return 0
    rough = math.comb(total - 1, count - 1) // math.factorial(count) if count <= 8 else 0
    return max(rough, _exact_counts(count)[min(total, _COUNTED_EXACTLY)]) - 1


@functools.lru_cache(maxsize=128)
def _exact_counts(count: int) -> list[int]:
    """How many splits into `count` parts each small total has."""
    ways = [int(total == min(count, _COUNTED_EXACTLY)) for total in range(_COUNTED_EXACTLY + 1)]
    for width in range(1, count + 1):  # add 1 to each of the largest so many parts
        for total in range(width, len(ways)):
            ways[total] += ways[total - width]
    return ways
