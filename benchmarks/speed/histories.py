"""`history` beside featuretools, as its inputs grow, and under a memory limit."""

from __future__ import annotations

from dataclasses import replace

from support.project import Project

from benchmarks.events import peer, tasks
from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed import metering
from benchmarks.speed.orders import Orders
from benchmarks.speed.scale import MEMORY_LIMIT
from benchmarks.speed.timing import add_copies
from benchmarks.speed.workbench import Options

ROWS_PER_KEY = 10


def history(options: Options) -> None:
    """The grocery data has one size, whatever the scale."""
    task, project = tasks.load("grocery_returns"), options.project("history")
    database = project.path / "warehouse.duckdb"
    task.write(database)
    events = {name: project.source(name) for name in task.events}
    add_copies(
        project, "features", task.history(project, project.source("examples"), events), options.repeats
    )
    ours = metering.build(project.path)["features"]

    columns = len(project.query("describe features")) - len(project.query("describe examples"))
    table = [["`history`", str(columns), seconds(ours.seconds), seconds(ours.cpu_seconds)]]
    note = ""
    if options.peers:
        theirs = peer.make_features(task, database)
        note = _agreement(project)
        table += [
            ["featuretools", str(theirs.columns), seconds(theirs.seconds), seconds(theirs.cpu_seconds)],
            [
                "Speed-up",
                "",
                ratio(theirs.seconds, ours.seconds),
                ratio(theirs.cpu_seconds, ours.cpu_seconds),
            ],
        ]
    title = f"`history` of {_size(project, 'lines'):,} grocery lines for {_size(project, 'examples'):,} rows"
    print_table(title, ["Tool", "Columns", "Time", "CPU time"], table, note)


def history_growth(options: Options) -> None:
    rows = options.rows(100_000)
    base = Orders("base", options.rows(1_000_000), rows, rows // ROWS_PER_KEY)
    cases = [
        base,
        replace(base, name="more_events", events=10 * base.events),
        replace(base, name="more_rows", rows=10 * base.rows),
        replace(base, name="one_key", keys=1),
    ]
    project = options.project("history_growth")
    for case in cases:
        add_copies(project, case.name, case.write(project), options.repeats)
    costs = metering.build(project.path)

    table, first = [], costs[base.name]
    for case in cases:
        case.check(project)
        cost = costs[case.name]
        times = [seconds(cost.seconds), ratio(cost.seconds, first.seconds)]
        cpu_times = [seconds(cost.cpu_seconds), ratio(cost.cpu_seconds, first.cpu_seconds)]
        table.append([*_sizes(case), *times, *cpu_times])
    header = ["Events", "Rows", "Keys", "Time", "÷ the first", "CPU time", "÷ the first"]
    print_table("`history` as its inputs grow", header, table)


def history_scale(options: Options) -> None:
    rows = options.rows(2_000_000)
    case = Orders("large", options.rows(50_000_000), rows, rows // ROWS_PER_KEY)
    project = options.project("history_scale")
    project.model(case.name, case.write(project), pre_hook=f"set memory_limit = '{MEMORY_LIMIT}'")
    cost = metering.build(project.path)[case.name]
    case.check(project)
    print_table(
        f"`history` with a memory limit of {MEMORY_LIMIT}",
        ["Events", "Rows", "Keys", "Time", "CPU time", "Peak memory, with dbt's"],
        [
            [
                *_sizes(case),
                seconds(cost.seconds),
                seconds(cost.cpu_seconds),
                f"{cost.peak_bytes / 1e9:.1f} GB",
            ]
        ],
    )


def _sizes(case: Orders) -> list[str]:
    return [f"{size:,}" for size in (case.events, case.rows, case.keys)]


def _size(project: Project, table: str) -> int:
    return int(project.query(f"select count(*) as size from {table}")[0]["size"])


def _agreement(project: Project) -> str:
    (found,) = project.query("""
        select count(*) as agreeing
        from features join peer_features using (id, as_of)
        where lines_count_all = "COUNT(lines)"
            and abs(lines_sales_value_sum_all - "SUM(lines.sales_value)") < 1e-6
            and lines_quantity_max = "MAX(lines.quantity)"
            and lines_department_distinct = "NUM_UNIQUE(lines.department)"
            and abs(lines_days_since_last * 86400 - "TIME_SINCE_LAST(lines.happened_at)") < 1e-3
    """)
    if differing := _size(project, "examples") - found["agreeing"]:
        raise SystemExit(f"history and featuretools differ on {differing:,} rows.")
    return "On every row they agree in a count, a sum, a maximum, a distinct count and the time since a line."
