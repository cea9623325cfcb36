"""Naive Bayes that trains and scores in SQL. The mathematics is in the dbt macros that this package runs."""

from typing import TYPE_CHECKING, Any

from .classifier import NaiveBayes
from .errors import SqlbayesError, SqlbayesWarning, UsageError
from .reading.options import FileOptions

if TYPE_CHECKING:
    from .estimator import NaiveBayesClassifier as NaiveBayesClassifier

__all__ = ["FileOptions", "NaiveBayes", "SqlbayesError", "SqlbayesWarning", "UsageError"]


def __getattr__(name: str) -> Any:
    """The estimator needs an extra, and scikit-learn is slow to import."""
    if name != "NaiveBayesClassifier":
        raise AttributeError(f"module 'sqlbayes' has no attribute {name!r}")
    try:
        from .estimator import NaiveBayesClassifier
    except ImportError as error:
        raise ImportError(f"{error}. Install the extra: pip install 'sqlbayes[sklearn]'") from error
    return NaiveBayesClassifier
