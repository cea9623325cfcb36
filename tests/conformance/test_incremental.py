"""Batches through the incremental strategy that the engine has, and changes of type between them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pytest
from support.project import Project, Row, Run, macro

from .cases import through_cte
from .compare import assert_same_rows
from .tables import TUESDAY, WEDNESDAY, customers

REPLACE_BY_KEY = {"incremental_strategy": "delete+insert", "unique_key": "batch"}
STRATEGIES: dict[str, dict[str, Any]] = {
    "spark": {"incremental_strategy": "insert_overwrite", "partition_by": "batch", "file_format": "parquet"},
}
FEATURES = {"categorical": "plan", "gaussian": "tenure", "binned": "age", "text": "note", "batch": "loaded"}


@dataclass(frozen=True)
class History:
    first_model: list[Row]
    second_run: Run


def edges(model: list[Row]) -> list[float]:
    return sorted({row["value"] for row in model if row["kind"] == "edge"})


def corrected(rows: list[Row]) -> list[Row]:
    """Tuesday loses a category, and Wednesday brings a new class, an outlier and ages past the edges."""
    kept = [row for row in rows if not (row["loaded"] == TUESDAY and row["plan"] == "pro")]
    wednesday = [row | {"loaded": WEDNESDAY, "age": 90} for row in rows[4:24]]
    wednesday[0] |= {"outcome": "upgrade"}
    wednesday[1] |= {"tenure": 1e6}
    return kept + wednesday


@pytest.fixture(scope="module")
def history(new_project: Callable[[str], Project], engine: str) -> History:
    project = new_project("batches")
    table = customers()
    source = project.load("customers", table)
    recent = f"{{{{ \"loaded >= date '{TUESDAY}'\" if is_incremental() else 'true' }}}}"
    daily = project.model(
        "daily",
        through_cte(source, macro("fit", "chosen", "outcome", **FEATURES, bins=4), where=recent),
        materialized="incremental",
        **STRATEGIES.get(engine, REPLACE_BY_KEY),
    )
    project.model("live", macro("predict", daily, source, keep="id"), materialized="view")
    first_run = project.dbt("run").check()
    first_model = first_run.rows("daily")
    assert len(first_run.rows("live")) == len(table)

    project.warehouse.load("corrected", pa.Table.from_pylist(corrected(table.to_pylist()), table.schema))
    changed = project.source("corrected")
    project.write(
        "models/daily.sql", (project.path / "models/daily.sql").read_text().replace(source, changed)
    )
    project.model(
        "refreshed", macro("fit", changed, "outcome", **FEATURES, bin_edges={"age": edges(first_model)})
    )
    return History(first_model, project.dbt("run", "--exclude", "live").check())


def test_edges_are_frozen(history: History) -> None:
    assert len(edges(history.first_model)) == 3
    assert edges(history.second_run.rows("daily")) == edges(history.first_model)


def test_batches_equal_a_full_refresh(history: History) -> None:
    # The settings differ, as one model was given its edges.
    daily, refreshed = (
        [row for row in history.second_run.rows(name) if row["kind"] != "settings"]
        for name in ("daily", "refreshed")
    )
    assert_same_rows(daily, refreshed)


def test_a_view_refuses_a_model_with_a_new_class(history: History) -> None:
    with pytest.raises(Exception, match="sqlbayes:"):
        history.second_run.project.rows("live")


# A label, segment or batch whose type changes between two runs.
USUAL = {"outcome": "'a'", "region": "'north'"}
# The column, and its value in the first run and in the second.
REFUSED = {
    "integer_to_decimal": ("outcome", "1", "cast(1.5 as decimal(5, 1))"),
    "boolean_to_integer": ("outcome", "true", "2"),
    "integer_to_text": ("region", "1", "'one'"),
    "outgrown_integer": ("region", "1", "3000000000"),
    "date_to_timestamp": ("loaded", "date '2025-03-01'", "timestamp '2025-03-01 10:00:00'"),
    "finer_scale": ("region", "cast(1.5 as decimal(5, 1))", "cast(1.25 as decimal(5, 2))"),
}
ACCEPTED = {
    "wider_integer": ("loaded", "1", "cast(2 as bigint)"),
    "coarser_scale": ("region", "cast(1.25 as decimal(5, 2))", "cast(1.5 as decimal(4, 1))"),
    "longer_text": ("outcome", "'a'", "'a longer label'"),
}
# Spark checks these inserts before the query can, and names the stored column.
SPARK_REFUSES_FIRST = {
    "boolean_to_integer": "`class_label`",
    "integer_to_text": "`segment_1`",
    "outgrown_integer": "`segment_1`",
}
CASES = REFUSED | ACCEPTED
# Every case is read from a CTE, and the first also through each kind of relation.
RELATIONS = ("table", "ephemeral")


@pytest.fixture(scope="module")
def retyped(new_project, engine):
    project = new_project("changed_types")
    config = {"materialized": "incremental", **STRATEGIES.get(engine, REPLACE_BY_KEY)}

    def fit(source):
        return macro("fit", source, "outcome", categorical="x", group_by="region", batch="loaded")

    def run(number):
        for name, (column, *values) in CASES.items():
            cells = USUAL | {"loaded": str(number), "x": "1", column: values[number - 1]}
            rows = "select " + ", ".join(f"{value} as {key}" for key, value in cells.items())
            project.model(name, f"with chosen as ({rows})\n{fit('chosen')}", **config)
            for kind in RELATIONS if name == "integer_to_decimal" else ():
                project.model(
                    f"from_{kind}", fit(project.model(f"{kind}_rows", rows, materialized=kind)), **config
                )
        return project.dbt("run")

    first = run(1).check()
    before = {name: first.rows(name, "kind") for name in [*CASES, *(f"from_{kind}" for kind in RELATIONS)]}
    return before, run(2)


@pytest.mark.parametrize("name", [*REFUSED, *(f"from_{kind}" for kind in RELATIONS)])
def test_a_lossy_change_is_refused_by_name(retyped, engine, name):
    before, second = retyped
    if (engine, name) == ("postgres", "finer_scale"):
        # PostgreSQL stores the column as a numeric of any scale.
        assert {row["segment_1"] for row in second.rows(name) if row["kind"] == "class"} == {1.5, 1.25}
        return
    column = REFUSED.get(name, REFUSED["integer_to_decimal"])[0]
    if engine == "spark" and name in SPARK_REFUSES_FIRST:
        assert SPARK_REFUSES_FIRST[name] in second.error(name)
    else:
        assert f"'{column}' now has the type" in second.error(name).partition("sqlbayes:")[2]
    assert second.project.rows(name, "kind") == before[name]


@pytest.mark.parametrize("name", ACCEPTED)
def test_a_change_that_loses_nothing_passes(retyped, name):
    classes = [row for row in retyped[1].rows(name, "batch") if row["kind"] == "class"]
    assert [(row["batch"], row["class_label"], row["segment_1"]) for row in classes] == {
        "wider_integer": [(1, "a", "north"), (2, "a", "north")],
        "coarser_scale": [(1, "a", 1.25), (2, "a", 1.5)],
        "longer_text": [(1, "a", "north"), (2, "a longer label", "north")],
    }[name]
