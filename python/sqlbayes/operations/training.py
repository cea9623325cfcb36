"""Training: choosing the columns, and fitting and storing a model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..common import names
from ..errors import ON_COMMAND_LINE, SqlbayesError, option
from ..findings import holdout, remarks
from ..reading.options import FileOptions
from ..running import failures, runner, store
from ..running.job import Data, Job, model_marks, summary_table
from . import arguments, methods, preparing, staging
from .boosting import is_constrained

# The suffix of the dbt models that hold each method's result.
STAGES = {"plain": "fit", "tune": "tuned", "boost": "boosted"}


def train(
    job: Job,
    data: Data,
    label: str,
    given: Mapping[str, Any],
    method: str | None,
    options: FileOptions,
    *,
    boosting: Mapping[str, Any],
    horizon: float | str = 0,
    holds_out: bool = True,
    class_names: Sequence[Any] = (),
) -> dict[str, Any]:
    """`given` and `boosting` are checked arguments of `fit` and `boost`. `method` is None if none was named.

    Without `holds_out`, the warnings are only of what can be known without held-out rows. If the labels are
    positions in `class_names`, the warnings use those names.
    """
    request = {
        "label": label,
        "reading": {},
        "holds_out": holds_out,
        "horizon": horizon,
        "boosting": boosting,
    }
    summary = summary_table(job.name)
    unread: Iterable[str] = ()
    if job.profile:
        published = {"published_model": job.name, "published_summary": summary}
        _, sent = _learn(job, method, given, request | job.warehouse_table(data) | {"published": published})
    else:
        marks = model_marks(job.name)
        job.expect_run()
        store.check_writable(job.database, job.scratch, marks)
        staged = staging.for_training(job, data, label, given, options)
        unread = staged["unread"]
        if staged["categories"]:
            given = {
                **given,
                "categorical": given.get("categorical", {}) | dict.fromkeys(staged["categories"]),
            }
        used, sent = _learn(job, method, given, request | staged)
        tables = {job.name: f"final_{STAGES[used]}", summary: "summary"}
        queries = {name: f"from {runner.SCRATCH_PREFIX}{table}" for name, table in tables.items()}
        # In Python dbt stays loaded for `predict`, and the user's own dbt would have to start again.
        if ON_COMMAND_LINE.get() and not job.dbt:
            preparing.default_prediction(job, queries[job.name], staged)
        store.copy_in(job.database, job.scratch, queries, marks)
    # The command shows these in its table of columns.
    if not ON_COMMAND_LINE.get():
        for warning in _left_out(sent["summary"], given, unread):
            job.notify(warning)
    if class_names:
        for each in sent["summary"]["classes"] + (sent["summary"]["split"] or {}).get("classes", []):
            each["class_label"] = str(class_names[int(each["class_label"])])
    return _outcome(job.name, sent["summary"], method or methods.DEFAULT)


def _learn(
    job: Job, named: str | None, given: Mapping[str, Any], request: dict[str, Any]
) -> tuple[str, dict[str, Any]]:
    """The method that ran and what it sent. Data too large to boost is tuned, unless it must be boosted."""
    method = named or methods.DEFAULT
    try:
        return method, _run(job, method, request | arguments.request(given, method), boost_limit=None)
    except failures.TooLargeToBoost as error:
        limit = _boost_limit(error.refusal)
        if is_constrained(request["boosting"]):
            advice = f"Only boost keeps to your limits, so use {option('ignore')} or fewer {option('bins')}."
            raise SqlbayesError(f"{limit}, and this data needs more. {advice}") from error
        if named:
            advice = f"Use {option('method', 'tune')}."
            raise SqlbayesError(f"{limit}, and this data needs more. {advice}") from error
    return "tune", _run(job, "tune", request | arguments.request(given, "tune"), boost_limit=limit)


def _boost_limit(refusal: Mapping[str, Any]) -> str:
    allowed = int(refusal["allowed"])
    if refusal["limit"] == "points":
        return f"boost fits at most {allowed} points here"
    return f"boost fits at most {allowed / 1e6:g} million cells of rows by features by classes"


def _run(job: Job, method: str, request: Mapping[str, Any], boost_limit: str | None) -> dict[str, Any]:
    stage = STAGES[method]
    models = ["plan", "examples", "final_fit", f"final_{stage}", "summary"]
    if request["holds_out"]:
        models += ["split_rows", "training_rows", "held_out_rows", "trial_fit", f"trial_{stage}"]
    if method == "boost":
        models += ["within_limits"]
    models += list(request.get("published", ()))
    # The final and the trial model are built side by side. In a warehouse that is for its profile to say.
    threads = None if job.profile else 2
    return job.run(models, {**request, "stage": stage, "boost_limit": boost_limit}, threads=threads).sent


def _outcome(name: str, summary: Mapping[str, Any], method: str) -> dict[str, Any]:
    # A column with several features, such as a date, is described by the strongest.
    features = {feature["column"]: feature for feature in reversed(summary["features"])}
    columns = [
        column | {key: features.get(column["name"], {}).get(key) for key in ("importance", "weight")}
        for column in summary["columns"]
    ]
    held_out = holdout.measured(summary)
    return {
        "name": name,
        "label": summary["label"],
        "method": method,
        "tuned": method != "plain",
        "boosted": summary["boosted"],
        "too_large_to_boost": bool(summary["boost_limit"]),
        "row_count": summary["labelled"],
        "unlabelled_rows": summary["unlabelled"],
        "classes": [{key: each[key] for key in ("class_label", "row_count")} for each in summary["classes"]],
        "columns": columns,
        "pairs": summary["pairs"],
        "key": summary["arguments"].get("key", []),
        "time": summary["arguments"].get("time"),
        "split": holdout.outline(summary) if summary["split"] else None,
        "held_out": held_out and held_out["metrics"],
        "unmeasured": holdout.unmeasured(summary),
        "warnings": remarks.on_training(summary) if summary["split"] else remarks.on_fit(summary),
    }


def _left_out(summary: Mapping[str, Any], given: Mapping[str, Any], unread: Iterable[str]) -> list[str]:
    """The columns that are not used, though the caller gave them no other role and was not yet told."""
    named = [name for role in ("exclude", *arguments.SHARED_ROLES) for name in given.get(role, ())]
    told = set(map(names.key, [*named, *unread, *summary["arguments"].get("key", [])]))
    return [
        f"{names.shown(column['name'])} is left out: {column['reason'].rstrip('.')}."
        for column in summary["columns"]
        if not (column["kind"] or column.get("passed_over")) and names.key(column["name"]) not in told
    ]
