"""One table on PostgreSQL and on Spark. Each section starts its engine and needs its dependency group."""

from __future__ import annotations

from typing import Any

import duckdb
import pyarrow as pa
from support.project import NO_DOWNLOADS, Project, Row

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed import scikit
from benchmarks.speed.data import Table, database
from benchmarks.speed.timing import add_copies, build, stopwatch
from benchmarks.speed.workbench import CHECKED, Options, agreement, fit, predict


def postgres(options: Options) -> None:
    from support.engines import postgres as engine

    table = Table(options.rows(1_000_000))
    with engine.start() as server:
        project = options.project("postgres", server)
        source = project.load("examples", _rows(options, table))
        project.model("scores", predict(project.model("model", fit(table, source)), source))
        timings = build(project)
        check = _check_with_scikit_learn(options, table, project, "scores")
    print_table(
        f"PostgreSQL, {table.rows:,} rows, 10 Gaussian and 10 categorical features",
        ["Work", "SQL", "dbt's compile"],
        [
            [step, seconds(timings[name].sql), seconds(timings[name].dbt)]
            for step, name in (("Train", "model"), ("Score", "scores"))
        ],
        check,
    )


def spark(options: Options) -> None:
    from support.engines import spark as engine

    table = Table(options.rows(1_000_000))
    repeats = min(options.repeats, 2)  # One run warms the JVM.
    with engine.start() as server:
        project = options.project("spark", server)
        source = project.load("examples", _rows(options, table))
        model = add_copies(project, "model", fit(table, source, categorical=[]), repeats)
        add_copies(project, "scores", predict(model, source), repeats)
        project.model("mixed_scores", predict(project.model("mixed_model", fit(table, source)), source))
        timings = build(project)

        peer_training = peer_scoring = None
        check = ""
        if options.peers:
            peer = MLlib(server.session, table.gaussian)
            peer_training, peer_scoring = stopwatch(peer.fit, repeats), stopwatch(peer.score, repeats)
            with duckdb.connect(config=dict(NO_DOWNLOADS)) as connection:
                for name in ("scores", "peer_scores"):
                    connection.register(name, pa.Table.from_pylist(_checked_rows(project, name)))
                check = f"Against MLlib, {agreement(connection)}"
            check += " " + _check_with_scikit_learn(options, table, project, "mixed_scores")

    work = [
        ("Train", timings["model"], peer_training),
        ("Score", timings["scores"], peer_scoring),
        ("Train, with 10 categorical features too", timings["mixed_model"], None),
        ("Score the same", timings["mixed_scores"], None),
    ]
    print_table(
        f"Spark with {engine.EXECUTORS} executors, {table.rows:,} rows, 10 Gaussian features",
        ["Work", "SQL", "MLlib", "Speed-up", "dbt's compile"],
        [
            [step, seconds(ours.sql), seconds(theirs), ratio(theirs, ours.sql), seconds(ours.dbt)]
            for step, ours, theirs in work
        ],
        check,
    )


class MLlib:
    """Spark's own Gaussian Naive Bayes, from table to table."""

    def __init__(self, session: Any, numbers: list[str]) -> None:
        from pyspark.ml.feature import VectorAssembler

        # The labels are class_0, class_1 and so on, which spares MLlib a StringIndexer's pass.
        rows = session.table("examples").selectExpr("id", "double(substr(label, 7)) as label", *numbers)
        self.rows = VectorAssembler(inputCols=numbers, outputCol="features").transform(rows)

    def fit(self) -> None:
        from pyspark.ml.classification import NaiveBayes

        self.model = NaiveBayes(modelType="gaussian", smoothing=0).fit(self.rows)

    def score(self) -> None:
        from pyspark.ml.functions import vector_to_array
        from pyspark.sql.functions import array_max, expr

        scores = self.model.transform(self.rows)
        scores.select(
            "id",
            expr("concat('class_', int(prediction))").alias("predicted_class"),
            array_max(vector_to_array(scores["probability"])).alias("probability"),
        ).write.saveAsTable("peer_scores", mode="overwrite")


def _rows(options: Options, table: Table) -> pa.Table:
    with duckdb.connect(database(table, options.work), read_only=True) as connection:
        return connection.table("examples").to_arrow_table()


def _checked_rows(project: Project, name: str) -> list[Row]:
    return project.query(f"select id, predicted_class, probability from {name} where {CHECKED}")


def _check_with_scikit_learn(options: Options, table: Table, project: Project, name: str) -> str:
    if not options.peers:
        return ""
    with duckdb.connect(config=dict(NO_DOWNLOADS)) as connection:
        connection.register("examples", _rows(options, table))
        connection.register("scores", pa.Table.from_pylist(_checked_rows(project, name)))
        peer = scikit.Mixed(table.gaussian, table.categorical)
        peer.fit(connection, "examples")
        peer.score(connection, f"examples where {CHECKED}")
        return f"Against scikit-learn, {agreement(connection)}"
