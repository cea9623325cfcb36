"""The commands and the estimator's methods whose results are recorded."""

from __future__ import annotations

import gzip
import json
import pickle

import pandas as pd
import pyarrow.parquet as pq

from ..command_calls import predict_with_reasons, run
from ..stored import FIXTURES, connect, keys, parquet, result

COLUMNS = ["country", "edition", "fee", "code", "floor", "joined", "active", "spend", "products", "note"]


def unpacked(name):
    return gzip.decompress((FIXTURES / "second" / f"{name}.gz").read_bytes())


def write_rows(folder):
    with connect() as connection:
        for name in ("training", "scoring"):
            rows = f"select id, {', '.join(COLUMNS)}, churned from {parquet(f'second/{name}')}"
            connection.execute(f"copy ({rows}) to '{folder / name}.csv' (dateformat '%d/%m/%Y')")


def prepare(folder):
    """The files, and the database with the `model` that `train` boosted by default."""
    write_rows(folder)
    (folder / "sqlbayes.duckdb").write_bytes(unpacked("sqlbayes.duckdb"))


def export(folder):
    query = run(folder, "export --dialect duckdb --keep id")
    with connect() as connection:
        # The query takes cells as they stand: it reads no amounts, trims no spaces and knows no 'NA'.
        numbers = "edition::double as edition, replace(fee[2:], ',', '')::double as fee"
        connection.execute(
            f"create table new_rows as select * replace ({numbers}) from {parquet('second/scoring')}"
        )
        return result(connection, f"from ({query.strip().removesuffix(';')}\n) order by id")


def evaluate(folder):
    return json.loads(run(folder, "evaluate scoring.csv --json"))


def train(folder):
    """The keys of the outcome. Its figures depend on which rows are held out."""
    ignored = ",".join(name for name in COLUMNS if name not in ("floor", "active"))
    return keys(json.loads(run(folder, f"train training.csv --label churned --ignore {ignored} --json")))


TABLES = [predict_with_reasons, export]
OUTCOMES = [evaluate]


def frame(name):
    """X and y. X has strings that look like numbers or missing cells, None, a Categorical and two dates."""
    rows = pq.read_table(FIXTURES / "second" / f"{name}.parquet").to_pylist()
    X = pd.DataFrame({column: pd.Series([row[column] for row in rows], dtype=object) for column in COLUMNS})
    X["floor"] = pd.Categorical(X["floor"].astype("Int64"))
    X["spend"] = X["spend"].astype(float)
    X["seen_at"] = pd.to_datetime([row["seen_at"] for row in rows])
    return X, ["Yes" if row["churned"] else "No" for row in rows]


def estimator(method):
    return pickle.loads(unpacked(f"estimator_{method}.pickle"))


def estimates(fitted):
    X, _ = frame("scoring")
    rows = zip(fitted.predict(X).tolist(), fitted.predict_proba(X).tolist(), strict=True)
    return {
        "columns": ["predicted", *fitted.classes_.tolist()],
        "rows": [[predicted, *probabilities] for predicted, probabilities in rows],
        "kinds": fitted.kinds_,
        "parameters": fitted.get_params(),
    }


# The default boosts. A plain model gives every cell points, so any that is read differently shows.
ESTIMATORS = {"default": {}, "plain": {"method": "plain", "categorical": ["edition", "fee"]}}
