"""Reading files of events into a job's scratch file, with keys that match from one file to the next."""

from __future__ import annotations

from pathlib import Path

from .. import reading
from ..common import names, sql
from ..errors import SqlbayesError
from ..reading import Decisions, Loaded, Reading
from ..reading.columns import NUMERIC
from ..reading.options import FileOptions
from ..running.job import Job
from . import staging
from .events import Events, Question


def table_of(question: Question, events: Events) -> list[str]:
    """Where a file's events are staged. The macros' messages call a table by the last part of its name."""
    return [f"staged_{question.tables.index(events)}", f"{events.name} events"]


def stage(job: Job, question: Question, options: FileOptions) -> dict[str, str]:
    """Returns the reason for each NAME.COLUMN that is left out unasked."""
    job.progress("read")
    places = dict.fromkeys(events.place for events in question.tables)
    files = {place: staging.rereadable(job, place, number) for number, place in enumerate(places)}
    loaded = {each: _load(job, question, each, files[each.place], options) for each in question.tables}
    question.assign_columns()
    left_out: dict[str, str] = {}
    for events in question.tables:
        left_out |= _interpret(job, question, events, loaded[events])
    with job.connect() as connection:
        for position in range(len(question.source.key)):
            _match_keys(connection, question, position)
        for events in question.tables:
            _check_rows(job, connection, question, events)
    return left_out


def _sql_name(question: Question, events: Events) -> str:
    return ".".join(map(sql.quote, table_of(question, events)))


def _load(job: Job, question: Question, events: Events, file: Path, options: FileOptions) -> Loaded:
    schema, expected = table_of(question, events)[0], [*events.key, events.time]
    with job.connect() as connection:
        connection.execute(f"create schema {schema}; use {schema}")
        loaded = reading.load(connection, file, expected, options, job.folder, job.notify, Decisions())
    events.learn_columns(list(loaded.columns))
    return loaded


def _interpret(job: Job, question: Question, events: Events, loaded: Loaded) -> dict[str, str]:
    """Stage the key, the time and the columns that `history` can read. Returns why others are left out."""
    readings: dict[str, Reading] = {
        column: "category" if column in loaded.categories else "infer"
        for column in (loaded.columns if events in question.entries else [])
        # An object is read as its fields.
        if column not in (*events.exclude, *loaded.fields.values())
        and loaded.fields.get(column) not in events.exclude
    }
    for column in events.key:
        readings[column] = "category"
    readings[events.time] = "date"
    with job.connect() as connection:
        connection.execute(f"use {table_of(question, events)[0]}")
        _, unread = reading.interpret(connection, loaded, readings)
        types = sql.column_types(connection, "input")
        left_out = {
            column: "its cells cannot be read" if column in unread else f"its type is {types[column].lower()}"
            for column in filter(events.is_summarized, readings)
            if column in unread
            or not (NUMERIC.fullmatch(types[column]) or types[column] in ("VARCHAR", "BOOLEAN", "UUID"))
        }
        kept = ", ".join(sql.quote(column) for column in readings if column not in left_out)
        connection.execute(f"create table {_sql_name(question, events)} as select {kept} from input")
        connection.execute("drop table input; drop table raw")
    # What is not staged needs no leaving out.
    events.exclude.clear()
    return {f"{events.name}.{column}": reason for column, reason in left_out.items()}


def _match_keys(connection: sql.Connection, question: Question, position: int) -> None:
    """Make one column of the key text in every file, unless it has the same type in all."""
    keys = {_sql_name(question, events): events.key[position] for events in question.tables}
    types = {table: sql.column_types(connection, table)[key] for table, key in keys.items()}
    if len(set(types.values())) == 1:
        return
    texts = " union ".join(
        f"select distinct {sql.quote(key)} as spelled from {table}"
        for table, key in keys.items()
        if types[table] == "VARCHAR"
    )
    for table, key in keys.items():
        column, is_number = sql.quote(key), NUMERIC.fullmatch(types[table])
        # A frame stores whole numbers as 7.0 once one of them is missing.
        text = rf"regexp_replace(nullif({column}::varchar, 'nan'), '\.0+$', '')" if is_number else column
        connection.execute(f"alter table {table} alter {column} type varchar using {text}")
        if is_number and texts:
            # A number cannot keep its leading zeros, so 7 is 007 if the other files spell it in no other way.
            connection.execute(rf"""
                update {table} as own set {column} = padded.spelled
                from (
                    select regexp_replace(spelled, '^0+(\d)', '\1') as bare, min(spelled) as spelled
                    from ({texts}) group by 1 having count(*) = 1
                ) as padded
                where own.{column} = padded.bare
            """)


def _check_rows(job: Job, connection: sql.Connection, question: Question, events: Events) -> None:
    table, source = _sql_name(question, events), question.source
    is_whole = " and ".join(f"{sql.quote(column)} is not null" for column in [*events.key, events.time])
    total, usable = sql.one_row(connection, f"select count(*), count(*) filter ({is_whole}) from {table}")
    if not usable:
        raise SqlbayesError(f"{events.place} has no row with both a key and a time.")
    if usable < total:
        job.notify(f"{total - usable:,} of {total:,} rows of {events.place} have no key or no time.")
    same_key = " and ".join(
        f"own.{sql.quote(own)} = source.{sql.quote(theirs)}"
        for own, theirs in zip(events.key, source.key, strict=True)
    )
    known = f"select count(*) from {table} as own semi join {_sql_name(question, source)} as source"
    (matched,) = sql.one_row(connection, f"{known} on {same_key}")
    if matched < usable:
        job.notify(
            f"{usable - matched:,} of {total:,} rows of {events.place} have a {names.listed(events.key)} "
            f"that is not in {source.place}, and count for nothing. Check that both spell it in the same way."
        )
