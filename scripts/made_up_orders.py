"""Write seeds/orders.csv: a year of orders by customers who don't exist."""

import csv
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

SEED = Path(__file__).resolve().parents[1] / "seeds" / "orders.csv"
FIRST_DAY, DAYS, CUSTOMERS = date(2024, 7, 1), 365, 400


def orders_of(customer: int, draw: random.Random) -> Iterator[tuple[date, int, str, str, bool]]:
    """Each has a pace and a favourite channel. A late delivery may be their last, and the app keeps them."""
    pace, usual_amount, likes_app = draw.uniform(6, 30), draw.uniform(20, 80), draw.random() < 0.4
    day = draw.uniform(-100, DAYS - 30)
    while (day := day + draw.gammavariate(3, pace / 3)) < DAYS:
        channel = draw.choices(["app", "web", "phone"], [8, 2, 0] if likes_app else [1, 7, 2])[0]
        was_late = draw.random() < 0.1
        if day >= 0:
            amount = usual_amount * draw.lognormvariate(0, 0.4)
            yield FIRST_DAY + timedelta(days=int(day)), customer, f"{amount:.2f}", channel, was_late
        if draw.random() < (0.35 if was_late else 0.01 if likes_app else 0.05):
            return


def main() -> None:
    draw = random.Random(0)
    orders = sorted(order for customer in range(1, CUSTOMERS + 1) for order in orders_of(customer, draw))
    with SEED.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["ordered_at", "customer_id", "amount", "channel", "was_late"])
        writer.writerows((*order[:-1], str(order[-1]).lower()) for order in orders)


if __name__ == "__main__":
    main()
