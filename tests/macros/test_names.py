"""Labels, values and column names are data: nothing in them changes the SQL or clashes with its own names."""

import re

import pytest
from support.cases import Case, assert_close, assert_explained, assert_posteriors, column
from support.oracle.metrics import evaluate
from support.project import macro
from support.tables import customers
from support.tuning import tuned_oracle

LABELS = ["it's", 'a "b" \\', "-- 100% {{ x }} {% y %} /*", "", "Été\n;", "été\u00a0 ", "NULL", "$$?:1#@"]
SPACED = "\u00a0it's\u2003a\u200db\u3000\u3000\ufeff"
VALUES = {"basic": "O'Brien\\", "plus": "%s -- {{ 1 }}", "pro": "NULL", "": " "}
NAMES = {
    "punctuation": {
        "y": "Did it churn?",
        "plan": 'the "plan"',
        "shop": "select",
        "age": "Âge (années)",
        "height": "a.b -- #@",
        "spend": "100% 'spend'",
        "note": "{{ note }}",
        "likes": "back\\slash",
        "shares": "1st",
        "visits": "Order",
        "w": "group",
        "region": "from, to",
        "day": "/* day",
    },
    # Names that the model table and the generated SQL use themselves.
    "everyday": {
        "y": "class_label",
        "plan": "category",
        "shop": "kind",
        "age": "mean",
        "height": "value",
        "spend": "n",
        "note": "token",
        "likes": "feature_1",
        "shares": "score",
        "visits": "label",
        "w": "weight",
        "region": "segment",
        "day": "batch",
    },
}


def renamed(rows, names):
    rows = [
        row | {"plan": VALUES.get(row["plan"]), "region": row["region"] and row["region"] + "'\\"}
        for row in rows
    ]
    return [{"row_id": row["row_id"]} | {new: row[old] for old, new in names.items()} for row in rows]


def case(names):
    return Case(
        renamed(customers(101, 700, classes=LABELS), names),
        renamed(customers(102, 25, classes=LABELS), names),
        names["y"],
        categorical=[names["plan"], names["shop"]],
        gaussian=[names["age"], names["height"]],
        binned=[names["spend"]],
        text=[names["note"]],
        counts=[names["likes"], names["shares"]],
        poisson=[names["visits"]],
        sample_weight=names["w"],
        group_by=[names["region"]],
        batch=names["day"],
        priors=dict.fromkeys(LABELS, 1 / len(LABELS)),
        text_options={"stop_words": ["the", "it's", "\\", "{{"]},
    )


CASES = {name: case(names) for name, names in NAMES.items()}
PUNCTUATION = CASES["punctuation"]
CAPITALS = [{"row_id": 0, "PLAN": "a", "Churned": True}, {"row_id": 1, "PLAN": "b", "Churned": False}]


@pytest.fixture(scope="module")
def run(project):
    added = {name: case.predict(project, name, positive_class=LABELS[2]) for name, case in CASES.items()}
    for name in CASES:
        project.model(f"{name}_narrow", macro("predict", *added[name], probabilities=True, shape="narrow"))
        project.model(f"{name}_explained", macro("explain", *added[name]))
        project.model(f"{name}_evaluated", macro("evaluate", *added[name]))
        project.model(f"{name}_drift", macro("drift", *added[name]))
    model, rows = added["punctuation"]
    project.model("values_seen", macro("category_probabilities", model))
    tuned = project.model("tuned", macro("tune", model, project.source("punctuation_train"), folds=2))
    project.model("tuned_posteriors", macro("posteriors", tuned, rows))

    capitals = project.load("capitals", CAPITALS)
    folded = project.model("folded_model", macro("fit", capitals, "churned", categorical="plan"))
    project.model("folded", macro("predict", folded, capitals, keep=["row_id", "plan"]))
    project.model("commented", f"/* it's */ select {macro('literal', SPACED)} as spaced")
    return project.dbt("run")


def test_unusual_spaces_survive_a_quote_in_a_comment(run):
    assert run.rows("commented") == [{"spaced": SPACED}]


@pytest.mark.parametrize("name", CASES)
class TestEveryMacro:
    def test_predict(self, run, name):
        case, rows = CASES[name], run.rows(name, "row_id")
        case.check(rows)
        assert_close(column(rows, "log_odds"), case.oracle.log_odds(case.score, LABELS[2]))

    def test_narrow_predict_keeps_the_columns(self, run, name):
        case, rows = CASES[name], run.rows(f"{name}_narrow")
        case.check(rows)
        assert list(rows[0])[: len(case.score[0])] == list(case.score[0])

    def test_explain(self, run, name):
        assert_explained(run.rows(f"{name}_explained"), CASES[name].oracle, CASES[name].score)

    def test_evaluate(self, run, name):
        case, names = CASES[name], NAMES[name]
        (found,) = [row for row in run.rows(f"{name}_evaluated") if row[names["region"]] is None]
        rows = [row for row in case.score if row[names["region"]] is None]
        expected = evaluate(case.oracle, rows, case.label, names["w"])
        assert_close([found[metric] for metric in expected], list(expected.values()))

    def test_drift(self, run, name):
        assert set(column(run.rows(f"{name}_drift"), "feature")) == set(CASES[name].oracle.pooled.features)


def test_tune(run):
    assert_posteriors(
        run.rows("tuned_posteriors"), tuned_oracle(PUNCTUATION, run.rows("tuned")), PUNCTUATION.score
    )


def test_values_are_stored_unchanged(run):
    rows = [row for row in run.rows("values_seen") if row["feature"] == 'the "plan"']
    assert set(column(rows, "category")) == set(VALUES.values())
    assert set(column(rows, "class_label")) == set(LABELS)


def test_probability_columns_are_valid_and_distinct(run):
    names = [name for name in run.rows("punctuation")[0] if name.startswith("p_")]
    assert len(names) == len(LABELS)
    assert all(re.fullmatch(r"[a-z0-9_]+", name) for name in names)


def test_a_lower_case_name_finds_its_column(run):
    assert column(run.rows("folded", "row_id"), "predicted_class") == [True, False]
