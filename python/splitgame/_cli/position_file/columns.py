"""Which columns of a file hold the piles: as `--columns` says, or else all, unless in doubt."""

import re
from collections import Counter
from typing import NamedTuple

from ..._base.arguments import Position
from ..._base.text import counted, listed, show
from ..._model.shape import Shape
from ..._results.table import VALUE_COLUMNS
from .counts import Positions

_SPAN = re.compile(r"([0-9]{1,9})(?:(-)([0-9]{1,9})?)?")
# What tells one pile's heading from another's: "heap 2", "heapB", "second heap", "x2".
_ORDINAL = re.compile(
    r"[0-9]+(st|nd|rd|th)?|(?<=[a-z])[A-Z]\b|(?<![^\W\d_])(?i:[a-zα-ωа-я]|first|second|third|fourth|fifth"
    r"|last|left|middle|right|one|two|three|four|five|ii+|iv)(?![^\W\d_])"
)
# Numbers under these label rows, even where they do not count up.
_ROW_LABELS = {"", "id", "index", "no", "no.", "nr", "row", "case", "unnamed: 0"}


class Heading(NamedTuple):
    """The last line of words above the positions."""

    cells: list[str]
    line: str
    indent: int = 0  # the empty columns to the left of the positions


class Columns:
    """What `--columns` asks for: names, or numbers from 1 and spans such as 2-4 and 2-."""

    def __init__(self, text: str) -> None:
        self._names = [name.strip() for name in text.split(",")]
        spans = [_SPAN.fullmatch(name) for name in self._names]
        self._spans = [
            slice(int(span[1]) - 1, int(span[3]) if span[3] else None if span[2] else int(span[1]))
            for span in spans
            if span and all(spans)
        ]
        backwards = any(s.start < 0 or (s.stop or s.start + 1) <= s.start for s in self._spans)
        if backwards or not all(self._names) or len(set(self._names)) < len(self._names):
            raise ValueError(
                f"--columns takes different headings, or numbers from 1, such as a,b or 2,3 or 2-; "
                f"not {show(text)}"
            )

    @property
    def is_located(self) -> bool:
        """False while the line that has the named headings is still to come."""
        return bool(self._spans)

    def locate(self, cells: list[str], line: str) -> None:
        """Take the columns' places from a line, if it has all their names."""
        headings = [cell.casefold() for cell in cells]
        if headings[0] != "#":
            headings[0] = headings[0].lstrip("# ")
        wanted = [name.casefold() for name in self._names]
        if all(name in headings for name in wanted):
            if twice := [name for name in wanted if headings.count(name) > 1]:
                raise ValueError(f"two columns are headed {show(twice[0])}; use their numbers")
            if headings[0] == "#" and not re.search("[,;\t]", line):
                raise ValueError(
                    "'#' may head a column or open a comment; use the columns' numbers"
                )
            self._spans = [slice(at, at + 1) for at in map(headings.index, wanted)]

    def require_located(self) -> None:
        """Refuse a file that never had the headings."""
        if not self.is_located:
            raise ValueError(f"no line has the headings {listed(list(map(show, self._names)))}")

    def chosen(self, cells: list[str], *, above_positions: bool) -> list[str]:
        """The cells of those columns. A position may end before the last of them."""
        found = [cell for span in self._spans for cell in cells[span] or [""]]
        while found and not found[-1]:
            found.pop()
        if not found and not above_positions:
            raise ValueError(f"it has {counted(len(cells), 'cell')}, and none in those columns")
        return found


def check_columns(found: Positions, heading: Heading, shape: Shape, with_points: bool) -> None:
    """Refuse a file in which a column may hold something other than piles."""
    rows = found.positions
    width = max(map(len, rows), default=0)
    if width < 2:
        return
    names = _names(heading, width)
    if len(names) == width and names[0].lower() in _ROW_LABELS:
        doubt = "by its heading the first column numbers the rows"
    elif width == shape.piles:
        return
    else:
        doubt = _doubt(rows, names, with_points)
    if doubt:
        raise ValueError(
            f"line {found.lines[0]}: {doubt}; say which columns are the piles, by headings or "
            f"numbers, as in --columns {heading.indent + 2}-, or {heading.indent + 1}- for all"
        )


