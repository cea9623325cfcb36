"""A stand-in for Snowflake: dbt-snowflake on fakesnow, which translates its SQL for DuckDB."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any
from unittest.mock import patch

# Without this the connector looks for cloud metadata services. dbt's processes inherit it.
os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"

import fakesnow
import pyarrow as pa
import snowflake.connector
from fakesnow.cursor import FakeSnowflakeCursor
from standins import fakesnow_gaps

from ..project import Row
from .server import HOST

DATABASE = "standin"


@dataclass(frozen=True)
class Snowflake:
    """One schema of a running fakesnow server."""

    login: Mapping[str, Any]
    schema: str = "public"

    @property
    def profile(self) -> Mapping[str, Any]:
        address = {
            key: self.login[key] for key in ("account", "user", "password", "host", "port", "protocol")
        }
        return {"type": "snowflake", **address, "database": DATABASE, "schema": self.schema, "threads": 1}

    def in_schema(self, schema: str) -> Snowflake:
        self.query(f"create schema if not exists {schema}")
        return replace(self, schema=schema)

    def load(self, name: str, table: pa.Table) -> None:
        """Lower-case names are stored in upper case, as they are when created without quotes."""
        folded = table.rename_columns(
            [name.upper() if name.islower() else name for name in table.column_names]
        )
        relation = f"{DATABASE}.{self.schema}.{name}".upper()
        # `fakesnow.server` is both a function and, once that has run, a module.
        with sys.modules["fakesnow.server"].shared_fs.duck_conn.cursor() as storage:
            storage.from_arrow(folded).query(
                "incoming", f"create or replace table {relation} as from incoming"
            )

    def query(self, sql: str) -> list[Row]:
        login = {**self.login, "network_timeout": 120}
        with snowflake.connector.connect(**login, database=DATABASE, schema=self.schema) as connection:
            return connection.cursor(snowflake.connector.DictCursor).execute(sql).fetchall()


@contextmanager
def start() -> Iterator[Snowflake]:
    translate, execute = FakeSnowflakeCursor._transform, FakeSnowflakeCursor.execute

    def translate_with_gaps_filled(cursor: FakeSnowflakeCursor, query: Any, parameters: Any) -> Any:
        return translate(cursor, query.transform(fakesnow_gaps.fill), parameters)

    def execute_or_refuse(cursor: FakeSnowflakeCursor, *arguments: Any, **options: Any) -> Any:
        """fakesnow answers an unknown error with status 500, which the client retries for ever."""
        try:
            return execute(cursor, *arguments, **options)
        except snowflake.connector.Error:
            raise
        except Exception as error:
            raise snowflake.connector.ProgrammingError(msg=repr(error), errno=1, sqlstate="42000") from error

    with (
        patch.object(FakeSnowflakeCursor, "execute", execute_or_refuse),
        patch.object(FakeSnowflakeCursor, "_transform", translate_with_gaps_filled),
        fakesnow.server(host=HOST) as login,
    ):
        yield Snowflake(login)
