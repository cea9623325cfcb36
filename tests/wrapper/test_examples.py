"""`sqlbayes examples`, from files of events to rows that train and predict take."""

import re
import shlex
from datetime import date, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sqlbayes.cli import examples
from sqlbayes.command import event_flags

from . import shop
from .helpers import read_csv, sqlbayes, succeeded, write_csv

ORDERS, TICKETS = shop.orders(), shop.tickets()
ASKED = ["--key", "Customer", "--time", "ordered_at", "--horizon", "21"]
TICKETS_FILE = "day=1:tickets.parquet"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    write_csv(folder / "orders.csv", [*ORDERS, ORDERS[0] | {"customer": ""}])
    # The key is 007 in the orders, and 7.0 here.
    tickets = [row | {"client": float(row["client"])} for row in TICKETS]
    pq.write_table(pa.Table.from_pylist(tickets), folder / TICKETS_FILE)
    return folder


@pytest.fixture(scope="module")
def said(folder):
    options = ["--events", f"help={TICKETS_FILE}:opened", "--event-key", "help=client", "--every", "2 weeks"]
    options += ["--windows", "30", "--exclude", "orders.status", "--label", "again"]
    options += ["--output", "rows.csv", "--to-score", "today.parquet"]
    return succeeded(sqlbayes(folder, "examples", "orders.csv", *ASKED, *options)).stderr


@pytest.fixture(scope="module")
def rows(folder, said):
    return read_csv((folder / "rows.csv").read_text(encoding="utf-8"))


def test_labels_and_counts_follow_the_files(rows):
    until = max(order["ordered_at"] for order in ORDERS) + timedelta(1)
    assert {row["customer"] for row in rows} == {order["customer"] for order in ORDERS}
    for row in rows:
        as_of = date.fromisoformat(row["as_of"])
        own = [order for order in ORDERS if order["customer"] == row["customer"]]
        days = [(order["ordered_at"] - as_of).days for order in own]
        label = str(any(0 <= day < 21 for day in days)).lower() if (until - as_of).days >= 21 else ""
        assert row["again"] == label
        assert int(row["orders_count_30d"]) == sum(-30 <= day < 0 for day in days)
        spent = sum(order["amount"] for order in own if order["ordered_at"] < as_of)
        assert float(row["orders_amount_sum_all"]) == pytest.approx(spent)
        opened = [each["opened"] for each in TICKETS if each["client"] == int(row["customer"])]
        assert int(row["help_count_all"]) == sum(day < as_of for day in opened)


def test_the_summary_is_true(rows, said):
    labels = [row["again"] == "true" for row in rows if row["again"]]
    dates = sorted({row["as_of"] for row in rows})
    assert f"Rows      {len(rows):,}\n" in said
    assert f"{len(dates)}, from {dates[0]} to {dates[-1]}" in said
    assert f"{len(labels):,}, of which {sum(labels) / len(labels):.1%} have again = true" in said
    assert f"{sum(row['as_of'] == dates[-1] for row in rows)}, as of {dates[-1]}" in said
    assert "Left out  orders.due_on (its type is date)\n" in said
    assert f"1 of {len(ORDERS) + 1:,} rows of orders.csv have no key or no time" in said
    assert "count for nothing" not in said
    assert "leaks the future" in said


def test_only_categories_get_shares_and_the_pin_lists_them(rows, said):
    shares = [column for column in rows[0] if column.endswith("_share_all")]
    assert len(shares) == 5
    assert all(column.startswith("orders_channel_") for column in shares)
    assert not any("status" in column for column in rows[0])
    *flags, typed = shlex.split(re.search("later data, pass: (.*)", said)[1])
    assert flags == ["--top-values", "0", "--values"]
    assert event_flags._listed(typed) == ("orders.channel", shop.CHANNELS[:5])


def test_the_next_commands_run(folder, said, rows):
    train, predict = (shlex.split(line) for line in re.findall("Next: sqlbayes (.*)", said))
    # Each feature costs time to compile, so the counts stand for the rest.
    others = [column for column in list(rows[0])[3:] if "_count_" not in column]
    succeeded(sqlbayes(folder, *train, "--method", "plain", "--exclude", ",".join(others)))
    scores = read_csv(succeeded(sqlbayes(folder, *predict)).stdout)
    assert [row["customer"] for row in scores] == sorted({order["customer"] for order in ORDERS})
    assert all(0 <= float(row["p_true"]) <= 1 for row in scores)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--output", "orders.csv"], "would replace another file"),
        (["--to-score", "today.xlsx"], "--to-score must end in"),
        (["--events", "a=gone.csv:at"], "there is no file gone.csv."),
        (["--events", f"a={TICKETS_FILE}:opened", f"a={TICKETS_FILE}"], "two tables of events are named 'a'"),
        (["--exclude", "statsu"], "Did you mean 'status'?"),
        (["--every", "often", "--top-values", "0"], "--every must be a number of days"),
    ],
)
def test_bad_usage_loses_nothing(folder, options, message):
    (folder / "kept.csv").write_text("earlier rows")
    before = {path: path.read_bytes() for path in folder.glob("*.csv")}
    result = sqlbayes(folder, "examples", "orders.csv", *ASKED, "--output", "kept.csv", *options)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr
    assert {path: path.read_bytes() for path in folder.glob("*.csv")} == before


@pytest.mark.parametrize(
    ("words", "entries"),
    [
        (["orders.csv", "--events"], [("orders", "ordered_at")]),
        (["--events", "sales=./orders.csv", "orders.csv"], [("sales", "ordered_at")]),
        (["orders.csv", "--events", "due=orders.csv:due_on"], [("due", "due_on")]),
        (
            ["orders.csv", "--events", f"{TICKETS_FILE}:a:b", f"b={TICKETS_FILE}", "--events=c=orders.csv"],
            [("day_1_tickets", "a:b"), ("b", "ordered_at"), ("c", "ordered_at")],
        ),
    ],
)
def test_ways_to_list_events(folder, monkeypatch, words, entries):
    monkeypatch.chdir(folder)
    given = examples.make_context("examples", [*words, *ASKED, "--output", "rows.csv"]).params
    question = event_flags.take_question(given, event_flags.FILES, given["file"], ["id"], "ordered_at", [])
    assert [(entry.name, entry.time) for entry in question.entries] == entries
    assert question.source.time == "ordered_at"
