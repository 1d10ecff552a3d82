"""Runs an adapter: an instructor's function that calls a submission for a check.

The adapter runs here, under no ban and with no count. What the check asks (the limits, the typing,
the count of steps, the cold caches) goes to the calls that it makes of the submission.
"""

import collections
import contextlib
from collections.abc import Callable
from typing import Any

from ..._base.text import show
from ._inside.caches import refill
from ._inside.calls import run_batch
from ._inside.guard import current_guard
from ._inside.messages import Batch, Call, Outcome, Relayed, StepCount
from .feedback import SetupError
from .submission import ChildRunner, current_relay


class Adapter:
    """An adapter under one check."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.runners: dict[str, ChildRunner] = {}  # of the functions that it has called
        self._function = function

    def run(self, batch: Batch) -> list[Outcome]:
        """The outcome of each call, up to the one at which the batch ends."""
        run = _AdaptedBatch(self._function, batch, self.runners)
        own = batch._replace(allow_solver=True, step_budget=0, stand_ins=())
        token = current_relay.set(run.relay)
        try:
            run_batch(run.call_adapter, own, run.take)
        finally:
            current_relay.reset(token)
        if run.error and (isinstance(run.error, SetupError) or not self.runners):
            raise run.error  # nothing of the student's has run, so this is the instructor's
        return run.outcomes


class _AdaptedBatch:
    """One batch. It merges each call of the adapter with the calls that that made."""

    def __init__(
        self, function: Callable[..., Any], batch: Batch, runners: dict[str, ChildRunner]
    ) -> None:
        self.outcomes: list[Outcome] = []
        self.error: Exception | None = None
        self._function, self._batch, self._runners = function, batch, runners
        self._inner: list[Outcome] = []
        self._has_relayed = False

    def call_adapter(self, *arguments: Any, **keywords: Any) -> Any:
        try:
            return self._function(*arguments, **keywords)
        except Exception as error:
            self.error = error
            raise

    def relay(self, runner: ChildRunner, call: Call, arguments: tuple[Any, ...]) -> Any:
        batch, guard = self._batch, current_guard.get()
        self._runners[runner.name] = runner
        typed = batch.calls[len(self.outcomes)].typed
        typed = typed and typed[sum(each.typed for each in self._inner) :]
        with guard.off_duty() if guard else contextlib.nullcontext():
            host = runner.host()
            calls = [call._replace(typed=typed)]
            once = batch._replace(calls=calls, seed=next(host.seeds), wants_values=True)
            outcome = host.run(runner.name, once, joined=self._has_relayed)[-1]
            self._has_relayed = True
            if outcome.fault == "changed":  # as if the function ran here
                for argument, after in zip(arguments, outcome.changed, strict=True):
                    if isinstance(argument, list | dict):
                        refill(argument, after)
                outcome = outcome._replace(fault=None, changed=())
            relayed = Relayed(name=runner.name, call=call, value=outcome.value)
            self._inner.append(outcome._replace(relayed=relayed))
            return runner.result(call, outcome, batch.timeout)

    def take(self, own: Outcome) -> Outcome:
        inner, self._inner = self._inner, []
        last = inner[-1] if inner else None
        if last and last.fault and own.fault:
            own = last
        elif last and own.fault == "error":
            # An error that the student's answer causes is the student's.
            detail = f"gave {show(last.value)}, which the test cannot use ({own.detail})"
            own = last._replace(fault="status", detail=detail)
        elif len(inner) == 1 and not own.fault:
            own = own._replace(relayed=inner[0].relayed)
        self.outcomes.append(
            own._replace(
                printed="".join(each.printed for each in inner),
                seconds=sum(each.seconds for each in inner),
                by_chance=any(each.by_chance for each in inner),
                typed=sum(each.typed for each in inner),
                turns=tuple(turn for each in inner for turn in each.turns) or own.turns,
                steps=_sum_of([each.steps for each in inner if each.steps]),
            )
        )
        return self.outcomes[-1]


def _sum_of(counts: list[StepCount]) -> StepCount | None:
    repeated = collections.Counter[int]()
    for steps in counts:
        repeated.update(steps.repeated)
    return (
        StepCount(total=sum(each.total for each in counts), repeated=repeated) if counts else None
    )
