"""Makes calls of a student's function, and says what became of each."""

import contextlib
import copy
from collections.abc import Callable, Iterator
from typing import Any

from .chance import Chance
from .console import Console, without_pauses
from .guard import Guard
from .messages import Batch, Call, Fault, Outcome, Splits, Strategy
from .meter import METER
from .origin import error_text, place_of_error
from .reach import Reach
from .strategies import Referee, allowed_by
from .values import is_own_table, plain


def run_batch(
    function: Callable[..., Any], batch: Batch, take: Callable[[Outcome], Outcome | None]
) -> None:
    """Make the calls, and give each outcome to `take`, which may return one to go by instead."""
    caller = _Caller(function, batch)
    with caller.ready():
        for call in batch.calls:
            outcome = caller.call(call)
            if batch.ends_at(take(outcome) or outcome):
                return


class _Caller:
    """What the calls of one batch share."""

    def __init__(self, function: Callable[..., Any], batch: Batch) -> None:
        self._function, self._batch = function, batch
        self._reach = Reach(function)
        self._guard = Guard(batch.allowed_seconds(), allow_solver=batch.allow_solver)
        self._console = Console(self._guard)
        self._chance = Chance(self._reach, batch.seed)
        self._referee = Referee(batch.seed)

    @contextlib.contextmanager
    def ready(self) -> Iterator[None]:
        batch, reach = self._batch, self._reach
        with (
            self._guard.on_duty(),
            self._console.attached(),
            without_pauses(reach),
            self._chance.seeded(),
            self._referee.standing_in(batch.stand_ins, reach),
            METER.watching(self._guard, reach) if batch.step_budget else contextlib.nullcontext(),
        ):
            yield

    def call(self, call: Call) -> Outcome:
        guard, console, batch = self._guard, self._console, self._batch
        console.begin(call.typed)
        self._referee.turns.clear()
        arguments = tuple(a if type(a) is int else self._own_copy(a) for a in call.arguments)

        def work() -> Any:
            if batch.step_budget:
                METER.begin(batch.step_budget, self._function)
            value = self._function(*arguments, **(call.keywords or {}))
            # These two may leave their work until they are read.
            if batch.wants_values or isinstance(value, Iterator) or is_own_table(value):
                value = plain(value, call.longest)
            return value if batch.wants_values or value is None else True

        value, detail, where = None, "", ""
        fault: Fault | None = None
        try:
            value = guard.run(work)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            fault, detail, where = _fault_of(error), error_text(error), place_of_error(error)
        if guard.fault:
            fault, detail, where = guard.fault, guard.detail, guard.where
        changed = () if fault or arguments == call.arguments else _changed(call, arguments)
        return Outcome(
            value=value,
            fault="changed" if changed else fault,
            detail=detail,
            where=where,
            printed=console.printed,
            seconds=guard.seconds,
            by_chance=self._chance.was_used(),
            typed=console.lines_read,
            turns=tuple(self._referee.turns),
            steps=METER.reading() if batch.step_budget else None,
            changed=changed,
        )

    def _own_copy(self, argument: object) -> Any:
        if isinstance(argument, Strategy):
            return self._referee.live(argument)
        return allowed_by(argument) if isinstance(argument, Splits) else copy.deepcopy(argument)


def _changed(call: Call, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """The arguments as a call left them, if that is not as they were."""
    pairs = zip(call.arguments, arguments, strict=True)
    after = tuple(old if isinstance(old, Strategy | Splits) else plain(new) for old, new in pairs)
    return () if after == call.arguments else after


def _fault_of(error: BaseException) -> Fault:
    if isinstance(error, SystemExit):
        return "exit"
    return "memory" if isinstance(error, MemoryError) else "error"
