"""Extending a recurrence while watching for a period that the core can prove."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from .. import _core
from .._base.progress import Progress
from .._base.work import Budget, run


class Proof(NamedTuple):
    """A proved period, and the largest size that its proof relies on."""

    preperiod: int
    period: int
    through: int

    @property
    def end(self) -> int:
        """The size just past the first whole period."""
        return self.preperiod + self.period

    def reduce(self, size: int) -> int:
        """The size below `end` that plays like `size`."""
        return size if size < self.end else self.preperiod + (size - self.preperiod) % self.period


class PeriodWatch:
    """What is known about one period. Its owner holds a lock around each use.

    `advance(count, budget)` solves the sizes below `count`, and `prove` is the core's function for
    them, short of its arguments from `count` on. A proof takes linear time, and is tried each time
    that the sequence has grown by a quarter.
    """

    def __init__(self, what: str) -> None:
        self.proof: Proof | None = None
        self._what = what
        self._tried = 0

    def extend(
        self,
        size: int,
        advance: Callable[[int, Budget | None], None],
        prove: Callable[..., tuple[int, int]],
        *,
        budget: Budget | None = None,
        to_the_last: bool = False,
    ) -> Proof | None:
        """Solve through `size`, or until a period is proved.

        With `to_the_last`, the result is a proof exactly if the sizes through `size` give one.
        """
        with Progress(self._what, size + 1) as progress:
            count = 0
            while self.proof is None and count <= size:
                due = max(64, self._tried + self._tried // 4)
                count = min(due, size + 1)
                advance(count, budget)
                if count == due or (to_the_last and count > self._tried):
                    state = bytearray(_core.PROOF_BYTES)
                    run(partial(prove, count, state), "the proof", budget=budget)
                    found = Proof(**_core.proof_read(state))
                    self.proof, self._tried = found if found.period else None, count
                progress.update(count)
        if to_the_last and self.proof and self.proof.through > size:
            return None
        return self.proof
