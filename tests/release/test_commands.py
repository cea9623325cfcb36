"""The commands return what the release's did, from a database that it wrote."""

import pytest

from .command_calls import OUTCOMES, TABLES, export_for_duckdb, init, prepare
from .stored import assert_same, close_to, recorded


@pytest.fixture
def folder(tmp_path):
    prepare(tmp_path)
    return tmp_path


@pytest.mark.parametrize("call", TABLES)
def test_same_rows(folder, call):
    expected = recorded("commands")[call.__name__]
    if call is export_for_duckdb:
        # The release's export disagreed with its own `predict` on some categories, and `predict` was right.
        predicted = recorded("commands")["predict_with_reasons"]["rows"]
        rows = [[int(row[0]), *row[1 : len(expected["columns"])]] for row in predicted]
        expected = expected | {"rows": rows}
    assert_same(call(folder), expected, ordered=True)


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
