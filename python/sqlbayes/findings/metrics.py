"""The metrics that the command and the report show."""

# (label, the baseline's key) for each metric, in the order shown.
METRICS = {
    "accuracy": ("Accuracy", "baseline_accuracy"),
    "log_loss": ("Log loss", "baseline_log_loss"),
    "roc_auc": ("ROC AUC", None),
    "balanced_accuracy": ("Balanced accuracy", None),
    "macro_f1": ("Macro F1", None),
    "brier_score": ("Brier score", None),
}
