"""What fills the templates that are written for one game: the split game, and the coin lab."""

import textwrap

from ..._base.text import listed, show
from ..._constructors.heaps import Subtraction
from ..._constructors.two_piles import SplitGame
from ..._game import Game, ruleset_of, shape_of

# Tests must reach piles of several times the least part, and a student's table is cubic in that.
LARGEST_MIN_PART = 10
_LARGEST_TAKE = 9  # so that the lab's 15 coins make a game


def split_words(game: SplitGame) -> dict[str, object]:
    """The words of chips and sashimi."""
    smallest = 2 * game.min_part + game.unequal
    stuck = "at (1, 1)" if smallest == 2 else f"when both are smaller than {smallest}"
    rules = [
        f"Each of the two parts must have at least {game.min_part}.",
        f"The two parts {'must differ in size' if game.unequal else 'may be equal'}.",
        f"A player who cannot move {'**wins**' if game.misere else '**loses**'}. That is {stuck}.",
    ]
    piles = range(smallest + 4, 8 * smallest)
    won = next((pile, 3) for pile in piles if game.is_winning(pile, 3))
    lost = next((pile, 1) for pile in piles if not game.is_winning(pile, 1))
    usual = [f"min(a, b) >= {game.min_part}"] * (game.min_part > 1) + ["a != b"] * game.unequal
    up_to = max(30, 5 * game.min_part)
    largest = up_to + 37
    return {
        "game": repr(game),
        "min_part": game.min_part,
        "unequal": game.unequal,
        "misere": game.misere,
        "up_to": up_to,
        "largest": largest,
        "large": [(up_to + 2, 1), (5, up_to + 3), (up_to + 11, 14), (3, largest - 1), (largest, 9)],
        "rules": "\n".join(f"- {rule}" for rule in rules),
        "moves": textwrap.fill(", ".join(map(show, game.moves(won))), 100),
        "won": show(won),
        "won_index": "[{}][{}]".format(*won),
        "won_line": "{} {}".format(*won),
        "lost": show(lost),
        "lost_line": "{} {}".format(*lost),
        "move": show(game.best_move(won)),
        "usual": " and ".join(usual) or "True",
        "won_piles": "{}, {}".format(*won),
        "lost_piles": "{}, {}".format(*lost),
        "line": str(game.optimal_line(won)),
        "bill": "eats for free" if game.misere else "pays the bill",
    }


def coin_words(game: Game) -> dict[str, object]:
    """The words of the coin lab, for a game in which a move takes from 1 to some most."""
    most = len(game.moves(100)) if shape_of(game).piles in (None, 1) else 0
    takes = range(1, max(2, min(most, _LARGEST_TAKE)) + 1)
    same = Subtraction(takes, misere=game.misere)
    if most != len(takes) or any(game.moves(n) != same.moves(n) for n in range(1, 101)):
        raise ValueError(
            f"in the coin lab a move takes from 1 to at most {_LARGEST_TAKE} coins, as in --game "
            f"take:1,2,3,4; for {ruleset_of(game).title()}, use the assignment chips or sashimi"
        )
    spare = int(game.misere)  # the coins that the winner leaves in the end
    spelling = f"take:{','.join(map(str, takes))}{' --misere' * game.misere}"
    return {
        "game": repr(same),
        "spelling": "coins" if (most, game.misere) == (3, True) else spelling,
        "takes": listed(list(map(str, takes)), "or"),
        "last_coin": "loses" if game.misere else "wins",
        "next_player": "has won" if game.misere else "has lost",
        "winner": "player" if game.misere else "3 - player",
        "most": most,
        "round": most + 1,
        "spare": "(count - 1)" if spare else "count",
        "goals": ", ".join(str(spare + rounds * (most + 1)) for rounds in range(3)),
        "won": 2 + spare,
        "lost": most + 1 + spare,
        "won_again": most + 2 + spare,
    }
