"""The table `raw`: the cells of a file, table or data frame as they were typed, in columns c0, c1, ..."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

from ..common import names, sql
from ..errors import SqlbayesError
from . import cells, delimited, objects, sheets, typed
from .options import Decisions, FileOptions, Notify, Task, flag
from .rows import Header

ROW = "sqlbayes_row"
SHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")


@dataclass(frozen=True)
class Table:
    """A table of the connection's database, and what messages call it."""

    identifier: str
    name: str


@dataclass(frozen=True)
class Loaded:
    """`columns` maps the data's own names to the columns of `raw`.

    The task's options include what was worked out. `fractions` are the columns whose decimal marks we wrote.
    Data that `is_typed` may have `categories`. `fields` maps a name such as `account.plan` to that of its
    column, which is one of the `objects`.
    """

    columns: Mapping[str, str]
    task: Task
    fractions: frozenset[str]
    is_typed: bool
    categories: Sequence[str]
    objects: Sequence[str]
    fields: Mapping[str, str]

    @property
    def where(self) -> str:
        return self.task.where

    def find(self, name: str) -> str:
        if found := names.find(name, list(self.columns)):
            return found
        advice = f"If it has no header, pass {flag('header', False)} or {flag('names')}."
        if len(self.columns) == 1:
            advice += f" If it has more columns, pass {flag('delimiter')}."
        raise names.missing_column(
            name, list(self.columns), self.where, advice if self.task.options.delimiter else ""
        )


def load(
    connection: sql.Connection,
    data: Path | Table | Any,
    expected: Sequence[str],
    options: FileOptions,
    folder: Path,
    notify: Notify,
    trained: Decisions,
) -> Loaded:
    """`expected` are the names that the header must have."""
    where = data.name if isinstance(data, Path | Table) else "the data frame"
    # A field that rows write in two ways is read twice, and each remark is worth making once.
    task = Task(where, expected, trained.added_to(options), trained, folder, cache(notify))
    try:
        header = _load(connection, data, task)
        objects.unfold(connection, header, task)
    except (duckdb.Error, EOFError, gzip.BadGzipFile, zlib.error) as error:
        reason = sql.first_line(error).replace(str(folder / "plain.json"), where)
        raise SqlbayesError(f"{where} cannot be read. {reason}") from error

    columns = _named(connection, header, expected, where)
    fractions = frozenset(f"c{number}" for number in header.fractions)
    named = {int(column[1:]): name for name, column in columns.items()}
    loaded = Loaded(
        columns,
        replace(task, options=replace(task.options, **header.settled)),
        fractions,
        header.is_typed,
        categories=[name for number, name in named.items() if number in header.categories],
        objects=[name for number, name in named.items() if number in header.objects],
        fields={named[number]: named[whole] for number, whole in header.fields.items()},
    )
    for name in expected:
        loaded.find(name)
    return loaded


def _load(connection: sql.Connection, data: Path | Table | Any, task: Task) -> Header:
    if isinstance(data, Table):
        header = typed.load_query(connection, f"from {data.identifier}", task.where)
        connection.execute(f"drop table {data.identifier}")
        return header
    if not isinstance(data, Path):
        return typed.load_frame(connection, data, task.where)
    with data.open("rb") as file:
        start, suffix = file.read(4), Path(data.name.lower().removesuffix(".gz")).suffix
    if not start:
        raise SqlbayesError(f"{task.where} is empty.")
    if start.startswith(b"\x1f\x8b") and data.suffix.lower() != ".gz":
        raise SqlbayesError(f"{task.where} is gzipped. Unpack it, or give a file whose name ends in .gz.")
    if start == b"PAR1":
        return typed.load_parquet(connection, data, task)
    if suffix in JSON or start.startswith(b'{"'):
        return typed.load_json(connection, data, task)
    is_sheet = suffix in SHEETS or start == b"PK\x03\x04"
    return (sheets if is_sheet else delimited).load(connection, data, task)  # type: ignore[no-any-return]


def _named(connection: sql.Connection, header: Header, expected: Sequence[str], where: str) -> dict[str, str]:
    """A distinct name for each column, leaving out those with neither a name nor a value."""
    unnamed = cells.stacked([f"c{number}" for number, cell in enumerate(header.cells) if not cell])
    used = connection.execute(f"select distinct name from ({unnamed}) where {cells.TRIMMED} <> ''").fetchall()
    columns: dict[str, str] = {}
    taken = {ROW}
    for number, cell in enumerate(header.cells):
        if not cell and (f"c{number}",) not in used:
            continue
        name = stem = cell.strip().replace("\0", "") or f"column{number + 1}"
        if name.lower() in taken and names.find(name, expected):
            raise SqlbayesError(f"{where} has two columns named {names.shown(name)}. Rename one.")
        repeat = 1
        while name.lower() in taken:
            repeat += 1
            name = f"{stem}_{repeat}"
        taken.add(name.lower())
        columns[name] = f"c{number}"
    return columns
