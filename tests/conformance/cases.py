"""The models that every engine builds. Spark and Trino need seconds for each, so each does several jobs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
from support import events, scored, shapes
from support.project import Jinja, Project, macro, ref
from support.tables import crossed, in_shops, signups

from . import faults, tables


def source(name: str) -> Jinja:
    return Jinja(f"source('raw', {name!r})")


def through_cte(relation: Jinja, query: str, where: str = "true") -> str:
    """`query` can read `relation` as 'chosen', whose column types dbt cannot see."""
    return f"with chosen as (select * from {{{{ {relation} }}}} where {where})\n{query}"


SIGNUP_COLUMNS = ["row_id", "y", "plan", "spend", "born", "seen", "paid", "topics", "codes", "path", "review"]
TABLES: dict[str, Callable[[], pa.Table]] = {
    "customers": tables.customers,
    "prospects": tables.prospects,
    "old_messages": lambda: tables.messages(tables.customers()),
    "new_messages": lambda: tables.messages(tables.prospects().take([0, 1, 2, 4, 8, 9, 11, 12, 13, 14])),
    "awkward": tables.awkward,
    "signups": lambda: pa.Table.from_pylist(signups(1, 80)).select(SIGNUP_COLUMNS),
    "crossed": lambda: pa.Table.from_pylist(in_shops(crossed(1, 300), 10)),
    "two_classes": lambda: pa.Table.from_pylist(crossed(2, 400, [False, True])),
    "repeats": tables.repeats,
    "disguised": tables.disguised,
    "visits": lambda: pa.table(
        shapes.visits(np.random.default_rng(1), 240)[["customer", "a", "b", "c", "y"]]
    ),
    "counts": tables.counts,
    "many_features": tables.many_features,
    "fault_training": faults.training_table,
    "fault_scoring": faults.scoring_table,
    "orders": events.orders,
    "tickets": events.tickets,
    "loans": events.loans,
    "stored_scores": scored.scores,
    "outcomes": scored.outcomes,
    "many_ids": lambda: pa.table({"id": range(1001), "plan": ["basic"] * 1001}),
}

CUSTOMERS, PROSPECTS, AWKWARD = source("customers"), source("prospects"), source("awkward")
CROSSED, SIGNUPS = source("crossed"), source("signups")
ORDERS, TICKETS = source("orders"), source("tickets")
MIXED, SEGMENTED = ref("mixed"), ref("segmented")

EVERY_LIKELIHOOD: dict[str, Any] = {
    "categorical": ["plan", "seats", "annual", "joined"],
    "gaussian": ["tenure", "traffic", "discount", "fee"],
    "binned": ["spend", "age"],
    "text": "note",
    "counts": ["calls", "mails"],
    "poisson": "visits",
}

TEXT_OPTIONS = {
    "subject": {"event_model": "bernoulli", "min_count": 2},
    "body": {"event_model": "complement", "ngrams": 3, "stop_words": ["the", "très"]},
    "signature": {"unit": "char", "ngrams": 2},
    "tags": {"binary": True},
}

# Kathmandu is 5:45 ahead. Havana skips the first hour of 10 March 2024, in which a loan is asked for.
# Spark is the engine that can pass a time without a zone through the connection's.
FAR_AWAY = """{% if target.type not in ['snowflake', 'bigquery'] %}
{% set zone = 'America/Havana' if target.type == 'spark' else 'Asia/Kathmandu' %}
{{ config(pre_hook="set time zone '" ~ zone ~ "'", post_hook="set time zone 'UTC'") }}
{% endif %}
"""

# The macros that return values, whose numbers are written out to six decimals.
FIGURES = """{% set model, rows, lines = ref('smoothed'), source('raw', 'prospects'), [] %}
{% if execute %}
    {% set own, held_out = sqlbayes.model_figures(model), sqlbayes.holdout_figures(model, rows) %}
    {% for number in [
        own.features[0].importance, own.segment_count, held_out.metrics.log_loss, held_out.impacts.tenure,
        own.segments[0].points.cells | map(attribute='points') | max, held_out.roc[0].points | length,
    ] %}
        {% do lines.append('%.6f' | format(number | float)) %}
    {% endfor %}
    {% do lines.extend(sqlbayes.describe(model).classes + ["it's \\ \n"]) %}
    {% do lines.extend(sqlbayes.describe_table(rows).values() | map(attribute='is_numeric')) %}
{% endif %}
select {{ sqlbayes.literal(lines | join(' ')) }} as {{ sqlbayes.quote('The figures') }}
"""

# Only Snowflake spells a plain name in upper case.
COLUMN_NAME = "{{ 'lower(column_name) as' if target.type == 'snowflake' }} column_name"

FOUND_KEYS = """{% set found = sqlbayes.suggest_key(source('raw', 'visits'), 'y') or [] %}
{% set keys = found | selectattr('is_key') | map(attribute='column') %}
select {{ sqlbayes.literal(keys | join(' ') | lower) }} as found
"""

MODELS = {
    # Every likelihood in one model.
    "mixed": macro("fit", CUSTOMERS, "outcome", **EVERY_LIKELIHOOD, bins=6, alpha=0.5),
    "mixed_priors": macro("priors", MIXED),
    "mixed_categories": macro("category_probabilities", MIXED),
    "mixed_gaussians": macro("gaussians", MIXED),
    "mixed_scorecard": macro("scorecard", MIXED),
    "mixed_importance": macro("feature_importance", MIXED),
    "mixed_wide": macro(
        "predict", MIXED, PROSPECTS, probabilities=True, positive_class="churn", shape="wide"
    ),
    "mixed_narrow": macro(
        "predict", MIXED, PROSPECTS, probabilities=True, positive_class="churn", shape="narrow"
    ),
    "mixed_posteriors": macro("posteriors", MIXED, PROSPECTS, keep="id", top=2),
    "mixed_explanation": macro("explain", MIXED, PROSPECTS, keep="id"),
    "mixed_evaluation": macro(
        "evaluate", MIXED, PROSPECTS, by="region", positive_class="churn", threshold=0.4
    ),
    "mixed_drift": macro("drift", MIXED, PROSPECTS),
    # These macros repeat training or scoring many times over, so their models are smaller.
    "numeric": macro("fit", CUSTOMERS, "outcome", gaussian="tenure", binned="age", bins=4, time="joined"),
    "numeric_cross_validation": macro("cross_validate", ref("numeric"), CUSTOMERS, folds=3),
    "smoothed": macro(
        "fit",
        CUSTOMERS,
        "outcome",
        kernel="tenure",
        sample_weight="copies",
        group_by="tier",
        batch="loaded",
        half_life=2,
    ),
    "smoothed_predictions": macro("predict", ref("smoothed"), PROSPECTS, keep="id", probabilities=True),
    "smoothed_figures": FIGURES,
    "worded": macro("fit", CUSTOMERS, "outcome", categorical="plan", text="note"),
    "worded_tuned": macro("tune", ref("worded"), CUSTOMERS, folds=3),
    "worded_tuned_predictions": macro(
        "predict", ref("worded_tuned"), PROSPECTS, keep="id", probabilities=True
    ),
    "planned": macro("fit", CUSTOMERS, "outcome", categorical=["plan", "annual"]),
    "planned_impact": macro("feature_importance", ref("planned"), PROSPECTS),
    "planned_cutoffs": macro(
        "with_cutoffs", ref("planned"), CUSTOMERS, "churn", min_recall=0.5, max_error=0.6, coverage=0.8
    ),
    "planned_decisions": macro("predict", ref("planned_cutoffs"), PROSPECTS, keep="id"),
    "crossed_model": macro(
        "fit", CROSSED, "y", categorical="side", binned=["depth", "rent"], bins=8, sample_weight="w"
    ),
    "crossed_boosted": macro("boost", ref("crossed_model"), CROSSED, rounds=2, key="shop"),
    "banded_counts": macro(
        "fit", source("two_classes"), "y", categorical="plan", binned=["depth", "age"], bins=6
    ),
    "crossed_predictions": macro(
        "predict", ref("crossed_boosted"), CROSSED, keep="row_id", probabilities=True
    ),
    "banded": macro(
        "boost",
        ref("banded_counts"),
        source("two_classes"),
        rounds=2,
        max_features=2,
        max_bands=3,
        positive_class=True,
        increasing="age",
        key="row_id",
    ),
    "banded_edited": macro(
        "override", ref("banded"), True, [{"feature": "plan", "value": "pro", "points": 0.25}]
    ),
    "banded_points": macro("points_table", ref("banded_edited"), True),
    "split_by_time": FAR_AWAY
    + "select row_id, split from ("
    + macro("split", SIGNUPS, "y", time="seen", horizon="30 days")
    + ") as sides",
    "split_by_key": macro("split", CUSTOMERS, "outcome", key=["note", "seats", "joined"], share=0.3),
    "split_by_row": macro("split", source("repeats"), "y"),
    "split_counts": macro("split", source("counts"), "y", sample_weight="w"),
    "found_keys": FOUND_KEYS,
    "folds": (
        f"select id, {macro('fold', 'id')} as by_id,"
        f" {macro('fold', ['note', 'seats', 'annual', 'joined'], folds=1000, seed=7)} as by_several"
        f" from {{{{ {PROSPECTS} }}}}"
    ),
    # Segments with a NULL, weights, a boolean label, the other options, and CTEs as sources.
    "segmented": through_cte(
        CUSTOMERS,
        macro(
            "fit",
            "chosen",
            "churned",
            categorical=["plan", "seats"],
            gaussian="tenure",
            binned="age",
            bin_edges={"age": [25, 40.5]},
            group_by=["region", "tier"],
            sample_weight="copies",
            priors="uniform",
            unseen="smooth",
            variance="sample",
        ),
    ),
    "segmented_wide": through_cte(
        PROSPECTS,
        macro(
            "predict",
            SEGMENTED,
            "chosen",
            positive_class=True,
            threshold=0.3,
            prefix="nb_",
            shape="wide",
            reasons=2,
            top=2,
        ),
    ),
    "segmented_narrow": through_cte(PROSPECTS, macro("posteriors", SEGMENTED, "chosen", shape="narrow")),
    "segmented_confusion": macro("confusion_matrix", SEGMENTED, PROSPECTS),
    "segmented_report": macro("class_report", SEGMENTED, PROSPECTS),
    "segmented_thresholds": macro("threshold_curve", SEGMENTED, PROSPECTS, True),
    "segmented_calibration": macro("calibration_curve", SEGMENTED, PROSPECTS, bins=7, strategy="quantile"),
    "segmented_lift": macro("lift_table", SEGMENTED, PROSPECTS, True, groups=3),
    # Every way of reading text, with the labels 10, 2 and -1.
    "texts": macro("fit", source("old_messages"), "grade", text=TEXT_OPTIONS),
    "texts_posteriors": macro("posteriors", ref("texts"), source("new_messages"), keep="id"),
    # Dates, tags, missing cells and scripts without spaces, found by `auto` and scored far from UTC.
    "suggestions": macro("suggest_features", ref("hidden_signups"), "y"),
    "suggestions_by_values": f"select {COLUMN_NAME}, kind, reason, distinct_count, missing_share, warning"
    f" from ({macro('suggest_features', source('disguised'), 'y')}) as suggested",
    "automatic_edges": macro("fit", source("disguised"), "y", binned="reading", bins=4, bin_edges="auto"),
    "automatic": macro(
        "fit",
        SIGNUPS,
        "y",
        auto=True,
        exclude="codes",
        tags={"path": "|"},
        text={"review": {"unit": "auto"}},
        bins={"spend": 3},
    ),
    "automatic_predictions": FAR_AWAY
    + through_cte(SIGNUPS, macro("predict", ref("automatic"), "chosen", keep="row_id")),
    # Awkward names, labels and values, exact zeros and ties.
    "quoted": macro("fit", AWKWARD, "The Label", categorical="order", binned="Größe in %", alpha=0),
    "quoted_wide": macro("predict", ref("quoted"), AWKWARD, probabilities=True, shape="wide"),
    "quoted_narrow": macro(
        "predict",
        ref("quoted"),
        AWKWARD,
        costs={"it's": {"Zebra": 3}, "é": {"apple": 0.5}},
        shape="narrow",
        reasons=1,
        top=2,
    ),
    "quoted_explanation": macro("explain", ref("quoted"), AWKWARD, keep="id", top=2),
    # Known answers, one to a segment.
    "faults": macro("fit", source("fault_training"), "label", **faults.FEATURES, group_by="fault"),
    "faults_predictions": macro("predict", ref("faults"), source("fault_scoring"), probabilities=True),
    # 300 features and 77 classes.
    "large": macro(
        "fit",
        source("many_features"),
        "label",
        gaussian=[f"x{number}" for number in range(150)],
        categorical=[f"c{number}" for number in range(150)],
    ),
    "large_predictions": through_cte(
        source("many_features"),
        macro("predict", ref("large"), "chosen", keep="id", positive_class=5),
        where="id < 12",
    ),
}

# test_events.py holds these to the oracle.
EVENTS = {
    **{
        f"{name}_examples": macro("examples", ORDERS, events.KEY, "placed", **options)
        for name, options in events.example_options(TICKETS).items()
    },
    "loan_history": macro(
        "history",
        source("loans"),
        events.KEY,
        "asked",
        events.entries(ORDERS, TICKETS),
        [*events.WINDOWS.values()],
    ),
    "weekly_history": through_cte(
        ref("weekly_examples"),
        macro(
            "history",
            "chosen",
            events.KEY,
            "as_of",
            {"orders": {"source": ref("hidden_orders"), "time": "placed", "columns": []}},
            windows=1,
        ),
    ),
}

# test_monitor.py holds these to scikit-learn.
MONITORS = {
    name: macro(
        "monitor", source("stored_scores"), source("outcomes"), scored.KEY, "as_of", "left", True, **options
    )
    for name, options in scored.OPTIONS.items()
}

# `boost` stores points to seven decimals, so a difference in the last bit can move one by 1e-7.
BOOSTED = ("crossed_boosted", "crossed_predictions", "banded", "banded_edited", "banded_points")
BOOSTED_TOLERANCE = 1e-6

# Data tests on `worded`, each with the status that it must end in.
GENERIC_TESTS: dict[str, tuple[str, dict[str, Any], str]] = {
    "is_valid": ("valid_model", {}, "pass"),
    "is_accurate": ("min_metric", {"source": PROSPECTS, "metric": "accuracy", "value": 0.4}, "pass"),
    "is_flawless": ("max_metric", {"source": PROSPECTS, "metric": "log_loss", "value": 0.001}, "fail"),
    "is_recent": ("max_age", {"column_name": "cast('2020-01-01' as date)", "days": 2}, "fail"),
    "is_steady": ("max_drift", {"source": PROSPECTS, "value": 0.001}, "fail"),
}

# Mistakes that only the SQL can find, each with a word of its message.
MISTAKES = {
    "no_labels": (
        through_cte(CUSTOMERS, macro("fit", "chosen", "outcome", gaussian="age"), where="outcome is null"),
        "label",
    ),
    "null_weight": (macro("fit", CUSTOMERS, "outcome", gaussian="tenure", sample_weight="age"), "age"),
    "null_batch": (macro("fit", CUSTOMERS, "outcome", gaussian="tenure", batch="joined"), "joined"),
    "negative_count": (macro("fit", PROSPECTS, "outcome", poisson="visits"), "visits"),
    "too_many_dates": (macro("examples", ORDERS, "customer", "placed", 1, every="1 minute"), "every"),
    "id_as_label": (macro("fit", source("many_ids"), "id", categorical="plan"), "classes"),
}


def write_project(project: Project) -> None:
    """Load every table, and write every model and test."""
    for name, table in TABLES.items():
        project.load(name, table())
    project.model("hidden_signups", f"select * from {{{{ {SIGNUPS} }}}}", materialized="ephemeral")
    project.model("hidden_orders", f"select * from {{{{ {ORDERS} }}}}", materialized="ephemeral")
    for name, sql in (EVENTS | MONITORS).items():
        project.model(name, FAR_AWAY + sql)
    for name, sql in MODELS.items():
        project.model(name, sql)
    for name, (sql, _) in MISTAKES.items():
        project.model(name, sql)
    tests = [
        {f"sqlbayes.{test}": {"name": name, "arguments": arguments}}
        for name, (test, arguments, _) in GENERIC_TESTS.items()
    ]
    project.write_yaml("models/tests.yml", {"models": [{"name": "worded", "data_tests": tests}]})
