"""The learners on made-up tables whose rows repeat or belong together, at sizes around their thresholds."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from support import shapes
from support.project import Project

from benchmarks.markdown import print_table

# The learners change their ways at 15,000, 30,000, 100,000, 250,000 and 1,000,000 rows.
SIZES = (1_000, 20_000, 50_000, 200_000, 300_000, 1_200_000)
LEARNERS = ("tune", "boost")


def compare(names: Sequence[str], sizes: Sequence[int], folder: Path) -> None:
    rows = []
    for name in names:
        (folder / name).mkdir()
        project = Project(folder / name)
        for size in sizes:
            shapes.add_models(project, name, size, LEARNERS)
        run = project.dbt("run").check()
        for method in ("priors", "fit", *LEARNERS):
            losses = [shapes.fresh_loss(run, name, size, method) for size in sizes]
            rows.append([name, method, *(f"{loss:.3f}" for loss in losses)])
    print_table("Log loss on fresh rows", ["Shape", "Model", *(f"{size:,}" for size in sizes)], rows)
