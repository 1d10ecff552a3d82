"""The golden ratio is followed however it is written."""

import math

import pytest

from splitgame import Wythoff


def after_sorting(a, b):
    a, b = sorted((a, b))
    d = b - a
    return a == (d + math.isqrt(5 * d * d)) // 2


def after_a_swap(a, b):
    if a > b:
        a, b = b, a
    return a == (b - a + math.isqrt((b - a) * 5 * (b - a))) // 2


def under_a_test(a, b):
    d = b - a
    if d >= 0:
        return a == (d + math.isqrt(5 * d * d)) // 2
    return b == (-d + math.isqrt(5 * -d * -d)) // 2


def with_the_sign_turned(a, b):
    d = a - b
    if d < 0:
        d = -d
    return min(a, b) == (d + math.isqrt(d * d * 5)) // 2


def with_the_square_chosen(a, b):
    d = b - a
    square = 5 * d * d if d >= 0 else 5 * (a - b) ** 2
    return min(a, b) == (abs(d) + math.isqrt(square)) // 2


def with_opposite_factors(a, b):
    return min(a, b) == (abs(a - b) + math.isqrt(-5 * (a - b) * (b - a))) // 2


@pytest.mark.parametrize(
    "loses",
    [
        after_sorting,
        *(
            pytest.param(loses, marks=pytest.mark.long)
            for loses in (
                under_a_test,
                after_a_swap,
                with_the_sign_turned,
                with_the_square_chosen,
                with_opposite_factors,
            )
        ),
    ],
)
def test_wythoffs_rule_is_proved(loses):
    assert Wythoff().prove(loses=loses)


def test_a_rule_that_forgets_the_sign_is_refuted():
    def loses(a, b):
        d = b - a
        return a == (d + math.isqrt(5 * d * d)) // 2

    game = Wythoff()
    wrong = game.prove(loses=loses).counterexample
    assert loses(*wrong) == game.is_winning(wrong)
