"""`fit` with bins, `tune` and `predict`, beside the first release and scikit-learn."""

from __future__ import annotations

from pathlib import Path

from support.project import ROOT, macro

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed import scikit
from benchmarks.speed.data import Table
from benchmarks.speed.timing import Timings, add_copies, build, stopwatch
from benchmarks.speed.workbench import (
    EXAMPLES,
    FIRST_RELEASE,
    AttachedDuckDB,
    Options,
    agreement,
    fit,
    predict,
    use_package,
)


def tuned(options: Options) -> None:
    table = Table(options.rows(10_000_000))
    ours, warehouse = _measure(options, "tuned", table)
    before = (
        _measure(options, "tuned_release", table, options.release(FIRST_RELEASE))[0]
        if options.peers
        else None
    )

    peer_times: dict[str, float] = {}
    check = ""
    if options.peers:
        peer = scikit.Binned(table.gaussian, table.categorical)
        with warehouse.connect() as connection:
            peer_times["model"] = stopwatch(lambda: peer.fit(connection))
            peer_times["scores"] = stopwatch(lambda: peer.score(connection))
            check = agreement(connection, same_model=False)

    rows = []
    for step, name in (("`fit`", "model"), ("`tune`", "tuned"), ("`predict`", "scores")):
        time, old, theirs = ours[name].whole, before[name].whole if before else None, peer_times.get(name)
        rows.append(
            [step, seconds(time), seconds(old), ratio(old, time), seconds(theirs), ratio(theirs, time)]
        )
    print_table(
        f"{table.rows:,} rows, 10 binned and 10 categorical features, 3 classes, tuned",
        ["Work", "Time", "First release", "Speed-up", "scikit-learn", "Speed-up"],
        rows,
        check,
    )


def _measure(
    options: Options, name: str, table: Table, package: Path = ROOT
) -> tuple[Timings, AttachedDuckDB]:
    project, warehouse = options.duckdb_project(name, table)
    use_package(project, package)
    model = add_copies(project, "model", fit(table, gaussian=[], binned=table.gaussian), options.repeats)
    snapshot = project.model("tuned", macro("tune", model, EXAMPLES))
    add_copies(project, "scores", predict(snapshot), options.repeats)
    return build(project), warehouse
