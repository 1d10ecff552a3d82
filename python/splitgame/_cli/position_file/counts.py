"""The counts that an online judge puts in a file: of the cases, and of the heaps in each."""

from dataclasses import dataclass, field
from typing import Self

from ..._base.arguments import Position
from ..._base.text import counted, show
from ..._model.shape import Shape


@dataclass
class Positions:
    """The positions of a file, the line that each is on, and what the reader should be told."""

    positions: list[Position] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def part(self, rows: slice) -> Self:
        """Some of the rows."""
        return type(self)(self.positions[rows], self.lines[rows], self.notes)


def without_counts(
    rows: Positions, shape: Shape, case_count: bool | None, heap_counts: bool | None
) -> Positions:
    """The positions among a file's rows of numbers. A count that is None may be there or not."""
    if heap_counts:
        return _counted_cases(rows, case_count)
    if heap_counts is None and not shape.piles and _may_count_heaps(rows.positions):
        if case_count and rows.positions[0] != (len(rows.positions) - 1,):
            return _counted_cases(rows, case_count)  # as plain positions, the count would be wrong
        raise ValueError(
            f"line {rows.lines[0]}: some numbers here may be heaps, or may count the heaps of a "
            "case; say which with --no-heap-counts or --heap-counts"
        )
    try:
        return rows.part(slice(_opens_with_count(rows, shape, case_count), None))
    except ValueError as error:
        may = heap_counts is None and _may_count_heaps(rows.positions)
        mend = "; if each case has the count of its piles, give --heap-counts" if may else ""
        raise ValueError(f"line {rows.lines[0]}: {error}{mend}") from None


def _may_count_heaps(rows: list[Position]) -> bool:
    """Whether the rows are laid out as a judge's, even with one slip."""
    for start in range(1 + (len(rows[0]) == 1)):
        counts, cases = rows[start::2], rows[start + 1 :: 2]
        if all(len(count) == 1 for count in counts):
            fit = [
                len(case)
                for count, case in zip(counts, cases, strict=False)
                if count == (len(case),)
            ]
            slips = len(counts) - len(fit) - (counts[len(cases) :] == [(0,)])
            slips += bool(start and rows[0] != (len(cases),))
            if sum(heaps > 1 for heaps in fit) > slips and slips <= 1:
                return True
        # The count may open each case's own line. Only lines of several lengths make that likely.
        own = rows[start : -1 if rows[-1] == (0,) else None]
        if all(row[0] == len(row) - 1 for row in own) and len(set(map(len, own))) > 1:
            return True
    return False


def _counted_cases(rows: Positions, case_count: bool | None) -> Positions:
    """The cases of a file in which each has the count of its heaps."""
    if len(rows.positions) > 2 and rows.positions[-1] == (0,) and rows.positions[-2] != (1,):
        rows = rows.part(slice(-1))  # many judges end with a case of no heaps
    if case_count is None:
        in_line = all(len(row) > 1 for row in rows.positions[2:4]) and len(rows.positions) > 3
        case_count = len(rows.positions[0]) == 1 and (in_line or _has_odd_row(rows.positions))
    body = rows.part(slice(case_count, None))
    if body.positions and len(body.positions[0]) > 1:
        counts = Positions([row[:1] for row in body.positions], body.lines)
        cases = Positions([row[1:] for row in body.positions], body.lines, body.notes)
    else:
        counts, cases = body.part(slice(0, None, 2)), body.part(slice(1, None, 2))
    for index, (line, count) in enumerate(zip(counts.lines, counts.positions, strict=True)):
        heaps = len(cases.positions[index]) if index < len(cases.positions) else 0
        if count != (heaps,) or not heaps:
            raise ValueError(
                f"line {line}: {_shown(count)} is not the count of heaps: "
                f"it is followed by {counted(heaps, 'heap')}"
            )
    if case_count and rows.positions[0] != (len(cases.positions),):
        raise ValueError(
            f"line {rows.lines[0]}: {_shown(rows.positions[0])} is not the count of cases: "
            f"it is followed by {counted(len(cases.positions), 'case')}"
        )
    return cases


def _has_odd_row(rows: list[Position]) -> bool:
    """Whether the first of some rows, which is one number, has no case of its own."""
    if len(rows) > 1 and len(rows[1]) > 1:
        return rows[0] != (len(rows[1]),) or (len(rows) > 2 and len(rows[2]) > 1)
    first_case = next((place for place, row in enumerate(rows) if len(row) > 1), len(rows) - 1)
    return first_case % 2 == 0


def _shown(row: Position) -> str:
    return show(row[0] if len(row) == 1 else row)


def _counts_both(rows: list[Position]) -> bool:
    """Whether the first row has the number of the others and their length, in either order."""
    return sorted(rows[0]) == sorted([len(rows) - 1, *set(map(len, rows[1:]))])


def _opens_with_count(found: Positions, shape: Shape, declared: bool | None) -> bool:
    first, rest = found.positions[0], len(found.positions) - 1
    matches = first == (rest,)
    if len(first) == 2 and declared is not False and _counts_both(found.positions):
        if declared:
            return True
        if len(found.positions[1]) > 2:
            raise ValueError(
                f"{show(first)} may be a position, or may count the cases and their "
                f"{shape.noun}s; say which with --no-case-count or --case-count"
            )
    if declared is None and len(first) == 1 and shape.piles in (None, 1):
        if matches and rest and all(len(piles) > 1 for piles in found.positions[1:]):
            found.notes.append(f"line {found.lines[0]} is taken for the count of cases")
            return True
        if matches and rest:
            raise ValueError(
                f"{rest} may be a position or the count of cases; "
                "say which with --no-case-count or --case-count"
            )
        return False
    if declared is False or (declared is None and len(first) != 1):
        return False
    if not matches:
        fault = "not" if declared else "no position, nor"
        raise ValueError(
            f"{_shown(first)} is {fault} the count of cases: "
            f"it is followed by {counted(rest, 'position')}"
        )
    return True
