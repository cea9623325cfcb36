"""Seeded tables whose rows are not independent, each with the label `y`. A second call gives fresh rows."""

import numpy as np
import pandas as pd


def drawn(chance, log_odds):
    return np.where(chance.random(len(log_odds)) < 1 / (1 + np.exp(-log_odds)), "yes", "no")


def noise(chance, count, share=0.5):
    rows = pd.DataFrame(chance.normal(size=(count, 6)).round(3), columns=list("abcdef"))
    return rows.assign(y=np.where(chance.random(count) < share, "yes", "no"))


def visits(chance, customers, each):
    """A customer has one label, and much the same numbers at every visit."""
    people = noise(chance, customers)
    people["y"] = drawn(chance, people.a)
    people["who"] = [f"c{number:x}" for number in chance.choice(16**8, customers, replace=False)]
    rows = people.loc[people.index.repeat(each)].reset_index(drop=True)
    rows[list("abcdef")] += chance.normal(0, 0.02, (len(rows), 6))
    return rows.assign(visit=np.tile(np.arange(each), customers))


def sales(chance, count):
    """A product says much about the label, and nothing about the other columns."""
    product = chance.integers(0, 120, count)
    return noise(chance, count).assign(product_id=product, y=drawn(chance, 4 * (product % 2) - 2.0))


def reviews(chance, count):
    y = chance.choice(["yes", "no"], count)
    words = chance.integers(0, 3000, (count, 9))
    moods = np.where((y == "yes") == (chance.random(count) < 0.7), "good", "bad")
    texts = [" ".join([mood, *(f"w{word}" for word in own)]) for mood, own in zip(moods, words, strict=True)]
    return pd.DataFrame({"review": texts, "y": y})


def snapshots(chance, households=150, weeks=30):
    """Each household on each Monday. The last four weeks have no label yet."""
    household, week = np.divmod(np.arange(households * weeks), weeks)
    spend = chance.normal(size=households)[household] + chance.normal(0, 0.5, len(week))
    return pd.DataFrame(
        {
            "household_id": 1000 + household,
            "as_of": (pd.Timestamp("2024-01-01") + pd.to_timedelta(7 * week, "D")).date,
            "spend": spend,
            "trips": chance.poisson(3, len(week)),
            "y": np.where(week < weeks - 4, drawn(chance, 1.5 * spend), None),
        }
    )
