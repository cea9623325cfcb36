"""Stored scores of seven weeks, the labels that are known so far, and what `monitor` must make of them."""

from collections import defaultdict
from datetime import date, datetime, timedelta

import numpy as np
import pyarrow as pa
from sklearn import metrics

KEY = ["shop", "customer"]
FIRST_DAY = date(2025, 1, 22)
OPTIONS = {
    "weekly_monitor": {},
    "monthly_monitor": {"period": "month", "sample_weight": "w", "by": "shop"},
}


def scores():
    """The version changes in the middle of a week, and many probabilities tie."""
    random, rows = np.random.default_rng(5), []
    for day in range(0, 48, 2):
        for customer in range(12):
            probability = random.choice([round(random.random(), 1), random.random()])
            rows.append(
                {
                    "shop": "north" if customer % 2 else "south",
                    "customer": customer // 2,
                    "as_of": FIRST_DAY + timedelta(days=day),
                    "predicted_class": bool(probability > 0.6 and day > 4),
                    "positive_probability": float(probability),
                    "model_version": 1 if day < 15 else 3,
                    "w": float(random.integers(0, 4)),
                }
            )
    return pa.Table.from_pylist(rows)


def outcomes():
    """Times where the scores have dates, and digits for truth. The last weeks have no labels, or NULLs."""
    random, rows = np.random.default_rng(6), []
    for row in scores().to_pylist():
        day = (row["as_of"] - FIRST_DAY).days
        left = int(random.random() < 0.1 + 0.8 * row["positive_probability"] and not 19 <= day < 26)
        known = {
            "as_of": datetime.combine(row["as_of"], datetime.min.time()),
            "left": left if day < 36 else None,
        }
        rows += [{name: row[name] for name in KEY} | known] * int(random.integers(0, 3) if day < 42 else 0)
    return pa.Table.from_pylist(rows)


def expected(period="week", sample_weight=None, by=None):
    """scikit-learn's figures, with None where it has none."""
    labels = {(*map(row.get, KEY), row["as_of"].date()): row["left"] for row in outcomes().to_pylist()}
    groups = defaultdict(list)
    for row in scores().to_pylist():
        day, weight = row["as_of"], row.get(sample_weight, 1)
        start = day.replace(day=1) if period == "month" else day - timedelta(days=day.weekday())
        if weight:
            label = labels.get((*map(row.get, KEY), day))
            groups[row.get(by), start, row["model_version"]].append(
                (row["positive_probability"], row["predicted_class"], weight, label)
            )
    return [
        ({by: part} if by else {}) | {"period": start, "model_version": version} | _figures(rows)
        for (part, start, version), rows in groups.items()
    ]


def _figures(rows):
    probability, flag, weight, label = np.array(rows, dtype=float).T
    figures = {
        "row_count": weight.sum(),
        "mean_probability": np.average(probability, weights=weight),
        "flagged_share": np.average(flag, weights=weight),
        "labelled_count": weight[~np.isnan(label)].sum(),
    } | dict.fromkeys(["positive_rate", "log_loss", "roc_auc", "precision", "recall"])
    probability, flag, weight, label = (part[~np.isnan(label)] for part in (probability, flag, weight, label))
    if not len(label):
        return figures
    return figures | {
        "positive_rate": np.average(label, weights=weight),
        "log_loss": metrics.log_loss(label, probability, sample_weight=weight, labels=[0, 1]),
        "roc_auc": metrics.roc_auc_score(label, probability, sample_weight=weight) if label.std() else None,
        "precision": metrics.precision_score(label, flag, sample_weight=weight) if flag.any() else None,
        "recall": metrics.recall_score(label, flag, sample_weight=weight) if label.any() else None,
    }
