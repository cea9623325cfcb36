"""Matching the column names that a user or a model gives to those that the data has."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Sequence

from ..errors import UsageError


def key(name: str) -> str:
    """What two spellings of a name share: `Total Charges`, `total_charges` and `TotalCharges` are one."""
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFC", name).lower())


def find(name: str, columns: Sequence[str]) -> str | None:
    """For local data, which is read before dbt starts. A warehouse's table has the macro `find_column`.

    tests/wrapper/test_second_copies.py holds the two equal. Only this one composes accents: Jinja cannot.
    """
    if name in columns:
        return name
    matches = [column for column in columns if key(column) == key(name)]
    return matches[0] if len(matches) == 1 else None


def missing_column(name: str, columns: Sequence[str], where: str, advice: str = "") -> UsageError:
    by_key = {key(column): column for column in columns}
    if nearest := difflib.get_close_matches(key(name), by_key, n=1):
        hint = f"Did you mean {shown(by_key[nearest[0]])}?"
    else:
        hint = f"Its columns are {listed(columns)}. {advice}".strip()
    return UsageError(f"{where} has no column {shown(name)}. {hint}")


def listed(texts: Sequence[str]) -> str:
    return ", ".join(map(shown, texts[:8])) + (", ..." if len(texts) > 8 else "")


def shown(text: str) -> str:
    """A user's text as it appears in a message: quoted, short and on one line."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def printable(text: object) -> str:
    """One line, without the control characters by which a file's text could steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))
