"""What it costs to let `auto` choose the kinds."""

from __future__ import annotations

from support.project import macro

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed.data import Table
from benchmarks.speed.timing import add_copies, build
from benchmarks.speed.workbench import EXAMPLES, Options, fit


def auto(options: Options) -> None:
    table = Table(options.rows(10_000_000))
    project, _ = options.duckdb_project("auto", table)
    add_copies(project, "named", fit(table, gaussian=[], binned=table.gaussian, bins=64), options.repeats)
    add_copies(project, "chosen", macro("fit", EXAMPLES, "label", auto=True, exclude="day"), options.repeats)
    keyed = macro("fit", EXAMPLES, "label", auto=True, exclude="day", key="id")
    add_copies(project, "keyed", keyed, options.repeats)
    for columns in (100, 1000):
        wide = Table(options.rows(20_000), numbers=columns // 2, cardinalities=(5, 500) * (columns // 4))
        source = project.model(f"rows_{columns}", wide.sql)
        project.model(f"suggested_{columns}", macro("suggest_features", source, "label"))
    timings = build(project)
    work = [
        (f"`fit` with `auto` on {table.rows:,} rows", "chosen", "Named kinds", "named"),
        ("The same, with a `key` of integers", "keyed", "Named kinds", "named"),
        ("`suggest_features` on 1,000 columns", "suggested_1000", "100 columns", "suggested_100"),
    ]
    rows = []
    for title, name, other_title, other in work:
        time, beside = timings[name].whole, timings[other].whole
        rows.append([title, seconds(time), other_title, seconds(beside), ratio(time, beside, 2)])
    print_table("Choosing the kinds", ["Work", "Time", "Beside", "Time", "Ratio"], rows)
