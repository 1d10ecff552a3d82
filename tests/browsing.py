"""Using a board and an explorer in a browser, as a person would."""

import ast
import random

from splitgame import board
from splitgame._base.palette import N_COLOUR, P_COLOUR

# Tries each button and each chip, undoing every move; then, given a move, makes it.
EXPLORE = """(host, wanted) => {
  const root = host.shadowRoot;
  const all = (selector) => [...root.querySelectorAll(selector)];
  const drawn = () => all(".group").map((group) =>
    [...group.children].map((pile) => pile.querySelectorAll(".chip").length));
  const length = all("li").length;
  const ways = [];
  const playable = () => all(".pile[aria-disabled=false]");
  for (let pile = 0; pile < (playable().length || 1); pile++) {
    const choices = () => (playable()[pile]?.click(), all("#choices button"));
    choices().forEach((_, i) => ways.push(() => choices()[i].click()));
  }
  const buttons = ways.length;
  const mouse = { pointerType: "mouse", bubbles: true };
  all(".chip").forEach((_, i) => ways.push(() => {
    all(".chip")[i].dispatchEvent(new PointerEvent("pointerdown", mouse));
    all(".chip")[i].click();
  }));
  const results = ways.map((way) => {
    way();
    if (all("li").length === length) return null;
    const position = drawn();
    root.getElementById("undo").click();
    return position;
  });
  ways[results.findIndex((result) => JSON.stringify(result) === JSON.stringify(wanted))]?.();
  return [results.slice(0, buttons), results.slice(buttons).filter(Boolean)];
}"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def enter(field, text):
    field.clear()
    field.press_sequentially(f"{text}\n")


def play_from(page, text):
    enter(page.get_by_label("Play from"), text)


def piles(page):
    return tuple(map(int, page.locator(".count").all_text_contents()))


def line(page):
    """The positions in the move list."""
    return [ast.literal_eval(text) for text in page.locator("li b").all_text_contents()]


def explore_a_whole_game(show, case, opponent):
    game, position, truth = case
    page = show(board(game, position, opponent=opponent))
    page.get_by_label("Opponent").select_option("A friend")
    play_out(page, position, truth)


def play_out(page, position, truth):
    """Two people play to the end, and at each turn the moves on offer are checked."""
    is_sum = isinstance(position[0], tuple)
    host, chance, turn = page.locator("[data-splitgame-board]"), random.Random(1), 0
    while moves := truth.moves(position):
        position, turn = chance.choice(moves), turn + 1
        by_button, by_chip = (
            {tuple(map(tuple, groups)) if is_sum else tuple(groups[0]) for groups in results}
            for results in host.evaluate(EXPLORE, position if is_sum else [position])
        )
        assert sorted(by_button) == moves
        assert by_chip <= by_button
    winner = ["Alice", "Bob"][(turn + truth.wins(position) + 1) % 2]
    assert page.locator("#verdict").inner_text() == f"{winner} wins!"


class Map:
    """An explorer on a page. Each method first waits for it to be drawn."""

    LOST, WON = (tuple(bytes.fromhex(colour[1:])) for colour in (P_COLOUR, N_COLOUR))
    WRONG, INK = (230, 0, 126), (0, 0, 0)

    def __init__(self, page, index=0):
        self.host = page.locator("[data-splitgame-explorer]").nth(index)
        self.canvas = self.host.locator("#map")
        self._read("0")

    def _read(self, expression, given=None):
        script = f"""async (map, given) => {{
            const root = map.getRootNode();
            while (root.querySelector("[aria-busy=true]")) await new Promise(requestAnimationFrame);
            const pixels = (...box) => map.getContext("2d").getImageData(...box).data;
            return {expression};
        }}"""
        return self.canvas.evaluate(script, given)

    def text(self, part):
        """The lines of one part of the page."""
        text = self._read("root.getElementById(given).innerText", part)
        return [line for line in text.splitlines() if line]

    @property
    def readout(self):
        return self.text("readout")

    @property
    def position(self):
        return ast.literal_eval(self.readout[0])

    def go_to(self, *piles):
        enter(self.host.get_by_label("Go to"), " ".join(map(str, piles)))
        return self.readout

    def points(self, cells):
        """Where on the map some pairs of sizes are, going by the labels on its axes."""
        axes = self._read("""["acrossTicks", "upTicks"].map((id) =>
            [...root.getElementById(id).children].map(({ textContent, style }) =>
                [Number(textContent), parseFloat(style.left || style.top)]))""")

        def place(size, ticks):
            (first, start), *_, (last, end) = ticks
            return start + (size - first) * (end - start) / (last - first)

        return [{"x": place(across, axes[0]), "y": place(up, axes[1])} for across, up in cells]

    def point(self, across, up):
        return self.points([(across, up)])[0]

    def colours(self, cells):
        """The colour of each cell, towards its right edge, where there is no text."""
        points = self.points((across + 0.39, up) for across, up in cells)
        found = self._read("given.map(({ x, y }) => [...pixels(x, y, 1, 1)])", points)
        return [tuple(colour[:3]) for colour in found]

    def colour_counts(self):
        """How many pixels have each colour, the commonest first."""
        counts = self._read("""[...new Uint32Array(pixels(0, 0, map.width, map.height).buffer)
            .reduce((seen, each) => seen.set(each, (seen.get(each) ?? 0) + 1), new Map())]
            .sort((a, b) => b[1] - a[1])""")
        return {tuple(pixel.to_bytes(4, "little")[:3]): count for pixel, count in counts}


def expected_readout(truth, position):
    """What the readout says of a position before its move, by the brute force."""
    return [
        str(position if len(position) > 1 else position[0]),
        "N: the player to move wins" if truth.wins(position) else "P: the player to move loses",
        f"Grundy value: {truth.grundy(position)}",
        f"Remoteness: {truth.remoteness(position)}",
    ]
