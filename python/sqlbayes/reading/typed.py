"""JSON, Parquet, tables and data frames, whose columns have names and types. Each creates `raw`."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

import duckdb

from .. import sql
from ..errors import UsageError
from . import text
from .options import Task, check_width
from .rows import Header


def load_json(connection: sql.Connection, path: Path, task: Task) -> Header:
    # DuckDB reads JSON only as UTF-8 without a byte order mark.
    plain = task.folder / "plain.json"
    with text.opened(path, task) as file, plain.open("w", encoding="utf-8") as copy:
        copy.write(file.read(1).removeprefix("\ufeff"))
        shutil.copyfileobj(file, copy)
        encoding = None if text.is_unicode(file.encoding) else file.encoding

    reader = f"read_json({sql.file_literal(plain)}, records = true, hive_partitioning = false"
    detected = sql.column_types(
        connection,
        f"from {reader}, sample_size = -1, map_inference_threshold = -1, field_appearance_threshold = 0)",
    )
    # Strings stay strings, even those that look like dates.
    kept = ("BIGINT", "UBIGINT", "HUGEINT", "DOUBLE", "BOOLEAN")
    columns = ", ".join(
        f"{sql.literal(name)}: '{type_name if type_name in kept else 'VARCHAR'}'"
        for name, type_name in detected.items()
    )
    header = load_query(connection, f"from {reader}, columns = {{{columns}}})", task.where)
    header.settled.update(encoding=encoding)
    plain.unlink()
    return header


def load_frame(connection: sql.Connection, frame: Any, where: str) -> Header:
    try:
        connection.register("frame", frame)
    except duckdb.InvalidInputException as error:
        kind = type(frame).__name__
        raise UsageError(
            f"the data must be a file, a table's name or a data frame, not this {kind}."
        ) from error
    return load_query(connection, "from frame", where)


def load_query(connection: sql.Connection, query: str, where: str) -> Header:
    types = sql.column_types(connection, query)
    check_width(len(types), where)
    columns = ", ".join(
        f"#{number + 1}{'::varchar' if type_name.startswith('ENUM') else ''} as c{number}"
        for number, type_name in enumerate(types.values())
    )
    connection.execute(f"create table raw as select {columns} from ({query})")
    return Header(list(types))
