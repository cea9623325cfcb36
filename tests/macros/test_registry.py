"""What a registry takes and refuses, and the macros that read one. tests/conformance has its week."""

import pyarrow.parquet as pq
import pytest
from support.cases import assert_close, column, probabilities
from support.project import ROOT, macro, ref
from support.tables import crossed

APPEND = {"materialized": "incremental", "incremental_strategy": "append"}
TRAIN, HOLDOUT = crossed(1, 400), crossed(2, 200)
FEATURES = {"categorical": ["plan", "side"], "binned": "depth", "gaussian": "age", "bins": 4}
CANDIDATES = ["plain", "tuned", "boosted", "released"]
REFUSALS = {
    "as_table": "must only be appended to",
    "unknown_pin": "pin=3 is not a promoted version",
    "unknown_metric": "each key of at_least",
    "from_cte": "promote cannot see",
    "nothing_served": "has promoted no model yet",
    "unknown_version": "holds no promoted version 2",
    "no_versions": "is not a registry",
}


def promote(project, name, candidate, holdout, **options):
    return project.model(name, macro("promote", candidate, holdout, **options), **APPEND)


@pytest.fixture(scope="module")
def run(project):
    train, holdout = project.load("train", TRAIN), project.load("holdout", HOLDOUT)
    options = {"sample_weight": "w", "group_by": "tier", "batch": "day", "half_life": 2}
    plain = project.model("plain", macro("fit", train, "y", **FEATURES, **options))
    simple = project.model("simple", macro("fit", train, "y", **FEATURES))
    project.model("tuned", macro("tune", simple, train))
    project.model("boosted", macro("boost", simple, train, rounds=3))
    fixtures = ROOT / "tests" / "release" / "fixtures"
    stored = project.load("stored", pq.read_table(fixtures / "stored_tuned.parquet"))
    project.model("released", f"from {{{{ {stored} }}}}")
    old_rows = project.load("old_rows", pq.read_table(fixtures / "training.parquet"))
    for name in CANDIDATES:
        rows = old_rows if name == "released" else holdout
        registry = promote(project, f"{name}_registry", ref(name), rows)
        for model, suffix in ((ref(name), "alone"), (registry, "served")):
            project.model(f"{name}_{suffix}", macro("predict", model, rows, probabilities=True, keep=[]))

    hidden = project.model("hidden", f"from {{{{ {holdout} }}}}", materialized="ephemeral")
    registry = promote(project, "changing", project.model("candidate", f"from {{{{ {simple} }}}}"), hidden)
    promote(project, "retyped", project.model("relabelled", f"from {{{{ {simple} }}}}"), holdout)
    strict = promote(project, "strict", simple, holdout, at_least={"accuracy": 0.99}, at_most={"log_loss": 5})
    for name in ("strict", "plain_registry", "changing"):
        project.model(f"{name}_versions", macro("versions", ref(name)), materialized="view")
    project.model("simple_metrics", macro("evaluate", simple, holdout))
    project.model("first_metrics", macro("evaluate", registry, holdout, version=1))

    project.model("as_table", macro("promote", plain, holdout))
    promote(project, "unknown_pin", plain, holdout, pin="3")
    promote(project, "unknown_metric", plain, holdout, at_least={"auc": 0.8})
    promote(project, "from_cte", plain, "holdout")
    project.model("nothing_served", macro("predict", strict, holdout))
    project.model("unknown_version", macro("priors", ref("plain_registry"), version=2))
    project.model("no_versions", macro("priors", plain, version=1))
    return project.dbt("run")


@pytest.mark.parametrize("name", CANDIDATES)
def test_a_version_scores_as_its_candidate_and_costs_no_more_rows(run, name):
    alone, served = (
        sorted(
            probabilities([row | {"row_id": 0} for row in run.rows(f"{name}_{suffix}")]),
            key=lambda ps: round(ps[0], 8),
        )
        for suffix in ("alone", "served")
    )
    assert_close(served, alone)
    assert len(run.rows(f"{name}_registry")) <= len(run.rows(name))


def test_a_record_has_the_figures_of_evaluate(run):
    (record,), (metrics,) = run.rows("strict_versions"), run.rows("simple_metrics")
    assert {name: record[name] for name in metrics} == pytest.approx(metrics)
    assert (record["status"], record["training_rows"], record["serving_metric"]) == ("rejected", 400, None)
    assert record["reason"] == f"accuracy is {metrics['accuracy']:.4g}, and must be at least 0.99"
    assert run.rows("plain_registry_versions")[0]["row_count"] == sum(column(HOLDOUT, "w"))


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(run, name):
    assert REFUSALS[name] in run.error(name).partition("sqlbayes:")[2]


@pytest.fixture(scope="module")
def next_run(run):
    """`changing` gets a better candidate, and its holdout loses a column that the serving version reads."""
    project, train = run.project, run.project.source("train")
    project.model(
        "hidden", "select * exclude (plan) from {{ source('raw', 'holdout') }}", materialized="ephemeral"
    )
    project.model("candidate", macro("fit", train, "y", text="note", gaussian="age"))
    project.model("relabelled", macro("fit", train, "tier", gaussian="age"))
    promote(project, "strict", ref("plain"), project.source("holdout"))
    tests = [
        {"sqlbayes.valid_model": {"name": "is_valid"}},
        {"sqlbayes.candidate_promoted": {"name": "was_promoted"}},
        {
            "sqlbayes.max_model_age": {
                "name": "is_fresh",
                "arguments": {"days": 2},
                "config": {"severity": "warn"},
            }
        },
    ]
    registries = [
        {"name": "changing", "data_tests": tests[:2]},
        {"name": "tuned_registry", "data_tests": tests[2:]},
    ]
    project.write_yaml("models/tests.yml", {"models": registries})
    project.query("update tuned_registry set created_at = created_at - interval 3 days")
    return project.dbt(
        "build", "--select", "+changing+", "+retyped", "strict", "+tuned_registry", "+boosted_registry"
    )


def test_the_serving_version_is_judged_without_a_column_that_has_gone(next_run):
    assert column(next_run.rows("changing_versions", "version"), "status") == ["retired", "serving"]
    assert next_run.rows("first_metrics") == [
        pytest.approx(row) for row in next_run.project.rows("simple_metrics")
    ]


def test_learning_the_same_model_again_adds_nothing(next_run):
    for name in ("tuned_registry", "boosted_registry"):
        assert set(column(next_run.rows(name), "version")) == {1}


def test_the_alarms(next_run):
    assert [next_run[name].status for name in ("is_valid", "was_promoted", "is_fresh")] == [
        "pass",
        "pass",
        "warn",
    ]


def test_another_label_type_and_other_segments_are_refused(next_run):
    assert "the label 'tier' has the type bigint" in next_run.error("retyped")
    assert "has other segments" in next_run.error("strict")
