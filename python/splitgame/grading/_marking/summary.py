"""How a class did: by task, by the mistakes that the checks named, and by who copied."""

import statistics
from collections import Counter
from collections.abc import Iterator

from ..._base.text import counted
from .copies import alike
from .marksheet import Marksheet

_MOST_CAUSES = 5


def summary(sheet: Marksheet) -> Iterator[str]:
    """A table of the tasks, the commonest likely causes, and the copies."""
    marked = [mark for mark in sheet.marks.values() if mark.score is not None]
    if not marked:
        return
    width = max(map(len, ["Task", *sheet.points]))
    yield ""
    yield f"{'Task':<{width}}  Mean  Out of  Passed"
    for name, points in sheet.points.items():
        tests = [test for mark in marked for test in mark.tests if test.name == name]
        mean = statistics.fmean([test.score for test in tests] or [0])
        passed = sum(test.status == "passed" for test in tests)
        yield f"{name:<{width}}  {mean:4.1f}  {points:6g}  {passed} of {len(marked)}"
    causes = Counter(
        cause for mark in marked for cause in {test.cause for test in mark.tests} if cause
    )
    if causes:
        yield ""
        yield "Commonest likely causes:"
    for cause in sorted(causes, key=lambda cause: (-causes[cause], cause))[:_MOST_CAUSES]:
        yield f"  {counted(causes[cause], 'student')}: {cause}"
    if copies := list(_copies(sheet)):
        yield ""
        yield "The same code, apart from names and comments (no mark is changed):"
        yield from copies
    yield ""


def _copies(sheet: Marksheet) -> Iterator[str]:
    def students(keys: list[str]) -> str:
        return ", ".join(sheet.entries[key].student for key in keys)

    if models := sorted(key for key, mark in sheet.marks.items() if mark.is_model):
        yield f"  As the model answer: {students(models)}"
    for keys in alike({key: m.likeness for key, m in sheet.marks.items() if not m.is_model}):
        # A team's members have the very same files, and one student's two entries are no copy.
        entries = [sheet.entries[key] for key in keys]
        works = {frozenset(entry.files.values()) for entry in entries}
        if len(works) > 1 and len({entry.student for entry in entries}) > 1:
            yield f"  As one another: {students(keys)}"
