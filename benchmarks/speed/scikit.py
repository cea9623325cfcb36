"""scikit-learn from table to table: read through Arrow, encode in Arrow, predict, write back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax
from scipy.stats import norm
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.preprocessing import KBinsDiscretizer

Array = NDArray[Any]


class Peer(ABC):
    columns: Sequence[str]

    def fit(self, connection: DuckDBPyConnection, source: str = "data.examples") -> None:
        table = self._read(connection, source, "label")
        self.classes = pc.unique(table["label"])
        self._fit(table, _codes(table["label"], self.classes))

    def score(self, connection: DuckDBPyConnection, source: str = "data.examples") -> None:
        """Write the table peer_scores."""
        table = self._read(connection, source, "id")
        probabilities = softmax(self._log_scores(table), axis=1)
        scores = {
            "id": table["id"],
            "predicted_class": self.classes.take(probabilities.argmax(axis=1)),
            "probability": probabilities.max(axis=1),
        }
        connection.from_arrow(pa.table(scores)).create("peer_scores")

    def log_loss(self, connection: DuckDBPyConnection, source: str) -> float:
        table = self._read(connection, source, "label")
        scores = log_softmax(self._log_scores(table), axis=1)
        return -float(scores[np.arange(len(table)), _codes(table["label"], self.classes)].mean())

    def _read(self, connection: DuckDBPyConnection, source: str, extra: str) -> pa.Table:
        return connection.sql(f"select {', '.join([extra, *self.columns])} from {source}").to_arrow_table()

    @abstractmethod
    def _fit(self, table: pa.Table, labels: Array) -> None: ...

    @abstractmethod
    def _log_scores(self, table: pa.Table) -> Array: ...


class Mixed(Peer):
    """GaussianNB on the numbers and CategoricalNB on the categories, with the prior counted once."""

    def __init__(self, numbers: Sequence[str], categories: Sequence[str]) -> None:
        self.numbers, self.categories, self.columns = numbers, categories, [*numbers, *categories]

    def _fit(self, table: pa.Table, labels: Array) -> None:
        self.gaussian = GaussianNB().fit(self._numbers(table), labels)
        self.categorical = CategoricalNB().fit(_matrix(self._learn_codes(table)), labels)

    def _log_scores(self, table: pa.Table) -> Array:
        scores: Array = self.gaussian.predict_joint_log_proba(self._numbers(table))
        scores += self.categorical.predict_joint_log_proba(_matrix(self._apply_codes(table)))
        scores -= self.categorical.class_log_prior_
        return scores

    def _numbers(self, table: pa.Table) -> Array:
        return _matrix([table[name].to_numpy() for name in self.numbers])

    def _learn_codes(self, table: pa.Table) -> list[Array]:
        encoded = [pc.dictionary_encode(table[name]).combine_chunks() for name in self.categories]
        self.values = [column.dictionary for column in encoded]
        return [column.indices.to_numpy() for column in encoded]

    def _apply_codes(self, table: pa.Table) -> list[Array]:
        return [
            _codes(table[name], values) for name, values in zip(self.categories, self.values, strict=True)
        ]


class Skipping(Mixed):
    """Scores rows with missing cells, which the estimators refuse, from their parameters. For checks only."""

    def _log_scores(self, table: pa.Table) -> Array:
        numbers = self._numbers(table)[:, np.newaxis, :]
        terms = norm.logpdf(numbers, self.gaussian.theta_, np.sqrt(self.gaussian.var_))
        scores: Array = self.categorical.class_log_prior_ + np.nansum(terms, axis=2)
        for codes, log_p in zip(self._apply_codes(table), self.categorical.feature_log_prob_, strict=True):
            present = ~np.isnan(codes)
            scores[present] += log_p.T[codes[present].astype(int)]
        return scores


class Binned(Mixed):
    """KBinsDiscretizer, which by default finds its edges in a sample, then CategoricalNB on everything."""

    def _fit(self, table: pa.Table, labels: Array) -> None:
        self.bins = KBinsDiscretizer(n_bins=32, encode="ordinal", strategy="quantile", random_state=0)
        binned = self.bins.fit_transform(self._numbers(table)).astype(np.int32)
        self.categorical = CategoricalNB().fit(_matrix([*binned.T, *self._learn_codes(table)]), labels)

    def _log_scores(self, table: pa.Table) -> Array:
        binned = self.bins.transform(self._numbers(table)).astype(np.int32)
        scores: Array = self.categorical.predict_joint_log_proba(
            _matrix([*binned.T, *self._apply_codes(table)])
        )
        return scores


class Text(Peer):
    """CountVectorizer and MultinomialNB."""

    columns = ("body",)

    def _fit(self, table: pa.Table, labels: Array) -> None:
        self.vectorizer = CountVectorizer()
        self.model = MultinomialNB().fit(self.vectorizer.fit_transform(table["body"].to_numpy()), labels)

    def _log_scores(self, table: pa.Table) -> Array:
        scores: Array = self.model.predict_joint_log_proba(
            self.vectorizer.transform(table["body"].to_numpy())
        )
        return scores


def _codes(column: pa.ChunkedArray, values: pa.Array) -> Array:
    return np.asarray(pc.index_in(column, value_set=values))


def _matrix(columns: Sequence[Array]) -> Array:
    """Column-major, which is the cheaper to build from Arrow and the way CategoricalNB walks it."""
    return np.stack(columns).T
