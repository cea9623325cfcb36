"""The export equals `predict`, over random models of every kind and columns of every type."""

import random
import sqlite3
from contextlib import closing
from decimal import Decimal
from math import inf, nan

import duckdb
import pyarrow as pa
import pytest
import sqlglot
from support.project import Project, macro

from .exporting import exports, frozen

CHANCE = random.Random(24)
# Whole doubles from 9e15 to 1e16 are a documented exception: their spelling depends on the type being known.
DOUBLES = [3.0, 1e-5, 0.1 + 0.2, 0.3, 1 / 3, -0.0, 1.5e300, 123456789.25, 2.0**52, nan, inf]
DECIMALS = [Decimal(text) for text in ("1", "1.1", "0.7", "100", "-2.5")]
LONG = [Decimal(text) for text in ("1234567890123456.01", "1234567890123456.02", "10")]
# {column: (its type in training, its type when scored, its values, values that are only scored)}
CATEGORIES = {
    "words": (pa.string(), pa.string(), ["2.0", "beta", "Beta", "beta ", "", "it's"], ["2", "BETA"]),
    "versions": (pa.string(), pa.string(), ["1", "1.1", "2"], ["1.10", "2.0", "true"]),
    "answers": (pa.string(), pa.string(), ["true", "false"], ["TRUE", "1", "0"]),
    "doubles": (pa.float64(), pa.float64(), DOUBLES, [-inf, 7.0]),
    "singles": (pa.float32(), pa.float32(), [0.7, 0.1, 3.0, nan], [0.25]),
    "decimals": (pa.decimal128(9, 2), pa.decimal128(12, 4), DECIMALS, [Decimal(7)]),
    "long": (pa.decimal128(20, 2), pa.decimal128(24, 4), LONG, []),
    "whole": (pa.int64(), pa.float64(), [0, 1, 20, -3], [5]),
    "flags": (pa.bool_(), pa.int64(), [False, True], []),
    "bits": (pa.int64(), pa.bool_(), [0, 1], []),
    "codes": (pa.string(), pa.string(), [f"c{number}" for number in range(130)], ["C1", "new"]),
}
NUMBERS = {
    "single": (pa.float32(), pa.float32(), [0.1, 0.3, 0.7, 0.9, 0.0, -0.7, nan], [inf]),
    "narrowed": (pa.float64(), pa.float32(), [0.1, 0.3, 0.7, 0.9, 2.3], [0.69]),
    "double": (pa.float64(), pa.float64(), [0.1, 0.699999988, 0.7, 0.1 + 0.2, 5.0, nan], [inf, -inf]),
    "price": (pa.decimal128(9, 2), pa.decimal128(12, 4), DECIMALS, [Decimal("0.6999")]),
    "count": (pa.int64(), pa.int32(), [0, 1, 2, 5, 9], [-1]),
}
COLUMNS = CATEGORIES | NUMBERS
COLLATED = "words"
# SQLite has no 32-bit floats or decimals, so it is given doubles of the same spelling. These are too long.
NOT_IN_SQLITE = "long"


def random_rows(count, scored):
    """The label depends on each column a little, and on two of them together."""
    cells, labels = {name: [] for name in COLUMNS}, []
    for _ in range(count):
        places = {}
        for name, (_, _, values, unseen) in COLUMNS.items():
            choices = values + unseen * scored
            places[name] = CHANCE.randrange(len(choices))
            cells[name].append(None if CHANCE.random() < 0.06 else choices[places[name]])
        odd = (places["words"] + (places["single"] > 1)) % 2
        labels.append(
            "yes" if 9 * odd + sum(place % 2 for place in places.values()) > CHANCE.gauss(12, 2) else "no"
        )
    typed = {name: pa.array(cells[name]).cast(COLUMNS[name][scored]) for name in COLUMNS}
    return pa.table({"id": range(count), "y": labels, **typed})


def random_options(group_by=()):
    """Every column is read, as a segment or as a feature of a random kind."""
    options = {"categorical": [name for name in CATEGORIES if name not in [*group_by, NOT_IN_SQLITE]]}
    for name in NUMBERS:
        kinds = ["binned"] if name == "single" else ["binned", "binned", "gaussian"]
        options.setdefault("poisson" if name == "count" else CHANCE.choice(kinds), []).append(name)
    return options | {
        "bin_edges": {name: [0.3, 0.7] for name in options["binned"] if CHANCE.random() < 0.5},
        "missing": CHANCE.choice(["skip", "category"]),
        "unseen": CHANCE.choice(["skip", "smooth"]),
        "group_by": list(group_by),
    }


