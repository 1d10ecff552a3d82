"""Who wins a position, why, and by which move, in words."""

from .._base.arguments import Position
from .._base.text import show
from .._model.ruleset import Ruleset
from .solver import Solver


def explain(solver: Solver[Ruleset], position: Position) -> list[str]:
    """The lines of an explanation."""
    wins = solver.is_winning(position)
    verdict = "an N-position: the player to move wins"
    if not wins:
        verdict = "a P-position: the player to move loses"
    lines = [f"{show(position)} is {verdict}."]
    move = solver.best_move(position)
    if move is None:
        ending = "in misère play whoever cannot move wins" if wins else "whoever cannot move loses"
        return [*lines, f"There is no move, and {ending}."]
    lines.append(solver.reason(position))
    played = solver.ruleset.in_words(position, move)
    if wins:
        return [*lines, f"To win: {played}, which is a P-position."]
    reply = solver.best_move(move)
    if reply is None:
        return [*lines, f"For example, {played}: the opponent cannot move, and so wins."]
    answer = solver.ruleset.in_words(move, reply)
    return [*lines, f"For example, {played}. The opponent's answer: {answer}, a P-position again."]
