"""Dates, tags, missing cells, bins by column and scripts without spaces, through every macro."""

import pytest
from support.cases import Case, assert_close, column, probabilities
from support.oracle.derived import is_missing
from support.project import macro, ref
from support.tables import signups

TRAIN, SCORE = signups(1, 500), signups(2, 60)
KINDS = {
    "categorical": ["plan", "shop"],
    "binned": ["spend", "height"],
    "bins": {"spend": 3},
    "gaussian": ["age"],
    "poisson": ["visits"],
    "dates": ["born", "seen", "paid"],
    "tags": {"topics": None, "codes": None, "path": "|"},
    "text": {"review": {"unit": "auto"}},
}
COLUMNS = [name for kind, names in KINDS.items() if kind != "bins" for name in names]
CASES = {
    "skipping": Case(TRAIN, SCORE, **KINDS),
    "keeping": Case(TRAIN, SCORE, **KINDS, missing=COLUMNS),
    "options": Case(
        TRAIN,
        SCORE,
        **KINDS
        | {"text": {"review": {"unit": "auto", "ngrams": 2, "binary": True, "stop_words": ["very", "返金"]}}},
        missing=["spend", "seen", "topics"],
        sample_weight="w",
        group_by="tier",
        batch="day",
    ),
}
SMALL = {"binned": "spend", "dates": "seen", "tags": "topics", "missing": "category", "bins": 4}
REFUSALS = {
    "not_a_date": ({"dates": "plan"}, "is not a date"),
    "not_a_list": ({"tags": "path"}, "tags={'path': ','}"),
    "no_delimiter": ({"tags": {"path": ""}}, "must be a delimiter"),
    "other_bins": ({"binned": "spend", "bins": {"spent": 4}}, "Did you mean 'spend'?"),
    "other_missing": ({"binned": "spend", "missing": ["age"]}, "not a feature"),
    "bad_missing": ({"binned": "spend", "missing": "impute"}, "'skip', 'category'"),
    "date_twice": ({"dates": "born", "categorical": "born"}, "listed twice"),
}


@pytest.fixture(scope="module")
def run(project):
    for name, case in CASES.items():
        model, rows = case.predict(project, name, shape="wide")
    train = project.source("keeping_train")
    model = project.model("everywhere", macro("fit", train, "y", **KINDS, missing="category"))
    scoring = macro("predict", model, "unseen", keep="row_id", probabilities=True, shape="narrow")
    zones = {"pre_hook": "set time zone 'Pacific/Chatham'", "post_hook": "set time zone 'UTC'"}
    project.model("abroad", f"with unseen as (from {{{{ {rows} }}}})\n{scoring}", **zones)
    project.model("explained", macro("explain", model, rows, keep="row_id"))
    for name in ("skipping", "keeping"):
        project.model(f"{name}_drift", macro("drift", ref(f"{name}_model"), rows))

    small = project.model("small", macro("fit", train, "y", **SMALL))
    project.model("validated", macro("cross_validate", small, train, "row_id", folds=2))
    for learner, options in (("tune", {}), ("boost", {"rounds": 3})):
        snapshot = project.model(f"{learner}_model", macro(learner, small, train, **options))
        project.model(learner, macro("evaluate", snapshot, rows))
    project.model("whole_lists", macro("fit", train, "y", categorical="topics"))
    for name, (options, _) in REFUSALS.items():
        project.model(name, macro("fit", train, "y", **options))
    return project.dbt("run")


@pytest.mark.parametrize("name", CASES)
def test_predictions_are_the_oracles(run, name):
    CASES[name].check(run.rows(name))


def test_another_time_zone_layout_and_unseen_types_change_nothing(run):
    assert_close(probabilities(run.rows("abroad")), probabilities(run.rows("keeping")))


def test_reasons_read_as_a_person_would_say_them(run):
    row = next(row for row in SCORE if row["seen"] and row["plan"] is None)
    reasons = {
        (part["feature"], part["feature_value"])
        for part in run.rows("explained")
        if part["row_id"] == row["row_id"]
    }
    assert {
        ("seen:weekday", f"{row['seen']:%A}"),
        ("seen:month", f"{row['seen']:%B}"),
        ("seen:hour", str(row["seen"].hour)),
        ("seen:missing", "no"),
        ("plan", "(missing)"),
    } <= reasons
    assert "born:hour" not in dict(reasons)


def test_drift_counts_a_missing_cell_as_missing_whether_or_not_it_is_a_category(run):
    skipping, keeping = (
        {row["feature"]: row for row in run.rows(f"{name}_drift")} for name in ("skipping", "keeping")
    )
    for name, row in skipping.items():
        assert keeping[name] == pytest.approx(row)
        assert row["missing_share"] == pytest.approx(
            sum(is_missing(r[name.split(":")[0]]) for r in SCORE) / len(SCORE)
        )


@pytest.mark.parametrize("name", ["validated", "tune", "boost"])
def test_learners_and_folds_read_them(run, name):
    assert all(row["log_loss"] < 0.8 * row["baseline_log_loss"] for row in run.rows(name))


def test_only_what_the_first_format_would_misread_has_the_second(run):
    assert set(column(run.rows("keeping_model"), "format_version")) == {2}
    assert set(column(run.rows("whole_lists"), "format_version")) == {1}


def test_a_list_as_a_category_draws_a_note(run):
    assert (
        "each whole list in 'topics' is one category. To count its elements, list it under tags" in run.output
    )


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(run, name):
    assert REFUSALS[name][1] in run.error(name).partition("sqlbayes:")[2]
