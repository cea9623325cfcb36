"""The documented path through dbt: `history`, `fit` with `auto`, `boost` and `predict`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from support.project import Jinja, Project, Run, macro

from benchmarks.events.tasks import RACING, RACING_TEST_START, Task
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


def measure(task: Task, project: Project, boost_options: Mapping[str, Any]) -> Result:
    """The project's warehouse must have the task's tables. dbt's output is left in its run.log."""
    examples = project.source("examples")
    events = {name: project.source(name) for name in task.events}
    features = project.model("features", task.history(project, examples, events))
    training = project.model("training", _side(features, "not is_test"))
    counts = project.model("counts", macro("fit", training, "label", auto=True, key="id", time="as_of"))
    model = project.model("model", macro("boost", counts, training, **boost_options))
    test = project.model("test", _side(features, "is_test"))
    project.model("scores", _predict(model, test))
    if task.name in RACING:
        project.model("frozen_scores", _predict(model, _frozen_test(task, project)))

    run = project.dbt("run")
    project.write("run.log", run.output)
    run.check()
    return Result(
        columns=len(project.query("describe features")) - len(project.query("describe examples")),
        score=_score(run, "scores"),
        frozen_score=_score(run, "frozen_scores") if task.name in RACING else None,
        seconds=run["counts"].seconds + run["model"].seconds,
    )


def _frozen_test(task: Task, project: Project) -> Jinja:
    """The test rows, with the history of only the events before the first of them."""
    rows = project.model("test_examples", _side(project.source("examples"), "is_test"))
    is_early = f"happened_at < date '{RACING_TEST_START}'"
    events = {
        name: project.model(
            f"early_{name}", f"select * from {{{{ {project.source(name)} }}}} where {is_early}"
        )
        for name in task.events
    }
    return project.model("frozen_test", task.history(project, rows, events))


def _side(rows: Jinja, condition: str) -> str:
    return f"select * exclude (is_test) from {{{{ {rows} }}}} where {condition}"


def _predict(model: Jinja, rows: Jinja) -> str:
    return macro("predict", model, rows, keep="label", positive_class=True)


def _score(run: Run, name: str) -> Score:
    rows = run.rows(name)
    return Score.of([row["label"] for row in rows], [row["positive_probability"] for row in rows])
