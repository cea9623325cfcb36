"""Training and scoring on DuckDB, beside scikit-learn and the floors."""

from __future__ import annotations

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed import scikit
from benchmarks.speed.data import WORDS_PER_DOCUMENT, Dataset, Documents, Table
from benchmarks.speed.timing import add_copies, build, stopwatch
from benchmarks.speed.workbench import Options, agreement, fit, predict

# A table of the predictions' size and types, with nothing to compute.
WRITE_FLOOR = """
select id, label as predicted_class, hash(id) / 2e19 as probability, 0 as unseen_features from data.examples
"""


def tabular(options: Options) -> None:
    table = Table(options.rows(10_000_000))
    title = f"{table.rows:,} rows, 10 Gaussian and 10 categorical features, 3 classes"
    _compare(options, "tabular", title, table, scikit.Mixed(table.gaussian, table.categorical))


def text(options: Options) -> None:
    documents = Documents(options.rows(1_000_000))
    title = f"{documents.rows:,} documents of {WORDS_PER_DOCUMENT} words, 3 classes"
    _compare(options, "text", title, documents, scikit.Text())


def _compare(options: Options, name: str, title: str, dataset: Dataset, peer: scikit.Peer) -> None:
    project, warehouse = options.duckdb_project(name, dataset)
    scan = _scan_floor(dataset)
    add_copies(project, "scan", scan, options.repeats)
    add_copies(project, "write", WRITE_FLOOR, options.repeats)
    model = add_copies(project, "model", fit(dataset), options.repeats)
    add_copies(project, "scores", predict(model), options.repeats)
    timings = build(project)

    peer_training = peer_scoring = None
    check = ""
    if options.peers:
        with warehouse.connect() as connection:
            connection.sql(scan).fetchall()  # Warm the cache, as the repeats do for the SQL.
            peer_training = stopwatch(lambda: peer.fit(connection))
            peer_scoring = stopwatch(lambda: peer.score(connection))
            check = agreement(connection)

    work = [
        ("Train", timings["model"], peer_training, timings["scan"].sql),
        ("Score", timings["scores"], peer_scoring, timings["scan"].sql + timings["write"].sql),
    ]
    print_table(
        title,
        ["Work", "Time", "Of which compiling", "scikit-learn", "Speed-up", "Floor"],
        [
            [
                step,
                seconds(ours.whole),
                seconds(ours.dbt),
                seconds(theirs),
                ratio(theirs, ours.whole),
                seconds(floor),
            ]
            for step, ours, theirs, floor in work
        ],
        f"dbt's start-up took {seconds(timings.start_up)}. {check}",
    )


def _scan_floor(dataset: Dataset) -> str:
    """Read every feature once. Sums, unlike minima, cannot be answered from the table's statistics."""
    sums = [
        f"sum({name if kind == 'gaussian' else f'strlen({name})'}) as {name}"
        for kind, names in dataset.features.items()
        for name in names
    ]
    return f"select {', '.join(sums)} from data.examples"
