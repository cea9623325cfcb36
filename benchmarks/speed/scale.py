"""Ten times the data, under a memory limit."""

import resource
from dataclasses import replace
from pathlib import Path

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed.data import Dataset, Documents, Table
from benchmarks.speed.timing import build
from benchmarks.speed.workbench import EXAMPLES, Options, fit, predict

MEMORY_LIMIT = "2GB"


def scale(options: Options) -> None:
    rows = []
    table = Table(options.rows(10**7))
    jobs: list[tuple[str, Dataset, dict[str, list[str]]]] = [
        ("rows with bins", table, {"gaussian": [], "binned": table.gaussian}),
        ("rows with Gaussians", table, {}),
        ("documents", Documents(options.rows(10**6)), {}),
    ]
    for unit, small, kinds in jobs:
        large = replace(small, rows=small.rows * 10)
        before, after = (_train_and_score(options, dataset, kinds) for dataset in (small, large))
        for step, (short, _), (long, from_disk) in zip(("Train", "Score"), before, after, strict=True):
            work = f"{step}, {small.rows:,} and {large.rows:,} {unit}"
            rows.append(
                [work, seconds(short), seconds(long), ratio(long, short), f"{from_disk / 1e9:.1f} GB"]
            )
    columns = ["Work", "Small", "Large", "Growth", "Large, read from disk"]
    print_table(f"Scale, with a memory limit of {MEMORY_LIMIT}", columns, rows)


def _train_and_score(
    options: Options, dataset: Dataset, kinds: dict[str, list[str]]
) -> list[tuple[float, int]]:
    """The seconds of each step, and the bytes that it read from disk.

    Each is a dbt command of its own, so that the small table is not left in DuckDB's memory.
    """
    project, warehouse = options.duckdb_project("scale", dataset, memory_limit=MEMORY_LIMIT)
    project.model("scores", predict(project.model("model", fit(dataset, EXAMPLES, **kinds))))
    steps = []
    for model in ("model", "scores"):
        _read_into_cache(warehouse.data)
        before = _bytes_from_disk()
        time = build(project, "--select", model)[model].whole
        steps.append((time, _bytes_from_disk() - before))
    ((scored,),) = (row.values() for row in project.query("select count(probability) from scores"))
    if scored != dataset.rows:
        raise SystemExit(f"{scored:,} of {dataset.rows:,} rows were scored.")
    warehouse.path.unlink()  # Gigabytes of predictions.
    return steps


def _read_into_cache(path: Path) -> None:
    """Otherwise the small file would come from the system's cache, and the large one from the disk."""
    # A system may soon drop pages that were read only once.
    for _ in range(2):
        with path.open("rb") as file:
            while file.read(1 << 24):
                pass


def _bytes_from_disk() -> int:
    """What the finished dbt commands have read so far. Linux counts it in blocks of 512 bytes."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_inblock * 512