def _names(heading: Heading, width: int) -> list[str]:
    """The columns' headings, or none if the line is rather a title or a comment."""
    names = heading.cells[heading.indent :]
    if names and names[0] != "#":
        names[0] = names[0].lstrip("# ")
    if re.search("[,;\t]", heading.line):
        is_comment = heading.line.lstrip().startswith("# ") and len(names) != width
        return names if len(names) > 1 and not is_comment else []
    # Parted by spaces, words are headings only if they fit the columns.
    alike = len(set(map(_stem, names[1:]))) == 1
    if names[:1] == ["#"]:
        return names[len(names) > width :] if alike and len(names) - width in (0, 1) else []
    return names if len(names) == width or (len(names) == width - 1 and _is_alike(names)) else []


def _stem(name: str) -> str:
    return _ORDINAL.sub("", name).strip(" _-.").casefold() if name else "no heading"


def _is_alike(names: list[str]) -> bool:
    return len(names) > 1 and len(set(map(_stem, names))) == 1


def _is_another_letter(first: str, second: str) -> bool:
    """Whether a heading is a letter that the next does not go on from, as in Q,x but not a,b."""
    is_letter = re.fullmatch(r"[^\W\d_][0-9]*\.?", first)
    return bool(is_letter) and abs(ord(first[0]) - ord(second[:1] or " ")) > 1


def _numbers_rows(rows: list[Position], column: int) -> bool:
    """Whether a column counts up from 0 or 1; or, over three rows or more, from anywhere."""
    if any(len(row) <= column for row in rows):
        return False
    start = rows[0][column]
    in_step = all(row[column] == start + index for index, row in enumerate(rows))
    return in_step and (start <= 1 or len(rows) > 2)


def _is_question(heading: str) -> bool:
    """Whether a heading may stand for "question", even where the next goes on from it."""
    return heading.casefold().rstrip(".") == "q"


def _numbers_some_rows(rows: list[Position], heading: str) -> bool:
    """Whether the first column rises as row numbers do when some rows have been taken out."""
    numbers = [row[0] for row in rows]
    if _is_question(heading):
        return len(rows) > 1 and numbers == sorted(set(numbers))
    is_dense = len(rows) > 2 and numbers[0] <= 1 and numbers[-1] <= 2 * len(rows)
    return is_dense and numbers == sorted(set(numbers))


def _doubt(rows: list[Position], names: list[str], with_points: bool) -> str:
    """Why some column may not be a pile, or ""."""
    if with_points and _numbers_rows(rows, 0):
        return "the first column may number the rows"
    if not names:
        is_likely = len(rows) > 2 and _numbers_rows(rows, 0)
        return "the first column counts up, and may number the rows" * is_likely
    if _is_alike(names) and all(len(row) == len(names) + 1 for row in rows):
        return "the first column has no heading, and may number the rows" * _numbers_rows(rows, 0)
    stems = Counter(map(_stem, names))
    fits = len(names) == max(map(len, rows))
    for name in names:
        if name in VALUE_COLUMNS.values():
            return f"the column {show(name)} holds a table's answers"
    for column, name in enumerate(names if fits else names[:1]):
        place = f"the column {show(name)}" if column else "the first column"
        is_apart = stems[_stem(name)] == 1 or (not column and _is_another_letter(*names[:2]))
        is_apart |= not column and _is_question(name)
        rises = _numbers_rows(rows, column) or (not column and _numbers_some_rows(rows, name))
        if is_apart and rises:
            return f"{place} counts up, and may number the rows"
        if stems[_stem(name)] == 1 and fits and max(stems.values()) > 1:
            return f"{place} is headed unlike the piles beside it"
    return ""
