"""The macros that return values for programs, against scikit-learn on a weighted model."""

import json

import numpy as np
import pyarrow as pa
import pytest
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB
from support.project import Project, macro

CHANCE = np.random.default_rng(0)
Y = CHANCE.random(200) < 0.3
X = CHANCE.normal(size=(200, 2)) + np.c_[Y, -2 * Y]
WEIGHTS = CHANCE.integers(1, 4, 200)
PEER = GaussianNB().fit(X, Y, WEIGHTS)
CHANCES = PEER.predict_proba(X)[:, 1]


@pytest.fixture(scope="module")
def returned(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("figures"))
    rows = project.load("rows", pa.table({"a": X[:, 0], "b": X[:, 1], "w": WEIGHTS, "y": Y}))
    model = project.model("model", macro("fit", rows, "y", gaussian=["a", "b"], sample_weight="w"))
    registry = project.model("registry", macro("promote", model, rows), materialized="incremental")
    calls = {
        "structure": f"describe({registry}, version=1)",
        "table": f"describe_table({rows})",
        "own": f"model_figures({registry}, version=1)",
        "held_out": f"holdout_figures({model}, {rows})",
    }
    for name, call in calls.items():
        project.model(f"{name}_json", f"select {{{{ sqlbayes.literal(tojson(sqlbayes.{call})) }}}} as json")
    project.dbt("compile").check()
    run = project.dbt("run").check()
    return {name: json.loads(run.rows(f"{name}_json")[0]["json"]) for name in calls}


def test_describe(returned):
    assert returned["structure"] == {
        "label": "y",
        "label_family": "boolean",
        "classes": ["false", "true"],
        "features": [{"name": name, "kind": "gaussian", "column": name, "part": None} for name in "ab"],
        "group_by": [],
        "sample_weight": "w",
        "tuned": False,
        "boosted": False,
        "is_registry": True,
        "constraints": None,
        "overrides": [],
    }
    families = {name: (each["family"], each["is_numeric"]) for name, each in returned["table"].items()}
    assert families == {
        "a": ("double", True),
        "b": ("double", True),
        "w": ("integer", True),
        "y": ("boolean", False),
    }


def test_the_regions_are_the_models_predictions(returned):
    own = returned["own"]
    assert own["axes"] == ["b", "a"]
    grid = np.array([[point["y"], point["x"]] for point in own["regions"]])
    assert len(grid) == 80 * 80
    assert [point["probability"] for point in own["regions"]] == pytest.approx(
        PEER.predict_proba(grid).max(axis=1), abs=1e-8
    )


def test_the_held_out_figures(returned):
    figures = returned["held_out"]
    assert figures["metrics"]["log_loss"] == pytest.approx(
        metrics.log_loss(Y, CHANCES, sample_weight=WEIGHTS)
    )
    assert len(figures["cutoffs"][0]["rows"]) > 10
    for row in figures["cutoffs"][0]["rows"]:
        flagged = row["threshold"] <= CHANCES
        assert row["precision"] == pytest.approx(metrics.precision_score(Y, flagged, sample_weight=WEIGHTS))
        assert row["recall"] == pytest.approx(metrics.recall_score(Y, flagged, sample_weight=WEIGHTS))