TRAINING, SCORED = random_rows(1200, False), random_rows(400, True)
FITS = {
    "plain": random_options(),
    "by_number": random_options(["doubles", "flags"]),
    "by_text": random_options(["words", "bits"]),
    "edges": {"binned": list(NUMBERS), "bin_edges": {name: [0.3, 0.7] for name in NUMBERS}},
    "long": {"categorical": ["long"]},
    "few": {"categorical": ["words", "doubles", "flags", "codes"], "binned": ["single"]},
    "portable": {"categorical": ["whole", "flags", "bits", "decimals", "codes"], "binned": ["double"]},
}
NAMES = [*FITS, "tuned", "boosted", "cut"]
NOT_RUN = ["bigquery", "databricks", "mysql", "snowflake", "trino", "tsql"]


@pytest.fixture(scope="module")
def run(tmp_path_factory, pytestconfig):
    project = Project(tmp_path_factory.mktemp("exports"))
    training, scored = project.load("training", TRAINING), project.load("new_rows", SCORED)
    project.query(f"alter table new_rows alter {COLLATED} type varchar collate nocase")
    models = {
        name: project.model(name, macro("fit", training, "y", **options)) for name, options in FITS.items()
    }
    models["tuned"] = project.model("tuned", macro("tune", models["few"], training, folds=2))
    models["boosted"] = project.model("boosted", macro("boost", models["few"], training, pairs=2, rounds=4))
    models["cut"] = project.model(
        "cut", macro("with_cutoffs", models["boosted"], training, positive_class="yes", min_recall=0.95)
    )
    for name, model in models.items():
        dialects = ["duckdb", "sqlite", *["postgres"] * (pytestconfig.getoption("engine") == "postgres")]
        project.model(f"{name}_scores", macro("predict", model, scored, keep=["id"], probabilities=True))
        project.model(f"{name}_exports", exports(model, dialects + NOT_RUN * (name == "portable")))
    return project.dbt("run").check()


def assert_as_predicted(run, name, rows):
    expected, segments = run.rows(f"{name}_scores", order_by="id"), FITS.get(name, {}).get("group_by", [])
    assert len(rows) == len(expected) == len(SCORED)
    assert len({row["p_yes"] for row in expected}) > 2
    for row, wanted in zip(sorted(rows, key=lambda row: row["id"]), expected, strict=True):
        assert row == pytest.approx({key: wanted[key] for key in wanted if key not in segments}, abs=1e-9)


def on_duckdb(query):
    with duckdb.connect() as connection:
        connection.from_arrow(SCORED).create("new_rows")
        connection.execute(f"alter table new_rows alter {COLLATED} type varchar collate nocase")
        return pa.table(connection.sql(query)).to_pylist()


@pytest.mark.parametrize("name", NAMES)
def test_on_duckdb(run, name):
    assert_as_predicted(run, name, on_duckdb(frozen(run, name, "duckdb")))


@pytest.mark.parametrize("name", [name for name in NAMES if name != NOT_IN_SQLITE])
def test_on_sqlite(run, name):
    columns = {
        field.name: cells.cast(pa.string()).cast(pa.float64())
        if pa.types.is_float32(field.type) or pa.types.is_decimal(field.type)
        else cells
        for field, cells in zip(SCORED.schema, SCORED.columns, strict=True)
    }
    declared = ", ".join(f'"{column}"' + " text collate nocase" * (column == COLLATED) for column in columns)
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"create table new_rows ({declared})")
        connection.executemany(
            f"insert into new_rows values ({', '.join('?' * len(columns))})",
            zip(*(cells.to_pylist() for cells in columns.values()), strict=True),
        )
        connection.row_factory = sqlite3.Row
        assert_as_predicted(run, name, list(map(dict, connection.execute(frozen(run, name, "sqlite")))))


@pytest.mark.postgres
@pytest.mark.parametrize("name", NAMES)
def test_on_postgres(run, server, name):
    server.load("typed_rows", SCORED)
    assert_as_predicted(run, name, server.query(frozen(run, name, "postgres", "typed_rows")))


def test_the_boosted_model_has_pairs(run):
    assert "pair_" in frozen(run, "boosted", "duckdb")


@pytest.mark.parametrize("name", ["plain", "by_text", "boosted"])
def test_many_categories_are_joined(run, name):
    query = frozen(run, name, "sqlite")
    assert "LEFT JOIN sqlbayes_points_of_codes" in query
    assert "WHEN 'c1'" not in query


def test_a_dialect_that_cannot_ask_for_types_goes_by_the_categories(run):
    (query,) = sqlglot.transpile(frozen(run, "portable", "mysql"), "mysql", "duckdb")
    assert_as_predicted(run, "portable", on_duckdb(query))


@pytest.mark.parametrize("dialect", NOT_RUN)
def test_other_dialects_parse_and_keep_no_placeholder(run, dialect):
    query = frozen(run, "portable", dialect)
    assert sqlglot.parse_one(query, read=dialect).find(sqlglot.exp.Join)
    assert "sqlbayes_read_" not in query
