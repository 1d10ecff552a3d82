"""The export of Canvas's gradebook."""

import re
from functools import cached_property

from ...._base.text import listed
from ..layouts import Entry
from ..spreadsheet import Row, label
from .export import Export, Owners, matched, points_in

_COLUMN = re.compile(r"(?P<title>.*?) *\((?P<id>\d+)\)")
_NAMES = ("student", "lastname", "firstname")
# Canvas imports a file only if those of these that it has come first, in this order.
_FIRST = (*_NAMES, "id", "sis user id", "sis login id", "integration id", "root account", "section")


class Canvas(Export):
    """Its headings are like "Lab (55)", and a row below them has the points."""

    system = "canvas"
    own_identifier, place_of_identifier = ("id",), 1
    other_identifiers = ("sis user id", "sis login id", "integration id")

    @staticmethod
    def is_heading(labels: list[str]) -> bool:
        """Whether there are a student's name and ID. These are in English on every site."""
        return "id" in labels and bool({"student", "lastname"} & set(labels))

    def grade_columns(self) -> dict[int, set[str]]:
        """The assignments."""
        matches = enumerate(map(_COLUMN.fullmatch, self.sheet.labels))
        return {place: set(match.group(0, "title", "id")) for place, match in matches if match}

    def maximum(self, row: Row) -> str:
        """The column's Points Possible."""
        return self._points

    @cached_property
    def _points(self) -> str:
        for row in self.rows:
            if "points possible" in row.labels and (points := points_in(row(self.column))):
                return points
        raise ValueError(
            f'{self.sheet.path} does not say what "{self.sheet.heading(self.column)}" is out of, '
            'in a row "Points Possible"; export it again, and keep that row'
        )

    def order(self) -> list[int]:
        """The columns about the student, and then the rest, without any that is empty."""
        labels = self.sheet.labels
        first = [labels.index(name) for name in _FIRST if name in labels]
        if first == list(range(len(first))):
            return []
        rest = (at for at, name in enumerate(labels) if name or any(r(at) for r in self.rows))
        return list(dict.fromkeys([*first, *rest]))

    def owners(self, entries: list[Entry]) -> Owners:
        """Each row's own submission, or its group's."""
        if any(entry.student.startswith("anon_") for entry in entries):
            raise ValueError(
                f"this assignment is graded anonymously, and {self.sheet.path} does not say who "
                f"{entries[0].student} is; Canvas imports no grades for it meanwhile. Leave out "
                "--gradebook, or turn anonymous grading off and download both again"
            )
        ids = self.students(self.identifier)
        columns = [at for name in _NAMES if (at := self.sheet.column(name)) is not None]
        names = {row.number: "".join(map(row, columns)) for row in self.rows if row.number in ids}
        # A quiz's files run the name and the ID together, so a name's last digits look like the ID.
        both = {number: name + ids[number] for number, name in names.items()}
        owners = matched(both, entries, lambda e: [e.name + e.student] * bool(e.name), _letters)
        sure = {entry.key for found in owners.values() for entry in found}
        by_id = matched(ids, [entry for entry in entries if entry.key not in sure])
        # A group's files have its name, and the ID of one member.
        groups = {
            number: found
            for number, found in by_id.items()
            if found[0].name and sorted(_letters(found[0].name)) != sorted(_letters(names[number]))
        }
        return self._members(groups) | by_id | owners

    def _members(self, groups: Owners) -> Owners:
        """The rows of these groups' members, where a column names them."""
        members: Owners = {}
        for place, heading in enumerate(self.sheet.labels):
            if re.search(r"\b(group|team)s?\b", heading) and place not in self.grade_columns():
                cells = {row.number: label(row(place)) for row in self.rows}
                for number, found in groups.items():
                    if re.sub(r"\W", "", cells[number]) == label(found[0].name):
                        members |= {n: found for n, cell in cells.items() if cell == cells[number]}
        if alone := [found[0].name for number, found in groups.items() if number not in members]:
            self.notes.append(
                f"The work of {listed(alone)} is filled in for one student each, whose name is "
                "another. If it is a group's, the export does not say who the other members are: "
                'add a column "Group" to it with their groups\' names, and run the same command.'
            )
        return members


def _letters(name: str) -> str:
    """What every kind of Canvas's file names keeps of a name."""
    return re.sub("[^a-z0-9]", "", name.lower())
