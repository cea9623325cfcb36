"""The wide shape's shortcuts give way, row by row or for the whole model, wherever they would be inexact."""

import pytest
from support.cases import Case, assert_close, column, probabilities
from support.project import macro
from support.tables import renumbered, table

NAMES = "colour size a b y"
TRAIN = table(
    NAMES,
    ("red", "s", 1.0, 5.0, "x"),
    ("red", "m", 2.0, 7.0, "x"),
    ("blue", "s", 1.5, 6.0, "y"),
    ("blue", "l", 3.5, 9.0, "y"),
    ("blue", "l", 2.5, 4.0, "z"),
    ("blue", "m", 0.5, 8.0, "z"),
)
SCORE = renumbered(
    table(
        NAMES,
        ("blue", "l", 2.0, 6.0, None),
        ("green", "l", 2.0, 6.0, None),
        (None, "xl", 2.0, 6.0, None),
        ("blue", "m", float("inf"), 6.0, None),
        ("blue", "m", 2.0, float("nan"), None),
        ("blue", "m", float("-inf"), float("inf"), None),
        ("red", "s", None, 6.0, None),
        ("blue", "m", 2.0, 300.0, None),
        (None, None, None, None, None),
    )
)
FEATURES = {"categorical": ["colour", "size"], "gaussian": ["a", "b"]}
CASES = {
    "plain": Case(TRAIN, SCORE, **FEATURES),
    "one_class": Case(TRAIN[:2], SCORE, **FEATURES),
    "constant_feature": Case([row | {"a": 1.0} for row in TRAIN], SCORE, **FEATURES),
    # Red has one of the three classes, and green falls back on all rows.
    "segmented": Case(TRAIN, SCORE, categorical="size", gaussian=["a", "b"], group_by="colour"),
    # Blue rules out the first class, so differences from it would say nothing of the other two.
    "unsmoothed": Case(TRAIN, SCORE, **FEATURES, alpha=0),
    "barely_smoothed": Case(TRAIN, SCORE, **FEATURES, alpha=1e-99),
}


@pytest.fixture(scope="module")
def run(project):
    for name, case in CASES.items():
        model, rows = case.predict(project, name, shape="wide")
        project.model(f"{name}_winner", macro("predict", model, rows, keep="row_id", shape="wide"))

    model, _ = CASES["plain"].fit(project, "plain")
    extreme = project.load("extreme", renumbered([SCORE[0] | {"a": a} for a in (1e150, -1e200, 1.7e308)]))
    for shape in ["wide", "narrow"]:
        project.model(f"extreme_{shape}", macro("predict", model, extreme, keep="row_id", shape=shape))

    project.model("tuned", macro("tune", model, project.source("plain_train")))
    silenced = "case when kind = 'scale' and feature = 'a' then 0 else value end"
    silent = project.model("silent", f"select * replace ({silenced} as value) from {{{{ ref('tuned') }}}}")
    far = project.load("far", renumbered([SCORE[0], SCORE[0] | {"a": 1e300}]))
    project.model("silenced", macro("predict", silent, far, probabilities=True, shape="wide"))
    return project.dbt("run")


@pytest.mark.parametrize("name", CASES)
def test_complete_and_incomplete_rows(run, name):
    CASES[name].check(run.rows(name))


@pytest.mark.parametrize("name", CASES)
def test_the_winner_alone(run, name):
    winners, oracle = run.rows(f"{name}_winner", "row_id"), CASES[name].oracle
    assert column(winners, "predicted_class") == oracle.predict(SCORE)
    assert_close(column(winners, "probability"), oracle.probabilities(SCORE).max(axis=1))


def test_a_square_that_overflows_is_not_taken_for_a_skipped_cell(run):
    for shape in ["wide", "narrow"]:
        winners = run.rows(f"extreme_{shape}", "row_id")
        assert column(winners, "predicted_class") == ["x"] * 3
        assert_close(column(winners, "probability"), [1 / 3] * 3)


def test_a_weight_of_zero_silences_an_overflow(run):
    near, far = probabilities(run.rows("silenced"))
    assert_close(far, near)
