"""What `boost` and `tune` keep is good on fresh rows, however the training rows repeat or belong together.

`make quality ARGS=--shapes` runs every shape at sizes up to a million rows.
"""

import re

import numpy as np
import pytest
from support import shapes
from support.cases import assert_close, column
from support.project import macro, ref
from support.shapes import fresh_loss

BOOSTED = [
    *((name, 1000) for name in ("different", "some_twice", "few_often", "oversampled", "three_stores")),
    *((name, 3000) for name in ("many_values", "noisy_values", "values_five_times")),
    ("flags", 20_000),
    ("flags", 300_000),
    ("counts", 20_000),
    ("idle_rows", 1000),
    ("forty_stores", 3000),
    ("by_time", 20_000),
]
TUNED = [(name, 1000) for name in ("noise", "related_flags", "reposted", "visits", "by_time", "four_rows")]
TUNED += [("forty_stores", 20_000)]
LEARNED = [(*case, "boost") for case in BOOSTED] + [(*case, "tune") for case in TUNED]


@pytest.fixture(scope="module")
def run(project):
    for name, size, learner in LEARNED:
        shapes.add_models(project, name, size, (learner,))

    flights = project.load("flights", shapes.flags(np.random.default_rng(5), 6000).reset_index(names="id"))
    training = project.model(
        "training", f"select * from {{{{ {flights} }}}} where {macro('fold', 'id')} <> 0"
    )
    keyed = project.model("keyed", macro("fit", training, "y", auto=True, key="id", categorical=["b", "c"]))
    project.model("keyed_boost", macro("boost", keyed, training))
    project.model("keyed_metrics", macro("evaluate", ref("keyed_boost"), project.source("flags_fresh")))

    stores = project.source("forty_stores_20000_rows")
    spared = project.model("spared", macro("fit", stores, "y", binned=list("abcde"), bins=64, key="store"))
    spared = project.model("spared_tuned", macro("tune", spared, stores))
    project.model("spared_metrics", macro("evaluate", spared, project.source("forty_stores_fresh")))

    visits = project.source("visits_1000_rows")
    automatic = project.model("automatic", macro("fit", visits, "y", auto=True, key="customer"))
    project.model("automatic_features", macro("feature_importance", automatic))
    project.model("own_key", macro("cross_validate", automatic, visits, folds=2))
    project.model("given_key", macro("cross_validate", automatic, visits, "customer", folds=2))
    project.model("no_key", macro("cross_validate", ref("noise_1000_fit"), project.source("noise_1000_rows")))
    project.model("label_as_key", macro("fit", visits, "y", binned="a", key="y"))
    project.model("unknown_time", macro("fit", visits, "y", binned="a", time="when"))

    rows = project.load("alike", shapes.numbers(np.random.default_rng(6), 60).assign(store=1, day=1))
    model = project.model("one_day_fit", macro("fit", rows, "y", binned="a", time="day"))
    project.model("one_day", macro("tune", model, rows))
    seasons = project.load("seasons", shapes.numbers(np.random.default_rng(6), 60).assign(season=range(60)))
    hidden = project.model("hidden_seasons", f"select * from {{{{ {seasons} }}}}", materialized="ephemeral")
    seasonal = project.model("seasonal", macro("fit", seasons, "y", binned="a", time="season"))
    project.model("seen_seasons", macro("cross_validate", seasonal, seasons, folds=2))
    project.model("unseen_seasons", macro("cross_validate", seasonal, hidden, folds=2))
    project.model("one_store", macro("tune", model, rows, key="store"))
    project.model("key_is_class", macro("boost", model, rows, key="y"))
    three = project.load("three", {"a": [1, 2, 3], "y": [0, 1, 1]})
    model = project.model("three_fit", macro("fit", three, "y", categorical="a"))
    project.model("three_boost", macro("boost", model, three))
    return project.dbt("run")


@pytest.mark.parametrize(("name", "size", "learner"), LEARNED)
def test_it_is_no_worse_than_the_priors_or_the_model_it_was_given(run, name, size, learner):
    rivals = [fresh_loss(run, name, size, method) for method in ("priors", "fit")]
    assert fresh_loss(run, name, size, learner) <= min(rivals) * 1.01


