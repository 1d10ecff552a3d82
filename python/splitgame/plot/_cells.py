"""Painting cells on an Axes: their colours, their text, and the marks over them."""

import itertools
import math
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from numpy.typing import NDArray

from ._blocks import LEAST_PIXELS, one_in_each
from ._frame import DIGIT_WIDTH, Fitter
from ._layout import Layout
from ._picture import Marks, Path, Picture
from ._shading import Shading

# Red or black in a white halo shows on every shade, in greyscale too.
_WRONG, _INK = "#d1201a", "#111111"

SMALLEST_FONT, _LARGEST_FONT = 6.0, 11.0
_SMALLEST_MARK = 7.0
_LARGEST_RING = 15.0  # which leaves room for an arrow between neighbours
_MOST_ARROWS = 100


def font_for(letters: int, width: float, height: float) -> float:
    """The size of font in which some letters fit a cell. All lengths are in points."""
    ems = max(DIGIT_WIDTH * letters, 0.85)  # an N is wider than a digit
    return min(_LARGEST_FONT, 0.68 * height, 0.8 * width / ems)


def paint(
    ax: Axes, layout: Layout, data: NDArray[Any], shading: Shading, block: tuple[int, int] = (1, 1)
) -> AxesImage:
    """Show an array with one entry for each block of a layout's cells, and scale the axes."""
    x, y, (rows, columns) = layout.x, layout.y, layout.shape
    image = ax.imshow(
        data,
        cmap=shading.colour_map(),
        norm=shading.norm(),
        origin="lower",
        aspect="auto",
        extent=(
            x.edge(0),
            x.edge(data.shape[1] * block[1]),
            y.edge(0),
            y.edge(len(data) * block[0]),
        ),
        interpolation="nearest",
        interpolation_stage="rgba",
    )
    ax.set_xlim(x.edge(0), x.edge(columns))
    ax.set_ylim((y.edge(rows), y.edge(0)) if layout.downwards else (y.edge(0), y.edge(rows)))
    x.mark(ax.xaxis)
    y.mark(ax.yaxis)
    ax.grid(False, which="both")
    ax.tick_params(labelsize=9)
    ax.spines[:].set_linewidth(0.6)
    # A spine is centred on the edge, where it would hide the outermost cells if they are thin.
    ax.spines[:].set_position(("outward", 0.7))
    steps = x.coordinates.step * block[1], y.coordinates.step * block[0]
    Fitter(ax, partial(_fit_image, image, steps))
    return image


def _fit_image(image: AxesImage, steps: tuple[int, int], x: float, y: float, pixels: float) -> None:
    # A figure can be shrunk or saved at any dpi. Picking one cell for each pixel would then show
    # false patterns, so thin cells are blended instead.
    wanted = (
        "nearest" if min(steps[0] * x, steps[1] * y) * pixels >= 0.9 * LEAST_PIXELS else "hanning"
    )
    if image.get_interpolation() != wanted:
        image.set_interpolation(wanted)


def paint_exactly(ax: Axes, picture: Picture, cell: tuple[float, float]) -> AxesImage:
    """Show every cell, with its text if cells of about this many points have room for it."""
    blank = False if picture.occupied is None else ~picture.occupied
    data = np.ma.masked_array(picture.values.astype(np.int64), blank)
    layout = picture.layout
    image = paint(ax, layout, data, picture.shading)
    x, y, (rows, columns) = layout.x, layout.y, layout.shape
    if min(cell) >= 6:
        style: dict[str, Any] = {"colors": "white", "linewidth": 0.5, "zorder": 1}
        ax.vlines([x.edge(i) for i in range(1, columns)], y.edge(0), y.edge(rows), **style)
        ax.hlines([y.edge(i) for i in range(1, rows)], x.edge(0), x.edge(columns), **style)
    if font_for(picture.letters, *cell) >= SMALLEST_FONT:
        written = ~np.ma.getmaskarray(data)
        for marks in picture.marks:
            if marks.marker == "X":
                written &= ~marks.cells
        light = image.to_rgba(data)[..., :3] @ (0.299, 0.587, 0.114) > 0.5
        texts = [
            ax.text(
                x.coordinates[column],
                y.coordinates[row],
                picture.text_at(row, column),
                color="black" if light[row, column] else "white",
                ha="center",
                va="center_baseline",
                clip_on=True,
                in_layout=False,
            )
            for row, column in np.argwhere(written).tolist()
        ]
        Fitter(ax, partial(_fit_texts, texts, picture.letters, _steps(layout)))
    return image


