"""One self-contained HTML page about a model. Its numbers come from the run of project/report."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import jinja2

from ..display import METRICS
from ..training import warnings
from . import canvas, charts, points

CONFUSED_CLASSES = 10
FEATURES = 15


def render(name: str, outline: Mapping[str, Any], figures: Mapping[str, Any]) -> str:
    classes = [each["class_label"] for each in outline["classes"]]
    colors = canvas.palette(classes)
    held_out = outline.get("held_out")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["shown"] = canvas.label_text
    with canvas.style():
        return environment.get_template("page.html.j2").render(
            name=name,
            model=outline,
            colors=colors,
            other_color=canvas.OTHER,
            warnings=warnings(outline) if "held_out" in outline else [],
            metric_names=METRICS,
            held_out=held_out,
            confusion=_confusion(held_out["confusion"], classes[:CONFUSED_CLASSES]) if held_out else None,
            roc=charts.roc(held_out["roc"], colors) if held_out else None,
            calibration=charts.calibration(held_out["calibration"], colors) if held_out else None,
            features=outline["ranked"][:FEATURES],
            pairs=outline["pairs"][:FEATURES],
            distributions=_distributions(outline, figures, colors),
            tags=[each["feature"] for each in outline["ranked"] if each["kind"] == "tags"],
            words=figures["words"],
            regions=charts.regions(figures["regions"], outline["axes"], colors)
            if figures["regions"]
            else None,
            **(_scorecard(outline, figures["points"], colors) if outline["boosted"] else {}),
        )


def _confusion(pairs: list[dict[str, Any]], classes: list[Any]) -> dict[str, Any]:
    counts = {(pair["actual_class"], pair["predicted_class"]): pair["row_count"] for pair in pairs}
    return {
        "classes": classes,
        "rows": [[counts.get((actual, predicted), 0) for predicted in classes] for actual in classes],
        "mistakes": [pair for pair in pairs if pair["actual_class"] != pair["predicted_class"]][:8],
    }


def _distributions(
    outline: Mapping[str, Any], figures: Mapping[str, Any], colors: Mapping[Any, str]
) -> list[tuple[str, str]]:
    drawers = {
        "categorical": (charts.categories, "shares"),
        "binned": (charts.bins, "shares"),
        "gaussian": (charts.densities, "densities"),
    }
    drawn = []
    for feature in outline["ranked"]:
        if feature["kind"] in drawers:
            draw, table = drawers[feature["kind"]]
            if rows := [row for row in figures[table] if row["feature"] == feature["feature"]]:
                drawn.append((feature["feature"], draw(rows, colors)))
    return drawn


def _scorecard(
    outline: Mapping[str, Any], figures: Mapping[str, Any], colors: Mapping[Any, str]
) -> dict[str, Any]:
    # Two classes have opposite points, so only the rarer is drawn.
    drawn = dict(list(colors.items())[1:]) if len(outline["classes"]) == 2 else colors
    drawers: dict[str, Callable[[canvas.Rows, canvas.Colors], str]] = {
        "categorical": points.bars,
        "binned": points.steps,
        "kernel": partial(points.steps, label="Steps of the kernel's grid"),
    }
    rows = figures["cells"] + figures["curves"]
    features = [
        (feature["feature"], drawers.get(feature["kind"], points.curves)(own, drawn))
        for feature in outline["ranked"]
        if (own := [row for row in rows if row["feature"] == feature["feature"]])
    ]
    heat_maps = []
    for pair in outline["pairs"]:
        if cells := [cell for cell in figures["pairs"] if cell["feature"] == pair["name"]]:
            label = cells[0]["class_label"]
            # The grey of a small class would look like the shade of negative points.
            image = points.heat_map(cells, pair["first"], pair["second"], colors.get(label, points.FOR))
            heat_maps.append((pair["name"], label, image))
    return {
        "point_colors": drawn,
        "point_charts": features,
        "point_words": figures["words"],
        "heat_maps": heat_maps,
    }
