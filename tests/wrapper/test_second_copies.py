"""What the wrapper must know before dbt starts is equal to what the macros know."""

import json
import re

import pytest
from sqlbayes.common import names
from sqlbayes.operations import arguments
from sqlbayes.running import runner
from support.project import Project, literal

COLUMNS = ["Total Charges", "plan-type", "a_b", "A B", "Größe", "tab\tbed", "x.y"]
MATCHED = [*COLUMNS, "total_charges", "TOTALCHARGES", "Plan Type", "GRÖßE", "tabbed", "X.Y"]
UNMATCHED = ["ab", "xy", "total", "grösse"]


def document(expression):
    return f"select {{{{ sqlbayes.literal(tojson({expression})) if execute }}}} as json"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("copies"))
    plumbing = (runner.ROOT / "project" / "macros" / "plumbing.sql").read_text()
    project.write("macros/matching.sql", re.search(r"(?s){% macro match_column.*?endmacro %}", plumbing)[0])
    calls = ", ".join(f"match_column({literal(name)}, {literal(COLUMNS)})" for name in MATCHED + UNMATCHED)
    project.model("matches", document(f"[{calls}]"))
    project.model("kinds", document("sqlbayes._kinds() | list"))
    project.dbt("run").check()
    return project


def returned(project, model):
    (row,) = project.rows(model)
    return json.loads(row["json"])


def test_the_kinds_are_those_of_the_package(project):
    # `dates` is no kind of its own: `fit` makes features of other kinds from a date.
    assert set(arguments.KINDS) == {*returned(project, "kinds"), "dates"}


def test_names_match_in_a_file_as_in_a_warehouse(project):
    found = [names.find(name, COLUMNS) for name in MATCHED + UNMATCHED]
    assert found == returned(project, "matches")
    assert [match is not None for match in found] == [True] * len(MATCHED) + [False] * len(UNMATCHED)
