"""Objects and structs. Each key, at any depth, becomes a column of `raw`, named like `account.plan`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from ..common import names, sql
from .cells import MISSING
from .options import MAX_COLUMNS, Task
from .rows import Header

JSON_NUMBERS = ("BIGINT", "UBIGINT", "HUGEINT", "DOUBLE")
# JSON's other values stay text, even those that look like dates.
JSON_TYPES = (*JSON_NUMBERS, "BOOLEAN")

# What follows the column's name, such as `.plan`, and the SQL for the value.
Field = tuple[str, str]


def unfold(connection: sql.Connection, header: Header, task: Task) -> None:
    """Add the fields of every object, and an empty column for each that the model needs and no row has."""
    relation = connection.table("raw")
    for number, data_type in enumerate(relation.types):
        column = f"c{number}"
        if number in header.categories or number in header.objects or number in header.fields:
            continue
        if data_type.id == "struct":
            add(connection, header, number, _struct_fields(column, data_type, ""))
        elif data_type.id == "map" or str(data_type) == "JSON":
            unfold_json(connection, header, number, f"to_json({column})", task)
    for name in task.expected:
        if names.find(name, header.cells):
            continue
        for number, cell in enumerate(header.cells):
            if name.lower().startswith(f"{cell.lower()}.") and (
                number in header.objects
                or not sql.one_row(connection, f"select count(c{number}) from raw")[0]
            ):
                # In training, a name that no row has is a slip.
                empty = [(name[len(cell) :], "null::varchar")] if task.is_scoring else []
                add(connection, header, number, empty)
                break


def unfold_json(connection: sql.Connection, header: Header, number: int, document: str, task: Task) -> None:
    """`document` is the column as JSON."""
    name = header.cells[number]

    def structure_at(path: str, pointer: str) -> dict[str, Any] | None:
        """The keys and types of the objects there. Other values among them are reported."""
        value = f"json_extract({document}, {sql.literal(pointer or '$')})"
        query = f"select json_group_structure({value}) from raw where json_type({value}) = 'OBJECT'"
        structure = json.loads(sql.one_row(connection, query)[0] or "null")
        if not isinstance(structure, dict):
            return None
        _report_other_values(connection, name + path, value, task)
        return structure

    def fields(structure: Mapping[str, Any], path: str, pointer: str) -> Iterator[Field]:
        for key, own_type in structure.items():
            own_path, own_pointer = f"{path}.{key}", f"{pointer}/{key.replace('~', '~0').replace('/', '~1')}"
            if not isinstance(own_type, dict):
                type_name = own_type if own_type in JSON_TYPES else "VARCHAR"
                yield own_path, f"json_extract_string({document}, {sql.literal(own_pointer)})::{type_name}"
            # JSON is the type of a key whose values differ in kind, and some of them may be objects.
            inner = structure_at(own_path, own_pointer) if own_type == "JSON" else own_type
            if isinstance(inner, dict):
                yield from fields(inner, own_path, own_pointer)

    if (structure := structure_at("", "")) is not None:
        add(connection, header, number, islice(fields(structure, "", ""), MAX_COLUMNS))


def add(
    connection: sql.Connection, header: Header, number: int, fields: Iterable[Field], source: str = "raw"
) -> None:
    """Append the fields of a column to `raw`, unless they are more than a table may have.

    A field fills the gaps of a column or another field with its name, since rows may write it in either way.
    """
    columns = {cell.lower(): f"c{place}" for place, cell in enumerate(header.cells)}
    values = {f"c{place}": f"c{place}" for place in range(len(header.cells))}
    named: dict[str, str] = {}
    for path, value in sorted(fields):
        name = header.cells[number] + path
        if column := columns.get(name.lower()) or named.get(name):
            values[column] = _filled(connection, values[column], value, source)
        else:
            named[name] = f"c{len(values)}"
            values[named[name]] = value
    header.objects.add(number)
    if len(values) <= MAX_COLUMNS and any(column != value for column, value in values.items()):
        selected = ", ".join(f"{value} as {column}" for column, value in values.items())
        connection.execute(f"create or replace table raw as select {selected} from {source}")
        header.fields.update(dict.fromkeys(range(len(header.cells), len(values)), number))
        header.cells.extend(named)


def _filled(connection: sql.Connection, first: str, second: str, source: str) -> str:
    """SQL for the first value or else the second, as text if no other type holds both."""
    if not sql.one_row(connection, f"select count({second}) from {source} where {first} is null")[0]:
        return first
    types = set(sql.column_types(connection, f"select {first} as a, {second} as b from {source}").values())
    cast = "" if len(types) == 1 or types <= set(JSON_NUMBERS) else "::varchar"
    return f"coalesce({first}{cast}, {second}{cast})"


def _report_other_values(connection: sql.Connection, name: str, value: str, task: Task) -> None:
    """A list or a number in an object's place has none of its fields."""
    if task.is_scoring and not any(each.lower().startswith(f"{name.lower()}.") for each in task.expected):
        return
    text, markers = f"json_extract_string({value}, '$')", ["", "[]", *MISSING, *task.options.missing]
    row, example, count = sql.one_row(
        connection,
        f"""
        select min(rowid) + 1, arg_min({text}, rowid), count(*) from raw
        where json_type({value}) <> 'OBJECT' and trim({text}) not in ({sql.literals(markers)})
        """,
    )
    if count:
        task.notify(
            f"Row {row:,} of {task.where} has {names.shown(example)} in {names.shown(name)}, where other "
            f"rows have an object. Its fields are missing in {count:,} such row{'s' * (count != 1)}."
        )


def _struct_fields(value: str, data_type: Any, path: str) -> Iterator[Field]:
    for key, own_type in data_type.children:
        own = f"struct_extract({value}, {sql.literal(key)})"
        if own_type.id == "struct":
            yield from _struct_fields(own, own_type, f"{path}.{key}")
        else:
            yield f"{path}.{key}", own + ("::varchar" if own_type.id == "enum" else "")
