"""Slices, one class's metrics, lift, quantile calibration and impact, beside scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy import special, stats
from sklearn import calibration, metrics
from support import oracle
from support.cases import assert_close, column
from support.project import macro
from support.tables import customers

# Few distinct rows, so that scores tie. The south has no "c".
KINDS = {"categorical": ["plan", "shop"], "sample_weight": "w"}
TRAIN = customers(1, 400)
ROWS = [row for row in customers(2, 500) if row["w"] and (row["y"], row["region"]) != ("c", "south")]
Y, W = np.array(column(ROWS, "y")), np.array(column(ROWS, "w"))
P = oracle.fit(TRAIN, "y", **KINDS).probabilities(ROWS)
RICH = {"categorical": "plan", "gaussian": "age", "text": "note", "sample_weight": "w", "group_by": "tier"}


@pytest.fixture(scope="module")
def run(project):
    train, rows = project.load("train", TRAIN), project.load("rows", ROWS)
    model = project.model("model", macro("fit", train, "y", **KINDS))
    deciding = {"positive_class": "c", "threshold": 0.3}
    project.model("sliced", macro("evaluate", model, rows, by="region", **deciding))
    project.model("report", macro("class_report", model, rows, **deciding))
    project.model("confusion", macro("confusion_matrix", model, rows, costs={"a": {"b": 4, "c": 4}}))
    project.model("lift", macro("lift_table", model, rows, "c", groups=7))
    project.model("calibration", macro("calibration_curve", model, rows, "c", bins=6, strategy="quantile"))
    rich = project.model("rich", macro("fit", train, "y", **RICH))
    project.model("impacts", macro("feature_importance", rich, rows))
    project.model("both", macro("evaluate", rich, rows, by=["tier", "day"]))
    return project.dbt("run")


def test_each_slice_has_the_metrics_of_its_rows(run):
    assert len(run.rows("sliced")) == 3
    for found in run.rows("sliced"):
        own = np.array([row["region"] == found["region"] for row in ROWS])
        y, p, w = Y[own], P[own], W[own]
        predicted = np.where(p[:, 2] >= 0.3, "c", np.where(p[:, 0] >= p[:, 1], "a", "b"))
        scores = metrics.precision_recall_fscore_support(
            y == "c", predicted == "c", average="binary", sample_weight=w, zero_division=np.nan
        )
        expected = dict(zip(("precision", "recall", "f1"), scores, strict=False)) | {
            "average_precision": None,
            "ks": None,
        }
        expected["accuracy"] = metrics.accuracy_score(y, predicted, sample_weight=w)
        expected["log_loss"] = metrics.log_loss(y, p, sample_weight=w, labels=list("abc"))
        if "c" in y:
            expected["average_precision"] = metrics.average_precision_score(
                y == "c", p[:, 2], sample_weight=w
            )
            expected["ks"] = stats.ks_2samp(
                *(np.repeat(p[side, 2], w[side]) for side in (y == "c", y != "c"))
            ).statistic
        assert_close([found[name] for name in expected], list(expected.values()))


def test_slices_combine_with_segments(run):
    assert sorted((row["tier"], row["day"]) for row in run.rows("both")) == sorted(
        {(row["tier"], row["day"]) for row in ROWS}
    )


def test_thresholds_and_costs_decide_as_in_predict(run):
    (report,) = (row for row in run.rows("report") if row["class_label"] == "c")
    assert_close(report["recall"], metrics.recall_score(Y == "c", P[:, 2] >= 0.3, sample_weight=W))
    cheapest = np.array(list("abc"))[(P @ [[0, 4, 4], [1, 0, 1], [1, 1, 0]]).argmin(axis=1)]
    for cell in run.rows("confusion"):
        assert (
            cell["row_count"] == W[(cell["actual_class"] == Y) & (cheapest == cell["predicted_class"])].sum()
        )


def test_lift_keeps_tied_scores_together(run):
    p, hits = np.repeat(P[:, 2], W), np.repeat(Y == "c", W)
    groups = (stats.rankdata(-p, "min") - 1) * 7 // len(p) + 1
    expected = [
        [
            g,
            own.sum(),
            hits[own].sum(),
            hits[own].mean(),
            hits[own].mean() / hits.mean(),
            hits[groups <= g].sum() / hits.sum(),
            p[own].min(),
        ]
        for g in np.unique(groups)
        for own in [groups == g]
    ]
    assert_close([list(row.values()) for row in run.rows("lift", "score_group")], expected)


def test_quantile_calibration(run):
    expected = calibration.calibration_curve(
        np.repeat(Y == "c", W), np.repeat(P[:, 2], W), n_bins=6, strategy="quantile"
    )
    assert_close(
        [column(run.rows("calibration", "bin"), name) for name in ("observed_rate", "predicted_rate")],
        expected,
    )


def test_impact_is_the_rise_in_log_loss_with_a_features_points_averaged(run):
    segments = oracle.fit(TRAIN, "y", **RICH)
    assert len(run.rows("impacts")) == 6
    for found in run.rows("impacts"):
        rows = [row for row in ROWS if row["tier"] == found["tier"]]
        model, w = segments.of(rows[0]), column(rows, "w")
        scores, points = model.log_scores(rows), model.points(rows)[found["feature"]]
        before, after = (
            metrics.log_loss(column(rows, "y"), special.softmax(each, axis=1), sample_weight=w)
            for each in (scores, scores - points + np.average(points, axis=0, weights=w))
        )
        assert_close(found["impact"], after - before)
