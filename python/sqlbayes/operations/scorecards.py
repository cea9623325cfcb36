"""Reading a two-class model's points, and setting some by hand."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..common import names, output
from ..errors import UsageError, option
from ..running import runner, store
from ..running.job import Job, model_marks, summary_table
from . import arguments, boosting

if TYPE_CHECKING:
    import pandas as pd

Scale = Mapping[str, float]
Rules = Sequence[Mapping[str, Any]]

NUMBERS = ("lower", "upper", "positive_rate", "points")


def scaling(positive_class: Any, scale: Scale | None) -> dict[str, Any]:
    """The part of a request that says which class the points are for, and on which scale."""
    if scale is not None and positive_class is None:
        raise UsageError(
            f"{option('scale')} needs {option('positive_class')}, the class that its odds are against."
        )
    return {"positive_class": arguments.plain(positive_class), "scale": arguments.plain(scale)}


def points_table(job: Job, positive_class: Any, scale: Scale | None) -> pd.DataFrame:
    import pandas as pd

    sent = job.run_on_model(["listed_points"], scaling(positive_class, scale))
    table = pd.DataFrame(sent["points"]).astype(dict.fromkeys(NUMBERS, "float64"))
    is_whole = (table["row_count"].dropna() % 1 == 0).all()
    table["row_count"] = table["row_count"].astype("Int64" if is_whole else "float64")
    # The rows come by lower-case names. A segment's column whose name is one of the table's has a prefix.
    segments = table.columns[: len(sent["group_by"])]
    return table.rename(columns={name.lower(): name for name in sent["group_by"] if name.lower() in segments})


def write_points(job: Job, positive_class: Any, scale: Scale | None, path: Path | None) -> int:
    """Write `points_table` to a file or to standard output. Returns the number of rows."""
    if path:
        output.check_destination(path, has_format=True)
    table = points_table(job, positive_class, scale)
    job.progress("write")
    with job.connect() as connection:
        connection.register("sqlbayes_points", table)
        return output.write_rows(connection, "from sqlbayes_points", path)


def read_rules(path: Path) -> Any:
    """The rules of a JSON file. The macro `override` checks what they say."""
    if not path.exists() or path.is_dir():
        raise UsageError(f"there is no file {path}.")
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        example = '[{"feature": "plan", "value": "legacy", "points": 0}]'
        raise UsageError(f"{path} is not JSON ({error}). Write the rules as in {example}.") from None


def override(job: Job, rules: Rules, positive_class: Any, into: str) -> None:
    """Store the job's model, with the `rules` applied, as the model `into`."""
    if not rules:
        raise UsageError("there is no rule to apply. Give at least one.")
    request = {"rules": arguments.plain(rules), "positive_class": arguments.plain(positive_class)}
    models, summary = ["overridden", "overridden_summary"], summary_table(into)
    if job.profile:
        published = {"published_override": into, "published_override_summary": summary}
        sent = job.run_on_model([*models, *published], request | {"published": published})
    else:
        marks = model_marks(into)
        store.check_writable(job.database, job.scratch, marks)
        sent = job.run_on_model(models, request)
        queries = {
            table: f"from {runner.SCRATCH_PREFIX}{model}" for table, model in zip(marks, models, strict=True)
        }
        store.copy_in(job.database, job.scratch, queries, marks)
    for warning in _lost_promises(sent["promises"]):
        job.notify(warning)


def _lost_promises(promises: Mapping[str, Any]) -> list[str]:
    """`before` and `after` are the constraints of the two models."""
    before, after = promises["before"] or {}, promises["after"] or {}
    found = [
        f"With these rules {names.shown(feature)} is no longer {order}."
        for order in boosting.ORDERS
        for feature in before.get(order, [])
        if feature not in after.get(order, [])
    ]
    if promises["has_cutoffs"]:
        found.append("The model's cut-offs were learned without these rules, so their bounds may not hold.")
    return found
