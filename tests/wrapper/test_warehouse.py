"""The command on a PostgreSQL table, through --profile."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from subprocess import CompletedProcess
from typing import Any

import pandas as pd
import pyarrow as pa
import pytest

from .helpers import ODD_NAME, customers, read_csv, sqlbayes, succeeded

pytestmark = pytest.mark.postgres

Command = Callable[..., CompletedProcess[str]]
ROWS = customers()


@pytest.fixture(scope="module")
def warehouse(server: Any) -> Any:
    server.in_schema("crm").load("customers", pa.Table.from_pylist(ROWS))
    return server.in_schema("science")


@pytest.fixture(scope="module")
def command(warehouse: Any, tmp_path_factory: pytest.TempPathFactory) -> Command:
    folder = tmp_path_factory.mktemp("warehouse")
    profiles = {"shop": {"target": "dev", "outputs": {"dev": dict(warehouse.profile)}}}
    (folder / "profiles.yml").write_text(json.dumps(profiles))
    return lambda *arguments, name="churn": sqlbayes(folder, *arguments, "--profile", "shop", "--name", name)


@pytest.fixture(scope="module")
def summary(command: Command) -> dict[str, Any]:
    arguments = ["--label", "CHURNED", "--ignore", "ticket,joined,fee", "--tune", "--json"]
    return json.loads(succeeded(command("train", "crm.customers", *arguments)).stdout)


@pytest.fixture(scope="module")
def scores(command: Command, summary: dict[str, Any], warehouse: Any) -> list[dict[str, Any]]:
    succeeded(command("predict", "crm.customers", "--into", "scores", "--explain", "--probabilities"))
    return warehouse.query("select * from science.scores order by id")


def tables(warehouse: Any) -> set[str]:
    rows = warehouse.query("select table_name from information_schema.tables where table_schema = 'science'")
    return {row["table_name"] for row in rows}


def test_train_infers_kinds_and_leaves_only_the_model(summary: dict[str, Any], warehouse: Any) -> None:
    used = {column["name"]: column["kind"] for column in summary["columns"] if column["kind"]}
    assert used == {ODD_NAME: "categorical", "spend": "binned", "visits": "binned"}
    assert summary["held_out"]["log_loss"] < summary["held_out"]["baseline_log_loss"]
    assert tables(warehouse) - {"scores"} == {"churn", "churn__summary"}


def test_downloaded_predictions_equal_the_stored_ones(command: Command, scores: list[dict[str, Any]]) -> None:
    rows = read_csv(succeeded(command("predict", "crm.customers", "--keep", "id")).stdout)
    assert [{name: row[name] for name in ROWS[0]} for row in scores] == ROWS
    assert {row["id"]: float(row["probability"]) for row in rows} == pytest.approx(
        {row["id"]: row["probability"] for row in scores}, abs=1e-12
    )


def test_the_model_exports_from_postgres_to_sqlite(command: Command, scores: list[dict[str, Any]]) -> None:
    exported = succeeded(command("export", "--dialect", "sqlite", "--keep", "id")).stdout
    with closing(sqlite3.connect(":memory:")) as connection:
        pd.DataFrame(ROWS).to_sql("new_rows", connection)
        p_yes = pd.read_sql(exported, connection).sort_values("id")["p_yes"]
    assert list(p_yes) == pytest.approx([row["p_yes"] for row in scores], abs=1e-9)


def test_report(command: Command, summary: dict[str, Any], tmp_path: Any) -> None:
    succeeded(command("report", "--output", tmp_path / "page.html"))
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert f"<b>{summary['held_out']['accuracy']:.3f}</b>" in page
    assert "Decision regions" in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label", "chruned"], "Did you mean 'churned'?"),
        (["--label", "churned", "--binned", "ticket"], "is not numeric"),
    ],
)
def test_a_failed_train_changes_nothing(
    command: Command, summary: dict[str, Any], warehouse: Any, options: list[str], message: str
) -> None:
    before = tables(warehouse), warehouse.query("select * from science.churn")
    result = command("train", "crm.customers", *options)
    assert result.returncode
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert (tables(warehouse), warehouse.query("select * from science.churn")) == before


def test_weights_are_found_however_a_table_spells_them(command: Command, warehouse: Any) -> None:
    rows = pd.DataFrame(ROWS)[["visits", "churned"]].assign(row_weight=3)
    warehouse.load("weighed", pa.Table.from_pandas(rows))
    warehouse.load("respelled", pa.Table.from_pandas(rows.rename(columns={"row_weight": "Row Weight"})))
    options = ["--label", "churned", "--method", "plain", "--sample-weight", "row_weight"]
    succeeded(command("train", "weighed", *options, name="weighted"))
    evaluated = json.loads(succeeded(command("evaluate", "respelled", "--json", name="weighted")).stdout)
    assert evaluated["row_count"] == 3 * len(ROWS)
