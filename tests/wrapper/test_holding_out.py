"""The figures of `train`, `init` and the estimator are those of fresh rows, or are missing."""

import json
import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sqlbayes import NaiveBayes, NaiveBayesClassifier, UsageError
from sqlbayes.findings import remarks
from support.project import Project

from .helpers import sqlbayes, succeeded
from .populations import drawn, noise, reviews, sales, snapshots, visits


@pytest.fixture
def chance():
    return np.random.default_rng(0)


@pytest.fixture
def model(tmp_path):
    return NaiveBayes(tmp_path / "model.duckdb")


def warned(summary, words):
    return [warning for warning in summary["warnings"] if words in warning]


def kinds(summary):
    return {column["name"]: column["kind"] for column in summary["columns"]}


def page(model, folder):
    model.report(folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


def test_oversampled_noise_is_no_better_than_guessing(model, chance, tmp_path):
    rows = noise(chance, 1500, share=0.125)
    rare = rows[rows.y == "yes"]
    summary = model.fit(pd.concat([rows, *[rare] * 6]), "y", method="tune").summary
    # About 37 and 260 independent rows give a standard error of 0.05.
    assert summary["held_out"]["roc_auc"] == pytest.approx(0.5, abs=0.12)
    assert summary["split"]["copies"] == 6 * len(rare)
    assert warned(summary, f"Rows repeat: {6 * len(rare):,} of")
    assert warned(summary, "no better on held-out rows than guessing")
    assert not warned(summary, "gives the label away")
    assert "with copies of a row kept together" in page(model, tmp_path)


def test_repeated_reviews_report_what_unseen_ones_give(model, chance):
    summary = model.fit(pd.concat([reviews(chance, 1000)] * 2), "y", method="tune").summary
    fresh = model.evaluate(reviews(chance, 2000))
    assert summary["held_out"]["log_loss"] == pytest.approx(fresh["log_loss"], abs=0.06)
    assert fresh["log_loss"] < fresh["baseline_log_loss"]


@pytest.mark.parametrize("given", [{}, {"key": "WHO"}, {"ignore": "who"}])
def test_visits_report_what_new_customers_give(model, chance, given):
    summary = model.fit(visits(chance, 700, 4), "y", method="plain", **given).summary
    fresh = model.evaluate(visits(chance, 3000, 1).drop(columns="who"))
    # 140 customers give a standard error of 0.04.
    assert summary["held_out"]["accuracy"] == pytest.approx(fresh["accuracy"], abs=0.1)
    assert (summary["key"], summary["split"]["by"], kinds(summary)["who"]) == (["who"], "key", None)
    assert bool(warned(summary, "'who' is taken as the key")) == ("key" not in given)


def test_a_key_that_is_named_under_a_kind_is_a_feature_too(model, chance):
    summary = model.fit(sales(chance, 1000), "y", method="plain", key="product_id", categorical="product_id")
    assert kinds(summary.summary)["product_id"] == "categorical"
    assert warned(summary.summary, "than guessing")


def test_a_product_stays_a_category_with_a_note(model, chance):
    summary = model.fit(sales(chance, 2000).assign(split="old"), "y", method="plain").summary
    assert (summary["key"], kinds(summary)["product_id"]) == ([], "categorical")
    (note,) = summary["warnings"]
    assert "'product_id' recurs" in note
    assert "`key`" in note


def test_the_estimator_takes_groups_or_finds_them(chance, caplog):
    rows, fresh = visits(chance, 700, 4), visits(chance, 2000, 1)
    features = list("abcdef")
    estimator = NaiveBayesClassifier(method="tune")
    given = make_pipeline(clone(estimator)).fit(
        rows[features], rows.y, naivebayesclassifier__groups=list(rows.who)
    )
    assert (list(given[0].kinds_), given[0].key_, caplog.text) == (features, None, "")
    found = clone(estimator).fit(rows[[*features, "who"]], rows.y)
    assert (found.key_, found.kinds_["who"]) == ("who", None)
    assert "`groups`" in caplog.text
    assert log_loss(fresh.y, pickle.loads(pickle.dumps(given)).predict_proba(fresh[features])) < np.log(2)
    assert log_loss(fresh.y, found.predict_proba(fresh[[*features, "who"]])) < np.log(2)


@pytest.mark.parametrize(
    ("groups", "words"), [([1, 2], "inconsistent"), ([1, 2, None, 3], "groups contains")]
)
def test_bad_groups(groups, words):
    with pytest.raises(ValueError, match=words):
        NaiveBayesClassifier().fit([[1], [2], [3], [4]], [0, 1, 0, 1], groups=groups)


def test_a_class_of_four_rows_has_no_figures(model, chance, tmp_path):
    noise(chance, 300).assign(y=["yes"] * 4 + ["no"] * 296).to_csv(tmp_path / "rows.csv", index=False)
    command = ["train", "rows.csv", "--label", "y", "--no-tune", "--db", model.db]
    text = succeeded(sqlbayes(tmp_path, *command)).stderr
    assert "The class 'yes' is too small to measure" in text
    (accuracy,) = (line for line in text.splitlines() if line.startswith("Accuracy"))
    assert accuracy.split(None, 1)[1].strip() == "unknown: too few held-out rows of 'yes'"
    drawn = page(model, tmp_path)
    assert drawn.count("Unknown: too few held-out rows") == 6
    assert "Confusion matrix" not in drawn


def test_one_small_class_of_three_takes_only_the_means_over_classes(model, chance):
    rows = noise(chance, 400)
    rows["y"] = ["maybe"] * 4 + list(drawn(chance, 2 * rows.a[4:]))
    summary = model.fit(rows, "y", method="plain").summary
    missing = {name for name, value in summary["held_out"].items() if value is None}
    assert missing == set(summary["unmeasured"]) == {"balanced_accuracy", "macro_f1", "roc_auc"}
    assert warned(summary, "The class 'maybe' is too small")


def test_a_leak_in_two_columns_is_named(model, chance):
    rows = noise(chance, 600).assign(lost=chance.integers(0, 2, 600), broken=chance.integers(0, 2, 600))
    rows["y"] = np.select([rows.lost > 0, rows.broken > 0], ["refund", "repair"], "none")
    (warning,) = warned(model.fit(rows, "y", method="plain").summary, "nearly perfect")
    assert "The strongest are 'lost', 'broken'." in warning


@pytest.mark.parametrize(
    ("auc", "units", "warns"),
    [(0.518, 1000, True), (0.518, 25_000, False), (0.62, 30, True), (0.62, 300, False)],
)
def test_the_warning_of_guessing_counts_independent_rows(auc, units, warns):
    metrics = {"log_loss": 0.692, "baseline_log_loss": 0.693, "accuracy": 0.503, "baseline_accuracy": 0.5}
    classes = [{"class_label": label, "holdout": 25_000, "holdout_units": units} for label in "ab"]
    summary = {
        "columns": [],
        "classes": [],
        "unlabelled": 0,
        "split": {"classes": classes, "copies": 0, "undated": 0},
        "held_out": {"metrics": metrics | {"roc_auc": auc}},
    }
    assert any("than guessing" in warning for warning in remarks.on_training(summary)) == warns
    metrics = summary["held_out"]["metrics"]
    for excess in (-0.01, 0.01):
        metrics["log_loss"] = metrics["baseline_log_loss"] + excess
        is_excused = any("too few to tell" in warning for warning in remarks.on_training(summary))
        assert is_excused == (warns and excess < 0)


def test_train_holds_out_the_latest_rows_of_a_file_after_a_gap(model, chance, tmp_path):
    rows = snapshots(chance)
    rows.assign(as_of=[f"{day:%d/%m/%Y}" for day in rows.as_of]).to_csv(tmp_path / "rows.csv", index=False)
    command = "train rows.csv --label y --tune --key household_id --time as_of --horizon 30 --json --db"
    summary = json.loads(succeeded(sqlbayes(tmp_path, *command.split(), model.db)).stdout)
    # Five of the 26 labelled weeks are held out, and the four before them reach into those.
    sides = [sum(each[side] for each in summary["split"]["classes"]) for side in ("train", "gap", "holdout")]
    assert sides == [17 * 150, 4 * 150, 5 * 150]
    assert "from 2024-05-27" in summary["split"]["description"]
    assert kinds(summary) == {"household_id": None, "as_of": None, "spend": "binned", "trips": "binned"}
    fresh = model.evaluate(snapshots(chance, 600)[["spend", "trips", "y"]])
    assert summary["held_out"]["log_loss"] == pytest.approx(fresh["log_loss"], abs=0.05)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"horizon": 30}, "`horizon` needs `time`"),
        ({"key": "y"}, "cannot be `key`"),
        ({"key": "woh"}, "'woh'"),
    ],
)
def test_a_mistake_is_named(model, chance, given, words):
    with pytest.raises(UsageError, match=words):
        model.fit(visits(chance, 30, 2), "y", **given)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """What `init` printed for three tables, and the build of what it wrote, with metrics on fresh rows."""
    folder, chance = tmp_path_factory.mktemp("projects"), np.random.default_rng(0)
    project = Project(folder)

    def flights(count):
        rows = noise(chance, count)
        twins = {name: rows.a + rows[name] / 9 for name in "bcd"}
        return rows.assign(**twins, flight_id=np.arange(count), y=drawn(chance, rows.a))

    tables = {
        "weeks": (snapshots(chance), snapshots(chance, 600), "--key household_id --time as_of --horizon 30"),
        "flights": (flights(3000), flights(3000), "--key flight_id"),
        "people": (visits(chance, 700, 4).assign(split="old"), visits(chance, 3000, 1), ""),
    }
    printed = {}
    for name, (rows, fresh, flags) in tables.items():
        project.load(f"{name}_rows", pa.Table.from_pandas(rows))
        source = project.load(f"{name}_fresh", pa.Table.from_pandas(fresh))
        command = f"init {name}_rows --label y --name {name} --tune --json {flags}"
        printed[name] = json.loads(succeeded(sqlbayes(folder, *command.split())).stdout)
        project.model(f"{name}_later", f"{{{{ sqlbayes.evaluate(ref('{name}_model'), {source}) }}}}")
    return printed, project.dbt(
        "run", "--select", *(f"+{name}_metrics {name}_later" for name in tables)
    ).check()


