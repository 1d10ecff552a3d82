"""The scatter of a nim-sequence has a dot for every heap."""

import oracle
import pytest
from plot.drawn import marked

import splitgame
from splitgame import GrundysGame, Octal, SplitGame, plot


def test_each_heap_has_a_dot_at_its_value_and_the_zeros_have_their_own_shape():
    values = oracle.nim_sequence(oracle.grundy_remains, 90)
    ax = plot.sequence(GrundysGame(), range(4, 91, 2))
    assert marked(ax, "o") == [(n, values[n]) for n in range(4, 91, 2) if values[n]]
    assert marked(ax, "D") == [(n, 0) for n in range(4, 91, 2) if not values[n]]


def test_a_long_sequence_drops_no_heap_and_makes_a_small_vector_file(tmp_path):
    ax = plot.sequence(Octal("0.77"), 10**5)
    assert sum(len(line.get_xdata()) for line in ax.lines) == 10**5 + 1
    ax.figure.savefig(tmp_path / "kayles.svg")
    assert (tmp_path / "kayles.svg").stat().st_size < 200_000


def test_dots_count_against_the_memory_limit(settings):
    settings.max_bytes = 10**6
    with pytest.raises(splitgame.LimitError, match="the scatter"):
        plot.sequence(Octal("0.77"), 10**5)


def test_a_game_of_two_piles_has_no_sequence():
    with pytest.raises(ValueError, match="use grundy_map"):
        plot.sequence(SplitGame(), 9)
