"""Reading the result of the macro `monitor` from a table, a file or a frame."""

from __future__ import annotations

from typing import Any

from ..common import names, sql
from ..errors import SqlbayesError, UsageError, option
from ..reading import ROW, Reading
from ..running.job import Data, Job
from . import staging

NUMBERS = (
    "model_version",
    "row_count",
    "mean_probability",
    "flagged_share",
    "labelled_count",
    "positive_rate",
    "log_loss",
    "roc_auc",
    "precision",
    "recall",
)


def read(job: Job, data: Data) -> list[dict[str, Any]]:
    """The rows in order of time. Columns that are not `monitor`'s own are its `by`, and go into `slice`."""
    if job.profile:
        request = job.warehouse_table(data)
        query = job.downloaded(job.run(["monitored"], request).sent["downloaded"])
    else:
        readings: dict[str, Reading] = {"period": "date"}
        request = staging.for_reading(job, data, readings | dict.fromkeys(NUMBERS, "number"))
        query = "from staged.input"
    with job.connect() as connection:
        columns = [name for name in sql.column_types(connection, query) if name != ROW]
        own = {name: _column(name, columns, request["where"]) for name in ("period", *NUMBERS)}
        by = [name for name in columns if name not in own.values()]
        selected = [f"cast({sql.quote(own['period'])} as timestamp)"]
        selected += [f"cast({sql.quote(own[name])} as double)" for name in NUMBERS]
        selected += [f"cast({sql.quote(name)} as varchar)" for name in by]
        rows = connection.execute(f"select {', '.join(selected)} from ({query}) order by 1, 2").fetchall()
    periods = [
        dict(zip(own, row, strict=False), slice=tuple(zip(by, row[len(own) :], strict=True))) for row in rows
    ]
    if any(row["period"] is None or row["row_count"] is None for row in periods):
        raise SqlbayesError(f"{request['where']} has a row without a period or a row_count. {_advice()}")
    return periods


def _column(name: str, columns: list[str], where: str) -> str:
    if found := names.find(name, columns):
        return found
    raise UsageError(f"{where} has no column {names.shown(name)}. {_advice()}")


def _advice() -> str:
    return f"Give {option('monitor')} the result of the macro monitor."
