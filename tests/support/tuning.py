"""Reading a tuned model into the oracle, and the regression that it is measured against."""

from __future__ import annotations

from operator import itemgetter
from typing import Any

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from support import oracle
from support.cases import Case
from support.project import Row


def tuned_values(table: list[Row], kind: str) -> dict[Any, float]:
    """The `weight` of each feature, or the `offset` of each feature and class."""
    key = itemgetter("feature", "class_label") if kind == "offset" else itemgetter("feature")
    return {key(row): row["value"] for row in table if row["kind"] == kind}


def tuned_oracle(case: Case, table: list[Row]) -> Any:
    """The case's oracle, with the weights, offsets and text alpha of a tuned model table."""
    options = dict(case.options)
    for alpha in tuned_values(table, "alpha").values():
        options["text_options"] = options.get("text_options", {}) | {"alpha": alpha}
    model = oracle.fit(case.train, case.label, **options)
    for part in [model.pooled, *model.models.values()] if isinstance(model, oracle.Segments) else [model]:
        part.weights, part.offsets = tuned_values(table, "weight"), tuned_values(table, "offset")
    return model


def regression_log_loss(case: Case) -> float:
    """Held-out log loss of a logistic regression on the case's binned and categorical columns."""
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), case.options["binned"]),
        (OneHotEncoder(handle_unknown="ignore"), case.options.get("categorical", [])),
    )
    train, test = pd.DataFrame(case.train), pd.DataFrame(case.score)
    model = make_pipeline(columns, LogisticRegression(max_iter=1000)).fit(train, train[case.label])
    return log_loss(test[case.label], model.predict_proba(test))
