"""The macros return what the release's did, and work with the tables and views that it left."""

import duckdb
import pytest

from .macro_calls import CALLS, GATES, VIEWS, whole_project
from .stored import assert_same, connect, recorded, result


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return whole_project(tmp_path_factory.mktemp("release")).dbt("build")


def query(run, sql):
    with connect(run.project.warehouse.path) as connection:
        return result(connection, sql)


def table(run, name, where="true"):
    run.built(name)
    return query(run, f'from "{name}" where {where}')


@pytest.mark.parametrize("name", [*CALLS, "continued"])
def test_same_result(run, name):
    assert_same(table(run, name), recorded("macros")[name])


@pytest.mark.parametrize("name", [*GATES, "invalid"])
def test_same_verdict(run, name):
    assert run[name].status == recorded("macros")["gates"][name], run[name].message


def test_tune_returns_a_model_of_the_same_columns_that_scores(run):
    assert table(run, "tune")["columns"] == recorded("macros")["tune"]["columns"]
    scores, before = table(run, "tune_scores"), recorded("macros")["predict_tuned_wide"]
    assert scores["columns"] == before["columns"]
    assert [sum(row[-3:]) for row in scores["rows"]] == pytest.approx([1] * len(before["rows"]), abs=1e-9)


def test_a_continued_model_equals_a_full_fit(run):
    # Only the settings differ, since the full fit is given the first build's edges.
    statistics = "kind <> 'settings'"
    assert_same(table(run, "continued", statistics), table(run, "refitted", statistics))
    assert_same(table(run, "continued_scores"), table(run, "refitted_scores"))


@pytest.mark.parametrize("name", VIEWS)
def test_an_old_view_reads_a_new_model_or_stops(run, name):
    model, _ = VIEWS[name]
    run.built(model)
    if model == "tune":
        # It would misread format 2.
        with pytest.raises(duckdb.Error, match="sqlbayes: .* dbt build"):
            query(run, recorded("views")[name])
    else:
        expected = recorded("macros")[f"predict_{model.removeprefix('fit_')}_wide"]
        assert_same(query(run, recorded("views")[name]), expected)
