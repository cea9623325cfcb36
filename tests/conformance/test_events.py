"""`examples` and `history` give the oracle's rows on every engine, far from UTC."""

import pytest
from support import events
from support.oracle import events as oracle

ORDERS, TICKETS, LOANS = (table().to_pylist() for table in (events.orders, events.tickets, events.loans))


@pytest.mark.parametrize("case", ["weekly_examples", "monthly_examples", "hourly_examples"])
def test_examples(built, case):
    options = events.example_options(TICKETS)[case.removesuffix("_examples")]
    expected = oracle.examples(ORDERS, events.KEY, "placed", **options)
    events.assert_equal_rows(built.rows(case), expected, [*events.KEY, "as_of"])


@pytest.mark.parametrize("case", ["loan_history"])
def test_history(built, case):
    expected = events.expected_history(LOANS, "asked", ORDERS, TICKETS)
    rows = built.rows(case)
    assert {name.lower() for name in rows[0]} == set(expected[0])
    for row in expected:
        del row["asked"]
    events.assert_equal_rows(rows, expected, ["loan"])


@pytest.mark.parametrize("case", ["weekly_history"])
def test_history_reads_a_date_as_its_midnight(built, case):
    rows = oracle.examples(ORDERS, events.KEY, "placed", **events.example_options(TICKETS)["weekly"])
    orders = oracle.by_key(ORDERS, events.KEY, "placed")
    columns = oracle.history(rows, events.KEY, "as_of", "orders", orders, windows={"1d": 1})
    expected = [row | own for row, own in zip(rows, columns, strict=True)]
    events.assert_equal_rows(built.rows(case), expected, [*events.KEY, "as_of"])
