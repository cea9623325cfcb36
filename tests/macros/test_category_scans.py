"""Categorical features that share a scan are counted as they are one by one."""

import numpy as np
import pyarrow as pa
import pytest
from support.project import macro

SIZE = 9000
FEATURES = ["flag", "three", "gappy", "empty", "forty", "unique"]
OPTIONS = {"plain": {}, "weighted": {"sample_weight": "w"}, "divided": {"group_by": "g", "batch": "day"}}


@pytest.fixture(scope="module")
def run(project):
    random = np.random.default_rng(3)
    columns = {
        name: random.integers(0, size, SIZE) for name, size in [("y", 3), ("g", 2), ("day", 4), ("w", 5)]
    }
    columns |= {
        "flag": random.random(SIZE) < 0.3,
        "three": random.integers(0, 3, SIZE),
        "gappy": random.choice(["a", "", None], SIZE).tolist(),
        "empty": pa.nulls(SIZE, pa.string()),
        "forty": [f"value {number}" for number in random.integers(0, 40, SIZE)],
        "unique": np.arange(SIZE),
    }
    table = project.load("examples", pa.table(columns))
    view = project.model("seen", f"select * from {{{{ {table} }}}}", materialized="view")
    for name, options in OPTIONS.items():
        project.model(f"{name}_table", macro("fit", table, "y", categorical=FEATURES, **options))
        project.model(f"{name}_view", macro("fit", view, "y", categorical=FEATURES, **options))
    return project.dbt("run")


@pytest.mark.parametrize("name", OPTIONS)
def test_a_table_and_its_view_give_the_same_model(run, name):
    assert "as combinations" in run.built(f"{name}_table").compiled_sql
    assert "as combinations" not in run.built(f"{name}_view").compiled_sql
    assert run.rows(f"{name}_table", "all") == run.rows(f"{name}_view", "all")


def test_a_feature_with_many_values_keeps_its_own_scan(run):
    assert "'unique' as feature" in run.built("plain_table").compiled_sql
