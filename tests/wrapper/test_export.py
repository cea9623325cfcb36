"""The frozen query gives `predict`'s results on SQLite, DuckDB and PostgreSQL."""

from __future__ import annotations

import random
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from typing import Any

import duckdb
import pyarrow as pa
import pytest
import sqlglot
from support.project import Project, Run, macro

from .exporting import exports, frozen
from .helpers import ODD_NAME, ODD_VALUE

NUMBERS = {"gaussian": ["size"], "binned": ["spend"], "poisson": ["calls"], "counts": ["up", "down"]}
MODELS: dict[str, dict[str, Any]] = {
    "every_kind": {
        "label": "grade",
        "categorical": [ODD_NAME, "keen", "floor"],
        "unseen": "smooth",
        **NUMBERS,
    },
    "segmented": {"label": "code", "categorical": [ODD_NAME], "group_by": ["region", "keen"], **NUMBERS},
    "unsmoothed": {"label": "keen", "categorical": [ODD_NAME, "grade"], "binned": ["spend"], "alpha": 0},
    "dated": {
        "label": "grade",
        "dates": ["seen", "day"],
        "categorical": ["floor"],
        "binned": ["spend"],
        "gaussian": ["size"],
        "missing": "category",
    },
    "tagged": {
        "label": "grade",
        "tags": {"topics": None, "owns": ";"},
        "text": {"phrase": {"unit": "auto"}},
        "missing": "category",
    },
    "words": {"label": "grade", "text": ["note"], "gaussian": ["size"], "group_by": ["region"]},
    "phrases": {
        "label": "grade",
        "text": {
            "note": {"event_model": "bernoulli", "ngrams": 2, "stop_words": ["the"]},
            "region": {"event_model": "complement", "unit": "char", "ngrams": 2},
        },
    },
}
TUNED = ["every_kind", "segmented"]
WITH_TEXT = ["words", "phrases", "tagged"]
WAREHOUSES = ["athena", "bigquery", "databricks", "redshift", "snowflake", "spark", "trino"]
NOT_RUN = {"every_kind_tuned": [*WAREHOUSES, "mysql", "tsql"], "dated": WAREHOUSES}
NAMES = [*MODELS, *(f"{name}_tuned" for name in TUNED)]


def people(count: int, *, new: bool) -> pa.Table:
    """New rows have unknown categories and segments, and negative counts."""
    chance = random.Random(count)
    rows = []
    for number in range(count):
        level = chance.randrange(3)
        cells = {
            ODD_NAME: chance.choice(["a", ODD_VALUE, "", "two\nlines", *["unknown"] * new][level:]),
            "floor": float(chance.randint(0, 1 + level + new)) if new else chance.randint(0, 1 + level),
            "size": chance.gauss(level, 1),
            "spend": round(chance.gauss(10 * level, 8), 1),
            "calls": chance.randint(-new, 2 + 2 * level),
            "up": chance.randint(0, 3 + level),
            "down": chance.randint(0, 5 - level),
            # One segment lacks a class.
            "region": chance.choice(["north", "it's", *["south"] * (level > 0), *["moon"] * new]),
            "note": " ".join(
                chance.choices(["The", "Café", "slow!", "app", "ΣΟΦΟΣ", "x"][level:], k=level * 2)
            ),
        }
        seen = datetime(2024, 1, 1) + timedelta(hours=chance.randrange(3000 * (level + 1)))
        tags = chance.choices(["a", " b ", "it's", "", "Ä", *["new"] * new][level:], k=chance.randrange(4))
        phrase = "".join(chance.choices(["解約", "したい", " app ", "猫"][level:], k=3))
        cells |= {"seen": seen, "day": seen.date(), "topics": tags, "owns": ";".join(tags), "phrase": phrase}
        cells = {name: None if chance.random() < 0.1 else cell for name, cell in cells.items()}
        labels = {"grade": ["low", "it's mid", "high"][level], "code": [10, 2, -1][level]}
        rows.append({"id": number, **cells, **labels, "keen": level + chance.random() > 1.5})
    return pa.Table.from_pylist(rows)


NEW = people(120, new=True)


@pytest.fixture(scope="module")
def run(tmp_path_factory: pytest.TempPathFactory, pytestconfig: pytest.Config) -> Run:
    project = Project(tmp_path_factory.mktemp("export"))
    training, new = project.load("people", people(300, new=False)), project.load("new_rows", NEW)
    models = {
        name: project.model(name, macro("fit", training, **options)) for name, options in MODELS.items()
    }
    models |= {
        f"{name}_tuned": project.model(f"{name}_tuned", macro("tune", models[name], training))
        for name in TUNED
    }
    for name, model in models.items():
        project.model(f"{name}_scores", macro("predict", model, new, keep=["id"], probabilities=True))
        dialects = ["duckdb", *["postgres"] * (pytestconfig.getoption("engine") == "postgres")]
        dialects += ["sqlite"] * (name not in WITH_TEXT) + NOT_RUN.get(name, [])
        project.model(f"{name}_exports", exports(model, dialects))
    return project.dbt("run").check()


def assert_as_predicted(run: Run, name: str, rows: list[dict[str, Any]]) -> None:
    expected = run.rows(f"{name}_scores", order_by="id")
    segments = MODELS[name.removesuffix("_tuned")].get("group_by", [])
    assert len(rows) == len(expected) == len(NEW)
    for row, wanted in zip(sorted(rows, key=lambda row: row["id"]), expected, strict=True):
        wanted = {key: value for key, value in wanted.items() if key not in segments}
        assert row.pop("predicted_class") == wanted.pop("predicted_class")
        assert row == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("name", NAMES)
def test_on_duckdb(run: Run, name: str) -> None:
    connection = duckdb.connect().register("new_rows", NEW)
    assert_as_predicted(run, name, pa.table(connection.sql(frozen(run, name, "duckdb"))).to_pylist())


@pytest.mark.parametrize("name", [name for name in NAMES if name not in WITH_TEXT])
def test_on_sqlite(run: Run, name: str) -> None:
    with closing(sqlite3.connect(":memory:")) as connection:
        NEW.drop_columns("topics").to_pandas().to_sql("new_rows", connection)
        connection.row_factory = sqlite3.Row
        assert_as_predicted(run, name, list(map(dict, connection.execute(frozen(run, name, "sqlite")))))


@pytest.mark.postgres
@pytest.mark.parametrize("name", NAMES)
def test_on_postgres(run: Run, server: Any, name: str) -> None:
    server.load("new_rows", NEW)
    assert_as_predicted(run, name, server.query(frozen(run, name, "postgres")))


def test_a_missing_column_is_an_error_on_sqlite(run: Run) -> None:
    with closing(sqlite3.connect(":memory:")) as connection:
        NEW.drop_columns(["floor", "topics"]).to_pandas().to_sql("new_rows", connection)
        with pytest.raises(sqlite3.OperationalError, match="no such column"):
            connection.execute(frozen(run, "every_kind", "sqlite"))


@pytest.mark.parametrize(("name", "dialect"), [(name, each) for name in NOT_RUN for each in NOT_RUN[name]])
def test_other_dialects_read_only_the_scored_table(run: Run, name: str, dialect: str) -> None:
    query = sqlglot.parse_one(frozen(run, name, dialect), read=dialect)
    steps = {step.alias for step in query.find_all(sqlglot.exp.CTE)}
    assert {table.name for table in query.find_all(sqlglot.exp.Table)} - steps == {"new_rows"}
