"""How the fixtures were made, once, with the code of version 0.1.0 (commit e48a123).

They are never recorded again: they stand for the tables that users have stored and the results that they rely
on. When a test of this folder fails, the code is wrong. This script was run as
`PYTHONPATH=tests python -m release.record`.
"""

from __future__ import annotations

import gzip
import json
import random
import tempfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from support.project import macro, ref

from . import command_calls, macro_calls
from .macro_calls import ALL_CLASSES, CALLS, FITS, GATES, SCORING, VIEWS
from .stored import FIXTURES, connect, result

WORDS = ["The", "thanks", "great", "Café", "bill", "app", "slow!", "refund", "cancel"]


def people(ids: range, days: list[int], *, new: bool = False) -> pa.Table:
    """A tenth of the cells are NULL. New rows also have unseen categories, words and segments."""
    chance = random.Random(ids.start)

    def near(values: list, level: int, unseen: object) -> object:
        return (
            unseen
            if new and chance.random() < 0.15
            else chance.choice(values[level : len(values) - 2 + level])
        )

    rows = []
    for number in ids:
        level = chance.choice([0, 0, 1, 1, 2])
        cells = {
            "plan": near(["basic", "it's pro", "", "Équipe", "max"], level, "trial"),
            "active": chance.random() < 0.3 + 0.2 * level,
            "floor": near([-1, 0, 1, 2, 10], level, 99),
            "joined": near([date(2024, month, 15) for month in range(1, 7)], level, date(2020, 2, 29)),
            "fee": near(
                list(map(Decimal, ["0.00", "0.10", "5.00", "9.99", "12.50"])), level, Decimal("7.25")
            ),
            "height": chance.gauss(level, 1.5),
            "spend": round(chance.gauss(8 + 4 * level, 8), 1),
            "calls": chance.randint(0, 3 + level),
            "web": chance.randint(0, 3 + level),
            "app": chance.randint(0, 5 - level),
            "note": " ".join(str(near(WORDS, level, "zebra")) for _ in range(chance.randint(3, 6))),
            "subject": " ".join(str(near(WORDS, level, "zebra")) for _ in range(chance.randint(0, 2))),
            "company": near(["Ab", "abc", "b c", "cab", "Ça"], level, "xyz"),
            "region": near(["north", "north", "north", "south", "south"], level, "moon"),
        }
        cells = {name: None if chance.random() < 0.1 else cell for name, cell in cells.items()}
        labels = {"grade": ["low", "Mid-range", "high"][level], "tier": [10, 2, -1][level]}
        labels["churned"] = level + chance.random() > 1.4
        labels = dict.fromkeys(labels) if number % 23 == 0 else labels
        others = {"seats": chance.choice([0, 0.5, 1, 1, 3]), "day": date(2025, 3, chance.choice(days))}
        rows.append({"id": number, **cells, **labels, **others})
    return pa.Table.from_pylist(rows)


def keep(name: str, content: bytes) -> None:
    (FIXTURES / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


def record_rows() -> None:
    pq.write_table(people(range(1, 241), [1, 2, 3]), FIXTURES / "training.parquet")
    pq.write_table(people(range(301, 381), [3, 4], new=True), FIXTURES / "later.parquet")
    pq.write_table(people(range(401, 431), [5], new=True), FIXTURES / "scoring.parquet")


def record_models(folder: Path) -> None:
    project = macro_calls.training_project(folder)
    for name, (model, shape) in VIEWS.items():
        project.model(
            name, macro("predict", ref(model), SCORING, shape=shape, **ALL_CLASSES), materialized="view"
        )
    run = project.dbt("run").check()
    keep("views.json", json.dumps({name: run[name].compiled_sql for name in VIEWS}).encode())
    with connect(project.warehouse.path) as connection:
        for name, table in ({name: f"fit_{name}" for name in FITS} | {"tuned": "tune"}).items():
            connection.execute(f"copy {table} to '{FIXTURES}/stored_{name}.parquet' (compression zstd)")


def record_macros(folder: Path) -> None:
    project = macro_calls.whole_project(folder)
    run = project.dbt("build")
    with connect(project.warehouse.path) as connection:
        results = {name: result(connection, f'from "{name}"') for name in [*CALLS, "tune", "continued"]}
    results["gates"] = {name: run[name].status for name in [*GATES, "invalid"]}
    keep("macros.json", json.dumps(results).encode())


def record_commands(folder: Path) -> None:
    command_calls.write_rows(folder)
    command_calls.run(folder, "train training.csv --label grade --ignore churned --categorical floor,fee")
    plain = "--name plain --no-tune --ignore grade,note --gaussian height"
    command_calls.run(folder, f"train training.csv --label churned {plain}")
    keep("sqlbayes.duckdb", (folder / "sqlbayes.duckdb").read_bytes())
    results = {call.__name__: call(folder) for call in command_calls.TABLES + command_calls.OUTCOMES}
    keep("commands.json", json.dumps(results).encode())


if __name__ == "__main__":
    # This fails, as it should, now that the folder exists.
    FIXTURES.mkdir()
    record_rows()
    for record in (record_models, record_macros, record_commands):
        with tempfile.TemporaryDirectory() as temporary:
            record(Path(temporary))
