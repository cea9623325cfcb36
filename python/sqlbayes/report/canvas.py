"""What all charts share. Each is an SVG image as a data URI, so that no text in it can act on the page."""

from __future__ import annotations

import base64
import io
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..common.names import printable
from ..findings.holdout import class_text

Rows = Sequence[Mapping[str, Any]]
Colors = Mapping[Any, str]

# Okabe and Ito's colours, which people with colour blindness can tell apart.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
OTHER = "#9aa3ad"
MISSING = "(missing)"
CALENDAR = {
    "weekday": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "month": "January February March April May June July August September October November December",
    "hour": " ".join(map(str, range(24))),
}


def calendar_place(feature: str, category: str) -> int:
    """Where a weekday, month or hour stands. All other categories are equal, and come after them."""
    order = CALENDAR.get(feature.rpartition(":")[2], "").split() if ":" in feature else []
    return order.index(category) if category in order else len(order)


def palette(classes: Sequence[Any]) -> dict[Any, str]:
    """Colours for the largest classes. Charts leave the others out."""
    return dict(zip(classes, PALETTE, strict=False))


def label_text(value: Any) -> str:
    return printable(class_text(value))


@contextmanager
def style() -> Iterator[None]:
    settings: Any = {
        "svg.fonttype": "none",
        "svg.hashsalt": "sqlbayes",
        "text.parse_math": False,
        "text.usetex": False,
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": OTHER,
        "axes.labelcolor": "#4b5563",
        "xtick.color": "#4b5563",
        "ytick.color": "#4b5563",
        "legend.frameon": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def figure(width: float, height: float) -> tuple[Figure, Axes]:
    drawing = Figure(figsize=(width, height), layout="constrained")
    return drawing, drawing.subplots()


def by_class(rows: Rows, colors: Colors) -> Iterator[tuple[str, Rows]]:
    for label, color in colors.items():
        if own := [row for row in rows if row["class_label"] == label]:
            yield color, own


def columns(rows: Rows, *keys: str) -> list[list[Any]]:
    return [[row[key] for row in rows] for key in keys]


def short(text: str, length: int) -> str:
    """Cut to `length` columns, of which a Chinese character or the like takes two."""
    ends = list(accumulate(1 + (unicodedata.east_asian_width(each) in "WF") for each in text))
    fits = not ends or ends[-1] <= length
    return printable(text if fits else text[: sum(end < length for end in ends)] + "…")


def rounded(value: float) -> str:
    return f"{value:.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.4g}"


def image(drawing: Figure) -> str:
    svg = io.BytesIO()
    drawing.savefig(svg, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def grouped_bars(axes: Axes, rows: Rows, names: Sequence[str], key: str, colors: Colors) -> None:
    """A bar of `key` for each class beside each category of `names`."""
    names = sorted(names, key=lambda name: calendar_place(rows[0]["feature"], name))
    height = 0.8 / len(colors)
    for number, (color, own) in enumerate(by_class(rows, colors)):
        places = [names.index(row["category"]) - 0.4 + height * (number + 0.5) for row in own]
        axes.barh(places, [row[key] for row in own], height=height, color=color)
    axes.set_yticks(range(len(names)), [short(name, 20) for name in names])
    axes.tick_params("y", labelsize=9 if len(names) <= 13 else 6)
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(4))


def steps(axes: Axes, rows: Rows, key: str, colors: Colors, alpha: float) -> None:
    """Each class's `key` over the bins, which is filled with the opacity `alpha`."""
    binned = [row for row in rows if row["category"] != MISSING]
    lowers = list(dict.fromkeys(row["bin_lower"] for row in binned))
    for color, own in by_class(binned, colors):
        (heights,) = columns(own, key)
        axes.stairs(heights, fill=True, color=color, alpha=alpha)
        axes.stairs(heights, baseline=None, color=color, linewidth=1.6)
    missing = [row for row in rows if row["category"] == MISSING]
    ticks: dict[float, str] = {
        place: rounded(lowers[place])
        for place in range(1, len(lowers), len(lowers) // (4 if missing else 5) + 1)
    }
    # The missing cell has no place among the numbers, so it stands apart from them.
    apart = 1.2 * len(lowers)
    for color, own in by_class(missing, colors):
        axes.plot(apart, own[0][key], "D", color=color, clip_on=False)
        ticks[apart] = "missing"
    axes.set_xticks(list(ticks), list(ticks.values()))
