"""Every SQL and YAML example of the manual, in one project with made-up `customers` and `prospects`."""

from __future__ import annotations

import math
import random
import re
import shlex
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import pytest
import yaml
from support.oracle.dealing import sides_by_key
from support.project import ROOT, Project, Row, Run

from .pages import EXAMPLES

FILES = [example for example in EXAMPLES if example.path and example.path != "packages.yml"]
MODELS = [Path(example.path).stem for example in FILES if example.path.endswith(".sql")]


def statements(page: str) -> list[str]:
    return [each.text for each in EXAMPLES if (each.page, each.language, each.path) == (page, "sql", None)]


def commands(page: str) -> list[list[str]]:
    lines = [line for example in EXAMPLES if example.page == page for line in example.text.splitlines()]
    return [shlex.split(line)[1:] for line in lines if line.startswith("dbt ")]


def people(count: int, first_id: int, days: list[int]) -> list[Row]:
    draw = random.Random(first_id)
    rows = []
    for customer_id in range(first_id, first_id + count):
        churned = draw.random() < 0.3
        ticket = draw.choice(["Cancel my plan" if churned else "Add a seat", "Reset the password"])
        rows.append(
            {
                "customer_id": customer_id,
                "churned": churned,
                "company": draw.choice(["Acme", "Globex", "Initech"]),
                "plan": draw.choices(["basic", "pro"], [4, 1] if churned else [1, 2])[0],
                "region": draw.choice(["north", "south", None]),
                "seats": draw.randint(1, 5),
                "tenure": draw.expovariate(1 / 6 if churned else 1 / 40),
                "spend": draw.lognormvariate(3 if churned else 4, 1),
                "tickets": draw.randint(0, 5 if churned else 2),
                "web_logins": draw.randint(0, 9),
                "app_logins": draw.randint(0, 3 if churned else 9),
                "last_ticket": ticket,
                "team": {"C": "billing", "A": "sales", "R": "support"}[ticket[0]],
                "loaded_on": date(2025, 3, draw.choice(days)),
            }
        )
    return rows


def unlabelled(rows: list[Row]) -> list[Row]:
    return [{name: value for name, value in row.items() if name != "churned"} for row in rows]


def orders_and_tickets() -> tuple[list[Row], list[Row]]:
    """Customers order about weekly until they leave."""
    draw, orders, tickets = random.Random(0), [], []
    for customer_id in range(60):
        for day in range(min(draw.randint(20, 300), 200)):
            who, today = {"customer_id": customer_id}, date(2024, 10, 1) + timedelta(days=day)
            if draw.random() < 0.15:
                channel = draw.choice(["web", "app", "phone"])
                orders.append(who | {"ordered_at": today, "amount": draw.randint(5, 90), "channel": channel})
            if draw.random() < 0.01:
                tickets.append(who | {"opened_at": today, "body": "Where is my order?"})
    return orders, tickets


ORDERS, TICKETS = orders_and_tickets()
CUSTOMERS = people(2000, -2000, [1, 2, 3])
PROSPECTS = people(400, 1000, [3])


@dataclass(frozen=True)
class Manual:
    project: Project
    build: Run
    rows: dict[str, list[Row]]
    """Each model's rows after the first build."""


@pytest.fixture(scope="module")
def manual(tmp_path_factory: pytest.TempPathFactory) -> Manual:
    project = Project(tmp_path_factory.mktemp("manual"))
    # As in a new dbt project, a model is a view unless its example says otherwise.
    settings = yaml.safe_load((project.path / "dbt_project.yml").read_text())
    project.write_yaml("dbt_project.yml", settings | {"models": {"+materialized": "view"}})
    tables = {
        "customers": CUSTOMERS,
        "prospects": unlabelled(PROSPECTS),
        "orders": ORDERS,
        "tickets": TICKETS,
    }
    for name, rows in tables.items():
        project.model(name, f"select * from {{{{ {project.load(f'raw_{name}', rows)} }}}}")
    for example in FILES:
        project.write(example.path, example.text)
    build = project.dbt("build", "--warn-error").check()
    return Manual(project, build, {name: project.rows(name) for name in MODELS})


def test_no_two_examples_share_a_file():
    paths = [example.path for example in FILES]
    assert len(paths) == len(set(paths))


def test_yaml_examples_parse():
    documents = [yaml.safe_load(example.text) for example in EXAMPLES if example.language == "yaml"]
    assert documents and all(isinstance(document, dict) for document in documents)


def test_the_install_example_installs_the_macros(tmp_path):
    (example,) = (example for example in EXAMPLES if example.path == "packages.yml")
    (package,) = yaml.safe_load(example.text.replace("path/to/sqlbayes", str(ROOT)))["packages"]
    Project(tmp_path, package=package).dbt("deps").check()
    assert (tmp_path / "dbt_packages" / "sqlbayes" / "macros" / "schema.yml").exists()


