"""The Python interface."""

from __future__ import annotations

import copy
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from .common import output, paths
from .errors import UsageError, option, warn
from .operations import arguments, boosting, methods, monitoring, scorecards, scoring, training
from .operations.scorecards import Rules, Scale
from .operations.scoring import Question
from .reading import ROW
from .reading.options import FileOptions
from .running import job
from .running.job import Data, Job, Listener
from .running.runner import Profile, find_dbt

if TYPE_CHECKING:
    import pandas as pd

Columns = str | Sequence[str]
PathLike = str | os.PathLike[str]

AS_FOUND = FileOptions()
REASONS = 3


class NaiveBayes:
    """A model stored as the table `name`, in the DuckDB file `db` or in the warehouse of a dbt `profile`.

    `data` is a file's path, a table's name, or a pandas, Polars or Arrow frame. With a profile it is a table.
    dbt is the executable `dbt` or SQLBAYES_DBT, or else the one installed with sqlbayes, which stays loaded.
    `notify` receives remarks such as skipped rows, which are otherwise each a `SqlbayesWarning`, and
    `progress` the name of each step as it starts.
    """

    def __init__(
        self,
        db: PathLike | None = None,
        name: str = "model",
        *,
        profile: str | None = None,
        target: str | None = None,
        profiles_dir: PathLike | None = None,
        dbt: PathLike | None = None,
        notify: Listener | None = None,
        progress: Listener | None = None,
    ) -> None:
        if profile and db is not None:
            raise UsageError(f"{option('db')} and {option('profile')} each say where the model is. Give one.")
        if not profile and (target or profiles_dir):
            raise UsageError(f"{option('target')} and {option('profiles_dir')} need {option('profile')}.")
        self.db = paths.expanded(db or "sqlbayes.duckdb")
        self.name = job.checked_name(name, "name")
        self.profile = Profile(profile, target, _path(profiles_dir)) if profile else None
        self.dbt = find_dbt(dbt)
        self.summary: dict[str, Any] | None = None
        self._notify = notify or warn
        self._progress = progress or (lambda step: None)

    def fit(
        self,
        data: Data,
        label: str,
        *,
        method: str | None = None,
        tune: bool | None = None,
        horizon: float | str | None = None,
        options: FileOptions = AS_FOUND,
        **fit_arguments: Any,
    ) -> Self:
        """Train on all labelled rows and store the model. `summary` then has its columns and metrics.

        `method` is "plain", "tune" or "boost". By default it is boost, or tune for data past boost's limits.
        `tune=True` means "tune", and `tune=False` "plain". `options` are about the file. Other arguments are
        those of the macro `fit`, such as `dates=["signed_up"]` or `alpha=0.5`, and `ignore` means `exclude`.
        `key`, `time` and `horizon` choose the held-out rows, as in the macro `split`. The macro `boost` gets
        `pairs`, `max_features`, `max_bands`, `positive_class`, `increasing` and `decreasing`.
        """
        method = methods.named(method, tune)
        limits = boosting.take(fit_arguments, method)
        given = arguments.checked(fit_arguments)
        horizon = arguments.horizon(horizon, given)
        with self._job() as work:
            self.summary = training.train(
                work, data, str(label), given, method, options, boosting=limits, horizon=horizon
            )
        for warning in self.summary["warnings"]:
            self._notify(warning)
        return self

    def predict(
        self,
        data: Data,
        *,
        probabilities: bool = False,
        explain: bool = False,
        keep: Columns | None = None,
        prefix: str = "",
        positive_class: Any = None,
        scale: Scale | None = None,
        options: FileOptions = AS_FOUND,
    ) -> pd.DataFrame:
        """Each row's `keep` columns (all by default), predicted_class, probability and unseen_features.

        `positive_class` adds positive_probability and log_odds. With it, a `scale` such as
        `{"score": 600, "odds": 50, "double": 20}` adds score.
        """
        question = _prediction(probabilities, explain, keep, prefix, positive_class, scale)
        return self._frame(data, question, options)

    def write_predictions(
        self,
        data: Data,
        output: PathLike | None = None,
        *,
        into: str | None = None,
        probabilities: bool = False,
        explain: bool = False,
        keep: Columns | None = None,
        prefix: str = "",
        positive_class: Any = None,
        scale: Scale | None = None,
        options: FileOptions = AS_FOUND,
    ) -> int:
        """Stream `predict`'s rows to a file, the table `into` or standard output. Returns their count."""
        question = _prediction(probabilities, explain, keep, prefix, positive_class, scale)
        if into and output:
            raise UsageError(
                f"{option('output')} and {option('into')} each say where the predictions go. Give one."
            )
        with self._job() as work:
            if into:
                return scoring.to_table(work, data, question, options, job.checked_name(into, "into"))
            return scoring.to_file(work, data, question, options, _path(output))

    def explain(
        self,
        data: Data,
        *,
        top: int | None = None,
        keep: Columns | None = None,
        prefix: str = "",
        options: FileOptions = AS_FOUND,
    ) -> pd.DataFrame:
        """A row per input row and feature, with its contribution to the log odds against the runner-up."""
        question = Question("explain", None if keep is None else _listed(keep), prefix, top=top)
        return self._frame(data, question, options)

    def evaluate(self, data: Data, *, options: FileOptions = AS_FOUND) -> dict[str, Any]:
        """Accuracy, log loss and the other metrics on labelled rows, with their baselines."""
        return self._evaluation(data, options).metrics

    def points_table(self, positive_class: Any, *, scale: Scale | None = None) -> pd.DataFrame:
        """A row for each band of a two-class model, with its points: log odds of that class, or a scale's."""
        with self._job() as work:
            return scorecards.points_table(work, positive_class, scale)

    def write_points_table(
        self, positive_class: Any, output: PathLike | None = None, *, scale: Scale | None = None
    ) -> int:
        """Write `points_table`'s rows to a file or standard output. Returns their count."""
        with self._job() as work:
            return scorecards.write_points(work, positive_class, scale, _path(output))

    def override(self, positive_class: Any, rules: Rules, *, into: str) -> Self:
        """Store this model, with some points set by `rules`, as the model `into`. Returns a handle on that.

        A rule is as for the macro, such as `{"feature": "plan", "value": "legacy", "points": 0}`.
        """
        overridden = copy.copy(self)
        overridden.name, overridden.summary = job.checked_name(into, "into"), None
        with self._job() as work:
            scorecards.override(work, rules, positive_class, overridden.name)
        return overridden

    def report(
        self,
        path: PathLike,
        data: Data | None = None,
        *,
        monitor: Data | None = None,
        options: FileOptions = AS_FOUND,
    ) -> None:
        """Write one self-contained HTML page about the model.

        `data` are labelled rows that did not train it. Without them, the held-out figures are those of `fit`.
        `monitor` is the result of that macro, whose figures are then drawn over time.
        """
        output.check_destination(paths.expanded(path), job.files(data, monitor))
        periods = None
        if monitor is not None:
            with self._job() as work:
                periods = monitoring.read(work, monitor)
        if data is None:
            sent = self._run_on_model("outline", {})
        else:
            with self._job() as work:
                work.expect_run()
                sent = scoring.run_on_labelled(work, data, options, "outline")
        from .report import render

        self._progress("draw")
        page = render(self.name, sent["outline"], periods)
        with output.replacing(paths.expanded(path)) as partial:
            partial.write_text(page, encoding="utf-8")

    def export(
        self,
        dialect: str,
        *,
        table: str = "new_rows",
        keep: Columns | None = None,
        positive_class: Any = None,
        scale: Scale | None = None,
    ) -> str:
        """One SELECT that scores `table` with no other table. `keep` defaults to the model's own columns.

        `positive_class` and `scale` are as for `predict`.
        """
        from .operations import export

        dialect = export.checked_dialect(dialect)
        source = export.checked_table(table, dialect)
        request = {"dialect": dialect, "keep": None if keep is None else _listed(keep)}
        sent = self._run_on_model("exported", request | scorecards.scaling(positive_class, scale))
        return export.translate(sent["exported"], dialect, source)

    def _job(self) -> AbstractContextManager[Job]:
        return job.start(self.name, self.db, self.profile, self.dbt, self._notify, self._progress)

    def _run_on_model(self, model: str, request: dict[str, Any]) -> dict[str, Any]:
        with self._job() as work:
            return work.run_on_model([model], request)

    def _evaluation(self, data: Data, options: FileOptions) -> scoring.Evaluation:
        with self._job() as work:
            work.expect_run()
            return scoring.evaluate(work, data, options)

    def _frame(self, data: Data, question: Question, options: FileOptions) -> pd.DataFrame:
        import pandas as pd

        with self._job() as work:
            query = scoring.answer(work, data, question, options, numbered=True)
            with work.connect() as connection:
                frame = connection.execute(query).df()
        if ROW in frame:
            positions = frame.pop(ROW).to_numpy()
            frame.index = data.index[positions] if isinstance(data, pd.DataFrame) else positions
        return frame


def _listed(columns: Columns) -> list[str]:
    return [columns] if isinstance(columns, str) else list(map(str, columns))


def _prediction(
    probabilities: bool,
    explain: bool,
    keep: Columns | None,
    prefix: str,
    positive_class: Any,
    scale: Scale | None,
) -> Question:
    kept = None if keep is None else _listed(keep)
    return Question(
        "predict", kept, prefix, probabilities, REASONS * explain, positive_class=positive_class, scale=scale
    )


def _path(path: PathLike | None) -> Path | None:
    return paths.expanded(path) if path else None
