"""What the page opens with: what the model is good for, on held-out rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..findings import holdout, remarks
from .canvas import Rows

FRACTIONS = {"20%": "fifth", "10%": "tenth"}


def choose(outline: Mapping[str, Any], gains: Rows) -> dict[str, Any] | None:
    """Its `kind` is 'guessing', 'accuracy' or 'ranking'. None if too few rows were held out to say."""
    if "log_loss" in holdout.unmeasured(outline):
        return None
    if not remarks.beats_guessing(outline):
        return {"kind": "guessing"}
    metrics = outline["held_out"]["metrics"]
    # A model of several classes is for sorting rows into them, if it mends a tenth of a guess's mistakes.
    if len(outline["classes"]) > 2 and 1 - metrics["accuracy"] < 0.9 * (1 - metrics["baseline_accuracy"]):
        return {"kind": "accuracy"}
    # Where most rows tie, the list has no top.
    ranking = [curve for curve in gains if curve["headline"]["share"] <= 0.9]
    if not ranking:
        return None
    best = max(ranking, key=lambda curve: curve["headline"]["found"] / curve["headline"]["share"])
    top = best["headline"]
    share = f"{top['share']:.0%}" if top["share"] >= 0.01 else f"{top['share']:.2%}"
    return {
        "kind": "ranking",
        "class_label": best["class_label"],
        "top": FRACTIONS.get(share, share),
        "found": top["found"],
        "lift": top["found"] / top["share"],
        "rate": top["rate"],
        "usual_rate": best["points"][-1]["rate"],
    }
