"""The macros return what the second release's did, and carry on from the tables that it left."""

import pytest

from ..stored import assert_same, connect, keys, parquet, recorded, result
from .macro_calls import (
    CALLS,
    CARRIED_ON,
    EXPORTED,
    LEARNED,
    MAPPINGS,
    PROMOTIONS,
    exported_scores,
    mapping,
    whole_project,
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return whole_project(tmp_path_factory.mktemp("release")).dbt("run")


@pytest.fixture(scope="module")
def connection(run):
    with connect(run.project.warehouse.path) as opened:
        yield opened


def expected(name):
    return recorded("second/macros")[name]


@pytest.mark.parametrize("name", [*CALLS, *CARRIED_ON])
def test_same_result(run, connection, name):
    run.built(name)
    assert_same(result(connection, f'from "{name}"'), expected(name))


@pytest.mark.parametrize("name", LEARNED)
def test_same_columns(run, connection, name):
    run.built(name)
    assert result(connection, f'from "{name}"')["columns"] == expected(name)


@pytest.mark.parametrize("name", MAPPINGS)
def test_no_key_is_lost(run, connection, name):
    run.built(name)
    assert set(keys(mapping(connection, name))) >= set(expected(name))


@pytest.mark.parametrize("model", EXPORTED)
def test_an_export_scores_the_same(run, connection, model):
    run.built(f"export_{model}")
    assert_same(exported_scores(connection, model), expected(f"export_{model}"))


@pytest.mark.parametrize(
    ("name", "statuses"),
    [
        ("unchanged", ["serving", "retired", "rejected"]),
        ("promoted", ["retired", "retired", "rejected", "serving"]),
    ],
)
def test_a_registry_carries_on(run, name, statuses):
    assert [row["status"] for row in run.rows(f"{name}_versions", "version")] == statuses


@pytest.mark.parametrize("name", PROMOTIONS)
def test_a_registry_keeps_its_rows(run, connection, name):
    run.built(name)
    stored = connection.sql(f"from {parquet('second/stored_registry')}")
    now = connection.table(name).select(*stored.columns)
    assert stored.except_(now).fetchall() == []
    assert (len(now) == len(stored)) == (name == "unchanged")
