"""`boost` on tables that invite it to overfit, and on work that it must refuse."""

import json
import math
import signal

import pytest
from support.cases import column
from support.project import macro, ref

UNIFORM = "(hash(i, {}) % 100000 / 1e5)"
X, Z, COIN = (UNIFORM.format(seed) for seed in (1, 2, 3))
NOISE = {"binned": ["x", "z"], "categorical": "c"}
CELLS = f"{X} as x, {Z} as z, hash(i, 4) % 40 as c"

# Each table's size, its columns, the options of `fit`, and the options of `boost`.
TABLES = {
    "thirty": (30, f"{CELLS}, x + {COIN} / 2 > 0.75 as y", NOISE, {}),
    "pair_of_rows": (400, f"{CELLS}, case when i < 2 then 2 else (x + {COIN} > 1)::int end as y", NOISE, {}),
    "noise": (2000, f"{CELLS}, {COIN} < 0.3 as y", NOISE, {}),
    "separated": (500, f"{CELLS}, c < 20 as y", NOISE, {}),
    "one_class": (50, f"{CELLS}, 1 as y", NOISE, {}),
    "many_values": (
        120_000,
        f"i % 100000 as c, {X} as x, x + {COIN} > 1 as y",
        {"categorical": "c", "binned": "x"},
        {"rounds": 5},
    ),
    "many_classes": (
        2400,
        "hash(i, 1) % 11 as a, hash(i, 2) % 11 as b, (a + b) % 11 * 11 + a as y",
        {"categorical": ["a", "b"]},
        {"rounds": 10},
    ),
    # A customer's visits share a label and an id, which says nothing of a new customer.
    "visits": (
        3000,
        f"i // 10 as c, c as customer, {X} as x, hash(c) % 2 as y",
        {"categorical": "c", "binned": "x"},
        {"key": "customer"},
    ),
}
REFUSALS = {
    "too_many_points": ("Fit it with fewer", {}),
    "too_many_cells": ("Pass a sample below", {"pairs": 0}),
    "other_rows": ("does not hold the rows", {}),
    "no_rounds": ("rounds must be", {"rounds": 0}),
}


@pytest.fixture(scope="module")
def run(project):
    for name, (size, columns, features, options) in TABLES.items():
        rows = project.model(f"{name}_rows", f"select {columns} from range({size}) as ids(i)")
        fresh = project.model(f"{name}_fresh", f"select {columns} from range(1000000, 1002000) as ids(i)")
        model = project.model(f"{name}_model", macro("fit", rows, "y", **features))
        boosted = project.model(name, macro("boost", model, rows, **options))
        project.model(f"{name}_metrics", macro("evaluate", boosted, fresh))
    project.model("separated_card", macro("scorecard", ref("separated")))

    wide = project.model("wide", f"select i % 1000 as y, {CELLS} from range(400000) as ids(i)")
    shifted = project.model("shifted", "select * replace (c + 1 as c) from {{ ref('noise_rows') }}")
    sources = {
        "too_many_points": (
            project.model("fine", macro("fit", wide, "y", binned=["x", "z"], bins=600)),
            wide,
        ),
        "too_many_cells": (project.model("coarse", macro("fit", wide, "y", categorical="c")), wide),
        "other_rows": (ref("noise_model"), shifted),
        "no_rounds": (ref("noise_model"), ref("noise_rows")),
    }
    for name, (_, options) in REFUSALS.items():
        project.model(name, macro("boost", *sources[name], **options))
        refusal = "sqlbayes.boost_refusal({}, {})".format(*sources[name])
        project.model(f"{name}_refusal", f"select {{{{ sqlbayes.literal(tojson({refusal})) }}}} as refusal")
    return project.dbt("run")


def is_boosted(run, name):
    (settings,) = filter(None, column(run.rows(name), "settings"))
    return "boosted" in json.loads(settings)


@pytest.mark.parametrize(
    ("name", "share"),
    [
        ("thirty", 0.9),
        ("pair_of_rows", 0.85),
        ("noise", 1.01),
        ("separated", 0.05),
        ("many_values", 0.75),
        ("many_classes", 0.05),
        ("visits", 1.02),
    ],
)
def test_the_loss_on_fresh_rows_is_at_most_a_share_of_the_priors(run, name, share):
    (metrics,) = run.rows(f"{name}_metrics")
    assert metrics["log_loss"] <= share * metrics["baseline_log_loss"]


def test_points_stay_finite_where_a_feature_separates_the_classes(run):
    assert all(math.isfinite(points) for points in column(run.rows("separated_card"), "points"))


def test_a_model_that_gains_nothing_is_not_boosted(run):
    assert not is_boosted(run, "one_class")
    assert run.rows("one_class_metrics")[0]["accuracy"] == 1


def test_more_classes_than_fit_in_columns_are_boosted(run):
    assert is_boosted(run, "many_classes")


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(run, name):
    assert REFUSALS[name][0] in run.error(name).partition("sqlbayes:")[2]


@pytest.mark.parametrize("limit", ["points", "cells"])
def test_programs_can_ask_whether_the_work_is_too_large(run, limit):
    refusal = json.loads(run.rows(f"too_many_{limit}_refusal")[0]["refusal"])
    assert refusal["limit"] == limit
    assert refusal["needed"] > refusal["allowed"]
    assert json.loads(run.rows("no_rounds_refusal")[0]["refusal"]) is None


def test_a_killed_run_leaves_the_previous_model_and_no_scratch_table(run):
    project = run.project
    before = project.rows("many_values", "all")
    with project.start("run", "--select", "many_values") as process:
        try:
            assert any("round 1 of" in line for line in process.stdout)
        finally:
            process.kill()
    assert process.returncode == -signal.SIGKILL
    assert project.rows("many_values", "all") == before
    assert project.query("from duckdb_tables() where table_name like '%sqlbayes%'") == []
