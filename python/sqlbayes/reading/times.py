"""Times of day, and durations, which are numbers of seconds."""

from __future__ import annotations

from ..common import sql
from ..common.names import shown
from ..errors import SqlbayesError
from . import cells
from .cells import Column
from .options import FileOptions, Task, flag

CLOCK = r"(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?) ?(?i:([ap])\.?m\.?)?"


def clock(options: FileOptions) -> str:
    """A cell as a time of day, or NULL if it is none."""
    time = "try_cast(part.clock as time)"
    shifted = f"{time} + {half_day(time, 'part.half')}"
    return cells.given(
        f"regexp_extract({cells.numeral(options)}, '^{CLOCK}$', ['clock', 'half'])", "part", shifted
    )


def half_day(time: str, half: str) -> str:
    """What to add to a `time` for its `half` of the day: a, p or neither."""
    return f"""to_hours(case lower({half}) when '' then 0
        else if(lower({half}) = 'p', 12, 0) - if(hour({time}) >= 12, 12, 0) end)"""


def read_clock(connection: sql.Connection, column: Column, task: Task) -> None:
    """Give a column its `expression`, or say why its times stay `unread`."""
    expression = clock(task.options)
    stray, readable = _first_stray(connection, column, expression, task)
    if not stray:
        column.expression = expression
        return
    reason = (
        f"{column.at(stray, task)}, a column of times of day. "
        f"Write it like 21:30, or pass {flag('missing', stray[1])} if it means no value"
    )
    if column.reading != "infer":
        raise SqlbayesError(f"{reason}.")
    if readable >= 0.8:
        column.expression, column.unread = "cell", reason
        task.notify(f"{shown(column.name)} is left out, since {reason}.")


def read_duration(connection: sql.Connection, column: Column, task: Task) -> None:
    """Text for a column that held durations in training: seconds, or such as `2 days 03:00:00`."""
    # pandas writes a negative duration as -1 days +23:00:00.
    cell = f"replace({cells.numeral(task.options)}, ' +', ' ')"
    column.expression = f"coalesce(try_cast({cell} as double), epoch(try_cast({cell} as interval)))"
    if stray := _first_stray(connection, column, column.expression, task)[0]:
        raise SqlbayesError(
            f"{column.at(stray, task)}, a column of durations. Write it like 2 days 03:00:00, or in seconds."
        )


def duration(connection: sql.Connection, column: Column, task: Task) -> str:
    """A typed duration in seconds, or in the unit that a file's cells had in training, such as `days`."""
    unit = sql.literal(f"1 {task.trained.units.get(column.name, '')}")
    (seconds,) = sql.one_row(connection, f"select epoch(try_cast({unit} as interval))")
    if task.is_scoring and column.name not in (
        *task.trained.durations,
        *(task.trained.units if seconds else ()),
    ):
        task.notify(
            f"{shown(column.name)} held numbers in training, and its durations in {task.where} were read as "
            "seconds. Convert them if training had another unit."
        )
    return f"epoch({column.source}) / {seconds or 1}"


def _first_stray(
    connection: sql.Connection, column: Column, expression: str, task: Task
) -> tuple[tuple[int, str] | None, float]:
    """The row and text of the first cell that `expression` cannot read, and the share that it can."""
    stray, readable = sql.one_row(
        connection,
        f"""
        select min((place, cell)) filter (is_stray), avg((not is_stray)::int)
        from (select *, {expression} is null as is_stray from ({cells.stacked([column.source])}))
        where {cells.numeral(task.options)} is not null
        """,
    )
    return stray, readable
