"""A model to train and rows to score, both in dbt and by the oracle."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from support import oracle
from support.project import Jinja, Project, Row, macro

TOLERANCE = 1e-9


class Case:
    """`options` are `fit`'s. The rows to score, by default the training rows, are in order of `row_id`."""

    def __init__(self, train: list[Row], score: list[Row] | None = None, label: str = "y", **options: Any):
        self.train, self.score, self.label, self.options = train, score or train, label, options

    @cached_property
    def oracle(self) -> Any:
        return oracle.fit(self.train, self.label, **self.options)

    def fit(self, project: Project, name: str) -> tuple[Jinja, Jinja]:
        """Add the model `<name>_model`. Returns it and the rows to score."""
        train, score = pa.Table.from_pylist(self.train), pa.Table.from_pylist(self.score)
        for position, column in enumerate(score.schema):
            if pa.types.is_null(column.type):
                typed = score[column.name].cast(train[column.name].type)
                score = score.set_column(position, column.name, typed)
        source = project.load(f"{name}_train", train)
        model = project.model(f"{name}_model", macro("fit", source, self.label, **self.options))
        return model, project.load(f"{name}_rows", score)

    def predict(self, project: Project, name: str, **options: Any) -> tuple[Jinja, Jinja]:
        """As `fit`, and add the predictions, with every class's probability, as `<name>`."""
        model, rows = self.fit(project, name)
        project.model(name, macro("predict", model, rows, keep="row_id", probabilities=True, **options))
        return model, rows

    def check(self, predictions: list[Row]) -> None:
        assert_predictions(predictions, self.oracle, self.score)


def assert_close(actual: Any, expected: Any) -> None:
    """Within 1e-9, or that share of a larger number. NULL stands for an expected None or infinity."""
    actual, expected = np.array(actual, dtype=object), np.array(expected, dtype=float)
    assert actual.shape == expected.shape
    null = np.equal(actual, None)
    np.testing.assert_array_equal(null, ~np.isfinite(expected), err_msg="NULLs differ")
    scale = np.maximum(1, np.abs(expected[~null]))
    np.testing.assert_allclose(
        actual[~null].astype(float) / scale, expected[~null] / scale, rtol=0, atol=TOLERANCE
    )


def column(rows: list[Row], name: str) -> list[Any]:
    return [row[name] for row in rows]


def in_order(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: row["row_id"])


def probabilities(predictions: list[Row]) -> list[list[float]]:
    """The `p_<class>` columns, which stand in the order of the classes."""
    return [[value for name, value in row.items() if name.startswith("p_")] for row in in_order(predictions)]


def assert_predictions(predictions: list[Row], model: Any, rows: list[Row]) -> None:
    """The result of `predict(probabilities=true)` is the oracle's."""
    predictions, expected = in_order(predictions), model.probabilities(rows)
    assert column(predictions, "row_id") == column(rows, "row_id")
    assert_close(probabilities(predictions), expected)
    assert column(predictions, "predicted_class") == model.predict(rows)
    assert_close(column(predictions, "probability"), expected.max(axis=1))
    assert column(predictions, "unseen_features") == model.unseen(rows).tolist()


def by_class(posteriors: list[Row], name: str, classes: list[Any], absent: Any = None) -> list[list[Any]]:
    """One column of `posteriors`, with a row per source row and a column per class."""
    cells = {(row["row_id"], row["class_label"]): row[name] for row in posteriors}
    assert len(cells) == len(posteriors), "a row and class appear twice"
    row_ids = sorted(set(column(posteriors, "row_id")))
    return [[cells.get((row_id, label), absent) for label in classes] for row_id in row_ids]


def assert_posteriors(posteriors: list[Row], model: Any, rows: list[Row]) -> None:
    """The result of `posteriors` is the oracle's. A segment may leave out a class that it never saw."""
    assert_close(by_class(posteriors, "probability", model.classes, absent=0), model.probabilities(rows))
    assert_close(by_class(posteriors, "log_score", model.classes), model.log_scores(rows))
    first = in_order([row for row in posteriors if row["class_rank"] == 1])
    assert column(first, "class_label") == model.predict(rows)


def assert_explained(explanation: list[Row], model: Any, rows: list[Row]) -> None:
    """Each feature's rows in `explain` add up to the oracle's term, and all of them to the log ratio."""
    scores, predicted = model.log_scores(rows), model.predict(rows)
    assert set(column(explanation, "row_id")) == set(column(rows, "row_id"))
    for row, own_scores, winner in zip(rows, scores, predicted, strict=True):
        parts = [part for part in explanation if part["row_id"] == row["row_id"]]
        ((first, second),) = {(part["predicted_class"], part["versus_class"]) for part in parts}
        assert first == winner != second
        ours, theirs = own_scores[model.classes.index(first)], own_scores[model.classes.index(second)]
        assert_close([theirs, sum(column(parts, "contribution"))], [np.sort(own_scores)[-2], ours - theirs])

        segment = model.of(row) if isinstance(model, oracle.Segments) else model
        pair = [segment.classes.index(first), segment.classes.index(second)]
        for name, terms in segment.points([row]).items():
            found = sum(part["contribution"] for part in parts if part["feature"] == name)
            assert_close(found, np.subtract(*terms[0, pair]))
