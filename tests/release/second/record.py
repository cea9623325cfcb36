"""How the fixtures were made, once, with the macros and the wrapper of commit 18e6838.

Like the first release's, they are never recorded again. This script was run in an export of that commit, as
`PYTHONPATH=python:tests python -m release.second.record`.
"""

from __future__ import annotations

import json
import pickle
import random
import tempfile
from datetime import date, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from sqlbayes import NaiveBayesClassifier
from support.project import macro, ref

from ..command_calls import run
from ..macro_calls import TRAINING
from ..record import WORDS, keep
from ..stored import FIXTURES, connect, keys, result
from . import macro_calls, wrapper_calls
from .macro_calls import APPEND, BOUNDS, CALLS, CARRIED_ON, EXPORTED, LATER, LEARNED, MAPPINGS

FOLDER = FIXTURES / "second"


def accounts(ids: range, days: list[int], *, new: bool = False) -> pa.Table:
    """Some cells are NULL, and `active` and `floor` matter only together. New rows have unseen values."""
    chance = random.Random(ids.start)

    def near(values: list, level: int, unseen: object) -> object:
        if new and chance.random() < 0.1:
            return unseen
        return values[level * (len(values) - 1) // 2] if chance.random() < 0.3 else chance.choice(values)

    rows = []
    for number in ids:
        level, floor = chance.choice([0, 0, 1, 2, 2]), chance.choice([-1, 1, 2, 10])
        cells = {
            "plan": near(["basic", "it's pro", "Équipe"], level, "trial"),
            "active": (floor > 1) == (level == 2) if chance.random() < 0.9 else floor > 1,
            "floor": floor,
            "height": round(chance.gauss(level, 2), 1),
            "spend": float(round(chance.gauss(20 + 2 * level, 6))) / 2,
            "note": " ".join(str(near(WORDS, level, "zebra")) for _ in range(chance.randint(3, 4))),
            "joined": date(2024, near([1, 2, 6], level, 12), chance.choice([3, 5, 14, 28])),
            "seen_at": datetime(2025, 2, chance.randint(1, 3), near([0, 9, 23], level, 12), 30),
            "topics": [near(["bills", "Apps", "a b"], level, "new") for _ in range(chance.randint(0, 2))],
            "products": "|".join({near(["tv", "web", "gas", "tel"], level, "car"): 1 for _ in range(3)}),
            "country": near(["NA", "NZ", "None", "DE"], level, "null"),
            "edition": near(["1.10", "2.0", "1.1"], level, "1.100"),
            "fee": near(["$5", "$12.50", "$1,000.00"], level, "$5.00"),
            "code": near(["007", "1.10", "$5", "x", " x ", "1.1", "7"], level, "07"),
        }
        cells = {name: None if chance.random() < 0.06 else cell for name, cell in cells.items()}
        others = {
            "region": "moon" if new and number % 10 == 0 else chance.choice(["north", "south"]),
            "seats": chance.choice([0.5, 1, 1, 3]),
            "day": date(2025, 3, chance.choice(days)),
        }
        labels = {"grade": ["low", "Mid-range", "high"][level], "churned": level + chance.random() > 1.8}
        rows.append({"id": number, **cells, **others, **labels})
    return pa.Table.from_pylist(rows)


def record_rows() -> None:
    tables = {
        "training": accounts(range(1, 901), [1, 2, 3]),
        "later": accounts(range(1001, 1301), [3, 4], new=True),
        "scoring": accounts(range(2001, 2031), [5], new=True),
    }
    for name, table in tables.items():
        pq.write_table(table, FOLDER / f"{name}.parquet", compression="zstd")


def record_models(folder: Path) -> None:
    project = macro_calls.training_project(folder)
    for name, options in macro_calls.FITS.items():
        project.model(f"fit_{name}", macro("fit", TRAINING, **options))
    project.model("boosted", macro("boost", ref("fit_segmented"), TRAINING, pairs=2))
    project.model("tuned", macro("tune", ref("fit_auto"), TRAINING))
    project.model("cutoffs", macro("with_cutoffs", ref("tuned"), LATER, **BOUNDS))
    project.dbt("run").check()
    for candidate, options in [
        ("fit_small", {}),
        ("cutoffs", {}),
        ("fit_auto", {"at_least": {"roc_auc": 0.999}}),
        ("fit_auto", {"pin": 1}),
    ]:
        project.model("registry", macro("promote", ref(candidate), LATER, **options), **APPEND)
        project.dbt("run", "--select", "registry").check()
    with connect(project.warehouse.path) as connection:
        for name in macro_calls.MODELS:
            table = f"fit_{name}" if name in macro_calls.FITS else name
            connection.execute(f"copy {table} to '{FOLDER}/stored_{name}.parquet' (compression zstd)")


def record_macros(folder: Path) -> None:
    project = macro_calls.whole_project(folder)
    project.dbt("run").check()
    with connect(project.warehouse.path) as connection:
        results = {name: result(connection, f'from "{name}"') for name in [*CALLS, *CARRIED_ON]}
        results |= {name: result(connection, f'from "{name}"')["columns"] for name in LEARNED}
        results |= {name: keys(macro_calls.mapping(connection, name)) for name in MAPPINGS}
        results |= {f"export_{name}": macro_calls.exported_scores(connection, name) for name in EXPORTED}
    keep("second/macros.json", json.dumps(results).encode())


def record_database(folder: Path) -> None:
    wrapper_calls.write_rows(folder)
    run(folder, "train training.csv --label churned --json")
    keep("second/sqlbayes.duckdb", (folder / "sqlbayes.duckdb").read_bytes())


def record_wrapper(folder: Path) -> None:
    wrapper_calls.prepare(folder)
    results = {call.__name__: call(folder) for call in wrapper_calls.TABLES + wrapper_calls.OUTCOMES}
    results["train"] = wrapper_calls.train(folder)
    for name, parameters in wrapper_calls.ESTIMATORS.items():
        fitted = NaiveBayesClassifier(**parameters).fit(*wrapper_calls.frame("training"))
        keep(f"second/estimator_{name}.pickle", pickle.dumps(fitted))
        results[f"estimator_{name}"] = wrapper_calls.estimates(fitted)
    keep("second/wrapper.json", json.dumps(results).encode())


if __name__ == "__main__":
    # This fails, as it should, now that the folder exists.
    FOLDER.mkdir()
    record_rows()
    for record in (record_models, record_macros, record_database, record_wrapper):
        with tempfile.TemporaryDirectory() as temporary:
            record(Path(temporary))
