"""Seeded random tables with a column for every likelihood."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from support.project import Row

FEATURES: dict[str, Any] = {
    "categorical": ["plan", "shop"],
    "gaussian": ["age", "height"],
    "binned": ["spend"],
    "text": ["note"],
    "counts": ["likes", "shares", "replies"],
    "poisson": ["visits"],
}
COLUMNS = [column for columns in FEATURES.values() for column in columns]
WORDS = ["late", "refund", "thanks", "broken", "great", "card", "help", "again", "the", "price", "slow", "ok"]


def customers(
    seed: int,
    size: int,
    classes: Sequence[Any] = ("a", "b", "c"),
    shares: Sequence[float] | None = None,
    missing: float = 0.1,
) -> list[Row]:
    """Rows with a `row_id`, the label `y`, the columns of FEATURES, and `w`, `region`, `tier` and `day`.

    Every feature depends on the label, in the same way for every seed. A share of the cells is missing: NULL,
    or in a column of doubles also NaN or infinite.
    """
    random = np.random.default_rng(seed)
    rows = []
    for row_id in range(size):
        k = int(random.choice(len(classes), p=shares))
        tilt = 1.0 + np.roll(np.arange(len(WORDS)), 4 * k)
        row: Row = {
            "plan": ["basic", "plus", "pro", ""][random.binomial(3, 0.3 + 0.2 * (k % 3))],
            "shop": int(random.integers(5) + k % 2),
            "age": random.normal(40 + 4 * k, 8 + k),
            "height": random.normal(-1.7 + 0.05 * (k % 2), 0.1),
            "spend": round(random.lognormal(3 + 0.4 * k), 1) if random.random() > 0.3 else 0.0,
            "note": " ".join(random.choice(WORDS, random.integers(7), p=tilt / tilt.sum())),
            "likes": int(random.poisson(2 + k)),
            "shares": float(random.poisson(2)) / 2,
            "replies": int(random.poisson(3 / (1 + k))),
            "visits": float(random.poisson(3 + k)),
        }
        for column, value in row.items():
            if random.random() < missing:
                blanks = [None, np.nan, np.inf, -np.inf] if isinstance(value, float) else [None]
                row[column] = blanks[random.integers(len(blanks))]
        context = {
            "w": int(random.integers(4)),
            "region": ["north", "south", None][random.integers(3)],
            "tier": int(random.integers(1, 3)),
            "day": int(random.integers(1, 5)),
        }
        rows.append({"row_id": row_id, "y": classes[k], **row, **context})
    return rows


def renumbered(rows: Sequence[Row]) -> list[Row]:
    return [row | {"row_id": row_id} for row_id, row in enumerate(rows)]


def table(columns: str, *values: Sequence[Any]) -> list[Row]:
    """Numbered rows from tuples: `table("x y", (1, "a"), (2, "b"))`."""
    return renumbered([dict(zip(columns.split(), row, strict=True)) for row in values])


def crossed(seed: int, size: int, classes: Sequence[Any] = ("a", "b", "c")) -> list[Row]:
    """`customers` with `side` and `depth`, which say nothing alone and much together."""
    random = np.random.default_rng(seed)
    rows = customers(seed, size, classes)
    for row in rows:
        row["depth"] = random.normal()
        is_first = (row["y"] == classes[0]) == (random.random() < 0.95)
        row["side"] = ["left", "right"][is_first == (row["depth"] > 0)] if random.random() < 0.95 else None
    return rows


def in_shops(rows: list[Row], count: int) -> list[Row]:
    """The rows with a `shop`, and its `rent`, which a tenth of the shops lack."""
    rents = [None if shop % 10 == 9 else 100.0 + shop * 37 % 101 for shop in range(count)]
    return [row | {"shop": place % count, "rent": rents[place % count]} for place, row in enumerate(rows)]


PHRASES = [
    "返金してください",
    "ありがとう、OK です",
    "配送很慢 very late",
    "ส่งของช้ามาก",
    "好",
    "サーバー 2台",
    "thanks",
    "",
]


def signups(seed: int, size: int) -> list[Row]:
    """`customers` with dates (`born`, `seen`, `paid`), tags (`topics`, `codes`, `path`) and a `review`."""
    random = np.random.default_rng(seed)
    rows = customers(seed, size)
    for row in rows:
        k = "abc".index(row["y"])
        moment = datetime(1969, 12, 1) + timedelta(
            weeks=int(random.integers(9)), hours=random.normal(50 * k, 30)
        )
        topics = random.choice(
            ["VIP", "vip", "two words", " late", "", "é;"][k:], random.integers(4)
        ).tolist()
        cells = {
            "born": moment.date(),
            "seen": moment,
            "paid": (moment + timedelta(weeks=2800)).replace(tzinfo=UTC),
            "topics": [*topics, None] if random.random() < 0.1 else topics,
            "codes": random.integers(k, k + 4, random.integers(3)).tolist(),
            "path": " | ".join(topics),
            "review": "".join(random.choice(PHRASES[2 * k : 2 * k + 4], 2)),
        }
        row |= {name: None if random.random() < 0.05 + 0.1 * k else cell for name, cell in cells.items()}
    return rows
