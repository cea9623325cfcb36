"""`NaiveBayesClassifier` among scikit-learn's tools. `make test-sklearn` runs scikit-learn's own checks."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sqlbayes import NaiveBayesClassifier, SqlbayesWarning

from .helpers import ODD_NAME, customers

FRAME = pd.DataFrame(customers())[[ODD_NAME, "spend", "visits", "ticket", "churned"]]
CHURNED = FRAME.pop("churned")

CHANCE = np.random.default_rng(0)
CLASSES = CHANCE.choice([10, 9, -1], 120)
NUMBERS = CHANCE.normal(size=(120, 2)) + np.c_[CLASSES == 9, CLASSES == 10] * 2


def gaussian(**parameters):
    return NaiveBayesClassifier(method="plain", gaussian=[0, 1], holds_out=False, **parameters)


@pytest.fixture(scope="module")
def fitted():
    return NaiveBayesClassifier(text="ticket").fit(FRAME, CHURNED)


def test_it_takes_text_categories_and_missing_cells_as_they_are(fitted):
    assert fitted.kinds_ == {ODD_NAME: "categorical", "spend": "binned", "visits": "binned", "ticket": "text"}
    assert list(fitted.feature_names_in_) == list(FRAME)
    fresh = pd.DataFrame(customers(seed=1))
    assert fitted.score(fresh[list(FRAME)], fresh["churned"]) > 0.8


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        pa.Table.from_pandas,
        lambda frame: frame.astype({ODD_NAME: "category"}).set_axis([7] * len(frame)),
        pd.DataFrame.convert_dtypes,
    ],
)
def test_every_sort_of_frame_scores_alike(fitted, convert):
    assert fitted.predict_proba(convert(FRAME)) == pytest.approx(fitted.predict_proba(FRAME), abs=1e-12)


def test_a_row_of_missing_cells_keeps_its_place(fitted):
    rows = FRAME.reindex([0, -1, 1, -2])
    probabilities = fitted.predict_proba(rows)
    assert probabilities[::2] == pytest.approx(fitted.predict_proba(FRAME[:2]), abs=1e-12)
    assert probabilities.sum(axis=1) == pytest.approx(1)


def test_it_pickles_and_clones(fitted):
    copy = pickle.loads(pickle.dumps(fitted))
    assert np.exp(copy.predict_log_proba(FRAME)) == pytest.approx(fitted.predict_proba(FRAME), abs=1e-12)
    assert clone(fitted).get_params() == fitted.get_params()
    assert not hasattr(clone(fitted), "classes_")


def test_weights_priors_and_labels_are_as_in_scikit_learn():
    weights = np.arange(120) % 3 + 1
    ours = gaussian(priors={10: 0.5, 9: 0.3, -1: 0.2}).fit(NUMBERS, CLASSES, weights)
    theirs = GaussianNB(priors=[0.2, 0.3, 0.5]).fit(NUMBERS, CLASSES, weights)
    assert ours.predict_proba(NUMBERS) == pytest.approx(theirs.predict_proba(NUMBERS), abs=1e-8)
    assert list(ours.predict(NUMBERS)) == list(theirs.predict(NUMBERS))


@pytest.mark.filterwarnings("ignore:.x0. alone all but gives the label away")
def test_a_tie_goes_to_the_first_class():
    labels = np.tile(np.arange(12), 6)
    tied = NaiveBayesClassifier(method="plain", categorical=0, holds_out=False)
    # Classes 2 and 10 share a value, and 10 would come first as text.
    tied.fit(np.where(labels == 10, 2, labels).reshape(-1, 1), labels)
    assert list(tied.predict([[2], [11]])) == [2, 11]


def test_classes_that_differ_in_case_are_reported_without_held_out_rows():
    with pytest.warns(SqlbayesWarning, match="differ only in case"):
        gaussian().fit(NUMBERS, np.where(CLASSES == 9, "yes", "Yes"))


def test_in_a_pipeline_and_cross_validation():
    ours, theirs = (
        cross_val_score(make_pipeline(StandardScaler(), each), NUMBERS, CLASSES, cv=2, scoring="neg_log_loss")
        for each in (gaussian(), GaussianNB())
    )
    assert ours == pytest.approx(theirs, abs=1e-8)


def test_in_a_grid_search():
    search = GridSearchCV(
        gaussian(), {"var_smoothing": [100, 1e-9]}, cv=2, scoring="neg_log_loss", refit=False
    )
    assert search.fit(NUMBERS, CLASSES).best_params_ == {"var_smoothing": 1e-9}


def test_calibrated():
    ours, theirs = (
        CalibratedClassifierCV(each, cv=2).fit(NUMBERS, CLASSES).predict_proba(NUMBERS)
        for each in (gaussian(), GaussianNB())
    )
    assert ours == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"method": "best"}, "no method 'best'"),
        ({"binned": [2]}, "none at position 2"),
        ({"binned": 0, "gaussian": "x0"}, "both `binned` and `gaussian`"),
        ({"exclude": [0, 1]}, "`categorical`, `binned` or `text`"),
        ({"priors": {10: 1}}, "`priors` must have a share for each"),
    ],
)
def test_a_mistake_names_the_argument(parameters, words):
    with pytest.raises(ValueError, match=words) as caught:
        NaiveBayesClassifier(**parameters).fit(NUMBERS, CLASSES)
    assert "--" not in str(caught.value)
