"""`points_table` is all that a person needs to score a row, and `override` edits it."""

import json

import numpy as np
import pandas as pd
import pytest
from support.cases import assert_close, column
from support.loans import by_hand, is_in_band, loans
from support.project import macro, ref

APPEND = {"materialized": "incremental", "incremental_strategy": "append"}
SCALE = {"score": 600, "odds": 50, "double": 20}
TRAIN, ROWS = loans(4, 6000), loans(5, 150)
ROWS.loc[:9, "age"], ROWS.loc[10:14, "purpose"] = np.nan, None
STRANGERS = ROWS.assign(purpose=np.where(ROWS.row_id % 9, ROWS.purpose, "new"))
EDGES = {"debt": [20, 40, 60, 80], "age": [10, 25, 40, 60]}
FIT = {"binned": list(EDGES), "bin_edges": EDGES, "categorical": ["purpose", "owner"]}
RULES = [
    {"feature": "purpose", "value": "c", "points": 0, "note": "no longer sold; it's {{ odd }}"},
    {"feature": "debt", "from": 60, "points": -0.4},
    {"feature": "owner", "value": 1, "points": 0.5},
]
REFUSALS = {
    "cut_bin": ({"feature": "debt", "from": 50, "points": 0}, "The nearest edges are 40 and 60."),
    "no_cell": ({"feature": "purpose", "value": "z", "points": 0}, "matches no cell"),
    "empty_range": ({"feature": "debt", "from": 60, "to": 60, "points": 0}, "matches no cell"),
    "skipped": ({"feature": "debt", "value": None, "points": 0}, "missing='category'"),
    "no_feature": ({"feature": "dept", "points": 0}, "Did you mean 'debt'?"),
    "no_points": ({"feature": "debt"}, "needs a 'feature' and 'points'"),
    "misspelt": ({"feature": "debt", "form": 60, "points": 0}, "has no option 'form'"),
}
SCORED = {
    "plain": STRANGERS,
    "segmented": STRANGERS,
    "boosted": ROWS,
    "edited": ROWS,
    "edited_twice": STRANGERS,
}
WEIGHT_SIZES = {"huge_weights": 1e7, "tiny_weights": 1e-13}


def with_fractional_weights(size):
    return TRAIN.assign(w=size * np.random.default_rng(0).random(len(TRAIN)))


@pytest.fixture(scope="module")
def run(project):
    train = project.load("train", TRAIN)
    plain = project.model("plain", macro("fit", train, "bad", **FIT))
    options = {"group_by": "region", "sample_weight": "w", "unseen": "smooth", "missing": "category"}
    segmented = project.model("segmented", macro("fit", train, "bad", **FIT, **options, batch="owner"))
    order = {"positive_class": True, "increasing": "debt", "decreasing": "age"}
    boosted = project.model("boosted", macro("boost", plain, train, rounds=4, **order))
    edited = project.model("edited", macro("override", boosted, True, RULES))
    once = project.model("edited_once", macro("override", segmented, True, RULES))
    project.model("edited_twice", macro("override", once, False, [{"feature": "debt", "points": 0.1}]))
    for name, rows in SCORED.items():
        source = project.load(f"{name}_rows", rows)
        project.model(f"{name}_scaled", macro("points_table", ref(name), True, SCALE))
        project.model(f"{name}_points", macro("points_table", ref(name), True))
        project.model(f"{name}_scores", macro("predict", ref(name), source, positive_class=True, scale=SCALE))

    for name, size in WEIGHT_SIZES.items():
        source = project.load(f"{name}_rows", with_fractional_weights(size))
        fitted = project.model(name, macro("fit", source, "bad", **FIT, sample_weight="w", group_by="region"))
        project.model(f"{name}_points", macro("points_table", fitted, True))

    cut = project.model("cut", macro("with_cutoffs", edited, train, True, min_recall=0.5))
    registry = project.model("registry", macro("promote", cut, train), **APPEND)
    project.model("served_points", macro("points_table", registry, True))
    for name, (rule, _) in REFUSALS.items():
        project.model(name, macro("override", plain, True, [rule]))
    graded = project.model("graded", macro("fit", train, "grade", **FIT))
    project.model("three_classes", macro("points_table", graded, 1))
    curved = project.model("curved", macro("fit", train, "bad", gaussian="age"))
    project.model("formula", macro("points_table", curved, True))
    return project.dbt("run")


def points(run, name):
    table = pd.DataFrame(run.rows(f"{name}_points"))
    return table.set_index(
        [name for name in ("feature", "band", "region") if name in table]
    ).points.sort_index()


