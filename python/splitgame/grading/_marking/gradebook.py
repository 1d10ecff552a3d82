"""Matches a class with its gradebook, and fills in one column."""

import contextlib
from pathlib import Path

from ..._base.text import counted
from .download import Download
from .exports import read_export
from .exports.export import Owners, matched
from .files import write_whole
from .marksheet import Marksheet
from .spreadsheet import Row, label, number_in

_KEPT = {"ex": "being excused", "n/a": "not being open to grading"}  # as Canvas writes them
_NO_GRADE = ("", "-", "needs grading", "in progress")


class Gradebook:
    """An export, read and matched with the class before anything is marked."""

    def __init__(self, path: Path, column: str | None, download: Download) -> None:
        if download.layout == "brightspace":
            raise ValueError(
                "Brightspace's download names students by a number that no gradebook has, so "
                "leave out --gradebook; the marks have their names"
            )
        self._export = export = read_export(path, download.layout, column)
        self._students, self._owners = self._match(download)
        self._rows = [row for row in export.rows if row.number in self._students]
        self._maxima = {r.number: export.maximum(r) for r in self._rows if r.number in self._owners}

    def fill(self, sheet: Marksheet) -> list[str]:
        """Write the filled copy, and return what an instructor should know of it."""
        export, values, scales = self._export, {}, set()
        remarks: dict[str, list[str]] = {}
        for row in self._rows:
            entries, old = self._owners.get(row.number, []), label(row(export.column))
            score = sheet.score(entries[0].key) if entries else None
            if not entries:
                remark = "In the gradebook only"
            elif entries[1:] and any(e.student not in sheet.adjustments for e in entries):
                remark = "Not filled in, having several submissions"
            elif score is None:
                remark = "Not filled in, having no mark"
            elif old in _KEPT:
                remark = f"Not filled in, {_KEPT[old]}"
            else:
                maximum = self._maxima[row.number]
                scales.add(worth := number_in(maximum) or sheet.out_of)  # extra credit is out of 0
                value = f"{round(score * worth / sheet.out_of, 2):g}"
                values[row.number] = value.replace(".", ",") if "," in maximum else value
                is_replaced = old not in _NO_GRADE and number_in(old) != float(value)
                remark = "An earlier grade is replaced" if is_replaced else ""
            remarks.setdefault(remark, []).append(self._students[row.number])
        placed = {entry.key for entries in self._owners.values() for entry in entries}
        absent = [entry for key, entry in sheet.entries.items() if key not in placed]
        remarks["In the submissions only"] = [
            f"{entry.student} ({entry.name})" if entry.name else entry.student for entry in absent
        ]
        write_whole(sheet.filled_gradebook, self._content(values))
        heading, count = export.sheet.heading(export.column), counted(len(values), "mark")
        return [
            f'{sheet.filled_gradebook} has {count} under "{heading}", ready to import.',
            *(f"They are scaled from {sheet.out_of:g} to {n:g}." for n in scales - {sheet.out_of}),
            *(f"{remark}: {', '.join(who)}" for remark, who in remarks.items() if remark and who),
            *_lost_zeros([e.student for e in absent], remarks.get("In the gradebook only", [])),
            *export.notes,
        ]

    def _match(self, download: Download) -> tuple[dict[int, str], Owners]:
        """The student and the submissions of each row, by the column that names most of them."""
        export, entries = self._export, download.entries
        own = export.students(export.identifier)
        if download.layout == export.system:
            readings = [(own, export.owners(entries))]
        else:
            places = map(export.sheet.column, export.other_identifiers)
            columns = [own, *(export.students(place) for place in places if place is not None)]
            readings = [(students, matched(students, entries)) for students in columns]
        students, owners = max(readings, key=lambda reading: len(reading[1]))
        if not owners:
            everyone = [who for each, _ in readings for who in each.values()]
            submitted, path = [entry.student for entry in entries], export.sheet.path
            theirs = f"names students such as {everyone[0]}" if everyone else "has no students"
            cause = f"no student of the submissions, such as {submitted[0]}, is in {path}"
            raise ValueError(
                " ".join([f"{cause}, which {theirs}.", *_lost_zeros(submitted, everyone)])
            )
        return students, owners

    def _content(self, values: dict[int, str]) -> bytes:
        """The export from its headings on, with some cells replaced and the others as written."""
        source, column, order = self._export.sheet, self._export.column, self._export.order()

        def line(row: Row) -> str:
            cells, ending = row.written()
            if (value := values.get(row.number)) is not None:
                cells += [""] * (column + 1 - len(cells))
                is_quoted = cells[column].startswith('"') or source.delimiter in value
                cells[column] = f'"{value}"' if is_quoted else value
            if order and cells:
                cells = [cells[place] if place < len(cells) else "" for place in order]
            return source.delimiter.join(cells) + ending

        # All three systems import UTF-8, whatever a spreadsheet has saved in between.
        text = "".join(map(line, [source.heading, *source.rows]))
        return text.encode("utf-8-sig" if source.has_mark else "utf-8")


def canvas_users(path: Path | None, column: str | None) -> set[str]:
    """The IDs in a gradebook, if it is Canvas's."""
    if path:
        with contextlib.suppress(ValueError):  # `Gradebook` says why, once the layout is known
            export = read_export(path, "canvas", column)
            return set(export.students(export.identifier).values())
    return set()


def _lost_zeros(submitted: list[str], in_gradebook: list[str]) -> list[str]:
    """A warning, if an identifier is on both sides but for its zeros. It may be someone else's."""
    bare = {who.lstrip("0"): who for who in in_gradebook}
    return [
        f"{who} is not taken for {bare[who.lstrip('0')]}. Excel drops such zeros when it saves a "
        "file: export the gradebook again, and pass it unopened."
        for who in submitted
        if who.lstrip("0") in bare
    ][:1]
