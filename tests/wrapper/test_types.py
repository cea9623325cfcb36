"""Typed data means what its types say, objects become columns, and cells that only look alike stay apart."""

import json
import warnings
from datetime import time, timedelta

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sqlbayes import NaiveBayes, NaiveBayesClassifier, SqlbayesError, SqlbayesWarning

from .files import read

STRINGS = ["NA", None, "1.10", "1.1", "1.0", "1", "$5", "€5", " a", "a", "TRUE", "?", "2024-01-31", "['x']"]


def parquet_of(convert):
    def saved(frame, folder):
        table = convert(frame)
        (table.to_parquet if table is frame else table.write_parquet)(folder / "rows.parquet")
        return folder / "rows.parquet"

    return saved


SOURCES = {
    "pandas": lambda frame, folder: frame,
    "polars": lambda frame, folder: pl.from_pandas(frame),
    "arrow": lambda frame, folder: pa.Table.from_pandas(frame),
    "pandas' parquet": parquet_of(lambda frame: frame),
    "polars' parquet": parquet_of(pl.from_pandas),
}
every_source = pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)


def column(cells, **options):
    return [row[0] for row in read("x;label\n" + "".join(f"{cell};a\n" for cell in cells), **options)]


@every_source
def test_strings_stay_as_they_are(source, tmp_path):
    frame = pd.DataFrame({"x": STRINGS, "fee": ["$5", "€5"] * 7, "label": "NA"})
    assert read(source(frame, tmp_path)) == list(zip(STRINGS, frame["fee"], frame["label"], strict=True))


def test_strings_are_read_as_cells_on_request():
    frame = pd.DataFrame({"x": [" $5", "NA"], "y": ["NA", "gone"]})
    assert read(frame, {"x": "number", "y": "category"}, missing="gone") == [(5, "NA"), (None, None)]


@every_source
def test_a_duration_is_seconds_at_any_depth(source, tmp_path):
    waits = [timedelta(days=2, seconds=1.5), None, timedelta(hours=-1)]
    frame = pd.DataFrame({"x": waits, "call": [{"wait": wait} for wait in waits], "label": "a"})
    rows = read(source(frame, tmp_path), {"x": "infer", "call.wait": "infer"})
    assert rows == [(172801.5, 172801.5), (None, None), (-3600, -3600)]


def test_durations_are_scored_as_training_read_them(tmp_path):
    frame = pd.DataFrame({"x": pd.to_timedelta([36, -1], unit="h").as_unit("ms"), "label": "a"})
    typed, in_days, wanted = {}, {}, {"x": "number"}
    read(frame, summary=typed)
    assert read(frame.to_csv(index=False), wanted, summary=typed) == [(129600,), (-3600,)]
    with pytest.raises(SqlbayesError, match="'soon' in 'x', a column of durations"):
        read("x\nsoon\n", wanted, summary=typed)
    column(["1 day", "2 days", "3 days"], summary=in_days)
    assert read(frame[:1], wanted, summary=in_days) == [(1.5,)]

    frame.to_parquet(tmp_path / "rows.parquet")
    released = {"read_as": typed["read_as"]}
    assert read(tmp_path / "rows.parquet", wanted, summary=released) == [(129_600_000,), (-3_600_000,)]


def test_intervals_are_categories_with_one_spelling():
    frame = pd.DataFrame({"x": pd.cut([1, 7, np.nan], [0, 5, 10]), "label": "a"})
    expected = [("(0, 5]", "a"), ("(5, 10]", "a"), (None, "a")]
    assert read(frame) == expected
    assert read(pa.Table.from_pandas(frame[:2])) == expected[:2]
    assert isinstance(frame["x"][0], pd.Interval)


