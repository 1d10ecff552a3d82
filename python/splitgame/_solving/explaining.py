"""Who wins a position, why, and by which move, in words."""

from .._base.arguments import Position
from .._base.text import show
from .plan import Plan


def explain(plan: Plan, position: Position) -> list[str]:
    """The lines of an explanation."""
    wins = plan.ask("outcome", position)
    verdict = "an N-position: the player to move wins"
    if not wins:
        verdict = "a P-position: the player to move loses"
    lines = [f"{show(position)} is {verdict}."]
    move = plan.ask("move", position)
    if move is None:
        ending = "in misère play whoever cannot move wins" if wins else "whoever cannot move loses"
        return [*lines, f"There is no move, and {ending}."]
    lines.append(plan.ask("reason", position, move))
    played = plan.ruleset.in_words(position, move)
    if wins:
        return [*lines, f"To win: {played}, which is a P-position."]
    reply = plan.ask("move", move)
    if reply is None:
        return [*lines, f"For example, {played}: the opponent cannot move, and so wins."]
    answer = plan.ruleset.in_words(move, reply)
    return [*lines, f"For example, {played}. The opponent's answer: {answer}, a P-position again."]
