"""One scikit-learn estimator per feature, fitted on the rows where that feature is present.

`terms(rows)` gives log likelihoods, a row per row and a column per class, with 0 for a skipped cell.
`unseen(rows)` counts the cells that training never saw.
`amounts(rows)` is how often a tuned offset is added.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special, stats
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB

Rows = Sequence[dict[str, Any]]


@dataclass(frozen=True)
class Training:
    """Labelled rows of positive weight. `y` holds class numbers."""

    rows: Rows
    y: np.ndarray
    weights: np.ndarray
    class_count: int

    def fit(self, estimator: Any, x: Any, present: np.ndarray) -> Any:
        """`partial_fit` keeps a place for a class that has no present row."""
        classes = np.arange(self.class_count)
        with np.errstate(divide="ignore", invalid="ignore"):
            return estimator.partial_fit(x, self.y[present], classes, sample_weight=self.weights[present])

    def per_class(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.y, self.weights * values, minlength=self.class_count)


def numbers(rows: Rows, column: str) -> np.ndarray:
    """A numeric column with NaN for every missing cell."""
    values = np.array([row[column] for row in rows], dtype=float)
    return np.where(np.isfinite(values), values, np.nan)


def categories(rows: Rows, column: str) -> list[Any]:
    values = [row[column] for row in rows]
    return [None if isinstance(value, float) and not math.isfinite(value) else value for value in values]


def quantile_edges(values: np.ndarray, weights: np.ndarray, bins: int) -> list[float]:
    """A heavy value, which holds a bin's worth, is alone in its bin. The others share the bins left."""
    present = ~np.isnan(values)
    distinct, position = np.unique(values[present], return_inverse=True)
    own = np.bincount(position, weights[present])
    heavy = own * bins >= own.sum()
    light, left = np.where(heavy, 0, own), max(bins - heavy.sum(), 1)
    is_edge = heavy[1:] | heavy[:-1]
    if light.any():
        quantile = np.floor((np.cumsum(light) - light) * left / light.sum())
        is_edge |= (np.diff(quantile) > 0) | (light[1:] * left >= light.sum())
    return distinct[1:][is_edge].tolist()


