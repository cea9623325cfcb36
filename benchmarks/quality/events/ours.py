"""The documented path through dbt: `history`, `fit` with `auto`, `boost` and `predict`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from support.project import Jinja, Project, Run, macro, ref

from benchmarks.events.tasks import RACING, Task
from benchmarks.quality.events.cache import Cache
from benchmarks.quality.events.histories import FEATURES, FROZEN_FEATURES, Histories
from benchmarks.quality.events.scores import Score


@dataclass(frozen=True)
class Result:
    columns: int
    """How many `history` added."""
    score: Score
    frozen_score: Score | None
    """On a racing task, the same model's score when test rows see no event of the test period."""
    seconds: float
    """In `fit` and `boost`."""


def measure(task: Task, project: Project, cache: Cache, boost_options: Mapping[str, Any]) -> Result:
    """The project's warehouse must have the task's tables. dbt's output is left in its run.log."""
    histories = Histories.add(task, project, cache)
    training = project.model("training", _side(FEATURES, "not is_test"))
    counts = project.model("counts", macro("fit", training, "label", auto=True, key="id", time="as_of"))
    model = project.model("model", macro("boost", counts, training, **boost_options))
    test = project.model("test", _side(FEATURES, "is_test"))
    project.model("scores", _predict(model, test))
    if task.name in RACING:
        frozen_test = project.model("frozen_test", _side(FROZEN_FEATURES, "is_test"))
        project.model("frozen_scores", _predict(model, frozen_test))

    run = project.dbt("run", *(f"--exclude={name}" for name in histories.restore()))
    project.write("run.log", run.output)
    run.check()
    histories.keep()
    return Result(
        columns=len(project.query(f"describe {FEATURES}")) - len(project.query("describe examples")),
        score=_score(run, "scores"),
        frozen_score=_score(run, "frozen_scores") if task.name in RACING else None,
        seconds=run["counts"].seconds + run["model"].seconds,
    )


def _side(model: str, condition: str) -> str:
    return f"select * exclude (is_test) from {{{{ {ref(model)} }}}} where {condition}"


def _predict(model: Jinja, rows: Jinja) -> str:
    return macro("predict", model, rows, keep="label", positive_class=True)


def _score(run: Run, name: str) -> Score:
    rows = run.rows(name)
    return Score.of([row["label"] for row in rows], [row["positive_probability"] for row in rows])
