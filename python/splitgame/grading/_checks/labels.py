"""The two values that say who wins, and the feedback on a wrong one."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..._base.arguments import Position, flag, is_sequence
from ..._base.text import show
from ..._game import Game, shape_of
from .._runner._inside.values import plain
from .._runner.feedback import CAUSE
from . import causes as _causes
from .causes import Cause
from .exam import Answer, Exam


class Labels:
    """The two values that say who wins."""

    def __init__(self, labels: Any, *, zero_one: bool = False) -> None:
        if not is_sequence(labels) or len(labels) != 2 or plain(labels[0]) == plain(labels[1]):
            raise ValueError(
                "labels must be two different values, for a win and a loss of the player to move, "
                f'such as ("Alice", "Bob"); not {show(labels)}'
            )
        self.win, self.loss = map(plain, labels)
        self.zero_one = flag(zero_one, "zero_one")

    def read(self, value: Any) -> bool | None:
        """Whether `value` says that the player to move wins; None if it is no label."""
        for label, wins in ((self.win, True), (self.loss, False)):
            if value == label and (self.zero_one or (type(value) is bool) == (type(label) is bool)):
                return wins
        return None

    def rule(self) -> str:
        """The convention, as a sentence."""
        return f"Give {show(self.win)} if the player to move wins, and {show(self.loss)} if not."


def verdict(exam: Exam, game: Game, meaning: Labels, opening: str, answer: Answer) -> list[str]:
    """What is wrong with an answer."""
    said = meaning.read(answer.value)
    if said is None:
        return [f"{opening}, which is not one of the two answers.", meaning.rule()]
    if not exam.reveal:
        return [f"{opening}, which is wrong."]
    right = meaning.loss if said else meaning.win
    return [f"{opening}, but the answer is {show(right)}.", *_causes.why(game, answer.position)]


def cause(game: Game, meaning: Labels, answers: list[Answer], more: Iterable[Cause] = ()) -> str:
    """The line that accounts for all the answers, or ""."""
    if all(meaning.read(value) is not None for _, value in answers):
        if len({meaning.read(value) for _, value in answers}) == 1 and len(answers) > 1:
            return f"Every answer is {show(answers[0].value)}."
        return _causes.likely_cause(answers, itertools.chain(_mistakes(game, meaning), more))
    return (
        _causes.returns_nothing(answers)
        or _causes.mixed_types(answers, lambda value: meaning.read(value) is not None)
        or _other_labels(game, answers)
    )


def _mistakes(game: Game, meaning: Labels) -> Iterator[Cause]:
    def agrees_with(other: Game, by: int = 0) -> Callable[[Position, Any], bool]:
        def fits(position: Position, value: Any) -> bool:
            moved = _causes.shifted(other, position, by) if by else position
            return moved is None or meaning.read(value) == other.is_winning(*moved)

        return fits

    yield Cause(
        f"the winner is inverted. {meaning.rule()[:-1]}",
        lambda position, value: meaning.read(value) != game.is_winning(*position),
    )
    for text, other in _causes.other_rules(game):
        yield Cause(text, agrees_with(other))
    for by, words in ((1, "more"), (-1, "fewer")):
        noun = shape_of(game).noun
        text = f"{_causes.OFF_BY_ONE}. Each answer is right for one {words} in every {noun}"
        yield Cause(text, agrees_with(game, by))


def _other_labels(game: Game, answers: list[Answer]) -> str:
    pairs = {(game.is_winning(*position), show(value)) for position, value in answers}
    names = dict(pairs)
    if len(pairs) != 2 or len(set(names.values())) != 2:
        return ""
    return f"{CAUSE}the right idea with other labels, {names[True]} and {names[False]}."
