"""The split game's recurrences equal their plain twins over many blocks, and can be restored."""

import numpy as np
import pytest

from splitgame import SplitGame, _core
from splitgame._families.split.recurrences import SplitRecurrences, SplitRule

RULES = [
    SplitRule(1, False, False),
    SplitRule(1, False, True),
    SplitRule(3, True, False),
    SplitRule(70, True, True),
    SplitRule(1100, False, True),
]
KINDS = ("win", "grundy", "remoteness", "move")


def column(engine, kind, size):
    return engine.fill(kind, (range(1, size), range(1, 2)))


def plain_wins(rule, size):
    """Whether each pile has a winning split, by trying them all."""
    won = np.zeros(size, bool)
    for pile in range(size):
        parts = np.arange(rule.min_part, (pile - rule.unequal) // 2 + 1)
        if rule.misere:
            parts = parts[pile - parts >= 2 * rule.min_part + rule.unequal]
        won[pile] = not (won[parts] | won[pile - parts]).all()
    return won


@pytest.mark.parametrize("rule", RULES)
def test_wins_equal_the_plain_recurrence(rule, kernel):
    engine = SplitRecurrences(rule)
    for size in (5, 63, 64, 1000, 2049, 7000):
        column(engine, "win", size)
    assert np.array_equal(engine.state()["wins"], plain_wins(rule, 7000))


@pytest.mark.parametrize("threads", [1, 3])
def test_long_columns_equal_the_closed_forms(threads, kernel, settings):
    settings.threads = threads
    piles = np.arange(1, 100_001)
    assert np.array_equal(SplitGame().win_table(100_000, 1).to_numpy().ravel(), piles % 2 == 0)
    piles = piles[:20_000]
    values = SplitGame().grundy_table(20_000, 1).to_numpy().ravel()
    assert np.array_equal(1 << values, piles & -piles)
    lengths = SplitGame().remoteness_table(20_000, 1).to_numpy().ravel()
    assert np.array_equal(lengths, 2 * np.log2(piles).astype(int) - (piles % 2 == 0))


@pytest.mark.parametrize("rule", RULES)
def test_the_three_recurrences_agree_on_who_wins(rule, settings):
    settings.threads, engine = 2, SplitRecurrences(rule)
    wins = column(engine, "win", 6000)
    assert np.array_equal(column(engine, "grundy", 6000) != 0, wins)
    assert np.array_equal(column(engine, "remoteness", 6000) % 2 != rule.misere, wins)


def solved(rule, size):
    engine = SplitRecurrences(rule)
    for kind in KINDS:
        column(engine, kind, size)
    return engine


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("saved", [2, 701, 2600])
def test_a_restored_engine_carries_on_with_the_same_answers(rule, saved):
    state, engine = solved(rule, saved).state(), SplitRecurrences(rule)
    engine.restore(state)
    assert all(np.array_equal(array, state[name]) for name, array in engine.state().items())
    fresh = SplitRecurrences(rule)
    for kind in KINDS:
        assert np.array_equal(column(engine, kind, 3000), column(fresh, kind, 3000))


def test_the_stored_arrays_keep_their_meaning():
    state = solved(RULES[0], 7).state()
    assert state["wins"].tolist() == [False, False, True, False, True, False, True]
    assert state["values"].tolist() == [[0], [0], [1], [2], [3], [4], [5]]
    assert state["remoteness"].tolist() == [0, 0, 1, 2, 3, 4, 3]


def test_an_engine_that_solved_nothing_is_restored():
    engine = SplitRecurrences(RULES[0])
    engine.restore(SplitRecurrences(RULES[0]).state())
    assert column(engine, "grundy", 5).ravel().tolist() == [0, 1, 0, 2]


@pytest.mark.parametrize(
    ("name", "array"),
    [
        ("wins", None),
        ("wins", np.ones(9, bool)),
        ("wins", np.zeros(_core.MAX_PILE + 2, bool)),
        ("wins", np.zeros(9, np.int64)),
        ("values", np.ones(9, np.uint64)),
        ("values", np.zeros((9, 0), np.uint64)),
        ("values", np.zeros((9, 1), np.uint64)),
        ("values", np.array([[0] * 99, [0] * 99, [1] * 99], np.uint64)),
        ("remoteness", np.array([0, 0, 2**32 - 1], np.uint32)),
        ("remoteness", np.array([0, 0, 0], np.uint32)),
    ],
)
def test_a_malformed_state_is_refused_and_nothing_is_lost(name, array):
    engine = solved(RULES[0], 50)
    with pytest.raises(ValueError, match="malformed"):
        engine.restore({**engine.state(), name: array})
    assert [len(kept) for kept in engine.state().values()] == [50, 50, 50]


def test_a_false_state_does_no_harm_and_proves_nothing():
    chance, engine, piles = np.random.default_rng(3), SplitRecurrences(RULES[0]), np.arange(900)
    can_split = piles >= 2
    engine.restore(
        {
            "wins": can_split,
            "values": chance.integers(1, 2**64, (900, 3), np.uint64) * can_split[:, None],
            "remoteness": (chance.integers(1, piles + 1 + ~can_split) * can_split).astype(
                np.uint32
            ),
        }
    )
    for kind in KINDS:
        assert len(column(engine, kind, 2000)) == 1999
    assert engine.prove(1000) == SplitRecurrences(RULES[0]).prove(1000)
