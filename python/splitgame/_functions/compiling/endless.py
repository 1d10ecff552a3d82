"""Loops with no count, which may never end. The core stops one that goes on for seconds."""

from typing import assert_never

from ..algebra import children, parts_of
from ..form import Block, Fail, Final, For, Gather, If, Statement, Yield
from ..substitution import guarded
from ..walking import expressions_in, looped, statements_in


def endless_loops(block: Block) -> list[For]:
    """The loops among some statements that have no count."""
    loops = [step for step in statements_in(block) if isinstance(step, For)]
    return [step for step in loops if step.loop.count is None]


def _yields(block: Block) -> bool:
    return any(isinstance(step, Yield | Gather) for step in statements_in(block))


def run_once(block: Block) -> Block:
    """The same moves, without the empty copy of a loop that is also run for its moves or its value.

    The form has that copy only to say that the loop must end.
    """
    loops = endless_loops(block)
    if not loops:
        return block
    places = {step.place for step in loops if _yields(step.body)}
    waiting = list({x for x in expressions_in(block) if x.delicate})
    for x in waiting:
        parts = parts_of(x.loop) if isinstance(x, Final) else children(x)
        waiting += {part for part in parts if part.delicate}.difference(waiting)
    indices = {x.loop.index for x in waiting if isinstance(x, Final)}

    def pruned(block: Block) -> Block:
        steps: list[Statement] = []
        for step in block:
            match step:
                case If():
                    steps += guarded(step.condition, pruned(step.body))
                case For():
                    body = pruned(step.body)
                    if body or not (step.loop.index in indices or step.place in places):
                        steps += looped(step, body)
                case Yield() | Gather() | Fail():
                    steps.append(step)
                case _:
                    assert_never(step)
        return tuple(steps)

    return pruned(block)
