"""scikit-learn's own checks of an estimator. They train many models, so the method is the quickest."""

from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks
from sqlbayes import NaiveBayesClassifier

PLAIN = NaiveBayesClassifier(method="plain")


@parametrize_with_checks([PLAIN])
def test_check(estimator, check):
    check(estimator)


def test_column_names():
    check_dataframe_column_names_consistency("NaiveBayesClassifier", PLAIN)
