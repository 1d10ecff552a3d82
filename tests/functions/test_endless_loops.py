"""A compiled loop that never ends is refused, and one that is merely long is not."""

import pytest

from splitgame import CustomGame, HeapGame, LimitError
from splitgame._functions.compiling import assembler


def forgets_to_count(n):
    k = 1
    while k <= n:
        yield n - k


def continues_too_soon(n):
    k = 1
    while k <= n:
        if k == 3:
            continue
        yield n - k
        k += 1


def steps_over_the_end(n):
    k = 0
    while k != n:
        k += 2
    return range(n)


def in_a_helper(n):
    def odd_part(m):
        while m % 2 == 0:
            m //= 2
        return m

    return [n - 1 - odd_part(k) % n for k in range(n)]


def with_no_test(n):
    while True:
        if n:
            yield n - 1


def only_when_large(n):
    while n == 500:
        pass
    return [n - 1] if n else []


@pytest.fixture
def soon(monkeypatch, settings):
    monkeypatch.setattr(assembler, "_ENDLESS_STEPS", 10**6)
    settings.max_positions = 1000


@pytest.mark.usefixtures("soon")
@pytest.mark.parametrize("kind", [CustomGame, HeapGame])
@pytest.mark.parametrize("question", ["grundy", "grundy_table"])
@pytest.mark.parametrize(
    "moves",
    [
        *(forgets_to_count, continues_too_soon, steps_over_the_end),
        *(in_a_helper, with_no_test, only_when_large),
    ],
)
def test_a_loop_that_never_ends_is_refused(moves, question, kind):
    game = kind(moves)
    assert game.why_not_compiled() is None
    with pytest.raises(LimitError, match="a loop of the moves function has not ended"):
        getattr(game, question)(600)


@pytest.mark.long
def test_a_loop_that_never_ends_is_refused_with_the_usual_limits():
    with pytest.raises(LimitError, match="a loop of the moves function has not ended"):
        CustomGame(forgets_to_count).grundy(5)


@pytest.mark.usefixtures("soon")
def test_only_one_run_of_one_loop_counts_towards_the_limit():
    def moves(n):
        for _ in range(n):
            k = 0
            while k * k * k < 1000 * n:
                k += 1
            if k % 100 == 99 or n:
                yield n - 1 - (k < 0)

    assert CustomGame(moves).grundy(900) == 0


def test_a_low_limit_on_positions_does_not_cut_a_long_loop_short(settings):
    def moves(n):
        k = 0
        while k * k < 10**10 * n:
            k += 1
        return [n - 1] if k else []

    settings.max_positions = 100
    assert CustomGame(moves).grundy(5) == 1


@pytest.mark.usefixtures("soon")
@pytest.mark.parametrize("moves", [with_no_test, only_when_large])
def test_nothing_is_proved_of_a_function_that_may_not_end(moves):
    with pytest.raises((NotImplementedError, LimitError)):
        CustomGame(moves).prove(loses=lambda n: n % 2 == 0)
