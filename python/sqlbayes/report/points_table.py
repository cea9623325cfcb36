"""The part of the page that a reviewer reads line by line: the rows of the macro `points_table`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .canvas import MISSING, Rows

BASE = "(base)"
SPECIAL = (MISSING, "(unseen)")
# About four printed pages.
MAX_LINES = 200


def section(outline: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A table for each segment, largest first. There is none if they would be too long to print."""
    segments: dict[tuple[Any, ...], list[Mapping[str, Any]]] = {}
    for row in outline["points_table"] or []:
        segments.setdefault(tuple(row["segment"]), []).append(row)
    tables = [_table(outline, segment, rows) for segment, rows in segments.items()]
    if sum(len(term["lines"]) for table in tables for term in table["terms"]) > MAX_LINES:
        return []
    return sorted(tables, key=lambda table: -table["base"]["row_count"])


def _table(outline: Mapping[str, Any], segment: tuple[Any, ...], rows: Rows) -> dict[str, Any]:
    kinds = {each["feature"]: each["kind"] for each in outline["ranked"]}
    kinds |= {pair["name"]: "pair" for pair in outline["pairs"]}
    terms = [
        {"name": name, "lines": _lines(own, kind), "remarks": _remarks(outline, name)}
        for name, kind in kinds.items()
        if (own := [row for row in rows if row["feature"] == name])
    ]
    return {
        "segment": segment,
        "base": next(row for row in rows if row["feature"] == BASE),
        "terms": terms,
        "reach": max((abs(row["points"] or 0) for row in rows if row["feature"] != BASE), default=0) or 1,
    }


def _lines(rows: Rows, kind: str) -> list[dict[str, Any]]:
    """Categories with equal points share a line, as do the missing and the unseen."""
    groups: dict[object, list[Mapping[str, Any]]] = {}
    for row in sorted(rows, key=lambda row: _place(row, kind)):
        shares_line = kind == "categorical" and row["points"] is not None
        key = (row["band"] in SPECIAL, round(row["points"], 9)) if shares_line else len(groups)
        groups.setdefault(key, []).append(row)
    return [_line(group) for group in groups.values()]


def _place(row: Mapping[str, Any], kind: str) -> tuple[float, ...]:
    """A warehouse need not keep a subquery's order. A pair's cells stay as they came."""
    if row["band"] in SPECIAL:
        return (1, SPECIAL.index(row["band"]))
    if kind in ("binned", "kernel"):
        return (0, float("-inf") if row["lower"] is None else row["lower"])
    return (0,) if kind == "pair" else (0, round(row["points"] or 0, 9), -(row["row_count"] or 0))


def _line(rows: Rows) -> dict[str, Any]:
    counted = [row for row in rows if row["positive_rate"] is not None]
    row_count = sum(row["row_count"] for row in counted)
    positives = sum(row["row_count"] * row["positive_rate"] for row in counted)
    return {
        "bands": [row["band"] for row in rows],
        "row_count": None if rows[0]["row_count"] is None else row_count,
        "positive_rate": positives / row_count if counted else None,
        "points": rows[0]["points"],
    }


def _remarks(outline: Mapping[str, Any], feature: str) -> list[str]:
    constraints = outline["constraints"] or {}
    found = [order for order in ("increasing", "decreasing") if feature in constraints.get(order, [])]
    # An order is that of the constraints' own class, which need not be the page's.
    found = [f"{order} for {constraints['positive_class']}" for order in found]
    rules = [place for place, rule in enumerate(outline["overrides"], 1) if rule["feature"] == feature]
    return found + [f"override {place}" for place in rules]