def _steps(layout: Layout) -> tuple[int, int]:
    return layout.x.coordinates.step, layout.y.coordinates.step


def _fit_texts(
    texts: list[Text], letters: int, steps: tuple[int, int], x: float, y: float, _: float
) -> None:
    size = font_for(letters, steps[0] * x, steps[1] * y)
    if texts and texts[0].get_fontsize() != max(size, 1):
        for text in texts:
            text.set_fontsize(max(size, 1))
            text.set_visible(size >= SMALLEST_FONT - 1)


def _style(marker: str, label: str) -> dict[str, Any]:
    style: dict[str, Any] = {"marker": marker, "label": label, "linestyle": "", "markersize": 8}
    if marker == "X":
        return style | {"color": _WRONG, "markeredgecolor": "white", "markeredgewidth": 0.8}
    return style | {
        "color": _WRONG if marker == "s" else _INK,
        "markerfacecolor": "none",
        "markeredgewidth": 1.5,
        "path_effects": [withStroke(linewidth=3.2, foreground="white")],
    }


def mark_keys(picture: Picture) -> list[Line2D]:
    """The entries of the legend for a picture's marks and path."""
    styles = [_style(marks.marker, marks.label) for marks in picture.marks]
    if picture.path:
        styles.append(_style("o", picture.path.label))
    return [Line2D([], [], **style) for style in styles]


def paint_marks(ax: Axes, picture: Picture, cell: tuple[float, float]) -> None:
    """Draw a picture's marks and path over cells of about this many points."""
    steps = _steps(picture.layout)
    for marks in picture.marks:
        line = _marks(ax, picture.layout, marks, cell)
        Fitter(ax, partial(_fit_marks, line, 14 if marks.marker == "X" else 24, steps))
    if picture.path:
        line = _path(ax, picture.layout, picture.path, _mark_size(min(cell), _LARGEST_RING))
        Fitter(ax, partial(_fit_marks, line, _LARGEST_RING, steps))


def _mark_size(cell: float, largest: float) -> float:
    return min(max(0.8 * cell, _SMALLEST_MARK), largest)


def _fit_marks(
    line: Line2D, largest: float, steps: tuple[int, int], x: float, y: float, _: float
) -> None:
    line.set_markersize(_mark_size(min(steps[0] * x, steps[1] * y), largest))


def _points(layout: Layout, cells: list[tuple[int, int]]) -> NDArray[np.float64]:
    x, y = layout.x.coordinates, layout.y.coordinates
    return np.array([(x[column], y[row]) for row, column in cells], np.float64).reshape(-1, 2)


def _markers(ax: Axes, points: NDArray[np.float64], marker: str, label: str) -> Line2D:
    style = _style(marker, label)
    (line,) = ax.plot(*points.T, scalex=False, scaley=False, zorder=4, **style)
    return line


def _marks(ax: Axes, layout: Layout, marks: Marks, cell: tuple[float, float]) -> Line2D:
    # Where cells are smaller than markers, neighbours share one, so that the map stays in view.
    across, down = (1 if side >= _SMALLEST_MARK else math.ceil(12 / side) for side in cell)
    points = _points(layout, one_in_each(marks.cells, (down, across)))
    return _markers(ax, points, marks.marker, marks.label)


def _path(ax: Axes, layout: Layout, path: Path, ring: float) -> Line2D:
    moves = [(a, b) for a, b in itertools.pairwise(path.cells) if a and b and a != b]
    if len(moves) <= _MOST_ARROWS:
        for move in moves:
            start, end = _points(layout, list(move)).tolist()
            # A move along a row would strike out the text of the cells between, so it hops.
            (row, column), (next_row, next_column) = move
            hop = column - next_column
            bend = 0.75 / hop if row == next_row and abs(hop) > 1 else 0
            arrow = FancyArrowPatch(
                start,
                end,
                arrowstyle="-|>",
                connectionstyle=f"arc3,rad={bend}",
                mutation_scale=11,
                shrinkA=ring / 2,
                shrinkB=ring / 2,
                color=_INK,
                linewidth=1.4,
                zorder=5,
                path_effects=[withStroke(linewidth=3.2, foreground="white")],
                in_layout=False,
            )
            ax.add_artist(arrow)
    return _markers(ax, _points(layout, [cell for cell in path.cells if cell]), "o", path.label)
