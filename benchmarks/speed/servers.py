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
        ["Work", "Time", "Of which compiling"],
        [
            [step, seconds(timings[name].whole), seconds(timings[name].dbt)]
            for step, name in (("Train", "model"), ("Score", "scores"))
        ],
        check,
    )


def spark(options: Options) -> None:
    from support.engines import spark as engine

    table = Table(options.rows(1_000_000))
    repeats = options.repeats + 1  # One run warms the JVM.
    with engine.start() as server:
        project = options.project("spark", server)
        source = project.load("examples", _rows(options, table))
        model = add_copies(project, "model", fit(table, source), repeats)
        add_copies(project, "scores", predict(model, source), repeats)
        timings = build(project)

        peer_training = peer_scoring = None
        check = _check_with_scikit_learn(options, table, project, "scores")
        if options.peers:
            peer = MLlib(server.session, table)
            peer_training, peer_scoring = stopwatch(peer.fit, repeats), stopwatch(peer.score, repeats)
            with duckdb.connect(config=dict(NO_DOWNLOADS)) as connection:
                for name in ("scores", "peer_scores"):
                    connection.register(name, pa.Table.from_pylist(_checked_rows(project, name)))
                check += f" Against MLlib, {agreement(connection, same_model=False)}"

    work = [("Train", timings["model"], peer_training), ("Score", timings["scores"], peer_scoring)]
    print_table(
        f"Spark with {engine.EXECUTORS} executors, {table.rows:,} rows, 10 Gaussian and 10 categorical",
        ["Work", "Time", "Of which compiling", "MLlib", "Speed-up"],
        [
            [step, seconds(ours.whole), seconds(ours.dbt), seconds(theirs), ratio(theirs, ours.whole)]
            for step, ours, theirs in work
        ],
        check,
    )


class MLlib:
    """Spark's own pipeline, from table to table: a Gaussian model and a multinomial one, added up."""

    def __init__(self, session: Any, table: Table) -> None:
        # The labels are class_0, class_1 and so on, which spares MLlib a StringIndexer's pass.
        columns = ["id", "double(substr(label, 7)) as label", *table.gaussian, *table.categorical]
        self.rows, self.table = session.table("examples").selectExpr(*columns), table

    def fit(self) -> None:
        from pyspark.ml import Pipeline
        from pyspark.ml.classification import NaiveBayes
        from pyspark.ml.feature import OneHotEncoder, StringIndexer, VectorAssembler

        codes, flags = ([f"{name}_{part}" for name in self.table.categorical] for part in ("code", "flags"))
        stages: list[Any] = [
            StringIndexer(inputCols=self.table.categorical, outputCols=codes),
            OneHotEncoder(inputCols=codes, outputCols=flags, dropLast=False),
        ]
        for kind, inputs in {"gaussian": self.table.gaussian, "multinomial": flags}.items():
            outputs: dict[str, Any] = {
                "rawPredictionCol": f"{kind}_scores",
                "probabilityCol": "",
                "predictionCol": "",
            }
            stages.append(VectorAssembler(inputCols=inputs, outputCol=kind))
            stages.append(NaiveBayes(modelType=kind, featuresCol=kind, **outputs))
        self.model: Any = Pipeline(stages=stages).fit(self.rows)

    def score(self) -> None:
        from pyspark.ml.functions import vector_to_array
        from pyspark.sql.functions import col

        # Both models count the prior.
        priors = self.model.stages[-1].pi
        sums = ", ".join(f"g[{k}] + m[{k}] - ({prior:.17e})" for k, prior in enumerate(priors))
        odds = " + ".join(f"exp(s[{k}] - array_max(s))" for k in range(len(priors)))
        halves = [
            vector_to_array(col(f"{kind}_scores")).alias(kind[0]) for kind in ("gaussian", "multinomial")
        ]
        self.model.transform(self.rows).select("id", *halves).selectExpr(
            "id", f"array({sums}) as s"
        ).selectExpr(
            "id",
            "concat('class_', array_position(s, array_max(s)) - 1) as predicted_class",
            f"1 / ({odds}) as probability",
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
