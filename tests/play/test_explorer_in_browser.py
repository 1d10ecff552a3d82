"""A saved explorer, in Chromium. test_pages_in_browser.py has a sample for every run."""

import ast
import itertools
import random

import numpy as np
import oracle
import pytest
from browsing import Map, expected_readout, press

from splitgame import CustomGame, Nim, Octal, SplitGame, Subtraction, Wythoff, explore

pytestmark = pytest.mark.long

PHONE = {
    "viewport": {"width": 320, "height": 700},
    "device_scale_factor": 2.625,
    "has_touch": True,
    "is_mobile": True,
}
NOTHING = ["Point at a cell, or tap it."]


def position_in(text):
    found = ast.literal_eval(text.removeprefix("Winning move: to ").split(";")[0].split(", off")[0])
    return found if isinstance(found, tuple) else (found,)


@pytest.mark.parametrize(
    ("game", "truth", "axes"),
    [
        (SplitGame(), oracle.split(), (range(1, 13), range(3, 30, 4))),
        (SplitGame(misere=True), oracle.split(True), (range(1, 4), range(1, 5))),
        (Nim(misere=True), oracle.nim(True), (range(3), range(2, 3), range(4), range(3), range(2))),
        (Octal("0.77"), oracle.octal("0.77"), (range(7), range(6))),
        (Subtraction({2, 5}), oracle.subtraction({2, 5}), (range(37, 140),)),
    ],
    ids=["window", "misere", "five piles", "splits", "strip"],
)
def test_the_readout_agrees_with_the_brute_force(show, game, truth, axes):
    view = Map(show(explore(game, *axes)))
    cells = list(itertools.product(*axes))
    for position in [cells[0], cells[-1], *random.Random(1).sample(cells, 10)]:
        *facts, move = view.go_to(*position)
        assert facts == expected_readout(truth, position)
        if winning := truth.winning_moves(position):
            assert position_in(move) in winning
        else:
            assert move == ("No move wins" if truth.moves(position) else "There is no move")


@pytest.mark.parametrize("game", [Nim(), Wythoff(), SplitGame(unequal=True)], ids=repr)
def test_numbers_of_several_bytes_arrive_whole(show, game):
    view, chance = Map(show(explore(game, 400, 600))), random.Random(2)
    for position in [(chance.randint(1, 400), chance.randint(1, 600)) for _ in range(6)]:
        assert view.go_to(*position)[2:4] == [
            f"Grundy value: {game.grundy(position)}",
            f"Remoteness: {game.remoteness(position)}",
        ]
        if game.is_winning(position):
            assert position_in(view.readout[4]) == game.best_move(position)


def test_each_blocks_colour_and_count_are_those_of_all_its_cells(show):
    chance = np.random.default_rng(3)
    wins = chance.random((2000, 2000)) > np.linspace(0, 1, 2000)[:, None]
    rows = wins.tolist()
    view = Map(show(explore(lambda n, m: rows[n][m], range(2000), range(2000))))
    assert view.text("legend")[0] == "Share of P in blocks of 4 × 4"
    lost = (~wins).reshape(500, 4, 500, 4).sum(axis=(1, 3))
    blocks = chance.integers(500, size=(400, 2)).tolist()
    colours = view.colours((4 * n + 1, 4 * m + 1) for n, m in blocks)
    pairs = sorted({(lost[n, m], red) for (n, m), (red, _, _) in zip(blocks, colours, strict=True)})
    counts, reds = zip(*pairs, strict=True)
    assert counts == tuple(range(17))
    assert reds == tuple(sorted(set(reds), reverse=True))
    view.canvas.hover(position=view.point(1001, 777))
    n, m = view.position
    assert f" {lost[n // 4, m // 4]} of 16 " in view.readout[-1]


