"""Reads a loop whose passes cannot be counted, by reading one pass that stands for them all."""

from collections.abc import Callable, Iterable

from ..algebra import FALSE, ONE, TRUE, add, apply, at_least, final, free_in, negate, subtract
from ..form import Carried, Expr, Loop, Op, Place, Var
from ..ranges import last_index
from ..substitution import Substitution, consequences
from .machine import CHECKS, Jump, Machine, RaisesError
from .values import (
    CONTENTS,
    Choice,
    Consumer,
    Dict,
    Doubt,
    Each,
    Flag,
    Function,
    Item,
    Lazy,
    Lost,
    Node,
    Nodes,
    NumberText,
    Real,
    Ref,
    Seq,
    Slot,
    Value,
    When,
    merge,
    plain,
    when,
    with_members,
)

_GROWS = "a list or set is read in the loop that changes its length; yield each move as it is found"
_ESCAPES = Lost("a function or generator is used outside the loop that made it; use it in the loop")


class Rewrite:
    """Substitutes throughout values. Lists from `first_owner` on become copies that stay fixed."""

    def __init__(self, m: Machine, change: Substitution, first_owner: float) -> None:
        self._m, self._change, self._first_owner = m, change, first_owner
        self.free: set[Var] = set()

    def expr(self, x: Expr) -> Expr:
        """An expression, whose variables are noted in `free`."""
        x = self._change(x)
        self.free |= x.free
        return x

    def __call__(self, value: Value) -> Value:
        """A value."""
        match value:
            case Expr():
                return self.expr(value)
            case Seq():
                return Seq(value.kind, self.nodes(value.nodes), value.doubt)
            case Flag():
                return Flag(self.expr(value.condition))
            case Ref() if value.slot.owner >= self._first_owner:
                self._m.looked.add(value.slot)
                return self(self._m.store[value.slot])
            case Choice():
                return merge(self.expr(value.condition), self(value.yes), self(value.no))
            case Real():
                return Real(self.expr(value.floor), self.expr(value.whole))
            case NumberText():
                return NumberText(self.expr(value.number), value.base)
            case Dict():
                return Dict(value.keys, tuple(map(self, value.values)))
            case Lazy() | Function():
                return _ESCAPES
        return value

    def nodes(self, nodes: Nodes) -> Nodes:
        """The members of a collection."""
        changed: list[Node] = []
        for node in nodes:
            if isinstance(node, Item):
                node = Item(self(node.value), node.place)
            elif isinstance(node, When):
                changed += when(self.expr(node.condition), self.nodes(node.nodes))
                continue
            elif isinstance(node, Each):
                loop = self._change.loop(node.loop)
                self.free |= free_in(loop)
                node = Each(loop, self.nodes(node.nodes), node.place)
            changed.append(node)
        return tuple(changed)


def lists_in(m: Machine, value: Value) -> set[Slot]:
    """The lists and sets that can be reached from a value, and can still change."""
    looked, m.looked = m.looked, set()
    Rewrite(m, Substitution({}), 0)(value)
    found, m.looked = m.looked, looked
    return found


def _added(start: Value, end: Value) -> Nodes | None:
    """What was put on the end of a list, if that is all that happened to it."""
    if not (isinstance(start, Seq) and isinstance(end, Seq)):
        return None
    kept = len(start.nodes)
    return end.nodes[kept:] if end.nodes[:kept] == start.nodes else None


