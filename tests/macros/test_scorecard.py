"""A row's points in `scorecard` add up to its log scores, and a snapshot stores them."""

import pytest
from support.cases import Case, assert_close, column
from support.oracle.text import lower
from support.project import macro
from support.tables import FEATURES, customers

TRAIN, SCORE = customers(171, 300), customers(172, 25, missing=0.05)
CASES = {
    "every_kind": Case(TRAIN, SCORE, **FEATURES, bins=4),
    "segmented": Case(TRAIN, SCORE, **FEATURES, bins=3, group_by="tier", sample_weight="w", batch="day"),
    "complement": Case(TRAIN[:20], SCORE, text={"note": {"event_model": "complement"}}),
    "bernoulli": Case(TRAIN[:20], SCORE, text={"note": {"event_model": "bernoulli"}}),
    "smooth": Case(TRAIN[:6], SCORE, categorical="shop", unseen="smooth"),
}
MODELS = [*(f"{name}_model" for name in CASES), *(f"{name}_tuned" for name in CASES)]


@pytest.fixture(scope="module")
def run(project):
    for name, case in CASES.items():
        model, rows = case.fit(project, name)
        tuned = project.model(f"{name}_tuned", macro("tune", model, project.source(f"{name}_train")))
        for stage, relation in {"model": model, "tuned": tuned}.items():
            project.model(f"{name}_{stage}_card", macro("scorecard", relation))
            project.model(f"{name}_{stage}_scores", macro("posteriors", relation, rows, keep="row_id"))
    return project.dbt("run")


def earned(entry, row, name, known):
    """The points that one row of the scorecard gives a row of data, by the rule in the docs."""
    if entry["feature"] == "(prior)":
        return entry["points"]
    cell, category = row[entry["feature"]], entry["category"]
    if cell is None or (isinstance(cell, float) and not abs(cell) < float("inf")):
        return 0
    if category is None:
        square = ((entry.get("scale") or 0) * (cell - (entry.get("center") or 0))) ** 2
        return entry["points"] + (entry.get("slope") or 0) * cell - square
    if entry["feature"] == "note":
        times = 1 if category == "(absent words)" else lower(cell).split().count(category)
        return entry["points"] * (min(times, 1) if name.startswith("bernoulli") else times)
    if entry["feature"] == "spend":
        low, high = entry["bin_lower"], entry["bin_upper"]
        return entry["points"] * ((low is None or low <= cell) and (high is None or cell < high))
    return entry["points"] * (category == (str(cell) if str(cell) in known else "(unseen)"))


@pytest.mark.parametrize("name", MODELS)
def test_points_add_up_to_the_log_score(run, name):
    card, scores = run.rows(f"{name}_card"), run.rows(f"{name}_scores")
    known, sums = set(column(card, "category")), []
    for score in scores:
        own = [
            e for e in card if (e["class_label"], e.get("tier")) == (score["class_label"], score.get("tier"))
        ]
        sums.append(sum(earned(entry, SCORE[score["row_id"]], name, known) for entry in own))
    assert_close(sums, column(scores, "log_score"))


def test_only_numbers_add_columns(run):
    columns = ["feature", "category", "bin_lower", "bin_upper", "class_label", "points"]
    assert list(run.rows("smooth_model_card")[0]) == columns
    assert list(run.rows("every_kind_tuned_card")[0]) == [*columns, "center", "scale", "slope"]


def test_scoring_a_snapshot_derives_nothing(run):
    sql = run.built("every_kind_tuned_scores").compiled_sql
    assert "kind = 'gaussian'" in run.built("every_kind_model_scores").compiled_sql
    assert not any(f"kind = '{kind}'" in sql for kind in [*FEATURES, "weight"])
