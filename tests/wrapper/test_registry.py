"""The commands on a registry that a dbt project built, and on a model with cut-offs."""

from __future__ import annotations

import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from sqlbayes import NaiveBayes, UsageError
from sqlbayes.running import store
from support.project import Project, macro

from .helpers import chart_texts, customers, query

ROWS = pd.DataFrame(customers())[["id", "churned", "spend", "visits"]]


@pytest.fixture(scope="module")
def serving():
    """After each run of `project`, the serving version by the wrapper and by the macro."""
    return []


@pytest.fixture(scope="module")
def project(tmp_path_factory, serving):
    """Version 1 is pinned, and version 2 reads a column that version 1 does not."""
    project = Project(tmp_path_factory.mktemp("registry"))
    rows = project.load("examples", ROWS.to_dict("records"))
    for features, pin in (["spend"], None), (["spend", "visits"], None), (["spend", "visits"], 1):
        model = project.model("model", macro("fit", rows, "churned", gaussian=features))
        cut = project.model(
            "cut", macro("with_cutoffs", model, rows, "Yes", min_recall=0.9, max_error=0.45, coverage=0.9)
        )
        promote = macro("promote", cut, rows, tolerance=1, pin=pin)
        registry = project.model(
            "registry", promote, materialized="incremental", incremental_strategy="append"
        )
        project.model("scores", macro("predict", registry, rows, keep="id"))
        project.model("versions", macro("versions", registry))
        project.dbt("run").check()
        by_macro = "select version from versions where status = 'serving'"
        serving.append(
            query(project.warehouse.path, f"select ({store.serving_version('registry')}), ({by_macro})")[0]
        )
    return project


@pytest.fixture
def model(project):
    return NaiveBayes(project.warehouse.path, "registry")


def test_predictions_come_from_the_serving_version(project, model):
    found = model.predict(ROWS[["id", "spend"]], keep="id")
    assert set(found["model_version"]) == {1}
    assert found.to_dict("records") == list(map(pytest.approx, project.rows("scores", "id")))


def test_the_wrapper_and_the_macros_agree_on_the_serving_version(project, serving):
    assert serving == [(1, 1), (2, 2), (1, 1)]


def test_the_export_has_its_cut_offs(project, model):
    names = ["id", "predicted_class", "confident", "set_size"]
    with closing(sqlite3.connect(":memory:")) as connection:
        ROWS.to_sql("new_rows", connection)
        found = pd.read_sql(model.export("sqlite", keep="id"), connection)[names]
    assert found.to_numpy().tolist() == [
        [row[name] for name in names] for row in project.rows("scores", "id")
    ]


def test_training_does_not_replace_it(model):
    with pytest.raises(UsageError, match="is a registry"):
        model.fit(ROWS, "churned")


def test_the_report_shows_the_serving_version_on_given_rows(project, model, tmp_path):
    model.report(tmp_path / "page.html", ROWS)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<h2>Versions" in page
    assert "The points of spend" in chart_texts(page)
    assert "visits" not in page
