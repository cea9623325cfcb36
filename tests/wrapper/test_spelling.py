"""A value matches however a file spells it, and what does not match is reported."""

import json
from datetime import datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest
from sqlbayes import NaiveBayes, SqlbayesError
from sqlbayes.common import sql
from sqlbayes.reading import spelling

from .helpers import sqlbayes, succeeded

ROWS = pd.DataFrame(
    {
        "flag": [int(number % 7 < 2 + 3 * (number % 2)) for number in range(60)],
        "size": [[0.5, 1, 2.25][number % 5 % (2 + number % 2)] for number in range(60)],
        "open": [number % 3 <= number % 2 for number in range(60)],
        "note": [["good day", "bad day"][number % 4 == 1] for number in range(60)],
        "y": [number % 2 for number in range(60)],
    }
)
KINDS = {"categorical": ["size", "open"], "text": "note", "tune": False}


def staged(values):
    connection = sql.duckdb.connect(config=sql.NO_DOWNLOADS).register("incoming", pa.table({"y": values}))
    return connection.execute("create schema staged; create table staged.input as from incoming")


def cells(connection):
    return [cell for (cell,) in connection.execute("select y from staged.input order by rowid").fetchall()]


@pytest.mark.parametrize(
    ("classes", "given", "expected"),
    [
        (["0", "1"], ["0.0", "1.00", "1.000", "1,0", "+1", "TRUE", "False", "-0.0"], list("01111100")),
        (["0.0", "1.0"], ["1", "0", "true", None], ["1.0", "0.0", "1.0", None]),
        (["0.0", "1.0"], [1.0, float("nan"), 2.0], ["1.0", None, "2"]),
        (["TRUE", "FALSE"], ["true", "0", "1.0"], ["TRUE", "FALSE", "TRUE"]),
        (["True", "False"], [True, False], ["True", "False"]),
        ([True, False], [1, 0], ["true", "false"]),
        ([0, 1], [True, False], ["1", "0"]),
        ([0, 1], [1.0, 0.0], [1.0, 0.0]),
        (["0.50", "10"], [Decimal("0.500"), Decimal("10.000")], ["0.50", "10"]),
        (["0.10"], pa.array([0.1], pa.float32()), ["0.10"]),
        (
            ["2024-01-31"],
            [datetime(2024, 1, 31), datetime(2024, 1, 31, 9)],
            ["2024-01-31", "2024-01-31 09:00:00"],
        ),
        (["1.1", "1.10"], ["1.10", "1.1", "1.100"], ["1.10", "1.1", "1.100"]),
        (["7", "1", "12000", "yes"], ["007", "1,000", "12E3", "Yes"], ["007", "1,000", "12E3", "Yes"]),
        (["9007199254740993"], ["9007199254740992.0"], ["9007199254740992.0"]),
    ],
)
def test_values_take_the_models_spelling(classes, given, expected):
    connection = staged(given).register(
        "model", pa.table({"kind": ["class"] * len(classes), "stored": classes})
    )
    spelling.follow_model(connection, "model", {"y": "stored"}, None)
    assert cells(connection) == expected


@pytest.mark.parametrize("given", ["OSLO", "Oslo.", "Ｏｓｌｏ"])
def test_a_category_that_all_but_matches_draws_a_warning(given):
    model = pa.table({"feature": ["y"], "category": ["Oslo"]})
    connection = staged(["Oslo", "Rome", given]).register("model", model)
    (warning,) = spelling.follow_model(connection, "model", {"y": "category"}, None)
    assert warning.startswith(f"'{given}' in 'y' was not seen in training, and is not taken for 'Oslo'")


def test_the_decimal_mark_decides_what_three_digits_mean():
    assert [spelling.meaning(text, ",") for text in ("1,000", "1.000", "1.5")] == [1, 1000, 1.5]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["TRUE", "true", "true", "false"], ["true", "true", "true", "false"]),
        (["1.1", "1.10", "2", "2.0"], ["1.1", "1.10", "2", "2.0"]),
        (["7", "007", "a", "A"], ["7", "007", "a", "A"]),
    ],
)
def test_training_merges_only_spellings_of_whole_numbers_and_truths(given, expected):
    connection, notes = staged(given), []
    spelling.merge_labels(connection, "y", None, notes.append)
    assert (cells(connection), len(notes)) == (expected, given != expected)


