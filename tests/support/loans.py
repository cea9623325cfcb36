"""Made-up loans, whose risk rises with `debt` and falls with `age`, and a calculator for `points_table`."""

import numpy as np
import pandas as pd

PURPOSES = dict(zip("abcdefghij", np.linspace(-1, 1, 10), strict=True))
KINDS = {"binned": ["debt", "debt_again", "age", "noise"], "categorical": ["purpose", "owner"], "bins": 12}


def loans(seed, size):
    """`debt` matters more to the young and to owners, and `debt_again` is its copy."""
    random = np.random.default_rng(seed)
    debt, age, noise = random.random((3, size))
    purpose, owner = random.choice(list(PURPOSES), size), random.random(size) < 0.5
    log_odds = debt * (1 + 4 * owner + 4 * (1 - age)) - age + np.vectorize(PURPOSES.get)(purpose) - 3
    debt = np.where(random.random(size) < 0.05, np.nan, (100 * debt).round())
    return pd.DataFrame(
        {
            "row_id": range(size),
            "bad": random.random(size) < 1 / (1 + np.exp(-log_odds)),
            "grade": np.digitize(log_odds + random.normal(size=size), [-2, 0]),
            "debt": debt,
            "debt_again": 2 * debt,
            "age": (18 + 60 * age).round(),
            "noise": noise,
            "purpose": purpose,
            "owner": owner,
            "region": random.choice(["north", "south"], size),
            "w": random.integers(1, 4, size),
        }
    )


def is_in_band(value, band):
    """Whether a value is what the words of a band say."""
    if pd.isna(value) or band == "(missing)":
        return pd.isna(value) and band == "(missing)"
    if isinstance(value, bool | str):
        return band == str(value).lower()
    match band.split():
        case ["under", upper]:
            return value < float(upper)
        case [lower, "or", "more"]:
            return value >= float(lower)
        case [lower, "to", "under", upper]:
            return float(lower) <= value < float(upper)
    return band == "any number"


def by_hand(table, row):
    """A row's total, from the words of a points table alone."""
    total = 0
    for feature in {line["feature"] for line in table}:
        lines = [line for line in table if line["feature"] == feature]
        found = [
            line
            for line in lines
            if feature == "(base)"
            or all(map(is_in_band, map(row.get, feature.split(" × ")), line["band"].split(" × ")))
        ]
        (line,) = found or [line for line in lines if line["band"] == "(unseen)"]
        total += line["points"]
    return total
