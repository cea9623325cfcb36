"""The commands whose results are recorded. Each function returns what a user's program could depend on."""

from __future__ import annotations

import csv
import gzip
import io
import json
import sqlite3
from contextlib import closing

from support.project import Project
from wrapper.helpers import sqlbayes, succeeded

from .macro_calls import load
from .stored import FIXTURES, connect, parquet, result

FEATURES = "plan, active, floor, fee, height, spend, note"


def write_rows(folder):
    with connect() as connection:
        for name in ("training", "scoring"):
            rows = f"select id, {FEATURES}, grade, churned from {parquet(name)}"
            connection.execute(f"copy ({rows}) to '{folder / name}.csv'")


def prepare(folder):
    """The files, and the database with the tuned `model`, which has text, and the untuned `plain`."""
    write_rows(folder)
    (folder / "sqlbayes.duckdb").write_bytes(gzip.decompress((FIXTURES / "sqlbayes.duckdb.gz").read_bytes()))


def run(folder, command):
    return succeeded(sqlbayes(folder, *command.split())).stdout


def predict(folder):
    header, *rows = csv.reader(io.StringIO(run(folder, "predict scoring.csv --name plain")))
    at = header.index("probability")
    return {"columns": header, "rows": [[*row[:at], float(row[at]), *row[at + 1 :]] for row in rows]}


def predict_with_reasons(folder):
    run(folder, "predict scoring.csv --keep id --probabilities --explain --prefix my_ -o scores.parquet")
    with connect() as connection:
        return result(connection, f"from '{folder}/scores.parquet'")


def export_for_duckdb(folder):
    query = run(folder, "export --dialect duckdb --keep id")
    with connect() as connection:
        connection.execute(f"create table new_rows as from {parquet('scoring')}")
        return result(connection, f"from ({query.strip().removesuffix(';')}\n) order by id")


def export_for_sqlite(folder):
    query = json.loads(run(folder, "export --dialect sqlite --name plain --table people --keep id --json"))[
        "sql"
    ]
    with connect() as source, closing(sqlite3.connect(":memory:")) as connection:
        source.sql(f"select id, {FEATURES} from {parquet('scoring')}").df().to_sql("people", connection)
        cursor = connection.execute(query)
        return {"columns": [column[0] for column in cursor.description], "rows": sorted(map(list, cursor))}


def evaluate(folder):
    return json.loads(run(folder, "evaluate scoring.csv --name plain --json"))


def report(folder):
    outcome = json.loads(run(folder, "report --json"))
    page = (folder / outcome["output"]).read_text(encoding="utf-8")
    return outcome | {"starts": page[:15].lower(), "names": [n for n in FEATURES.split(", ") if n in page]}


def init(folder):
    (folder / "shop").mkdir()
    load(Project(folder / "shop"), ["training"])
    ignored = "grade,tier,day,subject,company"
    outcome = json.loads(
        run(folder / "shop", f"init training --label churned --ignore {ignored} --tune --json")
    )
    return {
        "files": sorted(outcome["files"]),
        "written": sorted(path.name for path in folder.glob("shop/models/churned/*")),
        "kinds": {column["name"]: column["kind"] for column in outcome["columns"]},
        "has_next_steps": bool(outcome["next_steps"]),
    }


TABLES = [predict, predict_with_reasons, export_for_duckdb, export_for_sqlite]
OUTCOMES = [evaluate, report, init]
