"""Another dbt gives the locked one's results, and each reads and continues the other's models."""

from __future__ import annotations

import json

import pytest
from conformance import cases, tables
from conformance.compare import TOLERANCE, assert_same_rows
from support.project import ROOT, Row, Run

from . import models

DEMO_MODELS = sorted(file.stem for file in ROOT.glob("models/**/*.sql"))
BOOSTED_DEMO_MODELS = ("order_model", "order_registry", "order_evaluation", "call_list")


def comparable(run: Run, name: str) -> list[Row]:
    """A model's settings count by value. Their JSON text, and so its fingerprint, depends on who wrote it."""
    rows = run.rows(name)
    for row in rows:
        for of_the_run in ("run_id", "created_at"):
            row.pop(of_the_run, None)
        if row.get("kind") == "settings":
            settings = json.loads(row["settings"], parse_float=lambda text: f"{float(text):.14e}")
            row.update(settings=json.dumps(settings, sort_keys=True), category=None)
        if row.get("event") and row.get("feature"):
            profile = json.loads(row["feature"], parse_float=lambda text: f"{float(text):.6e}")
            row.update(feature=json.dumps(profile, sort_keys=True))
    return rows


@pytest.fixture(scope="module")
def demos(other, locked):
    return other.demo().check(), locked.demo().check()


@pytest.fixture(scope="module")
def built(other):
    return other.build()


@pytest.fixture(scope="module")
def reference(locked):
    return locked.build()


@pytest.fixture(scope="module")
def tested(built):
    return built.project.dbt("test")


@pytest.fixture(scope="module")
def continued_alone(locked, reference):
    return locked.take_over(reference)


@pytest.fixture(scope="module", params=["other after locked", "locked after other"])
def continued(request, other, locked, built, reference):
    return other.take_over(reference) if request.param == "other after locked" else locked.take_over(built)


@pytest.mark.parametrize("name", DEMO_MODELS)
def test_the_demo_has_the_same_rows(demos, name):
    tolerance = cases.BOOSTED_TOLERANCE if name in BOOSTED_DEMO_MODELS else TOLERANCE
    assert_same_rows(*(comparable(run, name) for run in demos), tolerance)


def test_the_demo_passes_as_many_tests(demos):
    found, expected = ([node.status for node in run.nodes.values()].count("pass") for run in demos)
    assert found == expected > 0


@pytest.mark.parametrize("name", models.BUILT)
def test_the_same_rows(built, reference, name):
    assert_same_rows(comparable(built, name), comparable(reference, name))


@pytest.mark.parametrize("name", cases.MISTAKES)
def test_the_same_refusal(built, reference, name):
    message = reference.error(name).partition("sqlbayes:")[2].splitlines()[0]
    assert f"sqlbayes:{message}" in built.error(name)


@pytest.mark.parametrize("name", cases.GENERIC_TESTS)
def test_generic_test(tested, name):
    *_, status = cases.GENERIC_TESTS[name]
    assert tested[name].status == status, tested[name].message


def test_an_empty_run_gives_the_columns(other, reference):
    project = other.build_empty().check().project
    columns = [row["column_name"] for row in project.query("describe tuned_predictions")]
    expected = reference.rows("tuned_predictions")[0]
    assert project.rows("tuned_predictions") == []
    assert columns == [name for name in expected if not name.startswith("é_p_")]


@pytest.mark.parametrize("name", models.CONTINUED)
def test_each_continues_the_others_models(continued, continued_alone, name):
    assert_same_rows(comparable(continued, name), comparable(continued_alone, name))


def test_both_days_share_one_spelling_of_the_settings(continued):
    monday, tuesday = (row for row in continued.rows("daily", "batch") if row["kind"] == "settings")
    assert (monday["batch"], tuesday["batch"]) == (tables.MONDAY, tables.TUESDAY)
    assert (monday["settings"], monday["category"]) == (tuesday["settings"], tuesday["category"])
