"""Pictures of games: who wins, Grundy values, game graphs and the order of a recurrence.

Each function draws on `ax`, or else on a new figure, and returns the Axes; `compare` returns the
Figure. Sizes are given as for `Game.win_table`, and axes are in pile sizes.
"""

from ._compare import compare
from ._fill import fill_order
from ._graph import game_graph
from ._maps import grundy_map, pn_map, remoteness_map, strip
from ._sequence import sequence

__all__ = [
    "compare",
    "fill_order",
    "game_graph",
    "grundy_map",
    "pn_map",
    "remoteness_map",
    "sequence",
    "strip",
]
