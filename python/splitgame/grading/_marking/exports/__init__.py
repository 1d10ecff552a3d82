"""The gradebooks that course systems export. Each has a module."""

from pathlib import Path

from ..spreadsheet import Row, Spreadsheet
from .blackboard import Blackboard
from .canvas import Canvas
from .export import Export
from .moodle import Moodle, heading_in_any_language

__all__ = ["SYSTEMS", "Export", "read_export"]

SYSTEMS: dict[str, type[Export]] = {kind.system: kind for kind in (Canvas, Blackboard, Moodle)}
_FAULT = (
    "is not a gradebook as exported to CSV: no row has the headings of Canvas, of Moodle's "
    "grading worksheet or of Blackboard"
)


def read_export(path: Path, layout: str, column: str | None) -> Export:
    """A gradebook, with the column that is named, or else its only column of grades."""

    def find_heading(rows: list[Row]) -> Row | None:
        known = next((row for row in rows if _kind(row)), None)
        return known or (heading_in_any_language(rows) if layout == "moodle" else None)

    sheet = Spreadsheet(path, find_heading, _FAULT)
    kind = _kind(sheet.heading) or Moodle
    if layout in SYSTEMS and layout != kind.system:
        raise ValueError(f"{path} is from {kind.system}, but the submissions are from {layout}")
    return kind(sheet, column)


def _kind(row: Row) -> type[Export] | None:
    labels = row.labels
    return next((k for k in SYSTEMS.values() if len(labels) > 1 and k.is_heading(labels)), None)
