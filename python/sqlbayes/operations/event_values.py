"""Choosing the values whose shares `history` gives: the commonest of each column of categories."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from .events import Events

NAMED_LIKE_AN_ID = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|key))$|[a-z](Id|ID)$")
# PostgreSQL's limit on a name, less the longest usual ending, such as _share_365d.
NAME_BYTES = 63 - 11


def list_commonest(entry: Events, texts: Mapping[str, Mapping[str, Any]]) -> None:
    """Add to the entry's `values`. `texts` has what the macro `commonest_values` found in each column."""
    for column, found in texts.items():
        if entry.is_summarized(column) and column not in entry.values and _holds_categories(column, found):
            entry.values[column] = [each for each in found["values"] if _fits_in_a_name(entry, column, each)]


def _holds_categories(column: str, found: Mapping[str, Any]) -> bool:
    """Values that recur. Phrases are categories only if there are few, and otherwise free text."""
    is_free_text = found["words"] >= 3 and found["different"] > 30
    recurs = 2 <= found["different"] <= found["filled"] / 2
    # A share that is nearly always 0 tells nothing.
    is_common = found["commonest_count"] >= found["filled"] / 100
    return bool(recurs and is_common and not is_free_text and not NAMED_LIKE_AN_ID.search(column))


def _fits_in_a_name(entry: Events, column: str, value: str) -> bool:
    is_legible = bool(value.strip()) and value.isprintable()
    return is_legible and len(f"{entry.name}_{column}_{value}".encode()) <= NAME_BYTES
