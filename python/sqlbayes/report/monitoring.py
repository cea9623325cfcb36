"""The part of the page about how stored predictions turned out, from the rows of the macro `monitor`."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import groupby, pairwise
from typing import Any

from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from . import canvas
from .canvas import OTHER, Rows

SLICES = 3
LISTED = 12
MARKED_VERSIONS = 8
LINES = ("#475569", "#009e73")

# {title: ({column: its name in the legend}, the unit of the axis)}
CHARTS = {
    "Predicted and observed rate": ({"mean_probability": "predicted", "positive_rate": "observed"}, "share"),
    "ROC AUC": ({"roc_auc": ""}, "figure"),
    "Log loss": ({"log_loss": ""}, "figure"),
    "Rows": ({"row_count": "scored", "labelled_count": "labelled"}, "count"),
    "Share flagged": ({"flagged_share": ""}, "share"),
    "Precision and recall": ({"precision": "precision", "recall": "recall"}, "share"),
}


def section(periods: Rows) -> dict[str, Any]:
    """`periods` are in order of time and version. Figures of different rows are never pooled."""
    slices: dict[Any, list[Mapping[str, Any]]] = {}
    for row in periods:
        slices.setdefault(row["slice"], []).append(row)
    largest = sorted(slices.values(), key=lambda rows: -sum(row["row_count"] for row in rows))
    return {"slice_count": len(slices), "slices": [_slice(rows) for rows in largest[:SLICES]]}


def _slice(rows: Rows) -> dict[str, Any]:
    has_hours = any(row["period"].time() != datetime.min.time() for row in rows)
    dated = [{**row, "start": f"{row['period']:%Y-%m-%d %H:%M}"[: 16 if has_hours else 10]} for row in rows]
    return {
        "values": rows[0]["slice"],
        "count": len(rows),
        "listed": dated[: -LISTED - 1 : -1],
        "charts": [
            (title, _chart(dated, lines, unit))
            for title, (lines, unit) in CHARTS.items()
            if any(row[column] is not None for row in rows for column in lines)
        ],
    }


def _places(rows: Rows) -> list[float]:
    """Each row's time, in periods from the first. The versions of one period share its width."""
    starts = sorted({row["period"] for row in rows})
    width = min((later - earlier for earlier, later in pairwise(starts)), default=timedelta(days=1))
    places = []
    for start, own in groupby(row["period"] for row in rows):
        count = len(list(own))
        places += [(start - starts[0]) / width + number / count for number in range(count)]
    return places


def _chart(rows: Rows, lines: Mapping[str, str], unit: str) -> str:
    figure, axes = canvas.figure(3.6, 2.5)
    places, size = _places(rows), 4 if len(rows) <= 40 else 2
    for (column, name), color, style in zip(lines.items(), LINES, ("o-", "s--"), strict=False):
        # A figure that is not known yet leaves a gap.
        values = [math.nan if row[column] is None else row[column] for row in rows]
        axes.plot(places, values, style, color=color, ms=size, lw=1.2, label=name, clip_on=False)
    for place, version in _new_versions(rows, places):
        axes.axvline(place, color=OTHER, linestyle=":", linewidth=0.8)
        axes.text(place, 1.01, f"v{version:.0f}", transform=axes.get_xaxis_transform(), ha="center", size=7)
    starts = list({row["start"]: place for row, place in zip(rows[::-1], places[::-1], strict=True)}.items())
    ticks = starts[:: (len(starts) + 2) // 3]
    axes.set_xticks([place for _, place in ticks], [start.replace(" ", "\n") for start, _ in ticks], size=7)
    # All charts span all periods, with labels or without.
    margin = 0.06 * places[-1] or 1
    axes.set_xlim(-margin, places[-1] + margin)
    axes.margins(y=0.15)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=unit == "count"))
    axes.ticklabel_format(axis="y", useOffset=False)
    if unit != "figure":
        axes.update_datalim([(0, 0)])
        axes.autoscale_view(scalex=False)
        axes.set_ylim(0, min(axes.get_ylim()[1], 1) if unit == "share" else None)
        formatter = PercentFormatter(1) if unit == "share" else StrMethodFormatter("{x:,.0f}")
        axes.yaxis.set_major_formatter(formatter)
    if len(lines) > 1:
        figure.legend(loc="outside upper right", ncols=2, fontsize=8, columnspacing=1, handletextpad=0.4)
    return canvas.image(figure)


def _new_versions(rows: Rows, places: Sequence[float]) -> list[tuple[float, float]]:
    """Where another version starts to score, unless that happens too often to mark."""
    versions = [row["model_version"] for row in rows]
    changes = [
        (place, version)
        for place, version, before in zip(places, versions, [None, *versions], strict=False)
        if version is not None and version != before
    ]
    return changes if len(changes) <= MARKED_VERSIONS else []