def special_edges(values: np.ndarray, weights: np.ndarray, bins: int) -> list[float]:
    """The further edges that give a bin to each recurring value beyond a gap at either end."""
    present = ~np.isnan(values)
    x, position = np.unique(values[present], return_inverse=True)
    own, size = np.bincount(position, weights[present]), len(x)
    apart = np.zeros(size, dtype=bool)
    for inward, marks, is_low in ((x, apart, True), (-x[::-1], apart[::-1], False)):
        for last in range(min(10, size // 2)):
            steps = [np.ptp(x) / size, *((inward[last + 3 : last + 4] - inward[last + 1]) / 2)]
            turns = is_low and inward[last] < 0 <= inward[last + 1] and last + 1 <= size / 10
            if turns or inward[last + 1] - inward[last] >= 3 * min(steps):
                marks[: last + 1] = True
    special = apart & (own >= 5)
    light = special & (own * bins < own.sum())
    return sorted([*x[1:][light[1:]], *((x[:-1] + x[1:]) / 2)[light[:-1] & ~special[1:]]])


def bin_numbers(rows: Rows, column: str, edges: Sequence[float]) -> list[int | None]:
    x = numbers(rows, column)
    return np.where(np.isnan(x), None, np.searchsorted(edges, x, side="right")).tolist()


class Categorical:
    def __init__(
        self,
        data: Training,
        read: Callable[[Rows], list[Any]],
        alpha: float,
        unseen: str,
        keeps_missing: bool = False,
    ) -> None:
        self.read = (lambda rows: list(map(repr, read(rows)))) if keeps_missing else read
        self.smooths = unseen == "smooth"
        cells = self.read(data.rows)
        self.codes = {value: code for code, value in enumerate(sorted(set(cells) - {None}))}
        self.counts = self.probabilities = np.zeros((data.class_count, 0))
        self.unseen_probability = np.ones(data.class_count)
        if not self.codes:
            return
        x = np.array([[self.codes[cell]] for cell in cells if cell is not None])
        present = np.array([cell is not None for cell in cells])
        estimator = data.fit(CategoricalNB(alpha=alpha), x, present)
        size = len(self.codes)
        self.counts = estimator.category_count_[0]
        self.probabilities = np.nan_to_num(np.exp(estimator.feature_log_prob_[0]), nan=1 / size)
        if unseen == "smooth":
            totals = estimator.class_count_ + alpha * size
            self.unseen_probability = np.array([alpha / total if total else 1 / size for total in totals])

    def terms(self, rows: Rows) -> np.ndarray:
        skipped = np.ones_like(self.unseen_probability)
        table = np.column_stack([self.probabilities, self.unseen_probability, skipped])
        codes = [-1 if cell is None else self.codes.get(cell, -2) for cell in self.read(rows)]
        with np.errstate(divide="ignore"):
            return np.log(table.T[codes])

    def unseen(self, rows: Rows) -> np.ndarray:
        return np.array([cell is not None and cell not in self.codes for cell in self.read(rows)], dtype=int)

    def amounts(self, rows: Rows) -> np.ndarray:
        counted = [cell in self.codes or (self.smooths and cell is not None) for cell in self.read(rows)]
        return np.array(counted) * bool(self.codes)


class Gaussian:
    def __init__(self, data: Training, column: str, variance: str, var_smoothing: float) -> None:
        self.column = column
        x = numbers(data.rows, column)
        present = ~np.isnan(x)
        self.ignored = len(set(x[present])) < 2
        if self.ignored:
            return
        cells = x[present, None]
        estimator = data.fit(GaussianNB(var_smoothing=0), cells, present)
        pooled = GaussianNB(var_smoothing=0).fit(cells, np.zeros(len(cells)), data.weights[present])
        self.counts = estimator.class_count_
        has_values = self.counts > 0
        self.means = np.where(has_values, estimator.theta_[:, 0], pooled.theta_[0, 0])
        variances = np.where(has_values, estimator.var_[:, 0], pooled.var_[0, 0])
        if variance == "sample":
            sizes = np.where(has_values, self.counts, self.counts.sum())
            variances = variances * [size / (size - 1) if size > 1 else 0 for size in sizes]
        variances = variances + var_smoothing * pooled.var_[0, 0]
        self.variances = np.where(variances > 0, variances, 1e-30 * pooled.var_[0, 0])

    def terms(self, rows: Rows) -> np.ndarray:
        x = numbers(rows, self.column)[:, None]
        if self.ignored:
            return np.zeros_like(x)
        return np.where(np.isnan(x), 0, stats.norm.logpdf(x, self.means, np.sqrt(self.variances)))

    def unseen(self, rows: Rows) -> np.ndarray:
        return np.zeros(len(rows), dtype=int)

    def amounts(self, rows: Rows) -> np.ndarray:
        return ~np.isnan(numbers(rows, self.column)) & (not self.ignored)


class Kernel:
    """The exact density, which the macros' grid only comes close to."""

    def __init__(self, data: Training, column: str) -> None:
        self.column = column
        x = numbers(data.rows, column)
        own = [~np.isnan(x) & (data.y == k) for k in range(data.class_count)]
        copies = [np.repeat(x[rows], data.weights[rows].astype(int)) for rows in own]
        self.densities = [stats.gaussian_kde(values, "silverman") for values in copies]

    def terms(self, rows: Rows) -> np.ndarray:
        x = numbers(rows, self.column)
        logs = np.column_stack([density.logpdf(np.nan_to_num(x)) for density in self.densities])
        return np.where(np.isnan(x)[:, None], 0, logs)

    def unseen(self, rows: Rows) -> np.ndarray:
        return np.zeros(len(rows), dtype=int)


class Count:
    """One column of the multinomial that all `counts` columns form."""

    def __init__(self, data: Training, column: str, columns: Sequence[str], alpha: float) -> None:
        self.column = column
        x = np.nan_to_num(np.column_stack([numbers(data.rows, name) for name in columns]))
        estimator = data.fit(MultinomialNB(alpha=alpha), x, np.ones(len(x), dtype=bool))
        shares = np.exp(estimator.feature_log_prob_[:, columns.index(column)])
        self.shares = np.nan_to_num(shares, nan=1 / len(columns))

    def terms(self, rows: Rows) -> np.ndarray:
        x = numbers(rows, self.column)[:, None]
        return special.xlogy(np.where(x >= 0, x, 0), self.shares)

    def unseen(self, rows: Rows) -> np.ndarray:
        return (numbers(rows, self.column) < 0).astype(int)

    def amounts(self, rows: Rows) -> np.ndarray:
        return np.fmax(numbers(rows, self.column), 0)


class Poisson:
    def __init__(self, data: Training, column: str, alpha: float) -> None:
        self.column = column
        x = numbers(data.rows, column)
        sums, sizes = data.per_class(np.nan_to_num(x)), data.per_class(~np.isnan(x))
        self.ignored = not sizes.any()
        if not self.ignored:
            pooled = (sums.sum() + alpha) / sizes.sum()
            self.rates = np.divide(sums + alpha, sizes, out=np.full(len(sums), pooled), where=sizes > 0)

    def terms(self, rows: Rows) -> np.ndarray:
        x = numbers(rows, self.column)[:, None]
        if self.ignored:
            return np.zeros_like(x)
        # The log of the mass function without its x!, which is the same for every class.
        return np.where(x >= 0, special.xlogy(x, self.rates) - self.rates, 0)

    def unseen(self, rows: Rows) -> np.ndarray:
        return (numbers(rows, self.column) < 0).astype(int)

    def amounts(self, rows: Rows) -> np.ndarray:
        return np.fmax(numbers(rows, self.column), 0)
