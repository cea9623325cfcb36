"""Incremental training equals one full build: after new days, re-runs, corrections and forgetting."""

import datetime
import random

import numpy as np
import pytest
from support import oracle
from support.cases import assert_predictions, column
from support.oracle.likelihoods import numbers
from support.project import macro
from support.tables import FEATURES, customers, table

SCORE = customers(22, 60)
OPTIONS = FEATURES | {
    "batch": "day",
    "sample_weight": "w",
    "group_by": "region",
    "variance": "sample",
    "text_options": {"min_count": 40},
}
REPLACE_BATCHES = {
    "materialized": "incremental",
    "incremental_strategy": "delete+insert",
    "unique_key": "batch",
}
MICROBATCH = {
    "materialized": "incremental",
    "incremental_strategy": "microbatch",
    "event_time": "batch",
    "batch_size": "day",
    "begin": "2024-01-01",
}
TWO_DAYS = ("--event-time-start", "2024-01-01", "--event-time-end", "2024-01-03")


def day(number):
    return datetime.date(2024, 1, number)


def on_days(rows, *numbers):
    choose = random.Random(1).choice
    return [row | {"day": day(choose(numbers))} for row in rows]


# The correction of day 2 removes a category and a class. Later amounts would move the bin edges.
FIRST = on_days(customers(21, 240), 1, 2, 3)
MISTAKES = on_days([row | {"plan": "typo", "y": "oops", "w": 1} for row in customers(23, 6)], 2)
LATER = on_days([row | {"spend": 500.0} for row in customers(24, 150, classes="abcd")], 4, 5)
RESENT = [row for row in FIRST if row["day"] != day(1)]
TINY = table("x y day", (1, "A", 1), (3, "A", 1), (7, "B", 1), (9, "B", 1))
TINY_LATER = table("x y day", (2, "A", 2), (10**6, "B", 2), (5, "C", 2))
TINY_SCORE = table("x", (2,), (5,), (8,), (10**6,))


def expected(rows):
    """The oracle on `rows`, with the edges of the first build."""
    first = [row for row in FIRST + MISTAKES if row["w"]]
    edges = oracle.quantile_edges(numbers(first, "spend"), np.array(column(first, "w")), 32)
    return oracle.fit(rows, "y", **OPTIONS, bin_edges={"spend": edges})


@pytest.fixture(scope="module")
def steps(project):
    """The tables after each of three runs. The sources hold only what has arrived since the run before."""

    def step(*selection):
        run = project.dbt("run", *TWO_DAYS, *selection)
        tables = {
            name: project.rows(name, "all") for name, node in run.nodes.items() if node.status != "skipped"
        }
        return run, tables

    arrivals, tiny = project.load("arrivals", FIRST + MISTAKES), project.load("tiny", TINY)
    model = project.model("model", macro("fit", arrivals, "y", **OPTIONS), **REPLACE_BATCHES)
    score = project.load("score", SCORE)
    project.model("scores", macro("predict", model, score, keep="row_id", probabilities=True))

    fit_tiny = {"gaussian": "x", "batch": "day"}
    new_rows = (
        f"with new_rows as (select * from {{{{ {tiny} }}}}"
        " {% if is_incremental() %} where day > (select max(batch) from {{ this }}) {% endif %})"
        f" select * from ({macro('fit', 'new_rows', 'y', **fit_tiny)}) as statistics"
    )
    tiny_model = project.model("tiny_model", new_rows, **REPLACE_BATCHES)
    project.model(
        "tiny_scores", macro("predict", tiny_model, project.load("tiny_rows", TINY_SCORE), probabilities=True)
    )
    project.model("appended", new_rows, materialized="incremental", incremental_strategy="append")
    project.model(
        "repeated",
        macro("fit", tiny, "y", **fit_tiny),
        materialized="incremental",
        incremental_strategy="append",
    )
    project.model("changed", macro("fit", tiny, "y", **fit_tiny), **REPLACE_BATCHES)
    ids = project.load("ids", table("x y day", *[(1, y, 1) for y in range(600)]))
    project.model("crowded", macro("fit", ids, "y", **fit_tiny), **REPLACE_BATCHES)
    stamped = f"select *, timestamp '2024-01-01' + to_days(day - 1) as moment from {{{{ {tiny} }}}}"
    for name, config in {"timed": {"event_time": "moment"}, "untimed": {}}.items():
        rows = project.model(f"{name}_rows", stamped, **config)
        project.model(f"by_{name}_rows", macro("fit", rows, "y", gaussian="x", batch="moment"), **MICROBATCH)
    first = step()

    project.load("arrivals", RESENT + LATER)
    project.load("tiny", TINY + TINY_LATER)
    only_day_two = project.load("day_two", TINY_LATER)
    project.model("changed", macro("fit", only_day_two, "y", **fit_tiny, bins=2), **REPLACE_BATCHES)
    project.load("ids", table("x y day", *[(1, y, 2) for y in range(600, 1001)]))
    second = step()

    project.query("delete from arrivals")
    project.query(f"delete from model where batch in ('{day(1)}', '{day(4)}')")
    return {"first": first, "second": second, "third": step("--exclude", "changed", "repeated", "crowded")}