def test_a_lone_p_position_and_a_lone_mistake_show_in_the_whole_map(show):
    def wins(n, m):
        return (n, m) != (533, 77)

    def guess(n, m):
        return wins(n, m) and (n, m) != (5, 899)

    page = show(explore(wins, 1000, guess=guess))
    view = Map(page)
    assert Map.LOST in view.colour_counts()
    assert any(red > 200 and green < 110 for red, green, _ in view.colour_counts())
    page.get_by_role("checkbox").uncheck()
    assert list(view.colour_counts()) == [Map.WON, Map.LOST]
    for _ in range(2):
        press(page, "Next mistake")
        assert view.position == (5, 899)


def test_cells_that_are_not_whole_pixels_keep_their_share_of_the_picture(show):
    counts = Map(show(explore(SplitGame().win_table(400)))).colour_counts()
    red = sum(colour[0] * count for colour, count in counts.items()) / sum(counts.values())
    assert len(counts) > 2
    assert red == pytest.approx(0.25 * Map.LOST[0] + 0.75 * Map.WON[0], abs=2)


def test_the_buttons_switch_between_wins_values_and_remoteness(show):
    page = show(explore(SplitGame(), 8))
    view, game, cells = Map(page), SplitGame(), list(itertools.product(range(1, 9), repeat=2))
    for name, answer in [
        ("Values", game.grundy),
        ("Remoteness", game.remoteness),
        ("Who wins", game.is_winning),
    ]:
        press(page, name)
        pairs = set(zip(map(answer, cells), view.colours(cells), strict=True))
        assert len(pairs) == len(dict(pairs)) == len({colour for _, colour in pairs})


@pytest.mark.parametrize(
    ("kind", "legend", "last"),
    [
        ("win", "P: the player to move loses", "N: the player to move wins"),
        ("grundy", "Value", "Grundy value: 4"),
        ("remoteness", "Remoteness", "Remoteness: 5"),
        ("move", "P: the player to move loses", "Winning move: to (5, 3)"),
    ],
)
def test_a_table_opens_on_what_it_holds(show, kind, legend, last):
    view = Map(show(explore(getattr(SplitGame(), f"{kind}_table")(12))))
    assert view.text("legend")[0] == legend
    assert view.go_to(8, 12)[-1] == last


def test_the_keyboard_alone_goes_from_the_whole_map_to_a_cell_and_back(show):
    page = show(explore(Wythoff().win_table(999)))
    view = Map(page)
    for key in ["Tab"] * 4 + ["ArrowLeft"]:
        page.keyboard.press(key)
    n, m = view.position
    for key in ["+"] * 6 + ["ArrowRight"] * 30 + ["ArrowDown"]:
        page.keyboard.press(key)
    assert view.position == (n + 30, m - 1)
    before = view.point(n + 30, m - 1)
    assert 0 < before["x"] < view.canvas.bounding_box()["width"]
    page.keyboard.press("Shift+ArrowUp")
    assert view.point(n + 30, m - 1)["y"] > before["y"] + 100
    page.keyboard.press("0")
    page.keyboard.press("Escape")
    assert view.text("acrossTicks")[:2] == ["0", "100"]
    assert view.readout == NOTHING


def test_on_a_phone_fingers_pinch_drag_and_tap(show):
    page = show(explore(Wythoff(), 200), **PHONE)
    view, screen = Map(page), page.context.new_cdp_session(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    box = view.canvas.bounding_box()

    def swipe(*fingers):
        """Each finger is a point and how far it goes."""
        for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)]:
            touches = [
                {"x": box["x"] + x + share * dx, "y": box["y"] + y + share * dy, "id": number}
                for number, (x, y, dx, dy) in enumerate(fingers)
            ]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    x, y = view.point(100, 100).values()
    cell = view.point(101, 100)["x"] - x
    swipe((x - 8, y, -88, 0), (x + 8, y, 88, 0))
    assert view.point(101, 100)["x"] - view.point(100, 100)["x"] == pytest.approx(12 * cell, 0.01)
    assert view.point(100, 100) == pytest.approx({"x": x, "y": y}, abs=1)
    swipe((x, y, 40, -60))
    assert view.point(100, 100) == pytest.approx({"x": x + 40, "y": y - 60}, abs=1)
    assert view.readout == NOTHING
    view.canvas.tap(position=view.point(98, 97))
    assert view.position == (98, 97)
    page.get_by_role("button", name="Follow the move").tap()
    assert view.position == Wythoff().best_move(98, 97)


