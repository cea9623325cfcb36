"""The user's DuckDB file. dbt never opens it: tables are copied out before a run, and in after one."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb

from ..common import sql
from ..errors import SqlbayesError, UsageError, option

# A column that only a registry has.
REGISTRY_MARK = "counts_digest"
LOCK_WAIT_SECONDS = 3

# Threads share one DuckDB instance per file, and with it the name under which the scratch file is attached.
_ONE_AT_A_TIME = threading.Lock()


def copy_out(
    database: Path, scratch: Path, tables: Mapping[str, Sequence[str]], *, as_data: bool = False
) -> set[str]:
    """Copy {name in scratch: [[database,] schema,] table}, and return the names of those that exist.

    `as_data` refuses a view or a generated column, since reading one would run SQL that the file holds.
    """
    if not database.exists():
        return set()
    copied = set()
    with _opened(database, scratch, read_only=True) as (connection, home):
        for name, parts in tables.items():
            place = [home, "main"][: 3 - len(parts)] + list(parts)
            columns = _columns(connection, place)
            if as_data and any(columns.values()):
                raise UsageError(
                    f"'{name}' of {database} is a view or has computed columns, and a model must be "
                    "plain data. Build it as a table."
                )
            if columns:
                connection.execute(
                    f"create table {sql.quote(name)} as from {'.'.join(map(sql.quote, place))}"
                )
                copied.add(name)
    return copied


def serving_version(registry: str) -> str:
    """A query for the version of the last promotion or pin, which the macro `versions` calls serving.

    Data is read as that version needs it before dbt starts, and a repeated `predict` starts none. So this
    is a second copy of the macro's rule, and tests/wrapper/test_registry.py holds the two equal.
    """
    return f"select arg_max(version, event) from {sql.quote(registry)} where kind in ('settings', 'pin')"


def check_writable(database: Path, scratch: Path, marks: Mapping[str, str]) -> None:
    """Fail early if `copy_in` would. A table may be replaced only if it has its mark, a column."""
    if not database.parent.is_dir():
        raise UsageError(f"the folder {database.parent} for {option('db')} does not exist.")
    if database.exists():
        with _opened(database, scratch, read_only=False) as (connection, home):
            _check_marks(connection, database, home, marks)


def copy_in(database: Path, scratch: Path, queries: Mapping[str, str], marks: Mapping[str, str]) -> None:
    """Replace {table: query on the scratch file}, all or none."""
    with _opened(database, scratch, read_only=False) as (connection, home):
        _check_marks(connection, database, home, marks)
        # Closing the cursor rolls back whatever is not committed.
        with sql.closing(connection.cursor()) as writer:
            writer.execute("use sqlbayes_scratch; begin")
            for name, query in queries.items():
                writer.execute(f"create or replace table {sql.quote(home)}.main.{sql.quote(name)} as {query}")
            writer.execute("commit")


def _check_marks(connection: sql.Connection, database: Path, home: str, marks: Mapping[str, str]) -> None:
    for name, mark in marks.items():
        if (columns := _columns(connection, [home, "main", name])) and mark not in columns:
            raise UsageError(
                f"the table '{name}' of {database} was not written by sqlbayes. Choose another name."
            )
        if REGISTRY_MARK in columns:
            raise UsageError(
                f"the table '{name}' is a registry, whose versions would be lost. Choose another name."
            )


def _columns(connection: sql.Connection, place: Sequence[str]) -> dict[str, bool]:
    """Each column of a table or a view, and whether SQL computes it."""
    rows = connection.execute(f"""
        select
            column_name,
            column_default is not null or table_oid not in (select table_oid from duckdb_tables())
        from duckdb_columns()
        where [lower(database_name), lower(schema_name), lower(table_name)]
            = [{", ".join(f"lower({sql.literal(part)})" for part in place)}]
    """)
    return dict(rows.fetchall())


@contextmanager
def _opened(database: Path, scratch: Path, *, read_only: bool) -> Iterator[tuple[sql.Connection, str]]:
    """A connection, and the name of `database` in it."""
    try:
        with _ONE_AT_A_TIME, closing(_connect(database, read_only)) as connection:
            connection.execute("set enable_progress_bar = false")
            connection.execute(f"attach {sql.literal(scratch)} as sqlbayes_scratch (read_write)")
            home = sql.one_row(connection, "select system.main.current_database()")[0]
            try:
                # Macros in the file could otherwise stand in for DuckDB's functions.
                connection.execute("use sqlbayes_scratch")
                yield connection, home
            finally:
                # As in sql.closing: detaching would wait for a statement that a signal cut short.
                connection.interrupt()
                connection.execute(f"use {sql.quote(home)}.main; detach sqlbayes_scratch")
    except duckdb.Error as error:
        raise SqlbayesError(f"{database} cannot be used. {sql.first_line(error)}") from error


def _connect(database: Path, read_only: bool) -> sql.Connection:
    # DuckDB would open these as views in memory, and whatever was written would be lost.
    if database.suffix.lower() in (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx"):
        raise UsageError(f"{database} is not a DuckDB database. Check {option('db')}.")
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            return duckdb.connect(database.absolute(), read_only=read_only, config=sql.NO_DOWNLOADS)
        except duckdb.ConnectionException:
            # This process has the file open already, as a notebook may.
            return duckdb.connect(database.absolute())
        except duckdb.IOException as error:
            if "lock" not in str(error):
                raise
            if time.monotonic() > deadline:
                raise SqlbayesError(
                    f"{database} is locked by another program. Close that, or use another {option('db')}."
                ) from error
            time.sleep(0.1)
