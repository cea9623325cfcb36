"""How often `max_shift=0.25` raises a false alarm, and how large a fault it catches.

Thousands of dbt runs would take days, so nights are judged by the oracle to which the tests hold `promote`.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from support.oracle import shifts

from benchmarks.markdown import print_table

LIMIT = 0.25
SIZES, RATES = (300, 3000, 30_000), (0.02, 0.1, 0.5)
ORDINARY_NIGHTS, FAULTY_NIGHTS, MODELS = 1000, 100, 8
FAULTS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1)
EFFECTS = np.array([1.2, 0.8, 0.5, 0.3])


@dataclass(frozen=True)
class Rows:
    features: np.ndarray
    labels: np.ndarray
    keys: np.ndarray


class World:
    """Customers who have `visits` equal rows each, and models of separate samples of them."""

    def __init__(self, size: int, rate: float, visits: int) -> None:
        self.size, self.visits, self.random = size, visits, np.random.default_rng([size, visits])
        scores = self.random.normal(size=200_000) * np.linalg.norm(EFFECTS)
        self.intercept = brentq(lambda shift: expit(scores + shift).mean() - rate, -20, 20)
        samples = [self.rows(4 * size) for _ in range(MODELS)]
        self.models = [
            (LogisticRegression().fit(rows.features, rows.labels), rows.labels) for rows in samples
        ]

    def rows(self, size: int) -> Rows:
        keys = np.arange(size) // self.visits
        features = self.random.normal(size=(keys[-1] + 1, len(EFFECTS)))
        labels = self.random.random(len(features)) < expit(features @ EFFECTS + self.intercept)
        return Rows(features[keys], labels[keys], keys)

    def raises_alarm(self, flipped: bool = False, share: float = 0) -> bool:
        """On a night when that `share` of the holdout's customers with the label `flipped` have the other."""
        first, second = self.random.choice(MODELS, 2, replace=False)
        (serving, old_labels), (candidate, new_labels) = self.models[first], self.models[second]
        then, today, weights = self.rows(self.size), self.rows(self.size), np.ones(self.size)
        is_wrong = (today.labels == flipped) & (self.random.random(self.size) < share)[today.keys]
        probabilities = _probabilities(serving, today)
        before = shifts.profile(then.labels, _probabilities(serving, then), weights, then.keys)
        now = shifts.profile(today.labels ^ is_wrong, probabilities, weights, today.keys)
        minority = min(np.bincount(labels).min() for labels in (old_labels, new_labels))
        allowed = shifts.allowed_gap(probabilities, weights, now, old_labels.mean(), minority, LIMIT)
        return (
            shifts.share_has_shifted(before, now, LIMIT)
            or shifts.loss_has_shifted(before, now, new_labels.mean(), LIMIT)
            or bool(np.abs(probabilities - _probabilities(candidate, today)).mean() > allowed)
        )

    def smallest_caught(self, flipped: bool) -> str:
        for share in FAULTS:
            if sum(self.raises_alarm(flipped, share) for _ in range(FAULTY_NIGHTS)) >= 0.9 * FAULTY_NIGHTS:
                return f"{100 * share:g}%"
        return "Not even all"


def _probabilities(model: Any, rows: Rows) -> np.ndarray:
    return np.asarray(expit(rows.features @ model.coef_[0] + model.intercept_[0]))


def simulate() -> None:
    rows = []
    for size, rate in product(SIZES, RATES):
        worlds = [World(size, rate, visits) for visits in (1, 3)]
        alarms = [sum(world.raises_alarm() for _ in range(ORDINARY_NIGHTS)) for world in worlds]
        caught = [worlds[0].smallest_caught(flipped) for flipped in (True, False)]
        rows.append([f"{size:,}", f"{rate:.0%}", *map(str, alarms), *caught])
    header = ["Holdout rows", "True labels", f"False alarms in {ORDINARY_NIGHTS:,}", "With 3 rows a key"]
    print_table("max_shift=0.25", [*header, "True turned false", "False turned true"], rows)
