"""Dates, tags, missing cells and `fit`'s options, through the command and the class."""

from __future__ import annotations

import json
import random
import re
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sqlbayes import NaiveBayes, UsageError
from sqlbayes.operations import arguments

from .conftest import Trained
from .helpers import chart_texts, query, sqlbayes, succeeded

WEEKDAYS = "Monday.*Tuesday.*Wednesday.*Thursday.*Friday.*Saturday.*Sunday"


def members(count: int, seed: int) -> pd.DataFrame:
    """Those who left tend to have joined on a Saturday, asked about refunds and given no spend or note."""
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        left = chance.random() < 0.4
        signs = [chance.random() < (0.6 if left else 0.05) for _ in range(6)]
        days = 7 * chance.randrange(52) + (5 if signs[0] else chance.choice([0, 1, 2, 3, 4, 6]))
        rows.append(
            {
                "id": number,
                "signed_up": datetime(2024, 1, 1) + timedelta(days=days, hours=chance.randrange(24)),
                "topics": chance.sample(["app", "bill", "café"], chance.randrange(3)) + ["refund"] * signs[1],
                "owns": "|".join(chance.sample(["tv", "net", "phone", "gas"], 2) + ["boat"] * signs[2]),
                "spend": None if signs[3] else round(chance.uniform(0, 100), 1),
                "note": None if signs[4] else f"{'解約したい' if signs[5] else '満足'} order {number} now",
                "size": chance.gauss(left, 2),
                "region": chance.choice(["north", "south"]),
                "seats": chance.randint(1, 3),
                "loaded": f"2025-01-0{number % 3 + 1}",
                "left": "yes" if left else "no",
            }
        )
    return pd.DataFrame(rows)


TRAINING, NEW = members(500, seed=0), members(80, seed=1)


@pytest.fixture(scope="module")
def plain(tmp_path_factory: pytest.TempPathFactory) -> Trained:
    """From JSON Lines, where dates are text, with weights and batches."""
    folder = tmp_path_factory.mktemp("kinds")
    TRAINING.to_json(folder / "members.jsonl", orient="records", lines=True, date_format="iso")
    options = """--label left --no-tune --missing-cells Spend,note --exclude region
        --kernel size --bins SPEND=4
        --sample-weight seats --batch loaded --alpha 0.5 --priors yes=0.5,no=0.5
        --text-options binary=true"""
    result = succeeded(sqlbayes(folder, "train", "members.jsonl", *options.split(), "--json"))
    return Trained(folder, result.stdout, result.stderr)


