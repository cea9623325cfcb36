"""What is worth a warning, from a training `summary` or the plan of `init`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from ..common.names import listed, shown
from ..errors import option
from . import holdout

Summary = Mapping[str, Any]

# Chance passes this many standard errors once in a hundred times.
BEYOND_CHANCE = 2.33
TOO_FEW = " Its log loss is lower, but the independent rows or keys are too few to tell that from luck."


def on_plan(summary: Summary) -> list[str]:
    """What is known before any model is trained."""
    found = on_columns(summary)
    return found + on_key(summary) + (_on_split(summary) if summary.get("split") else [])


def on_columns(summary: Summary) -> list[str]:
    ignore = option("ignore")
    wordings = {
        "leak": ("alone ", f" If it is not known before the label is, leave it out with {ignore}."),
        "order": ("", f" If so, leave it out with {ignore}."),
        "cast": ("", f" Or name it under a kind, such as {option('dates')} or {option('binned')}."),
    }
    found = []
    for column in summary["columns"]:
        # A key's warning is withdrawn. A summary that an earlier release stored knows only of leaks.
        warnings = column.get("warnings", {"leak": "all but gives the label away"})
        for topic, words in warnings.items() if column.get("warning") else ():
            if topic != "leak" or not _only_repeats_agree(summary):
                before, advice = wordings[topic]
                found.append(f"{shown(column['name'])} {before}{words}.{advice}")
    return found


def on_fit(summary: Summary) -> list[str]:
    """What is known without held-out rows."""
    found = on_plan(summary)
    if limit := summary.get("boost_limit"):
        found.append(f"The model is tuned and not boosted: {limit}, and this data needs more.")
    if count := summary["unlabelled"]:
        found.append(f"{_rows_have(count)} no label and did not train.")
    spellings: dict[str, str] = {}
    for label in (str(each["class_label"]) for each in summary["classes"]):
        if (other := spellings.setdefault(label.casefold(), label)) != label:
            found.append(f"{shown(other)} and {shown(label)} differ only in case, and are two classes.")
    return found


def on_training(summary: Summary) -> list[str]:
    found = on_fit(summary)
    if not summary["held_out"]:
        is_explained = summary.get("split") or summary.get("overrides")
        return found + ([] if is_explained else ["No row was held out, so there are no metrics."])

    lone = [str(each["class_label"]) for each in summary["classes"] if each["row_count"] == 1]
    if lone and "sample_weight" not in summary.get("arguments", {}):
        names = listed(lone)
        found.append(f"These classes have one row each, as a typing slip or a row of totals would: {names}.")
    return found + ([] if "log_loss" in holdout.unmeasured(summary) else _on_score(summary))


def on_key(summary: Summary) -> list[str]:
    found = []
    if taken := summary.get("found_key"):
        found.append(
            f"{shown(taken['column'])} is taken as the key, since rows that share it are alike in "
            f"{taken['agreeing']} of {taken['compared']} other columns. Such rows stay together, and the "
            f"model is judged on new values of it. Name another with {option('key')}, or name this one "
            f"under a kind, such as {option('categorical')}, to make it an ordinary feature."
        )
    for name in summary.get("recurring_ids", []):
        found.append(
            f"{shown(name)} recurs and is used as a category, so the figures hold for values of it that "
            f"training saw. To judge the model on new ones, name it with {option('key')}."
        )
    return found


def _only_repeats_agree(summary: Summary) -> bool:
    """Among copies, or one key's rows, any column seems to tell the label. Held-out rows can refute that."""
    if not (summary.get("split") and summary.get("held_out")):
        return False
    metrics = summary["held_out"]["metrics"]
    repeats = summary["split"]["copies"] or summary["arguments"].get("key")
    return bool(repeats and 1 - metrics["accuracy"] > (1 - metrics["baseline_accuracy"]) / 2)


