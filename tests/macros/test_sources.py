"""The macros read ephemeral models, CTEs and external files, and their results work as subqueries."""

import pyarrow as pa
import pytest
from pyarrow import parquet
from support import oracle
from support.cases import assert_close, assert_explained, assert_posteriors, assert_predictions, column
from support.oracle.metrics import evaluate
from support.project import Jinja, macro
from support.tables import customers

TRAIN, SCORE = customers(131, 150), customers(132, 30)
OPTIONS = {"categorical": "plan", "gaussian": "age", "binned": "spend", "text": "note"}
EXPECTED = oracle.fit(TRAIN, "y", **OPTIONS)


@pytest.fixture(scope="module")
def run(project):
    train, score = project.load("train", TRAIN), project.load("score", SCORE)
    ephemeral = project.model("ephemeral", f"select * from {{{{ {train} }}}}", materialized="ephemeral")
    ephemeral_score = project.model(
        "ephemeral_score", f"select * from {{{{ {score} }}}}", materialized="ephemeral"
    )
    model = project.model("from_ephemeral", macro("fit", ephemeral, "y", **OPTIONS))
    project.model("ephemeral_scores", macro("predict", model, ephemeral_score, probabilities=True))
    project.model("ephemeral_evaluated", macro("evaluate", model, ephemeral_score))

    def on_cte(rows, call):
        # A name that generated SQL might well use for a step of its own.
        return f"with scores as (select * from {{{{ {rows} }}}}) select * from ({call}) as result"

    model = project.model("from_cte", on_cte(train, macro("fit", "scores", "y", **OPTIONS)))
    project.model("cte_scores", on_cte(score, macro("predict", model, "scores", probabilities=True)))
    project.model("cte_posteriors", on_cte(score, macro("posteriors", model, "scores", shape="narrow")))
    project.model("cte_explained", on_cte(score, macro("explain", model, "scores")))

    first = macro("predict", model, score, prefix="first_")
    chained = f"with once as ({first}), twice as ({macro('predict', model, 'once')}) select * from twice"
    project.model("chained", chained)
    inlined = project.model(
        "inlined", macro("predict", model, score, probabilities=True), materialized="ephemeral"
    )
    project.model("from_inlined", f"select * from {{{{ {inlined} }}}}")

    for name, rows in {"train": TRAIN, "score": SCORE}.items():
        parquet.write_table(pa.Table.from_pylist(rows), project.path / f"{name}.parquet")
    files = {"name": "files", "meta": {"external_location": "read_parquet('{name}.parquet')"}}
    project.write_yaml(
        "models/files.yml", {"sources": [files | {"tables": [{"name": "train"}, {"name": "score"}]}]}
    )
    train, score = Jinja("source('files', 'train')"), Jinja("source('files', 'score')")
    model = project.model("from_file", macro("fit", train, "y", **OPTIONS))
    project.model("file_scores", macro("predict", model, score, probabilities=True))
    project.model("file_tuned", macro("tune", model, train))
    return project.dbt("run")


@pytest.mark.parametrize("name", ["ephemeral_scores", "cte_scores", "from_inlined", "file_scores"])
def test_predictions_keep_exactly_the_sources_columns(run, name):
    rows = run.rows(name)
    assert_predictions(rows, EXPECTED, SCORE)
    assert set(rows[0]) == {
        *SCORE[0],
        "predicted_class",
        "probability",
        "unseen_features",
        "p_a",
        "p_b",
        "p_c",
    }


def test_posteriors_and_explanations_of_a_cte(run):
    assert_posteriors(run.rows("cte_posteriors"), EXPECTED, SCORE)
    assert_explained(run.rows("cte_explained"), EXPECTED, SCORE)


def test_evaluating_an_ephemeral_model(run):
    (found,), expected = run.rows("ephemeral_evaluated"), evaluate(EXPECTED, SCORE, "y")
    assert_close([found[metric] for metric in expected], list(expected.values()))


def test_one_prediction_can_read_another(run):
    rows = run.rows("chained", "row_id")
    assert column(rows, "first_predicted_class") == column(rows, "predicted_class") == EXPECTED.predict(SCORE)


def test_tuning_on_an_external_source(run):
    assert "weight" in column(run.rows("file_tuned"), "kind")
