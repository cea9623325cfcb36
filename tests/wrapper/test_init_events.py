"""`sqlbayes init --events`, and the project that it writes."""

from datetime import timedelta

import pytest
from support.project import Project

from . import shop
from .helpers import sqlbayes, succeeded

ORDERS = shop.orders()
ASKED = ["--key", "customer", "--time", "ordered_at", "--horizon", "21"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("init_events")


@pytest.fixture(scope="module")
def project(folder):
    """The orders are a plain table, and the tickets a model that is not built yet."""
    project = Project(folder)
    project.load("orders", ORDERS)
    raw = project.load("raw_tickets", [row | {"client": f"{row['client']:03d}"} for row in shop.tickets()])
    project.model("tickets", f"select * from {{{{ {raw} }}}}")
    options = ["--events", "tickets:opened", "--event-key", "tickets=client", "--name", "again"]
    options += ["--every", "14", "--active", "60", "--windows", "30", "--method", "tune"]
    options += ["--exclude", "orders.status,orders.note,orders.amount", "--top-values", "4"]
    result = succeeded(sqlbayes(folder, "init", "orders", *ASKED, *options))
    assert "tickets was not found in the warehouse" in result.stderr
    assert "  dbt build --select +again_to_score again_outcomes again_scores+\n" in result.stderr
    return project


@pytest.fixture(scope="module")
def run(project):
    return project.dbt("build", "--select", "+again_metrics", "+again_monitor", "again_versions").check()


def test_the_written_models_learn_from_both_tables(run):
    assert run["again_model_was_promoted"].status == "pass"
    assert run.rows("again_metrics")[0]["roc_auc"] > 0.7
    columns = list(run.rows("again_features")[0])
    assert {"happened", "tickets_count_30d", "orders_channel_post_or_phone_share_all"} <= set(columns)
    assert not any("status" in column for column in columns)
    # The odd value is one of the four, and is matched as text.
    assert any(row["orders_channel_script_x_share_all"] for row in run.rows("again_features"))


def test_each_active_key_is_scored_once_per_date(project, run):
    until = max(order["ordered_at"] for order in ORDERS) + timedelta(1)
    active = sorted({order["customer"] for order in ORDERS if (until - order["ordered_at"]).days <= 60})
    first = project.rows("again_scores", "customer")
    assert [(row["customer"], row["as_of"]) for row in first] == [(each, until) for each in active]
    assert all(0 <= row["positive_probability"] <= 1 for row in first)
    assert max(first, key=lambda row: row["positive_probability"])["reason_1"].startswith("orders_")

    assert project.dbt("run", "--select", "again_scores").check().rows("again_scores", "customer") == first


def test_the_outcomes_start_with_the_latest_event_and_the_alarms_suit_the_options(run, folder):
    latest = max(order["ordered_at"] for order in ORDERS)
    assert {row["as_of"] for row in run.rows("again_outcomes")} == {latest, latest + timedelta(1)}
    assert [row["row_count"] for row in run.rows("again_monitor")] == [len(run.rows("again_scores"))]
    assert run["again_rows_are_like_training"].status == "pass"
    assert "no feature" not in run.output
    alarms = (folder / "models" / "again" / "again_tests.yml").read_text()
    assert "{days: 42}" in alarms
    assert "#   dbt build --select again_registry --vars '{again_max_shift: null}'\n" in alarms


def test_the_limits_of_a_scorecard_are_written_and_ordered_columns_are_binned(project, folder):
    limits = "--max-features 5 --positive-class true --decreasing orders_days_since_last"
    succeeded(sqlbayes(folder, "init", "orders", "--events", *ASKED, "--name", "card", *limits.split()))
    model, statistics = (
        (folder / f"models/card/card_{name}.sql").read_text() for name in ("model", "statistics")
    )
    assert "max_features=5,\n    positive_class='true',\n    decreasing=['orders_days_since_last']," in model
    assert "binned=[\n        'orders_days_since_last',\n    ]," in statistics


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--events", "--method", "tune", "--max-bands", "4"], "--max-bands is for a boosted model"),
        (["--events", "--name", "again"], "init overwrites nothing"),
        (["--events", "--alpha", "2"], "--alpha does not go with --events"),
        (["--label", "status", "--every", "7"], "--every is for tables of events"),
        ([], "init needs --label"),
    ],
)
def test_bad_usage_writes_nothing(project, folder, options, message):
    before = set(folder.glob("models/**/*"))
    result = sqlbayes(folder, "init", "orders", *ASKED, *options)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr
    assert set(folder.glob("models/**/*")) == before
