"""Every position that a board can reach, with its moves and the solver's answers, as plain data.

A position is a list of groups of piles: one group, or in a Sum one for each game.

A node is `[wins, best, own, action, target, action, target, ...]`, and node 0 is the start. `best`
and `own` are the nodes that the solver and the user's strategy move to, or -1.

An action is `[kind, group, left, taken, size, index]`, cut short where the rest does not apply:

    "cut"   `taken` go from a pile of `size`, and the piles `left` stand in its place
    "only"  the same, and the group's other piles are discarded
    "each"  `taken` go from each pile of the group
    "to"    the group becomes `left`

Positions that differ only in order share a node, which is why an action names its pile by size.
The page keeps the true order. Where order matters, `index` says which pile is meant. So that
the page can find the node of any position, `alike` says of each group whether it may come in any
order, and which sizes of pile may be left out.
"""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any, TypeAlias

from ..._base.arguments import Position
from ..._base.errors import LimitError
from ..._base.progress import Progress
from ..._base.text import digits, show
from ..._game import Game, ruleset_of, shape_of
from ..._model.ruleset import Step, replaced
from ..._model.shape import SumShape
from ..referee import Contestant

MOST_POSITIONS = 10_000
MOST_MOVES = 100_000

_Action: TypeAlias = tuple[Any, ...]


def board_data(game: Game, start: Position, own: Contestant | None) -> dict[str, Any]:
    """The part of a board's data that depends on the rules and on the user's strategy."""
    with Progress("the board") as progress:
        # A user's function may care about order, so it is shown each position as it really is.
        graph = _Graph(game, start, merge=own is None)
        graph.explore(progress)
        answers = []
        for position in graph.positions:
            best = game.best_move(*position)
            answers.append(
                [int(game.is_winning(*position)), -1 if best is None else graph.node(best)]
            )
            progress.update(len(graph.positions))
        replies = graph.replies(own, progress) if own else {}
    return {
        "start": _plain(graph.groups(start)),
        "isSum": graph.is_sum,
        "lone": all(len(shape_of(game).flat(position)) == 1 for position in graph.positions),
        "alike": [graph.alike(group) for group in range(len(graph.groups(start)))],
        "actions": _plain(tuple(graph.actions)),
        "nodes": [
            [*answers[node], replies.get(node, -1), *itertools.chain.from_iterable(edges.items())]
            for node, edges in enumerate(graph.edges)
        ],
    }


