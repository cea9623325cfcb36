"""`examples` and `history` never see the future, and refuse calendars that would mislead."""

import random
from datetime import date, datetime, timedelta

import pyarrow as pa
import pytest
from support import events
from support.oracle import events as oracle
from support.project import macro

CUTS = [datetime(2024, 1, 29), datetime(2024, 2, 10, 6), datetime(2024, 3, 4)]
WINDOWS = list(events.WINDOWS.values())
ORDERS = events.orders(seed=5, count=300)
DAYS = [date(2024, 1, 1) + timedelta(days=day) for day in range(40)]
WEEKLY = {"horizon": 10, "every": 7, "active": 21}
ARRIVAL = datetime(2024, 2, 15)

# The days of one key's events, the options, and the words of the refusal, or None if there is none.
CALENDARS = {
    "late": ([*DAYS, date(2052, 5, 1)], {}, ["2052-05-01", "until"]),
    "early": ([date(1900, 1, 1), *DAYS], {}, ["1900-01-01", "start"]),
    "epoch": ([date(1970, 1, 1), *DAYS[:2]], {"active": 7}, ["1970-01-01", "start"]),
    "three_years_early": ([date(2020, 12, 1), *DAYS], {}, ["2020-12-01", "start"]),
    "next_quarter": ([date.today(), date.today() + timedelta(days=60)], {}, ["until"]),
    "one_end_given": ([date(1900, 1, 1), *DAYS, date(9999, 12, 31)], {"start": "2024-01-08"}, ["9999-12-31"]),
    "start_too_late": (DAYS, {"start": "2024-06-01"}, ["start", "2024-02-09"]),
    "past_the_limit": (DAYS[:2], {"every": "1 second", "until": "2024-01-01 02:46:41"}, ["10001", "every"]),
    "at_the_limit": (DAYS[:2], {"every": "1 second", "until": "2024-01-01 02:46:40"}, None),
    "both_ends_given": (
        [date(1900, 1, 1), *DAYS, date(2052, 5, 1)],
        {"start": "2024-01-08", "until": "2024-02-10"},
        None,
    ),
    "yearly": ([date(year, 10, 1) for year in range(1995, 2020)], {"every": "month", "active": 45}, None),
    "a_long_pause": ([*DAYS, *(day.replace(year=2019) for day in DAYS)], {}, None),
    "before_1970": ([day.replace(year=1960) for day in DAYS], {"start": "1960-01-10 12:00"}, None),
}
TYPED_KEYS = ["uuid", "date", "double", "decimal(9, 2)", "blob", "boolean", "enum('1', '2')"]


def with_another_future(cut, seed):
    """The orders from `cut` on are removed, changed, moved or added to."""
    rng, rows = random.Random(seed), []
    for row in ORDERS.to_pylist():
        if row["placed"] is None or row["placed"] < cut:
            rows.append(row)
        else:
            times = [cut, row["placed"], cut + timedelta(hours=rng.randrange(30))]
            rows += [events.order(rng, placed) for placed in rng.sample(times, rng.randrange(4))]
    rng.shuffle(rows)
    return pa.Table.from_pylist(rows, events.ORDERS)


def history(rows, source, time="as_of", key=events.KEY, **entry):
    return macro(
        "history", rows, key, time, {"orders": {"source": source, "time": "placed"} | entry}, WINDOWS
    )


