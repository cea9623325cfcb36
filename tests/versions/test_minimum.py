"""`--other-dbt` is in an environment of exactly the stated minimum versions, and the commands work there."""

from __future__ import annotations

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pyarrow.parquet
import pytest
import yaml
from conformance.compare import assert_same_rows
from packaging.requirements import Requirement
from packaging.version import Version
from support.project import ROOT


@pytest.fixture(scope="module")
def python(other):
    return Path(other.dbt).with_name("python")


def installed(python, package):
    code = f"from importlib.metadata import version; print(version({package!r}))"
    return subprocess.check_output([python, "-c", code], text=True).strip()


@pytest.mark.parametrize("package", ["dbt-core", "dbt-duckdb", "duckdb"])
def test_the_wheels_minimum_is_the_one_tested(python, package):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (required,) = (each for each in map(Requirement, project["dependencies"]) if each.name == package)
    (minimum,) = (bound.version for bound in required.specifier if bound.operator == ">=")
    assert Version(minimum) == Version(installed(python, package))


def test_the_packages_minimum_is_the_one_tested(python):
    project = yaml.safe_load((ROOT / "dbt_project.yml").read_text(encoding="utf-8"))
    assert f">={installed(python, 'dbt-core')}" in project["require-dbt-version"]


def test_the_readme_states_the_versions_tested(python):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert f"dbt {installed(python, 'dbt-core')} or later" in readme
    assert f"DuckDB, {installed(python, 'duckdb')} or later" in readme


def predictions(python, folder):
    penguins = ROOT / "seeds" / "penguins.csv"
    for command in (
        ["train", penguins, "--label", "species"],
        ["predict", penguins, "--probabilities", "--output", "predictions.parquet"],
    ):
        environment = os.environ | {"PYTHONPATH": str(ROOT / "python")}
        subprocess.run([python, "-m", "sqlbayes", *command], cwd=folder, env=environment, check=True)
    return pyarrow.parquet.read_table(folder / "predictions.parquet").to_pylist()


def test_the_commands_predict_the_same(python, tmp_path_factory):
    found, expected = (predictions(each, tmp_path_factory.mktemp("job")) for each in (python, sys.executable))
    assert_same_rows(found, expected)