@pytest.mark.parametrize("name", ["weeks", "flights", "people"])
def test_init_stores_the_figure_of_fresh_rows(built, name):
    _, run = built
    (stored,), (fresh,) = run.rows(f"{name}_metrics"), run.rows(f"{name}_later")
    assert stored["log_loss"] == pytest.approx(fresh["log_loss"], abs=0.06)
    assert fresh["log_loss"] < fresh["baseline_log_loss"]


def test_init_leaves_a_gap_and_makes_no_feature_of_who_or_when(built):
    printed, run = built
    sides = pd.Series([row["split"] for row in run.rows("weeks_split")]).value_counts() / 150
    assert sides.to_dict() == {"train": 17, "gap": 4, "holdout": 5, "unlabelled": 4}
    assert {row["feature"] for row in run.rows("weeks_statistics")} == {None, "spend", "trips"}
    assert "600 rows before them" in printed["weeks"]["split"]["description"]


def test_init_finds_the_key_and_keeps_a_column_named_split(built):
    printed, run = built
    assert warned(printed["people"], "'who' is taken as the key")
    training, holdout = run.rows("people_training"), run.rows("people_holdout")
    assert not {row["who"] for row in training} & {row["who"] for row in holdout}
    assert {row["split"] for row in holdout} == {"old"}
