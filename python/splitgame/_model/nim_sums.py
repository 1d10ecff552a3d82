"""Nim, normal and misère, to which heaps and sums of games are reduced."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import xor

from .._base.text import show


def nim_sum(values: Sequence[int]) -> int:
    """The XOR of the values."""
    return reduce(xor, values, 0)


def nim_value(sizes: Sequence[int], misere: bool) -> int:
    """The value of some nim heaps. Misère play turns the last bit round if none is above 1."""
    return nim_sum(sizes) ^ (misere and max(sizes, default=0) <= 1)


def cuts_to(sizes: Sequence[int], value: int, misere: bool) -> Iterator[tuple[int, int]]:
    """Each move of Nim that leaves a value: the index of its heap, and the size that stays."""
    change, large = nim_sum(sizes) ^ value, sum(size > 1 for size in sizes)
    for index, size in enumerate(sizes):
        rest = size ^ change
        rest ^= misere and rest <= 1 and large == (size > 1)
        if rest < size:
            yield index, rest


def nim_sum_reason(values: Sequence[int], subject: str) -> str:
    """Why the XOR of some values, which `subject` names, decides the game."""
    total = nim_sum(values)
    shown = " xor ".join([*map(show, values[:8]), *["..."] * (len(values) > 8)])
    ending = "so a move can make it 0" if total else "and every move changes that"
    return f"The nim-sum of {subject} is {shown} = {show(total)}, {ending}."
