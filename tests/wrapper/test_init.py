from __future__ import annotations

import re
import shlex
from pathlib import Path

import pytest
from support.loans import loans
from support.project import Project, Run, macro, ref

from .helpers import ODD_NAME, as_installed, customers, sqlbayes, succeeded


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("init")


@pytest.fixture(scope="module")
def project(folder: Path) -> Project:
    project = Project(folder)
    rows = customers()
    # What spending means depends on the visits, so that boosting has something to gain over Naive Bayes.
    for row in rows:
        row["visits"] %= 2
        row["spend"] = 10 if (row["churned"] == "Yes") == (row["visits"] == 1) else 40
    project.load("customers", [row | {"joined": None} for row in rows[:12]] + rows[12:])
    succeeded(
        as_installed(
            folder,
            "init",
            "customers",
            "--label",
            "churned",
            "--name",
            "churn",
            "--ignore",
            "joined,fee",
            "--key",
            "ID",
            "--time",
            "Joined",
        )
    )
    return project


@pytest.fixture(scope="module")
def run(project: Project) -> Run:
    return project.dbt("build", "--warn-error", "--select", "+churn_metrics", "+churn_predictions").check()


def test_the_written_models_build_and_pass_their_tests(project: Project, run: Run) -> None:
    (metrics,) = run.rows("churn_metrics")
    assert metrics["log_loss"] < metrics["baseline_log_loss"]
    assert run["churn_model_was_promoted"].status == "pass"
    assert [row["model_version"] for row in run.rows("churn_predictions")] == [1] * 400
    counted = {row["feature"] for row in run.rows("churn_statistics")}
    assert counted == {None, ODD_NAME, "spend", "visits", "ticket", "ticket:missing"}
    assert not project.query("select * from information_schema.tables where table_name like 'sqlbayes%'")


def test_the_default_is_boost_with_the_given_key(project: Project, folder: Path) -> None:
    written = folder / "models" / "churn"
    call = "sqlbayes.boost(\n    ref('churn_statistics'),\n    ref('churn_training'),\n)"
    assert call in (written / "churn_model.sql").read_text()
    for option in ("bins=64,", "missing='category',", "text_options={'unit': 'auto'},", "time='joined',"):
        assert option in (written / "churn_statistics.sql").read_text()
    assert "key=[\n        'id',\n    ]," in (written / "churn_statistics.sql").read_text()


def test_the_latest_rows_are_held_out(run: Run) -> None:
    training, holdout = run.rows("churn_training"), run.rows("churn_holdout")
    assert {row["joined"] for row in holdout} == {"2024-11-15", "2024-12-15"}
    assert len(training) + len(holdout) == 400


def test_the_report_on_the_built_model_has_words_by_points(run: Run, folder: Path) -> None:
    succeeded(sqlbayes(folder, "report", "--profile", "shop", "--name", "churn_model"))
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "an additive model fitted by boosting" in page
    assert "no held-out figures" in page
    assert "<span>refund <small>+" in page


def test_a_failed_training_costs_no_predictions(project: Project, run: Run, folder: Path) -> None:
    written = (folder / "models" / "churn" / "churn_tests.yml").read_text()
    _, score, train, _, _ = map(shlex.split, re.findall(r"^#   dbt (.*)", written, re.MULTILINE))
    assert "var('churn_max_shift', 0.25)" in (folder / "models" / "churn" / "churn_registry.sql").read_text()
    project.query("update customers set churned = null")
    training = project.dbt(*train)
    assert (training.returncode, training["churn_registry"].status) == (1, "skipped")
    assert "churn_predictions" not in training.nodes
    assert len(project.dbt(*score).check().rows("churn_predictions")) == 400


def test_nothing_is_overwritten(project: Project, folder: Path) -> None:
    before = {path: path.read_bytes() for path in folder.glob("models/churn/*")}
    result = sqlbayes(folder, "init", "customers", "--label", "country", "--name", "churn")
    assert result.returncode == 2
    assert "init overwrites nothing" in result.stderr
    assert {path: path.read_bytes() for path in folder.glob("models/churn/*")} == before


def test_outside_a_project(tmp_path: Path) -> None:
    result = sqlbayes(tmp_path, "init", "customers", "--label", "churned")
    assert result.returncode == 2
    assert "--project-dir" in result.stderr


def test_the_written_model_keeps_the_limits_of_a_scorecard(tmp_path: Path) -> None:
    project = Project(tmp_path)
    project.load("loans", loans(0, 600)[["bad", "debt", "purpose", "noise"]])
    limits = "--pairs 0 --max-features 1 --max-bands 3 --positive-class true --increasing Debt"
    succeeded(sqlbayes(tmp_path, "init", "loans", "--label", "bad", *limits.split()))
    project.model("card", macro("points_table", ref("bad_model"), True))
    rows = project.dbt("run", "--select", "+card").rows("card", "lower nulls first")
    assert {row["feature"] for row in rows} == {"(base)", "debt"}
    points = [row["points"] for row in rows if (row["lower"], row["upper"]) != (None, None)]
    assert 2 <= len(points) <= 3
    assert points == sorted(points)
