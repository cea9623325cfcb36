"""A throwaway Trino server with one Iceberg catalog on local files."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import trino

from ..project import Row
from .server import HOST, EngineUnavailable, free_port, is_listening, serve
from .tables import quoted, sql_type

USER = "sqlbayes"
CATALOG = "lake"


@dataclass(frozen=True)
class Trino:
    """One schema of a running server."""

    port: int
    schema: str = "default"

    @property
    def profile(self) -> Mapping[str, Any]:
        return {
            "type": "trino",
            "method": "none",
            "host": HOST,
            "port": self.port,
            "user": USER,
            "database": CATALOG,
            "schema": self.schema,
            "threads": 2,
            "session_properties": {"query_max_stage_count": 1000},
        }

    def in_schema(self, schema: str) -> Trino:
        self.query(f"create schema if not exists {schema}")
        return replace(self, schema=schema)

    def load(self, name: str, table: pa.Table) -> None:
        """The rows travel as one JSON text, since Trino takes minutes to plan a wide VALUES list."""
        rows = json.dumps([[_as_text(cell) for cell in row.values()] for row in table.to_pylist()])
        columns = [
            f"cast({'json_parse' * pa.types.is_list(field.type)}(cells[{position}])"
            f" as {_type_name(field.type)}) as {quoted(field.name)}"
            for position, field in enumerate(table.schema, start=1)
        ]
        self.query(f"drop table if exists {self.schema}.{name}")
        self.query(
            f"create table {self.schema}.{name} as select {', '.join(columns)} "
            f"from unnest(cast(json_parse({_literal(rows)}) as array(array(varchar)))) as loaded (cells)"
        )

    def query(self, sql: str) -> list[Row]:
        with closing(
            trino.dbapi.connect(host=HOST, port=self.port, user=USER, catalog=CATALOG)
        ) as connection:
            cursor = connection.cursor().execute(sql)
            rows = cursor.fetchall()
            names = [column.name for column in cursor.description or []]
            return [dict(zip(names, values, strict=True)) for values in rows]


@contextmanager
def start() -> Iterator[Trino]:
    """Run a new server from the distribution in TRINO_HOME."""
    home = Path(os.environ.get("TRINO_HOME", ""))
    if not (home / "plugin" / "iceberg").is_dir():
        raise EngineUnavailable(
            "Trino is missing. Run `make test-trino`, or set TRINO_HOME to a trino-server."
        )
    if not shutil.which("java"):
        raise EngineUnavailable("Trino needs Java 17 on PATH (`apt-get install default-jre-headless`).")
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="sqlbayes-trino-") as name:
        directory = Path(name)
        # The other plugins would add a minute to the start.
        (directory / "plugin").mkdir()
        (directory / "plugin" / "iceberg").symlink_to(home / "plugin" / "iceberg")
        _write_properties(
            directory / "etc" / "config.properties",
            {
                "http-server.http.port": port,
                "http-server.log.enabled": "false",
                "discovery.uri": f"http://{HOST}:{port}",
                "node.bind-ip": HOST,
                "node.internal-address": HOST,
                "node.environment": "test",
                "node.id": "test",
                # A query here has a hundred stages of a few rows each. Watching them costs more than they do.
                "enable-dynamic-filtering": "false",
                "query.execution-policy": "all-at-once",
                "task.concurrency": 1,
                "task.info-update-interval": "10s",
                "task.status-refresh-max-wait": "10s",
                "plugin.dir": directory / "plugin",
            },
        )
        _write_properties(
            directory / "etc" / "catalog" / f"{CATALOG}.properties",
            {
                "connector.name": "iceberg",
                "iceberg.catalog.type": "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir": (directory / "tables").as_uri(),
            },
        )
        java = ["java", "-Xmx6g", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=512m"]
        properties = ["-Dconfig=etc/config.properties", "-Dfile.encoding=UTF-8", "-Duser.timezone=UTC"]
        warehouse = Trino(port)
        with serve(
            [*java, *properties, "-cp", home / "lib" / "*", "io.trino.server.TrinoServer"],
            log=directory / "server.log",
            is_ready=lambda: _answers_queries(warehouse),
            cwd=directory,
        ):
            yield warehouse


def _type_name(arrow_type: pa.DataType) -> str:
    """A plain timestamp has only milliseconds."""
    return sql_type(arrow_type, "varchar", "array({})").replace("timestamp", "timestamp(6)")


def _as_text(cell: object) -> str | None:
    """JSON spells NaN and the infinities as Trino does."""
    if cell is None:
        return None
    return json.dumps(cell) if isinstance(cell, float | list) else str(cell)


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _write_properties(file: Path, properties: Mapping[str, object]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{name}={value}\n" for name, value in properties.items()), encoding="utf-8")


def _answers_queries(warehouse: Trino) -> bool:
    try:
        return is_listening(warehouse.port) and bool(warehouse.query("show schemas"))
    except (trino.exceptions.Error, trino.exceptions.HttpError):
        return False