class _Graph:
    def __init__(self, game: Game, start: Position, *, merge: bool) -> None:
        self._game, self._merge = game, merge
        self._nodes: dict[Position, int] = {}
        self.is_sum = shape_of(game).is_sum
        self.positions: list[Position] = []
        self.actions: dict[_Action, int] = {}
        self.edges: list[dict[int, int]] = []  # for each node, from action to target
        self.node(start)

    def groups(self, position: Position) -> tuple[Position, ...]:
        return shape_of(self._game).groups(position)

    def node(self, position: Position) -> int:
        """The number of a position, which is added if it is new."""
        key = self._key(position)
        if key not in self._nodes:
            if len(self.positions) == MOST_POSITIONS:
                raise self._too_large(f"{MOST_POSITIONS:,} positions")
            self._nodes[key] = len(self.positions)
            self.positions.append(position)
        return self._nodes[key]

    def explore(self, progress: Progress) -> None:
        room = MOST_MOVES
        for position in self.positions:  # which grows meanwhile
            moves = list(itertools.islice(self._options(position), room + 1))
            if len(moves) > room:
                raise self._too_large(f"{MOST_MOVES:,} moves")
            edges = {
                self.actions.setdefault(action, len(self.actions)): self.node(move)
                for action, move in self._actions(position, sorted(set(moves)))
            }
            self.edges.append(edges)
            room -= len(edges)
            progress.update(len(self.edges))

    def replies(self, own: Contestant, progress: Progress) -> dict[int, int]:
        """Where the user's strategy moves from each node."""
        replies: dict[int, int] = {}

        def ask(node: int) -> bool:
            if node in replies or not self.edges[node]:
                return False
            step = own.step(self._game, self.positions[node], "the opponent")
            replies[node] = self.node(step.move)
            progress.update(len(self.positions))
            return True

        waiting = [*self.edges[0].values(), 0]
        while waiting:
            if ask(node := waiting.pop()):
                waiting += self.edges[replies[node]].values()
        # It faces the rest only from other starts, for which it may never have been meant. If it
        # fails there, the page refuses those starts.
        for node in range(len(self.edges)):
            with contextlib.suppress(Exception):
                ask(node)
        return replies

    def alike(self, group: int) -> dict[str, Any]:
        """How the positions that share a node may differ in one group."""
        seen = [self.groups(position)[group] for position in self.positions]
        longest, shape = max(seen, key=len), shape_of(self._game)
        part = shape.parts[group] if isinstance(shape, SumShape) else shape
        sizes = () if part.piles else sorted({part.min_pile}.union(*seen))
        idle = tuple(size for size in sizes if self._same(group, longest, (*longest, size)))
        return {"anyOrder": self._any_order(group, longest), "idle": _plain(idle)}

    def _any_order(self, group: int, piles: Position) -> bool:
        least = max(piles, default=0) + 1
        distinct = tuple(range(least, least + len(piles)))
        return self._same(group, distinct, distinct[1:] + distinct[:1])

    def _same(self, group: int, one: Position, other: Position) -> bool:
        """Whether a position keeps its node when some piles in a group are put for others."""
        start = self.positions[0]
        if self.is_sum:
            one, other = (replaced(start, group, (piles,)) for piles in (one, other))
        return self._key(one) == self._key(other)

    def _key(self, position: Position) -> Position:
        return ruleset_of(self._game).canonical(position) if self._merge else position

    def _options(self, position: Position) -> Iterator[Position]:
        if ruleset_of(self._game).move_count(position) > MOST_MOVES:
            raise self._too_large(f"{MOST_MOVES:,} moves")
        return ruleset_of(self._game).options(position)

    def _actions(
        self, position: Position, moves: list[Position]
    ) -> Iterator[tuple[_Action, Position]]:
        # A game that cannot describe its moves lists them all to say so. Once is enough.
        undescribed = set()
        for move in moves:
            pairs = list(zip(self.groups(position), self.groups(move), strict=True))
            group = next((i for i, (before, after) in enumerate(pairs) if before != after), 0)
            step = None if group in undescribed else ruleset_of(self._game).describe(position, move)
            if step is None or step.taken is None:
                undescribed.add(group)
                before, after = pairs[group]
                yield _by_comparing(group, before, after, self._any_order(group, before)), move
            else:
                yield self._by_step(step, group, pairs), move

    def _by_step(self, step: Step, group: int, pairs: list[tuple[Position, Position]]) -> _Action:
        if step.pile is None:
            return "each", group, (), step.taken
        before, after = pairs[group]
        index = step.pile - sum(len(piles) for piles, _ in pairs[:group])
        details = group, step.left, step.taken, before[index]
        if len(after) < len(before) - 1 + len(step.left):
            return "only", *details
        return ("cut", *details) if self._merge else ("cut", *details, index)

    def _too_large(self, bound: str) -> LimitError:
        return LimitError(
            f"a board holds at most {bound}, and play from {show(self.positions[0])} reaches "
            "more; start with smaller piles, or use play_game with the strategy 'human'"
        )


def _by_comparing(group: int, before: Position, after: Position, any_order: bool) -> _Action:
    """A move with no description is a take if just one pile shrinks, so its chips can be picked."""
    if len(before) == len(after):
        changed = [index for index, pile in enumerate(before) if pile != after[index]]
        if len(changed) == 1 and (taken := before[changed[0]] - after[changed[0]]) > 0:
            (index,) = changed
            details = group, (after[index],), taken, before[index]
            return ("cut", *details) if any_order else ("cut", *details, index)
    return "to", group, after


def _plain(value: Any) -> Any:
    """For JSON. A number that JavaScript would round goes as its digits."""
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return digits(value) if isinstance(value, int) and value >= 2**53 else value