@pytest.mark.parametrize("name", MODELS)
def test_model_has_rows(manual, name):
    assert manual.rows[name]


def test_the_quick_start_predicts_churn(manual):
    predicted = {row["customer_id"]: row["predicted_class"] for row in manual.rows["churn_scores"]}
    assert sum(predicted[row["customer_id"]] == row["churned"] for row in PROSPECTS) > 0.85 * len(PROSPECTS)


def test_history_that_is_built_incrementally_equals_history_built_at_once(manual):
    project, build = manual.project, ("run", "--select", "+labelled_history")
    project.load("raw_orders", [row for row in ORDERS if row["ordered_at"] < date(2025, 3, 13)])
    project.dbt(*build, "--full-refresh").check()
    project.load("raw_orders", ORDERS)
    rows = project.dbt(*build).check().rows("labelled_history", "all")
    assert rows == sorted(manual.rows["labelled_history"], key=lambda row: (row["customer_id"], row["as_of"]))


def test_a_reason_from_history_reads_well(manual):
    reasons = [row["reason_1"] for row in manual.rows["lapsing_customers"] if row["reason_1"]]
    assert reasons
    assert [reason for reason in reasons if re.search(r"\.\d{5}", reason)] == []


def test_the_gates_and_the_unit_test_ran(manual):
    passed = [name for name, node in manual.build.nodes.items() if node.status == "pass"]
    for test in (
        "valid_model",
        "candidate_promoted",
        "max_model_age",
        "max_drift",
        "max_age",
        "new_customers_who_cancel_churn",
    ):
        assert any(test in name for name in passed), test


def test_the_signed_scorecard_is_small_and_its_scale_turns_odds_into_points(manual):
    features = {row["feature"] for row in manual.rows["card_points"]} - {"(base)"}
    assert 2 <= len(features) <= 4
    for row in manual.rows["card_scores"]:
        odds = (1 - row["positive_probability"]) / row["positive_probability"]
        assert row["score"] == pytest.approx(600 + 20 * math.log2(odds / 50))


def test_days_are_added_corrected_and_forgotten(manual):
    project = manual.project
    (correct_a_day,), (forget_a_day,) = commands("incremental.md"), statements("incremental.md")

    def churned_by_day() -> dict[int, float]:
        rows = project.query("select batch, n from daily_model where kind = 'class' and class_label")
        return {row["batch"].day: row["n"] for row in rows}

    def expected(rows: list[Row], days: list[int]) -> dict[int, float]:
        sides = sides_by_key(rows, "churned", "customer_id")
        rows = [row for row, side in zip(rows, sides, strict=True) if side == "train"]
        return {day: sum(row["churned"] for row in rows if row["loaded_on"].day == day) for day in days}

    # A new day arrives with late rows for the day before, while day 2 is corrected upstream.
    arrived = CUSTOMERS + people(100, 2000, [3, 4])
    corrected = [row | {"churned": True} if row["loaded_on"].day == 2 else row for row in arrived]
    project.load("raw_customers", corrected)
    project.dbt("build", "--select", "daily_model").check()
    assert churned_by_day() == expected(arrived, [1, 2, 3, 4])

    project.dbt(*correct_a_day).check()
    assert churned_by_day() == expected(corrected, [1, 2, 3, 4])

    project.query(forget_a_day)
    assert churned_by_day() == expected(corrected, [2, 3, 4])


def test_the_nightly_job_scores_rejects_accepts_rolls_back_and_prunes(manual):
    project = manual.project
    (score, train, accept, roll_back), (prune,) = commands("scheduling.md"), statements("scheduling.md")

    def statuses() -> dict[int, str]:
        return {row["version"]: row["status"] for row in project.rows("order_versions")}

    last_day, week = max(row["ordered_at"] for row in ORDERS), timedelta(7)
    repeated = [row | {"ordered_at": row["ordered_at"] + week} for row in ORDERS]
    project.load("raw_orders", ORDERS + [row for row in repeated if row["ordered_at"] > last_day])
    scoring = project.dbt(*score).check()
    scores = scoring.rows("order_scores", "as_of, customer_id")
    assert {row["as_of"] for row in scores} == {last_day + timedelta(1), last_day + timedelta(8)}
    assert max(row["as_of"] for row in scoring.rows("order_outcomes")) == last_day + timedelta(8)
    assert sum(row["row_count"] for row in scoring.rows("order_monitor")) == len(scores)

    project.query("update order_features set orders_again = not orders_again")
    training = project.dbt(*train).check()
    assert not set(training.nodes) & set(scoring.nodes)
    assert statuses() == {1: "serving", 2: "rejected"}

    project.dbt(*accept).check()
    assert statuses() == {1: "retired", 2: "rejected", 3: "serving"}

    assert project.dbt(*roll_back).check().rows("order_scores", "as_of, customer_id") == scores
    project.query("update order_registry set version = 40 where version = 3")
    project.query(prune)
    assert statuses() == {1: "serving", 40: "retired"}
