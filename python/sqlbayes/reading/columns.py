"""The table `input`: a row number, and the columns of `raw` that a model needs, each in its type."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Literal

from .. import names, sql
from ..errors import SqlbayesError
from . import cells
from .loading import ROW, Loaded, Notify
from .options import FileOptions

Reading = Literal["number", "category", "text", "date", "tags", "infer"]


def interpret(
    connection: sql.Connection,
    loaded: Loaded,
    readings: Mapping[str, Reading],
    options: FileOptions,
    notify: Notify,
) -> dict[str, str]:
    """Create `input` with the named columns. Returns those with dates that cannot be read, and why."""
    columns = {name: loaded.columns[loaded.find(name)] for name in readings}
    texts = [name for name in readings if columns[name] in loaded.texts]
    looks = {
        name: cells.glance(connection, columns[name], options) for name in texts if readings[name] == "infer"
    }
    surveys = {
        name: cells.survey(connection, columns[name], options)
        for name in texts
        if readings[name] == "number" or looks.get(name) == "numbers"
    }
    unread: dict[str, str] = {}

    def expression(name: str) -> str:
        column, survey = columns[name], surveys.get(name)
        if name not in texts:
            return _typed(connection, column, readings[name])
        if readings[name] == "date" or looks.get(name) == "dates":
            if not (stray := cells.stray_date(connection, column, options)):
                return _narrowed(connection, cells.moment(column, options))
            if readings[name] == "date":
                raise _not_a_date(name, *stray, loaded.where)
            unread[name] = f"dates, but row {stray[0]:,} has {names.shown(stray[1])}, not one like 2024-01-31"
        elif readings[name] == "tags" or looks.get(name) == "text":
            if lists := cells.listed(connection, column, options, is_tags=readings[name] == "tags"):
                return lists
        elif survey and (readings[name] == "number" or not survey.codes):
            if survey.marks:
                return cells.number(
                    column, cells.decimal_mark(name, surveys, loaded.delimiter, loaded.where), options
                )
            if readings[name] == "number":
                if _is_flag(connection, column, options):
                    return f"({cells.category(column, options)})::boolean::double"
                raise cells.not_a_number(name, survey, loaded.where, "")
            if min(survey.unlike.values()) <= max(1, 0.05 * survey.filled) and _is_varied(connection, column):
                raise cells.not_a_number(
                    name, survey, loaded.where, ", or list the column under --categorical"
                )
            place, cell = survey.stray
            notify(
                f"{names.shown(name)} was not read as numbers, since row {place:,} has {names.shown(cell)}."
            )
        return cells.text(column, options) if readings[name] == "text" else cells.category(column, options)

    selected = ", ".join(f"{expression(name)} as {sql.quote(name)}" for name in readings)
    connection.execute(f"create table input as select rowid as {ROW}, {selected} from raw")
    return unread


def _not_a_date(name: str, place: int, cell: str, where: str) -> SqlbayesError:
    return SqlbayesError(
        f"row {place:,} of {where} has {names.shown(cell)} in {names.shown(name)}, a column of dates. Write "
        f"it like 2024-01-31 or 2024-01-31 09:30, or pass --missing {names.shown(cell)} if it means no value."
    )


def _narrowed(connection: sql.Connection, moment: str) -> str:
    """Timestamps that are all at midnight are dates, as in a spreadsheet or in pandas."""
    timed = f"from (select {moment} as moment from raw) where moment <> moment::date limit 1"
    return moment if connection.execute(timed).fetchone() else f"({moment})::date"


def _typed(connection: sql.Connection, column: str, reading: Reading) -> str:
    """A column that has a type of its own."""
    filled, type_name = sql.one_row(connection, f"select count({column}), typeof(first({column})) from raw")
    if reading == "number" and (not filled or type_name == "BOOLEAN"):
        return f"try_cast({column} as double)"
    if reading in ("date", "tags") and not filled:
        return "null::date" if reading == "date" else "null::varchar[]"
    if reading in ("date", "infer") and re.fullmatch(r"TIMESTAMP(_\w+)?", type_name):
        return _narrowed(connection, f"{column}::timestamp")
    # dbt would list the fields of a struct as columns.
    return f"to_json({column})" if type_name.startswith("STRUCT") else column


def _is_flag(connection: sql.Connection, column: str, options: FileOptions) -> bool:
    """Whether a column holds only true and false, which count as 1 and 0 as in a boolean column."""
    is_truth = f"lower({cells.category(column, options)}) in ('true', 'false', '1', '0')"
    return bool(sql.one_row(connection, f"select bool_and({is_truth}) from raw")[0])


def _is_varied(connection: sql.Connection, column: str) -> bool:
    """Whether a column has too many values to be a scale such as 0, 1, 2, 3+."""
    sample = f"select distinct {column} from (from raw limit {cells.SAMPLE_ROWS})"
    return bool(sql.one_row(connection, f"select count(*) > 10 from ({sample})")[0])
