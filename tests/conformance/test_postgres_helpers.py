"""Two sets of helpers that other warehouses rely on too, and that PostgreSQL can run for real."""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Callable
from itertools import groupby

import pytest
from support.project import ROOT, Project, Run, macro

from . import cases
from .compare import assert_same_rows

pytestmark = pytest.mark.postgres

WITHOUT_TEXT = ["quoted", "quoted_wide", "quoted_narrow", "large"]


def border_characters() -> list[str]:
    """Both ends of each run of one category, in a version of Unicode that every engine knows."""
    borders = []
    for category, run in groupby(map(chr, range(1, sys.maxunicode + 1)), unicodedata.ucd_3_2_0.category):
        characters = list(run)
        borders += [] if category in ("Cn", "Cs") else [characters[0], characters[-1]]
    return borders


def test_spelled_out_classes_find_the_same_words(
    new_project: Callable[..., Project], tmp_path_factory: pytest.TempPathFactory
) -> None:
    texts = [f"{character * 2} x{character} 1{character}" for character in border_characters()]
    models = []
    for project in (new_project("unicode"), Project(tmp_path_factory.mktemp("unicode_reference"))):
        source = project.load("borders", {"label": ["a"] * len(texts), "body": texts})
        project.model("words", macro("fit", source, "label", text="body"))
        models.append(project.dbt("run").rows("words"))
    assert len(models[1]) > 1000
    assert_same_rows(*models)


@pytest.fixture(scope="module")
def standard_sql(new_project: Callable[..., Project]) -> Run:
    """PostgreSQL as an adapter that the package does not know: each of its helpers leads to the default."""
    project = new_project("standard_sql")
    helpers = re.findall(
        r"macro postgres__(\w+)", (ROOT / "macros/sql/dialects/postgres.sql").read_text("utf-8")
    )
    forward = "{% macro postgres__@() %}{% do return(sqlbayes.default__@(*varargs)) %}{% endmacro %}\n"
    project.write("macros/defaults.sql", "".join(forward.replace("@", helper) for helper in helpers))
    cases.write_project(project)
    return project.dbt("run", "--select", "worded", *WITHOUT_TEXT)


@pytest.mark.parametrize("case", WITHOUT_TEXT)
def test_an_unknown_adapter_gets_standard_sql(standard_sql: Run, reference: Run, case: str) -> None:
    assert_same_rows(standard_sql.rows(case), reference.rows(case))


def test_an_unknown_adapter_is_told_which_helper_it_lacks(standard_sql: Run) -> None:
    assert "Define the macro postgres__sqlbayes_words" in standard_sql.error("worded")
