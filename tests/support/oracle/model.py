"""The prior and the features' terms, put together into posteriors."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from support.oracle import derived, likelihoods
from support.oracle.likelihoods import Rows, Training
from support.oracle.text import Text

TIE = 5e-11


class Classifier:
    classes: list[Any]

    def log_scores(self, rows: Rows) -> np.ndarray:
        raise NotImplementedError

    def log_priors(self, rows: Rows) -> np.ndarray:
        raise NotImplementedError

    def unseen(self, rows: Rows) -> np.ndarray:
        raise NotImplementedError

    def deciding_scores(self, rows: Rows) -> np.ndarray:
        """The log scores, or the priors for a row that every class finds impossible."""
        scores = self.log_scores(rows)
        return np.where(np.isinf(scores).all(axis=1, keepdims=True), self.log_priors(rows), scores)

    def probabilities(self, rows: Rows) -> np.ndarray:
        return special.softmax(self.deciding_scores(rows), axis=1)

    def log_odds(self, rows: Rows, positive_class: Any) -> np.ndarray:
        scores, position = self.deciding_scores(rows), self.classes.index(positive_class)
        return scores[:, position] - special.logsumexp(np.delete(scores, position, axis=1), axis=1)

    def predict(self, rows: Rows) -> list[Any]:
        scores = self.deciding_scores(rows)
        tied = scores >= scores.max(axis=1, keepdims=True) - TIE
        return [self.classes[first] for first in tied.argmax(axis=1)]


@dataclass
class Model(Classifier):
    """`weights`, by feature, and `offsets`, by feature and class, are those of a tuned model."""

    classes: list[Any]
    class_weights: np.ndarray
    priors: np.ndarray
    features: dict[str, Any]
    weights: Mapping[str, float] = field(default_factory=dict)
    offsets: Mapping[tuple[str, Any], float] = field(default_factory=dict)

    def terms(self, rows: Rows) -> dict[str, np.ndarray]:
        """Each feature's unweighted log likelihoods."""
        shape = (len(rows), len(self.classes))
        return {name: np.broadcast_to(feature.terms(rows), shape) for name, feature in self.features.items()}

    def log_priors(self, rows: Rows) -> np.ndarray:
        with np.errstate(divide="ignore"):
            logs = np.log(self.priors)
        return np.tile(logs, (len(rows), 1))

    def log_scores(self, rows: Rows) -> np.ndarray:
        return self.log_priors(rows) + sum(self.points(rows).values())

    def points(self, rows: Rows) -> dict[str, np.ndarray]:
        """Each feature's weighted terms, and its offsets once for each known cell or token."""
        points = {name: self.weights.get(name, 1) * terms for name, terms in self.terms(rows).items()}
        for name in {name for name, _ in self.offsets}:
            offsets = [self.offsets[name, label] for label in self.classes]
            points[name] = points[name] + np.outer(self.features[name].amounts(rows), offsets)
        return points

    def unseen(self, rows: Rows) -> np.ndarray:
        return sum(feature.unseen(rows) for feature in self.features.values())


@dataclass
class Segments(Classifier):
    """A separate model per segment, and one of all rows for the segments that training never saw."""

    group_by: Sequence[str]
    models: dict[tuple[Any, ...], Model]
    pooled: Model

    def __post_init__(self) -> None:
        self.classes = self.pooled.classes

    def of(self, row: dict[str, Any]) -> Model:
        return self.models.get(tuple(row[column] for column in self.group_by), self.pooled)

    def log_scores(self, rows: Rows) -> np.ndarray:
        return self._by_class(rows, Model.log_scores)

    def log_priors(self, rows: Rows) -> np.ndarray:
        return self._by_class(rows, Model.log_priors)

    def unseen(self, rows: Rows) -> np.ndarray:
        counts = np.zeros(len(rows), dtype=int)
        for key, positions in _partition(rows, self.group_by).items():
            model = self.models.get(key, self.pooled)
            counts[positions] = model.unseen([rows[i] for i in positions]) + (key not in self.models)
        return counts

    def _by_class(self, rows: Rows, method: Any) -> np.ndarray:
        logs = np.full((len(rows), len(self.classes)), -np.inf)
        for key, positions in _partition(rows, self.group_by).items():
            model = self.models.get(key, self.pooled)
            columns = [self.classes.index(label) for label in model.classes]
            logs[np.ix_(positions, columns)] = method(model, [rows[i] for i in positions])
        return logs


@dataclass
class Derived(Classifier):
    """A model of rows that are first rewritten."""

    model: Classifier
    rewrite: Callable[[Rows], Rows]

    def __post_init__(self) -> None:
        self.classes = self.model.classes

    def log_scores(self, rows: Rows) -> np.ndarray:
        return self.model.log_scores(self.rewrite(rows))

    def log_priors(self, rows: Rows) -> np.ndarray:
        return self.model.log_priors(self.rewrite(rows))

    def unseen(self, rows: Rows) -> np.ndarray:
        return self.model.unseen(self.rewrite(rows))


