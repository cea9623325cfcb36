"""Dates and times as people and spreadsheets write them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from ..common import sql
from ..common.names import shown
from ..errors import SqlbayesError, option
from . import cells, times
from .cells import Column
from .options import DATE_ORDERS, FileOptions, Task, flag

MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*\.?"
# Versions such as 1.2.10 are no dates, unless the column is said to hold dates.
DAY = (
    r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d"
    rf"|\d\d?(?:st|nd|rd|th)?[-./ ]*{MONTH}[-/ ,]*\d\d(?:\d\d)?|{MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
)
WEEKDAY = r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
LIKELY = rf"{WEEKDAY}({DAY})([T ,]+\d\d?:\d\d.*)?"
PARTS = (
    rf"^{WEEKDAY}({DAY}|\d\d?[-.]\d\d?[-.]\d\d)(?:[T ,]+(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?) ?(?i:([ap])\.?m\.?)?"
    r" ?(?:Z|UTC|GMT)?(?:([-+]\d\d):?(\d\d)?)?)?$"
)
ISO = r"[12]\d{3}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d+)?)?"
# Dates as numbers: 20240131, a spreadsheet's days since 1900, and Unix time in seconds or milliseconds.
COMPACT, SERIAL, UNIX = r"(19|20)\d{6}(\d{6})?(\.0)?", r"[1-7]\d{4}([.,]\d+)?", r"\d{9,10}(\d{3})?(\.\d+)?"
FORMATS = {"dmy": ["%d %m %y", "%d %m %Y"], "mdy": ["%m %d %y", "%m %d %Y"], "ymd": ["%y %m %d"]}
NAMED_LIKE_A_DATE = re.compile(
    r"(?i:(?<![a-z])(date|day|fecha|dob|born|birthday|timestamp|created|updated|joined|since|signup)(?![a-z])"
    r"|datum|datetime|[_ ](at|on)$)|[a-z](Date|At)\b|日[付期]"
)


def moment(order: str, options: FileOptions) -> str:
    """A cell as a timestamp, in UTC if it has a zone, or NULL if it is none in this order."""
    spaced = r"regexp_replace(part.day, '(\d)(?:st|nd|rd|th)', '\1')"
    spaced = rf"regexp_replace({spaced}, '([a-zA-Z]{{3}})[a-zA-Z]*', ' \1 ')"
    spaced = f"trim(regexp_replace({spaced}, '[^0-9a-zA-Z]+', ' ', 'g'))"
    day = rf"""case
        when regexp_matches(part.day, '^\d{{4}}') then try_strptime({spaced}, '%Y %m %d')
        else try_strptime({spaced}, {[*FORMATS[order], "%d %b %y", "%d %b %Y", "%b %d %Y"]}) end"""
    clock = "try_cast(coalesce(nullif(part.clock, ''), '00:00') as time)"
    written = f"""{day} + to_microseconds(epoch_us({clock})) + {times.half_day(clock, "part.half")}
        - to_minutes(coalesce(try_cast(part.hours as int) * 60, 0)
            + coalesce(try_cast(part.hours[1] || part.minutes as int), 0))"""
    parts = f"regexp_extract(numeral, '{PARTS}', ['day', 'clock', 'half', 'hours', 'minutes'])"
    value = "try_cast(replace(numeral, ',', '.') as double)"
    choice = f"""case
        when {cells.matches("numeral", ISO)} then try_cast(numeral as timestamp)
        when {cells.matches("numeral", COMPACT)}
            then try_strptime(split_part(numeral, '.', 1), ['%Y%m%d', '%Y%m%d%H%M%S'])
        when {cells.matches("numeral", SERIAL)} then date '1899-12-30' + to_seconds(round({value} * 86400))
        when {cells.matches("numeral", UNIX)} then epoch_ms(({value} * if({value} < 1e10, 1000, 1))::bigint)
        else {cells.given(parts, "part", written)} end"""
    return cells.given(cells.numeral(options), "numeral", choice)


def numbered(connection: sql.Connection, columns: Sequence[Column], task: Task) -> list[Column]:
    """The columns whose numbers may stand for dates. Only 20240131 needs no telling name."""
    by_source, found = {column.source: column for column in columns}, []
    value = f"try_cast(replace({cells.numeral(task.options)}, ',', '.') as double)"
    for source, low, high in connection.execute(f"""
        select name, min({value}) as low, max({value}) from ({cells.stacked(list(by_source), cells.SAMPLE)})
        group by 1 having low > 0 order by 1
    """).fetchall():
        name = by_source[source].name
        named = [(1e4, 6e4), (5e8, 3e9), (5e11, 3e12)] if NAMED_LIKE_A_DATE.search(name) else []
        if any(least <= low <= high < most for least, most in [(19e6, 21e6), (19e12, 21e12), *named]):
            found.append(by_source[source])
        elif 36_526 <= low < high <= 47_483:  # The years 2000 to 2029.
            task.notify(f"{shown(name)} is read as numbers. If they are dates, pass {option('dates', name)}.")
    return found


def read(connection: sql.Connection, columns: Sequence[Column], task: Task) -> None:
    """Give each column its `expression` and `order`, or say why its dates stay `unread`."""
    options, trained = task.options, task.trained
    tried = [options.date_order] if options.date_order else DATE_ORDERS
    stored = {each: trained.orders.get(each.name, trained.file.date_order) for each in columns}
    connection.execute(f"""
        create temp table moments as
        select *, {", ".join(f"{moment(order, options)} as {order}" for order in tried)}
        from (
            select name, cell, min(place) as place, count(*) as n
            from ({cells.stacked([column.source for column in columns])}) group by all
        )
        where {cells.numeral(options)} is not null
        order by name
    """)
    possible, facts = {}, {}
    for column in columns:
        possible[column], facts[column] = _survey(connection, column, tried, bool(stored[column]))
    for column, order in cells.settled(possible, stored, is_alike=True).items():
        stray, unsure, has_times, readable = facts[column]
        if stray:
            column.unread = (
                f"{column.at(stray, task)}, a column of dates. "
                f"Write it like 2024-01-31, or pass {flag('missing', stray[1])} if it means no value"
            )
        elif unsure and not order:
            choices = " or ".join(flag("date_order", each) for each in possible[column])
            column.unread = f"{column.at(unsure, task)}, which can be read as two dates. Pass {choices}"
        else:
            column.expression = moment(order or tried[0], options) + ("" if has_times else "::date")
            column.order = order if unsure or len(possible[column]) == 1 else None
            if unsure and stored[column] and (task.is_resaved or order != stored[column]):
                task.notify(f"{column.at(unsure, task)}, which was read as {flag('date_order', order)}.")
        if column.unread and column.reading == "date":
            raise SqlbayesError(f"{column.unread}.")
        if column.unread and readable < 0.8:
            column.unread = ""
        elif column.unread:
            column.expression = "cell"
            task.notify(f"{shown(column.name)} is left out, since {column.unread}.")


def _survey(
    connection: sql.Connection, column: Column, tried: Sequence[str], is_known: bool
) -> tuple[list[str], tuple[Any, ...]]:
    """The orders that read every cell. Then the first cell that the best order cannot read, the first on
    which they differ, whether there are times, and the share of cells that some order reads."""
    moments = f"from moments where name = '{column.source}'"
    measures = "select count(*) - count({0}), coalesce(year(max({0})) - year(min({0})), 0) " + moments
    measured = {order: sql.one_row(connection, measures.format(order)) for order in tried}
    orders = [order for order in tried if not measured[order][0]]
    # 31-01-24 could be in 2031, but not if the column's days would then spread over decades.
    if (
        "ymd" in orders
        and not is_known
        and measured["ymd"][1] > max(15, 2 * min(measured[each][1] for each in orders))
    ):
        orders.remove("ymd")
    differ, some = " or ".join(f"{each} <> {orders[0]}" for each in orders), f"coalesce({', '.join(tried)})"
    facts = f"""
        select min((place, cell)) filter ({min(tried, key=measured.__getitem__)} is null),
            min((place, cell)) filter ({differ or "false"}),
            bool_or({some} <> {some}::date), sum(n * ({some} is not null)::int) / sum(n)
        {moments}"""
    return orders, sql.one_row(connection, facts)
