"""`fit` counts every feature of a random sample on the same rows, or refuses it."""

import pytest
from support.project import macro

SAMPLES = {
    "duckdb": {"by_block": "using sample 50%", "by_count": "using sample 200 rows"},
    "postgres": {"by_block": "tablesample system (50)", "by_chance": "tablesample bernoulli (50)"},
}
ANYWHERE = {"filtered": "where random() < 0.5", "shuffled": "order by random() limit 200"}
SIZE = 20000
# What an engine that cannot keep a CTE's rows does, tried on these two.
NO_MATERIALIZING = """
{% macro ENGINE__sqlbayes_engine() %}
    {% set engine = sqlbayes.ENGINE__sqlbayes_engine() %}
    {% do return(dict(engine, materialized='') if model.name.startswith('scanned') else engine) %}
{% endmacro %}
"""


def fit(source):
    return macro("fit", source, "y", categorical=["id", "c"], gaussian="x", binned="z", bins=4)


@pytest.fixture(scope="module")
def run(new_project, engine):
    if engine not in SAMPLES:
        pytest.skip("the samples are written for DuckDB and PostgreSQL")
    project = new_project("random_sources")
    project.write("macros/engine.sql", NO_MATERIALIZING.replace("ENGINE", engine))
    ids = range(SIZE)
    columns = {"id": ids, "y": [i % 2 for i in ids], "c": [i % 7 for i in ids], "x": [i / 7 for i in ids]}
    table = project.load("population", {name: list(cells) for name, cells in (columns | {"z": ids}).items()})
    for name, clause in (SAMPLES[engine] | ANYWHERE | {"steady": ""}).items():
        rows = f"select * from {{{{ {table} }}}} {clause}"
        view = project.model(f"{name}_view", rows, materialized="view")
        project.model(f"view_{name}", fit(view))
        project.model(f"scanned_{name}", macro("fit", view, "y", categorical="c", gaussian="x"))
        if name == "by_block":
            project.model("cte_by_block", f"with chosen as ({rows})\n{fit('chosen')}")
            project.model("ephemeral_by_block", fit(project.model("passing", rows, materialized="ephemeral")))
    project.model("from_table", fit(table))
    return project.dbt("run")


def assert_consistent(rows):
    totals = {}
    for row in rows:
        if row["n"] is not None:
            totals.setdefault(row["feature"], {0: 0, 1: 0})[row["class_label"]] += row["n"]
    assert len(totals) > 2
    assert all(counts == totals[None] for counts in totals.values())


def test_a_sample_is_drawn_once(run, engine):
    for name in [
        *(f"view_{name}" for name in SAMPLES[engine] | ANYWHERE),
        "cte_by_block",
        "ephemeral_by_block",
    ]:
        if run[name].status == "error":
            # A sample of whole blocks can be empty.
            assert "by_block" in name and "no labelled row" in run.error(name)
            continue
        rows = run.rows(name)
        assert_consistent(rows)
        ids = [int(row["category"]) for row in rows if row["feature"] == "id"]
        assert sum(row["n"] * row["mean"] for row in rows if row["feature"] == "x") == pytest.approx(
            sum(ids) / 7
        )


def test_two_scans_that_differ_are_refused(run, engine):
    # PostgreSQL itself evaluates a CTE that calls random() only once.
    for name in ["by_chance"] if engine == "postgres" else ["by_count", *ANYWHERE]:
        assert f"sqlbayes: {name}_view gives other rows each time" in run.error(f"scanned_{name}")


@pytest.mark.parametrize("name", ["view_steady", "scanned_steady"])
def test_a_steady_view_trains(run, name):
    assert_consistent(run.rows(name))
    assert sum(row["n"] for row in run.rows(name) if row["kind"] == "class") == SIZE


def test_a_table_is_neither_copied_nor_compared(run):
    sql = run.built("from_table").compiled_sql
    assert "sqlbayes_kept_source" not in sql and "sqlbayes_scans" not in sql
