"""A user's own dbt executable, here a script that leaves a mark and then runs the installed one."""

import pytest
from sqlbayes import NaiveBayes, SqlbayesError
from support.project import DBT, Project

from .helpers import sqlbayes


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_the_argument_names_the_dbt_that_does_the_work(trained, tmp_path, monkeypatch):
    monkeypatch.setenv("SQLBAYES_DBT", "overruled")
    own = script(tmp_path / "my dbt", f'touch "$0 ran"; exec "{DBT}" "$@"')
    assert "predicted_class" in NaiveBayes(trained.db, dbt=own).export("duckdb")
    assert (tmp_path / "my dbt ran").exists()


def test_the_variable_names_one_on_the_path(trained, tmp_path, monkeypatch):
    script(tmp_path / "other-dbt", "echo the other one; exit 1")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("SQLBAYES_DBT", "other-dbt")
    with pytest.raises(SqlbayesError, match="dbt failed: the other one"):
        NaiveBayes(trained.db).export("duckdb")


def test_a_relative_path_starts_from_the_current_folder(tmp_path):
    script(tmp_path / "dbt", "echo the other one; exit 1")
    (tmp_path / "shop").mkdir()
    Project(tmp_path / "shop")
    result = sqlbayes(tmp_path, "init", "people", "--label", "y", "--project-dir", "shop", "--dbt", "./dbt")
    assert (result.returncode, result.stderr) == (1, "sqlbayes: dbt failed: the other one\n")
