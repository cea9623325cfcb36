"""The command and the class on one trained model, which the `trained` fixture builds once."""

from __future__ import annotations

import base64
import json
import math
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import duckdb
import pandas as pd
import pytest
from markupsafe import escape
from sklearn import metrics
from sklearn.naive_bayes import CategoricalNB
from sqlbayes import NaiveBayes

from .conftest import Trained
from .helpers import (
    ODD_NAME,
    ODD_VALUE,
    as_installed,
    chart_texts,
    customers,
    query,
    read_csv,
    sqlbayes,
    succeeded,
    write_csv,
)

NEW = customers(60, seed=1)


@pytest.fixture(scope="module")
def predicted(trained: Trained) -> list[dict[str, str]]:
    write_csv(trained.folder / "new.csv", NEW)
    return read_csv(
        succeeded(as_installed(trained.folder, "predict", "new.csv", "--probabilities", "--explain")).stdout
    )


def test_train_says_what_it_chose_and_why(trained: Trained) -> None:
    for column, choice in {
        "id": "left out +an id",
        ODD_NAME: "categorical +3 values",
        "spend": "binned +numbers",
        "visits": "gaussian +as you asked",
        "ticket": "text +free text",
        "fee": "categorical +2 values",
        "country": "left out +it is constant",
        "joined": "dates +dates",
    }.items():
        assert re.search(f"^{re.escape(column)} +{choice}", trained.stderr, re.MULTILINE), column
    assert "3 rows have no label" in trained.stderr
    assert trained.stdout == ""
    assert "\x1b" not in trained.stderr


def test_train_beats_the_baseline_on_a_held_out_fifth(trained: Trained) -> None:
    model, baseline = map(float, re.search(r"Log loss +(\S+) +(\S+)", trained.stderr).groups())
    assert model < 0.8 * baseline
    assert re.search("On (79|80) held-out rows", trained.stderr)


def test_the_stored_model_is_tuned_on_all_rows(trained: Trained) -> None:
    assert query(trained.db, "show tables") == [("model",), ("model__summary",)]
    totals = "select sum(n) filter (kind = 'class'), count(*) filter (kind = 'weight') from model"
    assert query(trained.db, totals) == [(400, 7)]


def test_predict_returns_every_cell_as_typed_and_in_order(predicted: list[dict[str, str]]) -> None:
    typed = [{name: "" if cell is None else str(cell) for name, cell in row.items()} for row in NEW]
    assert [{name: row[name] for name in typed[0]} for row in predicted] == typed
    for row in predicted:
        assert row["unseen_features"] == "0"
        assert row["predicted_class"] == ("Yes" if float(row["p_yes"]) > 0.5 else "No")


def test_reasons_are_the_rows_own_values_strongest_first(predicted: list[dict[str, str]]) -> None:
    explained = [row for row in predicted if row["reason_2"]]
    assert len(explained) > 30
    for row in explained:
        feature, value = row["reason_1"].split(" = ")
        assert feature.startswith("joined:") or value in row[feature].replace(",", "")
        assert float(row["contribution_1"]) >= float(row["contribution_2"]) > 0


def test_a_european_file_with_other_headers_scores_the_same(
    trained: Trained, predicted: list[dict[str, str]], tmp_path: Path
) -> None:
    frame = pd.DataFrame(NEW).drop(columns="churned").rename(columns=str.upper).iloc[:, ::-1]
    frame["FEE"] = frame["FEE"].replace("$1,000.00", "1.000,00 $")
    (tmp_path / "new.csv").write_text("Export\n" + frame.to_csv(sep=";", decimal=",", index=False), "utf-16")
    arguments = ["--db", trained.db, "--keep", "id", "--output", "out.parquet", "--json"]
    outcome = json.loads(succeeded(sqlbayes(tmp_path, "predict", "new.csv", *arguments)).stdout)
    written = pd.read_parquet(tmp_path / "out.parquet")
    assert outcome["row_count"] == len(NEW)
    assert list(written["ID"]) == [row["id"] for row in NEW]
    assert list(written["probability"]) == pytest.approx(
        [float(row["probability"]) for row in predicted], abs=1e-12
    )


def test_evaluate_agrees_with_the_predictions(trained: Trained, predicted: list[dict[str, str]]) -> None:
    measured = json.loads(succeeded(as_installed(trained.folder, "evaluate", "new.csv", "--json")).stdout)
    actual, p_yes = [row["churned"] for row in NEW], [float(row["p_yes"]) for row in predicted]
    assert measured["log_loss"] == pytest.approx(metrics.log_loss(actual, p_yes), abs=1e-9)
    assert measured["roc_auc"] == pytest.approx(metrics.roc_auc_score(actual, p_yes), abs=1e-9)


