"""splitgame solve: say who wins, and show the optimal line."""

import argparse

from .._player import nickname
from .options import add_game_options, chosen_game, number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("piles", nargs="*", type=number, metavar="PILE", help="the position")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_game_options(parser)


def run(options: argparse.Namespace) -> None:
    """Solve the position."""
    game = chosen_game(options)
    line = game.optimal_line(*options.piles)
    print(f"{nickname(game.winner(line[0]))} wins")
