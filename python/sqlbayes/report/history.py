"""The part of the page about a registry's versions."""

from __future__ import annotations

from typing import Any

from matplotlib.ticker import MaxNLocator

from ..findings.metrics import METRICS
from . import canvas
from .canvas import Rows

LISTED = 10
CHARTED = ("log_loss", "accuracy", "roc_auc")
PROMOTED = "#475569"
REJECTED = "#b91c1c"


def section(versions: Rows) -> dict[str, Any]:
    """`versions` are the rows of that macro, oldest first."""
    serving = next(each for each in versions if each["status"] == "serving")
    return {
        "count": len(versions),
        "serving": serving,
        "listed": [each for each in reversed(versions) if each in versions[-LISTED:] or each is serving],
        "charts": [
            (METRICS[metric][0], _chart(measured, metric))
            for metric in CHARTED
            if (measured := [each for each in versions if each[metric] is not None])
        ],
    }


def _chart(versions: Rows, metric: str) -> str:
    figure, axes = canvas.figure(3.6, 2.5)
    size = 5 if len(versions) <= 40 else 2.5
    marks: list[tuple[str, tuple[str, ...], dict[str, Any]]] = [
        ("promoted", ("serving", "retired"), {"marker": "o", "ms": size, "color": PROMOTED, "lw": 1.2}),
        ("serving", ("serving",), {"marker": "o", "ms": 11, "color": PROMOTED, "mfc": "none", "ls": ""}),
        ("rejected", ("rejected",), {"marker": "x", "ms": size + 2, "color": REJECTED, "mew": 1.6, "ls": ""}),
    ]
    for label, statuses, style in marks:
        if own := [each for each in versions if each["status"] in statuses]:
            axes.plot(*canvas.columns(own, "version", metric), label=label, clip_on=False, **style)
    # Versions are spaced evenly, since several may come within a minute and the next a month later.
    ticks = versions[:: (len(versions) + 3) // 4]
    axes.set_xticks(
        [each["version"] for each in ticks],
        [f"v{each['version']:.0f}\n{each['created_at'][:10]}" for each in ticks],
        fontsize=7,
    )
    axes.margins(0.08, 0.12)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="y", useOffset=False)
    figure.legend(loc="outside upper right", ncols=3, fontsize=8, columnspacing=1, handletextpad=0.4)
    return canvas.image(figure)
