"""The `--engine` option, and the tests that each engine runs."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest
from support import forked_dbt
from support.engines.server import EngineUnavailable
from support.project import DBT, Project

SERVERS = ("postgres", "spark", "trino", "snowflake", "bigquery")
CONFORMANCE = Path(__file__).with_name("conformance")

# `make test` leaves these files to `make test-long`, and .ci/run leaves them out on Spark.
# They live through schedules, or train on large tables or on many.
LONG = (
    "conformance/test_auto_sample.py",
    "conformance/test_check.py",
    "conformance/test_registry.py",
    "conformance/test_schedule.py",
    "macros/test_boost_soundness.py",
    "macros/test_drift_gate.py",
    "macros/test_held_out.py",
    "macros/test_learner_tables.py",
    "macros/test_real_tables.py",
    "macros/test_real_text.py",
    "macros/test_scale.py",
    "macros/test_shifts.py",
    "macros/test_tune_distrust.py",
    "manual/test_demo.py",
    "manual/test_examples.py",
    "wrapper/test_check.py",
    "wrapper/test_export_property.py",
    "wrapper/test_holding_out.py",
    "wrapper/test_kinds.py",
    "wrapper/test_reuse.py",
    "wrapper/test_signals.py",
    "wrapper/test_types.py",
)

# These need environments or minutes of their own, and each has its target in the Makefile.
collect_ignore = ["installation", "sklearn_checks", "standins", "versions"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--engine",
        choices=("duckdb", *SERVERS),
        default="duckdb",
        help="Another engine than DuckDB runs the conformance suite and the tests marked with its name.",
    )
    parser.addoption(
        "--spark-defaults",
        action="store_true",
        help="Build every case with Spark's adaptive planning and code generation on. Slower.",
    )
    parser.addoption(
        "--spark-ansi",
        action="store_true",
        help="Run dbt with Spark's ANSI mode on, as Databricks has it. dbt-spark turns it off.",
    )
    parser.addoption("--other-dbt", help="The dbt command that tests/versions compares with the locked one.")


def pytest_configure(config: pytest.Config) -> None:
    Project.forkable[DBT] = DBT
    for server in SERVERS:
        config.addinivalue_line("markers", f"{server}: runs only with --engine={server}")
    config.addinivalue_line("markers", "not_duckdb: runs with every other --engine")
    config.addinivalue_line("markers", "long: is left to `make test-long`")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """The SQL that the command keeps stays out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SQLBAYES_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def quick_dbt(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """A dbt without start-up, which `wrapper.helpers.sqlbayes` gives to the command."""
    path = tmp_path_factory.mktemp("bin") / "dbt"
    with forked_dbt.executable(DBT, path) as dbt, pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUICK_DBT", str(dbt))
        yield


def pytest_itemcollected(item: pytest.Item) -> None:
    if any(item.path.match(f"tests/{name}") for name in LONG):
        item.add_marker("long")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    engine = config.getoption("engine")

    def runs(item: pytest.Item) -> bool:
        if marked := [server for server in SERVERS if item.get_closest_marker(server)]:
            return engine in marked
        if engine == "duckdb":
            return not item.get_closest_marker("not_duckdb")
        return CONFORMANCE in item.path.parents

    config.hook.pytest_deselected(items=[item for item in items if not runs(item)])
    items[:] = filter(runs, items)


@pytest.fixture(scope="session")
def server(pytestconfig: pytest.Config) -> Iterator[Any]:
    """The running engine that `--engine` names. `server.in_schema(name)` is a warehouse for a `Project`."""
    name = pytestconfig.getoption("engine")
    engine = import_module(f"support.engines.{name}")
    ansi = pytestconfig.getoption("spark_ansi")
    try:
        with engine.start_for_tests(ansi) if name == "spark" else engine.start() as running:
            yield running
    except EngineUnavailable as problem:
        pytest.exit(str(problem), returncode=1)
