"""What is measured on a task's test rows."""

from __future__ import annotations

from dataclasses import dataclass

from numpy.typing import ArrayLike
from sklearn.metrics import log_loss, roc_auc_score


@dataclass(frozen=True)
class Score:
    log_loss: float
    auc: float

    @classmethod
    def of(cls, labels: ArrayLike, chances: ArrayLike) -> Score:
        return cls(float(log_loss(labels, chances)), float(roc_auc_score(labels, chances)))
