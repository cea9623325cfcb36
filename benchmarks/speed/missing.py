"""Scoring rows with missing cells, which scikit-learn's estimators refuse."""

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed.data import Table
from benchmarks.speed.timing import add_copies, build
from benchmarks.speed.workbench import Options, fit, predict

PERCENTAGES = (0, 1, 20)


def missing(options: Options) -> None:
    table = Table(options.rows(5_000_000))
    project, _ = options.duckdb_project("missing", table)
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

    times = {percent: timings[f"scores_{percent}"].sql for percent in PERCENTAGES}
    print_table(
        f"Scoring {table.rows:,} rows with missing cells",
        ["Missing cells", "Complete rows", "SQL", "÷ the first"],
        [
            [
                f"{percent}%",
                f"{(1 - percent / 100) ** len(features):.0%}",
                seconds(time),
                ratio(time, times[0]),
            ]
            for percent, time in times.items()
        ],
    )