@pytest.fixture(scope="module")
def predicted(plain: Trained) -> pd.DataFrame:
    """From a frame, with lists and with times in another zone."""
    zoned = NEW.assign(signed_up=NEW["signed_up"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"))
    notes: list[str] = []
    scores = NaiveBayes(plain.db, notify=notes.append).predict(zoned, probabilities=True, explain=True)
    assert notes == []
    return scores


def settings(database: Path) -> dict[str, Any]:
    return json.loads(query(database, "select settings from model where kind = 'settings'")[0][0])


def test_the_kinds_are_those_of_auto(plain: Trained) -> None:
    summary = json.loads(plain.stdout)
    columns = {column["name"]: column for column in summary["columns"]}
    assert {name: column["kind"] for name, column in columns.items()} == {
        **{"id": None, "signed_up": "dates", "topics": "tags", "owns": "tags", "spend": "binned"},
        **{"note": "text", "size": "kernel", "region": None, "seats": "sample_weight", "loaded": "batch"},
    }
    assert columns["signed_up"]["importance"] > 0.1
    assert summary["held_out"]["accuracy"] > 0.9
    assert summary["warnings"] == []


def test_the_options_reach_the_model(plain: Trained) -> None:
    stored = settings(plain.db)
    features = {feature["name"]: feature for feature in stored["features"]}
    parts = {"signed_up:weekday", "signed_up:month", "signed_up:hour", "note:missing"}
    assert {name for name in features if ":" in name} == parts
    assert (features["spend"]["bins"], features["spend"]["missing"]) == (4, True)
    assert (features["note"]["unit"], features["note"]["binary"]) == ("auto", True)
    assert (features["topics"]["delimiter"], features["owns"]["delimiter"]) == (None, "|")
    assert (stored["alpha"], stored["priors"]) == (0.5, {"yes": 0.5, "no": 0.5})
    totals = "select sum(n), count(distinct batch), any_value(typeof(batch)) from model where kind = 'class'"
    assert query(plain.db, totals) == [(TRAINING["seats"].sum(), 3, "DATE")]


def test_reasons_read_as_a_person_would_say_them(predicted: pd.DataFrame) -> None:
    reasons = set(predicted[["reason_1", "reason_2", "reason_3"]].to_numpy().flat)
    assert reasons >= {"signed_up:weekday = Saturday", "topics = refund", "owns = boat"}
    assert reasons >= {"spend = (missing)", "note:missing = yes"}


def test_a_csv_file_is_evaluated_like_the_frame(plain: Trained, predicted: pd.DataFrame) -> None:
    NEW.to_csv(plain.folder / "new.csv", index=False)
    measured = NaiveBayes(plain.db).evaluate(plain.folder / "new.csv")
    expected = metrics.log_loss(NEW["left"], predicted["p_yes"], sample_weight=NEW["seats"])
    assert measured["log_loss"] == pytest.approx(expected, abs=1e-9)


def test_a_sum_of_weights_is_not_called_a_number_of_rows(plain, tmp_path):
    NEW.to_csv(tmp_path / "new.csv", index=False)
    total = f"{NEW['seats'].sum():,}"
    shown = succeeded(sqlbayes(tmp_path, "evaluate", "new.csv", "--db", plain.db)).stderr
    assert f"On rows whose 'seats' adds up to {total} " in shown
    assert "counts once" not in shown
    NaiveBayes(plain.db).report(tmp_path / "page.html", NEW)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert f"trained on {TRAINING['seats'].sum():,} weighted rows" in page
    assert f"on {total} weighted held-out rows" in page


def test_rows_without_the_weights_count_once_with_a_warning(plain, tmp_path):
    NEW.drop(columns="seats").to_csv(tmp_path / "new.csv", index=False)
    shown = succeeded(sqlbayes(tmp_path, "evaluate", "new.csv", "--db", plain.db)).stderr
    assert f"On {len(NEW)} rows " in shown
    assert "new.csv has no column 'seats'" in shown
    notes = []
    NaiveBayes(plain.db, notify=notes.append).report(tmp_path / "page.html", tmp_path / "new.csv")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert f"on {len(NEW)} held-out rows" in page
    assert "Each of these rows counts once" in page
    assert any("counts once" in note for note in notes)


def test_unseen_tags_draw_a_warning_and_empty_columns_do_not(plain: Trained) -> None:
    notes: list[str] = []
    rows = NEW[:2].assign(owns="TV|NET", topics=None, signed_up=None, note=None)
    explained = NaiveBayes(plain.db, notify=notes.append).explain(rows, keep=[])
    assert [note.split("'")[1] for note in notes] == ["owns"]
    assert "note:missing" in set(explained["feature"])


def test_the_report_follows_the_calendar(plain: Trained, tmp_path: Path) -> None:
    NaiveBayes(plain.db).report(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    charts = chart_texts(page)
    assert re.search(WEEKDAYS, charts["signed_up:weekday in each class"], re.DOTALL)
    assert re.search("January.*February.*March.*December", charts["signed_up:month in each class"], re.DOTALL)
    assert "missing" in charts["spend in each class"]
    assert re.search("Top tags of (topics|owns)", page)


def test_segments_are_boosted_measured_and_exported(tmp_path: Path) -> None:
    columns = ["signed_up", "topics", "region", "seats", "left"]
    model = NaiveBayes(tmp_path / "model.duckdb")
    held_out = model.fit(TRAINING[columns], "left", group_by="region", sample_weight="seats").summary[
        "held_out"
    ]
    assert {segment["region"] for segment in held_out["segments"]} == {"north", "south"}
    right = sum(segment["accuracy"] * segment["row_count"] for segment in held_out["segments"])
    assert held_out["accuracy"] == pytest.approx(right / held_out["row_count"])
    assert held_out["log_loss"] < 0.7 * held_out["baseline_log_loss"]
    assert (settings(model.db)["bins"], settings(model.db)["features"][-1]["part"]) == (64, "missing")
    exported = duckdb.connect().register("new_rows", NEW).execute(model.export("duckdb", keep="id")).df()
    assert exported.sort_values("id")["probability"].to_numpy() == pytest.approx(
        model.predict(NEW)["probability"].to_numpy(), abs=1e-9
    )


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("tags", ["a,b", "c=,", "d==,e=;"], {"a": None, "b": None, "c": ",", "d": "=", "e": ";"}),
        ("bins", ["10,age=4"], {arguments.OTHERS: 10, "age": 4}),
        ("bin_edges", ["age=18,65.5", "fee=-1"], {"age": [18, 65.5], "fee": [-1]}),
        ("priors", ["uniform"], "uniform"),
        ("text_options", ["stop_words=the,1,ngrams=2"], {"stop_words": ["the", "1"], "ngrams": 2}),
        ("missing", ["category"], "category"),
        ("var_smoothing", ["1e-3"], 0.001),
    ],
)
def test_typed_options(name: str, typed: list[str], value: Any) -> None:
    assert arguments.ARGUMENTS[name].parse(typed) == value


def test_arguments_in_python() -> None:
    given = {"ignore": "a", "exclude": pd.Index(["b"]), "bin_edges": {"c": np.arange(2)}, "half_life": None}
    assert arguments.checked(given) == {"exclude": {"a": None, "b": None}, "bin_edges": {"c": [0, 1]}}
    with pytest.raises(UsageError, match="no argument 'alhpa'"):
        NaiveBayes().fit(TRAINING, "left", alhpa=1)
