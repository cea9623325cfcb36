"""The user's DuckDB file. dbt never opens it: tables are copied out before a run, and in after one."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb

from . import sql
from .errors import SqlbayesError, UsageError

# A column that only a registry has.
REGISTRY_MARK = "counts_digest"
LOCK_WAIT_SECONDS = 3

# Threads share one DuckDB instance per file, and with it the name under which the scratch file is attached.
_ONE_AT_A_TIME = threading.Lock()


def copy_out(database: Path, scratch: Path, tables: Mapping[str, Sequence[str]]) -> set[str]:
    """Copy {name in scratch: [[database,] schema,] table}, and return the names of those that exist."""
    if not database.exists():
        return set()
    copied = set()
    with _opened(database, scratch, read_only=True) as connection:
        for name, parts in tables.items():
            source = ".".join(map(sql.quote, parts))
            if _columns(connection, parts):
                connection.execute(f"create table sqlbayes_scratch.{sql.quote(name)} as from {source}")
                copied.add(name)
    return copied


def check_writable(database: Path, scratch: Path, marks: Mapping[str, str]) -> None:
    """Fail early if `copy_in` would. A table may be replaced only if it has its mark, a column."""
    if not database.parent.is_dir():
        raise UsageError(f"the folder {database.parent} for --db does not exist.")
    if database.exists():
        with _opened(database, scratch, read_only=False) as connection:
            _check_marks(connection, database, marks)


def copy_in(database: Path, scratch: Path, queries: Mapping[str, str], marks: Mapping[str, str]) -> None:
    """Replace {table: query on the scratch file}, all or none."""
    with _opened(database, scratch, read_only=False) as connection:
        _check_marks(connection, database, marks)
        home = sql.quote(sql.one_row(connection, "select current_database()")[0])
        # Closing the cursor rolls back whatever is not committed.
        with sql.closing(connection.cursor()) as writer:
            writer.execute("use sqlbayes_scratch; begin")
            for name, query in queries.items():
                writer.execute(f"create or replace table {home}.main.{sql.quote(name)} as {query}")
            writer.execute("commit")


def _check_marks(connection: sql.Connection, database: Path, marks: Mapping[str, str]) -> None:
    for name, mark in marks.items():
        if (columns := _columns(connection, [name])) and mark not in columns:
            raise UsageError(
                f"the table '{name}' of {database} was not written by sqlbayes. Choose another name."
            )
        if REGISTRY_MARK in columns:
            raise UsageError(
                f"the table '{name}' is a registry, whose versions would be lost. Choose another name."
            )


def _columns(connection: sql.Connection, parts: Sequence[str]) -> list[str]:
    place = ["current_database()", "current_schema()"][: 3 - len(parts)] + list(map(sql.literal, parts))
    rows = connection.execute(f"""
        select column_name from duckdb_columns()
        where [lower(database_name), lower(schema_name), lower(table_name)]
            = [{", ".join(f"lower({part})" for part in place)}]
    """)
    return [name for (name,) in rows.fetchall()]


@contextmanager
def _opened(database: Path, scratch: Path, *, read_only: bool) -> Iterator[sql.Connection]:
    try:
        with _ONE_AT_A_TIME, closing(_connect(database, read_only)) as connection:
            connection.execute("set enable_progress_bar = false")
            connection.execute(f"attach {sql.literal(scratch)} as sqlbayes_scratch (read_write)")
            try:
                yield connection
            finally:
                # As in sql.closing: detaching would wait for a statement that a signal cut short.
                connection.interrupt()
                connection.execute("detach sqlbayes_scratch")
    except duckdb.Error as error:
        raise SqlbayesError(f"{database} cannot be used. {sql.first_line(error)}") from error


def _connect(database: Path, read_only: bool) -> sql.Connection:
    # DuckDB would open these as views in memory, and whatever was written would be lost.
    if database.suffix.lower() in (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx"):
        raise UsageError(f"{database} is not a DuckDB database. Check --db.")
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
                    f"{database} is locked by another program. Close that, or use another --db."
                ) from error
            time.sleep(0.1)
