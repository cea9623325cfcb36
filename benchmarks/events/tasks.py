"""Questions about event tables, each learned on earlier dates and judged on later ones."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import duckdb
from support.project import NO_DOWNLOADS, Project, macro

from benchmarks.events import logs

RACING = ("f1_dnf", "f1_top3")
NAMES = (*RACING, "cdnow", "grocery_returns", "grocery_coupon", "baseball_plays")
RACING_TEST_START = date(2010, 1, 1)
LISTED_VALUES = 5


@dataclass(frozen=True)
class Task:
    name: str
    events: Mapping[str, str]
    """A query for each table of events."""
    examples: str
    """A query of those tables, with the columns `id`, `as_of`, `label` and `is_test`."""
    windows: tuple[int, ...]

    def write(self, database: Path) -> None:
        """Create the tables of events and the table `examples`, in the same order on every run."""
        with duckdb.connect(database, config=dict(NO_DOWNLOADS)) as connection:
            connection.execute("set enable_progress_bar = false")
            for name, query in self.events.items():
                connection.execute(f"create table {name} as from ({query}) order by happened_at, columns(*)")
            connection.execute(f"create table examples as from ({self.examples}) order by as_of, id")

    def history(self, project: Project, rows: str, events: Mapping[str, str]) -> str:
        """The call of `history` for `rows`. `events` has a ref or a source for each table of events."""
        entries = {
            name: {"source": source, "time": "happened_at", "values": _commonest_values(project, name)}
            for name, source in events.items()
        }
        return macro("history", rows, key="id", time="as_of", events=entries, windows=self.windows)


def load(name: str, racing_folder: Path | None = None) -> Task:
    """The tasks of `RACING` need the folder that has `logs.RACING_FILES`."""
    if name in RACING:
        if racing_folder is None:
            raise ValueError(f"{name} needs the racing data")
        question = ("results", "statusId <> '1'") if name == "f1_dnf" else ("qualifying", "position <= 3")
        return Task(name, logs.racing(racing_folder), _of_entrants(*question), (30, 90, 365))
    if name == "cdnow":
        dates = _dates("1997-07-01", "1998-04-01", "3 months", first_test="1998-04-01")
        examples = _of_active_keys(dates, "orders", active=999, outcomes="orders", horizon=90)
        return Task(name, logs.cdnow(), examples, (30, 90, 365))
    if name == "baseball_plays":
        dates = _dates("1985-01-01", "2019-01-01", "1 year", first_test="2013-01-01")
        examples = _of_active_keys(dates, "batting", active=365, outcomes="batting", horizon=365)
        return Task(name, logs.baseball(), examples, (365, 1095))
    outcomes = {"grocery_returns": "lines", "grocery_coupon": "coupons"}[name]
    dates = _dates("2017-03-27", "2017-12-04", "28 days", first_test="2017-10-09")
    examples = _of_active_keys(dates, "lines", active=84, outcomes=outcomes, horizon=28)
    return Task(name, logs.grocery(), examples, (7, 30, 90))


def _dates(first: str, last: str, every: str, first_test: str) -> str:
    return f"""
        select as_of, as_of >= date '{first_test}' as is_test
        from generate_series(timestamp '{first}', timestamp '{last}', interval '{every}') as dates(as_of)
    """


def _of_active_keys(dates: str, activity: str, active: int, outcomes: str, horizon: int) -> str:
    """On each date, for each key with activity in the last `active` days: is there an outcome soon?"""
    return f"""
        with dates as ({dates}),
        asked as (
            select distinct id, as_of, is_test
            from dates join {activity} on happened_at >= as_of - to_days({active}) and happened_at < as_of
        ),
        answered as (
            select distinct id, as_of, true as label
            from dates join {outcomes} on happened_at >= as_of and happened_at < as_of + to_days({horizon})
        )
        select id, as_of, coalesce(label, false) as label, is_test
        from asked left join answered using (id, as_of)
    """


def _of_entrants(entries: str, condition: str) -> str:
    """RelBench's rows: for each driver with an entry in the next 30 days, does any meet the condition?

    Its windows leave out their first moment, so `as_of` is a second later. The years 2005 to 2009 are
    its validation period, and have no rows here.
    """
    return f"""
        with starts as (
            select start, false as is_test
            from generate_series(timestamp '2004-12-02', timestamp '1950-05-13', interval '-30 days') t(start)
            union all
            select date '{RACING_TEST_START}' + to_days(30 * step), true from range(40) t(step)
        ),
        dates as (select start + interval 1 second as as_of, is_test from starts)
        select id, as_of, bool_or({condition}) as label, is_test
        from dates join {entries} on happened_at >= as_of and happened_at < as_of + interval 30 days
        group by id, as_of, is_test
    """


def _commonest_values(project: Project, events: str) -> dict[str, list[Any]]:
    """Of each text column, among the events before the last training row."""
    values = {}
    for column in project.query(f"describe select * exclude (id) from {events}"):
        if column["column_type"] == "VARCHAR":
            name = column["column_name"]
            commonest = project.query(f"""
                select {name} as value from {events}
                where {name} is not null and happened_at < (select max(as_of) from examples where not is_test)
                group by value order by count(*) desc, value limit {LISTED_VALUES}
            """)
            values[name] = [row["value"] for row in commonest]
    return values