def rows_after(steps, step, name):
    run, tables = steps[step]
    run.built(name)
    return tables[name]


def test_batches_of_a_full_build_add_up(steps):
    assert_predictions(rows_after(steps, "first", "scores"), expected(FIRST + MISTAKES), SCORE)


def test_new_days_a_rerun_and_a_correction_equal_a_full_build(steps):
    assert_predictions(rows_after(steps, "second", "scores"), expected(FIRST + LATER), SCORE)


def test_deleting_batches_forgets_them_even_the_first(steps):
    remaining = [row for row in FIRST + LATER if row["day"] not in (day(1), day(4))]
    assert_predictions(rows_after(steps, "third", "scores"), expected(remaining), SCORE)


def test_every_batch_carries_the_settings_and_the_first_edges(steps):
    def edges(rows, number):
        return sorted(row["value"] for row in rows if row["kind"] == "edge" and row["batch"] == day(number))

    rows = rows_after(steps, "second", "model")
    assert sorted(row["batch"] for row in rows if row["kind"] == "settings") == [day(n) for n in range(1, 6)]
    assert edges(rows, 5) == edges(rows_after(steps, "first", "model"), 1) != []


def test_an_outlier_and_a_new_class_equal_a_full_build(steps):
    model = oracle.fit(TINY + TINY_LATER, "y", gaussian="x")
    assert_predictions(rows_after(steps, "second", "tiny_scores"), model, TINY_SCORE)


def test_appending_new_batches_equals_replacing_them(steps):
    assert rows_after(steps, "second", "appended") == rows_after(steps, "second", "tiny_model")


@pytest.mark.parametrize("name", ["tiny_model", "appended"])
def test_a_run_with_nothing_new_changes_nothing(steps, name):
    assert rows_after(steps, "third", name) == rows_after(steps, "second", name)


@pytest.mark.parametrize(
    ("name", "words"), [("changed", "settings"), ("repeated", "batch"), ("crowded", "1,000")]
)
def test_a_refused_run_leaves_the_model_whole(steps, name, words):
    run, tables = steps["second"]
    assert words in run.error(name).partition("sqlbayes:")[2]
    assert tables[name] == rows_after(steps, "first", name)


def test_microbatches_replace_their_own_days(steps):
    def counts(name):
        rows = rows_after(steps, "second", name)
        return [(row["kind"], row["class_label"], row["n"], row["mean"]) for row in rows if row["n"]]

    assert sorted(counts("by_timed_rows")) == sorted(counts("tiny_model"))


def test_a_microbatch_never_repeats_another_day(steps):
    run, tables = steps["first"]
    assert "is already in the model" in run.output
    assert run["by_untimed_rows"].status != "success"
    assert [row["n"] for row in tables["by_untimed_rows"] if row["kind"] == "class"] == [2, 2]
