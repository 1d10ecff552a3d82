"""The scatter of a nim-sequence has a dot for every heap, or for every pixel that has one."""

import tracemalloc

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plot.drawn import marked, plain_axes

import splitgame
from splitgame import GrundysGame, Nim, Octal, SplitGame, plot
from splitgame.plot._dots import one_for_each_bin

KAYLES = Octal("0.77")


def dots(ax):
    return sorted(marked(ax, "o") + marked(ax, "D"))


def test_each_heap_has_a_dot_at_its_value_and_the_zeros_have_their_own_shape():
    values = oracle.nim_sequence(oracle.grundy_remains, 90)
    ax = plot.sequence(GrundysGame(), range(4, 91, 2), ax=plain_axes())
    assert marked(ax, "o") == [(n, values[n]) for n in range(4, 91, 2) if values[n]]
    assert marked(ax, "D") == [(n, 0) for n in range(4, 91, 2) if not values[n]]
    assert ax.get_title() == "The nim-sequence of Grundy’s game"


def test_a_table_in_which_one_pile_varies_is_a_sequence():
    ax = plot.sequence(Nim().grundy_table(5, 300)[5, ::100], ax=plain_axes())
    assert dots(ax) == [(heap, 5 ^ heap) for heap in range(0, 301, 100)]
    assert ax.get_xlabel() == "heap 2"


@given(st.data(), st.sampled_from([np.uint8, np.uint16, np.uint32]), st.integers(1, 200))
def test_the_core_bins_as_a_plain_loop_does(data, kind, count):
    top = data.draw(st.sampled_from([3, 200, np.iinfo(kind).max]))
    values = np.random.default_rng(count).integers(0, top, count, kind, endpoint=True)
    low = data.draw(st.integers(1, top))
    shown = range(low, data.draw(st.integers(low, top)) + 1)
    columns = data.draw(st.integers(1, count))
    rows = data.draw(st.integers(1, min(len(shown), 50)))
    last, scale = {}, (rows << 32) // len(shown)
    for heap, value in enumerate(values.tolist()):
        if value in shown or not value:
            last[heap * columns // count, value and 1 + ((value - low) * scale >> 32)] = heap
    assert one_for_each_bin(values, shown, columns, rows).tolist() == sorted(last.values())


def test_a_long_sequence_has_a_true_dot_within_a_pixel_of_each_heap():
    ax = plot.sequence(GrundysGame(), 30_000, ax=plain_axes((2, 2)))
    values = GrundysGame().grundy_table(30_000).to_numpy()
    heaps, drawn = np.array(dots(ax), int).T
    assert len(heaps) < 15_000
    assert np.array_equal(values[heaps], drawn)
    x, y = ax.transData.transform(np.c_[heaps, drawn]).astype(int).T
    covered = np.zeros((200, 200), bool)
    for across, up in np.ndindex(3, 3):
        covered[x + across - 1, y + up - 1] = True
    x, y = ax.transData.transform(np.c_[np.arange(30_001), values]).astype(int).T
    assert covered[x, y].all()


def test_a_long_sequence_is_small_in_memory_and_in_a_vector_file_and_parts_on_zooming(tmp_path):
    ax, count = plain_axes((3, 2)), 5 * 10**6
    tracemalloc.start()
    plot.sequence(KAYLES, count, ax=ax)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3 * count
    assert marked(ax, "D") == [(0, 0)]
    ax.figure.savefig(tmp_path / "kayles.svg")
    assert (tmp_path / "kayles.svg").stat().st_size < 100_000
    ax.set_xlim(count - 30.5, count - 0.5)
    ax.figure.draw_without_rendering()
    assert dots(ax) == [(heap, KAYLES.grundy(heap)) for heap in range(count - 30, count)]


def test_values_widen_after_the_first_that_are_read(monkeypatch):
    monkeypatch.setattr("splitgame.plot._sequence._STRETCH", 2)
    table = Nim().grundy_table(range(254, 258), range(256, 257))
    assert dots(plot.sequence(table, ax=plain_axes())) == [
        (254, 510),
        (255, 511),
        (256, 0),
        (257, 1),
    ]


def test_the_values_count_against_the_memory_limit(settings):
    settings.max_bytes = 10**6
    with pytest.raises(splitgame.LimitError, match="the scatter"):
        plot.sequence(KAYLES, 10**6)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [((SplitGame(), 9), "use grundy_map"), ((KAYLES.win_table(9),), "holds who wins")],
)
def test_what_is_no_sequence_is_refused(arguments, words):
    with pytest.raises(ValueError, match=words):
        plot.sequence(*arguments)
