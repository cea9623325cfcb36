"""The scikit-learn interface."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .classifier import AS_FOUND, NaiveBayes
from .errors import SqlbayesError, option, warn
from .operations import arguments, boosting, methods, training
from .running import job, runner

LABEL, WEIGHT, GROUP = "sqlbayes_class", "sqlbayes_weight", "sqlbayes_group"


@dataclass(kw_only=True, eq=False, repr=False)
class NaiveBayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`NaiveBayes` as an estimator. The parameters are `method`, `holds_out` and the options of `fit`.

    Columns are given by name or by position, and those of an array are called x0, x1 and so on. A fitted
    estimator holds its DuckDB file in `database_`, the kind of each column in `kinds_`, and in `key_` the
    column that it took as the key, if any.
    """

    method: str | None = None
    categorical: Any = None
    binned: Any = None
    gaussian: Any = None
    kernel: Any = None
    counts: Any = None
    poisson: Any = None
    text: Any = None
    dates: Any = None
    tags: Any = None
    exclude: Any = None
    group_by: Any = None
    batch: str | int | None = None
    half_life: float | None = None
    missing: Any = None
    bins: Any = None
    bin_edges: Any = None
    text_options: Any = None
    alpha: float | None = None
    priors: Any = None
    unseen: str | None = None
    variance: str | None = None
    var_smoothing: float | None = None
    pairs: int | None = None
    max_features: int | None = None
    max_bands: int | None = None
    positive_class: Any = None
    increasing: Any = None
    decreasing: Any = None
    holds_out: bool = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Rows that share a value of `groups`, such as a customer's, stay together in validation."""
        frame = self._frame(X, is_training=True)
        y = column_or_1d(y, warn=True)
        check_consistent_length(frame, y, sample_weight, groups)
        if pd.isna(y).any():
            raise ValueError("y contains NaN or another missing value. Leave those rows out.")
        check_classification_targets(y)
        # The model sees each class as its position, so that labels of any type come back as they were.
        classes, frame[LABEL] = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("y has one class, and training needs two or more.")
        if sample_weight is not None:
            frame[WEIGHT] = column_or_1d(
                check_array(sample_weight, ensure_2d=False, input_name="sample_weight")
            )
            if not frame[WEIGHT].any():
                raise ValueError("Every sample_weight is zero.")
        if groups is not None:
            codes, _ = pd.factorize(column_or_1d(np.asarray(groups, dtype=object)))
            if (codes < 0).any():
                raise ValueError("groups contains NaN or another missing value. Give every row a group.")
            frame[GROUP] = codes

        with _database() as path:
            method, given = methods.named(self.method, None), self._arguments(list(frame), classes.tolist())
            limits = boosting.take(given, method)
            with job.start("model", path, None, runner.find_dbt(None), _warn, lambda step: None) as work:
                summary = training.train(
                    work,
                    frame,
                    LABEL,
                    arguments.checked(given),
                    method,
                    AS_FOUND,
                    boosting=limits,
                    holds_out=self.holds_out,
                    class_names=classes.tolist(),
                )
            self.database_ = path.read_bytes()
        self.classes_ = classes
        self.kinds_ = {
            each["name"]: each["kind"] for each in summary["columns"] if each["name"] not in (WEIGHT, GROUP)
        }
        self.key_ = next((name for name in summary["key"] if name != GROUP), None)
        for warning in summary["warnings"]:
            _warn(warning)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        scored = self._scored(X)
        # A class whose rows all weigh nothing is not in the model.
        columns = [f"p_{position}" for position in range(len(self.classes_))]
        return np.array(scored.reindex(columns=columns, fill_value=0), dtype=np.float64)

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def predict(self, X: Any) -> NDArray[Any]:
        positions = self._scored(X)["predicted_class"].to_numpy(dtype=np.intp)
        return np.asarray(self.classes_[positions])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _scored(self, X: Any) -> pd.DataFrame:
        """The result of the macro `predict`, in which a class is its position in `classes_`."""
        check_is_fitted(self, "database_")
        frame = self._frame(X, is_training=False)
        with _database() as path:
            path.write_bytes(self.database_)
            return NaiveBayes(path).predict(frame, probabilities=True, keep=[])

    def _frame(self, X: Any, *, is_training: bool) -> pd.DataFrame:
        """A pandas frame of our own, with the columns of training."""
        if not isinstance(X, pd.DataFrame) and hasattr(X, "__arrow_c_stream__") and hasattr(X, "columns"):
            X = X.to_pandas(date_as_object=True)
        elif not isinstance(X, pd.DataFrame):
            # NumPy would turn a list's numbers and None into text if it holds any.
            cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
            cells = check_array(cells, dtype=None, ensure_all_finite=False, estimator=self)
            X = pd.DataFrame(cells).infer_objects()
        if not is_training and self.max_features and set(X) < set(getattr(self, "feature_names_in_", ())):
            # The model reads only the columns that it chose, and says so itself if one of those is missing.
            return X.reset_index(drop=True)
        validate_data(self, X, reset=is_training, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{position}" for position in range(X.shape[1])])
        return X.set_axis(list(names), axis="columns").reset_index(drop=True)

    def _arguments(self, columns: list[str], classes: list[Any]) -> dict[str, Any]:
        """Those of `fit` and `boost`, with names for the positions of columns, and positions for classes."""

        def named(value: Any) -> Any:
            if isinstance(value, Mapping):
                return {named(column): own for column, own in value.items()}
            if isinstance(value, int | np.integer):
                if not -self.n_features_in_ <= value < self.n_features_in_:
                    raise ValueError(f"X has {self.n_features_in_} columns, and none at position {value}.")
                return columns[: self.n_features_in_][value]
            return value if value is None or isinstance(value, str) else list(map(named, value))

        given = self.get_params() | {"sample_weight": WEIGHT if WEIGHT in columns else None}
        given["key"] = GROUP if GROUP in columns else None
        del given["method"], given["holds_out"]
        for name, value in given.items():
            by_column = name in ("bins", "bin_edges") and isinstance(value, Mapping)
            is_role = name in arguments.ARGUMENTS and arguments.ARGUMENTS[name].reading
            if is_role or by_column or name in ("missing", *boosting.ORDERS):
                given[name] = named(value)
        if self.positive_class is not None:
            if self.positive_class not in classes:
                raise ValueError(f"`positive_class` must be one of {classes}, not {self.positive_class!r}.")
            given["positive_class"] = str(classes.index(self.positive_class))
        if isinstance(self.priors, Mapping):
            if set(self.priors) != set(classes):
                raise ValueError(
                    f"`priors` must have a share for each of the classes {classes}, and no other."
                )
            given["priors"] = {str(classes.index(label)): share for label, share in self.priors.items()}
        return dict(given)


def _warn(message: str) -> None:
    """The estimator has `exclude` and `groups`, where the class has `ignore` and `key`."""
    warn(message.replace(option("ignore"), option("exclude")).replace(option("key"), option("groups")))


@contextmanager
def _database() -> Iterator[Path]:
    """A path for the model's file. Bad input raises ValueError, as scikit-learn expects."""
    try:
        with tempfile.TemporaryDirectory(prefix="sqlbayes-") as folder:
            yield Path(folder) / "model.duckdb"
    except SqlbayesError as error:
        raise ValueError(str(error)) from error
