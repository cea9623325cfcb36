"""How rows were held out, and which figures they are enough for.

A `summary` is what training stores, or what `init` plans. One that an earlier version stored has no `split`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..common.names import listed, shown

# The fewest independent observations that measure a class, and that measure anything.
CLASS_UNITS = 5
UNITS = 15

# Each class weighs the same in these, however few rows it has.
CLASS_MEANS = ("balanced_accuracy", "macro_f1", "roc_auc")
ROW_MEANS = ("accuracy", "log_loss", "brier_score", "baseline_accuracy", "baseline_log_loss")


def total(summary: Mapping[str, Any], count: str) -> float:
    return float(sum(each[count] for each in summary["split"]["classes"]))


def outline(summary: Mapping[str, Any]) -> dict[str, Any]:
    """The macro `split_figures`, with what the rows were held out `by` and a `description` for people."""
    split, arguments = summary["split"], summary["arguments"]
    by = "time" if arguments.get("time") else "key" if arguments.get("key") else "row"
    rows, gap = total(summary, "holdout"), total(summary, "gap")
    text = f"Held out: {rows:,.0f} of {summary['labelled']:,} labelled rows"
    if by == "time":
        text += f", the latest by {shown(arguments['time'])}, from {split['first_time']}."
        if summary["horizon"]:
            text += f" The {gap:,.0f} rows before them whose labels were not yet known are a gap."
        else:
            text += " There is no gap before them, since no horizon was given."
    elif by == "key":
        text += f", by {listed(arguments['key'])}. Rows of one key stay together."
    elif rows + total(summary, "train") > summary["labelled"]:
        text = "Held out: a part of each row's count."
    else:
        text += ", at random" + (", with copies of a row kept together." if split["copies"] else ".")
    return {**split, "by": by, "horizon": summary["horizon"], "description": text}


def small_classes(summary: Mapping[str, Any]) -> list[str]:
    classes = summary["split"]["classes"]
    return [each["class_label"] for each in classes if each["holdout_units"] < CLASS_UNITS]


def unmeasured(summary: Mapping[str, Any]) -> dict[str, str]:
    """{metric: why it cannot be known}."""
    if not summary.get("split"):
        return {}
    small = small_classes(summary)
    too_small = f"too few held-out rows of {listed(small)}"
    if not total(summary, "holdout"):
        return dict.fromkeys(ROW_MEANS + CLASS_MEANS, "no row was held out")
    if total(summary, "holdout_units") < UNITS:
        return dict.fromkeys(ROW_MEANS + CLASS_MEANS, "too few independent rows were held out")
    # One class alone cannot show whether the model tells classes apart, unless there are many small ones.
    others = sorted(each["holdout_units"] for each in summary["split"]["classes"])[:-1]
    if sum(others) < CLASS_UNITS:
        return dict.fromkeys(ROW_MEANS + CLASS_MEANS, too_small)
    return dict.fromkeys(CLASS_MEANS, too_small) if small else {}


def measured(summary: Mapping[str, Any]) -> dict[str, Any] | None:
    """The held-out figures, less those that cannot be known."""
    held_out: dict[str, Any] | None = summary.get("held_out")
    if not held_out or not summary.get("split"):
        return held_out
    unknown = dict.fromkeys(unmeasured(summary))
    metrics = held_out["metrics"] | unknown
    if "segments" in metrics:
        # With weights, a segment's row_count does not tell how many rows it has.
        least = 0 if "sample_weight" in summary["arguments"] else UNITS
        metrics["segments"] = [
            each | (dict.fromkeys(ROW_MEANS + CLASS_MEANS) if each["row_count"] < least else unknown)
            for each in metrics["segments"]
        ]
    if "log_loss" in unknown:
        return {"metrics": metrics, "gains": []}
    small = small_classes(summary)
    curves = {
        name: [each for each in held_out[name] if class_text(each["class_label"]) not in small]
        for name in ("roc", "calibration", "cutoffs", "gains")
    }
    return held_out | curves | {"metrics": metrics}


def class_text(label: object) -> str:
    """A class as `split_figures` spells it."""
    if isinstance(label, bool):
        return str(label).lower()
    return str(label).removesuffix(".0") if isinstance(label, float) else str(label)
