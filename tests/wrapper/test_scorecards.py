"""One small, constrained model: trained, read, overridden, scored, exported and reported."""

import json
import re
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
from markupsafe import escape
from sqlbayes import NaiveBayes, NaiveBayesClassifier, SqlbayesError, UsageError, report
from sqlbayes.operations import training
from sqlbayes.running import failures
from support.loans import by_hand, loans

from .helpers import ODD_VALUE, cells, query, read_csv, sqlbayes, succeeded

SCALE = {"score": 600, "odds": 50, "double": 20}
RULES = [
    {"feature": "purpose", "value": "a", "points": 0.25, "note": ODD_VALUE},
    {"feature": "debt", "from": 75, "points": 2},
]
TRAINING = loans(0, 1200)[["bad", "debt", "purpose", "noise", "region"]]
NEW = loans(1, 60)[["row_id", "debt", "purpose"]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("scorecards")


@pytest.fixture(scope="module")
def summary(folder):
    """The points are for the commoner class, which no default would choose."""
    TRAINING.to_csv(folder / "loans.csv", index=False)
    limits = "--pairs 0 --max-features 2 --max-bands 3 --positive-class false --decreasing Debt"
    arguments = f"train loans.csv --label bad --bin-edges debt=10,25,50,75,90 --json {limits}"
    return json.loads(succeeded(sqlbayes(folder, *arguments.split())).stdout)


@pytest.fixture(scope="module")
def overriding(folder, summary):
    arguments = ["override", "-", "--positive-class", "false", "--into", "signed"]
    return succeeded(sqlbayes(folder, *arguments, input=json.dumps(RULES)))


@pytest.fixture(scope="module")
def models(folder, overriding):
    return {name: NaiveBayes(folder / "sqlbayes.duckdb", name) for name in ("model", "signed")}


@pytest.fixture(scope="module")
def table(models):
    return models["signed"].points_table(False)


@pytest.fixture(scope="module")
def predicted(models):
    """NEW has only the chosen columns."""
    return {name: model.predict(NEW, positive_class=False, scale=SCALE) for name, model in models.items()}


def test_train_says_which_columns_it_chose(summary):
    kinds = {column["name"]: column["kind"] for column in summary["columns"]}
    assert kinds == {"debt": "binned", "purpose": "categorical", "noise": None, "region": None}
    assert (summary["boosted"], summary["pairs"]) == (True, [])


def test_the_listed_points_keep_the_limits_and_add_up_to_the_score(folder, predicted):
    arguments = ["points", "--positive-class", "false", "--scale", "score=600,odds=50,double=20"]
    lines = [
        line | {"points": float(line["points"])}
        for line in read_csv(succeeded(sqlbayes(folder, *arguments)).stdout)
    ]
    debt = [line["points"] for line in lines if line["feature"] == "debt" and line["band"] != "(missing)"]
    assert len(debt) in (2, 3)
    # A scale counts against its class.
    assert debt == sorted(debt)
    totals = [by_hand(lines, row) for row in NEW.to_dict("records")]
    assert list(predicted["model"]["score"]) == pytest.approx(totals, abs=1e-9)


def test_an_override_changes_its_rows_and_says_which_order_it_broke(overriding, table, predicted):
    assert "'debt' is no longer decreasing" in overriding.stderr
    points = table.set_index(["feature", "band"])["points"]
    assert [points["purpose", "a"], points["debt", "75 or more"]] == pytest.approx([0.25, 2], abs=1e-9)
    is_changed = (predicted["signed"]["log_odds"] - predicted["model"]["log_odds"]).abs() > 1e-9
    assert list(is_changed) == list((NEW["purpose"] == "a") | (NEW["debt"] >= 75))


@pytest.mark.parametrize(("name", "dialect"), [("model", "duckdb"), ("signed", "sqlite")])
def test_the_export_gives_the_answers_of_predict(models, predicted, name, dialect):
    exported = models[name].export(dialect, keep="row_id", positive_class=False, scale=SCALE)
    if dialect == "duckdb":
        with duckdb.connect() as connection:
            found = connection.register("new_rows", NEW).execute(exported).df()
    else:
        with closing(sqlite3.connect(":memory:")) as connection:
            NEW.to_sql("new_rows", connection)
            found = pd.read_sql(exported, connection)
    found, names = found.sort_values("row_id"), ["probability", "positive_probability", "log_odds", "score"]
    assert list(found["predicted_class"]) == list(predicted[name]["predicted_class"])
    assert found[names].to_numpy() == pytest.approx(predicted[name][names].to_numpy(), abs=1e-9)


def test_a_bad_rule_stores_nothing(folder, models):
    with pytest.raises(SqlbayesError, match="nearest edges are 25 and 50"):
        models["model"].override(False, [{"feature": "debt", "from": 30, "points": 0}], into="other")
    assert query(folder / "sqlbayes.duckdb", "from duckdb_tables() where table_name like 'other%'") == []


@pytest.fixture(scope="module")
def reported(folder, models):
    """The page of the overridden model, and the figures that it was drawn from."""
    outlines, render = [], report.render

    def recording(name, outline, periods):
        outlines.append(outline)
        return render(name, outline, periods)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(report, "render", recording)
        models["signed"].report(folder / "page.html")
    return (folder / "page.html").read_text(encoding="utf-8"), outlines[0]


def test_the_report_has_every_band_with_its_rows_and_its_rate(reported, table):
    lines = [line for line in cells(reported[0], "<h2>Points table") if "<span>" in line[0]]
    shown = [(re.findall("<span>(.*?)</span>", line[0]), *line[1:4]) for line in lines]
    assert sorted(band for bands, *_ in shown for band in bands) == sorted(table["band"][1:])
    purposes = [line for line in shown if len(line[0][0]) == 1]
    assert len(purposes) <= 4
    for bands, count, rate, points in purposes:
        own = TRAINING[TRAINING["purpose"].isin(bands)]
        assert (count, rate) == (str(len(own)), f"{1 - own['bad'].mean():.1%}")
        listed = table[table["band"].isin(bands)]["points"]
        assert {f"{each:+.3f}".replace("-", "\N{MINUS SIGN}") for each in listed} == {points}


def test_the_charts_have_the_points_of_the_table(reported, table):
    drawn = reported[1]["segments"][0]["points"]["cells"]
    found = {cell["category"]: cell["points"] for cell in drawn if cell["feature"] == "purpose"}
    listed = dict(table[table["feature"] == "purpose"][["band", "points"]].to_numpy())
    assert len(found) >= 10
    assert found == pytest.approx({band: listed[band] for band in found}, abs=1e-9)


def test_the_report_lists_the_constraints_and_the_overrides(reported):
    page, _ = reported
    assert cells(page, "<h2>Overrides") == [
        ["1", "purpose", "a", "+0.250", "False", escape(ODD_VALUE)],
        ["2", "debt", "75 or more", "+2.000", "False", ""],
    ]
    for present in ("At most 2 features", "At most 3 levels", "Not chosen: noise, region", "no held-out"):
        assert present in page
    for absent in ("never rises", "How well it predicts", "No row was held out", "<script"):
        assert absent not in page


def test_the_estimator_takes_the_limits_and_needs_only_the_chosen_columns():
    estimator = NaiveBayesClassifier(
        pairs=0, max_features=1, max_bands=2, positive_class="bad", increasing=[1], bins=4, holds_out=False
    ).fit(TRAINING[["noise", "debt"]], np.where(TRAINING["bad"], "bad", "good"))
    assert estimator.kinds_ == {"noise": None, "debt": "binned"}
    chances = estimator.predict_proba(pd.DataFrame({"debt": range(0, 100, 5)}))[:, 0].round(12)
    assert len(set(chances)) == 2
    assert list(chances) == sorted(chances)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_features": 3, "tune": True}, "`max_features` is for a boosted model, and the method is tune"),
        ({"pairs": 0, "method": "plain"}, "`pairs` is for a boosted model, and the method is plain"),
        ({"increasing": "debt"}, "`increasing` needs `positive_class`"),
    ],
)
def test_limits_that_cannot_be_kept_are_refused(tmp_path, arguments, message):
    with pytest.raises(UsageError, match=message):
        NaiveBayes(tmp_path / "model.duckdb").fit(TRAINING, "bad", **arguments)


def test_a_scale_needs_its_class(tmp_path):
    with pytest.raises(UsageError, match="`scale` needs `positive_class`"):
        NaiveBayes(tmp_path / "model.duckdb").export("sqlite", scale=SCALE)


def test_data_too_large_to_boost_is_not_tuned_in_breach_of_a_limit(tmp_path, monkeypatch):
    tried = []

    def refuse(job, method, request, boost_limit):
        tried.append(method)
        raise failures.TooLargeToBoost({"limit": "points", "allowed": 10})

    monkeypatch.setattr(training, "_run", refuse)
    with pytest.raises(SqlbayesError, match="Only boost keeps to your limits"):
        NaiveBayes(tmp_path / "model.duckdb").fit(TRAINING, "bad", max_bands=4)
    assert tried == ["boost"]
