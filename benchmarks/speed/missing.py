"""Scoring rows with missing cells, which scikit-learn's estimators refuse."""

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed import scikit
from benchmarks.speed.data import Table
from benchmarks.speed.timing import add_copies, build
from benchmarks.speed.workbench import CHECKED, Options, agreement, fit, predict

PERCENTAGES = (0, 1, 20)


def missing(options: Options) -> None:
    table = Table(options.rows(5_000_000))
    project, warehouse = options.duckdb_project("missing", table)
    model = project.model("model", fit(table))
    features = table.gaussian + table.categorical
    for percent in PERCENTAGES:
        cells = [
            f"case when hash(id * 1024 + {512 + i}) % 100 >= {percent} then {name} end as {name}"
            for i, name in enumerate(features)
        ]
        rows = project.model(f"rows_{percent}", f"select id, {', '.join(cells)} from data.examples")
        add_copies(project, f"scores_{percent}", predict(model, rows), options.repeats)
    timings = build(project)

    if options.peers:
        peer = scikit.Skipping(table.gaussian, table.categorical)
        with warehouse.connect() as connection:
            peer.fit(connection)
            for percent in PERCENTAGES:
                peer.score(connection, f"rows_{percent} where {CHECKED}")
                agreement(connection, f"scores_{percent}")
                connection.execute("drop table peer_scores")

    times = {percent: timings[f"scores_{percent}"].whole for percent in PERCENTAGES}
    print_table(
        f"Scoring {table.rows:,} rows with missing cells",
        ["Missing cells", "Complete rows", "Time", "÷ the first"],
        [
            [
                f"{percent}%",
                f"{(1 - percent / 100) ** len(features):.0%}",
                seconds(time),
                ratio(time, times[0]),
            ]
            for percent, time in times.items()
        ],
        "The probabilities were checked against scikit-learn's parameters." if options.peers else "",
    )
