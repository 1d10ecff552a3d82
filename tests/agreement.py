"""Checks that every method and table of a game agrees with the brute force."""

import itertools


def assert_position_agrees(game, oracle, position, *, exact_remoteness=True):
    """With `exact_remoteness`, the best move must be a quickest win or a longest defence."""
    moves = oracle.moves(position)
    assert game.moves(position) == moves
    assert game.is_winning(position) is oracle.wins(position)
    assert game.winner(position) == (1 if oracle.wins(position) else 2)
    assert game.grundy(position) == oracle.grundy(position)
    assert game.remoteness(position) == oracle.remoteness(position)
    assert game.winning_moves(position) == oracle.winning_moves(position)
    assert all(game.is_legal(position, move) for move in moves)
    assert not game.is_legal(position, position)

    best = oracle.best_moves(position)
    if not exact_remoteness:
        best = oracle.winning_moves(position) or moves
    assert game.best_move(position) in (best or [None])

    line = game.optimal_line(position)
    assert line[0] == position
    assert all(after in oracle.moves(before) for before, after in itertools.pairwise(line))
    assert not oracle.moves(line[-1])
    assert (len(line) % 2 == 0) == (oracle.wins(position) != oracle.misere)

    verdict = "an N-position" if oracle.wins(position) else "a P-position"
    assert str(game.explain(position)).startswith(f"{position} is {verdict}")


def assert_tables_agree(game, oracle, *sizes):
    for table, expected in (
        (game.win_table(*sizes), oracle.wins),
        (game.grundy_table(*sizes), oracle.grundy),
        (game.remoteness_table(*sizes), oracle.remoteness),
        (game.move_table(*sizes), game.best_move),
    ):
        positions = list(itertools.product(*table.axes))
        assert list(table.items()) == [(position, expected(position)) for position in positions]


def assert_legality_agrees(game, oracle, position, candidates):
    """Each candidate is legal exactly if it is a move, but for the order of two split parts."""
    legal = set(oracle.moves(position))
    for move in list(legal):
        if len(move) > len(position):
            i = next(i for i, pile in enumerate(position) if move[i] != pile)
            legal.add((*move[:i], move[i + 1], move[i], *move[i + 2 :]))
    for move in candidates:
        assert game.is_legal(position, move) is (move in legal), move
