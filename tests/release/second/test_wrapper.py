"""A database and an estimator of the second release return what they did, and read cells as they did."""

import os

import pytest
from sklearn.base import clone

from ..stored import assert_same, close_to, recorded
from .wrapper_calls import ESTIMATORS, OUTCOMES, TABLES, estimates, estimator, prepare, train


@pytest.fixture
def folder(tmp_path):
    prepare(tmp_path)
    return tmp_path


def expected(name):
    return recorded("second/wrapper")[name]


@pytest.mark.parametrize("call", TABLES)
def test_same_rows(folder, call):
    assert_same(call(folder), expected(call.__name__), ordered=True)


@pytest.mark.parametrize("call", OUTCOMES)
def test_same_outcome(folder, call):
    """A later version may add keys."""
    outcome = call(folder)
    for key, value in expected(call.__name__).items():
        assert outcome[key] == close_to(value), key


def test_train_replaces_the_model_and_loses_no_key(folder):
    assert set(train(folder)) >= set(expected("train"))


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_pickled_estimator_predicts_the_same(name, monkeypatch):
    monkeypatch.setenv("SQLBAYES_DBT", os.environ["QUICK_DBT"])
    fitted, before = estimator(name), expected(f"estimator_{name}")
    assert_same(estimates(fitted), before, ordered=True)
    assert fitted.kinds_ == before["kinds"]
    assert clone(fitted).get_params().items() >= before["parameters"].items()
