"""The part of the page about what a model, or one of its segments, has learned."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from . import charts, points
from .canvas import Colors, Rows

# A curve's tails grow without bound, and would flatten every other chart.
CURVE_REACH = 5


def section(outline: Mapping[str, Any], figures: Mapping[str, Any], colors: Colors) -> dict[str, Any]:
    positive = outline["positive_class"]
    drawn = colors if positive is None else {positive: colors[positive]}
    reach = _reach([segment["points"] for segment in outline["segments"]])
    return {
        "segment": figures["segment"],
        "row_count": figures["row_count"],
        "point_colors": drawn,
        "point_charts": _point_charts(outline["ranked"], figures["points"], drawn, reach),
        "heat_maps": _heat_maps(outline["pairs"], figures["points"]["pairs"], colors, reach),
        "words": figures["points"]["words"],
        "distributions": _distributions(outline["ranked"], figures, colors),
    }


def _reach(segments: Rows) -> float:
    """The end of the one scale on which all points are drawn."""
    sizes = [abs(row["points"] or 0) for each in segments for row in each["cells"] + each["pairs"]]
    sizes += [min(abs(row["points"] or 0), CURVE_REACH) for each in segments for row in each["curves"]]
    return 1.05 * float(max(sizes, default=0)) or 1


def _point_charts(
    features: Rows, figures: Mapping[str, Any], colors: Colors, reach: float
) -> list[tuple[str, str]]:
    drawers: dict[str, Callable[[Rows, Colors, float], str]] = {
        "categorical": points.bars,
        "binned": points.steps,
        "kernel": partial(points.steps, label="Steps of the kernel's grid"),
    }
    # A value that rules a class out has no points, and leaves a gap.
    rows = [
        row | {"points": math.nan} if row["points"] is None else row
        for row in figures["cells"] + figures["curves"]
        if row["class_label"] in colors
    ]
    return [
        (feature["feature"], drawers.get(feature["kind"], points.curves)(own, colors, reach))
        for feature in features
        if (own := [row for row in rows if row["feature"] == feature["feature"]])
    ]


def _heat_maps(pairs: Rows, all_cells: Rows, colors: Colors, reach: float) -> list[tuple[str, Any, str]]:
    drawn = []
    for pair in pairs:
        cells = [cell for cell in all_cells if cell["feature"] == pair["name"]]
        if any(cell["points"] for cell in cells):
            label = cells[0]["class_label"]
            # The grey of a small class would look like the shade of negative points.
            image = points.heat_map(
                cells, pair["first"], pair["second"], colors.get(label, points.FOR), reach
            )
            drawn.append((pair["name"], label, image))
    return drawn


def _distributions(features: Rows, figures: Mapping[str, Any], colors: Colors) -> list[tuple[str, str]]:
    drawers = {
        "categorical": (charts.categories, "shares"),
        "binned": (charts.bins, "shares"),
        "gaussian": (charts.densities, "densities"),
    }
    drawn = []
    for feature in features:
        if feature["kind"] in drawers:
            draw, table = drawers[feature["kind"]]
            if rows := [row for row in figures[table] if row["feature"] == feature["feature"]]:
                drawn.append((feature["feature"], draw(rows, colors)))
    return drawn
