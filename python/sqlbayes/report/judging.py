"""The part of the page about held-out rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from . import charts
from .canvas import Colors, Rows, columns

CONFUSED_CLASSES = 10
SEGMENTS = 20
HEADLINE_SHARE = 0.2


def section(held_out: Mapping[str, Any], classes: Sequence[Any], colors: Colors) -> dict[str, Any]:
    """A stored summary may have no gains, and that of a segmented model nothing but its metrics."""
    gains = [_gains(curve["class_label"], curve["groups"]) for curve in held_out.get("gains", [])]
    segments = sorted(held_out["metrics"].get("segments", []), key=lambda segment: -segment["row_count"])
    if "confusion" not in held_out:
        return {"segments": segments[:SEGMENTS]}
    return {
        "segments": segments[:SEGMENTS],
        "confusion": _confusion(held_out["confusion"], classes[:CONFUSED_CLASSES]),
        "roc": charts.roc(held_out["roc"], colors) if held_out["roc"] else None,
        "calibration": charts.calibration(held_out["calibration"], colors) if held_out["roc"] else None,
        "gains": gains,
        "gains_chart": charts.gains(gains, colors) if gains else None,
    }


def _gains(label: Any, groups: Rows) -> dict[str, Any]:
    rows, positives = (list(accumulate(counts)) for counts in columns(groups, "row_count", "positives"))
    points = [
        {"share": flagged / rows[-1], "found": found / positives[-1], "rate": found / flagged}
        for flagged, found in zip(rows, positives, strict=True)
        if flagged
    ]
    # A rare class is all found long before a fifth of the rows.
    share = min(HEADLINE_SHARE, 2 * positives[-1] / rows[-1])
    headline = min(points, key=lambda point: abs(point["share"] - share))
    return {"class_label": label, "points": points, "headline": headline}


def _confusion(pairs: Rows, classes: Sequence[Any]) -> dict[str, Any]:
    counts = {(pair["actual_class"], pair["predicted_class"]): pair["row_count"] for pair in pairs}
    return {
        "classes": classes,
        "rows": [[counts.get((actual, predicted), 0) for predicted in classes] for actual in classes],
        "mistakes": [pair for pair in pairs if pair["actual_class"] != pair["predicted_class"]][:8],
    }
