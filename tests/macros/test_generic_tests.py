"""The generic tests pass on a good model, and stop `dbt build` before a bad one overwrites predictions."""

import re

import pytest
from support.project import macro
from support.tables import customers

OPTIONS = {"categorical": "plan", "gaussian": "age", "poisson": "visits"}
TRAIN, HOLDOUT = customers(81, 400), customers(82, 300)
NEXT_CLASS = {"a": "b", "b": "c", "c": "a"}


def check(name, kind, **arguments):
    return {f"sqlbayes.{kind}": {"name": name} | ({"arguments": arguments} if arguments else {})}


@pytest.fixture(scope="module")
def first(project):
    train = project.load("train", TRAIN)
    holdout = project.model("holdout", f"select * from {{{{ {project.load('holdout_rows', HOLDOUT)} }}}}")
    older = project.load("older", [row | {"age": 70.0 + row["row_id"] % 9} for row in HOLDOUT])
    no_rows = project.model("no_rows", f"select * from {{{{ {holdout} }}}} where false")
    model = project.model("model", macro("fit", train, "y", **OPTIONS))
    project.model("scores", f"-- depends_on: {{{{ {holdout} }}}}\n" + macro("predict", model, train))

    stable = project.load("stable", TRAIN)
    judged = project.model("judged", macro("fit", stable, "y", **OPTIONS))
    project.model("segmented", macro("fit", stable, "y", **OPTIONS, group_by="region"))
    other = project.model("other", macro("fit", stable, "y", **OPTIONS, alpha=2))
    project.model(
        "one_class", macro("fit", project.load("only_a", customers(1, 9, classes="a")), "y", **OPTIONS)
    )
    project.model(
        "two_settings", f"select * from {{{{ {judged} }}}} union all select * from {{{{ {other} }}}}"
    )
    project.model(
        "newer_format",
        f"select * replace (if(kind = 'class', 99, 1) as format_version) from {{{{ {judged} }}}}",
    )

    tests = {
        "model": [
            check("valid", "valid_model"),
            check("accurate", "min_metric", source=holdout, metric="accuracy", value=0.45),
            check("calibrated", "max_metric", source=holdout, metric="log_loss", value=1.1),
            check("steady", "max_drift", source=holdout),
        ],
        "judged": [
            check("too_demanding", "min_metric", source=holdout, metric="roc_auc", value=0.99),
            check("too_strict", "max_metric", source=holdout, metric="brier_score", value=0.01),
            check("nothing_to_measure", "min_metric", source=no_rows, metric="accuracy", value=0.1),
            check("nothing_to_compare", "max_drift", source=no_rows),
            check("none_of_these_to_compare", "max_drift", source=no_rows, features=["plan"]),
            check("drifted", "max_drift", source=older),
            check("others_steady", "max_drift", source=older, features=["plan", "visits"]),
            check("drifted_by_pattern", "max_drift", source=older, features="A*e"),
            check("steady_by_pattern", "max_drift", source=older, features=["*s", "*_7d"]),
            check("too_many_missing", "max_drift", source=holdout, metric="missing_share", value=0.01),
            check("unknown_metric", "min_metric", source=holdout, metric="acuracy", value=0.5),
            check("unknown_feature", "max_drift", source=holdout, features=["plam"]),
        ],
        "segmented": [check("no_segment_to_compare", "max_drift", source=no_rows)],
        **{
            name: [check(f"{name}_valid", "valid_model")]
            for name in ("one_class", "two_settings", "newer_format")
        },
    }
    project.write_yaml(
        "models/tests.yml", {"models": [{"name": k, "data_tests": v} for k, v in tests.items()]}
    )
    return project.dbt("build")


@pytest.mark.parametrize(
    "name", ["valid", "accurate", "calibrated", "steady", "others_steady", "steady_by_pattern"]
)
def test_passes(first, name):
    first.built(name)


@pytest.mark.parametrize(
    "name",
    [
        *("too_demanding", "too_strict", "nothing_to_measure", "drifted", "too_many_missing"),
        *("nothing_to_compare", "none_of_these_to_compare", "no_segment_to_compare"),
        *("one_class_valid", "two_settings_valid", "newer_format_valid", "drifted_by_pattern"),
    ],
)
def test_fails(first, name):
    assert first[name].status == "fail", first[name].message


@pytest.mark.parametrize(("name", "value"), [("unknown_metric", "acuracy"), ("unknown_feature", "plam")])
def test_a_misspelt_argument_is_an_error(first, name, value):
    assert value in first.error(name).partition("sqlbayes:")[2]


def test_the_log_names_what_failed_with_its_figures(first):
    assert re.search(
        r"older has drifted from the rows that trained judged: feature = age, psi = \d", first.output
    )
    assert re.search(
        r"roc_auc on holdout must be at least 0.99: row_count = 300, .*roc_auc = 0\.", first.output
    )


def test_a_bad_model_does_not_overwrite_predictions(project, first):
    before = first.rows("scores", "row_id")
    project.load("train", [row | {"y": NEXT_CLASS[row["y"]]} for row in TRAIN])
    second = project.dbt("build", "--select", "model+", "holdout", "--indirect-selection", "cautious")
    assert [second[name].status for name in ("model", "accurate", "scores")] == ["success", "fail", "skipped"]
    assert second.returncode == 1
    assert repr(project.rows("scores", "row_id")) == repr(before)


def test_no_rows_are_no_failure_under_empty(project, first):
    project.dbt("build", "--empty", "--select", "segmented").check().built("no_segment_to_compare")