def test_numbers_of_any_width_are_read():
    for frame in (
        pd.DataFrame({"x": np.array([2], np.longdouble), "label": "a"}),
        pd.DataFrame({"x": pd.arrays.SparseArray([2]), "label": "a"}),
        pa.table({"x": np.array([2], np.float16), "label": ["a"]}),
        pl.DataFrame({"x": pl.Series([2], dtype=pl.Int128), "label": "a"}),
    ):
        assert read(frame) == [(2, "a")]


ACCOUNTS = [
    {"plan": "a,b", "seats": 2, "owner": {"a/b": True}},
    {"owner": {"a/b": False}, "seats": -3, "plan": "c"},
    {"seats": 4},
    None,
]
FIELDS = {"account.plan": "infer", "account.seats": "infer", "account.owner.a/b": "infer"}


def json_lines(frame, folder):
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in frame.to_dict("records")))
    return folder / "rows.jsonl"


@pytest.mark.parametrize("source", [*SOURCES.values(), json_lines], ids=[*SOURCES, "json"])
def test_objects_become_columns(source, tmp_path):
    frame, summary = pd.DataFrame({"account": ACCOUNTS, "label": "a"}), {}
    rows = read(source(frame, tmp_path), FIELDS, summary=summary)
    assert rows == [("a,b", 2, True), ("c", -3, False), (None, 4, None), (None, None, None)]
    assert read(source(frame[2:3], tmp_path), FIELDS, summary=summary) == rows[2:3]
    assert read(source(frame[3:], tmp_path), FIELDS, summary=summary) == rows[3:]


def nested(value, path):
    for key in reversed(path.split(".")):
        value = {key: value}
    return value


@pytest.mark.parametrize("path", ["job", "job.pay", "job.pay.usual"])
@pytest.mark.parametrize(
    ("odd", "example"),
    [
        ("", None),
        ("N/A", None),
        ([], None),
        (None, None),
        (7, "7"),
        ("ask", "ask"),
        ([{"a": 1}], '[{"a":1}]'),
    ],
)
def test_another_value_among_objects_costs_only_its_own_row(tmp_path, path, odd, example):
    rows = [nested(value, path) | {"label": "a"} for value in ({"wage": 1}, odd, {"wage": 3})]
    file, wage, summary = json_lines(pd.DataFrame(rows), tmp_path), {f"{path}.wage": "number"}, {}
    expected = f"Row 2 of rows.jsonl has {example!r} in {path!r}, where other rows have an object."
    for _ in ("training", "scoring"):
        notes = []
        assert read(file, wage, notes=notes, summary=summary) == [(1,), (None,), (3,)]
        assert [note.startswith(expected) for note in notes] == [True] * bool(example)
    notes = []
    read(file, {"label": "text"}, notes=notes, summary=summary)
    assert notes == []


def test_another_value_among_objects_that_are_written_in_two_ways_is_reported_once(tmp_path):
    rows = [nested({"wage": 1}, "job.pay"), nested("withheld", "job.pay"), {"job.pay": {"wage": 3}}]
    notes, path = [], tmp_path / "rows.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    assert read(path, {"job.pay.wage": "number"}, notes=notes) == [(1,), (None,), (3,)]
    assert len(notes) == 1 and notes[0].startswith("Row 2 of rows.jsonl has 'withheld'")


@pytest.mark.parametrize("wage", [2, 2.125, "2"])
@pytest.mark.parametrize("flat", ["job.pay.wage", "job/pay.wage", "job.pay/wage"])
def test_a_field_may_be_written_in_two_ways(tmp_path, flat, wage):
    """In `flat` a slash stands between keys, and a dot within one."""
    odd, notes, path = wage, [], tmp_path / "rows.jsonl"
    for key in reversed(flat.split("/")):
        odd = {key: odd}
    path.write_text("\n".join(map(json.dumps, [nested(1, "job.pay.wage"), odd, nested(3, "job.pay.wage")])))
    assert read(path, {"job.pay.wage": "number"}, notes=notes) == [(1,), (float(wage),), (3,)]
    assert notes == []


