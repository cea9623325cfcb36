"""Charts of a model's held-out results, its counted statistics and its decisions."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from . import canvas
from .canvas import OTHER, Colors, Rows


def roc(curves: Rows, colors: Colors) -> str:
    figure, axes = _unit_square("False positive rate", "True positive rate")
    for curve in curves:
        x, y = canvas.columns([{"x": 0, "y": 0}, *curve["points"]], "x", "y")
        axes.plot(x, y, color=colors[curve["class_label"]], linewidth=2, clip_on=False)
    return canvas.image(figure)


def calibration(points: Rows, colors: Colors) -> str:
    figure, axes = _unit_square("Predicted probability", "Observed rate")
    for color, own in canvas.by_class(points, colors):
        x, y, counts = canvas.columns(own, "x", "y", "row_count")
        # A rate among a handful of rows is noise, so the line passes it by.
        steady = [point for point in own if point["row_count"] >= 10]
        axes.plot(*canvas.columns(steady, "x", "y"), color=color, linewidth=1, alpha=0.6)
        axes.scatter(x, y, [8 + 70 * count / max(counts) for count in counts], color=color, clip_on=False)
    return canvas.image(figure)


def gains(curves: Rows, colors: Colors) -> str:
    figure, axes = _unit_square("Rows flagged, likeliest first", "Share of the class found")
    for curve in curves:
        x, y = canvas.columns([{"share": 0, "found": 0}, *curve["points"]], "share", "found")
        axes.plot(x, y, color=colors[curve["class_label"]], linewidth=2, clip_on=False)
    axes.grid(color=OTHER, alpha=0.25, linewidth=0.6)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    return canvas.image(figure)


def categories(rows: Rows, colors: Colors) -> str:
    figure, axes = canvas.figure(3.6, 2.5)
    names = list(dict.fromkeys(row["category"] for row in rows))
    canvas.grouped_bars(axes, rows, names, "probability", colors)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return canvas.image(figure)


def bins(rows: Rows, colors: Colors) -> str:
    figure, axes = canvas.figure(3.6, 2.5)
    canvas.steps(axes, rows, "probability", colors, 0.18)
    axes.set_xlabel("Quantile bins")
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return canvas.image(figure)


def densities(rows: Rows, colors: Colors) -> str:
    figure, axes = canvas.figure(3.6, 2.5)
    for color, own in canvas.by_class(rows, colors):
        x, y = canvas.columns(own, "x", "y")
        axes.fill_between(x, y, color=color, alpha=0.18)
        axes.plot(x, y, color=color)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.set(yticks=[], ylim=(0, None), xlabel="Fitted normal density")
    return canvas.image(figure)


def regions(points: Rows, names: Sequence[str], colors: Colors) -> str:
    """`points` cover a full grid."""
    figure, axes = canvas.figure(5.2, 3.9)
    xs, ys = (sorted(set(values)) for values in canvas.columns(points, "x", "y"))
    shades = {
        (point["x"], point["y"]): to_rgba(
            colors.get(point["class_label"], OTHER), 0.85 * point["probability"] ** 2
        )
        for point in points
    }
    image = [[shades[x, y] for x in xs] for y in ys]
    axes.imshow(
        image, origin="lower", extent=(xs[0], xs[-1], ys[0], ys[-1]), aspect="auto", interpolation="nearest"
    )
    axes.set(xlabel=canvas.short(names[0], 50), ylabel=canvas.short(names[1], 40))
    return canvas.image(figure)


def _unit_square(x: str, y: str) -> tuple[Figure, Axes]:
    figure, axes = canvas.figure(3.6, 3.1)
    axes.plot([0, 1], [0, 1], color=OTHER, linestyle=":", linewidth=1)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=x, ylabel=y)
    return figure, axes
