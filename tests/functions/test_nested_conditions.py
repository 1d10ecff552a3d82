"""Conditions on the piles alone, nested inside a loop, keep the loop's moves."""

import pytest

from splitgame import CustomGame, HeapGame


def test_a_move_under_two_tests_of_the_piles_is_kept():
    def moves(a, b):
        yield from ((rest, b) for rest in range(a))
        yield from ((a, rest) for rest in range(b))
        for k in range(1, a + 1):
            if a == b:  # noqa: SIM102
                if a >= 10:
                    yield a - k, b - k

    game = CustomGame(moves)
    assert game.why_not_compiled() is None
    assert game.is_winning(10, 10)
    assert game.check_rule(30, loses=lambda a, b: a == b).counterexample == (10, 10)


@pytest.mark.parametrize("kind", [CustomGame, HeapGame])
def test_a_test_of_the_pile_may_choose_between_two_conditions(kind):
    def moves(n):
        for k in range(1, min(n, 3) + 1):
            if (k if n < 500 else n) % 2:
                yield n - k

    right = []
    for n in range(600):
        right.append(min({0, 1, 2, 3} - {right[move] for move in moves(n)}))
    game = kind(moves)
    assert game.why_not_compiled() is None
    assert game.grundy_table(599).to_numpy().tolist() == right
