"""What a schedule meets on PostgreSQL alone: runs that overlap, and views that go with a rebuilt table."""

import shutil
import time
from contextlib import closing

import pytest
from support.project import Project, macro, ref
from support.tables import table

from .test_incremental import REPLACE_BY_KEY

pytestmark = pytest.mark.postgres

MONDAY = table("x y day", ("a", "yes", 1), ("b", "no", 1), ("a", "no", 1))
TUESDAY = table("x y day", ("a", "yes", 2), ("a", "yes", 2))
# A run waits here with its rows inserted and not committed, for as long as the test holds the lock.
WAIT = "select pg_advisory_xact_lock_shared(1)"


def class_counts(project, name):
    rows = project.rows(name)
    return sorted((row["batch"], row["class_label"], row["n"]) for row in rows if row["kind"] == "class")


@pytest.fixture(scope="module")
def overlapped(new_project, tmp_path_factory):
    project = new_project("overlap")
    rows = project.load("arrivals", MONDAY)
    fit = macro("fit", rows, "y", categorical="x", batch="day")
    daily = project.model("daily", fit, materialized="incremental", post_hook=WAIT, **REPLACE_BY_KEY)
    asked = project.load("asked", MONDAY)
    project.model("scores", macro("predict", daily, asked))
    project.model("live", macro("predict", daily, asked), materialized="view")
    project.dbt("run").check()

    project.load("arrivals", TUESDAY)
    twin = Project(tmp_path_factory.mktemp("twin"), project.warehouse)
    for folder in ("models", "target"):
        shutil.copytree(project.path / folder, twin.path / folder)
    with closing(project.warehouse.connect()) as holder:
        holder.cursor().execute("select pg_advisory_lock(1)")
        runs = [each.start("run", "--select", "daily") for each in (project, twin)]
        while len(project.query("select 1 from pg_locks where locktype = 'advisory' and not granted")) < 2:
            assert [run.poll() for run in runs] == [None, None]
            time.sleep(0.1)
    for run in runs:
        output, _ = run.communicate()
        assert run.returncode == 0, output
    return project


def test_a_batch_doubled_by_overlapping_runs_is_an_error_when_read(overlapped):
    assert class_counts(overlapped, "daily").count((2, "yes", 2)) == 2
    assert "holds a batch twice" in overlapped.dbt("run", "--select", "scores").error("scores")
    with pytest.raises(Exception, match="holds a batch twice"):
        overlapped.rows("live")


def test_training_the_doubled_batch_again_repairs_the_model(overlapped):
    run = overlapped.dbt("run", "--select", "daily", "scores").check()
    assert class_counts(overlapped, "daily") == [(1, "no", 2), (1, "yes", 1), (2, "yes", 2)]
    assert len(overlapped.rows("live")) == len(run.rows("scores")) == len(MONDAY)


def test_a_view_of_predictions_outlives_only_a_model_that_is_refilled(new_project):
    project = new_project("retraining")
    asked = project.load("asked", MONDAY)
    rows = project.model("examples", f"select *, 1 as whole from {{{{ {project.load('history', MONDAY)} }}}}")
    for name in ("rebuilt", "selected"):
        project.model(name, macro("fit", rows, "y", categorical="x"))
    refill = macro("fit", rows, "y", categorical="x", batch="whole")
    project.model("refilled", refill, materialized="incremental", **REPLACE_BY_KEY)
    for name in ("rebuilt", "refilled", "selected"):
        project.model(f"{name}_view", macro("predict", ref(name), asked, keep="x"), materialized="view")
    before = project.dbt("run").check().rows("refilled_view", "x")

    project.load("history", MONDAY + TUESDAY)
    project.dbt("run", "--select", "examples", "rebuilt", "refilled", "selected+").check()
    views = project.query(f"select viewname from pg_views where schemaname = '{project.schema}'")
    assert {row["viewname"] for row in views} == {"refilled_view", "selected_view"}
    assert project.rows("refilled_view", "x") == project.rows("selected_view", "x") != before