def test_the_slider_sets_the_third_pile(show):
    view = Map(show(explore(Nim(), 7, 7, range(3, 8))))
    for place, size in enumerate(range(3, 8)):
        view.host.get_by_role("slider").fill(str(place))
        assert view.text("sliders") == ["Heap 3", str(size)]
        row = view.colours((n, 2) for n in range(8))
        assert row == [Map.WON if n ^ 2 ^ size else Map.LOST for n in range(8)]


def test_a_strip_wraps_at_any_length_with_a_residue_in_each_column(show):
    view = Map(show(explore(Subtraction({1, 2, 3}), range(6, 90))))
    view.host.get_by_label("Row length").fill("12")
    assert view.text("acrossName") == ["heap mod 12"]
    row = view.colours((column, 36) for column in range(12))
    assert row == [Map.LOST, Map.WON, Map.WON, Map.WON] * 3
    view.canvas.hover(position=view.point(7, 48))
    assert view.position == 55
    view.canvas.hover(position=view.point(5, 0))
    assert view.readout == NOTHING


def test_a_window_far_out_stays_exact_and_says_what_it_lacks(show):
    far, game = 10**30, Octal("0.77")
    view = Map(show(explore(game, range(far, far + 40), 9)))
    assert view.go_to(far + 17, 4)[::2] == [
        "(100000…000017, 4)",
        f"Grundy value: {game.grundy(far + 17, 4)}",
    ]
    assert view.text("lacks")[-1].startswith("No remoteness: ")
    assert view.go_to(17, 4)[0].startswith("That is no position of this map, which runs from (1000")


def test_past_the_corner_that_a_layer_has_the_readout_says_so(show):
    game = Octal("0.77")
    page = show(explore(game, 150, 150))
    view = Map(page)
    assert view.text("lacks")[0].startswith("Remoteness only up to (")
    press(page, "Remoteness")
    assert int(view.text("acrossTicks")[-1]) < 40
    assert view.go_to(3, 2)[3] == f"Remoteness: {game.remoteness(3, 2)}"
    assert view.go_to(150, 2)[3] == "Remoteness: not in this page"


def test_a_move_that_leaves_no_piles_is_not_taken_for_the_end(show):
    game = CustomGame(lambda *piles: [()] if piles and piles[0] else [])
    view = Map(show(explore(game, 3)))
    assert view.go_to(0)[-1] == "There is no move"
    assert view.go_to(2)[-1] == "Winning move: to (), off the map"


def test_the_wheel_scrolls_the_page_unless_it_would_zoom(show):
    page = show(explore(Wythoff(), 99)._repr_html_() + "<div style='height: 3000px'></div>")
    view = Map(page)
    view.canvas.hover()
    page.mouse.wheel(0, 50)
    page.wait_for_function("scrollY === 50")
    assert view.text("acrossTicks")[0] == "0"


def test_a_map_that_was_made_while_hidden_fits_when_it_is_shown(show):
    page = show(f"<div id=box hidden>{explore(Wythoff(), 99)._repr_html_()}</div>")
    view = Map(page)
    page.evaluate("box.hidden = false")
    page.wait_for_function("box.firstChild.shadowRoot.getElementById('map').width >= 500")
    assert view.colours([(3, 5)]) == [Map.LOST]


def test_without_scripts_a_corner_of_the_map_remains(show):
    page = show(explore(Wythoff(), 3, 2), java_script_enabled=False)
    assert page.locator("pre").inner_text() == "· P · ·\n· · P ·\nP · · ·"
