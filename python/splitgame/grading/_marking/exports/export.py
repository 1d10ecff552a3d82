"""What every system's gradebook has: a row for each student, and a column to fill."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import ClassVar

from ...._base.text import listed, show
from ..layouts import Entry
from ..spreadsheet import Row, Spreadsheet, identifier, label, number_in

Owners = dict[int, list[Entry]]  # the submissions of each row, by its number


class Export(ABC):
    """A gradebook, and the one of its columns that takes the marks."""

    system: ClassVar[str]
    own_identifier: ClassVar[tuple[str, ...]]  # the headings of what its own download has
    place_of_identifier: ClassVar[int]  # in a language that we do not know
    other_identifiers: ClassVar[tuple[str, ...]]

    def __init__(self, sheet: Spreadsheet, column: str | None) -> None:
        self.sheet = sheet
        self.notes: list[str] = []  # for the instructor
        own = sheet.column(*self.own_identifier)
        self.identifier = self.place_of_identifier if own is None else own
        self.rows = [row for row in sheet.rows if any(row.labels) and row.labels != sheet.labels]
        self.column = self._find_column(column)

    @staticmethod
    @abstractmethod
    def is_heading(labels: list[str]) -> bool:
        """Whether these are the system's headings."""

    @abstractmethod
    def grade_columns(self) -> dict[int, set[str]]:
        """The columns of grades, each with the labels by which `--column` may name it."""

    @abstractmethod
    def maximum(self, row: Row) -> str:
        """What a row's grade is out of, as a number with the site's decimal mark."""

    def named_columns(self) -> dict[int, set[str]]:
        """The columns that `--column` may name."""
        return self.grade_columns()

    def students(self, column: int) -> dict[int, str]:
        """What a column calls the student of each row, by the row's number."""
        return {row.number: identifier(row(column)) for row in self.rows if row(column)}

    def owners(self, entries: list[Entry]) -> Owners:
        """Whose each row is, among the submissions of this system's own download."""
        return matched(self.students(self.identifier), entries)

    def order(self) -> list[int]:
        """The columns in the order that the system takes back; [] to leave them as they are."""
        return []

    def _find_column(self, name: str | None) -> int:
        found = usual = list(self.grade_columns())
        if name is not None:
            found = [at for at, names in self.named_columns().items() if label(name) in names]
        if len(found) != 1:
            places = found or usual or range(len(self.sheet.labels))
            choices = [f'"{self.sheet.heading(place)}"' for place in places]
            raise ValueError(
                f"{self.sheet.path} has {'several columns' if found else 'no column'} "
                f"{'of grades' if name is None else f'for {show(name)}'}; "
                f"choose with --column among {listed(choices)}"
            )
        return found[0]


def matched(
    cells: dict[int, str],
    entries: list[Entry],
    names: Callable[[Entry], Iterable[str]] = lambda entry: (entry.student, entry.email),
    form: Callable[[str], str] = label,
) -> Owners:
    """The rows whose cell is one of a submission's names, when both are put in one form."""
    named = defaultdict(list)
    for entry in entries:
        for name in set(map(form, names(entry))) - {""}:
            named[name].append(entry)
    return {number: named[form(cell)] for number, cell in cells.items() if form(cell) in named}


def points_in(text: str) -> str:
    """A maximum without the marks that part its thousands; "" if it is no number."""
    if re.fullmatch(r"\d{1,3}\.\d{3}", text):
        raise ValueError(
            f"in the gradebook's maximum {text}, '.' may mark decimals or thousands; remove it"
        )
    text = re.sub(r"(?<=\d)([,\s'’](?=\d{3}\b)|\.(?=\d{3}[.,]))", "", text)
    return "" if number_in(text) is None else text
