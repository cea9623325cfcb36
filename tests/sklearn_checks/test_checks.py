"""scikit-learn's own checks of an estimator, with the default method and with the quickest."""

import pytest
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks
from sqlbayes import NaiveBayesClassifier

ESTIMATORS = [NaiveBayesClassifier(), NaiveBayesClassifier(method="plain")]


@parametrize_with_checks(ESTIMATORS)
def test_check(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_column_names(estimator):
    check_dataframe_column_names_consistency("NaiveBayesClassifier", estimator)
