"""How many of banking77's messages can be routed at a bounded error, beside logistic regression."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats
from support.project import Project, macro

from benchmarks.markdown import print_table
from benchmarks.quality import peers
from benchmarks.quality.datasets import LABEL, Dataset

MAX_ERROR = 0.05


def compare(dataset: Dataset, folder: Path) -> None:
    """Even test rows set the cut-off, and odd ones are fresh."""
    is_fresh = np.arange(len(dataset.test)) % 2 == 1
    project = Project(folder)
    train = project.load("train", dataset.train)
    held_out = project.load("held_out", dataset.test.filter(~is_fresh))
    fresh = project.load("fresh", dataset.test.filter(is_fresh))
    model = project.model("model", macro("fit", train, LABEL, text="text"))
    for learner in ("tune", "boost"):
        snapshot = project.model(f"{learner}_model", macro(learner, model, train))
        cut = project.model(f"{learner}_cut", macro("with_cutoffs", snapshot, held_out, max_error=MAX_ERROR))
        project.model(f"{learner}_routed", macro("predict", cut, fresh))
    run = project.dbt("run").check()

    outcomes: dict[str, Any] = {}
    for title, learner in (("Tuned", "tune"), ("Boosted", "boost")):
        routed = [row for row in run.rows(f"{learner}_routed") if row["confident"]]
        outcomes[title] = [row["predicted_class"] != row[LABEL] for row in routed]

    test = dataset.test.to_pandas()
    peer = peers.text_classifier().fit(dataset.train.to_pandas(), dataset.train[LABEL].to_pylist())
    chances, wrong = peer.predict_proba(test).max(axis=1), peer.predict(test) != test[LABEL].to_numpy()
    outcomes[peers.LOGISTIC] = wrong[is_fresh & (chances >= _cutoff(chances[~is_fresh], wrong[~is_fresh]))]
    print_table(
        f"Routing {is_fresh.sum():,} fresh messages at an error of at most {MAX_ERROR:.0%}",
        ["Model", "Routed", "Of which wrong"],
        [
            [title, f"{len(errors) / is_fresh.sum():.1%}", f"{np.mean(errors):.1%}"]
            for title, errors in outcomes.items()
        ],
    )


def _cutoff(chances: NDArray[Any], wrong: NDArray[Any]) -> float:
    """The rule of `with_cutoffs`, with a rung at every row."""
    order = np.argsort(-chances)
    sizes = np.arange(1, len(order) + 1)
    shares = np.minimum((wrong[order].cumsum() + 1) / sizes, MAX_ERROR)
    divergence = special.rel_entr(shares, MAX_ERROR) + special.rel_entr(1 - shares, 1 - MAX_ERROR)
    is_safe = np.append(2 * sizes * divergence >= stats.norm.isf(0.005) ** 2, False)
    starts = np.ceil(np.geomspace(30, len(order), 11)[1:] - 1e-6).astype(int) - 1
    last = max(start + int(is_safe[start:].argmin()) - 1 for start in starts if is_safe[start])
    return float(chances[order][last])
