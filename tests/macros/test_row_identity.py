"""Tokens and cells find their way back to their own row, whether or not the source has row ids."""

import pytest
from support import oracle
from support.cases import assert_predictions
from support.project import macro
from support.tables import customers

TRAIN, SCORE = customers(151, 150), customers(152, 30)
OPTIONS = {"categorical": "plan", "gaussian": "age", "text": "note"}
SHAPES = ["wide", "narrow"]
SOURCES = {"with_deletions": True, "with_own_rowid": False, "seen_through_view": False, "from_file": False}


@pytest.fixture(scope="module")
def run(project):
    model = project.model("model", macro("fit", project.load("train", TRAIN), "y", **OPTIONS))
    project.load("with_deletions", [*(row | {"row_id": -1} for row in SCORE), *SCORE])
    project.query("delete from with_deletions where row_id = -1")
    project.load("with_own_rowid", [row | {"RowID": 7} for row in SCORE])
    project.query("create view seen_through_view as from with_deletions")
    # A table that merely shares the name of the source that dbt reads from a file.
    file = project.path / "rows.parquet"
    project.query(f"copy with_deletions to '{file}'; create table from_file as from train")
    tables = [{"name": name} for name in ["train", *SOURCES]]
    tables[-1]["config"] = {"meta": {"external_location": str(file)}}
    sources = {name: project.source(name) for name in SOURCES}
    project.write_yaml(
        "models/sources.yml", {"sources": [{"name": "raw", "schema": "main", "tables": tables}]}
    )

    for shape in SHAPES:
        for name, source in sources.items():
            call = macro("predict", model, source, keep="row_id", probabilities=True, shape=shape)
            project.model(f"{name}_{shape}", call)
    call = macro("predict", model, sources["with_deletions"], keep="row_id", probabilities=True)
    project.model("as_view", call, materialized="view")
    return project.dbt("run")


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("name", "has_row_ids"), SOURCES.items())
def test_each_row_gets_its_own_score(run, name, has_row_ids, shape):
    assert_predictions(run.rows(f"{name}_{shape}"), oracle.fit(TRAIN, "y", **OPTIONS), SCORE)
    assert ("row_number() over ()" not in run[f"{name}_{shape}"].compiled_sql) == has_row_ids


def test_a_view_does_not_count_on_its_source_staying_a_table(run):
    assert "rowid" not in run.built("as_view").compiled_sql
