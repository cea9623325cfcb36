"""Write the table `peer_features` into a task's DuckDB file with featuretools, and print what that took.

featuretools needs an older pandas than the project's, so this script has an environment of its own.
"""

from __future__ import annotations

import json
import sys
import warnings
from collections.abc import Sequence
from time import perf_counter, process_time

import duckdb
import featuretools
import pandas as pd

AGGREGATES = [
    *("count", "sum", "mean", "min", "max", "last", "num_unique"),
    *("time_since_first", "time_since_last"),
]


def write_features(connection: duckdb.DuckDBPyConnection, event_tables: Sequence[str]) -> int:
    """Returns the number of columns that were added to the examples."""
    examples = connection.execute("from examples").df()
    keys = connection.execute(" union ".join(f"select id from {t}" for t in ["examples", *event_tables])).df()
    entities = featuretools.EntitySet().add_dataframe(keys, "keys", index="id")
    for name in event_tables:
        events = connection.execute(f"from {name}").df()
        # Left to guess, featuretools takes some numbers for categories.
        types = {
            column: "Double" if events[column].dtype.kind in "iuf" else "Categorical"
            for column in events.columns.drop(["id", "happened_at"])
        }
        entities.add_dataframe(
            events, name, index="event", make_index=True, time_index="happened_at", logical_types=types
        )
        entities.add_relationship("keys", "id", name, "id")

    features, definitions = featuretools.dfs(
        entityset=entities,
        target_dataframe_name="keys",
        cutoff_time=examples[["id", "as_of"]].rename(columns={"as_of": "time"}),
        include_cutoff_time=False,
        agg_primitives=AGGREGATES,
        trans_primitives=[],
        max_depth=1,
    )
    if features.index.tolist() != examples["id"].tolist():
        raise SystemExit("featuretools returned the rows in another order.")
    connection.register("made", pd.concat([examples, features.reset_index(drop=True)], axis="columns"))
    connection.execute("create or replace table peer_features as from made")
    return len(definitions)


def main() -> None:
    database, *event_tables = sys.argv[1:]
    warnings.simplefilter("ignore", FutureWarning)
    with duckdb.connect(database, config={"autoinstall_known_extensions": False}) as connection:
        connection.execute("set enable_progress_bar = false")
        start, cpu_start = perf_counter(), process_time()
        columns = write_features(connection, event_tables)
        seconds, cpu_seconds = perf_counter() - start, process_time() - cpu_start
    print(json.dumps({"columns": columns, "seconds": seconds, "cpu_seconds": cpu_seconds}))


if __name__ == "__main__":
    main()
