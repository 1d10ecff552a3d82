"""One line of a file of positions: its cells, their numbers, and whether it is a heading."""

import csv
import re

from ..._base.text import from_digits, show

NUMBER = re.compile(r"([+-]?)([0-9]+)(?:([.,])([0-9]*))?")
_WORD = r"[^\W\d_]{3,}"
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]|\{(.*)\}")
# A spreadsheet's errors in any language, such as #REF!, #N/A and #NV. #TODO! has that shape too.
_ERROR = re.compile(r"#[¡¿]?[^\Wa-z]+(/0)?[!?]|#[^\Wa-z]/[^\Wa-z]|#NV|Err:\d+")
_REMARK = re.compile(r"#(TODO|FIXME|NOTE|NB|XXX|WARNING|IMPORTANT|CHECK|HINT|EASY|HARD|WHY)[!?]")
_MISSING = {"nan", "na", "n/a", "<na>", "inf", "infinity", "none", "null", "true", "false"}
_SPREADSHEET_DIGITS = 15


def cells_of(line: str, *, nested: bool = False) -> list[str]:
    """The cells of a line, which the first kind of separator that it holds divides."""
    line = line.strip(" \xa0\ufeff\x1a")
    if inside := _BRACKETED.fullmatch(line.rstrip(",;\t ")):
        line = inside[inside.lastindex or 0]
    outside_quotes = re.sub(r'"[^"]*"', "", line)
    separator = next((s for s in ";\t," if s in outside_quotes), " ")
    if '"' in line:
        try:
            cells = next(
                csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
            )
        except csv.Error:
            cells = [line]
    else:
        cells = line.split(None if separator == " " else separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    # A spreadsheet that holds each whole position in one cell: "(8, 1)", or 8 1 and a separator.
    whole = len(cells) == 1 and cells[0] != line and not NUMBER.fullmatch(cells[0])
    return cells_of(cells[0], nested=True) if whole and not nested else cells


def pile_in(cell: str) -> int:
    """The whole number in a cell, unless it might have been meant for another."""
    match = NUMBER.fullmatch(cell)
    if not match:
        if re.fullmatch(r"[0-9.,]+[eE][+-]?[0-9]+", cell):
            raise ValueError(f"{show(cell)} may have been rounded; write out all its digits")
        raise ValueError(f"{show(cell)} is not a whole number" if cell else "a cell is empty")
    sign, whole, point, fraction = match.groups("")
    if len(fraction) == 3 and len(whole) <= 3:
        raise ValueError(f"in {show(cell)}, {point!r} may mark decimals or thousands; remove it")
    if fraction.strip("0"):
        raise ValueError(f"{show(cell)} is not a whole number")
    if point and len(whole) > _SPREADSHEET_DIGITS:
        raise ValueError(f"{show(cell)} may have been rounded; write it with no {point!r}")
    if len(whole) == 3 and whole[0] == "0":
        raise ValueError(f"{show(cell)} may be the end of a number like 1,000; write plain digits")
    return from_digits(sign + whole)


def is_comment(line: str, cells: list[str]) -> bool:
    """Whether a line opens with a # that is no spreadsheet's, or fences a block of Markdown."""
    if _REMARK.fullmatch(cells[0]):
        return True
    return line.lstrip().startswith(("#", "```")) and not lacks_numbers(cells[:1])


def lacks_numbers(cells: list[str]) -> bool:
    """Whether a row holds what a program writes where it has no number."""
    missing = all(cell.lower() in _MISSING for cell in cells if cell)
    return any(map(_ERROR.fullmatch, cells)) or (missing and any(cells))


def is_heading(cells: list[str], above: list[str]) -> bool:
    """Whether a line above the positions is words, rather than a position with a slip in it."""
    if lacks_numbers(cells):
        return False
    text = " ".join(cells).strip()
    if not any(re.fullmatch(r"[-+0-9.,eE()\[\] ]*[0-9][)\] ]*", cell) for cell in cells):
        if re.match(r"\W*\d", text):  # "1st pile" is words, and "8x1" is not
            return bool(re.search(_WORD, text))
        return True
    # With a number in it, it must open like a title, as "Week 3" does, and not fill a table's row.
    word = re.match(_WORD, text)
    if not word or word[0][0].islower() or word[0].lower() in _MISSING:
        return False
    return len(cells) != len(above) or any(map(NUMBER.fullmatch, above))
