"""JSON, Parquet, tables and data frames, whose columns have names and types. Each creates `raw`."""

from __future__ import annotations

import base64
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from ..common import names, sql
from ..errors import SqlbayesError, UsageError
from . import frames, objects, text
from .options import Task, check_width
from .rows import Header

MICROSECONDS = {"s": 1e6, "ms": 1e3, "us": 1, "ns": 1e-3}
MALFORMED = re.compile(r"Malformed JSON .* in (line|record/value) (?P<number>\d+): (?P<reason>[^.]+)")
REPEATED_FIELD = re.compile(r'Duplicate name "(?P<key>.*)" in struct', re.DOTALL)


def load_json(connection: sql.Connection, path: Path, task: Task) -> Header:
    # DuckDB reads JSON only as UTF-8 without a byte order mark.
    plain = task.folder / "plain.json"
    with text.opened(path, task) as file, plain.open("w", encoding="utf-8") as copy:
        copy.write(file.read(1).removeprefix("\ufeff"))
        shutil.copyfileobj(file, copy)
        encoding = None if text.is_unicode(file.encoding) else file.encoding

    reader = f"read_json({sql.file_literal(plain)}, records = true, hive_partitioning = false"
    from_all_rows = "sample_size = -1, map_inference_threshold = -1, field_appearance_threshold = 0"
    try:
        detected = sql.column_types(connection, f"from {reader}, {from_all_rows})")
    except duckdb.InvalidInputException as error:
        if not (found := MALFORMED.search(str(error))):
            raise
        # DuckDB counts one too many, and says line when it means record.
        record = f"record {int(found['number']) - 1:,} of {task.where}"
        raise SqlbayesError(f"{record} cannot be read as JSON: {found['reason']}.") from error
    except duckdb.NotImplementedException as error:
        if not (found := REPEATED_FIELD.search(str(error))):
            raise
        raise SqlbayesError(
            f"an object in {task.where} has the key {names.shown(found['key'])}, and also has it in another "
            "case. Spell them alike, or rename one."
        ) from error
    # Strings stay strings, even those that look like dates.
    columns = ", ".join(
        f"{sql.literal(name)}: '{type_name if type_name in objects.JSON_TYPES else 'VARCHAR'}'"
        for name, type_name in detected.items()
    )
    header = load_query(connection, f"from {reader}, columns = {{{columns}}})", task.where)
    _check_case_of_keys(connection, plain, header, task)
    for number, type_name in enumerate(detected.values()):
        if type_name == "JSON" or (type_name.startswith(("STRUCT", "MAP")) and not type_name.endswith("]")):
            document = f"coalesce(try_cast(c{number} as json), to_json(c{number}))"
            objects.unfold_json(connection, header, number, document, task)
    header.settled.update(encoding=encoding)
    plain.unlink()
    # JSON has no type for dates or amounts, so its strings are read as cells.
    return replace(header, is_typed=False)


def _check_case_of_keys(connection: sql.Connection, path: Path, header: Header, task: Task) -> None:
    """Of two keys that differ only in case, DuckDB renames the second, and so reads an empty column."""
    if all(sql.one_row(connection, "select count(columns(*)) from raw")):
        return
    records = f"read_json_objects({sql.file_literal(path)}, format = 'auto', hive_partitioning = false)"
    keys = connection.execute(f"select distinct unnest(json_keys(json)) from {records}").fetchall()
    spellings = {name.lower(): name for name in header.cells}
    for key in sorted({key for (key,) in keys} - set(header.cells)):
        if not (first := spellings.get(key.lower())):
            continue
        clash = f"{task.where} has both the keys {names.shown(first)} and {names.shown(key)}."
        if not task.is_scoring or names.find(key, task.expected):
            raise SqlbayesError(f"{clash} Spell them alike, or rename one.")
        task.notify(f"{clash} Only the first was read.")


def load_parquet(connection: sql.Connection, path: Path, task: Task) -> Header:
    """Parquet has no type for durations or categories. The Arrow schema that frames save beside it does."""
    file = sql.file_literal(path)
    header = load_query(connection, f"from read_parquet({file}, hive_partitioning = false)", task.where)
    notes = dict(connection.execute(f"select key, value from parquet_kv_metadata({file})").fetchall())
    if b"ARROW:schema" not in notes or (task.is_scoring and not task.trained.heed_types):
        return header
    import pyarrow as pa

    schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(notes[b"ARROW:schema"])))
    objects.unfold(connection, header, task)
    for name, data_type in frames.leaves(schema):
        if name not in header.cells:
            continue
        number = header.cells.index(name)
        if pa.types.is_dictionary(data_type):
            header.categories.add(number)
        elif pa.types.is_duration(data_type):
            length = f"to_microseconds((c{number} * {MICROSECONDS[data_type.unit]}::double)::bigint)"
            connection.execute(f"alter table raw alter c{number} type interval using {length}")
    return header


def load_frame(connection: sql.Connection, frame: Any, where: str) -> Header:
    prepared = frames.prepared(frame)
    try:
        connection.register("frame", prepared.data)
    except duckdb.InvalidInputException as error:
        kind = type(frame).__name__
        raise UsageError(
            f"the data must be a file, a table's name or a data frame, not this {kind}."
        ) from error
    header = load_query(connection, "from frame", where)
    header.categories.update(prepared.categories)
    for number, fields in prepared.fields.items():
        if fields:
            connection.register("fields", frames.side_by_side(fields.values()))
            paths = [(path, f"fields.f{place}") for place, path in enumerate(fields)]
            objects.add(connection, header, number, paths, "raw positional join fields")
    return header


def load_query(connection: sql.Connection, query: str, where: str) -> Header:
    types = sql.column_types(connection, query)
    check_width(len(types), where)
    sql.limit_memory(connection, len(types))
    columns = ", ".join(
        f"#{number + 1}{'::varchar' if type_name.startswith('ENUM') else ''} as c{number}"
        for number, type_name in enumerate(types.values())
    )
    connection.execute(f"create table raw as select {columns} from ({query})")
    coded = {number for number, type_name in enumerate(types.values()) if type_name.startswith("ENUM")}
    return Header(list(types), is_typed=True, categories=coded)
