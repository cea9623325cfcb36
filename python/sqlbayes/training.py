"""Training: choosing the columns, and fitting and storing a model."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from . import arguments, holdout, methods, remarks, runner, staging, store
from .errors import SqlbayesError, option
from .job import Data, Job, summary_table
from .reading.options import FileOptions

# The suffix of the dbt models that hold each method's result.
STAGES = {"plain": "fit", "tune": "tuned", "boost": "boosted"}
# The rest of boost's refusal names a working table, and arguments that only the macro has.
BOOST_LIMIT = re.compile(r"boost fits at most .*?(?=, and |$)")


def train(
    job: Job,
    data: Data,
    label: str,
    given: Mapping[str, Any],
    method: str | None,
    options: FileOptions,
    *,
    horizon: float | str = 0,
    holds_out: bool = True,
) -> dict[str, Any]:
    """`given` are checked arguments of `fit`, and `method` is None if the caller named none.

    The estimator holds out no rows, and is warned only about the key.
    """
    request = {"label": label, "reading": {}, "holds_out": holds_out, "horizon": horizon}
    summary = summary_table(job.name)
    if job.profile:
        published = {"published_model": job.name, "published_summary": summary}
        _, sent = _learn(job, method, given, request | job.warehouse_table(data) | {"published": published})
    else:
        marks = {job.name: "format_version", summary: "sqlbayes_document"}
        store.check_writable(job.database, job.scratch, marks)
        staged = staging.for_training(job, data, label, given, options)
        used, sent = _learn(job, method, given, request | staged)
        tables = {job.name: f"final_{STAGES[used]}", summary: "summary"}
        queries = {name: f"from {runner.SCRATCH_PREFIX}{table}" for name, table in tables.items()}
        store.copy_in(job.database, job.scratch, queries, marks)
    return _outcome(job.name, sent["summary"], method or methods.DEFAULT)


def _learn(
    job: Job, named: str | None, given: Mapping[str, Any], request: dict[str, Any]
) -> tuple[str, dict[str, Any]]:
    """The method that ran and what it sent. Data too large to boost is tuned, unless boost was named."""
    method = named or methods.DEFAULT
    try:
        return method, _run(job, method, request | arguments.request(given, method), boost_limit=None)
    except SqlbayesError as error:
        if not (limit := BOOST_LIMIT.match(str(error))):
            raise
        if named:
            advice = f"Use {option('method', 'tune')}."
            raise SqlbayesError(f"{limit[0]}, and this data needs more. {advice}") from error
    return "tune", _run(job, "tune", request | arguments.request(given, "tune"), boost_limit=limit[0])


def _run(job: Job, method: str, request: Mapping[str, Any], boost_limit: str | None) -> dict[str, Any]:
    stage = STAGES[method]
    models = ["plan", "examples", "final_fit", f"final_{stage}", "summary"]
    if request["holds_out"]:
        models += ["split_rows", "training_rows", "held_out_rows", "trial_fit", f"trial_{stage}"]
    models += list(request.get("published", ()))
    return job.run(models, {**request, "stage": stage, "boost_limit": boost_limit}).sent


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
        "warnings": remarks.on_training(summary) if summary["split"] else remarks.on_key(summary, "groups"),
    }
