"""A registry lives through a week of scheduled runs. The tests are its days, in order."""

from __future__ import annotations

import shutil

import pytest
from support import oracle
from support.cases import assert_close, column
from support.project import Jinja, Project, macro
from support.tables import customers

from .compare import normalised

FIELDS = ("row_id", "y", "plan", "shop")
ROWS, HOLDOUT, WIDER, WIDER_HOLDOUT = (
    [{name: row[name] for name in FIELDS} for row in customers(seed, size, classes)]
    for seed, size, classes in [(1, 600, "ab"), (2, 300, "ab"), (3, 600, "abc"), (4, 300, "abc")]
)
FLIPPED = [row | {"y": "ab"[row["y"] == "a"]} for row in ROWS]
ASKED = HOLDOUT[:8]
APPEND = {"materialized": "incremental", "incremental_strategy": "append"}
NIGHTLY = ("--select", "+scores")
# The worst moment to be killed at: the rows are written, and dbt has yet to finish.
STALL = """{% macro stall() %}{% if execute %}{{ log('stalled', info=true) }}
{% for i in range(100000) %}{% for j in range(100000) %}{% endfor %}{% endfor %}{% endif %}{% endmacro %}"""


class Week:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.max_shift = None
        self.holdout = project.load("holdout", HOLDOUT)
        self.train(ROWS[:200])
        registry = self.configure()
        asked = project.load("asked", ASKED)
        project.model("scores", macro("predict", registry, asked, keep="row_id"))
        project.model("live", macro("predict", registry, asked, keep="row_id"), materialized="view")
        project.model("history", macro("versions", registry), materialized="view")
        alarms = [
            {"sqlbayes.candidate_promoted": {"name": "alarm", "config": {"severity": "warn"}}},
            {"sqlbayes.max_model_age": {"name": "is_fresh", "arguments": {"days": 1}}},
        ]
        project.write_yaml("models/tests.yml", {"models": [{"name": "registry", "data_tests": alarms}]})
        project.write("macros/stall.sql", STALL)

    def train(self, rows, features=("plan",)):
        self.candidate = self.project.model(
            "candidate", macro("fit", self.project.load("train", rows), "y", categorical=features)
        )

    def configure(self, pin=None, **config) -> Jinja:
        promote = macro("promote", self.candidate, self.holdout, pin=pin, max_shift=self.max_shift)
        return self.project.model("registry", promote, **APPEND, **config)

    def rows(self, name):
        return normalised(self.project.rows(name))

    def statuses(self):
        return column(sorted(self.rows("history"), key=lambda row: row["version"]), "status")

    def size(self):
        return len(self.project.rows("registry"))

    def assert_serves(self, version, rows, features=("plan",), tables=("scores", "live")):
        expected = oracle.fit(rows, "y", categorical=features).probabilities(ASKED).max(axis=1)
        for name in tables:
            scores = sorted(self.rows(name), key=lambda row: row["row_id"])
            assert set(column(scores, "model_version")) == {version}
            assert_close(column(scores, "probability"), expected)


@pytest.fixture(scope="module")
def week(new_project, engine):
    return Week(new_project("week", **({"quick": True} if engine == "spark" else {})))


def test_the_first_candidate_is_promoted(week):
    week.project.dbt("run").check()
    assert week.size() == len(week.project.rows("candidate"))
    week.assert_serves(1, ROWS[:200])


def test_a_better_one_replaces_it(week):
    week.train(ROWS)
    week.project.dbt("run", *NIGHTLY).check()
    assert week.statuses() == ["retired", "serving"]
    week.assert_serves(2, ROWS)


def test_flipped_labels_are_rejected_and_raise_the_alarm(week):
    size = week.size()
    week.train(FLIPPED)
    run = week.project.dbt("build", *NIGHTLY).check()
    assert (run["alarm"].status, run["is_fresh"].status) == ("warn", "pass")
    (record,) = (row for row in week.rows("history") if row["status"] == "rejected")
    assert record["log_loss"] > record["serving_metric"]
    assert all(str(round(record[name], 4)) in record["reason"] for name in ("log_loss", "serving_metric"))
    assert week.size() == size + 1
    week.assert_serves(2, ROWS)