def test_explain_keeps_the_frames_index(trained: Trained, predicted: list[dict[str, str]]) -> None:
    frame = pd.DataFrame(NEW).set_index("id")
    explained = NaiveBayes(trained.db).explain(frame, keep=[])
    odds = [abs(math.log(float(row["p_yes"]) / float(row["p_no"]))) for row in predicted]
    assert list(explained["contribution"].groupby(level=0).sum()[frame.index]) == pytest.approx(
        odds, abs=1e-9
    )


def test_the_report_is_self_contained_and_escapes_the_data(trained: Trained, tmp_path: Path) -> None:
    succeeded(as_installed(tmp_path, "report", "--db", trained.db, "--output", "page.html"))
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    for heading in [
        "Confusion matrix",
        "ROC curve",
        "Calibration",
        "Gains",
        "Cut-offs for",
        "Impact",
        "Scorecard",
        "Decision regions",
        "Top words of ticket",
    ]:
        assert heading in page
    assert f"<b>{re.search(r'Accuracy +(.....)', trained.stderr)[1]}</b>" in page
    assert "<span>refund <small>" in page
    assert str(escape(ODD_NAME)) in page
    assert "<script" not in page
    images = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(images) == len(chart_texts(page)) > 10
    drawings = [base64.b64decode(image.removeprefix("data:image/svg+xml;base64,")) for image in images]
    assert any(ODD_VALUE[:19] in "".join(ElementTree.fromstring(svg).itertext()) for svg in drawings)


def test_export_refuses_text_where_it_cannot_be_tokenised(trained: Trained) -> None:
    result = sqlbayes(trained.folder, "export", "--dialect", "sqlite")
    assert (result.returncode, result.stdout) == (1, "")
    assert "'ticket'" in result.stderr


def test_the_exported_query_scores_like_predict(trained: Trained, predicted: list[dict[str, str]]) -> None:
    arguments = ["--dialect", "duckdb", "--table", "leads", "--keep", "id"]
    exported = succeeded(as_installed(trained.folder, "export", *arguments)).stdout
    leads = pd.DataFrame(NEW).replace({"fee": {"$1,000.00": 1000, "$5": 5}})
    leads["joined"] = pd.to_datetime(leads["joined"])
    connection = duckdb.connect().register("leads", leads)
    scores = connection.execute(exported).df().sort_values("id")
    assert list(scores["p_yes"]) == pytest.approx([float(row["p_yes"]) for row in predicted], abs=1e-9)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["train", "absent.csv", "--label", "x"], 2, "there is no file absent.csv"),
        (["train", "absent", "--label", "x"], 2, "no such table"),
        (["train", "customers.csv"], 2, "Missing option '--label'"),
        (["train", "customers.csv", "--label", "chruned"], 2, "Did you mean 'churned'?"),
        (["train", "customers.csv", "--label", "churned", "--text", "churned"], 2, "both --label and --text"),
        (["train", "customers.csv", "--label", "churned", "--binned", "ticket"], 1, "a column of numbers"),
        (["train", "customers.csv", "--label", "churned", "--name", "a;b"], 2, "--name takes"),
        (
            ["train", "customers.csv", "--label", "churned", "--db", "customers.csv"],
            2,
            "not a DuckDB database",
        ),
        (["train", "customers.csv", "--label", "churned", "--tune", "--method", "boost"], 2, "contradicts"),
        (["init", "customers", "--label", "churned", "--no-tune", "--method", "tune"], 2, "contradicts"),
        (["predict", "customers.csv", "--name", "other"], 2, "there is no model 'other'"),
        (["predict", "customers.csv", "--output", "absent/out.csv"], 2, "folder absent"),
        (["predict", "customers.csv", "--into", "model"], 2, "was not written by sqlbayes"),
        (["predict", "customers.csv", "--profile", "p"], 2, "must be a table"),
        (["predict", "customers", "--profile", "p", "--profiles-dir", "absent"], 2, "Check --profiles-dir"),
        (["predict", "customers.csv", "--dbt", "absent/dbt"], 2, "there is no executable absent/dbt"),
        (["predict", "customers.csv", "--dbt", "true"], 2, "did not answer as dbt"),
        (["export", "--dialect", "postgress"], 2, "Did you mean postgres?"),
    ],
)
def test_a_mistake_is_one_line(trained: Trained, arguments: list[str], status: int, message: str) -> None:
    result = sqlbayes(trained.folder, *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1)
    assert result.stderr.startswith("sqlbayes: ")
    assert message in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["report", "rows.csv", "--output", "rows.csv"],
        ["report", "--monitor", "rows.csv", "--output", "~/rows.csv"],
        ["report", "--output", "model"],
        ["report", "--output", "link"],
        ["export", "--dialect", "duckdb", "--output", "./model"],
        ["predict", "rows.csv", "--output", "model"],
        ["points", "--positive-class", "yes", "--output", "model"],
        ["report", "--profile", "local", "--output", "model"],
    ],
)
def test_an_output_never_replaces_what_it_was_made_from(trained, tmp_path, arguments):
    write_csv(tmp_path / "rows.csv", NEW)
    (tmp_path / "model").write_bytes(trained.db.read_bytes())
    (tmp_path / "link").symlink_to("model")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    place = [] if "--profile" in arguments else ["--db", "model"]
    result = sqlbayes(tmp_path, *arguments, *place, env=os.environ | {"HOME": str(tmp_path)})
    assert result.returncode == 2
    assert "would replace" in result.stderr
    assert {file: file.read_bytes() for file in before} == before


