"""An explanation, as lines of prose."""

from .prose import Prose


class Explanation(Prose):
    """What `explain` returns. Print it, or leave it as the last line of a notebook cell."""

    __slots__ = ("_text",)

    def __init__(self, lines: list[str]) -> None:
        self._text = lines

    def _lines(self) -> list[str]:
        return self._text
