"""Synthetic orders, and rows that ask for their history. Every run sees the same ones."""

from __future__ import annotations

from dataclasses import dataclass

from support.project import Project, macro

CHANNELS = ["web", "app", "store", "phone", "mail"]
CHECKED_ROWS = 20


@dataclass(frozen=True)
class Orders:
    """Events and rows fall on random keys and random seconds of a year, in no order."""

    name: str
    events: int
    rows: int
    keys: int

    def write(self, project: Project) -> str:
        """Create the two tables, and return the call of `history` on them."""
        project.query(f"""
            create table {self.name}_events as
            select
                {_draw(0, self.keys)} as id, {_moment(1)} as happened_at, {_draw(2, 20_000)} / 100 as amount,
                {CHANNELS}[1 + {_draw(3, len(CHANNELS))}] as channel
            from range({self.events}) as numbers(number)
        """)
        project.query(f"""
            create table {self.name}_rows as
            select number, {_draw(4, self.keys)} as id, {_moment(5)} as as_of
            from range({self.rows}) as numbers(number)
        """)
        events, rows = (project.source(f"{self.name}_{table}") for table in ("events", "rows"))
        entry = {"source": events, "time": "happened_at", "values": {"channel": CHANNELS[:2]}}
        return macro("history", rows, key="id", time="as_of", events={"orders": entry})

    def check(self, project: Project) -> None:
        """Stop unless the model of this name has every row, and a plain join agrees on some of them."""
        (found,) = project.query(f"""
            with compared as (
                select
                    any_value(orders_count_30d) = count(amount)
                    and abs(any_value(orders_amount_sum_30d) - coalesce(fsum(amount), 0)) < 1e-4 as agrees
                from (from {self.name} where number < {CHECKED_ROWS}) as made
                left join {self.name}_events as events
                    on events.id = made.id and happened_at >= as_of - interval 30 days and happened_at < as_of
                group by number
            )
            select (select count(*) from {self.name}) as made, count_if(agrees) as agreeing from compared
        """)
        if found != {"made": self.rows, "agreeing": CHECKED_ROWS}:
            raise SystemExit(f"The history of {self} is wrong: {found}.")


def _moment(stream: int) -> str:
    return f"timestamp '2025-01-01' + to_seconds({_draw(stream, 365 * 86_400)})"


def _draw(stream: int, choices: int) -> str:
    """A whole number below `choices`. Streams up to 7 are independent."""
    return f"(hash(number * 8 + {stream}) % {choices})::bigint"
