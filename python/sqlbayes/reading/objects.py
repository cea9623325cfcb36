"""Objects and structs. Each key, at any depth, becomes a column of `raw`, named like `account.plan`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ..common import names, sql
from .options import MAX_COLUMNS, Task
from .rows import Header

# JSON's other values stay text, even those that look like dates.
JSON_TYPES = ("BIGINT", "UBIGINT", "HUGEINT", "DOUBLE", "BOOLEAN")


def unfold(connection: sql.Connection, header: Header, task: Task) -> None:
    """Add the fields of every object, and an empty column for each that the model needs and no row has."""
    relation = connection.table("raw")
    for number, data_type in enumerate(relation.types):
        column = f"c{number}"
        if number in header.categories or number in header.objects or number in header.fields:
            continue
        if data_type.id == "struct":
            add(connection, header, number, dict(_struct_fields(column, data_type, "")))
        elif data_type.id == "map" or str(data_type) == "JSON":
            unfold_json(connection, header, number, f"to_json({column})")
    for name in task.expected:
        if names.find(name, header.cells):
            continue
        for number, cell in enumerate(header.cells):
            if name.lower().startswith(f"{cell.lower()}.") and (
                number in header.objects
                or not sql.one_row(connection, f"select count(c{number}) from raw")[0]
            ):
                # In training, a name that no row has is a slip.
                add(
                    connection,
                    header,
                    number,
                    {name[len(cell) :]: "null::varchar"} if task.is_scoring else {},
                )
                break


def unfold_json(connection: sql.Connection, header: Header, number: int, document: str) -> None:
    """`document` is the column as JSON."""
    only = f"case when json_type({document}) = 'OBJECT' then {document} end"
    (structure,) = sql.one_row(connection, f"select json_group_structure({only}) from raw")
    if isinstance(structure := json.loads(structure or "null"), dict):
        add(connection, header, number, dict(_json_fields(only, structure, "", "")))


def add(
    connection: sql.Connection, header: Header, number: int, fields: Mapping[str, str], source: str = "raw"
) -> None:
    """Append {path: expression} as the fields of a column, unless they are more than a table may have."""
    taken = set(map(str.lower, header.cells))
    named = {header.cells[number] + path: value for path, value in sorted(fields.items())}
    # A column that already has a field's name stands before it.
    named = {name: value for name, value in named.items() if name.lower() not in taken}
    fits = len(header.cells) + len(named) <= MAX_COLUMNS
    header.objects.add(number)
    if named and fits:
        first = len(header.cells)
        added = ", ".join(f"{value} as c{place}" for place, value in enumerate(named.values(), first))
        connection.execute(f"create or replace table raw as select raw.*, {added} from {source}")
        header.cells.extend(named)
        header.fields.update(dict.fromkeys(range(first, len(header.cells)), number))


def _struct_fields(value: str, data_type: Any, path: str) -> Iterator[tuple[str, str]]:
    for key, own_type in data_type.children:
        own = f"struct_extract({value}, {sql.literal(key)})"
        if own_type.id == "struct":
            yield from _struct_fields(own, own_type, f"{path}.{key}")
        else:
            yield f"{path}.{key}", own + ("::varchar" if own_type.id == "enum" else "")


def _json_fields(
    document: str, structure: Mapping[str, Any], path: str, pointer: str
) -> Iterator[tuple[str, str]]:
    for key, own_type in structure.items():
        own = f"{pointer}/{key.replace('~', '~0').replace('/', '~1')}"
        if isinstance(own_type, dict):
            yield from _json_fields(document, own_type, f"{path}.{key}", own)
        else:
            type_name = own_type if own_type in JSON_TYPES else "VARCHAR"
            text = f"json_extract_string({document}, {sql.literal(own)})"
            yield f"{path}.{key}", f"{text}::{type_name}"
