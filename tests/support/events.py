"""Made-up events that are hard to summarize, and the calls on them that the oracle checks."""

import math
import random
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest

from support.oracle import events as oracle

BEGINNING = datetime(2024, 1, 1)
SKIPPED_IN_HAVANA = datetime(2024, 3, 10, 0, 30)
ORDERS = pa.schema(
    {
        "shop": pa.string(),
        "customer": pa.int64(),
        "placed": pa.timestamp("us"),
        "amount": pa.float64(),
        "items": pa.int64(),
        "fee": pa.decimal128(10, 2),
        "gift": pa.bool_(),
        "channel": pa.string(),
        "store_id": pa.int64(),
        "due": pa.date32(),
    }
)
TICKETS = pa.schema({"branch": pa.string(), "who": pa.int64(), "opened": pa.timestamp("us", "UTC")})
LOANS = pa.schema(
    {"loan": pa.int64(), "shop": pa.string(), "customer": pa.int64(), "asked": pa.timestamp("us")}
)
KEY = ["shop", "customer"]
WINDOWS = {"6h": "6 hours", "7d": 7, "14d": "2 weeks"}
CHANNELS = {"web": "web", "app": "App", "it_s": "it's", "app_4": "app"}


def when(rng, days=70):
    """Most times are on a grid of six hours, so that they tie and meet the windows' ends, or just miss."""
    miss = rng.choice([0, 0, 0, 0, 1, -1, 400_000, 3_723_000_000])
    return BEGINNING + timedelta(hours=6 * rng.randrange(4 * days), microseconds=miss)


def maybe(rng, value, missing=0.1):
    return None if rng.random() < missing else value


def who(rng, customers=4):
    return maybe(rng, rng.choice(["a", "A"]), 0.03), maybe(rng, rng.randrange(customers), 0.03)


def order(rng, placed):
    amount = rng.choice([round(rng.uniform(-5, 90), 2)] * 12 + [math.nan, math.inf, 3e14, -2e18, 1e-6])
    cells = [
        amount,
        rng.choice([0, 1, 2, 7, 2**62]),
        Decimal(rng.randrange(900)) / 100,
        rng.random() < 0.3,
        rng.choice([*CHANNELS.values(), "é", "Z", ""]),
        rng.randrange(9),
        BEGINNING.date(),
    ]
    return dict(
        zip(ORDERS.names, [*who(rng), placed, *(maybe(rng, cell, 0.2) for cell in cells)], strict=True)
    )


def orders(seed=1, count=400):
    rng = random.Random(seed)
    rows = [order(rng, maybe(rng, when(rng), 0.03)) for _ in range(count)]
    return pa.Table.from_pylist(rows + rows[: count // 10], ORDERS)


def tickets(seed=2, count=60):
    rng = random.Random(seed)
    rows = [(*who(rng, 6), maybe(rng, when(rng, 90).replace(tzinfo=UTC))) for _ in range(count)]
    return pa.Table.from_pylist([dict(zip(TICKETS.names, row, strict=True)) for row in rows], TICKETS)


def loans(seed=3, count=90):
    rng = random.Random(seed)
    rows = [(number, *who(rng, 5), maybe(rng, when(rng, 80), 0.05)) for number in range(count)]
    rows.append((count, "a", 1, SKIPPED_IN_HAVANA))
    return pa.Table.from_pylist([dict(zip(LOANS.names, row, strict=True)) for row in rows + rows[:5]], LOANS)


def entries(orders, tickets):
    """`events` for `history`, given the tables' sources."""
    return {
        "orders": {
            "source": orders,
            "time": "placed",
            "values": {"channel": list(CHANNELS.values()), "items": 7},
        },
        "tickets": {
            "source": tickets,
            "time": "opened",
            "key": ["branch", "who"],
            "windows": ["90 minutes", 30],
        },
        "shop": {
            "source": orders,
            "time": "placed",
            "key": {"shop": "shop"},
            "columns": "fee",
            "windows": [],
        },
    }


def expected_history(rows, time, orders, tickets):
    """What those entries give, with `WINDOWS`."""
    values = {("channel", word): value for word, value in CHANNELS.items()} | {("items", "7"): 7}
    columns = {"numbers": ["amount", "items", "fee", "gift"], "texts": ["channel"], "ids": ["store_id"]}
    by_customer, by_shop = oracle.by_key(orders, KEY, "placed"), oracle.by_key(orders, ["shop"], "placed")
    by_caller = oracle.by_key(tickets, ["branch", "who"], "opened")
    parts = zip(
        rows,
        oracle.history(rows, KEY, time, "orders", by_customer, windows=WINDOWS, values=values, **columns),
        oracle.history(rows, KEY, time, "tickets", by_caller, windows={"90m": "90 minutes", "30d": 30}),
        oracle.history(rows, "shop", time, "shop", by_shop, windows={}, numbers=["fee"]),
        strict=True,
    )
    return [row | own | calls | shop for row, own, calls, shop in parts]


def example_options(tickets):
    """Calls of `examples` on the orders, given the tickets as a source or as rows."""
    outcome = {"source": tickets, "time": "opened", "key": ["branch", "who"]}
    return {
        "weekly": {"horizon": 3, "every": 7, "active": 2, "label": "again"},
        "monthly": {"horizon": "2 weeks", "every": "month", "outcome": outcome, "start": "2024-01-02"},
        "hourly": {
            "horizon": "30 hours",
            "active": "36 hours",
            "outcome": outcome,
            "start": "2024-01-20 06:00",
            "until": "2024-03-01T17:45:00+05:45",
        },
    }


def assert_equal_rows(found, expected, order):
    """Rows are matched by the columns `order`, and compared in the expected rows' columns."""

    def arranged(rows):
        lowered = [{name.lower(): plain(cell) for name, cell in row.items()} for row in rows]
        return sorted(lowered, key=lambda row: [str(row[name]) for name in order])

    def plain(cell):
        return oracle.moment(cell) or cell if hasattr(cell, "year") else cell

    assert len(found) == len(expected) > 0
    for row, wanted in zip(arranged(found), arranged(expected), strict=True):
        close = {
            name: pytest.approx(cell, rel=1e-12, abs=1e-13) if isinstance(cell, float) else cell
            for name, cell in wanted.items()
        }
        differences = {name: (row[name], wanted[name]) for name in wanted if row[name] != close[name]}
        assert not differences, f"(found, expected) for {[row[name] for name in order]}: {differences}"
