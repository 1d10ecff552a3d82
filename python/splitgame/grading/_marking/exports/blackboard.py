"""The download of Blackboard's Grade Center."""

import re

from ..spreadsheet import Row
from .export import Export, points_in

_COLUMN = re.compile(r"(?P<title>.*?) *(\[[^\[:]*:(?P<points>[^\[]*)\])? *\|(?P<id>\d+)")


class Blackboard(Export):
    """Its headings are like "Lab [Total Pts: 10 Score] |55"."""

    system = "blackboard"
    own_identifier, place_of_identifier = ("username",), 2
    other_identifiers = ("student id",)

    @staticmethod
    def is_heading(labels: list[str]) -> bool:
        """Whether a column has Blackboard's number."""
        return any(map(_COLUMN.fullmatch, labels))

    def grade_columns(self) -> dict[int, set[str]]:
        """All but the totals that Blackboard works out itself, whose points are "up to" some."""
        matches = enumerate(map(_COLUMN.fullmatch, self.sheet.labels))
        return {
            place: set(match.group(0, "title", "id"))
            for place, match in matches
            if match and "up to" not in (match["points"] or "")
        }

    def maximum(self, row: Row) -> str:
        """The points in the heading."""
        match = _COLUMN.fullmatch(self.sheet.labels[self.column])
        number = re.search(r"\d([\d.,\s'’]*\d)?", (match and match["points"]) or "")
        if points := number and points_in(number[0]):
            return points
        raise ValueError(
            f'{self.sheet.path} does not say what "{self.sheet.heading(self.column)}" is out of, '
            "as [Total Pts: 10] would; download it again"
        )