@pytest.mark.parametrize("source", [*SOURCES.values(), json_lines], ids=[*SOURCES, "json"])
def test_a_column_stands_before_the_field_of_its_name(source, tmp_path):
    plans = pd.Series(["c", None], dtype=object)
    frame = pd.DataFrame({"job": [{"plan": "a"}, {"plan": "b"}], "job.plan": plans})
    assert read(source(frame, tmp_path), {"job.plan": "category"}) == [("c",), ("b",)]


def test_times_of_day():
    cells = ["09:05", "21:30:15", "12:10 am", "1:00 PM", "NA"]
    assert column(cells) == [time(9, 5), time(21, 30, 15), time(0, 10), time(13), None]
    notes = []
    assert column([*cells, "25:61"], notes=notes)[0] == "09:05"
    assert notes[0].startswith("'x' is left out, since row 6 of file.csv has '25:61'")
    with pytest.raises(SqlbayesError, match="'noon' in 'x', a column of times of day"):
        column(["noon"], columns={"x": "clock"})


@pytest.mark.parametrize("repeats", [1, 30])
def test_limits_among_numbers_are_numbers(repeats):
    notes = []
    below, one, above, at_most = column(["<1", "1", "> 9,5", "≤2"] + ["<1"] * repeats, notes=notes)[:4]
    assert 0.99 < below < one == 1 and 9.5 < above < 9.51 and at_most == 2
    assert len(notes) == 1 and "row 1 of file.csv has '<1' in 'x'" in notes[0]


@pytest.mark.parametrize("cells", [["2E3", "1E4", "20E2", "512"], ["<=50", ">50"], ["<18", "18-65", ">65"]])
def test_codes_and_ranges_stay_categories(cells):
    assert column(cells) == cells


def test_exponents_among_numbers_are_numbers():
    assert column(["2E3", "1.5E3", "1e-2"]) == [2000, 1500, 0.01]
    assert column(["2E3"], columns={"x": "number"}) == [2000]


@pytest.mark.parametrize("dashes", ["-,-,-", "–,,—", "---,---,---", "[-],[-],[-]"])
def test_a_row_of_dashes_is_skipped(dashes):
    notes = []
    assert read(f"x,y,label\n{dashes}\n1,p,a\n2,q,b\n", notes=notes) == [(1, "p", "a"), (2, "q", "b")]
    assert notes[0].startswith("Skipped line 2")


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(tmp_path, state):
    book = openpyxl.Workbook()
    for title in ("Old", "New"):
        sheet = book.create_sheet(title)
        sheet.append(["n", "label"])
        sheet.append([3, title])
    book["Old"].sheet_state = state
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == [(3, "New")]
    assert read(tmp_path / "a.xlsx", sheet="Old") == [(3, "Old")]


def shipments(count=240):
    chance = np.random.default_rng(0)
    late = chance.random(count) < 0.5

    def telling(first, second):
        return [first if each else second for each in late ^ (chance.random(count) < 0.25)]

    frame = pd.DataFrame(
        {
            "region": telling("NA", None),
            "edition": telling("1.10", "1.1"),
            "fee": telling("$5", "€5"),
            "depot": pd.Categorical(chance.integers(0, 40, count)),
            "band": pd.cut(chance.normal(late), [-9, 0, 1, 9]),
            "wait": pd.to_timedelta(chance.integers(0, 100, count) + 50 * late, unit="h"),
            "opens": [time(hour, chance.integers(60)) for hour in telling(8, 20)],
            "account": [{"plan": plan} for plan in telling("a", "b")],
            "country": "NZ",
        }
    )
    return frame, np.where(late, "NA", "EU")