def test_predictions_can_be_added_to_their_own_file(trained, tmp_path):
    file = tmp_path / "rows.csv"
    write_csv(file, NEW)
    arguments = ["predict", "rows.csv", "--db", trained.db, "--output", file]
    assert "Warning" not in succeeded(sqlbayes(tmp_path, *arguments)).stderr
    rows = read_csv(file.read_text(encoding="utf-8"))
    assert list(rows[0]) == [*NEW[0], "predicted_class", "probability", "unseen_features"]
    assert len(rows) == len(NEW)
    assert "now has only those of --keep" in succeeded(sqlbayes(tmp_path, *arguments, "--keep", "id")).stderr


def test_a_tilde_is_the_home_folder_or_else_part_of_a_name(trained: Trained, tmp_path: Path) -> None:
    write_csv(trained.folder / "~old.csv", NEW)
    arguments = ["predict", "~old.csv", "--output=~/scores.csv"]
    succeeded(sqlbayes(trained.folder, *arguments, env=os.environ | {"HOME": str(tmp_path)}))
    assert len(read_csv((tmp_path / "scores.csv").read_text(encoding="utf-8"))) == len(NEW)


def test_a_locked_database_is_one_line_and_json(trained: Trained, tmp_path: Path) -> None:
    with duckdb.connect(tmp_path / "sqlbayes.duckdb"):
        result = sqlbayes(tmp_path, "train", trained.folder / "customers.csv", "--label", "churned", "--json")
    assert result.returncode == json.loads(result.stdout)["exit_code"] == 1
    assert (
        result.stderr
        == "sqlbayes: sqlbayes.duckdb is locked by another program. Close that, or use another --db.\n"
    )


def test_a_failed_train_leaves_the_previous_model(trained: Trained, tmp_path: Path) -> None:
    database = Path(shutil.copy(trained.db, tmp_path))
    result = sqlbayes(tmp_path, "train", trained.folder / "customers.csv", "--label", "id")
    assert result.returncode == 2
    assert "as an id or an amount would" in result.stderr
    assert query(database, "from model") == query(trained.db, "from model")


@pytest.fixture(scope="module")
def pair(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Any]:
    """Two untuned models trained at once: one from a frame, and one from a table with a column that leaks."""
    folder = tmp_path_factory.mktemp("pair")
    rows = pd.DataFrame(customers())
    frame = pd.DataFrame(
        {"plan": rows[ODD_NAME], "keen": rows["visits"] > 9, "grade": rows["visits"] % 3 * 5 - 1}
    )
    with duckdb.connect(folder / "table.duckdb") as connection:
        connection.register("rows", rows)
        connection.execute(
            "create table people as select spend, churned = 'Yes' as refunded, churned from rows"
        )
    models = [NaiveBayes(folder / f"{name}.duckdb", notify=lambda note: None) for name in ("frame", "table")]
    with ThreadPoolExecutor() as pool:
        first = pool.submit(models[0].fit, frame, "grade", tune=False)
        second = pool.submit(models[1].fit, "people", "churned", tune=False)
    return {"frame": frame, "from_frame": first.result(), "from_table": second.result()}


def test_two_calls_at_once_keep_to_their_own_databases(pair: dict[str, Any]) -> None:
    features = "select distinct feature from model where feature is not null order by 1"
    assert query(pair["from_frame"].db, features) == [("keen",), ("plan",)]
    assert query(pair["from_table"].db, features) == [("refunded",), ("spend",)]


def test_a_column_that_gives_the_label_away_is_named(pair: dict[str, Any], trained: Trained) -> None:
    warning, on_score = pair["from_table"].summary["warnings"]
    assert "nearly perfect" in on_score
    assert warning.startswith("'refunded' alone all but gives the label away")
    assert "gives the label away" not in trained.stderr


def test_an_untuned_model_on_a_frame_matches_scikit_learn(pair: dict[str, Any]) -> None:
    frame = pair["frame"]
    codes = frame[["plan", "keen"]].apply(lambda column: column.astype("category").cat.codes)
    oracle = CategoricalNB().fit(codes, frame["grade"])
    shuffled = frame.sample(frac=1, random_state=0)
    # A notebook may hold the database open meanwhile.
    with duckdb.connect(pair["from_frame"].db):
        scores = pair["from_frame"].predict(shuffled, probabilities=True).loc[frame.index]
    assert scores[["p__1", "p_4", "p_9"]].to_numpy() == pytest.approx(oracle.predict_proba(codes), abs=1e-9)
    assert list(scores["predicted_class"]) == list(oracle.predict(codes))
