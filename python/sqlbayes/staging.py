"""Reading local data into a job's scratch file, as the table `staged.input`, for training or for scoring."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import arguments, names, reading, spelling, store
from .errors import UsageError, option
from .job import Data, Job, locate
from .reading import Decisions, Loaded, Reading
from .reading.options import FileOptions


def for_training(
    job: Job, data: Data, label: str, given: Mapping[str, Any], options: FileOptions
) -> dict[str, Any]:
    """The part of a request that names the data. Its `reading` is stored with the model."""
    loaded, decided, staged = _stage(
        job, data, options, Decisions(), [label], lambda loaded: _readings(loaded, label, given)
    )
    with job.connect() as connection:
        spelling.merge_labels(connection, loaded.find(label), options.decimal, job.notify)
    return staged | {"reading": replace(decided, label=loaded.find(label)).stored()}


def for_scoring(
    job: Job, data: Data, options: FileOptions, *, labelled: bool
) -> tuple[Loaded, dict[str, Any]]:
    """Read local data as the model's features need it, and as the training data was read."""
    model = job.fetch_model()
    readings: dict[str, Reading] = {
        feature.get("column", feature["name"]): reading
        for feature in model["features"]
        if feature.get("part") != "missing"
        and (reading := arguments.KINDS["dates" if "part" in feature else feature["kind"]].reading)
    }
    # Categories that were numbers, such as $5 and $10, were stored as 5 and 10.
    for column in model.get("columns", []):
        if readings.get(column["name"]) == "category" and column.get("numeric"):
            readings[column["name"]] = "number"
    readings |= dict.fromkeys(model["group_by"], "category")
    if labelled:
        readings[model["label"]] = "text"
    trained = replace(Decisions.of(model), label=model["label"])

    def choose(loaded: Loaded) -> Mapping[str, Reading]:
        weight = model["sample_weight"]
        has_weights = labelled and weight and names.find(weight, list(loaded.columns))
        return {**readings, weight: "number"} if has_weights else readings

    loaded, _, staged = _stage(job, data, options, trained, list(readings), choose)
    stored = {
        each["name"]: "category"
        for each in model["features"]
        if each["kind"] == "categorical" and "part" not in each
    }
    stored |= {name: f"segment_{number}" for number, name in enumerate(model["group_by"], 1)}
    stored |= {model["label"]: "class_label"} if labelled else {}
    is_alike = loaded.task.options.delimiter and not loaded.task.is_resaved
    decimal = options.decimal or (trained.file.decimal if is_alike else None)
    with job.connect() as connection:
        for warning in spelling.follow_model(connection, job.name, stored, decimal):
            job.notify(warning)
    return loaded, staged


def _stage(
    job: Job,
    data: Data,
    options: FileOptions,
    trained: Decisions,
    required: Sequence[str],
    choose: Callable[[Loaded], Mapping[str, Reading]],
) -> tuple[Loaded, Decisions, dict[str, Any]]:
    """Load local data as `choose` says. Returns it, how it was read, and how a request names it."""
    job.progress("read")
    source = locate(data)
    if isinstance(source, list):
        if not store.copy_out(job.database, job.scratch, {"sqlbayes_copy": source}):
            raise UsageError(f"there is no file {data}, and no such table in {job.database}.")
        source = reading.Table("main.sqlbayes_copy", str(data))
    elif isinstance(source, Path) and (data == "-" or not source.is_file()):
        # A pipe can be read only once.
        with source.open("rb") as pipe, (job.folder / "standard input").open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        source = job.folder / "standard input"
    with job.connect() as connection:
        # A schema of their own keeps these tables' names free for models.
        connection.execute("create schema staged; use staged")
        loaded = reading.load(connection, source, required, options, job.folder, job.notify, trained)
        decided, unread = reading.interpret(connection, loaded, choose(loaded))
    return loaded, decided, {"table": ["staged", "input"], "where": loaded.where, "unread": unread}


def _readings(loaded: Loaded, label: str, given: Mapping[str, Any]) -> dict[str, Reading]:
    roles = {loaded.find(label): "label"}
    readings: dict[str, Reading] = {name: "text" if name in roles else "infer" for name in loaded.columns}
    for role, listed in given.items():
        reading = arguments.ARGUMENTS[role].reading
        if reading is None or role in arguments.SHARED_ROLES:
            continue
        for column in map(loaded.find, listed):
            if roles.setdefault(column, role) != role:
                first, second = option(roles[column]), option(role)
                raise UsageError(f"the column {names.shown(column)} is given to both {first} and {second}.")
            readings[column] = reading
    # Another role decides how these are read, and a batch that has none is read as its cells suggest.
    shared: dict[str, Reading] = {"key": "category", "time": "date"}
    for role, own in shared.items():
        for column in map(loaded.find, given.get(role, ())):
            if roles.get(column, "exclude") == "exclude":
                readings[column] = own
    return readings
