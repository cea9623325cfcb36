"""What reasons, and a long history of versions, add to `predict`."""

from __future__ import annotations

from support.project import Jinja, macro, ref

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed.data import Table
from benchmarks.speed.scale import MEMORY_LIMIT
from benchmarks.speed.timing import add_copies, build
from benchmarks.speed.workbench import EXAMPLES, Options, fit, predict

VERSIONS = 365


def serving(options: Options) -> None:
    table = Table(options.rows(10_000_000))
    project, _ = options.duckdb_project("serving", table, memory_limit=MEMORY_LIMIT)
    model = project.model("model", fit(table, gaussian=[], binned=table.gaussian))
    tuned = project.model("tuned", macro("tune", model, EXAMPLES))
    holdout = project.model("holdout", f"from {{{{ {EXAMPLES} }}}} limit 1000")
    project.model(
        "first", macro("promote", tuned, holdout), materialized="incremental", incremental_strategy="append"
    )
    # A year of promotions, as copies of the first.
    project.model(
        "registry",
        "select stored.* replace (day as version, day * event as event) "
        f"from {{{{ ref('first') }}}} as stored, range(1, {VERSIONS + 1}) as days(day) order by day",
    )
    jobs: dict[str, tuple[str, Jinja, int]] = {
        "alone": ("The tuned model", tuned, 0),
        "served": (f"A registry of {VERSIONS} versions", ref("registry"), 0),
        "reasoned": ("With `reasons=3`", tuned, 3),
    }
    for name, (_, served, reasons) in jobs.items():
        add_copies(project, name, predict(served, reasons=reasons), options.repeats)
    timings = build(project)
    print_table(
        f"`predict` on {table.rows:,} rows, within {MEMORY_LIMIT}",
        ["Model", "Time", "÷ the first"],
        [
            [title, seconds(timings[name].whole), ratio(timings[name].whole, timings["alone"].whole, 2)]
            for name, (title, *_) in jobs.items()
        ],
    )
