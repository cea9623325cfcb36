"""Made-up orders and tickets. Some customers stop ordering, which a long silence gives away."""

import random
from datetime import date, timedelta

from .helpers import ODD_VALUE

FIRST_DAY = date(2024, 1, 1)
CHANNELS = ["web", "app", "post, or phone", ODD_VALUE, "shop", "fair"]


def orders(customers=60, days=200):
    chance = random.Random(0)
    rows = []
    for customer in range(customers):
        last_day = chance.randrange(20, days + 60)
        for day in range(min(last_day, days)):
            if chance.random() < 0.25:
                rows.append(
                    {
                        "customer": f"{customer:03d}",
                        "ordered_at": FIRST_DAY + timedelta(day),
                        "amount": chance.randrange(100, 9000) / 100,
                        "channel": chance.choices(CHANNELS, [32, 16, 8, 4, 2, 1])[0],
                        "store_id": chance.choice("ABC"),
                        "note": " ".join(chance.choices(["leave", "at", "the", "door", "ring"], k=3)),
                        "status": chance.choice(["paid", "refunded"]),
                        "due_on": FIRST_DAY + timedelta(day + 30),
                    }
                )
    return rows


def tickets(customers=60, days=200):
    chance = random.Random(1)
    return [
        {"client": chance.randrange(customers), "opened": FIRST_DAY + timedelta(chance.randrange(days))}
        for _ in range(150)
    ]
