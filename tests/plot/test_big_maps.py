"""A map whose cells are too small to see still tells the truth."""

import numpy as np
import pytest
from plot.drawn import N, P, Screen, bar_label, inset, legend, marked

from splitgame import SplitGame, Subtraction, Wythoff, plot

GAME = SplitGame()
A_QUARTER_P = 0.25 * np.array(P) + 0.75 * np.array(N)


def blocks(ax):
    """The width and height of a block, as the colour bar states them."""
    width, height = bar_label(ax).split("block of ")[1].split(" × ")
    return int(width), int(height)


def test_the_parity_map_shows_a_quarter_everywhere_and_says_so():
    ax = plot.pn_map(GAME, 3000)
    assert np.all(ax.images[0].get_array() == 25)
    assert Screen(ax).colour(700, 700) == pytest.approx(A_QUARTER_P, abs=2)
    assert bar_label(ax).startswith("share of P-positions (%)")
    assert ax.get_title().endswith("25% are P: 2,250,000 of 9,000,000")
    assert ax.get_xlim() == ax.get_ylim() == (0.5, 3000.5)


def test_the_inset_shows_the_first_cells_exactly_at_their_own_sizes():
    screen = Screen(inset(plot.pn_map(GAME, range(1000, 2000), range(501, 1500))))
    for n in range(1000, 1012):
        for m in range(501, 513):
            assert screen.colour(n, m) == (P if n % 2 and m % 2 else N)


@pytest.mark.parametrize("sizes", [(700, 811), (5003, 4)])
def test_each_block_has_the_share_of_the_cells_that_it_covers(sizes):
    table = Wythoff().win_table(*sizes)
    ax = table.plot()
    (width, height), shares = blocks(ax), ax.images[0].get_array()
    lost = ~table.to_numpy()
    expected = [
        [100 * lost[n : n + width, m : m + height].mean() for n in range(0, sizes[0] + 1, width)]
        for m in range(0, sizes[1] + 1, height)
    ]
    np.testing.assert_allclose(shares, expected, atol=1e-9)
    right, top = shares.shape[1] * width - 0.5, shares.shape[0] * height - 0.5
    assert list(ax.images[0].get_extent()) == [-0.5, right, -0.5, top]


def test_rare_p_positions_stay_visible():
    screen = Screen(plot.pn_map(Wythoff(), 3000))
    assert min(screen.colour(1000, m)[0] for m in range(1590, 1650)) < N[0] - 60
    assert screen.colour(1000, 1000) == N


def test_a_big_grundy_map_shows_means_on_the_scale_of_its_inset():
    ax = plot.grundy_map(GAME, 1000)
    width, height = blocks(ax)
    values = GAME.grundy_table(1000).to_numpy()
    assert ax.images[0].get_array()[0, 1] == pytest.approx(
        values[width : 2 * width, :height].mean()
    )
    assert bar_label(ax).startswith("mean Grundy value")
    assert inset(ax).images[0].get_clim() == ax.images[0].get_clim()
    assert Screen(inset(ax)).colour(3, 3) == P


def test_the_blank_end_of_a_big_strip_counts_for_nothing():
    ax = plot.pn_map(Subtraction({10**7}), range(77, 300_123))  # no heap here has a move
    assert set(ax.images[0].get_array().compressed()) == {100}


def test_an_exact_map_saved_small_blends_its_cells_rather_than_picking_some():
    ax = plot.pn_map(GAME, 300)
    ax.figure.set_dpi(25)  # a pixel for every other cell
    screen = Screen(ax)
    for pile in range(50, 250, 23):
        assert screen.colour(pile, pile) == pytest.approx(A_QUARTER_P, abs=8)


def test_one_mistake_among_many_cells_is_crossed_and_the_inset_keeps_clear_of_it():
    ax = plot.pn_map(GAME, 400, guess=lambda n, m: n * m % 2 == 0 or (n, m) == (351, 333))
    assert marked(ax, "X") == [(351, 333)]
    assert legend(ax)[-1] == "guessed wrongly: 1 of 160,000"
    red, green, _ = Screen(ax).colour(351, 333)
    assert red > 3 * green


def test_crowded_mistakes_share_crosses_that_all_stand_on_real_ones():
    crosses = marked(plot.pn_map(GAME, 200, guess=lambda n, m: True), "X")
    assert 100 < len(crosses) < 2000
    assert all(n % 2 and m % 2 for n, m in crosses)
