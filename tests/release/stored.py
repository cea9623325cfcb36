"""The fixtures, and the comparison of a result with a recorded one."""

from __future__ import annotations

import gzip
import json
from functools import cache
from pathlib import Path

import duckdb
import pytest
from support.project import NO_DOWNLOADS

FIXTURES = Path(__file__).with_name("fixtures")


def connect(path=":memory:"):
    return duckdb.connect(path, config=dict(NO_DOWNLOADS))


def parquet(name):
    return f"read_parquet('{FIXTURES / name}.parquet')"


@cache
def recorded(name):
    return json.loads(gzip.decompress((FIXTURES / f"{name}.json.gz").read_bytes()))


def result(connection, query):
    """A query's column names, types and rows, as JSON holds them. Dates and decimals become text."""
    relation = connection.sql(query)
    columns = [[name, str(kind)] for name, kind in zip(relation.columns, relation.types, strict=True)]
    return {"columns": columns, "rows": json.loads(json.dumps(relation.fetchall(), default=str))}


def assert_same(actual, expected, *, ordered=False):
    """The same columns, types and rows, with numbers within 1e-9 or that share of a larger one."""
    assert actual["columns"] == expected["columns"]
    assert len(actual["rows"]) == len(expected["rows"]) > 0
    ours, theirs = (
        each["rows"] if ordered else sorted(each["rows"], key=_order) for each in (actual, expected)
    )
    for row, wanted in zip(ours, theirs, strict=True):
        assert row == list(map(close_to, wanted))


def close_to(value):
    return pytest.approx(value, rel=1e-9, abs=1e-9) if isinstance(value, float) else value


def _order(row):
    """Exact cells first, so that rounding errors do not decide which rows are compared."""
    exact = [repr(cell) for cell in row if not isinstance(cell, float)]
    return exact, [round(cell, 6) for cell in row if isinstance(cell, float)]


def keys(value, path=""):
    """The path of every key in nested mappings and lists, such as `.features.name`."""
    if isinstance(value, dict):
        inner = ([f"{path}.{key}", *keys(item, f"{path}.{key}")] for key, item in value.items())
    else:
        inner = (keys(item, path) for item in (value if isinstance(value, list) else []))
    return sorted({each for paths in inner for each in paths})
