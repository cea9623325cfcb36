"""A throwaway Spark cluster: a driver and two executor processes, reached through Spark Connect."""

from __future__ import annotations

import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet
import pyspark
from pyspark.sql import SparkSession

from ..project import DBT, ROOT, Project, Row
from .server import HOST, EngineUnavailable, free_port, is_listening, serve

SPARK_HOME = Path(pyspark.__file__).parent
EXECUTORS = 2

# The analyser takes a few rounds per CTE, and cross_validate chains training, scoring and metrics.
DEEP_QUERIES = {"spark.sql.analyzer.maxIterations": "400"}

# On a hundred rows, compiling and replanning take several times as long as the work.
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -Xmn512m"
QUICK_SESSION = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.maxPlanStringLength": "1000",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.ui.explainMode": "simple",
}


@dataclass(frozen=True)
class Spark:
    """One schema of a running cluster."""

    session: SparkSession
    directory: Path
    schema: str = "default"
    quick: bool = False
    dbt: str = DBT

    @property
    def profile(self) -> Mapping[str, Any]:
        return {
            "type": "spark",
            "method": "session",
            "host": HOST,
            "schema": self.schema,
            "threads": 3,
            "server_side_parameters": DEEP_QUERIES | (QUICK_SESSION if self.quick else {}),
        }

    def in_schema(self, schema: str) -> Spark:
        self.query(f"create schema if not exists {schema}")
        return replace(self, schema=schema)

    def load(self, name: str, table: pa.Table) -> None:
        """The rows go into one file per executor, so that every query has partial results to combine."""
        files = Path(tempfile.mkdtemp(prefix=name, dir=self.directory))
        size = -(-len(table) // EXECUTORS)
        for part in range(EXECUTORS):
            pyarrow.parquet.write_table(table.slice(part * size, size), files / f"{part}.parquet")
        self.query(f"drop table if exists {self.schema}.{name}")
        self.query(f"create table {self.schema}.{name} using parquet location '{files.as_uri()}'")

    def query(self, sql: str) -> list[Row]:
        # Sessions cache a table's list of files, and dbt writes from another session.
        return [row.asDict() for row in self.session.newSession().sql(sql).collect()]


@contextmanager
def start(settings: Mapping[str, str] | None = None) -> Iterator[Spark]:
    """Run a new cluster. While it runs, SPARK_REMOTE leads dbt's `session` method to it."""
    if not (shutil.which("java") or "JAVA_HOME" in os.environ):
        raise EngineUnavailable(
            "Spark needs Java 17 or later on PATH (`apt-get install default-jre-headless`)."
        )
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="sqlbayes-spark-") as directory:
        # Executors keep their logs under SPARK_HOME, which would otherwise be the installed package.
        home = Path(directory, "home")
        home.mkdir()
        for part in ("bin", "jars", "python"):
            (home / part).symlink_to(SPARK_HOME / part)
        (home / "RELEASE").touch()

        options = {
            "spark.master": f"local-cluster[{EXECUTORS},1,2048]",
            "spark.driver.memory": "4g",
            "spark.executor.memory": "2g",
            "spark.driver.host": HOST,
            "spark.connect.grpc.binding.address": HOST,
            "spark.connect.grpc.binding.port": port,
            "spark.ui.enabled": "false",
            "spark.local.dir": directory,
            "spark.log.level": "WARN",
            "spark.sql.catalogImplementation": "in-memory",
            "spark.sql.connect.serverStacktrace.enabled": "false",
            "spark.sql.session.timeZone": "UTC",
            "spark.sql.shuffle.partitions": EXECUTORS,
            "spark.sql.warehouse.dir": Path(directory, "warehouse"),
            **(settings or {}),
        }
        flags = [part for name, value in options.items() for part in ("--conf", f"{name}={value}")]
        main_class = "org.apache.spark.sql.connect.service.SparkConnectServer"
        environment = {
            "SPARK_HOME": str(home),
            "SPARK_LOCAL_IP": HOST,
            "SPARK_SCALA_VERSION": "2.13",
            "PYSPARK_PYTHON": sys.executable,
        }
        with (
            serve(
                [home / "bin" / "spark-submit", "--class", main_class, *flags, "spark-internal"],
                log=Path(directory, "server.log"),
                is_ready=lambda: is_listening(port),
                cwd=directory,
                env=os.environ | environment,
            ),
            patch.dict(os.environ, SPARK_REMOTE=f"sc://{HOST}:{port}"),
        ):
            session = SparkSession.builder.create()
            try:
                yield Spark(session, Path(directory))
            finally:
                session.stop()


@contextmanager
def start_for_tests(ansi: bool) -> Iterator[Spark]:
    with start({f"spark.{role}.extraJavaOptions": QUICK_JVM for role in ("driver", "executor")}) as spark:
        yield replace(spark, dbt=_ansi_dbt(spark.directory)) if ansi else spark


def _ansi_dbt(directory: Path) -> str:
    """A dbt command that leaves ANSI mode on."""
    command = directory / "dbt"
    script = ROOT / "tests" / "standins" / "ansi_spark_dbt.py"
    # Without -P, dbt would import the script's neighbours as plugins.
    words = shlex.join([sys.executable, "-P", str(script)])
    command.write_text(f'#!/bin/sh\nexec {words} "$@"\n', encoding="utf-8")
    command.chmod(0o755)
    Project.forkable[str(command)] = str(script)
    return str(command)
