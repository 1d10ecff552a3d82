"""The rare-value method equals the plain mex, whatever the kernel, slice or threads."""

import random

import numpy as np
import oracle
import pytest

from splitgame import GrundysGame, Octal, _core
from splitgame._families.heaps.recurrences import DigitRecurrence
from splitgame._game import ruleset_of
from splitgame._model.sequence import HeapSequence

PERIODS = oracle.PUBLISHED["periods"]


def values(game, size, kind):
    """Every heap by the recurrence, with no period to cut it short."""
    return HeapSequence(DigitRecurrence(kind, ruleset_of(game).packed, False)).read(range(size + 1))


def random_codes(count):
    chance = random.Random(7)
    while count:
        code = (
            chance.choice("004") + "." + "".join(chance.choices("01234567", k=chance.randint(1, 5)))
        )
        if set(code) & set("4567"):
            count -= 1
            yield code


def assert_fast_equals_plain(game, size, settings):
    plain = values(game, size, _core.GRUNDY_PLAIN)
    for settings.kernel in range(_core.BEST_KERNEL + 1):
        for settings.threads, settings.slice_steps in ((1, 10**9), (3, 10**9), (2, 100_000)):
            assert np.array_equal(values(game, size, _core.GRUNDY), plain), settings
    return plain


@pytest.mark.parametrize("code", list(random_codes(40)))
def test_random_codes_equal_the_plain_mex(code, settings):
    assert_fast_equals_plain(Octal(code), 5000, settings)


@pytest.mark.parametrize(
    "game",
    [Octal(code) for code in ("0.6", "0.16", "0.56", "0.127", "0.354", "0.376", "0.106", "0.104")]
    + [GrundysGame()],
    ids=repr,
)
def test_games_that_find_and_change_a_mask_equal_the_plain_mex(game, settings):
    assert_fast_equals_plain(
        game, 36_000 if game in (Octal("0.6"), GrundysGame()) else 15_000, settings
    )


def test_values_that_outgrow_a_byte_and_several_windows_equal_the_plain_mex(settings):
    assert assert_fast_equals_plain(Octal("0.007"), 20_000, settings).max() > 255
    many_takes = Octal("0." + "3" * 2100 + "4")
    assert assert_fast_equals_plain(many_takes, 6600, settings).max() > 2048


def test_the_plain_mex_equals_the_brute_force():
    for code in random_codes(10):
        expected = oracle.nim_sequence(oracle.octal_remains(code), 150)
        assert values(Octal(code), 150, _core.GRUNDY_PLAIN).tolist() == expected


@pytest.mark.parametrize("code", ["0.127", "0.56", "0.16"])
def test_long_published_periods_are_proved(code):
    assert Octal(code).grundy_period() == tuple(PERIODS[code])
