"""The table `raw`: the cells of a file, table or data frame as they were typed, in columns c0, c1, ..."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from .. import names, sql
from ..errors import SqlbayesError
from . import cells, delimited, formats
from .options import MAX_CELL, FileOptions, cell_too_long
from .records import Header

ROW = "sqlbayes_row"
SHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")

Notify = Callable[[str], None]


@dataclass(frozen=True)
class Table:
    """A table of the connection's database, and what messages call it."""

    identifier: str
    name: str


@dataclass(frozen=True)
class Loaded:
    """`columns` maps the data's own names to the columns of `raw`, and `texts` are those that hold text."""

    where: str
    columns: Mapping[str, str]
    texts: frozenset[str]
    delimiter: str | None

    def find(self, name: str) -> str:
        if found := names.find(name, list(self.columns)):
            return found
        advice = "If it has no header, pass --no-header or --names." if self.delimiter else ""
        raise names.missing_column(name, list(self.columns), self.where, advice)


def load(
    connection: sql.Connection,
    data: Path | Table | Any,
    expected: Sequence[str],
    options: FileOptions,
    folder: Path,
    notify: Notify,
) -> Loaded:
    """`expected` are the names that the header must have."""
    where = data.name if isinstance(data, Path | Table) else "the data frame"
    delimiter, is_grid = None, False
    try:
        if isinstance(data, Table):
            header = formats.load_table(connection, data.identifier, where)
        elif not isinstance(data, Path):
            header = formats.load_frame(connection, data)
        elif not (start := _first_bytes(data)):
            raise SqlbayesError(f"{where} is empty.")
        elif start == b"PAR1":
            header = formats.load_parquet(connection, data)
        elif data.suffix.lower() in JSON or start.startswith(b'{"'):
            header = formats.load_json(connection, data, options, folder)
        elif data.suffix.lower() in SHEETS or start == b"PK\x03\x04":
            header, is_grid = formats.load_sheet(connection, data, expected, options, folder), True
        else:
            layout = delimited.load(connection, data, expected, options, folder)
            header, delimiter, is_grid = layout.header, layout.delimiter, True
    except (duckdb.Error, EOFError, UnicodeError) as error:
        reason = sql.first_line(error).replace(str(folder / "plain.json"), where)
        raise SqlbayesError(f"{where} cannot be read. {reason}") from error

    types = sql.column_types(connection, "raw")
    texts = [column for column, type_name in types.items() if type_name == "VARCHAR"]
    _trim(connection, texts, where)
    loaded = Loaded(where, _named(connection, header, expected, where), frozenset(texts), delimiter)
    for name in expected:
        loaded.find(name)
    if is_grid:
        _drop_furniture(connection, header, options, where, notify)
    return loaded


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def _trim(connection: sql.Connection, texts: Sequence[str], where: str) -> None:
    for column in texts:
        longest, padded = sql.one_row(
            connection, f"select max(length({column})), bool_or({column} <> {cells.trimmed(column)}) from raw"
        )
        if (longest or 0) > MAX_CELL:
            raise cell_too_long(where)
        if padded:
            connection.execute(f"alter table raw alter {column} type varchar using {cells.trimmed(column)}")


def _named(connection: sql.Connection, header: Header, expected: Sequence[str], where: str) -> dict[str, str]:
    """A distinct name for each column, leaving out those with neither a name nor a value."""
    columns: dict[str, str] = {}
    taken = {ROW}
    for number, cell in enumerate(header.cells):
        column = f"c{number}"
        if not cell and not sql.one_row(connection, f"select bool_or({column} <> '') from raw")[0]:
            continue
        name = stem = cell.strip().replace("\0", "") or f"column{number + 1}"
        if name.lower() in taken and names.find(name, expected):
            raise SqlbayesError(f"{where} has two columns named {names.shown(name)}. Rename one.")
        repeat = 1
        while name.lower() in taken:
            repeat += 1
            name = f"{stem}_{repeat}"
        taken.add(name.lower())
        columns[name] = column
    return columns


def _drop_furniture(
    connection: sql.Connection, header: Header, options: FileOptions, where: str, notify: Notify
) -> None:
    """Delete the rows that are not data, and say so."""
    if header.start > 1:
        notify(f"The header of {where} is on line {header.start}. What is above it was skipped.")
    row = "[" + ", ".join(f"coalesce(c{number}, '')" for number in range(len(header.cells))) + "]"
    furniture = {"empty row": [""] * len(header.cells)}
    if options.has_header and len(header.cells) > 1:
        furniture["repeated header"] = header.cells
    for what, texts in furniture.items():
        same = (
            f"case when coalesce(c0, '') = {sql.literal(texts[0])} then {row} = [{sql.literals(texts)}] end"
        )
        if count := sql.one_row(connection, f"delete from raw where {same}")[0]:
            notify(f"Skipped {count:,} {what}{'s' * (count > 1)} of {where}.")
            # Row numbers must have no gaps.
            connection.execute("create or replace table raw as from raw")
