"""Which side of a split, and which of the learners' folds, a row goes to."""

from __future__ import annotations

import hashlib
from bisect import bisect_right
from datetime import timedelta
from typing import Any

from support.oracle.likelihoods import Rows

DRAWS = 10**9


def draw(purpose: str, key: Any) -> int:
    return int(hashlib.md5(f"{purpose}:{key}".encode()).hexdigest()[:15], 16) % DRAWS


def folds(keys: list[Any], count: int = 5) -> list[int]:
    draws = sorted({draw("folds", key) for key in keys})
    few = len(draws) <= 1000
    starts = [draws[fold * len(draws) // count] if few else fold * DRAWS // count for fold in range(count)]
    return [bisect_right(starts, draw("folds", key)) - 1 for key in keys]


def sides_by_key(rows: Rows, label: str, key: str, share: float = 0.2) -> list[str]:
    """Where the hash needs no mending: with many keys, and no rare class."""
    sides = ["holdout" if draw("split", row[key]) < share * DRAWS else "train" for row in rows]
    return ["unlabelled" if row[label] is None else side for row, side in zip(rows, sides, strict=True)]


def sides_by_time(rows: Rows, label: str, time: str, horizon: timedelta, share: float = 0.2) -> list[str]:
    times = [row[time] for row in rows if row[label] is not None and row[time] is not None]
    first = min(
        sorted(set(times))[1:],
        key=lambda start: round(abs(sum(each >= start for each in times) - share * len(times)), 3),
    )

    def side(moment: Any) -> str:
        if moment is None or moment + horizon <= first and moment < first:
            return "train"
        return "holdout" if moment >= first else "gap"

    return ["unlabelled" if row[label] is None else side(row[time]) for row in rows]
