"""Time and memory of the biggest plots, each solved, drawn and saved in a fresh process."""

from measure import duration, heading, in_fresh_process, row, verdict

_SETUP = "import io, os; os.environ['MPLBACKEND'] = 'Agg'; import splitgame"
_SAVE = ".figure.savefig(io.BytesIO(), format='png')"


def _report(name: str, setup: str, plot: str, *, has_target: bool = False) -> None:
    elapsed, _, peak = in_fresh_process(f"{_SETUP}; {setup}", f"splitgame.plot.{plot}{_SAVE}")
    met = elapsed < 4 and peak < 500e6
    target = verdict(met, "under 4 s and 500 MB") if has_target else ""
    row(name, duration(elapsed), f"{peak / 1e6:,.0f} MB", target)


def main() -> None:
    """Print the table."""
    heading("Plots, with matplotlib's import", "Saved as PNG", "Time", "Peak memory", "Target")
    for size in (10_000, 31_623):
        call = f"pn_map(splitgame.SplitGame(), {size})"
        _report(f"`pn_map(SplitGame(), {size})`", "", call, has_target=size == 10_000)
    # The values are solved beforehand, since the nim-sequence benchmark times that.
    solved = "game = splitgame.GrundysGame(); game.grundy_table(10**6)"
    _report("`sequence(GrundysGame(), 10**6)`, already solved", solved, "sequence(game, 10**6)")
    for power in (6, 7):
        call = f"sequence(splitgame.Octal('0.77'), 10**{power})"
        _report(f'`sequence(Octal("0.77"), 10**{power})`', "", call)