class _Passes:
    """Finds what a pass changes, puts variables in its place, and reads again until that holds."""

    def __init__(self, m: Machine, count: Expr | None, place: Place) -> None:
        self.m, self.count, self.place = m, count, place
        self.before, self.first_owner = m.saved(), m.serial
        self.index = m.variable(0)
        self.start = self.before.store.copy()  # at the top of any pass
        self.firsts: dict[Var, Expr] = {}
        self.followings: dict[Var, Expr] = {}
        self.added: dict[Slot, Nodes] = {}
        self.flags: dict[Flag, Var] = {}

    def read(self, body: Callable[[Expr], None]) -> None:
        m, looked = self.m, self.m.looked
        inside = at_least(self.count, self.index, 1) if self.count else TRUE
        try:
            while True:
                m.store, m.jumps, m.looked = self.start.copy(), {}, set()
                try:
                    with m.assuming(inside):
                        m.attempt(lambda: body(self.index))
                except RaisesError as error:
                    m.store, m.jumps = self.start.copy(), {}
                    m.append(CHECKS, (error.fail,))
                if self._holds():
                    return
        finally:
            m.looked |= looked

    def _holds(self) -> bool:
        m, holds = self.m, True
        self.followings, self.added = {var: var for var in self.firsts}, {}
        for slot, start in self.start.items():
            end = m.store[slot]
            if end is start:
                continue
            if slot.name == CONTENTS and slot not in m.looked:
                added = _added(start, end)
                if added is not None:
                    self.added[slot] = added
                    continue
            self.start[slot] = self._widened(m.resolved(start), m.resolved(end), slot)
            holds = holds and self.start[slot] == start
        return holds

    def _widened(self, start: Value, end: Value, slot: Slot) -> Value:
        if isinstance(start, Lost) or start == end:
            return start
        if isinstance(start, Expr) and isinstance(end, Expr):
            if isinstance(start, Var) and start in self.firsts:
                self.followings[start] = end
                return start
            var = self.m.variable()
            self.firsts[var] = start
            return var
        if isinstance(start, Flag) and isinstance(end, Flag):
            if start in self.flags:
                self.followings[self.flags[start]] = end.condition
                return start
            var = self.m.variable(0, 1)
            self.firsts[var] = start.condition
            self.flags[flag := Flag(at_least(var, ONE))] = var
            return flag
        old, new = plain(start), plain(end)
        alike = isinstance(end, Seq) and old and new and len(old) == len(new)
        if isinstance(start, Seq) and alike and with_members(start, new or ()) == end:
            pairs = zip(old or (), new or (), strict=True)
            return with_members(start, [self._widened(*pair, slot) for pair in pairs])
        if slot.name == CONTENTS:
            return Lost(_GROWS)
        return Lost(
            f"`{slot.name}` is carried round a loop, and is not just numbers; set it afresh"
        )

    def close(self) -> None:
        """Leave the machine as it is after the last pass."""
        m, until = self.m, self.m.jumped()
        going_on = Substitution(consequences(negate(until)))
        own = {self.index, *self.firsts}
        stepped: dict[Expr, Expr] = {}
        for var, first in self.firsts.items():
            self.followings[var] = going_on(self.followings[var])
            step = subtract(self.followings[var], var)
            if own.isdisjoint(step.free) and not step.delicate:
                stepped[var] = add(first, apply(Op.MUL, step, self.index))
                del self.followings[var]
        closed = Substitution(stepped)
        self.followings = {var: closed(x) for var, x in self.followings.items()}
        self.until = closed(until)

        bare = self._loop(())
        last = last_index(bare) or final(bare, self.index)
        finals: dict[Expr, Expr] = {var: final(self._loop([var]), var) for var in self.followings}
        at_last = Substitution({self.index: last})
        finals |= {self.index: last} | {var: at_last(x) for var, x in stepped.items()}
        after = Rewrite(m, Substitution(finals), self.first_owner)
        ending = Rewrite(m, Substitution(consequences(until)), self.first_owner)
        stopped = at_least(self.count, last, 1) if self.count else TRUE
        stopped = FALSE if self.until is FALSE else stopped

        store = self.before.store
        for slot, end in m.store.items():
            start = self.start.get(slot)
            if slot.owner >= self.first_owner or (end is start and start is store[slot]):
                continue
            if slot in self.added and isinstance(start, Seq) and isinstance(end, Seq):
                rewrite = Rewrite(m, closed, self.first_owner)
                nodes = rewrite.nodes(self.added[slot])
                each = (Each(self._loop(rewrite.free), nodes, self.place),) if nodes else ()
                store[slot] = Seq(end.kind, start.nodes + each, end.doubt)
                continue
            late = Lost(f"`{slot.name}` is used after a loop that may not set it; set it before")
            ran_out = after(start) if start else late
            store[slot] = (
                ran_out if stopped is FALSE else merge(stopped, after(ending(end)), ran_out)
            )
        jumps = {}
        for label, jump in m.jumps.items():
            taken = apply(Op.ALL, stopped, after.expr(ending.expr(jump.condition)))
            jumps[label] = Jump(taken, after(ending(jump.value)))
        m.store, m.jumps = store, self.before.jumps | jumps
        if self.count is None or not self.added.get(CHECKS):
            m.append(CHECKS, (Each(bare, (), self.place),))

    def _loop(self, wanted: Iterable[Var]) -> Loop:
        """The loop, carrying only what these variables and its end depend on."""
        needed = {*wanted, *self.until.free}
        for _ in self.followings:
            needed.update(*[x.free for var, x in self.followings.items() if var in needed])
        carried = [Carried(v, self.firsts[v], x) for v, x in self.followings.items() if v in needed]
        return Loop(self.index, self.count, self.until, tuple(carried))


def repeat(m: Machine, count: Expr | None, body: Callable[[Expr], None], place: Place) -> None:
    """Run `body(index)` for each index below `count`, until it jumps."""
    if count is None or m.known(at_least(count, ONE)) is not False:
        passes = _Passes(m, count, place)
        passes.read(body)
        passes.close()


def in_any_order(
    m: Machine, walk: Callable[[Consumer], None], consume: Consumer, doubt: Doubt
) -> None:
    """Consume what `walk` gives, in a way that cannot depend on the order or on repeats.

    A pass may add to lists, which take on the doubt. Whatever else it sets is lost to the others.
    """
    before, first_owner, looked = m.saved(), m.serial, m.looked
    lost: dict[Slot, Value] = {}
    grown: set[Slot] = set()

    def isolated(member: Value) -> None:
        m.store |= lost
        start = m.store.copy()
        consume(member)
        if m.jumps:
            m.refuse(f"it leaves a loop early, which depends on the order of {doubt.order}")
        for slot, end in m.store.items():
            if slot.owner < first_owner and end is not start.get(slot):
                if slot.name == CONTENTS and _added(start[slot], end) is not None:
                    grown.add(slot)
                else:
                    lost[slot] = Lost(f"a value may depend on the order of {doubt.order}")
        m.store |= lost

    try:
        m.looked = set()
        walk(isolated)
        while spoiled := [s for s in lost if not isinstance(before.store.get(s, lost[s]), Lost)]:
            before.store.update({slot: lost[slot] for slot in spoiled})
            m.restore(before)
            walk(isolated)
        if grown & m.looked:
            m.refuse(_GROWS)
    finally:
        m.looked |= looked
    m.store |= lost
    for slot in grown - {CHECKS} - lost.keys():
        m.append(slot, (), doubt)