def test_a_model_of_a_frame_scores_its_csv_alike(tmp_path):
    frame, labels = shipments()
    odd = {"phase": 1j, "month": pd.Period("2024-01"), "blob": "x" * 100_001, "extra": [{"a": 1}] * 240}
    with pytest.warns(SqlbayesWarning, match="'country' is left out") as caught:
        model = NaiveBayes(tmp_path / "m.duckdb").fit(
            frame.assign(y=labels, **odd), "y", method="plain", missing="category", exclude=list(odd)
        )
    assert [each.filename for each in caught if "left out" in str(each.message)] == [__file__]
    assert {each["name"]: each["kind"] for each in model.summary["columns"] if each["kind"]} == {
        **dict.fromkeys(["region", "edition", "fee", "depot", "band", "account.plan"], "categorical"),
        "wait": "binned",
        "opens": "dates",
    }
    flat = frame.assign(y=labels, **{"account.plan": [each["plan"] for each in frame["account"]]})
    flat.to_csv(tmp_path / "rows.csv", index=False)
    with warnings.catch_warnings(action="error", category=SqlbayesWarning):
        typed, saved = (model.predict(rows, probabilities=True) for rows in (frame, tmp_path / "rows.csv"))
        assert model.evaluate(tmp_path / "rows.csv")["row_count"] == len(frame)
    assert list(typed)[: frame.shape[1] + 1] == [*frame, "predicted_class"]
    assert list(saved["p_na"]) == pytest.approx(list(typed["p_na"]), abs=1e-12)
    assert not typed["unseen_features"].any()


def test_an_object_whose_fields_are_columns_too_draws_no_warning(tmp_path):
    frame, labels = shipments()
    flat = {"account.plan": [each["plan"] for each in frame["account"]], "y": labels}
    notes = []
    model = NaiveBayes(tmp_path / "m.duckdb", notify=notes.append)
    model.fit(frame[["account"]].assign(**flat), "y", method="plain")
    kinds = {each["name"]: each["kind"] for each in model.summary["columns"]}
    assert kinds == {"account": None, "account.plan": "categorical"}
    assert not any("left out" in note for note in notes)


def test_the_estimator_warns_of_columns():
    frame, labels = shipments()
    with pytest.warns(SqlbayesWarning) as caught:
        fitted = NaiveBayesClassifier(method="plain").fit(frame.assign(copy=labels), labels)
    messages = " ".join(str(each.message) for each in caught)
    assert "'country' is left out" in messages
    assert "'copy' alone all but gives the label away" in messages and "`exclude`" in messages
    assert (fitted.kinds_["depot"], fitted.kinds_["wait"]) == ("categorical", "binned")


def test_a_class_that_is_read_as_missing_is_named(tmp_path):
    (tmp_path / "rows.csv").write_text("x,region\n1,NA\n2,EU\n")
    with pytest.raises(SqlbayesError, match=r"'NA' in 'region' was read as no label.*keep_na=True"):
        NaiveBayes(tmp_path / "m.duckdb").fit(tmp_path / "rows.csv", "region")


def test_a_categorical_id_can_still_be_the_key():
    chance = np.random.default_rng(0)
    people = pd.DataFrame(chance.normal(size=(80, 3)), columns=["a", "b", "c"])
    visits = people.assign(customer_id=pd.Categorical(range(80))).loc[people.index.repeat(4)]
    with pytest.warns(SqlbayesWarning, match="'customer_id' is taken as the key.*`groups`"):
        fitted = NaiveBayesClassifier(method="plain").fit(visits, chance.integers(0, 2, 80).repeat(4))
    assert (fitted.key_, fitted.kinds_["customer_id"]) == ("customer_id", None)


def test_the_estimator_warns_of_its_score_and_names_a_small_class():
    random = np.random.default_rng(4)
    noise = pd.DataFrame(random.normal(size=(400, 3)), columns=list("abc"))
    labels = np.where(np.arange(400) < 4, "rare", random.choice(["this", "that"], 400))
    with pytest.warns(SqlbayesWarning) as caught:
        NaiveBayesClassifier(method="plain").fit(noise, labels)
    messages = " ".join(str(each.message) for each in caught)
    assert "'rare' is too small to measure" in messages
    assert "than guessing" in messages
