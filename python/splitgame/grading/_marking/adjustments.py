"""Reads the file of `--adjust`: the marks that an instructor sets by hand, and why."""

import re
from collections import defaultdict
from pathlib import Path

from ..._base.text import listed, show
from .layouts import Entry
from .record import Adjustment
from .spreadsheet import Row, Spreadsheet, identifier, label, number_in

_HEADINGS = ("student", "score", "reason")


def read_adjustments(path: Path, entries: list[Entry]) -> dict[str, Adjustment]:
    """The adjustment of each student whom the file names, by what the marks call them."""
    sheet = Spreadsheet(path, _heading, f"has no row with the headings {listed(_HEADINGS)}")
    if twice := [name for name in _HEADINGS if sheet.labels.count(name) > 1]:
        raise ValueError(f"{path} has two columns headed {twice[0]}")
    columns, students = list(map(sheet.labels.index, _HEADINGS)), _Students(entries)
    adjustments: dict[str, Adjustment] = {}
    for row in sheet.rows:
        who, score, reason = map(row, columns)
        if not (who or score or reason) or row.labels == sheet.labels:
            continue
        try:
            if (student := students.named(who)) in adjustments:
                raise ValueError(f"{student} is adjusted in an earlier row too")
            if (number := number_in(score)) is None:
                raise ValueError(f"the score is the whole new mark, such as 7.5; not {show(score)}")
            if reason.isdigit() and sheet.delimiter == ",":
                raise ValueError(f"{score},{reason} may be one number; write its comma as a point")
        except ValueError as error:
            raise ValueError(f"{path}: row {row.number}: {error}") from None
        adjustments[student] = Adjustment(number, " ".join(reason.split()))
    return adjustments


def _heading(rows: list[Row]) -> Row | None:
    return next((row for row in rows if set(_HEADINGS) <= set(row.labels)), None)


class _Students:
    """The class, by each way to name a student, from the surest down."""

    def __init__(self, entries: list[Entry]) -> None:
        self._example = entries[0].student
        self._named: list[dict[str, set[str]]] = [defaultdict(set) for _ in range(3)]
        for entry in entries:
            self._named[0][entry.student].add(entry.student)
            for name in filter(None, (entry.student, entry.email, entry.name)):
                self._named[1][label(name)].add(entry.student)
            self._named[2][_as_number(entry.student)].add(entry.student)

    def named(self, cell: str) -> str:
        """The one student whom a cell names."""
        text = re.sub(r"""^'|^="(.*)"$""", r"\1", cell)  # the ways to keep it text in Excel
        spellings = (cell, label(text), _as_number(identifier(text)))
        for named, spelling in zip(self._named, spellings, strict=True):
            if found := sorted(named.get(spelling, ())):
                if len(found) > 1:
                    raise ValueError(f"{show(cell)} may be {listed(found, 'or')}")
                return found[0]
        raise ValueError(
            f"there is no submission of {show(cell)}; name students as the marks do, such as "
            f"{self._example}"
        )


def _as_number(text: str) -> str:
    """What is left of digits that a spreadsheet took for a number."""
    if re.fullmatch(r"\d+|\d{1,3}([,.\s'’]\d{3})+", text):
        return re.sub(r"\D", "", text).lstrip("0") or "0"
    return text
