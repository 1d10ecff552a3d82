"""Drawing a picture in the room that there is: cell by cell, or by blocks with an exact inset."""

import dataclasses
import math
from collections.abc import Callable
from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from . import _frame, _shading
from ._blocks import LEAST_PIXELS, block_means, block_side
from ._cells import SMALLEST_FONT, font_for, mark_keys, paint, paint_exactly, paint_marks
from ._picture import Picture

_INSET_CELLS = 12
_MOST_WRITTEN = 1200  # cells whose text is worth a larger figure

# In inches.
_USUAL_SIDE, _LARGEST_SIDE = 4.2, 7.0
_SMALLEST_SQUARE = 0.12
_SHORTEST_BAR = 1.1


class Box(NamedTuple):
    """The inches that a picture's cells take, and whether each is square."""

    width: float
    height: float
    square: bool


def box_within(picture: Picture, width: float, height: float) -> Box:
    """The largest box in some room: of square cells, unless that would leave a sliver."""
    rows, columns = picture.layout.shape
    side = min(width / columns, height / rows)
    if side >= _SMALLEST_SQUARE or min(rows * side, columns * side) >= 0.6 * min(width, height):
        return Box(columns * side, rows * side, True)
    return Box(width, height, False)


def own_box(picture: Picture) -> Box:
    """The box of a picture that has a figure to itself. It grows if that shows more."""
    rows, columns = picture.layout.shape
    longest, dpi = max(rows, columns), matplotlib.rcParams["figure.dpi"]
    written = max(0.13, 0.085 * picture.letters + 0.02)
    seen = LEAST_PIXELS / dpi
    for least in (written, seen) if rows * columns <= _MOST_WRITTEN else (seen,):
        if longest * least <= _LARGEST_SIDE:
            usual = min(_USUAL_SIDE / rows, (7 if columns > 1.5 * rows else _USUAL_SIDE) / columns)
            side = max(least, min(usual, max(0.42, 0.14 * picture.letters)))
            side = math.ceil(side * dpi - 1e-9) / dpi  # whole pixels, or cells would be uneven
            width, height = columns * side, rows * side
            if side >= _SMALLEST_SQUARE or min(width, height) >= 1:
                return Box(width, height, True)
    width, height = (6, 3) if columns > 1.5 * rows else (_USUAL_SIDE, _USUAL_SIDE)
    return box_within(picture, width, height)


def cell_points(picture: Picture, box: Box) -> tuple[float, float]:
    """The width and height of a cell."""
    rows, columns = picture.layout.shape
    return 72 * box.width / columns, 72 * box.height / rows


def block_of(picture: Picture, box: Box, dpi: float) -> tuple[int, int]:
    """The rows and columns of cells that each patch of colour stands for."""
    rows, columns = picture.layout.shape
    return block_side(rows, box.height * dpi), block_side(columns, box.width * dpi)


def text_fits(picture: Picture, ax: Axes | None) -> bool:
    """Whether the cells would have room for their text."""
    box = own_box(picture) if ax is None else box_within(picture, *_frame.slot(ax))
    return font_for(picture.letters, *cell_points(picture, box)) >= SMALLEST_FONT


def keys_of(picture: Picture) -> list[Artist]:
    """The entries of a picture's legend."""
    return [*picture.shading.patches(), *mark_keys(picture)]


def draw(
    picture: Picture, ax: Axes | None, new_figure: Callable[[], Figure] = _frame.new_figure
) -> Axes:
    """Draw a picture with its title and legend, on a caller's Axes or in a new figure."""
    keys, figure = keys_of(picture), None
    if ax is None:
        figure, box = new_figure(), own_box(picture)
        ax, inches = figure.add_subplot(), max(box.width + 0.5, 4.9)
    else:
        room = _frame.slot(ax)
        block = block_of(picture, box_within(picture, *room), ax.figure.dpi)
        right = _frame.BAR_ROOM if picture.shading.bar or block != (1, 1) else 0
        inches, height = _frame.make_room(ax, right=right, below=_frame.key_room(keys, room[0]))
        box = box_within(picture, inches, height)
        inches += 0.4  # a title or a legend may overhang a little
    draw_in(ax, picture, box, inches)
    _frame.add_legend(ax, keys, inches)
    if figure:
        _frame.fit_figure(figure, box.width, box.height)
    return ax


