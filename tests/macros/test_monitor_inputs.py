"""What `monitor` takes and refuses. tests/conformance has its figures."""

import pytest
from support import scored
from support.cases import column
from support.project import macro

REFUSALS = {
    "no_probability": "Give predict a positive_class",
    "two_labels": "has different values of 'left' for one shop and customer",
    "misspelt_class": "positive_class is 'Yes'",
    "unknown_period": "period must be 'day', 'week', 'month'",
}


@pytest.fixture(scope="module")
def run(project):
    scores, outcomes = project.load("scores", scored.scores()), project.load("outcomes", scored.outcomes())

    def monitor(name, own_scores=None, own_outcomes=None, positive_class=True, **options):
        tables = [
            project.model(
                f"{name}_{role}", sql.replace("TABLE", f"{{{{ {table} }}}}"), materialized="ephemeral"
            )
            if sql
            else table
            for role, table, sql in [("scores", scores, own_scores), ("outcomes", outcomes, own_outcomes)]
        ]
        project.model(name, macro("monitor", *tables, scored.KEY, "as_of", "left", positive_class, **options))

    worded = """select * replace (if("left" = 1, 'yes', if("left" = 0, 'no', null)) as "left") from TABLE"""
    monitor("plain")
    monitor(
        "prefixed",
        "select shop, customer, as_of, model_version as x_model_version, positive_probability as x_p_yes,"
        " if(predicted_class, 'yes', 'no') as x_predicted_class from TABLE",
        worded,
        positive_class="yes",
        prefix="x_",
    )
    monitor(
        "undated",
        "select * exclude (model_version) from TABLE",
        'select distinct shop, customer, customer < 2 as "left" from TABLE',
        period="day",
    )
    monitor("no_probability", "select * exclude (positive_probability) from TABLE")
    monitor("two_labels", own_outcomes="select * exclude (as_of) from TABLE")
    monitor("misspelt_class", own_outcomes=worded, positive_class="Yes")
    monitor("unknown_period", period="weekly")
    return project.dbt("run")


def test_a_prefix_and_a_named_probability_give_the_same_figures(run):
    assert run.rows("prefixed", "all") == [pytest.approx(row) for row in run.rows("plain", "all")]


def test_outcomes_without_a_time_label_all_scores_of_their_key(run):
    rows = run.rows("undated")
    assert column(rows, "positive_rate") == pytest.approx([1 / 3] * 24)
    assert set(column(rows, "model_version")) == {None}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(run, name):
    assert REFUSALS[name] in run.error(name).partition("sqlbayes:")[2]
