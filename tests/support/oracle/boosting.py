"""The rounds of `boost` with dense matrices, for a small table with a `key` and no segments."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from math import ceil
from typing import Any

import numpy as np
from scipy.special import log_softmax, softmax

from support.oracle import dealing, likelihoods
from support.oracle.likelihoods import Rows

RIDGE, STEP, MOMENTUM = 3, 0.8, 0.5


@dataclass
class Term:
    """`cells` has a row for each training row and then each scored row. A level has a row for each knot."""

    cells: np.ndarray
    levels: list[np.ndarray]
    penalty: float = 0.85

    def correction(self, g: np.ndarray, h: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, float, float]:
        """Each row's change, the noise in its fit, and the gain."""
        g, h, v = self.cells.T @ g, self.cells.T**2 @ h, self.cells.T**2 @ v
        steps, noises, gains = [], [], []
        for knots in self.levels:
            d = knots.T @ (knots @ g / (knots @ h + RIDGE))
            noise = self.penalty * (knots**2 @ v / (knots @ h + RIDGE)).sum(axis=0)
            fit = (d * g).sum(axis=0) - noise
            scale = np.divide(fit, (d * d * h).sum(axis=0), where=fit > 1e-9, out=np.zeros_like(fit))
            steps.append(d * scale)
            noises.append(noise * scale)
            gains.append(fit * scale)
        votes = np.array(gains) ** 4
        votes /= np.maximum(votes.sum(axis=0), 1e-300)
        change = self.cells @ np.einsum("lck,lk->ck", steps, votes)
        return change, (votes * noises).sum(), np.max(gains, axis=0).sum()


def _hats(bins: int, width: float) -> np.ndarray:
    """Evenly spaced knots over the bins, and one for the missing cell, which comes last."""
    spans = max(int((bins - 1) / (1 + width * bins) + 0.5), 1)
    positions = np.append(np.linspace(0, spans, bins), spans + 1)
    return np.maximum(1 - abs(positions - np.arange(spans + 2)[:, None]), 0)


def _axis(codes: list[Any], known: list[Any], widths: tuple[float, ...], ordered: bool) -> Term:
    cells = np.array([[code == value for value in [*known, None]] for code in codes], dtype=float)
    return Term(cells, [_hats(len(known), width) if ordered else np.eye(len(known) + 1) for width in widths])


def _is_untestable(codes: list[Any], weights: np.ndarray, folds: list[int]) -> bool:
    """Whether most of the training rows' known cells are in bins that one fold has to itself."""
    cells = [cell for cell in zip(codes, weights, folds, strict=False) if cell[0] is not None]
    spread = Counter(code for code, _ in {(code, fold) for code, _, fold in cells})
    return sum(weight if spread[code] == 1 else -weight for code, weight, _ in cells) > 0


def _terms(
    train: Rows, rows: Rows, weights: np.ndarray, folds: list[int], options: dict[str, Any]
) -> tuple[list, list]:
    """The features' terms, and the coarse axes that pairs are made of."""
    single, paired = (0, 0.06, 0.2, 1), (0, 0.2, 0.5, 1)
    terms, axes = [], []
    for name in options["categorical"]:
        codes = likelihoods.categories(rows, name)
        known = list({*codes[: len(train)]} - {None})
        terms.append(_axis(codes, known, (0,), ordered=False))
        axes.append(_axis(codes, known, paired, ordered=False))
    for name in options["binned"]:
        edges = likelihoods.quantile_edges(likelihoods.numbers(train, name), weights, options["bins"])
        codes = likelihoods.bin_numbers(rows, name, edges)
        finest = 2 * _is_untestable(codes, weights, folds)
        terms.append(_axis(codes, list(range(len(edges) + 1)), single[finest:], ordered=True))
        cuts = likelihoods.quantile_edges(np.array(codes[: len(train)], dtype=float), weights, 16)
        parts = [None if code is None else np.searchsorted(cuts, code, "right") for code in codes]
        axes.append(_axis(parts, list(range(len(cuts) + 1)), paired[finest:], ordered=True))
    for name, degree in [*((n, 2) for n in options["gaussian"]), *((n, 1) for n in options["poisson"])]:
        x = likelihoods.numbers(rows, name)
        seen = ~np.isnan(x[: len(train)])
        mean = np.average(x[: len(train)][seen], weights=weights[seen])
        z = (x - mean) / np.average((x[: len(train)][seen] - mean) ** 2, weights=weights[seen]) ** 0.5
        powers = np.nan_to_num(np.column_stack([0 * z + 1, z, z * z - 1][: degree + 1]))
        terms.append(Term(powers, [np.eye(degree + 1)]))
    for name in options["text"]:
        texts = [(row[name] or "").split() for row in rows]
        words = list({word for text in texts[: len(train)] for word in text})
        present = np.array([[word in text for word in words] for text in texts], dtype=float)
        terms.append(Term(present, [np.eye(len(words))]))
    return terms, axes