def draw_in(ax: Axes, picture: Picture, box: Box, title_inches: float) -> None:
    """Draw all but the legend, on an Axes that will be about the size of `box`."""
    layout, title = picture.layout, picture.title
    block, cell = block_of(picture, box, ax.figure.dpi), cell_points(picture, box)
    shading = picture.shading
    if block == (1, 1):
        image = paint_exactly(ax, picture, cell)
    else:
        means = block_means(picture.values, picture.occupied, block)
        corner = _corner(picture)
        words = f"block of {block[1]:,} × {block[0]:,}"
        if picture.shows_wins:
            means = 100 * (1 - means)
            shading = _shading.of_shares(float(np.nanmax(means)), words)
            title += f"\n{_overall_share(picture)}"
        else:
            # The inset takes the same scale, so that one colour bar serves both.
            largest = max(float(np.nanmax(means)), float(corner.values.max()))
            shading = _shading.of_means(shading, largest, words)
            corner = dataclasses.replace(corner, shading=shading)
        image = paint(ax, layout, means, shading, block)
        _add_inset(ax, corner, box, *_emptiest_quarter(picture))
    paint_marks(ax, picture, cell)
    ax.set_xlabel(_frame.wrapped(ax.get_xlabel(), max(box.width, 3)))
    ax.set_ylabel(_frame.wrapped(ax.get_ylabel(), box.height))
    if box.square:
        ax.set_aspect(layout.x.coordinates.step / layout.y.coordinates.step)
    if shading.bar:
        _add_bar(ax, image, shading, box)
    _frame.set_title(ax, title, title_inches)


def _overall_share(picture: Picture) -> str:
    total = int(np.prod([len(axis) for axis in picture.layout.window]))
    lost = total - int(np.count_nonzero(picture.values))
    return f"{100 * lost / total:.3g}% are P: {lost:,} of {total:,}"


def _add_bar(ax: Axes, image: AxesImage, shading: _shading.Shading, box: Box) -> None:
    short = box.height < _SHORTEST_BAR
    bar = ax.figure.colorbar(image, cax=_frame.bar_axes(ax, _SHORTEST_BAR * short))
    bar.set_label(shading.bar, fontsize=_frame.KEY_POINTS)
    bar.locator = MaxNLocator("auto", integer=shading.whole, min_n_ticks=1, steps=[1, 2, 5, 10])
    bar.formatter = StrMethodFormatter("{x:,.10g}")
    bar.ax.tick_params(labelsize=_frame.KEY_POINTS)
    bar.ax.spines["outline"].set_linewidth(0.6)


def _corner(picture: Picture) -> Picture:
    """The first few rows and columns of a picture."""
    layout, part = picture.layout, (slice(_INSET_CELLS), slice(_INSET_CELLS))
    path = picture.path
    if path:
        cells = [cell if cell and max(cell) < _INSET_CELLS else None for cell in path.cells]
        path = path._replace(cells=cells)
    return dataclasses.replace(
        picture,
        layout=dataclasses.replace(
            layout, x=layout.x.first(_INSET_CELLS), y=layout.y.first(_INSET_CELLS)
        ),
        values=picture.values[part],
        occupied=None if picture.occupied is None else picture.occupied[part],
        letters=len(str(int(picture.values[part].max()))),
        marks=tuple(marks._replace(cells=marks.cells[part]) for marks in picture.marks),
        path=path,
    )


def _emptiest_quarter(picture: Picture) -> tuple[bool, bool]:
    """Whether the inset goes on the right, and whether on top: where it hides fewest marks."""
    rows, columns = picture.layout.shape
    visited = [cell for cell in picture.path.cells if cell] if picture.path else []

    def hidden(quarter: tuple[bool, bool]) -> int:
        late_columns, late_rows = quarter[0], quarter[1] != picture.layout.downwards
        down = range(rows // 2, rows) if late_rows else range((rows + 1) // 2)
        across = range(columns // 2, columns) if late_columns else range((columns + 1) // 2)
        part = slice(down.start, down.stop), slice(across.start, across.stop)
        marked = sum(int(np.count_nonzero(marks.cells[part])) for marks in picture.marks)
        return marked + sum(row in down and column in across for row, column in visited)

    far = not picture.layout.downwards
    return min([(True, far), (False, far), (True, not far)], key=hidden)


def _add_inset(ax: Axes, corner: Picture, box: Box, right: bool, top: bool) -> None:
    # In inches: the inset's side, and the margins of the card under it, for its ticks and title.
    side = 0.3 * min(box.width, box.height)
    left = 0.14 + 0.062 * len(f"{corner.layout.y.sizes[-1]:,}")
    ends = max(0.08, 0.031 * len(f"{corner.layout.x.sizes[-1]:,}"))
    left = max(left, ends)
    width, height = (side + left + ends) / box.width, (side + 0.42) / box.height
    x, y = (1 - width) * right, (1 - height) * top
    card = Rectangle((x, y), width, height, transform=ax.transAxes, zorder=6, lw=0.6, ec="0.3")
    card.set_facecolor(ax.get_facecolor())
    ax.add_artist(card)
    place = x + left / box.width, y + 0.22 / box.height, side / box.width, side / box.height
    inset = ax.inset_axes(place, zorder=7)
    cell = cell_points(corner, Box(side, side, False))
    paint_exactly(inset, corner, cell)
    paint_marks(inset, corner, cell)
    inset.set(xlabel="", ylabel="")
    inset.tick_params(labelsize=7, length=2, pad=1.5)
    inset.set_title("exact corner", fontsize=8, pad=3)
