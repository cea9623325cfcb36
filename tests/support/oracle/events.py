"""`examples` and `history` by their definitions: for each row, look at every event. Rows are dictionaries."""

import math
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction

DAY = timedelta(days=1)
A_MONDAY = datetime(2001, 1, 1)


def moment(value):
    """A date, a timestamp or ISO text as a timestamp in UTC, without a zone."""
    if isinstance(value, str):
        value = datetime.fromisoformat(value)
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
    return datetime.combine(value, time()) if isinstance(value, date) else None


def duration(value):
    if not isinstance(value, str):
        return value * DAY
    count, unit = value.split()
    return timedelta(**{unit.rstrip("s") + "s": float(count)})


def is_present(value):
    return value is not None and not (isinstance(value, float) and not math.isfinite(value))


def listed(names):
    return [names] if isinstance(names, str) else list(names)


def by_key(events, key, time_column):
    """{key: [(time, event)]} of the events that have both."""
    grouped = {}
    for event in events:
        who = tuple(event[column] for column in key)
        if all(map(is_present, who)) and event[time_column] is not None:
            grouped.setdefault(who, []).append((moment(event[time_column]), event))
    return grouped


def calendar(every, start, first, until):
    if every == "month":
        dates = [datetime(year, month, 1) for year in range(1990, until.year + 1) for month in range(1, 13)]
    else:
        step = duration(every)
        origin = start or A_MONDAY + (first - A_MONDAY) // step * step
        dates = [origin + number * step for number in range((until - origin) // step + 1)]
    return [day for day in dates if (start or day) <= day < until] + [until]


def examples(
    source,
    key,
    time,
    horizon,
    every=None,
    active=None,
    label="happened",
    outcome=None,
    start=None,
    until=None,
):
    key = listed(key)
    events = outcomes = by_key(source, key, time)
    if outcome:
        outcomes = by_key(outcome["source"], listed(outcome.get("key", key)), outcome["time"])
    times = [when for own in events.values() for when, _ in own]
    until = moment(until) or moment(max(times).date()) + DAY
    rows = []
    for as_of in calendar(every or horizon, moment(start), min(times), until):
        end = as_of + duration(horizon)
        since = as_of - duration(active) if active else datetime.min
        for who, own in events.items():
            if any(since <= when < as_of for when, _ in own):
                happened = any(as_of <= when < end for when, _ in outcomes.get(who, []))
                labels = {"as_of": as_of, label: happened if end <= until else None}
                rows.append(dict(zip(key, who, strict=True)) | labels)
    return rows


def history(source, key, time, name, events, *, windows, numbers=(), texts=(), ids=(), values=None):
    """One entry's columns for each row. `events` is from `by_key`, and `windows` is {label: duration}."""
    rows = []
    for row in source:
        now = moment(row[time])
        own = events.get(tuple(row[column] for column in listed(key)), [])
        earlier = [(when, event) for when, event in own if now and when < now]
        spans = {
            label: [(when, event) for when, event in earlier if when >= now - duration(window)]
            for label, window in windows.items()
        } | {"all": earlier}
        columns = of_events(now, spans)
        for column in numbers:
            columns |= of_number(column, spans)
        for column in texts:
            columns[f"{column}_last"] = last(column, earlier, order=str.encode)
        for column in (*texts, *ids):
            columns[f"{column}_distinct"] = len(set(cells(column, earlier)))
        for (column, word), value in (values or {}).items():
            for label, span in spans.items():
                share = cells(column, span).count(value) / len(span) if span else None
                columns[f"{column}_{word}_share_{label}"] = share
        rows.append({f"{name}_{column}": value for column, value in columns.items()})
    return rows


def cells(column, span):
    return [event[column] for _, event in span if is_present(event[column])]


def last(column, span, order=float):
    present = [(when, event[column]) for when, event in span if is_present(event[column])]
    return max(present, key=lambda pair: (pair[0], order(pair[1])))[1] if present else None


def of_events(now, spans):
    times = [when for when, _ in spans["all"]]
    days = sorted({when.date() for when in times})
    return {
        **{f"count_{label}": len(span) for label, span in spans.items()},
        **{f"days_{label}": len({when.date() for when, _ in span}) for label, span in spans.items()},
        "days_since_last": (now - max(times)) / DAY if times else None,
        "days_since_first": (now - min(times)) / DAY if times else None,
        "days_between": (days[-1] - days[0]).days / (len(days) - 1) if len(days) > 1 else None,
    }


def of_number(column, spans):
    columns = {}
    for label, span in spans.items():
        amounts = [Fraction(cell) for cell in cells(column, span)]
        columns[f"{column}_sum_{label}"] = float(sum(amounts))
        columns[f"{column}_mean_{label}"] = float(sum(amounts) / len(amounts)) if amounts else None
    amounts = [float(cell) for cell in cells(column, spans["all"])]
    return columns | {
        f"{column}_last": float(last(column, spans["all"])) if amounts else None,
        f"{column}_min": min(amounts, default=None),
        f"{column}_max": max(amounts, default=None),
    }
