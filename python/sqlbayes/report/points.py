"""Charts of a scorecard: the points that each value of a feature, or of a pair, earns.

Each has an axis of points from -`reach` to `reach`.
"""

from __future__ import annotations

import re

from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from . import canvas
from .canvas import MISSING, OTHER, Colors, Rows

NEUTRAL = "#f7f7f7"
FOR = "#b91c1c"
AGAINST = "#334155"


def steps(rows: Rows, colors: Colors, reach: float, label: str = "Quantile bins") -> str:
    figure, axes = canvas.figure(3.6, 2.5)
    canvas.steps(axes, rows, "points", colors, 0.18 / len(colors))
    axes.set_xlabel(label)
    _points_upwards(axes, reach)
    return canvas.image(figure)


def bars(rows: Rows, colors: Colors, reach: float) -> str:
    figure, axes = canvas.figure(3.6, 2.5)
    leading = {row["category"]: row["points"] for row in rows if row["class_label"] == next(iter(colors))}
    names = sorted({row["category"] for row in rows}, key=lambda n: (n == MISSING, -leading.get(n, 0), n))
    canvas.grouped_bars(axes, rows, names, "points", colors)
    axes.axvline(0, color=OTHER, linewidth=0.8)
    axes.set(xlabel="Points", xlim=(-reach, reach))
    return canvas.image(figure)


def curves(rows: Rows, colors: Colors, reach: float) -> str:
    figure, axes = canvas.figure(3.6, 2.5)
    for color, own in canvas.by_class(rows, colors):
        axes.plot(*canvas.columns(own, "x", "points"), color=color, linewidth=1.6)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    _points_upwards(axes, reach)
    return canvas.image(figure)


def heat_map(cells: Rows, first: str, second: str, color: str, reach: float) -> str:
    """`cells` are those of one pair and one class, whose colour is `color`."""
    ys, xs = _side(cells, "first", first), _side(cells, "second", second)
    points = {(cell["first_place"], cell["second_place"]): cell["points"] for cell in cells}
    figure, axes = canvas.figure(5.4, max(3.9, 1.6 + 0.13 * len(ys)))
    mesh = axes.pcolormesh(
        [[points.get((y, x), 0) for x in xs] for y in ys],
        cmap=LinearSegmentedColormap.from_list("points", [AGAINST, NEUTRAL, color]),
        vmin=-reach,
        vmax=reach,
    )
    figure.colorbar(mesh, label="Points", aspect=30)
    for axis, labels in ((axes.xaxis, xs), (axes.yaxis, ys)):
        axis.set_ticks([place + 0.5 for place in range(len(labels))], list(map(_cell_text, labels.values())))
    axes.tick_params(labelsize=7, length=0)
    axes.tick_params("x", labelrotation=90)
    axes.set(xlabel=canvas.short(second, 50), ylabel=canvas.short(first, 40))
    return canvas.image(figure)


def _side(cells: Rows, side: str, feature: str) -> dict[int, str]:
    """{place: label} in order. Every pair has cells for the rest and the missing, which may earn nothing."""
    labels = {cell[f"{side}_place"]: cell[f"{side}_cell"] for cell in cells}
    earning = {cell[f"{side}_place"] for cell in cells if cell["points"]}
    return {
        place: label
        for place, label in sorted(
            labels.items(), key=lambda cell: (canvas.calendar_place(feature, cell[1]), cell[0])
        )
        if place in earning or label not in ("(other)", MISSING)
    }


def _cell_text(label: str) -> str:
    """A range's edges come with all their digits, which would not fit beside an axis."""
    number = r"-?(?:inf|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)"
    if edges := re.fullmatch(rf"([\[(])({number}), ({number})\)", label):
        return f"{edges[1]}{canvas.rounded(float(edges[2]))}, {canvas.rounded(float(edges[3]))})"
    return canvas.short(label, 20)


def _points_upwards(axes: Axes, reach: float) -> None:
    axes.axhline(0, color=OTHER, linewidth=0.8)
    axes.set(ylabel="Points", ylim=(-reach, reach))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
