"""Models that are big in one direction: features, classes, values or segments."""

from benchmarks.markdown import print_table, seconds
from benchmarks.speed import scikit
from benchmarks.speed.data import Table
from benchmarks.speed.timing import build
from benchmarks.speed.workbench import Options, agreement, fit, predict


def shapes(options: Options) -> None:
    # No smaller than this, or some class or segment would be too rare to have a variance.
    million = max(options.rows(1_000_000), 100_000)
    three = (5, 20, 100)
    cases = [
        ("300 features × 77 classes", Table(million // 10, 150, (10,) * 150, classes=77), 500),
        ("6 features × 1,000 classes", Table(million, 3, three, classes=1000), 10_000),
        (f"A category with {million:,} values", Table(2 * million, 3, three, keys=million), 2 * million),
        ("1,000 segments", Table(million, 3, three, segments=1000), million),
    ]
    print_table(
        "Big models",
        ["Model", "Training rows", "Time", "Scored rows", "Time"],
        [
            [name, *_measure(options, f"shape_{i}", table, rows)]
            for i, (name, table, rows) in enumerate(cases)
        ],
        "Each model's probabilities were checked against scikit-learn's." if options.peers else "",
    )


def _measure(options: Options, name: str, table: Table, scored_rows: int) -> list[str]:
    project, warehouse = options.duckdb_project(name, table)
    new_rows = project.model("new_rows", f"select * from data.examples where id < {scored_rows}")
    model = project.model("model", fit(table, group_by=["segment"] if table.segments else []))
    project.model("scores", predict(model, new_rows))
    timings = build(project)

    if options.peers:
        one_segment = " where segment = 0" if table.segments else ""
        peer = scikit.Mixed(table.gaussian, table.categorical)
        with warehouse.connect() as connection:
            peer.fit(connection, "data.examples" + one_segment)
            peer.score(connection, "new_rows" + one_segment)
            agreement(connection)

    training, scoring = timings["model"], timings["scores"]
    return [
        *(f"{table.rows:,}", seconds(training.whole)),
        *(f"{scored_rows:,}", seconds(scoring.whole)),
    ]
