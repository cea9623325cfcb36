"""optbinning's scorecard of 12 features and 6 bins. This runs in an environment of its own.

Each argument is a folder with train.parquet and test.parquet. It prints {folder's name: test log loss}.
"""

import json
import sys
from pathlib import Path

import pandas as pd
from optbinning import BinningProcess, Scorecard
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss


def test_loss(folder: Path) -> float:
    train, test = (pd.read_parquet(folder / f"{part}.parquet") for part in ("train", "test"))
    positive = train["label"].min()
    train_labels, test_labels = ((rows.pop("label") == positive).astype(int) for rows in (train, test))
    categories = [name for name in train if not pd.api.types.is_numeric_dtype(train[name])]
    for rows in (train, test):
        rows[categories] = rows[categories].astype(object).fillna(float("nan"))
    binning = BinningProcess(
        list(train),
        categorical_variables=categories,
        max_n_bins=6,
        selection_criteria={"iv": {"strategy": "highest", "top": 12}},
    )
    scorecard = Scorecard(binning, LogisticRegression(max_iter=1000))
    scorecard.fit(train, train_labels, metric_missing="empirical")
    return float(log_loss(test_labels, scorecard.predict_proba(test)[:, 1]))


if __name__ == "__main__":
    print(json.dumps({folder.name: test_loss(folder) for folder in map(Path, sys.argv[1:])}))
