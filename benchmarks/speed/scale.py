"""Ten times the data, under a memory limit."""

from dataclasses import replace
from pathlib import Path

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed.data import Dataset, Documents, Table
from benchmarks.speed.timing import build
from benchmarks.speed.workbench import Options, fit, predict

MEMORY_LIMIT = "2GB"


def scale(options: Options) -> None:
    rows = []
    for unit, small in (("rows", Table(options.rows(10**7))), ("documents", Documents(options.rows(10**6)))):
        large = replace(small, rows=small.rows * 10)
        before, after = (_train_and_score(options, unit, dataset) for dataset in (small, large))
        for step, *times in zip(("Train", "Score"), before, after, strict=True):
            work = f"{step}, {small.rows:,} and {large.rows:,} {unit}"
            rows.append([work, *map(seconds, times), ratio(times[1], times[0])])
    print_table(f"Scale, with a memory limit of {MEMORY_LIMIT}", ["Work", "Small", "Large", "Growth"], rows)


def _train_and_score(options: Options, unit: str, dataset: Dataset) -> list[float]:
    """Each step is a dbt command of its own, so that the small table is not left in DuckDB's memory."""
    project, warehouse = options.duckdb_project(f"scale_{unit}", dataset, memory_limit=MEMORY_LIMIT)
    project.model("scores", predict(project.model("model", fit(dataset))))
    times = []
    for model in ("model", "scores"):
        _read_into_cache(warehouse.data)
        times.append(build(project, "--select", model)[model].sql)
    ((scored,),) = (row.values() for row in project.query("select count(probability) from scores"))
    if scored != dataset.rows:
        raise SystemExit(f"{scored:,} of {dataset.rows:,} {unit} were scored.")
    warehouse.path.unlink()  # Gigabytes of predictions.
    return times


def _read_into_cache(path: Path) -> None:
    """Otherwise the small file would come from the system's cache, and the large one from the disk."""
    with path.open("rb") as file:
        while file.read(1 << 24):
            pass
