"""The commands return what the release's did, from a database that it wrote."""

import pytest

from .command_calls import OUTCOMES, TABLES, export_for_duckdb, init, prepare
from .stored import assert_same, close_to, connect, parquet, recorded


@pytest.fixture
def folder(tmp_path):
    prepare(tmp_path)
    return tmp_path


@pytest.mark.parametrize("call", [call for call in TABLES if call is not export_for_duckdb])
def test_same_rows(folder, call):
    assert_same(call(folder), recorded("commands")[call.__name__], ordered=True)


def test_the_export_reads_a_decimal_as_the_scorer_does(folder):
    """The model has the fees 5 and 0.10, from a file. A decimal column has 5 and 0.1.

    The release's export read that column as 5.00 and 0.10, and so disagreed with `predict` on whole fees.
    """
    found, commands = export_for_duckdb(folder), recorded("commands")
    assert found["columns"] == commands["export_for_duckdb"]["columns"]
    with connect() as connection:
        cells = connection.sql(f"select fee::text, plan from {parquet('scoring')} order by id").fetchall()
    assert {"5.00", "0.10"} <= {fee for fee, _ in cells}
    from_file = commands["predict_with_reasons"]["rows"]
    for (fee, plan), row, predicted in zip(cells, found["rows"], from_file, strict=True):
        is_respelled = fee in ("0.10", "12.50")
        # An empty text is unseen in a table, and missing in a file.
        assert row[3] == predicted[3] + is_respelled + (plan == "")
        assert (row[4:] == list(map(close_to, predicted[4:7]))) != is_respelled


@pytest.mark.parametrize("call", OUTCOMES)
def test_same_outcome(folder, call):
    """A later version may add keys. `init` also writes a registry and a split, and uses dates."""
    outcome, expected = call(folder), dict(recorded("commands")[call.__name__])
    if call is init:
        added = ["churned_registry.sql", "churned_split.sql", "churned_versions.sql"]
        expected["written"] = sorted(expected["written"] + added)
        expected["files"] = sorted(expected["files"] + [f"models/churned/{name}" for name in added])
        expected["kinds"] = expected["kinds"] | {"joined": "dates"}
    for key, value in expected.items():
        assert outcome[key] == close_to(value), key
