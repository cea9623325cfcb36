"""`boost` keeps to `max_features`, `max_bands`, `increasing` and `decreasing`."""

import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import isotonic_regression
from support.cases import column
from support.loans import KINDS, loans
from support.project import macro, ref

TRAIN, FRESH = loans(1, 15_000), loans(2, 5000)
ORDER = {"positive_class": True, "increasing": ["debt", "noise"], "decreasing": "age"}
CHOSEN = ["debt", "age", "purpose", "owner"]
STEPS = 40
REFUSALS = {
    "category": ({"positive_class": True, "increasing": "purpose"}, "only bins have an order"),
    "unknown": ({"positive_class": True, "decreasing": "dept"}, "Did you mean 'debt'?"),
    "both_ways": ({"positive_class": True, "increasing": "age", "decreasing": "age"}, "under both"),
    "whose": ({"increasing": "debt"}, "needs positive_class"),
    "one_band": ({"max_bands": 1}, "max_bands must be a number from 2"),
    "three_classes": ({"positive_class": 2, "increasing": "debt"}, "need two classes"),
}


def sweeps():
    """Random rows, some with missing cells or a new segment, each at every step of each ordered feature."""
    rows = loans(3, 30).assign(region=["north", "south", "west"] * 10)
    rows.loc[::7, "age"] = np.nan
    steps = np.linspace(-0.1, 1.1, STEPS)
    values = {"debt": 100 * steps, "age": 18 + 60 * steps, "noise": steps}
    return pd.concat(
        rows.assign(**{name: value}, swept=name, step=step)
        for name in values
        for step, value in enumerate(values[name])
    ).reset_index(drop=True)


@pytest.fixture(scope="module")
def run(project):
    train, fresh = project.load("train", TRAIN), project.load("fresh", FRESH)
    counts = project.model("counts", macro("fit", train, "bad", **KINDS))
    few = project.model("few", macro("boost", counts, train, pairs=0, max_features=4, max_bands=4))
    project.model("few_points", macro("points_table", few, True))
    project.model("few_metrics", macro("evaluate", few, fresh))
    bare = project.load("bare", FRESH[CHOSEN])
    project.model("few_scores", macro("predict", few, bare))
    project.model("few_drift", macro("drift", few, bare))

    options = KINDS | {"binned": ["debt", "age", "noise"], "sample_weight": "w"}
    segments = project.model(
        "segments", macro("fit", train, "bad", **options, group_by="region", batch="owner")
    )
    swept = project.load("sweeps", sweeps())
    for name, bands in {"ordered": None, "ordered_bands": 3}.items():
        model = project.model(name, macro("boost", segments, train, rounds=6, max_bands=bands, **ORDER))
        keep = ["row_id", "swept", "step"]
        project.model(f"{name}_sweeps", macro("predict", model, swept, keep=keep, positive_class=True))
        project.model(f"{name}_card", macro("feature_importance", model))

    graded = project.model("graded", macro("fit", train, "grade", **KINDS))
    project.model("grades", macro("boost", graded, train, pairs=0, rounds=4, max_features=2, max_bands=3))
    project.model("grades_card", macro("scorecard", ref("grades")))
    for name, (arguments, _) in REFUSALS.items():
        project.model(name, macro("boost", graded if name == "three_classes" else counts, train, **arguments))

    bent = project.load("bent", TRAIN.assign(bad=TRAIN.noise < abs(TRAIN.age - 35) / 60))
    ages = project.model("ages", macro("fit", bent, "bad", binned="age", bins=12))
    project.model("flattened", macro("boost", ages, bent, positive_class=False, decreasing="age"))
    project.model("flattened_scores", macro("predict", ref("flattened"), bent, positive_class=True))
    project.model("age_bins", macro("points_table", ages, True))
    return project.dbt("run")


def test_the_chosen_features_are_no_copies_and_the_only_ones_read(run):
    assert set(column(run.rows("few_drift"), "feature")) == set(CHOSEN)
    assert set(column(run.rows("few"), "feature")) == {None, *CHOSEN}
    assert len(run.rows("few_scores")) == len(FRESH)
    (metrics,) = run.rows("few_metrics")
    assert metrics["log_loss"] < 0.85 * metrics["baseline_log_loss"]


def test_bands_are_few_and_missing_cells_stay_apart(run):
    table = pd.DataFrame(run.rows("few_points"))
    levels = table[~table.band.str.startswith("(") & (table.feature != "(base)")].groupby("feature").points
    assert levels.nunique().to_dict() == {"debt": 4, "age": 4, "purpose": 4, "owner": 2}
    assert levels.size().to_dict() == {"debt": 4, "age": 4, "purpose": 10, "owner": 2}
    assert table.set_index(["feature", "band"]).row_count["debt", "(missing)"] == TRAIN.debt.isna().sum()


def test_three_classes_share_their_bands(run):
    card = pd.DataFrame(run.rows("grades_card")).query("feature != '(prior)' and category != '(missing)'")
    cells = card.pivot(index=["feature", "category"], columns="class_label", values="points")
    assert cells.reset_index("feature").drop_duplicates().feature.value_counts().to_dict() == {
        "debt": 3,
        "owner": 2,
    }


@pytest.mark.parametrize("name", ["ordered", "ordered_bands"])
def test_the_probability_never_moves_the_wrong_way(run, name):
    assert {"age × debt", "owner × debt"} <= set(column(run.rows(f"{name}_card"), "feature"))
    scores = pd.DataFrame(run.rows(f"{name}_sweeps"))
    lines = scores.pivot(index=["swept", "row_id"], columns="step", values="log_odds").diff(axis=1)
    for feature, sign in {"debt": 1, "noise": 1, "age": -1}.items():
        assert (sign * lines.loc[feature]).min(axis=None) > -1e-12
    assert (lines.loc["debt"].sum(axis=1) > 1).all()


def test_an_order_that_the_data_breaks_comes_near_its_isotonic_regression(run):
    bins = pd.DataFrame(run.rows("age_bins")).query("feature == 'age' and row_count > 0")
    bins = bins.sort_values("lower", na_position="first")
    expected = isotonic_regression(bins.positive_rate, sample_weight=bins.row_count.to_numpy(float))
    fitted = pd.DataFrame(run.rows("flattened_scores")).groupby("age").positive_probability.first()
    assert (np.diff(bins.positive_rate) < -0.03).any()
    # No ordered model has a lower training loss than the regression. Boosting stops a little short of that.
    rate, rows = bins.positive_rate.to_numpy(), bins.row_count.to_numpy(float)
    ours, least = (
        -np.average(rate * np.log(chance) + (1 - rate) * np.log(1 - chance), weights=rows)
        for chance in (fitted[bins.lower.fillna(18)].to_numpy(), expected)
    )
    assert least <= ours < 1.001 * least


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(run, name):
    assert REFUSALS[name][1] in run.error(name).partition("sqlbayes:")[2]
