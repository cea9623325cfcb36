"""The table `input`: a row number, and the columns of `raw` that a model needs, each in its type."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from .. import sql
from . import cells, dates, numbers
from .cells import Column, Reading
from .loading import ROW, Loaded
from .numbers import count
from .options import Decisions, FileOptions

NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|DOUBLE|DECIMAL\([\d,]*\)")


def interpret(
    connection: sql.Connection, loaded: Loaded, readings: Mapping[str, Reading]
) -> tuple[Decisions, dict[str, str]]:
    """Create `input` with the named columns. Returns what was decided, and why any dates were left unread."""
    task, options, types = loaded.task, loaded.task.options, sql.column_types(connection, "raw")
    columns = [Column(name, loaded.columns[loaded.find(name)], reading) for name, reading in readings.items()]
    texts = [each for each in columns if types[each.source] == "VARCHAR"]
    typed = [each for each in columns if NUMERIC.fullmatch(types[each.source])]
    open_ended = (each for each in texts if each.reading in ("infer", "number"))
    looks = numbers.survey(connection, open_ended, options, cells.SAMPLE)
    inferred = {column: look for column, look in looks.items() if column.reading == "infer"}
    numeric = [
        each
        for each, look in looks.items()
        if each not in inferred or count(look, "date", "list", "word") <= 0.2 * count(look)
    ]

    dated = [each for each in texts + typed if each.reading == "date"]
    dated += [each for each, look in inferred.items() if count(look, "date") >= 0.8 * count(look) > 0]
    dated += dates.numbered(connection, [each for each in numeric + typed if each.reading == "infer"], task)
    if dated:
        dates.read(connection, dated, task)
    numbers.read(
        connection, {each: looks[each] for each in numeric if not each.expression}, loaded.fractions, task
    )

    def selection(column: Column) -> tuple[str, str]:
        source, reading = column.source, column.reading
        if column.expression:
            return f"{source}::varchar", column.expression
        if types[source] != "VARCHAR":
            return _typed(connection, source, types[source], reading, options), "cell"
        may_be_lists = reading == "tags" or count(inferred.get(column, []), "list")
        lists = may_be_lists and cells.listed(connection, source, options, is_tags=reading == "tags")
        return source, lists or (cells.text(options) if reading == "text" else cells.category(options))

    selected = {ROW: ("rowid", "cell")} | {column.name: selection(column) for column in columns}
    connection.execute(f"create table input as {cells.converted(selected)}")
    marks, units, orders, unread = (
        {column.name: value for column in columns if (value := getattr(column, decision))}
        for decision in ("mark", "unit", "order", "unread")
    )
    decimal, order = (
        options.decimal or cells.shared(marks.values()),
        options.date_order or cells.shared(orders.values()),
    )
    return Decisions(replace(options, decimal=decimal, date_order=order), "", marks, units, orders), unread


def _typed(
    connection: sql.Connection, column: str, type_name: str, reading: Reading, options: FileOptions
) -> str:
    """A column that has a type of its own."""
    if NUMERIC.fullmatch(type_name) and reading != "tags":
        return numbers.unless_missing(column, options)
    if (
        reading in ("number", "date", "tags")
        and not sql.one_row(connection, f"select count({column}) from raw")[0]
    ):
        return {"number": "null::double", "date": "null::date", "tags": "null::varchar[]"}[reading]
    if reading == "number" and type_name == "BOOLEAN":
        return f"{column}::double"
    if reading in ("date", "infer") and re.fullmatch(r"TIMESTAMP(_\w+)?", type_name):
        # Timestamps that are all at midnight are dates, as in a spreadsheet or in pandas.
        timed = connection.execute(f"from raw where {column}::timestamp <> {column}::date limit 1").fetchone()
        return f"{column}::{'timestamp' if timed else 'date'}"
    # dbt would list the fields of a struct as columns.
    return f"to_json({column})" if type_name.startswith("STRUCT") else column