def _pair(first: Term, second: Term) -> Term:
    cells = np.einsum("ra,rb->rab", first.cells, second.cells).reshape(len(first.cells), -1)
    shared = zip(first.levels[::-1], second.levels[::-1], strict=False)
    return Term(cells, [np.kron(*knots) for knots in shared], 0.9)


def rounds(train: Rows, score: Rows, label: str, key: str, count: int, **options: Any) -> list[dict]:
    """Each round's `fitted`, `held_out` and `doubted` loss, and the scored rows' `probabilities`."""
    train = [row for row in train if row.get(options.get("sample_weight"), 1) > 0]
    weights = np.array([row.get(options.get("sample_weight"), 1) for row in train], dtype=float)
    dealt = dealing.folds([row[key] for row in train])
    singles, axes = _terms(train, [*train, *score], weights, dealt, options)
    classes = sorted({row[label] for row in train})
    truth = np.array([[row.get(label) == each for each in classes] for row in [*train, *score]], dtype=float)
    free = np.arange(len(classes)) >= (len(classes) == 2)

    weights = np.append(weights / weights.mean(), np.zeros(len(score)))
    folds = np.array(dealt + [0] * len(score))
    fitted = np.array([weights * (folds != path) for path in range(6)])[..., None]
    held_out = weights[:, None] - fitted
    scores = np.tile(np.log(weights @ truth), (6, len(truth), 1))
    terms, history, change = [singles] * 6, [], 0

    def loss(scores: np.ndarray, weights: np.ndarray) -> float:
        return -(weights * truth * log_softmax(scores, axis=2)).sum() / weights.sum()

    for number in range(count):
        p = softmax(scores, axis=2)
        g = fitted * (truth - p)
        slopes = list(zip(g * free, fitted * p * (1 - p), g * g, strict=True))
        if number == ceil(count * 3 / 8):
            pairs, change = [_pair(*two) for two in combinations(axes, 2)], 0
            terms = [singles + [pair for pair in pairs if pair.correction(*own)[2] > 3] for own in slopes]
        found = [[term.correction(*own) for term in used] for used, own in zip(terms, slopes, strict=True)]
        change = MOMENTUM * change + np.array([sum(part[0] for part in parts) for parts in found])
        noise = sum(part[1] for parts in found for part in parts)
        spread = change - (p * change).sum(axis=2, keepdims=True)
        step = STEP * ((g * change).sum() - noise) / (fitted * p * spread**2).sum()
        while loss(scores + step * change, fitted) >= loss(scores, fitted):
            step /= 2
        scores = scores + step * change
        losses = {"fitted": loss(scores, fitted), "held_out": loss(scores, held_out)}
        gaps = (scores.max(axis=2, keepdims=True) - scores).sum(axis=2, keepdims=True) / (len(classes) - 1)
        losses["doubted"] = losses["held_out"] + (held_out * gaps).sum() / held_out.sum() ** 2
        history.append(losses | {"probabilities": softmax(scores[5, len(train) :], axis=1)})
    return history
