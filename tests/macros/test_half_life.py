"""A model with `half_life` equals one trained with those weights."""

from datetime import date, datetime, timedelta

import pytest
from support import oracle
from support.cases import assert_close, assert_predictions, column
from support.project import macro, ref
from support.tables import FEATURES, customers

ROWS = [
    row
    | {
        "on": date(2024, 2, 26) + timedelta(2 * row["day"]),
        "at": datetime(2024, 3, 31, 4 * row["day"]),
        "label": str(row["day"]),
    }
    for row in customers(1, 300)
]
SCORE = customers(2, 30)
OPTIONS = FEATURES | {"bin_edges": {"spend": [1, 20, 50]}, "group_by": "tier", "variance": "sample"}
# Half of the weight goes with every one and a half batches.
HALF_LIVES = {"day": 1.5, "on": 3, "at": 0.25}
WEIGHED = [row | {"w": row["w"] * 0.5 ** ((4 - row["day"]) / 1.5)} for row in ROWS]
READERS = {"cross_validate": ["row_id", 2], "tune": [], "boost": [0, 2]}
SMALL = {"categorical": "plan", "gaussian": "age", "sample_weight": "w"}
BY_BATCH = {"materialized": "incremental", "incremental_strategy": "delete+insert", "unique_key": "batch"}
FUTURE = [row | {"on": date(2052, 3, 1), "w": 1} for row in ROWS]
STRAYS = {"one_stray": FUTURE[:1], "three_strays": FUTURE[:3], "new_season": FUTURE}
STRAYS["stray_load"] = ROWS * 9 + FUTURE[:40]


@pytest.fixture(scope="module")
def run(project):
    train, weighed, score = (
        project.load("train", ROWS),
        project.load("weighed", WEIGHED),
        project.load("score", SCORE),
    )
    for batch, half_life in HALF_LIVES.items():
        fit = macro("fit", train, "y", **OPTIONS, sample_weight="w", batch=batch, half_life=half_life)
        scoring = macro(
            "predict", project.model(f"by_{batch}", fit), score, keep="row_id", probabilities=True
        )
        project.model(f"by_{batch}_scores", scoring)
    project.model("faded", macro("fit", train, "y", **SMALL, batch="on", half_life=3))
    project.model("plain", macro("fit", weighed, "y", **SMALL))
    for name, arguments in READERS.items():
        for model, rows in (("faded", train), ("plain", weighed)):
            keyed = {} if name == "cross_validate" else {"key": "row_id"}
            project.model(f"{model}_{name}", macro(name, ref(model), rows, *arguments, **keyed))
    for name, strays in STRAYS.items():
        rows = project.load(f"{name}_rows", ROWS + strays)
        project.model(name, macro("fit", rows, "y", **SMALL, batch="on", half_life=30))
    project.model("growing", macro("fit", train, "y", **SMALL, batch="on", half_life=30), **BY_BATCH)
    project.model("no_batch", macro("fit", train, "y", **SMALL, half_life=3))
    project.model("text_batch", macro("fit", train, "y", **SMALL, batch="label", half_life=3))
    return project.dbt("run")


@pytest.mark.parametrize("batch", HALF_LIVES)
def test_predictions_are_those_of_a_weighted_model(run, batch):
    assert_predictions(
        run.rows(f"by_{batch}_scores"), oracle.fit(WEIGHED, "y", **OPTIONS, sample_weight="w"), SCORE
    )


def test_the_stored_counts_stay_whole(run):
    assert sum(row["n"] for row in run.rows("faded") if row["kind"] == "class") == sum(column(ROWS, "w"))


@pytest.mark.parametrize("name", READERS)
def test_macros_that_count_the_rows_again_fade_them_too(run, name):
    order, figure = (
        ("fold", "log_loss")
        if name == "cross_validate"
        else ("kind, feature, category, class_label", "value")
    )
    assert_close(*(column(run.rows(f"{model}_{name}", order), figure) for model in ("faded", "plain")))


def test_refusals(run):
    assert "half_life needs batch" in run.error("no_batch")
    assert "a date, a timestamp or a number" in run.error("text_batch")


def test_a_stray_batch_is_named_and_a_whole_new_one_is_not(run):
    for name in ("one_stray", "three_strays", "stray_load"):
        assert "the batch '2052-03-01'" in run.error(name).partition("sqlbayes:")[2]
    run.built("new_season")


def test_a_stray_batch_leaves_an_incremental_model_as_it_was(run):
    project, before = run.project, run.rows("growing", "all")
    stray = project.load("stray", FUTURE[:1])
    project.model("growing", macro("fit", stray, "y", **SMALL, batch="on", half_life=30), **BY_BATCH)
    assert "the batch '2052-03-01'" in project.dbt("run", "--select", "growing").error("growing")
    assert project.rows("growing", "all") == before
