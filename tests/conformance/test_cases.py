from __future__ import annotations

import pytest
from support.project import Run

from . import cases
from .compare import TOLERANCE, assert_same_rows, normalised
from .faults import FAULTS


@pytest.mark.not_duckdb
@pytest.mark.parametrize("case", cases.MODELS)
def test_equals_duckdb(built: Run, reference: Run, case: str) -> None:
    tolerance = cases.BOOSTED_TOLERANCE if case in cases.BOOSTED else TOLERANCE
    assert_same_rows(built.rows(case), reference.rows(case), tolerance)


@pytest.mark.parametrize("case", ["faults_predictions"])
def test_known_answers(built: Run, case: str) -> None:
    rows = normalised(built.rows(case))
    assert [row["fault"] for row in rows] == sorted([*FAULTS, *FAULTS])
    for row in rows:
        fault = FAULTS[row["fault"]]
        assert (row["p_a"], row["p_b"]) == pytest.approx((fault.p_a, 1 - fault.p_a), abs=TOLERANCE), row[
            "fault"
        ]
        assert row["predicted_class"] == ("a" if fault.p_a >= 0.5 else "b"), row["fault"]
        assert row["unseen_features"] == fault.unseen_features, row["fault"]


@pytest.mark.parametrize("case", ["quoted_wide"])
def test_a_tie_goes_to_the_first_class_in_byte_order(built: Run, case: str) -> None:
    (without_evidence,) = (row for row in normalised(built.rows(case)) if row["id"] == 99)
    assert without_evidence["predicted_class"] == "${env:HOME}"


@pytest.mark.parametrize("case", cases.MISTAKES)
def test_a_mistake_in_the_data_is_named(built: Run, case: str) -> None:
    _, word = cases.MISTAKES[case]
    _, prefix, message = built.error(case).partition("sqlbayes:")
    assert prefix, built.error(case)
    assert word in message.splitlines()[0]


@pytest.mark.parametrize("case", cases.GENERIC_TESTS)
def test_generic_test(tested: Run, case: str) -> None:
    *_, status = cases.GENERIC_TESTS[case]
    assert tested[case].status == status, tested[case].message
