"""Arrow columns in standard SQL."""

from __future__ import annotations

import pyarrow as pa

SQL_TYPES = {
    pa.bool_(): "boolean",
    pa.int32(): "integer",
    pa.int64(): "bigint",
    pa.float32(): "real",
    pa.float64(): "double precision",
    pa.date32(): "date",
    pa.timestamp("us"): "timestamp",
    pa.timestamp("us", "UTC"): "timestamp with time zone",
}


def sql_type(arrow_type: pa.DataType, text: str, array: str = "{}[]") -> str:
    """`text` is the engine's name for unbounded strings, and `array` its pattern for a list's type."""
    if pa.types.is_list(arrow_type):
        return array.format(sql_type(arrow_type.value_type, text))
    if pa.types.is_decimal(arrow_type):
        return f"decimal({arrow_type.precision}, {arrow_type.scale})"
    return text if arrow_type in (pa.string(), pa.large_string()) else SQL_TYPES[arrow_type]


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
