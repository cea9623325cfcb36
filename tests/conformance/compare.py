"""Compare two engines' tables."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import Any

from support.project import Row

TOLERANCE = 1e-9


def normalised(rows: list[Row]) -> list[Row]:
    """Rows in a fixed order, with lower-case names, since some warehouses fold case."""
    plain = [{name.lower(): _plain(value) for name, value in row.items()} for row in rows]
    return sorted(plain, key=_sort_key)


def assert_same_rows(actual: list[Row], expected: list[Row], tolerance: float = TOLERANCE) -> None:
    """Numbers agree to the tolerance, relatively or absolutely. Types, other cells and columns are equal."""
    actual, expected = normalised(actual), normalised(expected)
    assert expected, "nothing to compare"
    for found, wanted in zip(actual, expected, strict=False):
        assert list(found) == list(wanted), f"the columns are {list(found)}, not {list(wanted)}"
        differences = {
            name: found[name] for name in wanted if not _agree(found[name], wanted[name], tolerance)
        }
        assert not differences, f"{differences} where {wanted} was expected"
    assert len(actual) == len(expected), f"{len(actual)} rows, not {len(expected)}"


def _agree(found: Any, wanted: Any, tolerance: float) -> bool:
    if type(found) is not type(wanted):
        return False
    if isinstance(wanted, float):
        both_nan = math.isnan(found) and math.isnan(wanted)
        return both_nan or math.isclose(found, wanted, rel_tol=tolerance, abs_tol=tolerance)
    return bool(found == wanted)


def _plain(value: Any) -> Any:
    return float(value) if isinstance(value, Decimal) else value


def _sort_key(row: Row) -> tuple[list[str], list[float]]:
    """Exact cells come first, and doubles are rounded, so that the last bits never decide the order."""
    exact = [repr(value) if not isinstance(value, float) else "" for value in row.values()]
    doubles = [value for value in row.values() if isinstance(value, float) and not math.isnan(value)]
    return exact, [float(f"{round(value, 9):.7g}") for value in doubles]
