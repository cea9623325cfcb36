"""Time sqlbayes beside other tools, and print one Markdown table per section."""

import argparse
import os
import platform
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

from benchmarks import WORK
from benchmarks.speed.batch import batch
from benchmarks.speed.boosting import boosted
from benchmarks.speed.choosing import auto
from benchmarks.speed.commands import commands, file_memory, files
from benchmarks.speed.costs import costs
from benchmarks.speed.histories import history, history_growth, history_scale
from benchmarks.speed.missing import missing
from benchmarks.speed.scale import scale
from benchmarks.speed.servers import postgres, spark
from benchmarks.speed.serving import serving
from benchmarks.speed.shapes import shapes
from benchmarks.speed.sql_scorer import orbital
from benchmarks.speed.statements import queries, related
from benchmarks.speed.throughput import tabular, text
from benchmarks.speed.timing import stopwatch
from benchmarks.speed.tuning import tuned
from benchmarks.speed.workbench import Options

DEFAULT = [tuned, auto, serving, tabular, missing, text, batch, orbital, shapes, costs, commands]
ON_REQUEST = [boosted, scale, history, history_growth, history_scale, postgres, spark, queries, related]
ON_REQUEST += [files, file_memory]
SECTIONS = {section.__name__: section for section in [*DEFAULT, *ON_REQUEST]}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}, or all (default: up to commands)")
    add("--scale", type=float, default=1, help="multiply every row count, such as by 0.1")
    add("--repeats", type=int, default=3, help="report the best of this many runs of the SQL (default: 3)")
    add("--no-peers", action="store_true", help="leave out the other tools and the releases")
    add("--data", type=Path, help="the folder of public data sets, for the section `commands`")
    add("--work", type=Path, default=WORK, help=f"keeps generated data and projects (default: {WORK})")
    arguments = parser.parse_args()

    names = list(SECTIONS) if arguments.sections == ["all"] else arguments.sections
    if unknown := [name for name in names if name not in SECTIONS]:
        parser.error(f"unknown section {unknown[0]!r}; choose from {', '.join(SECTIONS)}")
    if arguments.scale <= 0 or arguments.repeats < 1:
        parser.error("--scale and --repeats must be positive")
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")

    work = arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    options = Options(work, arguments.scale, arguments.repeats, not arguments.no_peers, arguments.data)
    versions = ", ".join(f"{name} {version(name)}" for name in ("dbt-core", "duckdb", "scikit-learn"))
    print(f"{os.cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}, {versions}\n")
    for section in [SECTIONS[name] for name in names] or DEFAULT:
        elapsed = stopwatch(partial(section, options))
        print(f"The section {section.__name__} took {elapsed:.0f} s.\n", file=sys.stderr)


if __name__ == "__main__":
    main()
