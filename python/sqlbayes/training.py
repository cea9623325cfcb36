"""Training: choosing the columns, fitting and storing a model, and what is worth a warning."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from . import arguments, methods, runner, staging, store
from .errors import SqlbayesError, option
from .job import Data, Job, summary_table
from .names import shown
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
    holds_out: bool = True,
) -> dict[str, Any]:
    """`given` are checked arguments of `fit`, and `method` is None if the caller named none."""
    request = {"label": label, "reading": {}, "holds_out": holds_out}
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
    models += ["training_rows", "held_out_rows", "trial_fit", f"trial_{stage}"] * request["holds_out"]
    models += list(request.get("published", ()))
    return job.run(models, {**request, "stage": stage, "boost_limit": boost_limit}).sent


def _outcome(name: str, summary: Mapping[str, Any], method: str) -> dict[str, Any]:
    # A column with several features, such as a date, is described by the strongest.
    features = {feature["column"]: feature for feature in reversed(summary["features"])}
    columns = [
        column | {key: features.get(column["name"], {}).get(key) for key in ("importance", "weight")}
        for column in summary["columns"]
    ]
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
        "held_out": summary["held_out"] and summary["held_out"]["metrics"],
        "warnings": warnings(summary),
    }


def column_warnings(columns: Sequence[Mapping[str, Any]]) -> list[str]:
    return [
        f"{shown(column['name'])} alone all but gives the label away. "
        f"If it is not known before the label is, leave it out with {option('ignore')}."
        for column in columns
        if column.get("warning")
    ]


def warnings(summary: Mapping[str, Any]) -> list[str]:
    found = column_warnings(summary["columns"])
    if limit := summary.get("boost_limit"):
        found.append(f"The model is tuned and not boosted: {limit}, and this data needs more.")
    if count := summary["unlabelled"]:
        found.append(f"{count:,} row{' has' if count == 1 else 's have'} no label and did not train.")
    spellings: dict[str, str] = {}
    for label in (str(each["class_label"]) for each in summary["classes"]):
        if (other := spellings.setdefault(label.casefold(), label)) != label:
            found.append(f"{shown(other)} and {shown(label)} differ only in case, and are two classes.")
    if not summary["held_out"]:
        return [*found, "No class has five rows, so none was held out and there are no metrics."]

    lone = [shown(str(each["class_label"])) for each in summary["classes"] if each["row_count"] == 1]
    if lone and "sample_weight" not in summary.get("arguments", {}):
        listed = ", ".join(lone[:5]) + (", ..." if len(lone) > 5 else "")
        found.append(f"These classes have one row each, as a typing slip or a row of totals would: {listed}.")
    metrics = summary["held_out"]["metrics"]
    if (
        metrics["log_loss"] >= metrics["baseline_log_loss"]
        and metrics["accuracy"] <= metrics["baseline_accuracy"]
        and (metrics["roc_auc"] or 0) < 0.6
    ):
        found.append("The model does no better on held-out rows than guessing from the classes' shares.")
    return found
