"""The form of a heap game with a fixed number of heaps."""

from functools import lru_cache, partial

from .._functions import algebra
from .._functions.form import Block, Expr, Fail, Form, Gather, Op, Yield
from .._functions.substitution import Substitution, guarded
from .._functions.walking import with_moves

_BREAKS = "it breaks a heap into several"


def _faults(heap: Expr, left: Expr, move: Yield) -> Block:
    """Where a move does not leave one smaller heap at most."""
    tests: dict[str, Expr] = {}  # the first that holds is reported
    if len(move.piles) > 1:
        negative = (algebra.at_least(algebra.ZERO, part, 1) for part in move.piles)
        tests["it leaves a negative heap"] = algebra.apply(Op.ANY, *negative)
        tests[_BREAKS] = algebra.apply(Op.ALL, *(algebra.at_least(left, p, 1) for p in move.piles))
    tests["it leaves a heap that is no smaller"] = algebra.at_least(left, heap)
    return sum((guarded(test, (Fail(why, move.place),)) for why, test in tests.items()), ())


@lru_cache(maxsize=8)
def side_by_side(one: Form, heaps: int) -> Form:
    """The form for several heaps, from that for one heap that is not empty and never breaks up."""
    piles = tuple(algebra.variable(f"heap {place + 1}", 0) for place in range(heaps))
    lines = dict(one.places)

    def in_place(place: int, move: Yield | Gather) -> Block:
        if isinstance(move, Gather):
            return (Fail(_BREAKS, move.place),)
        left = algebra.linear(0, [(part, 1) for part in move.piles])
        after = (*piles[:place], left, *piles[place + 1 :])
        return (*_faults(piles[place], left, move), Yield(after, move.place))

    body: Block = ()
    for place, pile in enumerate(piles):
        renamed = Substitution({one.piles[0]: pile})
        lines |= {renamed(x): line for x, line in one.places.items()}
        body += guarded(
            algebra.at_least(pile, algebra.ONE),
            with_moves(renamed.block(one.body), partial(in_place, place)),
        )
    return Form(piles, body, places=lines, constants=one.constants)