@pytest.mark.parametrize("name", SCORED)
def test_a_calculator_gets_the_score(run, name):
    table, scores = run.rows(f"{name}_scaled"), run.rows(f"{name}_scores")
    own = {part: [line for line in table if line.get("region", part) == part] for part in ("north", "south")}
    assert_close(column(scores, "score"), [by_hand(own[row["region"]], row) for row in scores])
    against = np.exp(-np.array(column(scores, "log_odds")))
    assert_close(column(scores, "score"), 600 + 20 * np.log2(against / 50))


@pytest.mark.parametrize("name", ["plain", "segmented"])
def test_counts_and_rates_are_the_training_rows_and_the_average_row_earns_nothing(run, name):
    table = pd.DataFrame(run.rows(f"{name}_points"))
    for line in table.query("feature != '(base)'").to_dict("records"):
        rows = TRAIN[TRAIN.region == line["region"]] if "region" in line else TRAIN.assign(w=1)
        rows = rows[[is_in_band(value, line["band"]) for value in rows[line["feature"]].tolist()]]
        assert line["row_count"] == rows.w.sum()
        rate = np.average(rows.bad, weights=rows.w) if len(rows) else np.nan
        assert line["positive_rate"] == pytest.approx(rate, nan_ok=True)
    totals = (table.points * table.row_count).groupby(table.feature).sum().drop("(base)")
    assert totals.to_numpy() == pytest.approx([0] * 4, abs=1e-8)


@pytest.mark.parametrize("name", WEIGHT_SIZES)
def test_a_band_has_a_rate_exactly_if_it_has_rows_whatever_the_size_of_the_weights(run, name):
    weighted = with_fractional_weights(WEIGHT_SIZES[name])
    for line in pd.DataFrame(run.rows(f"{name}_points")).query("feature != '(base)'").to_dict("records"):
        rows = weighted[weighted.region == line["region"]]
        rows = rows[[is_in_band(value, line["band"]) for value in rows[line["feature"]].tolist()]]
        assert line["row_count"] == pytest.approx(rows.w.sum(), rel=1e-9, abs=0)
        rate = np.average(rows.bad, weights=rows.w) if len(rows) else np.nan
        assert line["positive_rate"] == pytest.approx(rate, nan_ok=True)


def test_bands_are_worded_with_their_edges(run):
    lines = [line for line in run.rows("plain_points") if line["feature"] == "debt"]
    assert [(line["band"], line["lower"], line["upper"]) for line in lines[:2] + lines[-2:]] == [
        ("under 20", None, 20),
        ("20 to under 40", 20, 40),
        ("80 or more", 80, None),
        ("(missing)", None, None),
    ]


def test_an_override_changes_the_rows_that_it_names_and_no_others(run):
    before, after = (pd.DataFrame(run.rows(f"{name}_scores", "row_id")) for name in ("boosted", "edited"))
    is_named = (ROWS.purpose == "c") | (ROWS.debt >= 60) | ROWS.owner
    assert (abs(after.log_odds - before.log_odds) > 1e-12).equals(is_named)
    set_by_hand = {("purpose", "c"): 0, ("debt", "60 or more"): -0.4, ("owner", "true"): 0.5}
    edited = points(run, "edited")
    assert edited[list(set_by_hand)].to_dict() == pytest.approx(set_by_hand)
    others = edited.drop(list(set_by_hand))
    assert_close(others, points(run, "boosted")[others.index])
    assert " × " in "".join(others.index.get_level_values("feature"))


def test_a_later_rule_for_the_other_class_sets_a_whole_feature_in_every_segment(run):
    edited = points(run, "edited_twice")
    assert_close(edited["debt"], [-0.1] * 4)
    assert_close(edited["purpose", "c"], [0, 0])


def test_rules_are_recorded_and_outlive_cutoffs_and_a_registry(run):
    assert_close(points(run, "served"), points(run, "edited"))
    (settings,) = (json.loads(row["settings"]) for row in run.rows("registry") if row["settings"])
    assert column(settings["overrides"], "feature") == ["purpose", "debt", "owner"]
    assert settings["overrides"][0]["note"] == RULES[0]["note"]
    assert (settings["constraints"]["increasing"], settings["constraints"]["decreasing"]) == ([], ["age"])
    assert "'debt' is no longer increasing" in run.output


@pytest.mark.parametrize("name", REFUSALS)
def test_a_rule_that_is_refused(run, name):
    assert REFUSALS[name][1] in run.error(name).partition("sqlbayes:")[2]


def test_points_that_are_no_table_are_refused(run):
    assert "needs two classes" in run.error("three_classes")
    assert "'age' has a formula" in run.error("formula")
