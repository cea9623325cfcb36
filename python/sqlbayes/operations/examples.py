"""From files of events to a file of labelled rows, by the macros `examples` and `history`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..common import output, paths, sql
from ..errors import SqlbayesError, UsageError
from ..reading.options import FileOptions
from ..running import runner
from ..running.job import Job
from . import event_staging, event_values
from .events import Question

FEATURES = f"{runner.SCRATCH_PREFIX}event_features"
IS_LATEST = f"as_of = (select max(as_of) from {FEATURES})"


def write(
    job: Job, question: Question, options: FileOptions, path: Path, to_score: Path | None
) -> dict[str, Any]:
    """Write all rows to `path`, and those of the last date to `to_score`. Returns a summary."""
    _check_destinations(question, {"output": path} | ({"to_score": to_score} if to_score else {}))
    left_out = event_staging.stage(job, question, options)
    tables = {events: event_staging.table_of(question, events) for events in question.tables}
    if question.top_values:
        surveyed = [{"table": tables[entry], "key": entry.key} for entry in question.entries]
        for entry, found in zip(question.entries, survey(job, question, surveyed), strict=True):
            event_values.list_commonest(entry, found["texts"])
    run(job, ["event_examples", "event_features"], question.arguments(tables.get))

    job.progress("write")
    order = ", ".join(map(sql.quote, ["as_of", *question.source.key]))
    with job.connect() as connection:
        summary = _summary(connection, question)
        output.write_rows(connection, f"from {FEATURES} order by {order}", path)
        if to_score:
            latest = f"from {FEATURES} where {IS_LATEST} order by {order}"
            output.write_rows(connection, latest, to_score)
    if not summary["labelled_rows"]:
        job.notify("No row has a label, since no horizon ends within the data. Pass a shorter --horizon.")
    elif summary["positive_share"] in (0, 1):
        job.notify("All labels are the same, so nothing can be learned. Check --horizon and --outcome.")
    return summary | {"left_out": left_out, "values": question.listed_values()}


def survey(
    job: Job, question: Question, tables: list[dict[str, Any]], directory: Path | None = None
) -> list[Any]:
    """What the model `event_survey` finds in each table: None for one that does not exist."""
    request = {"surveyed": tables, "top_values": question.top_values}
    return list(job.run(["event_survey"], request, directory).sent["survey"])


def run(
    job: Job, models: list[str], request: Mapping[str, Any], directory: Path | None = None
) -> Mapping[str, Any]:
    """What models that call the macros send. The macros' advice is given in the command's words."""
    try:
        return job.run(models, request, directory).sent
    except SqlbayesError as error:
        message = str(error).partition(" It cannot be SQL.")[0]
        argument = r"(?:^|(?<=ass )|(?<=later )|(?<=earlier )|(?<=longer )|(?<=each of )|(?<=is after ))"
        message = re.sub(argument + r"(horizon|every|active|start|until|windows)\b", r"--\1", message)
        raise (UsageError if message.startswith(("--", "each of --")) else type(error))(message) from error


def _check_destinations(question: Question, destinations: Mapping[str, Path]) -> None:
    taken = [paths.expanded(events.place) for events in question.tables]
    for argument, path in destinations.items():
        output.check_destination(path, taken, has_format=True, argument=argument)
        taken.append(path)


def _summary(connection: sql.Connection, question: Question) -> dict[str, Any]:
    label = sql.quote(question.label)
    figures = {
        "row_count": "count(*)",
        "date_count": "count(distinct as_of)",
        "first_date": "min(as_of)::varchar",
        "last_date": "max(as_of)::varchar",
        "labelled_rows": f"count({label})",
        "positive_share": f"avg({label}::int)",
        "rows_to_score": f"count(*) filter ({IS_LATEST})",
    }
    found = sql.one_row(connection, f"select {', '.join(figures.values())} from {FEATURES}")
    summary = dict(zip(figures, found, strict=True))
    if not summary["row_count"]:
        raise SqlbayesError(
            f"no key of {question.source.place} has an event before any of the dates. "
            "Check --start, --until and --active."
        )
    key = question.source.key
    features = list(sql.column_types(connection, FEATURES))[len(key) + 2 :]
    return summary | {"key": key, "label": question.label, "features": features}
