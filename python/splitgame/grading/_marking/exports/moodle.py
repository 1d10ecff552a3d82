"""The grading worksheet of a Moodle assignment, in any language."""

import html
import itertools
import re

from ..layouts import Entry
from ..spreadsheet import Row, label, number_in
from .export import Export, Owners, matched

_PARTICIPANT = re.compile(r"\D*(\d+)")  # the word is in the site's language
# In English and German a column may have been moved. In other languages its place tells.
_GRADE = ("grade", "bewertung")
_MAXIMUM = ("maximum grade", "bestwertung")
_SCALE = ("scale", "skala")
_GROUP = ("group", "gruppe")


class Moodle(Export):
    """Its columns are the participant, names, status, group, marker, grade and maximum."""

    system = "moodle"
    own_identifier, place_of_identifier = ("identifier", "id"), 0
    other_identifiers = (
        *("id number", "username", "email address"),
        *("id-nummer", "anmeldename", "e-mail-adresse"),
    )

    @staticmethod
    def is_heading(labels: list[str]) -> bool:
        """Whether these are the headings in English or German."""
        return "identifier" in labels or {"id", "bewertung"} <= set(labels)

    def grade_columns(self) -> dict[int, set[str]]:
        """The grade, which comes before the maximum: a number that every row has."""
        if self.sheet.column(*_SCALE) is not None:
            raise ValueError(
                f"{self.sheet.path} takes grades on a scale; set the assignment to points"
            )
        if (known := self.sheet.column(*_GRADE)) is not None:
            return {known: set()}
        rows = self._participants()

        def is_maximum(place: int) -> bool:
            numbers = {number_in(row(place)) for row in rows}
            return len(numbers) == 1 and all(numbers)

        def holds_grades(place: int) -> bool:
            return all(not row(place) or number_in(row(place)) is not None for row in rows)

        return {
            place: set()
            for place in range(1, len(self.sheet.labels))
            if holds_grades(place) and is_maximum(place + 1) and not is_maximum(place + 2)
        }

    def named_columns(self) -> dict[int, set[str]]:
        """Any column, since the heading may be in any language."""
        return {place: {name} for place, name in enumerate(self.sheet.labels) if place or name}

    def maximum(self, row: Row) -> str:
        """The row's own."""
        place = self.sheet.column(*_MAXIMUM)
        if place is None and self.sheet.column(*_GRADE) is None:
            place = self.column + 1
        if place is None or not number_in(row(place)):
            raise ValueError(
                f"{self.sheet.path}: row {row.number} has no maximum grade for "
                f'"{self.sheet.heading(self.column)}"; set the assignment to points, and download '
                "the worksheet again"
            )
        return row(place)

    def students(self, column: int) -> dict[int, str]:
        """A participant goes by their number."""
        cells = super().students(column)
        if column != self.identifier:
            return cells
        return {n: match[1] for n, cell in cells.items() if (match := _PARTICIPANT.fullmatch(cell))}

    def owners(self, entries: list[Entry]) -> Owners:
        """Each row's own submission, or its group's."""
        rows, numbered = self._participants(), super().owners(entries)
        if (place := self._group_column(entries)) is None:
            self._check_names(rows, numbered)
            return numbered
        groups = {row.number: row(place) for row in rows}
        owners = matched(groups, entries, lambda entry: [entry.name], _file_form)
        spelt: dict[str, str] = {}
        for group in (groups[number] for number in owners):
            if (other := spelt.setdefault(_file_form(group), label(group))) != label(group):
                raise ValueError(
                    f"the groups {other!r} and {group!r} have one name in a download; rename one "
                    "of them, and download the submissions and the worksheet again"
                )
        # Before Moodle 4.1 each member had a copy, as "Group-Full Name" with their own number.
        # Work that was added by hand has no name, and is that participant's if no group's.
        teams = {entry.key for found in owners.values() for entry in found}
        for row in rows:
            found = numbered.get(row.number, [])
            start = _file_form(f"{row(place)}-")
            copies = [
                entry
                for entry in found
                if entry.key not in teams
                and any(_is_copy(entry, start, name) for name in self._names(row))
            ]
            if copies or not any(entry.name for entry in found):
                copies += [entry for entry in found if not entry.name]
            if copies:
                owners[row.number] = copies
        return owners

    def _names(self, row: Row) -> set[str]:
        """What a download may call a participant. An anonymous one is just "Participant"."""
        cells = (*row.cells, row(self.identifier).rstrip("0123456789 "))
        return {name for name in map(_file_form, cells) if any(map(str.isalpha, name))}

    def _participants(self) -> list[Row]:
        return [row for row in self.rows if _PARTICIPANT.fullmatch(row(self.identifier))]

    def _group_column(self, entries: list[Entry]) -> int | None:
        """Only the worksheet of a group assignment has one."""
        if self.sheet.column(*_GROUP) is not None or self.sheet.column(*_MAXIMUM) is not None:
            return self.sheet.column(*_GROUP)
        names = {_file_form(entry.name) for entry in entries} - {""}
        for place in (self.column - 1, self.column - 2):
            if place > 1 and any(_file_form(row(place)) in names for row in self.rows):
                return place
        return None

    def _check_names(self, rows: list[Row], owners: Owners) -> None:
        """Refuse numbers that are groups', since participants may happen to have the same."""
        named = [(row, entry) for row in rows for entry in owners.get(row.number, ()) if entry.name]
        strangers = [
            entry
            for row, entry in named
            if not any(f"-{_file_form(entry.name)}".endswith(f"-{n}") for n in self._names(row))
        ]
        if 2 * len(strangers) > len(named):
            raise ValueError(
                f"participant {strangers[0].student} of {self.sheet.path} is not called "
                f"{strangers[0].name}, as in the submissions; download this assignment's worksheet "
                'again, and for a group assignment keep its column "Group"'
            )


def heading_in_any_language(rows: list[Row]) -> Row | None:
    """The row above the first participant."""
    full = [row for row in rows if sum(map(bool, row.labels)) > 2]
    for above, row in itertools.pairwise(full):
        if _PARTICIPANT.fullmatch(row(0)) and not _PARTICIPANT.fullmatch(above(0)):
            return above
    return None


def _file_form(name: str) -> str:
    """What Moodle, and then any system's unzipping, keeps of a name in that of a file."""
    return re.sub(r"""amp;|[&<>"`|':\\/*?_\s]""", "", label(html.unescape(name)))


def _is_copy(entry: Entry, start: str, name: str) -> bool:
    """Whether work is named "Group-Full Name". The default group's name is not in a worksheet."""
    whole = _file_form(entry.name)
    return whole.endswith(start + name) if start == "-" else whole == start + name
