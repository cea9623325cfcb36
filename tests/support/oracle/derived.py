"""Dates, tags and missing cells, by rewriting the rows into plain columns."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any

from support.oracle.likelihoods import Rows


def is_missing(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and not math.isfinite(cell))


def date_parts(name: str, cell: date | None) -> dict[str, str | None]:
    if isinstance(cell, datetime) and cell.tzinfo:
        cell = cell.astimezone(UTC)
    formats = {"weekday": "%A", "month": "%B", "hour": "%H"}
    return {f"{name}:{part}": cell and cell.strftime(spelling) for part, spelling in formats.items()}


def tag_words(cell: Any, delimiter: str | None) -> str | None:
    """Each tag as a word of its own."""
    if cell is None:
        return None
    tags = [str(tag).strip(" ") for tag in (cell.split(delimiter) if delimiter else cell) if tag is not None]
    return " ".join(tag.encode().hex() for tag in tags)


def rewritten(
    rows: Rows, dates: Sequence[str], tags: Mapping[str, str | None], flagged: Sequence[str]
) -> Rows:
    result = []
    for row in rows:
        added: dict[str, Any] = {f"{name}:missing": is_missing(row[name]) for name in flagged}
        added |= {name: tag_words(row[name], delimiter) for name, delimiter in tags.items()}
        for name in dates:
            added |= date_parts(name, row[name])
        result.append(row | added)
    return result
