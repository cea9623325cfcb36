"""Automatic bin edges on awkward distributions, and under a change of unit."""

import numpy as np
import pyarrow as pa
import pytest
from support.cases import Case, column
from support.oracle import quantile_edges
from support.project import macro
from support.tables import renumbered

SIZE = 20_000


def distributions():
    random = np.random.default_rng(1)
    often = random.random(SIZE) < 0.4
    skewed = random.lognormal(3, 1.5, SIZE).round(1)
    return {
        "skewed": skewed,
        "shifted": skewed + 1e12,
        "shrunk": skewed * 1e-30 - 1e-29,
        "heavy_zero": np.where(often, 0, random.normal(size=SIZE)),
        "heavy_inside": np.where(often, 0.37, random.random(SIZE)),
        "heavy_last": np.minimum(random.random(SIZE), 0.7),
        "mostly_zero": np.where(random.random(SIZE) < 0.92, 0, random.integers(1, 120, SIZE)),
        "outlier": np.append(random.normal(size=SIZE - 1), 1e15),
        "whole_range": np.append(random.normal(size=SIZE - 3), [-1.7e308, 5e-324, 1.7e308]),
        "few_values": random.geometric(0.3, SIZE).astype(float),
        "even": np.arange(SIZE) % 64.0,
        "constant": np.full(SIZE, 0.1),
        "negative": -skewed - 1000,
        "rising": np.sort(random.normal(1.7e9, 1e6, SIZE)),
        "falling": -np.sort(random.normal(size=SIZE)),
        "far_from_its_zeros": np.where(often, 0, random.uniform(1.7e9, 1.71e9, SIZE)),
        "crumbs_beside_zero": np.where(often, random.choice([0, 0, 0, 5e-17, -5e-17], SIZE), skewed),
        "two_heavy_neighbours": np.where(often, random.choice([7, np.nextafter(7, 8)], SIZE), skewed),
        "every_magnitude": random.choice([-1, 1], SIZE) * 10 ** random.uniform(-320, 308, SIZE),
        "tiny": random.normal(size=SIZE) * 1e-300,
        "adjacent_doubles": 1 + random.integers(-3000, 3000, SIZE) * 2.0**-52,
    }


COLUMNS = distributions()
WEIGHTS = 1 + np.arange(SIZE) % 7
# Beyond 32 features, DuckDB counts them all in one scan, as the other engines always do.
PADDING = {f"padding_{i}": np.zeros(SIZE) for i in range(33 - len(COLUMNS))}
GAPS = {"late": [None] * (SIZE - 500) + list(range(500)), "empty": np.full(SIZE, np.nan)}
ROWS = renumbered(pa.table(COLUMNS | PADDING | GAPS | {"y": np.arange(SIZE) % 3, "w": WEIGHTS}).to_pylist())
CASES = {
    "default": Case(ROWS, ROWS[-200:], binned=[*COLUMNS, *GAPS]),
    "together": Case(ROWS, ROWS[-200:], binned=[*COLUMNS, *GAPS, *PADDING]),
    "many_weighted": Case(ROWS, ROWS[-200:], binned=list(COLUMNS), bins=100, sample_weight="w"),
}
# Nine rows in ten are the same, which a sample by a plain hash would take whole or leave out.
LARGE = """
select i % 2 as y, i % 40 as few,
    case when i % 10 = 0 then i end as even, case when i % 10 = 0 then i + 1 else 0 end as mostly_zero
from range(1200000) as numbers (i)
"""


@pytest.fixture(scope="module")
def run(project):
    added = {name: case.predict(project, name) for name, case in CASES.items()}
    project.model("shown", macro("category_probabilities", added["default"][0]))
    for name, order in {"large": "i", "large_reversed": "-i"}.items():
        project.query(f"create table {name}_rows as {LARGE} order by {order}")
        fit = macro("fit", project.source(f"{name}_rows"), "y", binned=["even", "mostly_zero"], bins=8)
        project.model(f"{name}_model", fit)
    project.model("few_model", macro("fit", project.source("large_rows"), "y", binned="few", bins=8))
    return project.dbt("run")


def edges(run, name, feature):
    rows = run.rows(f"{name}_model", "value")
    return [row["value"] for row in rows if (row["kind"], row["feature"]) == ("edge", feature)]


def bins(run, feature):
    rows = run.rows("shown", "bin_lower nulls first, class_label")
    return [row for row in rows if row["feature"] == feature]


@pytest.mark.parametrize("feature", COLUMNS)
def test_edges_are_exact(run, feature):
    assert edges(run, "default", feature) == quantile_edges(COLUMNS[feature], np.ones(SIZE), 32)
    assert edges(run, "together", feature) == edges(run, "default", feature)
    assert edges(run, "many_weighted", feature) == quantile_edges(COLUMNS[feature], WEIGHTS, 100)


@pytest.mark.parametrize("name", ["default", "together"])
def test_missing_cells_take_no_part_in_the_edges(run, name):
    assert edges(run, name, "late") == quantile_edges(np.arange(500.0), np.ones(500), 32)
    assert edges(run, name, "empty") == []


@pytest.mark.parametrize("name", CASES)
def test_predictions(run, name):
    CASES[name].check(run.rows(name))


@pytest.mark.parametrize("feature", ["shifted", "shrunk"])
def test_offset_and_scale_move_no_row(run, feature):
    assert column(bins(run, feature), "row_count") == column(bins(run, "skewed"), "row_count")


@pytest.mark.parametrize(
    ("feature", "value"), [("heavy_zero", 0), ("heavy_inside", 0.37), ("heavy_last", 0.7), ("mostly_zero", 0)]
)
def test_a_heavy_value_is_alone_in_its_bin(run, feature, value):
    own_bin = [row for row in bins(run, feature) if row["bin_lower"] == value] or bins(run, feature)[:3]
    assert sum(column(own_bin, "row_count")) == (COLUMNS[feature] == value).sum()


@pytest.mark.parametrize("feature", ["skewed", "heavy_zero", "mostly_zero", "outlier", "even"])
def test_there_are_about_as_many_bins_as_asked(run, feature):
    assert 30 <= len(edges(run, "default", feature)) + 1 <= 34


def test_above_a_million_rows_the_edges_come_from_a_repeatable_sample(run):
    found = edges(run, "large", "even")
    assert found == edges(run, "large_reversed", "even") != list(range(150_000, 1_200_000, 150_000))
    assert found == pytest.approx(range(150_000, 1_200_000, 150_000), abs=20_000)
    counted = [row["n"] for row in run.rows("large_model") if row["kind"] == "binned"]
    assert sum(counted) == 1_200_000 + 120_000


def test_the_sample_misses_no_common_value(run):
    zeros = [
        row for row in run.rows("large_model") if (row["feature"], row["category"]) == ("mostly_zero", "0")
    ]
    assert 1_080_000 <= sum(column(zeros, "n")) < 1_080_200
    assert edges(run, "few", "few") == list(range(5, 40, 5))