def test_a_run_that_only_scores_and_the_same_run_again_change_nothing(week):
    size = week.size()
    week.project.dbt("run", "--select", "scores").check()
    week.assert_serves(2, ROWS)
    week.project.dbt("run", "--select", "+registry").check()
    assert week.size() == size


def test_labels_that_go_wrong_in_the_holdout_too_are_rejected_for_their_shift(week):
    week.train(FLIPPED[:590])
    week.project.load("holdout", [row | {"y": "ab"[row["y"] == "a"]} for row in HOLDOUT])
    week.max_shift = 0.25
    week.configure()
    week.project.dbt("run", "--select", "+registry").check()
    latest = max(week.rows("history"), key=lambda row: row["version"])
    assert latest["status"] == "rejected"
    # The model is weak and the classes are even, so no figure moves by a quarter.
    assert "the log loss of version 2 is 0.8161, and was 0.6646" in latest["reason"]
    week.max_shift = None
    week.configure()


def test_a_new_feature_and_class_are_promoted_and_the_view_stops(week):
    week.train(WIDER, ("plan", "shop"))
    week.project.load("holdout", WIDER_HOLDOUT)
    week.project.dbt("run", *NIGHTLY).check()
    week.assert_serves(5, WIDER, ("plan", "shop"), tables=["scores"])
    with pytest.raises(Exception, match="have changed since this query was compiled"):
        week.rows("live")


def test_a_pin_brings_an_old_version_back_and_it_stays(week):
    week.configure(pin=1)
    week.project.dbt("run", "--select", "registry", "scores").check()
    week.assert_serves(1, ROWS[:200])
    week.configure()
    week.project.dbt("run", "--select", "registry").check()
    assert week.statuses() == ["serving", "retired", "rejected", "rejected", "retired"]


def test_a_full_refresh_and_an_empty_run_lose_nothing(week):
    before = week.rows("registry")
    run = week.project.dbt("run", "--select", "registry", "--full-refresh")
    assert "would destroy the versions" in run.error("registry")
    week.project.dbt("run", "--select", "registry", "--empty").check()
    assert week.rows("registry") == before


def test_an_empty_holdout_promotes_nothing(week):
    week.train(WIDER[:500], ("plan", "shop"))
    week.project.load("holdout", [HOLDOUT[0] | {"y": None}, HOLDOUT[1]])
    week.holdout = week.project.model("nothing", f"select * from {{{{ {week.holdout} }}}} where y is null")
    week.configure()
    week.project.dbt("run", "--select", "+registry").check()
    assert week.statuses() == ["serving", "retired", "rejected", "rejected", "retired", "rejected"]


def test_a_killed_run_and_two_that_overlap_leave_one_whole_version_serving(week, tmp_path):
    project = week.project
    week.holdout = project.load("holdout", WIDER_HOLDOUT)
    week.configure(post_hook="{{ stall() }}")
    with project.start("run", "--select", "registry") as process:
        try:
            assert any("stalled" in line for line in process.stdout)
        finally:
            process.kill()
    assert week.statuses().count("serving") == 1

    week.train(WIDER[:550], ("plan", "shop"))
    week.configure()
    project.dbt("run", "--select", "candidate").check()
    twin = Project(tmp_path, project.warehouse, dbt=project.executable)
    for folder in ("models", "target"):
        shutil.copytree(project.path / folder, twin.path / folder)
    runs = [each.start("run", "--select", "registry") for each in (project, twin)]
    outputs = [run.communicate()[0] for run in runs]
    assert 0 in [run.returncode for run in runs], outputs

    project.dbt("run", "--select", "registry", "scores").check()
    statuses = week.statuses()
    assert (statuses.count("serving"), statuses[-1]) == (1, "serving")
    week.assert_serves(len(statuses), WIDER[:550], ("plan", "shop"), tables=["scores"])
