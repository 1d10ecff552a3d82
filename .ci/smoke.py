"""A first use of an installed splitgame: an answer, a plot, a board and an assignment."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

os.environ["MPLBACKEND"] = "Agg"

import splitgame


def output(*arguments: str | Path) -> str:
    """What a module prints when it is run."""
    return subprocess.check_output([sys.executable, "-m", *arguments], text=True)


assert "site-packages" in splitgame.__file__, "this must test an installed copy"
assert splitgame.best_move(8, 12) == (5, 3)
assert splitgame.Octal("0.16").grundy_period() == (105351, 149459)
assert splitgame.GrundysGame().grundy_table(2**20).to_numpy().max() == 231

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    splitgame.plot.pn_map(splitgame.SplitGame(), 20).figure.savefig(folder / "map.png")
    assert (folder / "map.png").read_bytes().startswith(b"\x89PNG")

    splitgame.board(splitgame.SplitGame(), (8, 12)).save(folder / "board.html")
    assert "<script" in (folder / "board.html").read_text(encoding="utf-8")

    homework = folder / "homework"
    output("splitgame", "assignment", "chips", homework, "--solution")
    assert "Score: 10 / 10" in output("pytest", homework, "--submission", homework / "solution.py")
