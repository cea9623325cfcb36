"""What `max_shift` compares, for two classes, from each holdout row's label, probability, weight and key."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

Z = 3.29


@dataclass(frozen=True)
class Profile:
    """The share of true labels and the log loss, each with its variance between keys."""

    share: float
    share_variance: float
    loss: float
    loss_variance: float
    keys: float

    @property
    def rows(self) -> float:
        """How many independent rows would give the share that variance."""
        return self.share * (1 - self.share) / self.share_variance if self.share_variance > 0 else self.keys


def profile(labels: np.ndarray, probabilities: np.ndarray, weights: np.ndarray, keys: np.ndarray) -> Profile:
    def mean_and_variance(values: np.ndarray) -> tuple[float, float]:
        mean = np.average(values, weights=weights)
        return mean, (np.bincount(keys, weights * (values - mean)) ** 2).sum() / weights.sum() ** 2

    losses = -np.log(np.where(labels, probabilities, 1 - probabilities))
    size = weights.sum() ** 2 / (np.bincount(keys, weights) ** 2).sum()
    return Profile(*mean_and_variance(labels), *mean_and_variance(losses), size)


def share_has_shifted(before: Profile, now: Profile, limit: float) -> bool:
    pooled = np.average([before.share, now.share], weights=[before.rows, now.rows])
    inverse, change = 1 / before.rows + 1 / now.rows, abs(now.share - before.share)
    is_large = change > limit * min(before.share, 1 - before.share)
    return bool(is_large and change - inverse / 2 > Z * np.sqrt(pooled * (1 - pooled) * inverse))


def loss_has_shifted(before: Profile, now: Profile, share: float, limit: float) -> bool:
    """`share` is of the candidate's training labels."""
    noise = Z * np.sqrt(before.loss_variance + now.loss_variance)
    baseline = -now.share * np.log(share) - (1 - now.share) * np.log(1 - share)
    change = abs(now.loss - before.loss)
    is_large = change > limit * before.loss or now.loss > max(baseline, before.loss) + noise
    return bool(is_large and change > max(noise, 0.001))


def allowed_gap(
    serving: np.ndarray, weights: np.ndarray, now: Profile, share: float, minority: float, limit: float
) -> float:
    """`share` is of the serving model's training labels, and `minority` the lesser of the two models'."""
    gini = 2 * max(share * (1 - share), np.average(serving * (1 - serving), weights=weights))
    return float(gini * (limit + 4 / np.sqrt(max(minority * now.rows / weights.sum(), 1))))