@pytest.fixture(scope="module")
def from_csv(tmp_path_factory):
    """Trained on a file whose labels are 0 and 1, but for a few 1.0."""
    folder = tmp_path_factory.mktemp("spelling")
    ROWS.assign(y=["0", "1.0"] * 3 + ["0", "1"] * 27).to_csv(folder / "rows.csv", index=False)
    return NaiveBayes(folder / "sqlbayes.duckdb").fit(folder / "rows.csv", "y", **KINDS)


@pytest.fixture(scope="module")
def from_frame(tmp_path_factory):
    """Trained on a boolean label."""
    database = tmp_path_factory.mktemp("spelling") / "sqlbayes.duckdb"
    return NaiveBayes(database).fit(ROWS.astype({"y": bool}), "y", **KINDS)


@pytest.fixture(scope="module")
def metrics(from_csv):
    return from_csv.evaluate(from_csv.db.with_name("rows.csv"))


def test_two_spellings_train_one_class(from_csv, metrics):
    assert from_csv.summary["classes"] == [{"class_label": label, "row_count": 30} for label in "01"]
    assert metrics["accuracy"] > 0.6


@pytest.mark.parametrize(
    ("trained_on", "suffix", "label_type"), [("from_csv", "parquet", bool), ("from_frame", "csv", float)]
)
def test_other_spellings_give_the_same_metrics(
    request, metrics, tmp_path, caplog, trained_on, suffix, label_type
):
    model = request.getfixturevalue(trained_on)
    caplog.clear()
    rows, path = ROWS.astype({"y": label_type, "flag": bool, "open": float}), tmp_path / f"rows.{suffix}"
    rows.to_csv(path, float_format="%.3f") if suffix == "csv" else rows.to_parquet(path)
    assert model.evaluate(path) == pytest.approx(metrics, abs=1e-9)
    assert not caplog.messages


def test_no_known_label_is_an_error_with_both_sets(from_csv):
    ROWS.assign(y=["no.", "yes."] * 30).to_csv(from_csv.db.with_name("dots.csv"))
    result = sqlbayes(from_csv.db.parent, "evaluate", "dots.csv")
    assert result.returncode == 1
    assert result.stderr.startswith(
        "sqlbayes: no label of dots.csv is a class of the model. "
        "It has 'no.', 'yes.', and the classes are '0', '1'."
    )


def test_so_is_a_label_that_the_classes_type_cannot_hold(from_frame):
    with pytest.raises(SqlbayesError, match="It has 'maybe', and the classes are 'False', 'True'"):
        from_frame.evaluate(ROWS.assign(y=["no", "yes", "maybe"] * 20))


def test_evaluate_warns_of_unknown_labels_and_unseen_features(from_csv):
    rows = ROWS.assign(y=["0", "1.0", "2"] * 20, size=[7, None] * 30, open=[True, *["ajar"] * 59], note=None)
    rows.to_csv(from_csv.db.with_name("some.csv"))
    outcome = json.loads(succeeded(sqlbayes(from_csv.db.parent, "evaluate", "some.csv", "--json")).stdout)
    lost, feature, label = outcome["warnings"]
    assert lost.startswith("'note' is missing in every row of some.csv, unlike in training.")
    assert feature.startswith("No value of 'size' in some.csv was seen in training.")
    assert label.startswith("20 rows of some.csv counted as wrong")
    assert label.endswith("'2'. The classes are '0', '1'.")


@pytest.mark.parametrize(
    ("flags", "warned"),
    [([None] * 4, []), ([None] * 5, ["flag"]), ([None] * 1500, ["flag"]), ([None] * 1500 + [1], [])],
    ids=["four rows", "five rows", "many rows", "a late value"],
)
def test_predict_warns_of_a_feature_that_every_row_lacks(from_csv, caplog, flags, warned):
    rows = ROWS.sample(len(flags), replace=True, random_state=0).assign(flag=flags)
    assert len(from_csv.predict(rows)) == len(flags)
    assert [message.split("'")[1] for message in caplog.messages] == warned


def test_predict_looks_beyond_the_first_rows_before_it_warns(from_csv, caplog):
    rows = pd.DataFrame(
        {"flag": 1, "size": [9] * 1500 + [1], "open": [None] * 1500 + ["ajar"], "note": "guten Tag"}
    )
    assert len(from_csv.predict(rows)) == 1501
    assert [message.split("'")[1] for message in caplog.messages] == ["note", "open"]
