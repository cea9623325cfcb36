"""A throwaway PostgreSQL server."""

from __future__ import annotations

import io
import json
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import psycopg2
import pyarrow as pa
import pyarrow.csv

from ..project import Row
from .server import HOST, EngineUnavailable, free_port, serve
from .tables import quoted, sql_type

USER = "sqlbayes"
DATABASE = "postgres"

# PostgreSQL refuses to run as root.
UNPRIVILEGED_USER = "nobody"


@dataclass(frozen=True)
class Postgres:
    """One schema of a running server."""

    port: int
    schema: str = "public"

    @property
    def profile(self) -> Mapping[str, Any]:
        return {
            "type": "postgres",
            "host": HOST,
            "port": self.port,
            "user": USER,
            "password": "",
            "dbname": DATABASE,
            "schema": self.schema,
            "threads": 2,
        }

    def connect(self) -> Any:
        """A psycopg2 connection that commits each statement."""
        connection = psycopg2.connect(host=HOST, port=self.port, user=USER, dbname=DATABASE)
        connection.autocommit = True
        return connection

    def in_schema(self, schema: str) -> Postgres:
        self.query(f"create schema if not exists {schema}")
        return replace(self, schema=schema)

    def load(self, name: str, table: pa.Table) -> None:
        relation = f"{self.schema}.{name}"
        columns = ", ".join(f"{quoted(field.name)} {sql_type(field.type, 'text')}" for field in table.schema)
        rows = io.BytesIO()
        pyarrow.csv.write_csv(pa.table(list(map(_spelled, table.columns)), table.column_names), rows)
        rows.seek(0)
        with closing(self.connect()) as connection, connection.cursor() as cursor:
            cursor.execute(f"drop table if exists {relation} cascade; create table {relation} ({columns})")
            cursor.copy_expert(f"copy {relation} from stdin (format csv, header)", rows)
            cursor.execute(f"analyze {relation}")

    def query(self, sql: str) -> list[Row]:
        with closing(self.connect()) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            if cursor.description is None:
                return []
            names = [column.name for column in cursor.description]
            return [dict(zip(names, values, strict=True)) for values in cursor.fetchall()]


def _spelled(column: pa.ChunkedArray) -> Any:
    """Lists as the text that COPY reads."""
    if not pa.types.is_list(column.type):
        return column
    texts = [json.dumps(cell, ensure_ascii=False) for cell in column.to_pylist()]
    return pa.array([None if text == "null" else "{" + text[1:-1] + "}" for text in texts])


@contextmanager
def start() -> Iterator[Postgres]:
    """Run a new server."""
    programs = _program_directory()
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="sqlbayes-postgres-") as directory:
        data = Path(directory, "data")
        account: dict[str, Any] = {"cwd": directory}
        if os.geteuid() == 0:
            shutil.chown(directory, UNPRIVILEGED_USER)
            account["user"] = UNPRIVILEGED_USER

        # Text sorts as it does in most production databases, which is not byte order.
        locale = ["--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
        create = [programs / "initdb", "-D", data, "-U", USER, "-A", "trust", "-E", "UTF8", "-N", *locale]
        created = subprocess.run(create, capture_output=True, text=True, **account)
        if created.returncode:
            raise EngineUnavailable(f"initdb failed. PostgreSQL 15 or later is needed.\n{created.stderr}")

        options = {"listen_addresses": HOST, "port": port, "unix_socket_directories": "", "fsync": "off"}
        flags = [f"--{name}={value}" for name, value in options.items()]
        warehouse = Postgres(port)
        with serve(
            [programs / "postgres", "-D", data, *flags],
            log=Path(directory, "server.log"),
            is_ready=lambda: _accepts_connections(warehouse),
            stop_signal=signal.SIGQUIT,
            **account,
        ):
            yield warehouse


def _program_directory() -> Path:
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    if debian := sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        return debian[-1].parent
    raise EngineUnavailable(
        "PostgreSQL's server programs are missing. Install version 15 or later "
        "(`apt-get install postgresql` or `brew install postgresql`) and put `initdb` on PATH."
    )


def _accepts_connections(warehouse: Postgres) -> bool:
    try:
        warehouse.connect().close()
    except psycopg2.OperationalError:
        return False
    return True
