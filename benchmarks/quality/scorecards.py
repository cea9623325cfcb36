"""What a small scorecard costs beside optbinning's, and what a true order gains."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from support.project import ROOT, Project, macro

from benchmarks.markdown import print_table
from benchmarks.quality.datasets import LABEL, Dataset

PEER = (ROOT / ".engines/optbinning/bin/python", "-I", Path(__file__).with_name("peer_scorecards.py"))
SIZES = {300: 4, 1000: 4, 10_000: 2}
"""How many made-up tables of each size are trained on."""


def compare_with_optbinning(datasets: Sequence[Dataset], folder: Path, with_peer: bool) -> None:
    tables = [one for one in datasets if not one.is_text and len(one.train[LABEL].unique()) == 2]
    project = Project(folder / "scorecards")
    for table in tables:
        name = table.name
        train, test = project.load(f"{name}_train", table.train), project.load(f"{name}_test", table.test)
        kinds = {"binned": table.numbers, "categorical": table.categories}
        counts = project.model(f"{name}_counts", macro("fit", train, LABEL, bins=64, **kinds))
        card = project.model(name, macro("boost", counts, train, pairs=0, max_features=12, max_bands=6))
        project.model(f"{name}_metrics", macro("evaluate", card, test))
    run = project.dbt("run").check()
    ours = {table.name: run.rows(f"{table.name}_metrics")[0]["log_loss"] for table in tables}
    if not with_peer:
        return print_table(
            "Small scorecards", ["Set", "Ours"], [[name, f"{ours[name]:.3f}"] for name in ours]
        )

    theirs = _optbinning_losses(tables, folder)
    ratios = {name: ours[name] / theirs[name] for name in ours}
    print_table(
        "Small scorecards",
        ["Set", "Ours", "optbinning", "Ratio"],
        [[name, *(f"{figures[name]:.3f}" for figures in (ours, theirs, ratios))] for name in ours],
        f"The geometric mean is {geometric_mean(ratios.values()):.3f}, and ours is lower on"
        f" {sum(ratio < 1 for ratio in ratios.values())} of {len(ratios)}.",
    )


def _optbinning_losses(tables: Sequence[Dataset], folder: Path) -> dict[str, float]:
    for table in tables:
        (folder / table.name).mkdir()
        for part, rows in (("train", table.train), ("test", table.test)):
            pq.write_table(rows.drop_columns("row_id"), folder / table.name / f"{part}.parquet")
    command = [*map(str, PEER), *(str(folder / table.name) for table in tables)]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return dict(json.loads(output.splitlines()[-1]))


def compare_orders(folder: Path) -> None:
    project, random = Project(folder / "orders"), np.random.default_rng(0)
    fresh = project.load("fresh", _ordered_rows(random, 50_000))
    order = {"positive_class": True, "increasing": ["a", "b", "c"], "decreasing": ["d", "e"]}
    names = {size: [f"rows_{size}_{draw}" for draw in range(draws)] for size, draws in SIZES.items()}
    for size in SIZES:
        for name in names[size]:
            train = project.load(name, _ordered_rows(random, size))
            counts = project.model(f"{name}_counts", macro("fit", train, LABEL, auto=True))
            for variant, options in (("free", {}), ("ordered", order)):
                model = project.model(f"{name}_{variant}", macro("boost", counts, train, **options))
                project.model(f"{name}_{variant}_metrics", macro("evaluate", model, fresh))
    run = project.dbt("run").check()

    def mean_loss(size: int, variant: str) -> float:
        return geometric_mean(run.rows(f"{name}_{variant}_metrics")[0]["log_loss"] for name in names[size])

    rows = []
    for size in SIZES:
        free, ordered = mean_loss(size, "free"), mean_loss(size, "ordered")
        rows.append([f"{size:,}", f"{free:.4f}", f"{ordered:.4f}", f"{ordered / free:.3f}"])
    print_table("A true order", ["Training rows", "Without it", "With it", "Ratio"], rows)


def _ordered_rows(random: np.random.Generator, size: int) -> pd.DataFrame:
    """A line, a step, a curve that levels off, a weak line, and a hinge that also strengthens the first."""
    a, b, c, d, e = random.normal(size=(5, size))
    hinge = np.maximum(-e, 0)
    log_odds = 0.7 * a + (b > 0.5) + np.tanh(2 * c) - 0.2 * d + hinge * (0.5 + 0.5 * (a > 0)) - 1.5
    label = random.random(size) < 1 / (1 + np.exp(-log_odds))
    return pd.DataFrame({"a": a, "b": b, "c": c, "d": d, "e": e, LABEL: label})
