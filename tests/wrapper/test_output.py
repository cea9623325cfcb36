from __future__ import annotations

import json
from pathlib import Path

import duckdb
import pytest
from sqlbayes.common import output, sql

from .helpers import read_csv, sqlbayes

AS_TYPED = ["-17.5", "+3", "-1,5", "-1e-3", "-$4.50", "-5%", "007", "Yes", "-", "a=b", "two\nlines"]
FORMULAS = ["=1+1", "+A1", "-2+3", "-2e3+A1", "@SUM(A1)", '=HYPERLINK("x")', " =1", "\tx"]


def test_only_formulas_get_an_apostrophe(tmp_path: Path) -> None:
    rows = f'select unnest([{sql.literals(AS_TYPED + FORMULAS)}]) as "=heading", -1.5 as number'
    output.write_rows(duckdb.connect(), rows, tmp_path / "out.csv")
    written = read_csv((tmp_path / "out.csv").read_text())
    assert [row["'=heading"] for row in written] == AS_TYPED + ["'" + cell for cell in FORMULAS]
    assert {row["number"] for row in written} == {"-1.5"}


@pytest.mark.parametrize("suffix", [".parquet", ".jsonl"])
def test_formats_that_no_spreadsheet_runs_keep_every_cell(tmp_path: Path, suffix: str) -> None:
    output.write_rows(duckdb.connect(), "select '=1+1' as cell", tmp_path / f"out{suffix}")
    assert duckdb.sql(f"from '{tmp_path}/out{suffix}'").fetchall() == [("=1+1",)]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path: Path) -> None:
    (tmp_path / "out.csv").write_text("old")
    rows = "select case when range < 300000 then range else error('late') end as n from range(300001)"
    with pytest.raises(duckdb.Error, match="late"):
        output.write_rows(duckdb.connect(), rows, tmp_path / "out.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.csv": "old"}


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_keeps_what_is_written_around_the_rows(capfd, name):
    print("before", flush=True)
    output.write_rows(duckdb.connect(), "select 1 as n", Path(name))
    print("after")
    assert capfd.readouterr().out == "before\nn\n1\nafter\n"


@pytest.mark.parametrize(
    "command",
    [
        "predict new.csv --output -",
        "points --positive-class Yes --output /dev/stdout",
        "export --dialect sqlite --output -",
        "report --output -",
        "examples log.csv --key id --time at --horizon 30 --output rows.csv --to-score -",
    ],
)
def test_json_shares_standard_output_with_nothing(tmp_path, command):
    result = sqlbayes(tmp_path, *command.split(), "--json")
    assert result.returncode == 2
    assert json.loads(result.stdout)["error"].endswith("and --json would share standard output. Name a file.")
