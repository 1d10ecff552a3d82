"""Counting positions that play can reach, which is far quicker than solving them."""

import struct
from collections import deque

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._base.arguments import Position
from ..._base.settings import settings
from ..._base.work import Slice, spend
from ..._functions.programs import Program, new_solver

_LISTING = Slice(steps=10**8, max_bytes=2**30, max_positions=2**22, threads=1, kernel=0)
_FOLLOWED = 16  # of each position's new moves
# The count may list so many moves, and more for each new position. So one that fails has cost
# about as much as storing the positions that it found.
_FIRST_MOVES, _MOVES_A_POSITION = 10**6, 6
_MOVES_A_CALL = 200  # that cost as much as asking for a list
_STEPS_A_MOVE = 150
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def reaches_more_than(program: Program, start: Position, most: int) -> bool:
    """True only if more than `most` positions are in reach. False may mean that it cannot tell.

    A position marks one slot, by its hash. Two that share a slot only make the count too low.
    """
    bits = min(4 * most, settings.max_bytes // 2, 2**30).bit_length()
    marked = np.zeros(2**bits, np.bool_)
    lister = new_solver(program, _core.LISTING, False, (0,) * program.piles)
    waiting, count, allowance = deque([start]), 0, _FIRST_MOVES
    while waiting and count <= most and allowance > 0:
        status, numbers = _core.rules_list(lister, waiting.popleft(), _LISTING)
        if status != _core.DONE:
            return False
        packed = np.frombuffer(struct.pack(f"{len(numbers)}q", *numbers), np.uint64)
        moves = packed.reshape(-1, program.piles + 1)[:, :-1]  # each ends with a -1
        slots, places = np.unique(_hashes(moves) >> np.uint64(64 - bits), return_index=True)
        new = places[~marked[slots]]
        marked[slots] = True
        waiting.extend(map(tuple, moves[new[:_FOLLOWED]].tolist()))
        count += len(new)
        allowance += _MOVES_A_POSITION * len(new) - len(moves) - _MOVES_A_CALL
        spend(_STEPS_A_MOVE * (len(moves) + _MOVES_A_CALL))
    return count > most


def _hashes(positions: NDArray[np.uint64]) -> NDArray[np.uint64]:
    mixed = np.zeros(len(positions), np.uint64)
    for piles in positions.T:
        mixed = (mixed + piles) * _MIXER
        mixed ^= mixed >> np.uint64(29)
    return mixed * _MIXER
