"""`monitor` gives scikit-learn's figures on every engine, and none where there is nothing to measure."""

import pytest
from support import scored

from .compare import TOLERANCE, normalised


def in_order(rows):
    return sorted(rows, key=lambda row: (row.get("shop", ""), row["period"], row["model_version"]))


@pytest.mark.parametrize("case", scored.OPTIONS)
def test_monitor(built, case):
    rows, expected = in_order(normalised(built.rows(case))), in_order(scored.expected(**scored.OPTIONS[case]))
    assert [list(row) for row in rows] == [list(row) for row in expected]
    assert [row.pop("period") for row in rows] == [row.pop("period") for row in expected]
    assert rows == [pytest.approx(row, abs=TOLERANCE) for row in expected]
    assert any(row["roc_auc"] for row in rows)
    assert any(row["log_loss"] is None for row in rows)
