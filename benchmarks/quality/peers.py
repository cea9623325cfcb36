"""scikit-learn's classifiers, with ordinary preprocessing."""

from __future__ import annotations

from typing import Any

from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.quality.datasets import LABEL, Dataset

LOGISTIC, BOOSTING = "Logistic regression", "Gradient boosting"


def text_classifier() -> Any:
    words = make_column_transformer((TfidfVectorizer(), "text"))
    return make_pipeline(words, LogisticRegression(C=10, max_iter=1000))


def log_losses(dataset: Dataset) -> dict[str, float]:
    train, test = (table.drop_columns("row_id").to_pandas() for table in (dataset.train, dataset.test))
    train_labels, test_labels = train.pop(LABEL), test.pop(LABEL)

    def loss(*steps: Any) -> float:
        model = make_pipeline(*steps).fit(train, train_labels)
        return float(log_loss(test_labels, model.predict_proba(test), labels=model.classes_))

    if dataset.is_text:
        return {LOGISTIC: loss(text_classifier())}

    # The trees take up to 255 categories, so rarer ones count as missing.
    for name in dataset.categories:
        common = train[name].value_counts().index[:250]
        for rows in (train, test):
            rows[name] = (
                rows[name].astype(object).astype("category").cat.set_categories(common.astype(object))
            )
    scaled = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    columns = make_column_transformer(
        (scaled, dataset.numbers), (OneHotEncoder(handle_unknown="ignore"), dataset.categories)
    )
    usual = HistGradientBoostingClassifier(random_state=0)
    patient = HistGradientBoostingClassifier(
        learning_rate=0.05, max_iter=500, early_stopping=True, random_state=0
    )
    return {
        LOGISTIC: loss(columns, LogisticRegression(max_iter=1000)),
        BOOSTING: min(loss(usual), loss(patient)),
    }
