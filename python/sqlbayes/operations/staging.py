"""Reading local data into a job's table `staged.input`, for training or for scoring."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import reading
from ..common import names, sql
from ..errors import SqlbayesError, UsageError, option
from ..reading import Decisions, Loaded, Reading, cells, spelling
from ..reading.options import FileOptions, flag
from ..running import store
from ..running.job import INPUT, Data, Job, locate
from . import arguments


def for_training(
    job: Job, data: Data, label: str, given: Mapping[str, Any], options: FileOptions
) -> dict[str, Any]:
    """The part of a request that names the data. Its `reading` is stored with the model."""
    loaded, decided, staged = _stage(
        job, data, options, Decisions(), [label], lambda loaded: _readings(loaded, label, given)
    )
    label = loaded.find(label)
    with job.connect() as connection:
        if label not in decided.verbatim:
            spelling.merge_labels(connection, label, options.decimal, job.notify)
            _check_label_markers(connection, loaded, label, is_training=True)
        categories = _typed_categories(connection, loaded, label, given)
    return staged | {"reading": replace(decided, label=label).stored(), "categories": categories}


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
    readings |= {each["column"]: "clock" for each in model["features"] if each.get("part") == "time"}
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

    loaded, decided, staged = _stage(job, data, options, trained, list(readings), choose)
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
        for name, column in stored.items():
            # A model that was trained in a warehouse remembers no reading, and saw every string as it is.
            if name not in decided.verbatim and (name in trained.verbatim or "keep_na" not in model):
                source = loaded.columns[loaded.find(name)]
                spelling.restore_known(
                    connection, job.name, name, column, source, loaded.task.options.missing
                )
        for warning in spelling.follow_model(connection, job.name, stored, decimal, decided.verbatim):
            job.notify(warning)
        if labelled:
            _check_label_markers(connection, loaded, model["label"], is_training=False)
    return loaded, staged


def for_reading(job: Job, data: Data, readings: Mapping[str, Reading]) -> dict[str, Any]:
    """Read local data that no model will see. It must have the columns of `readings`, and others are text."""

    def choose(loaded: Loaded) -> Mapping[str, Reading]:
        as_text: dict[str, Reading] = dict.fromkeys(loaded.columns, "text")
        return as_text | {loaded.find(name): reading for name, reading in readings.items()}

    return _stage(job, data, FileOptions(), Decisions(), list(readings), choose)[2]


def rereadable(job: Job, file: Data, number: int = 0) -> Path:
    """The file's path, or a copy if it is a pipe, which can be read only once. Each copy needs a `number`."""
    path = Path(str(locate(file)))
    if file != "-" and path.is_file():
        return path
    copy = job.folder / f"pipe {number}" / "standard input"
    copy.parent.mkdir(exist_ok=True)
    with path.open("rb") as pipe, copy.open("wb") as target:
        shutil.copyfileobj(pipe, target)
    return copy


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
        source = reading.Table("scratch.main.sqlbayes_copy", str(data))
    elif isinstance(source, Path):
        source = rereadable(job, data)
    with job.connect() as connection:
        connection.execute("use staged")
        loaded = reading.load(connection, source, required, options, job.folder, job.notify, trained)
        readings = choose(loaded)
        decided, unread = reading.interpret(connection, loaded, readings)
    for name in loaded.objects:
        if name in loaded.fields.values() or readings.get(name) != "infer":
            continue
        if any(column.startswith(f"{name}.") for column in loaded.columns):
            unread[name] = "its fields are columns of their own"
        else:
            unread[name] = "its objects have no keys, or more than a table may have columns"
            job.notify(f"{names.shown(name)} is left out, since {unread[name]}.")
    return loaded, decided, {"table": INPUT, "where": loaded.where, "unread": unread}


def _check_label_markers(
    connection: sql.Connection, loaded: Loaded, label: str, *, is_training: bool
) -> None:
    """`NA` may be North America. Say so if such labels were taken for missing ones."""
    source = loaded.columns[loaded.find(label)]
    if sql.column_types(connection, "staged.raw")[source] != "VARCHAR":
        return
    markers = sql.literals(each for each in cells.MISSING if each not in loaded.task.options.missing)
    lost, classes = sql.one_row(
        connection,
        f"""
        select mode(cell) filter (label is null and list_contains([{markers}], cell)), count(distinct label)
        from (
            select raw.{source} as cell, input.{sql.quote(label)} as label
            from staged.input as input inner join staged.raw as raw on raw.rowid = input.{reading.ROW}
        )
        """,
    )
    if lost:
        advice = (
            f"{names.shown(lost)} in {names.shown(label)} was read as no label. "
            f"If it is a class, pass {flag('keep_na', True)}."
        )
        if is_training and classes < 2:
            raise SqlbayesError(f"{loaded.where} has fewer than two classes, since {advice}")
        loaded.task.notify(advice)


def _typed_categories(
    connection: sql.Connection, loaded: Loaded, label: str, given: Mapping[str, Any]
) -> list[str]:
    """The columns without a role that are categories by type, unless they are constant or mostly unique."""
    staged, named = sql.column_types(connection, "staged.input"), {label, *_named(loaded, given)}
    recurs = "select count(distinct {0}) between 2 and greatest(count({0}) / 2, 20) from staged.input"
    return [
        name
        for name in loaded.categories
        if name in staged and name not in named and sql.one_row(connection, recurs.format(sql.quote(name)))[0]
    ]


def _named(loaded: Loaded, given: Mapping[str, Any]) -> set[str]:
    """The columns that have a role."""
    roles = [listed for role, listed in given.items() if arguments.ARGUMENTS[role].reading]
    return {loaded.find(name) for listed in roles for name in listed}


def _readings(loaded: Loaded, label: str, given: Mapping[str, Any]) -> dict[str, Reading]:
    roles = {loaded.find(label): "label"}
    # An object is read as its fields, unless it has a role of its own, such as being left out.
    named, wholes = {*roles, *_named(loaded, given)}, set(loaded.fields.values())
    readings: dict[str, Reading] = {
        name: "text" if name in roles else "category" if name in loaded.categories else "infer"
        for name in loaded.columns
        if name in named or (name not in wholes and loaded.fields.get(name) not in named)
    }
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