@pytest.fixture(scope="module")
def run(project):
    orders = project.load("orders", ORDERS)
    examples = project.model("examples", macro("examples", orders, events.KEY, "placed", **WEEKLY))
    project.model("features", history(examples, orders))

    for number, cut in enumerate(CUTS):
        asked = [
            row | {"asked": cut - row["loan"] % 3 * timedelta(hours=6)} for row in events.loans().to_pylist()
        ]
        rows = project.load(f"asked_{number}", asked)
        changed = project.load(f"changed_{number}", with_another_future(cut, number))
        project.model(f"as_it_was_{number}", history(rows, orders, "asked", values={"channel": "web"}))
        project.model(f"as_changed_{number}", history(rows, changed, "asked", values={"channel": "web"}))

    arrived = f"select * from {{{{ {orders} }}}} where placed < '{ARRIVAL}'"
    earlier = project.model("arrived", arrived, materialized="ephemeral")
    examples = project.model(
        "earlier_examples",
        macro("examples", earlier, events.KEY, "placed", **WEEKLY),
        materialized="ephemeral",
    )
    features = project.model("hidden_features", history(examples, earlier), materialized="ephemeral")
    project.model("earlier_features", macro("split", features, "happened", time="as_of"))

    for name, (days, options, _) in CALENDARS.items():
        source = project.load(f"days_{name}", {"id": [1] * len(days), "day": days})
        project.model(name, macro("examples", source, "id", "day", **{"horizon": 7} | options))

    typed = [f"cast('1' as {type}) as key_{place}" for place, type in enumerate(TYPED_KEYS[2:], start=2)]
    source = project.model(
        "typed",
        f"select cast(md5('1') as uuid) as key_0, date '2020-01-01' as key_1, {', '.join(typed)},"
        " date '2024-01-01' as placed, 5 as \"Größe (€)\"",
    )
    keys = [f"key_{place}" for place in range(len(TYPED_KEYS))]
    examples = project.model("typed_examples", macro("examples", source, keys, "placed", 7))
    project.model("typed_features", history(examples, source, key=keys))
    spelled = project.load("spelled", {"customer": ["1", "01", "x"], "as_of": [date(2025, 1, 1)] * 3})
    project.model("spelled_features", history(spelled, orders, key="customer", columns=[]))

    nothing = project.model("nothing", f"select * from {{{{ {orders} }}}} where false")
    project.model("no_examples", macro("examples", nothing, "customer", "placed", 7))
    project.model("no_history", history(spelled, nothing, key="customer"))
    return project.dbt("run")


@pytest.mark.parametrize("number", range(len(CUTS)))
def test_events_at_or_after_a_rows_time_move_none_of_its_columns(run, number):
    before = run.rows(f"as_it_was_{number}", "loan")
    assert any(row["orders_count_7d"] for row in before)
    assert run.rows(f"as_changed_{number}", "loan") == before


def test_earlier_rows_stay_as_data_arrives_and_labels_only_mature(run):
    def before_arrival(name):
        rows = run.rows(name, "as_of, shop, customer")
        return [row for row in rows if row["as_of"] < ARRIVAL.date()]

    earlier, later = before_arrival("earlier_features"), before_arrival("features")
    assert {row["happened"] is None for row in earlier} == {True, False}
    for old, new in zip(earlier, later, strict=True):
        del old["split"]
        assert old == new | ({"happened": None} if old["happened"] is None else {})


@pytest.mark.parametrize("name", CALENDARS)
def test_stray_dates_and_long_calendars_are_refused_by_the_argument_to_change(run, name):
    days, options, words = CALENDARS[name]
    if words:
        message = run.error(name).partition("sqlbayes:")[2]
        assert [word for word in words if word not in message] == []
    else:
        expected = oracle.examples([{"id": 1, "day": day} for day in days], "id", "day", 7, **options)
        events.assert_equal_rows(run.rows(name), expected, ["as_of"])


def test_keys_of_any_type_keep_it(run):
    (event,), (row,) = run.rows("typed"), run.rows("typed_features")
    assert all(row[name] == event[name] for name in event if name.startswith("key_"))
    assert (row["as_of"], row["orders_count_all"], row["orders_größe_sum_7d"]) == (date(2024, 1, 2), 1, 5)


def test_text_matches_an_integer_key_only_in_its_plain_spelling(run):
    count = sum(row["customer"] == 1 and row["placed"] is not None for row in ORDERS.to_pylist())
    found = {row["customer"]: row["orders_count_all"] for row in run.rows("spelled_features")}
    assert found == {"1": count, "01": 0, "x": 0}


def test_no_events_give_no_examples_and_empty_histories(run):
    assert run.rows("no_examples") == []
    for row in run.rows("no_history"):
        totals = {name for name in row if {"count", "sum", "distinct"} & set(name.split("_"))}
        assert {row[name] for name in totals} == {0}
        assert (
            row["orders_amount_mean_all"]
            is row["orders_days_since_last"]
            is row["orders_channel_last"]
            is None
        )


def test_columns_of_other_types_are_logged(run):
    assert "leaves out these columns of orders: due (date)" in run.output
