"""What every version of dbt builds: the conformance cases, and what they leave out."""

from __future__ import annotations

from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
from conformance import cases, tables
from support.project import Project, macro, ref

VISITORS, ARRIVALS = cases.source("visitors"), cases.source("arrivals")

# dbt 1 and dbt 2 write different JSON for these names and numbers, and dbt 2 misreads the last digit of some.
SETTINGS = {
    **cases.EVERY_LIKELIHOOD,
    "categorical": ["plan", "Größe 😀", "annual", "joined"],
    "text": {"note": {"stop_words": ["très"]}},
    "bins": 4,
    "bin_edges": {"age": [1.2345678901234567e-7, 0.9999999999999999, 40.5, 1e100]},
    "group_by": "tier",
}
PRIORS = {"stay": 4 / 7, "churn": 2 / 7, "Pause": 1 / 7}

TRAINED = {
    "daily": (
        "{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='batch') }}\n"
        + macro("fit", ARRIVALS, "outcome", **SETTINGS, batch="loaded")
    ),
    "every_kind": macro("fit", VISITORS, "outcome", **SETTINGS, priors=PRIORS),
    "every_kind_tuned": macro("tune", ref("every_kind"), VISITORS, folds=3),
    # dbt 2 cannot sort decimals or dates in Jinja, and the classes must have the same order.
    "by_price": macro("fit", ref("ephemeral_visitors"), "price", categorical="plan"),
    "by_day": macro("fit", VISITORS, "day", categorical="plan"),
}
READERS = {
    "daily_posteriors": macro("posteriors", ref("daily"), VISITORS, keep="id"),
    "tuned_predictions": macro("predict", ref("every_kind_tuned"), VISITORS, probabilities=True, prefix="é_"),
    "tuned_rates": macro("poisson_rates", ref("every_kind_tuned")),
    "tuned_importance": macro("feature_importance", ref("every_kind_tuned")),
    "price_predictions": macro("predict", ref("by_price"), VISITORS, keep="id", probabilities=True),
    "day_predictions": macro("predict", ref("by_day"), VISITORS, keep="id", probabilities=True),
}
RETRAINED = {"retuned": macro("tune", ref("numeric"), cases.CUSTOMERS, folds=3)}

# The model of 300 features would take as long as all the others.
BUILT = [name for name in cases.MODELS if not name.startswith("large")] + [*TRAINED, *READERS]
CONTINUED = ["daily", *READERS, *RETRAINED]


def visitors() -> pa.Table:
    table = tables.customers().rename_columns({"seats": "Größe 😀"})
    grades = table["grade"].fill_null(2).to_pylist()
    table = table.append_column("price", pa.array([Decimal(grade) / 4 + 8 for grade in grades]))
    return table.append_column("day", pa.array([date(2024, abs(grade), 1) for grade in grades]))


def load_arrivals(project: Project, day: date) -> None:
    project.load("arrivals", visitors().filter(pc.field("loaded") == day))


def write_project(project: Project) -> None:
    cases.write_project(project)
    project.load("visitors", visitors())
    load_arrivals(project, tables.MONDAY)
    project.model("ephemeral_visitors", f"select * from {{{{ {VISITORS} }}}}", materialized="ephemeral")
    for name, sql in (TRAINED | READERS | RETRAINED).items():
        project.model(name, sql)
