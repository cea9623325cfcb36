"""The metrics that the command and the report show."""

from __future__ import annotations

from ..common.names import shown

# (label, the baseline's key) for each metric, in the order shown.
METRICS = {
    "accuracy": ("Accuracy", "baseline_accuracy"),
    "log_loss": ("Log loss", "baseline_log_loss"),
    "roc_auc": ("ROC AUC", None),
    "balanced_accuracy": ("Balanced accuracy", None),
    "macro_f1": ("Macro F1", None),
    "brier_score": ("Brier score", None),
}


def rows_measured(row_count: float, weight: str | None, rows: str = "rows") -> str:
    """With a column of weights, a metric's `row_count` is their sum."""
    if weight:
        return f"{rows} whose {shown(weight)} adds up to {row_count:,.0f}"
    return f"{row_count:,.0f} {rows}"
