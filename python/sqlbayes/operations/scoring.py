"""Applying a stored model to data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..common import names, output, paths, sql
from ..errors import SqlbayesError, UsageError, option
from ..findings.labels import Labels
from ..reading import ROW
from ..reading.options import FileOptions
from ..running import runner, store
from ..running.job import Data, Job, files
from . import scorecards, staging

# The data as the model reads it, and the features of which the model knows no value there.
CHECKED = ["scored_rows", "first_rows", "doubted", "doubted_rows", "unseen_features"]


@dataclass(frozen=True)
class Question:
    """`step` is 'predict' or 'explain'. `keep` is None for all of the data's columns."""

    step: str
    keep: Sequence[str] | None = None
    prefix: str = ""
    probabilities: bool = False
    reasons: int = 0
    top: int | None = None
    positive_class: Any = None
    scale: Mapping[str, float] | None = None

    @property
    def request(self) -> dict[str, Any]:
        return {
            "question": self.step,
            "keep": self.keep,
            "added_prefix": self.prefix,
            "probabilities": self.probabilities,
            "reasons": self.reasons,
            "top": self.top,
            **scorecards.scaling(self.positive_class, self.scale),
        }


@dataclass(frozen=True)
class Evaluation:
    """`weight` is the column by which the rows counted, if any."""

    metrics: dict[str, Any]
    weight: str | None


def evaluate(job: Job, data: Data, options: FileOptions) -> Evaluation:
    sent = run_on_labelled(job, data, options)
    rows = sent["metrics"]
    return Evaluation(dict(rows[0]) if len(rows) == 1 else {"segments": rows}, sent["weight"]["in_data"])


def run_on_labelled(job: Job, data: Data, options: FileOptions, *models: str) -> dict[str, Any]:
    """Evaluate the model, check the labels, and return what that and any further `models` sent."""
    source = (
        job.warehouse_table(data)
        if job.profile
        else staging.for_scoring(job, data, options, labelled=True)[1]
    )
    sent = _score(job, ["metrics", *models], source | {"labelled": True})
    rows, labels = sent["metrics"], Labels.compare(sent, source["where"])
    if not rows or not rows[0]["row_count"]:
        raise SqlbayesError(f"{source['where']} has no row with a label.")
    if labels.all_unknown:
        # A right prediction shows that the warehouse takes more values to be equal, as under a collation.
        if not any(row["accuracy"] for row in rows):
            raise labels.refusal()
    elif labels.unknown:
        job.notify(labels.warning())
    if sent["weight"]["trained"] and not sent["weight"]["in_data"]:
        job.notify(
            f"{source['where']} has no column {names.shown(sent['weight']['trained'])}, by which training "
            "weighted its rows, so each row counts once in these figures."
        )
    return sent


def answer(job: Job, data: Data, question: Question, options: FileOptions, *, numbered: bool = False) -> str:
    """Run the model, and return a query for the results on the job's scratch file.

    With `numbered`, local results start with the position of their row in the data.
    """
    if job.profile:
        sent = _score(job, ["results", "downloaded"], job.warehouse_table(data) | question.request)
        return job.downloaded(sent["downloaded"])

    loaded, staged = staging.for_scoring(job, data, options, labelled=False)
    own = [name for name in loaded.columns if name not in loaded.fields]
    kept = list(own if question.keep is None else dict.fromkeys(map(loaded.find, question.keep)))
    build_results(job, staged, question)
    results = f"{runner.SCRATCH_PREFIX}results"
    with job.connect() as connection:
        added = list(sql.column_types(connection, results))[1:]
        unseen = connection.execute(f"from {runner.SCRATCH_PREFIX}unseen_features").fetchall()
    _warn_of_unseen(job, dict(unseen), loaded.where)
    if clash := next((name for name in kept if name.lower() in map(str.lower, added)), None):
        raise UsageError(
            f"{loaded.where} already has a column {names.shown(clash)}. "
            f"Pass a prefix for the new ones, as in {option('prefix', 'new_')}."
        )
    selected = [ROW] * numbered + [f"raw.{loaded.columns[name]} as {sql.quote(name)}" for name in kept]
    selected += [f"results.{sql.quote(name)}" for name in added]
    rank = (
        f", results.{sql.quote(question.prefix + 'contribution_rank')}" if question.step == "explain" else ""
    )
    return f"""
        select {", ".join(selected)}
        from staged.raw inner join {results} as results on results.{ROW} = raw.rowid
        order by results.{ROW}{rank}
    """


def build_results(job: Job, staged: Mapping[str, Any], question: Question) -> None:
    """Score the local data that `staged` names. The results keep only its row numbers."""
    job.build([*CHECKED, "results"], {**staged, **question.request, "keep": [ROW]})


def to_file(job: Job, data: Data, question: Question, options: FileOptions, path: Path | None) -> int:
    if path:
        # The data's own file is allowed, which adds the predictions to it.
        output.check_destination(path, has_format=True)
    query = answer(job, data, question, options)
    job.progress("write")
    with job.connect() as connection:
        count = output.write_rows(connection, query, path)
    if path and question.keep is not None and any(paths.is_same_file(path, file) for file in files(data)):
        job.notify(f"{path} was the data, and of its columns it now has only those of {option('keep')}.")
    return count


def to_table(job: Job, data: Data, question: Question, options: FileOptions, table: str) -> int:
    if job.profile:
        request = job.warehouse_table(data) | question.request | {"published": {"published_results": table}}
        return int(_score(job, ["results", "published_results"], request)["row_count"])
    marks = {table: question.prefix + "predicted_class"}
    store.check_writable(job.database, job.scratch, marks)
    query = answer(job, data, question, options)
    answered = f"{runner.SCRATCH_PREFIX}answer"
    with job.connect() as connection:
        (count,) = sql.one_row(connection, f"create table {answered} as {query}")
    store.copy_in(job.database, job.scratch, {table: f"from {answered}"}, marks)
    return int(count)


def _score(job: Job, models: Sequence[str], request: Mapping[str, Any]) -> dict[str, Any]:
    sent = job.run([*CHECKED, "unseen_sent", *models], request).sent
    _warn_of_unseen(job, {row["feature"]: row["is_lost"] for row in sent["unseen"]}, request["where"])
    return sent


def _warn_of_unseen(job: Job, features: Mapping[str, bool], where: str) -> None:
    """`features` tells of each whether its cells are all missing."""
    for feature, is_lost in sorted(features.items()):
        if is_lost:
            job.notify(
                f"{names.shown(feature)} is missing in every row of {where}, unlike in training. "
                "Check for empty cells, spreadsheet errors, or formulas that were never calculated."
            )
        else:
            job.notify(
                f"No value of {names.shown(feature)} in {where} was seen in training. "
                "Check that it is the same column, spelled in the same way."
            )