@pytest.mark.parametrize(
    ("name", "size"), [case for case in BOOSTED if case[0] in shapes.ORIGINALS], ids=lambda value: str(value)
)
def test_copies_cost_at_most_three_percent(run, name, size):
    original = fresh_loss(run, shapes.ORIGINALS[name], size, "boost")
    assert fresh_loss(run, name, size, "boost") <= 1.03 * original


@pytest.mark.parametrize(("name", "size"), [("flags", 20_000), ("flags", 300_000), ("counts", 20_000)])
def test_flags_are_separate_observations_at_every_size(run, name, size):
    best = np.logaddexp(0, 1.5) - 1.5 / (1 + np.exp(-1.5))
    assert fresh_loss(run, name, size, "boost") < best + 0.005
    assert f"of {name}_{size}_rows are copies" not in run.output


def test_rows_of_zeros_are_learned_from(run):
    assert (
        fresh_loss(run, "idle_rows", 1000, "boost") < 0.6 * fresh_loss(run, "different", 1000, "boost") + 0.03
    )


def test_three_stores_are_enough_to_learn(run):
    assert fresh_loss(run, "three_stores", 1000, "boost") < 1.03 * fresh_loss(run, "different", 1000, "boost")


@pytest.mark.parametrize(("name", "size"), [("forty_stores", 3000), ("by_time", 20_000)])
def test_a_number_that_only_tells_the_store_or_the_day_is_not_learned_by_heart(run, name, size):
    pattern = rf"log loss of {name}_{size}_fit is [\d.]+ when plain, ([\d.]+) when tuned, ([\d.]+) after"
    logged = min(map(float, re.search(pattern, run.output).groups()))
    assert fresh_loss(run, name, size, "boost") == pytest.approx(logged, abs=0.04)
    assert fresh_loss(run, name, size, "boost") < 0.95 * fresh_loss(run, name, size, "priors")


def test_such_a_number_costs_the_tuned_model_under_one_percent(run):
    without = run.rows("spared_metrics")[0]["log_loss"]
    assert fresh_loss(run, "forty_stores", 20_000, "tune") < 1.01 * without


def test_copies_are_counted_in_the_log(run):
    rows = run.project.query("select count(*) - count(distinct t) as copies from some_twice_1000_rows as t")
    assert f"{rows[0]['copies']} rows of some_twice_1000_rows are copies" in run.output


@pytest.mark.parametrize(
    ("name", "learner"), [("oversampled", "boost"), ("reposted", "tune"), ("visits", "tune")]
)
def test_the_logged_loss_is_the_fresh_one(run, name, learner):
    logged = re.search(rf"log loss of {name}_1000_fit is [\d.]+ when plain, ([\d.]+) when tuned", run.output)
    assert float(logged[1]) == pytest.approx(fresh_loss(run, name, 1000, learner), abs=0.04)


def test_the_folds_are_independent_of_the_users(run):
    assert run.rows("keyed_metrics")[0]["log_loss"] < 1.01 * fresh_loss(run, "flags", 20_000, "boost")


def test_auto_makes_no_feature_of_the_key(run):
    assert sorted(column(run.rows("automatic_features"), "feature")) == shapes.NUMBERS


def test_cross_validate_takes_the_models_key(run):
    own, given = (column(run.rows(name, "fold"), "log_loss") for name in ("own_key", "given_key"))
    assert_close(own, given)


def test_cross_validate_reads_a_numbered_time_in_an_ephemeral_model(run):
    seen, unseen = (column(run.rows(name, "fold"), "log_loss") for name in ("seen_seasons", "unseen_seasons"))
    assert_close(unseen, seen)


def test_rows_of_a_single_day_are_dealt_by_their_cells(run):
    run.built("one_day")
    assert "log loss of one_day_fit is" in run.output


def test_too_few_rows_are_not_compared(run):
    run.built("three_boost")
    assert "three_fit has too few independent rows to compare" in run.output
    assert "log loss of three_fit" not in run.output


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("one_store", "the key 'store' has too few values"),
        ("key_is_class", "the key 'y' has too few values"),
        ("no_key", "key must name"),
        ("label_as_key", "the label 'y' cannot be the key"),
        ("unknown_time", "no column 'when'"),
    ],
)
def test_refusal(run, name, words):
    assert words in run.error(name).partition("sqlbayes:")[2]
