"""A made-up shop, and the nightly job that `sqlbayes init --events` writes for it."""

from __future__ import annotations

import json
import random
import shlex
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

from support.project import Project, Row, Run
from wrapper.helpers import sqlbayes, succeeded

OPENING = date(2024, 1, 1)
FIRST_NIGHT = date(2024, 9, 2)
HORIZON, ACTIVE = 30, 45


def night(week: int) -> date:
    """A Monday. The orders are then known up to its first moment."""
    return FIRST_NIGHT + timedelta(weeks=week)


def shop(first_id: int, arrivals: int, mean_stay: int) -> list[Row]:
    """Each day some customers arrive. They order about once in eight days, until they leave for good."""
    draw, orders = random.Random(first_id), []
    for number in range(arrivals * 330):
        arrival = number // arrivals
        for day in range(arrival, arrival + 1 + int(draw.expovariate(1 / mean_stay))):
            if day == arrival or draw.random() < 0.12:
                when, amount = OPENING + timedelta(day), draw.randint(5, 90)
                orders.append({"customer": first_id + number, "ordered_at": when, "amount": amount})
    return orders


ORDERS = shop(0, 3, 90)


def labels(orders: list[Row], as_of: date) -> dict[int, bool]:
    """For each customer who is active on that date, whether they order within the horizon."""
    days = defaultdict(list)
    for order in orders:
        days[order["customer"]].append((order["ordered_at"] - as_of).days)
    return {
        customer: any(0 <= day < HORIZON for day in own)
        for customer, own in days.items()
        if any(-ACTIVE <= day < 0 for day in own)
    }


def alarms(run: Run) -> dict[str, str]:
    """The status of each node that warned or failed."""
    return {name: node.status for name, node in run.nodes.items() if node.status in ("warn", "fail", "error")}


@dataclass
class Job:
    """`commands` are those that `init` gave."""

    project: Project
    commands: dict[str, str] = field(default_factory=dict)

    def init(self) -> None:
        asked = ["--key", "customer", "--time", "ordered_at", "--horizon", HORIZON, "--active", ACTIVE]
        options = ["--windows", 7, "--label", "again", "--method", "tune", "--json"]
        result = succeeded(sqlbayes(self.project.path, "init", "orders", "--events", *asked, *options))
        self.commands = json.loads(result.stdout)["commands"]

    def feed(self, orders: list[Row], week: int) -> None:
        self.project.load("orders", [order for order in orders if order["ordered_at"] < night(week)])

    def run(self, command: str) -> Run:
        return self.project.dbt(*shlex.split(self.commands[command])[1:])

    def whole_night(self) -> Run:
        """Score, and train if that succeeds. Returns the last run."""
        run = self.run("score")
        return run if run.returncode else self.run("train")

    def quietly(self, *commands: str) -> None:
        for command in commands:
            run = self.run(command).check()
            assert alarms(run) == {}, run.output

    def spoil_labels(self, expression: str) -> None:
        """Change the known labels in the table that training starts from. The next scoring rebuilds it."""
        schema, query = self.project.schema, self.project.query
        table = f"{schema}.again_features"
        others = ", ".join(
            column for column in query(f"select * from {table} limit 1")[0] if column != "again"
        )
        label = f"case when again is not null then {expression} end as again"
        query(f"create table {schema}.spoilt as select {others}, {label} from {table} as known")
        is_lake = self.project.warehouse.profile["type"] in ("spark", "trino")
        query(f"drop table {table}" if is_lake else f"drop table {table} cascade")
        query(f"alter table {schema}.spoilt rename to {table if is_lake else 'again_features'}")

    def versions(self) -> list[Row]:
        return self.project.rows("again_versions", "version")

    def serving(self) -> int:
        (version,) = (row["version"] for row in self.versions() if row["status"] == "serving")
        return version

    def scores(self, week: int | None = None) -> list[Row]:
        rows = self.project.rows("again_scores", "as_of, customer")
        return [row for row in rows if week is None or row["as_of"] == night(week)]
