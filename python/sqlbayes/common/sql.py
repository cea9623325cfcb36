"""Talking to DuckDB from Python."""

from __future__ import annotations

import glob
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

Connection = duckdb.DuckDBPyConnection

NO_DOWNLOADS: dict[str, Any] = {"autoinstall_known_extensions": False}
# DuckDB would otherwise keep in memory all that it has read or written, up to most of the machine's.
MEMORY_MB = 1_200
IDLE_MEMORY_MB = 200
MAX_THREADS = 4


def connect(folder: Path) -> Connection:
    """A database in memory, named `staged`, which spills into the `folder`."""
    connection = duckdb.connect(config=NO_DOWNLOADS | {"temp_directory": str(folder / "spilled")})
    connection.execute(f"""
        set enable_progress_bar = false;
        set threads = least(current_setting('threads'), {MAX_THREADS});
        attach ':memory:' as staged;
        use staged
    """)
    limit_memory(connection, columns=0)
    return connection


def limit_memory(connection: Connection, columns: int) -> None:
    """Each thread holds a few blocks of every column, which cannot go to disk."""
    (threads,) = one_row(connection, "select current_setting('threads')")
    connection.execute(f"set memory_limit = '{MEMORY_MB + 3 * columns * threads}MB'")


def release_memory(connection: Connection) -> None:
    """Move the tables to disk, as far as they can go, while another process works."""
    with suppress(duckdb.OutOfMemoryException):
        connection.execute(f"set memory_limit = '{IDLE_MEMORY_MB}MB'")
    limit_memory(connection, *one_row(connection, "select max(column_count) from duckdb_tables()"))


@contextmanager
def closing(connection: Connection) -> Iterator[Connection]:
    """A statement that a signal cut short runs on in DuckDB's threads, and closing alone waits for it."""
    try:
        yield connection
    finally:
        connection.interrupt()
        connection.close()


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def literals(texts: Iterable[object]) -> str:
    return ", ".join(map(literal, texts))


def file_literal(path: Path) -> str:
    """A path for DuckDB's readers, which would take * and [ as wildcards."""
    return literal(glob.escape(str(path.absolute())))


def one_row(connection: Connection, query: str) -> tuple[Any, ...]:
    return connection.execute(query).fetchall()[0]


def column_types(connection: Connection, query: str) -> dict[str, str]:
    return {name: type_name for name, type_name, *_ in connection.execute(f"describe {query}").fetchall()}


def first_line(error: Exception) -> str:
    return str(error).strip().split("\n")[0]
