"""`boost` follows the oracle's rounds, and every macro reads what it returns."""

import re
from collections import defaultdict

import numpy as np
import pytest
from support.cases import assert_close, by_class, column, in_order, probabilities
from support.oracle import boosting
from support.project import macro, ref
from support.tables import FEATURES, crossed, in_shops

KINDS = {
    "categorical": ["plan", "side"],
    "binned": ["depth", "spend"],
    "gaussian": ["age"],
    "poisson": ["visits"],
    "text": ["note"],
    "bins": 24,
}
CASES = {
    "three": (crossed(201, 700), "row_id", KINDS),
    "two": (crossed(202, 700, [False, True]), "row_id", KINDS | {"sample_weight": "w"}),
    "shops": (
        in_shops(crossed(206, 700), 20),
        "shop",
        KINDS | {"binned": ["depth", "rent"], "sample_weight": "w"},
    ),
}
SCORE = in_shops(crossed(203, 40), 40)
SEGMENTED = FEATURES | {
    "categorical": ["plan", "side"],
    "binned": ["depth"],
    "kernel": ["spend"],
    "text": {"note": {"event_model": "complement"}},
    "bins": 4,
    "group_by": "region",
    "batch": "day",
}


def opposed(rows):
    """In the south the sides are swapped, so only a model of its own can use them."""
    swapped = {"left": "right", "right": "left", None: None}
    return [row | {"side": swapped[row["side"]]} if row["region"] == "south" else row for row in rows]


@pytest.fixture(scope="module")
def run(project):
    score = project.load("score", SCORE)
    for name, (rows, key, options) in CASES.items():
        train = project.load(f"{name}_train", rows)
        model = project.model(f"{name}_model", macro("fit", train, "y", **options))
        boosted = project.model(name, macro("boost", model, train, rounds=4, key=key))
        for shape in ("wide", "narrow"):
            scoring = macro("predict", boosted, score, keep="row_id", probabilities=True, shape=shape)
            project.model(f"{name}_{shape}", scoring)
    three, train = ref("three"), project.source("three_train")
    project.model("again", macro("boost", three, train, rounds=4, key="row_id"))
    project.model("retuned", macro("tune", three, train))
    project.model("tuned", macro("tune", ref("three_model"), train))
    for name in ("scorecard", "feature_importance", "category_probabilities"):
        project.model(name, macro(name, three))
    for name in ("posteriors", "explain"):
        project.model(f"{name}_rows", macro(name, three, score, keep="row_id"))
    project.model("drift", macro("drift", three, score))
    project.model("plain_drift", macro("drift", ref("three_model"), score))

    train = project.load("segmented_train", opposed(crossed(204, 1500)))
    model = project.model("segmented_model", macro("fit", train, "y", **SEGMENTED))
    segmented = project.model("segmented", macro("boost", model, train, rounds=6))
    fresh = opposed(crossed(205, 900))
    fresh = project.load("fresh", fresh + [row | {"region": "new"} for row in fresh])
    project.model("segmented_metrics", macro("evaluate", segmented, fresh))
    project.model("plain_metrics", macro("evaluate", model, fresh))
    return project.dbt("run")


@pytest.mark.parametrize("name", CASES)
def test_the_rounds_are_the_oracles(run, name):
    rows, key, options = CASES[name]
    history = boosting.rounds(rows, SCORE, "y", key, 4, **options)
    best = min(history, key=lambda each: each["doubted"])
    for shape in ("wide", "narrow"):
        found = probabilities(run.rows(f"{name}_{shape}"))
        np.testing.assert_allclose(found, best["probabilities"], rtol=0, atol=1e-6)
    logged = re.findall(rf"round \d of {name}_model: log loss ([\d.]+), held out ([\d.]+)", run.output)
    expected = [[each["fitted"], each["held_out"]] for each in history]
    np.testing.assert_allclose(np.array(logged, dtype=float), expected, rtol=0, atol=6e-6)


def test_the_pair_that_decides_the_label_is_the_strongest_one(run):
    ranked = column(run.rows("feature_importance", "importance desc"), "feature")
    assert next(name for name in ranked if "×" in name) == "side × depth"


@pytest.mark.parametrize(("first", "second"), [("again", "three"), ("retuned", "tuned")])
def test_a_boosted_model_is_learned_from_afresh_and_alike(run, first, second):
    found, expected = (
        run.rows(name, "kind, feature, category, class_label, value") for name in (first, second)
    )
    assert column(found, "settings") == column(expected, "settings")
    assert_close(column(found, "value"), column(expected, "value"))


def holds(label, cell):
    if cell is None or (isinstance(cell, float) and not np.isfinite(cell)):
        return label == "(missing)"
    if interval := re.fullmatch(r"[\[(](\S+), (\S+)\)", label):
        return float(interval[1]) <= cell < float(interval[2])
    return label == cell


def earned(entry, row):
    feature, points = entry["feature"], entry["points"]
    if feature == "(prior)":
        return points
    if entry["first_cell"] is not None:
        first, second = feature.split(" × ")
        return points * (holds(entry["first_cell"], row[first]) and holds(entry["second_cell"], row[second]))
    cell = row[feature]
    if feature == "note":
        return points * (entry["category"] in (cell or "").split())
    if entry["category"] is not None:
        return points * holds(entry["category"], cell)
    if holds("(missing)", cell):
        return 0
    return (
        points + (entry["slope"] or 0) * cell - ((entry["scale"] or 0) * (cell - (entry["center"] or 0))) ** 2
    )


def test_the_scorecard_adds_up_to_the_log_scores(run):
    card = run.rows("scorecard")
    sums = [
        [sum(earned(each, row) for each in card if each["class_label"] == y) for y in "abc"] for row in SCORE
    ]
    assert_close(by_class(run.rows("posteriors_rows"), "log_score", list("abc")), sums)


def test_contributions_add_up_and_name_both_values_of_a_pair(run):
    totals = defaultdict(float)
    for part in run.rows("explain_rows"):
        totals[part["row_id"]] += part["contribution"]
        if part["feature"] == "side × depth":
            row = SCORE[part["row_id"]]
            assert part["feature_value"] == f"{row['side'] or '(missing)'} × {row['depth']}"
    ranked = np.sort(probabilities(in_order(run.rows("three_wide"))))
    assert_close([totals[row["row_id"]] for row in SCORE], np.log(ranked[:, -1] / ranked[:, -2]))


def test_missing_cells_are_not_unseen(run):
    assert set(column(run.rows("three_wide") + run.rows("three_narrow"), "unseen_features")) == {0}


def test_the_statistics_stay(run):
    assert_close(
        column(run.rows("drift", "feature"), "psi"), column(run.rows("plain_drift", "feature"), "psi")
    )
    assert {"plan", "side", "depth", "spend", "note"} == set(
        column(run.rows("category_probabilities"), "feature")
    )


def test_each_segment_learns_its_own_pair_and_a_new_one_gets_the_pooled_model(run):
    boosted, plain = (
        {row["region"]: row["log_loss"] for row in run.rows(name)}
        for name in ("segmented_metrics", "plain_metrics")
    )
    assert all(boosted[region] < 0.8 * plain[region] for region in ("north", "south", None))
    assert boosted["new"] < 1.1 * plain["new"]


def test_no_scratch_table_is_left(run):
    assert run.project.query("from duckdb_tables() where table_name like '%sqlbayes%'") == []
