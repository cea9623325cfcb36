"""sqlbayes with the same settings on every data set, in one dbt invocation."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from support.project import Project, macro

from benchmarks.quality.datasets import LABEL, Dataset

PLAIN, TUNED, BOOSTED, AUTO = MODELS = "Plain", "Tuned", "Boosted", "Auto"
ACCURACY, SECONDS = "Boosted accuracy", "Seconds to boost"


def figures(datasets: Sequence[Dataset], folder: Path) -> dict[str, dict[str, float]]:
    """By data set, each model's log loss from `evaluate`, and the boosted one's accuracy and time."""
    project = Project(folder)
    for dataset in datasets:
        _add_models(project, dataset)
    run = project.dbt("run").check()

    found = {}
    for name in (dataset.name for dataset in datasets):
        metrics = {model: run.rows(f"{name}_{model.lower()}_metrics")[0] for model in MODELS}
        found[name] = {model: row["log_loss"] for model, row in metrics.items()}
        found[name] |= {ACCURACY: metrics[BOOSTED]["accuracy"], SECONDS: run[f"{name}_boosted"].seconds}
    return found


def _add_models(project: Project, dataset: Dataset) -> None:
    name = dataset.name
    train, test = project.load(f"{name}_train", dataset.train), project.load(f"{name}_test", dataset.test)
    kinds = (
        {"text": ["text"]}
        if dataset.is_text
        else {"binned": dataset.numbers, "categorical": dataset.categories}
    )
    plain = project.model(f"{name}_plain", macro("fit", train, LABEL, bins=64, **kinds))
    chosen = project.model(f"{name}_chosen", macro("fit", train, LABEL, auto=True))
    models = {
        PLAIN: plain,
        TUNED: project.model(f"{name}_tuned", macro("tune", plain, train)),
        BOOSTED: project.model(f"{name}_boosted", macro("boost", plain, train)),
        AUTO: project.model(f"{name}_auto", macro("boost", chosen, train)),
    }
    for title, model in models.items():
        project.model(f"{name}_{title.lower()}_metrics", macro("evaluate", model, test))
