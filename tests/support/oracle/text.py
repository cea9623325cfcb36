"""Text through scikit-learn's CountVectorizer and its three event models."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

import numpy as np
from scipy import special
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB

from support.oracle.likelihoods import Rows, Training

ESTIMATORS = {"multinomial": MultinomialNB, "bernoulli": BernoulliNB, "complement": ComplementNB}
EMOJI_SELECTORS = range(0xFE00, 0xFE10)
MARKS = "".join(
    chr(code)
    for code in range(0x10000)
    if unicodedata.category(chr(code)) in ("Mn", "Mc") and code not in EMOJI_SELECTORS
)
# On text without combining marks, this is scikit-learn's default pattern.
WORD = rf"\w[\w{MARKS}]+"
UNSPACED = (
    "CJK",
    "HIRAGANA",
    "KATAKANA",
    "HALFWIDTH KATAKANA",
    "IDEOGRAPHIC",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
)


def lower(text: str) -> str:
    """Python's `lower`, but always one character for one, wherever it stands."""
    return text.replace("İ", "i").replace("Σ", "σ").lower()


def is_unspaced(character: str) -> bool:
    name = unicodedata.name(character, "")
    return unicodedata.category(character)[0] in "LM" and name.startswith(UNSPACED)


def words_and_pairs(words: Callable[[str], list[str]], stop_words: Sequence[str], text: str) -> list[str]:
    runs = ["".join(run) for unspaced, run in groupby(text, is_unspaced) if unspaced]
    pairs = [run[start : start + 2] for run in runs for start in range(max(len(run) - 1, 1))]
    rest = "".join(" " if is_unspaced(character) else character for character in text)
    return words(rest) + [pair for pair in pairs if pair not in stop_words]


class Text:
    def __init__(
        self,
        data: Training,
        column: str,
        alpha: float,
        event_model: str = "multinomial",
        binary: bool = False,
        ngrams: int = 1,
        unit: str = "word",
        min_count: float = 0,
        stop_words: Sequence[str] = (),
    ) -> None:
        self.column, self.alpha, self.event_model = column, alpha, event_model
        self.vectorizer = CountVectorizer(
            analyzer="char" if unit == "char" else "word",
            preprocessor=lower,
            token_pattern=None if unit == "char" else WORD,
            ngram_range=(1, ngrams),
            binary=binary or event_model == "bernoulli",
            # scikit-learn warns of a stop word that is no token, and so can never match.
            stop_words=[lower(word) for word in stop_words if re.fullmatch(WORD, word)] or None,
        )
        if unit == "auto":
            analyzer = partial(words_and_pairs, self.vectorizer.build_analyzer(), stop_words)
            self.vectorizer = CountVectorizer(analyzer=analyzer, binary=self.vectorizer.binary)
        present = np.array([row[column] is not None for row in data.rows])
        texts = [row[column] for row in data.rows if row[column] is not None]
        self.vocabulary: list[str] = []
        if not any(map(self.vectorizer.build_analyzer(), texts)):
            return
        x = self.vectorizer.fit_transform(texts)
        self.kept = data.weights[present] @ x >= min_count
        self.vocabulary = self.vectorizer.get_feature_names_out()[self.kept].tolist()
        if self.vocabulary:
            estimator = ESTIMATORS[event_model](alpha=alpha, fit_prior=False)
            self.estimator = data.fit(estimator, x[:, self.kept], present)

    def terms(self, rows: Rows) -> np.ndarray:
        present = np.array([[row[self.column] is not None] for row in rows])
        if not self.vocabulary:
            return np.zeros(present.shape)
        x = self.vectorizer.transform([row[self.column] or "" for row in rows])[:, self.kept]
        logs = self.estimator.feature_log_prob_
        if self.event_model != "bernoulli":
            terms = x @ np.where(np.isnan(logs), -np.log(logs.shape[1]), logs).T
        elif self.alpha > 0:
            terms = self.estimator.predict_joint_log_proba(x) - self.estimator.class_log_prior_
        else:  # scikit-learn answers NaN for a word that is certain or impossible
            found, chance = x.toarray()[:, None, :], np.nan_to_num(np.exp(logs), nan=0.5)
            terms = (special.xlogy(found, chance) + special.xlogy(1 - found, 1 - chance)).sum(axis=2)
        return np.where(present, terms, 0)

    def amounts(self, rows: Rows) -> np.ndarray:
        if not self.vocabulary:
            return np.zeros(len(rows))
        return self.vectorizer.transform([row[self.column] or "" for row in rows]) @ self.kept.astype(float)

    def unseen(self, rows: Rows) -> np.ndarray:
        return np.zeros(len(rows), dtype=int)
