"""`boost` beside LightGBM, and what it asks of a warehouse that charges by the query."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

import duckdb
import lightgbm
import numpy as np
import pyarrow as pa
from support.project import NO_DOWNLOADS, Project, macro

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed.data import Table
from benchmarks.speed.scale import MEMORY_LIMIT
from benchmarks.speed.scikit import Array, Mixed
from benchmarks.speed.timing import add_copies, build, stopwatch
from benchmarks.speed.workbench import EXAMPLES, Options, fit, predict

SMALL_SAMPLE = 100_000


class LightGBM(Mixed):
    """With its defaults, and the categories as its own categorical features."""

    def _fit(self, table: pa.Table, labels: Array) -> None:
        categories = list(range(len(self.numbers), len(self.columns)))
        self.model = lightgbm.LGBMClassifier(verbose=-1)
        self.model.fit(self._cells(table, self._learn_codes(table)), labels, categorical_feature=categories)

    def _log_scores(self, table: pa.Table) -> Array:
        return np.asarray(
            self.model.booster_.predict(self._cells(table, self._apply_codes(table)), raw_score=True)
        )

    def _cells(self, table: pa.Table, codes: Sequence[Array]) -> Array:
        return np.column_stack([self._numbers(table), *codes])


def boosted(options: Options) -> None:
    table = Table(options.rows(10_000_000))
    project, warehouse = options.duckdb_project("boosted", table, memory_limit=MEMORY_LIMIT)
    fresh = project.model("fresh", replace(table, rows=options.rows(500_000), first=table.rows).sql)
    model = add_copies(
        project, "model", fit(table, gaussian=[], binned=table.gaussian, bins=64), options.repeats
    )
    snapshot = project.model("boosted", macro("boost", model, EXAMPLES))
    sampled = project.model("sampled", macro("boost", model, EXAMPLES, sample=SMALL_SAMPLE))
    add_copies(project, "scores", predict(snapshot), options.repeats)
    project.model("boosted_metrics", macro("evaluate", snapshot, fresh))
    project.model("sampled_metrics", macro("evaluate", sampled, fresh))
    timings = build(project)
    losses = {name: project.rows(f"{name}_metrics")[0]["log_loss"] for name in ("boosted", "sampled")}

    training = scoring = None
    note = f"Held-out log loss: {losses['boosted']:.4f}, and {losses['sampled']:.4f} from the smaller sample."
    if options.peers:
        peer = LightGBM(table.gaussian, table.categorical)
        with warehouse.connect() as connection:
            training, scoring = (
                stopwatch(lambda: peer.fit(connection)),
                stopwatch(lambda: peer.score(connection)),
            )
            note += f" LightGBM has {peer.log_loss(connection, 'fresh'):.4f}."
    work = [
        ("`fit` + `boost`", timings["model"].whole + timings["boosted"].whole, training),
        (f"The same, `sample={SMALL_SAMPLE}`", timings["model"].whole + timings["sampled"].whole, training),
        ("`predict`", timings["scores"].whole, scoring),
    ]
    print_table(
        f"{table.rows:,} rows, 10 binned and 10 categorical features, 3 classes, within {MEMORY_LIMIT}",
        ["Work", "Time", "LightGBM", "Speed-up"],
        [[step, seconds(ours), seconds(theirs), ratio(theirs, ours)] for step, ours, theirs in work],
        note,
    )


def queries(options: Options) -> None:
    table = Table(options.rows(30_000), numbers=6, cardinalities=(2, 3, 5, 7, 9, 14, 16, 40), classes=2)
    rows = [["DuckDB", *_cost(options.project("queries"), table)]]
    for title, engine in (("PostgreSQL", "postgres"), ("Spark", "spark")):
        with import_module(f"support.engines.{engine}").start() as server:
            rows.append([title, *_cost(options.project("queries", server), table)])
    print_table(
        f"`boost` on {table.rows:,} rows and 14 features", ["Engine", "Rounds", "Statements", "Time"], rows
    )


def _cost(project: Project, table: Table) -> list[Any]:
    with duckdb.connect(config=dict(NO_DOWNLOADS)) as connection:
        source = project.load("examples", connection.sql(table.sql).to_arrow_table())
    model = project.model("model", fit(table, source, gaussian=[], binned=table.gaussian, bins=64))
    project.model("boosted", macro("boost", model, source))
    timings = build(project)
    rounds = max(map(int, re.findall(r"sqlbayes: round (\d+)", timings.log)))
    return [str(rounds), str(timings["boosted"].statements), seconds(timings["boosted"].whole)]
