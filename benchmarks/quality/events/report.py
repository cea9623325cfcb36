"""Run the event tasks, and print their tables."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from support.project import Project

from benchmarks.events import logs, tasks
from benchmarks.markdown import print_table
from benchmarks.quality.events import ours, peers
from benchmarks.quality.events.cache import Cache
from benchmarks.quality.events.scores import Score

PEER = "featuretools + LightGBM"


def compare(
    names: Sequence[str], data: Path | None, work: Path, with_peer: bool, boost_options: Mapping[str, Any]
) -> None:
    racing_folder = data / "f1" if data else None
    has_racing = racing_folder and all((racing_folder / file).exists() for file in logs.RACING_FILES)
    rows, results, ratios = [], {}, {}
    for name in names:
        if name in tasks.RACING and not has_racing:
            print(f"Skipped {name}, which needs a folder whose f1/ has {', '.join(logs.RACING_FILES)}.\n")
            continue
        task, folder = tasks.load(name, racing_folder), work / f"events_{name}"
        shutil.rmtree(folder, ignore_errors=True)
        project, database = Project(folder), folder / "warehouse.duckdb"
        task.write(database)
        cache = Cache.of(task, project, work / "events_cache")
        results[name] = result = ours.measure(task, project, cache, boost_options)
        print(f"{name}: {_cell(result.score)}", file=sys.stderr)

        cells = [name, _sizes(project), str(result.columns), f"{result.seconds:.0f}", _cell(result.score)]
        if with_peer:
            theirs = peers.measure(task, database, cache)
            ratios[name] = result.score.log_loss / theirs.log_loss
            cells += [_cell(theirs), f"{ratios[name]:.3f}"]
        rows.append(cells)

    if rows:
        header = ["Task", "Training and test rows", "Columns", "Seconds to train", "`history` + `boost`"]
        header += [PEER, "Ratio"] if with_peer else []
        print_table("Event tasks: log loss (AUC)", header, rows, _summary(ratios))
    _print_racing_rules(results)


def _sizes(project: Project) -> str:
    sides = project.query("select count(*) as size from examples group by is_test order by is_test")
    return " and ".join(f"{side['size']:,}" for side in sides)


def _summary(ratios: Mapping[str, float]) -> str:
    if not ratios:
        return ""
    worst = max(ratios, key=ratios.__getitem__)
    mean = geometric_mean(ratios.values())
    return f"The ratios' geometric mean is {mean:.3f}, and the worst is {ratios[worst]:.3f} ({worst})."


def _print_racing_rules(results: Mapping[str, ours.Result]) -> None:
    frozen = {name: result.frozen_score for name, result in results.items() if result.frozen_score}
    if frozen:
        rules = {
            "Every event before its own time": [results[name].score for name in frozen],
            f"Only events before {tasks.RACING_TEST_START.year}": list(frozen.values()),
        }
        rows = [[rule, *(_short(score.auc, 3) for score in scores)] for rule, scores in rules.items()]
        print_table("RelBench's AUC", ["A test row may use", *frozen], rows)


def _cell(score: Score) -> str:
    return f"{_short(score.log_loss, 4)} ({_short(score.auc, 3)})"


def _short(value: float, decimals: int) -> str:
    return f"{value:.{decimals}f}".removeprefix("0")