def _on_split(summary: Summary) -> list[str]:
    found = []
    if copies := summary["split"]["copies"]:
        found.append(
            f"Rows repeat: {copies:,.0f} of {summary['labelled']:,} are copies of another. "
            "Copies stay together, so that no row is judged by a model that trained on it."
        )
    if undated := summary["split"]["undated"]:
        found.append(f"{_rows_have(undated)} no time, and cannot be held out.")
    unknown = holdout.unmeasured(summary)
    if small := holdout.small_classes(summary):
        subject = f"class {listed(small)} is" if len(small) == 1 else f"classes {listed(small)} are"
        units = "keys" if summary["arguments"].get("key") else "independent rows"
        lost = "no metric is" if "log_loss" in unknown else "the means over classes are not"
        found.append(
            f"The {subject} too small to measure, with fewer than {holdout.CLASS_UNITS} held-out {units}, "
            f"so {lost} known."
        )
    elif unknown:
        found.append(f"No metric is known, since {unknown['log_loss']}.")
    return found


def _on_score(summary: Summary) -> list[str]:
    metrics = summary["held_out"]["metrics"]
    if not beats_guessing(summary):
        return [
            "The model does no better on held-out rows than guessing from the classes' shares, "
            "allowing for chance." + (TOO_FEW if metrics["log_loss"] < metrics["baseline_log_loss"] else "")
        ]
    if metrics["log_loss"] <= metrics["baseline_log_loss"] / 20 or (metrics["roc_auc"] or 0) >= 0.999:
        return [
            "The held-out score is nearly perfect, as it is when features give the label away. "
            f"The strongest are {listed(_strongest(summary))}. "
            f"Leave out any that is not known before the label is, with {option('ignore')}."
        ]
    if metrics["log_loss"] >= metrics["baseline_log_loss"]:
        return ["The model's probabilities are no better on held-out rows than the classes' shares."]
    return []


def _units(summary: Summary) -> list[float]:
    """The independent held-out observations of each class. Without `split`, rows stand in for them."""
    if summary.get("split"):
        return [each["holdout_units"] for each in summary["split"]["classes"] if each["holdout_units"]]
    rows: dict[Any, float] = {}
    for pair in summary["held_out"].get("confusion", []):
        rows[pair["actual_class"]] = rows.get(pair["actual_class"], 0) + pair["row_count"]
    return [count for count in rows.values() if count]


def beats_guessing(summary: Summary) -> bool:
    """Whether the held-out accuracy or ROC AUC is further above a guess's than chance would put it."""
    metrics, units = summary["held_out"]["metrics"], _units(summary)
    if len(units) < 2:
        return bool(metrics["log_loss"] < metrics["baseline_log_loss"])
    size, usual = sum(units), metrics["baseline_accuracy"]
    if metrics["accuracy"] - usual > BEYOND_CHANCE * math.sqrt(max(usual * (1 - usual), 0) / size):
        return True
    # Mann and Whitney's variance for each class against the rest. The last class's AUC adds nothing new.
    variances = sum((size + 1) / (12 * own * (size - own)) for own in units)
    error = math.sqrt(variances / (len(units) * (len(units) - 1)))
    return bool((metrics["roc_auc"] or 0) - 0.5 > BEYOND_CHANCE * error)


def _strongest(summary: Summary) -> list[str]:
    """Up to three, by impact. Features that stand in for each other have none, and go by importance."""
    strengths: dict[str, float] = summary["held_out"].get("impacts", {})
    if max(strengths.values(), default=0) < summary["held_out"]["metrics"]["baseline_log_loss"] / 2:
        strengths = {each["feature"]: each["importance"] or 0 for each in summary["features"]}
    ranked = sorted(strengths, key=lambda name: -strengths[name])
    return [name for name in ranked[:3] if strengths[name] >= strengths[ranked[0]] / 10]


def _rows_have(count: float) -> str:
    return f"{count:,.0f} row{' has' if count == 1 else 's have'}"