def fit(rows: Rows, label: str, *, dates: Any = (), tags: Any = (), missing: Any = (), **options: Any) -> Any:
    """`missing` is a list of columns."""
    if not (dates or tags or missing):
        return _fit_plain(rows, label, **options)
    tags = tags if isinstance(tags, Mapping) else dict.fromkeys(_names(tags))
    coded = [name for kind in ("categorical", "binned") for name in _names(options.get(kind, ()))]
    flagged = [name for name in missing if name not in coded]
    rewrite = partial(derived.rewritten, dates=_names(dates), tags=tags, flagged=flagged)
    parts = [part for name in _names(dates) for part in derived.date_parts(name, None)]
    text = options.get("text", {})
    options["text"] = dict(text) if isinstance(text, Mapping) else {name: {} for name in _names(text)}
    options["text"] |= {name: {"event_model": "bernoulli"} for name in tags}
    options["categorical"] = [
        *_names(options.get("categorical", ())),
        *parts,
        *(f"{name}:missing" for name in flagged),
    ]
    return Derived(_fit_plain(rewrite(rows), label, missing=missing, **options), rewrite)


def _fit_plain(
    rows: Rows,
    label: str,
    *,
    binned: Sequence[str] = (),
    bins: int | Mapping[str, int] = 32,
    bin_edges: Mapping[str, Sequence[float]] | None = None,
    sample_weight: str | None = None,
    group_by: Sequence[str] = (),
    batch: str | None = None,
    **options: Any,
) -> Any:
    """A `Model`, or `Segments` with `group_by`. Batches change no answer."""
    rows = [row for row in rows if row[label] is not None and row.get(sample_weight, 1) > 0]
    weights = np.array([row.get(sample_weight, 1) for row in rows], dtype=float)
    edges = {
        name: likelihoods.quantile_edges(
            likelihoods.numbers(rows, name),
            weights,
            bins.get(name, 32) if isinstance(bins, Mapping) else bins,
        )
        for name in _names(binned)
    } | dict(bin_edges or {})
    pooled = _fit_one(rows, label, weights, edges, **options)
    if not group_by:
        return pooled
    models = {
        key: _fit_one([rows[i] for i in positions], label, weights[positions], edges, **options)
        for key, positions in _partition(rows, _names(group_by)).items()
    }
    return Segments(_names(group_by), models, pooled)


def _fit_one(
    rows: Rows,
    label: str,
    weights: np.ndarray,
    edges: Mapping[str, Sequence[float]],
    categorical: Sequence[str] = (),
    gaussian: Sequence[str] = (),
    text: Sequence[str] | Mapping[str, Mapping[str, Any]] = (),
    counts: Sequence[str] = (),
    poisson: Sequence[str] = (),
    kernel: Sequence[str] = (),
    missing: Sequence[str] = (),
    alpha: float = 1.0,
    priors: str | Mapping[Any, float] | None = None,
    unseen: str = "skip",
    variance: str = "population",
    var_smoothing: float = 1e-9,
    text_options: Mapping[str, Any] | None = None,
) -> Model:
    classes = sorted({row[label] for row in rows})
    number = {value: position for position, value in enumerate(classes)}
    data = Training(rows, np.array([number[row[label]] for row in rows]), weights, len(classes))

    features: dict[str, Any] = {}
    for name in _names(categorical):
        read = partial(likelihoods.categories, column=name)
        features[name] = likelihoods.Categorical(data, read, alpha, unseen, name in missing)
    for name in edges:
        read = partial(likelihoods.bin_numbers, column=name, edges=edges[name])
        features[name] = likelihoods.Categorical(data, read, alpha, unseen, name in missing)
    for name in _names(gaussian):
        features[name] = likelihoods.Gaussian(data, name, variance, var_smoothing)
    for name in _names(counts):
        features[name] = likelihoods.Count(data, name, _names(counts), alpha)
    for name in _names(poisson):
        features[name] = likelihoods.Poisson(data, name, alpha)
    for name in _names(kernel):
        features[name] = likelihoods.Kernel(data, name)
    for name in _names(text):
        own = text[name] if isinstance(text, Mapping) else {}
        features[name] = Text(data, name, **{"alpha": alpha, **(text_options or {}), **own})

    class_weights = data.per_class(np.ones(len(rows)))
    if isinstance(priors, Mapping):
        shares = np.array([priors[value] for value in classes], dtype=float)
    else:
        shares = np.ones(len(classes)) if priors == "uniform" else class_weights
    return Model(classes, class_weights, shares / shares.sum(), features)


def _names(columns: Any) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def _partition(rows: Rows, columns: Sequence[str]) -> dict[tuple[Any, ...], list[int]]:
    positions: dict[tuple[Any, ...], list[int]] = {}
    for position, row in enumerate(rows):
        positions.setdefault(tuple(row[column] for column in columns), []).append(position)
    return positions
