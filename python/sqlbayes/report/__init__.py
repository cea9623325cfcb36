"""One self-contained HTML page about a model. Its numbers come from the macro `model_figures`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2

from ..findings import holdout, remarks
from ..findings.metrics import METRICS
from . import canvas, charts, headline, history, judging, monitoring, points_table, scorecard

FEATURES = 15
# Where one class is rare, accuracy says least, so it does not lead.
FIRST_METRICS = ("roc_auc", "log_loss")


def _pull(feature: Mapping[str, Any]) -> float:
    """How far a feature moves the score: 0 if it says nothing, or has no weight."""
    return float(feature["importance"] * feature["weight"])


def render(name: str, outline: Mapping[str, Any], periods: canvas.Rows | None = None) -> str:
    """`periods` are the rows of the macro `monitor`, if it was given."""
    classes = [each["class_label"] for each in outline["classes"]]
    colors = canvas.palette(classes)
    held_out = holdout.measured(outline)
    if held_out and "impacts" not in held_out:
        ranked = sorted(outline["ranked"], key=lambda feature: -_pull(feature))
        outline = {**outline, "ranked": ranked, "by_impact": False}
    moving = [feature for feature in outline["ranked"] if _pull(feature)]
    pairs = [pair for pair in outline["ranked_pairs"] if pair["importance"]]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["shown"] = canvas.label_text
    with canvas.style():
        judged = judging.section(held_out, classes, colors) if held_out else None
        return environment.get_template("page.html.j2").render(
            name=name,
            model=outline,
            colors=colors,
            other_color=canvas.OTHER,
            warnings=remarks.on_training(outline) if "columns" in outline else [],
            metric_names={key: METRICS[key] for key in (*FIRST_METRICS, *METRICS)},
            held_out=held_out,
            split=holdout.outline(outline) if outline.get("split") else None,
            unmeasured=holdout.unmeasured(outline),
            judged=judged,
            headline=headline.choose(outline, judged.get("gains", [])) if judged else None,
            monitored=None if periods is None else monitoring.section(periods),
            tables=points_table.section(outline) if moving or pairs or outline["overrides"] else [],
            passed_over=[each["name"] for each in outline.get("columns", []) if each.get("passed_over")],
            history=history.section(outline["versions"]) if outline["versions"] else None,
            impacts=(held_out or {}).get("impacts", {}),
            features=[{**feature, "pull": _pull(feature)} for feature in moving[:FEATURES]],
            moving_count=len(moving),
            idle=[feature["feature"] for feature in outline["ranked"] if not _pull(feature)],
            pairs=pairs[:FEATURES],
            tags=[each["feature"] for each in outline["ranked"] if each["kind"] == "tags"],
            regions=charts.regions(outline["regions"], outline["axes"], colors)
            if outline["regions"]
            else None,
            segment_count=outline["segment_count"],
            scorecards=[scorecard.section(outline, segment, colors) for segment in outline["segments"]],
        )
