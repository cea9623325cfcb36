"""The compiled SQL is short enough to read, and cheap on a warehouse that runs each use of a CTE anew."""

import re
from collections import Counter
from functools import cache

import pytest
import sqlglot
from sqlglot import exp
from support.project import ROOT, macro
from support.tables import customers

SEVEN = {
    "categorical": ["plan", "shop", "tier"],
    "binned": ["spend", "height"],
    "gaussian": "age",
    "text": "note",
}


@pytest.fixture(scope="module")
def run(project):
    rows = project.load("customers", customers(161, 200))
    view = project.model("viewed", f"select * from {{{{ {rows} }}}}", materialized="view")
    seven = project.model("seven", macro("fit", rows, "y", **SEVEN))
    project.model("seven_from_view", macro("fit", view, "y", **SEVEN))
    project.model("scores", macro("predict", seven, rows))
    project.model("live_scores", macro("predict", seven, rows), materialized="view")
    project.model("validated", macro("cross_validate", seven, rows, "row_id"))
    two = project.model("two", macro("fit", rows, "y", categorical=["plan", "shop"]))
    project.model("two_scores", macro("predict", two, rows, keep="row_id"))
    return project.dbt("run")


def expanded(run, name):
    """How often each table and CTE is read with every CTE written out in place, and the CTEs' names."""
    tree = sqlglot.parse_one(run.built(name).compiled_sql, dialect="duckdb")
    bodies = {cte.alias: cte.this for cte in tree.find_all(exp.CTE)}
    tree.find(exp.With).pop()

    @cache
    def uses(cte):
        total = Counter()
        for table in (bodies[cte] if cte else tree).find_all(exp.Table):
            total += Counter([table.name]) + (uses(table.name) if table.name in bodies else Counter())
        return total

    return uses(None), set(bodies)


def test_a_small_predict_is_short_and_speaks_of_its_features(run):
    sql = run.built("two_scores").compiled_sql.strip()
    assert len(sql.splitlines()) <= 120
    assert all(name in sql for name in ("cell_plan", "by_shop", "score_a"))
    assert not re.search(r"value_\d|kept_\d|segment|weight|row_key", sql)


@pytest.mark.parametrize(("name", "source"), [("seven", "customers"), ("seven_from_view", "viewed")])
def test_fit_reads_its_source_a_few_times(run, name, source):
    assert 1 <= expanded(run, name)[0][source] <= 12


@pytest.mark.parametrize(("name", "limit"), [("scores", 75), ("live_scores", 75), ("validated", 2500)])
def test_cte_instances(run, name, limit):
    uses, ctes = expanded(run, name)
    assert 1 <= sum(uses[cte] for cte in ctes) <= limit


def test_only_dialects_ask_which_engine_they_are_on():
    for file in (ROOT / "macros").rglob("*.sql"):
        if file.parent.name != "dialects":
            assert not re.search(
                r"_engine\(|adapter\.(type|dispatch)|target\.type", file.read_text("utf-8")
            ), file


def test_comments_in_the_sql_hold_no_quote_or_semicolon():
    for file in (ROOT / "macros").rglob("*.sql"):
        assert not re.findall(r"""(?m)^ *-- .*['";]""", file.read_text("utf-8")), file
