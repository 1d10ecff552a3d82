"""Reads a CSV file however a spreadsheet saved it, and keeps the text of each row."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..._base.decoding import decoded

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NUMBER = re.compile(r"\d+([.,]\d*)?|[.,]\d+")


@dataclass(frozen=True)
class Row:
    """A row, and the text that it was read from."""

    number: int  # from 1, as a spreadsheet shows it
    cells: list[str]
    text: str

    def __call__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    @property
    def labels(self) -> list[str]:
        """Its cells, in the form in which names are compared."""
        return list(map(label, self.cells))

    def written(self) -> tuple[list[str], str]:
        """Each cell with the quotes that it has in the file, and the line's ending."""
        body = self.text.rstrip("\r\n")
        cells, start = [], 0
        for cell in self.cells:
            size = len(cell) + (cell.count('"') + 2 if body.startswith('"', start) else 0)
            cells.append(body[start : start + size])
            start += size + 1
        return cells, self.text[len(body) :]


class Spreadsheet:
    """The headings of a file, and the rows below them.

    Args:
        path: the file.
        find_heading: picks the row of headings, if the delimiter that is tried gives one.
        fault: what to say of the file if none does.
    """

    def __init__(
        self, path: Path, find_heading: Callable[[list[Row]], Row | None], fault: str
    ) -> None:
        self.path, data = path, path.read_bytes()
        if data.startswith(_WORKBOOKS):
            raise ValueError(f"{path} is a workbook, not text; save it as CSV")
        if "\0" in (text := decoded(data)):
            raise ValueError(
                f"{path} is not plain text, or is UTF-16 with no byte-order mark; save it as UTF-8"
            )
        self.has_mark = data[:1] in (b"\xef", b"\xff", b"\xfe")
        for self.delimiter in ",;\t":
            rows: list[Row] = []
            try:
                rows.extend(_rows(text, self.delimiter))
            except csv.Error as error:
                if find_heading(rows):
                    fault = f"is damaged: row {len(rows) + 1} cannot be read: {error}"
                continue
            if heading := find_heading(rows):
                self.heading, self.rows = heading, rows[heading.number :]
                break
        else:
            raise ValueError(f"{path} {fault}")
        self.labels = self.heading.labels
        for row in self.rows:
            if any(row.labels[len(self.labels) :]):
                raise ValueError(
                    f"{path}: row {row.number} has more cells than there are headings; "
                    f"a cell that holds {self.delimiter!r} needs quotes round it"
                )

    def column(self, *names: str) -> int | None:
        """The place of the first of these headings that is there."""
        return next((self.labels.index(name) for name in names if name in self.labels), None)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    lines = list(io.StringIO(text, newline=""))
    reader, start = csv.reader(lines, delimiter=delimiter, strict=True), 0
    for number, cells in enumerate(reader, 1):
        yield Row(number, cells, "".join(lines[start : reader.line_num]))
        start = reader.line_num


def label(text: str) -> str:
    """A heading or a name, without differences of case, spacing or Unicode's forms."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\ufeff", "").split())


def identifier(cell: str) -> str:
    """A student's identifier, without the decimals that a number may have been given."""
    return re.sub(r"^(\d+)[.,]00?$", r"\1", cell)


def number_in(cell: str) -> float | None:
    """The number, 0 or more, that a cell holds with either decimal mark."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
