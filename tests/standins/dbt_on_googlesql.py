#!/usr/bin/env python
"""The `dbt` command, with dbt-bigquery's client replaced by one that never uses the network.

It runs SELECT, CREATE TABLE, INSERT and DROP TABLE, on the DuckDB file that `api_endpoint` names.
"""

from __future__ import annotations

import re
from types import SimpleNamespace
from typing import Any

import duckdb
import googlesql
import pyarrow as pa
from dbt.adapters.bigquery import connections
from dbt.adapters.bigquery.connections import BigQueryAdapterResponse, BigQueryConnectionManager
from dbt.cli.main import cli
from dbt_common.clients.agate_helper import table_from_data_flat
from dbt_common.exceptions import DbtDatabaseError
from google.cloud import bigquery
from zetasql.core.exceptions import ServerError

RELATION = re.compile(r"`standin`\.`main`\.`(\w+)`")
CREATE_TABLE = re.compile(rf"create (?:or replace )?table {RELATION.pattern}.*?\sas\s(.*)", re.DOTALL)
INSERT = re.compile(rf"insert into {RELATION.pattern}\s(.*)", re.DOTALL)
DROP_TABLE = re.compile(rf"drop table if exists {RELATION.pattern}")


class Client:
    """The part of `google.cloud.bigquery.Client` that `dbt run` and `dbt test` use."""

    def __init__(self, credentials: Any) -> None:
        self.storage = duckdb.connect(
            credentials.api_endpoint, config={"autoinstall_known_extensions": False}
        )

    def close(self) -> None:
        self.storage.close()

    def list_datasets(self, **_: Any) -> list[Any]:
        return [SimpleNamespace(dataset_id="main")]

    def list_routines(self, *_: Any) -> list[Any]:
        return []

    def list_tables(self, *_: Any, **__: Any) -> list[Any]:
        names = [name for (name,) in self.storage.sql("show tables").fetchall()]
        return [
            SimpleNamespace(project="standin", dataset_id="main", table_id=name, table_type="TABLE")
            for name in names
        ]

    def get_table(self, reference: bigquery.TableReference) -> bigquery.Table:
        fields = [
            bigquery.SchemaField(
                field.name,
                googlesql.kind(field.type).replace("DOUBLE", "FLOAT64"),
                "REPEATED" if pa.types.is_list(field.type) else "NULLABLE",
            )
            for field in self.read(reference.table_id).schema
        ]
        return bigquery.Table(reference, schema=fields)

    def read(self, name: str) -> pa.Table:
        return self.storage.table(name).to_arrow_table()

    def run(self, sql: str) -> pa.Table:
        if dropped := DROP_TABLE.match(sql.strip()):
            self.storage.execute(f"drop table if exists {dropped[1]}")
            return pa.table({})
        created = CREATE_TABLE.search(sql)
        written = created or INSERT.search(sql)
        query = written[2].rstrip().removesuffix(";") if written else sql
        tables = {f"stored_{name}": self.read(name) for name in RELATION.findall(query)}
        result = googlesql.evaluate(RELATION.sub(r"stored_\1", query), tables)
        if written:
            statement = "create or replace table {} as" if created else "insert into {}"
            self.storage.from_arrow(result).query("result", f"{statement.format(written[1])} from result")
        return result


def execute(manager: BigQueryConnectionManager, sql: str, *_: Any, **__: Any) -> tuple[Any, Any]:
    try:
        result = manager.get_thread_connection().handle.run(sql)
    except ServerError as error:
        raise DbtDatabaseError(str(error)) from error
    return BigQueryAdapterResponse(_message="OK"), table_from_data_flat(
        result.to_pylist(), result.column_names
    )


if __name__ == "__main__":
    connections.create_bigquery_client = Client
    BigQueryConnectionManager.execute = execute
    cli()
