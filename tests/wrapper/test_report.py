"""The report on models that a dbt project built, and the page drawn from figures alone."""

import re
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import pandas as pd
import pytest
from markupsafe import escape
from sklearn.metrics import log_loss
from sqlbayes import NaiveBayes, UsageError
from sqlbayes.operations import monitoring
from sqlbayes.report import canvas, render
from sqlbayes.running import job
from support.project import Project, macro

from .helpers import ODD_VALUE, cells, chart_texts, customers, sqlbayes, succeeded

APPEND = {"materialized": "incremental", "incremental_strategy": "append"}


def people(count: int, seed: int) -> list[dict[str, Any]]:
    """The segment, `category`, is also a column of the scorecard. `visits` is backwards in one."""
    rows = []
    for number, row in enumerate(customers(count, seed)):
        segment = [ODD_VALUE, ODD_VALUE, ODD_VALUE, None, "東京"][number % 5]
        visits = 20 - row["visits"] if segment is None else row["visits"]
        rows.append({"category": segment, "visits": visits, "spend": row["spend"], "churned": row["churned"]})
        rows[-1] |= {"id": number, "day": date(2025, 1, 6) + timedelta(weeks=number // 100)}
    return rows


@pytest.fixture(scope="module")
def shop(tmp_path_factory: pytest.TempPathFactory) -> Project:
    """The registry's first version reads only `spend`, its second is better, and its third is rejected."""
    project = Project(tmp_path_factory.mktemp("shop"))
    train, holdout = project.load("train", people(900, 1)), project.load("holdout", people(300, 2))
    segmented = project.model(
        "segmented",
        macro("fit", train, "churned", binned="visits", gaussian="spend", bins=4, group_by="category"),
    )
    project.model("scores", macro("predict", segmented, holdout, positive_class="Yes"))
    # The third week has no labels yet.
    outcomes = project.load("outcomes", people(300, 2)[:200])
    for features in (
        {"binned": "spend", "bins": 2},
        {"gaussian": ["spend", "visits"]},
        {"categorical": "category"},
    ):
        candidate = project.model("candidate", macro("fit", train, "churned", **features))
        registry = project.model("registry", macro("promote", candidate, holdout), **APPEND)
        served = project.model("served", macro("predict", registry, holdout, positive_class="Yes"))
        project.model("weeks", macro("monitor", served, outcomes, "id", "day", "churned", "Yes"))
        last = "+scores" if "bins" in features else "+weeks" if "categorical" in features else "candidate"
        project.dbt("run", "-s", last, "+registry").check()
    return project


@pytest.fixture(scope="module")
def segmented(shop: Project) -> str:
    succeeded(sqlbayes(shop.path, "report", "holdout", "--db", "warehouse.duckdb", "--name", "segmented"))
    return (shop.path / "report.html").read_text(encoding="utf-8")


def test_cut_offs_count_the_rows_of_all_segments(shop: Project, segmented: str) -> None:
    scores = shop.rows("scores")
    positives = sum(row["churned"] == "Yes" for row in scores)
    table = cells(segmented, "Cut-offs for")
    assert len(table) > 8
    for cutoff, *shown in table:
        flagged = [row for row in scores if row["positive_probability"] >= int(cutoff[:-1]) / 100]
        hits = sum(row["churned"] == "Yes" for row in flagged)
        shares = (len(flagged) / len(scores), hits / len(flagged), hits / positives)
        assert shown == [str(len(flagged)), *(f"{share:.1%}" for share in shares)]


def test_the_held_out_figures_come_from_the_given_rows(shop: Project, segmented: str) -> None:
    scores = shop.rows("scores")
    loss = log_loss([row["churned"] for row in scores], [row["positive_probability"] for row in scores])
    assert f"<small>Log loss</small><b>{loss:.3f}</b>" in segmented
    assert "on 300 held-out rows of holdout" in segmented
    assert sum(int(cell) for row in cells(segmented, "Confusion matrix") for cell in row if cell) == 300
    assert re.search(r"The top 2\d% of rows hold [45]\d% of this class", segmented)
    impacts = [float(row[4]) for row in cells(segmented, "<h3>Features")]
    assert impacts[0] > impacts[1] > 0


def test_the_page_opens_with_what_the_top_of_the_list_holds(shop: Project, segmented: str) -> None:
    scores = pd.DataFrame(shop.rows("scores")).fillna({"category": ""})
    places = scores.groupby("category")["positive_probability"].rank(method="min", ascending=False) - 1
    top = scores[places < 0.2 * scores.groupby("category")["id"].transform("size")]
    found = (top["churned"] == "Yes").sum() / (scores["churned"] == "Yes").sum()
    opening = segmented.split("<h1>")[1].split("<h2>")[0]
    assert f"list holds {found:.0%} of the rows where churned is Yes" in opening


def test_each_segment_has_its_metrics_and_its_scorecard(segmented: str) -> None:
    sizes = {row[0]: row[1] for row in cells(segmented, "<h3>Segments")}
    assert sizes == {escape(ODD_VALUE): "180", "(missing)": "60", "東京": "60"}
    for name in sizes:
        assert f"category = {name}" in segmented
    assert len(set(re.findall(r'src="([^"]*)" alt="The points of visits"', segmented))) == 3
    assert "<script" not in segmented


def test_a_registry_shows_its_serving_version_and_its_history(shop: Project, tmp_path: Path) -> None:
    NaiveBayes(shop.path / "warehouse.duckdb", "registry").report(tmp_path / "page.html", monitor="weeks")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "trained on 900 rows" in page
    assert "This is version 2" in page
    statuses = [(row[0], row[2]) for row in cells(page, "<h2>Versions")]
    assert statuses == [("3", "rejected"), ("2", "serving"), ("1", "retired")]
    assert "rejected" in chart_texts(page)["Log loss of each version"]
    assert sorted(row[:2] for row in cells(page, "<h3>Features")) == [
        ["spend", "gaussian"],
        ["visits", "gaussian"],
    ]
    assert "no held-out figures" in page

    weeks, first = cells(page, "How the predictions turned out"), shop.rows("served", "id")[:100]
    assert [week[:3] for week in weeks] == [[f"2025-01-{day}", "2", "100"] for day in ("20", "13", "06")]
    assert weeks[0][5:] == ["0", *"\N{EN DASH}" * 5]
    loss = log_loss([row["churned"] for row in first], [row["positive_probability"] for row in first])
    assert weeks[2][7] == f"{loss:.3f}"
    assert "2025-01-20" in chart_texts(page)["Log loss over time"]


def test_the_figures_of_monitor_are_read_from_a_file_too(shop: Project, tmp_path: Path) -> None:
    weeks = pd.DataFrame(shop.rows("weeks", "period")).assign(model_version=None, region=ODD_VALUE)
    weeks.to_csv(tmp_path / "weeks.csv", index=False)
    with job.start("model", Path(), None, None, print, print) as work:
        periods = monitoring.read(work, tmp_path / "weeks.csv")
    assert [row["log_loss"] for row in periods] == pytest.approx([*weeks["log_loss"][:2], None])
    assert {row["slice"] for row in periods} == {(("region", ODD_VALUE),)}
    with pytest.raises(UsageError, match="no column 'period'"):
        NaiveBayes(shop.path / "warehouse.duckdb", "registry").report(tmp_path / "a.html", monitor="holdout")


METRICS = dict.fromkeys(
    ["accuracy", "log_loss", "roc_auc", "balanced_accuracy", "macro_f1", "brier_score"], 0.5
)
METRICS |= {"row_count": 10, "baseline_accuracy": 0.4, "baseline_log_loss": 0.7}


def drawn(versions: Any = (), cells: Any = (), periods: Any = None, **outline: Any) -> str:
    model = {
        "label": "churned",
        "classes": [{"class_label": "No", "row_count": 30}, {"class_label": "Yes", "row_count": 20}],
        "ranked": [{"feature": "plan", "kind": "categorical", "importance": 0.1, "weight": 1}],
        "pairs": [],
        "ranked_pairs": [],
        "positive_class": "Yes",
        "points_table": None,
        "constraints": None,
        "overrides": [],
        "group_by": [],
        "threshold": None,
    }
    points = {"cells": list(cells), "curves": [], "words": [], "pairs": []}
    segment = {"segment": [], "row_count": 50, "shares": [], "densities": [], "points": points}
    figures = {"segments": [segment], "segment_count": 1, "regions": [], "versions": versions}
    return render("model", model | outline | figures, periods)


@pytest.mark.parametrize("curves", [{}, {"confusion": [], "roc": [], "calibration": []}])
def test_a_summary_without_gains_still_gives_a_page(curves: dict[str, Any]) -> None:
    page = drawn(held_out={"metrics": METRICS, **curves})
    assert "<b>0.500</b>" in page
    assert "For gains, cut-offs and impact" in page
    assert "Impact" not in page


def test_a_model_that_only_guesses_opens_by_saying_so() -> None:
    page = drawn(held_out={"metrics": METRICS | {"log_loss": 0.7}})
    assert "do not show that this model is better than a guess" in page


def test_periods_without_labels_draw_no_figure_that_needs_them() -> None:
    known = {"period": datetime(2025, 1, 6), "row_count": 9, "mean_probability": 0.2, "labelled_count": 0}
    page = drawn(periods=[dict.fromkeys(monitoring.NUMBERS) | known | {"slice": (("region", ODD_VALUE),)}])
    assert set(chart_texts(page)) == {"Predicted and observed rate over time", "Rows over time"}
    assert f"region = {escape(ODD_VALUE)}" in page
    assert "No prediction has been stored yet" in drawn(periods=[])


def test_a_points_table_too_long_to_print_is_left_out() -> None:
    line = {"segment": [], "feature": "plan", "row_count": 1, "positive_rate": 0}
    rows = [line | {"band": str(number), "points": number} for number in range(201)]
    page = drawn(points_table=[line | {"feature": "(base)", "points": 0}, *rows])
    assert "too long for this page" in page
    assert "<h2>Points table" not in page


def test_a_long_history_lists_the_latest_versions_and_the_serving_one() -> None:
    rejected = METRICS | {"status": "rejected", "created_at": "2025-01-31 02:00:00", "reason": ODD_VALUE}
    versions = [rejected | {"version": number, "training_rows": 50} for number in range(1, 366)]
    versions[0] |= {"status": "serving"}
    versions[-1] |= dict.fromkeys(METRICS)
    page = drawn(versions)
    assert [int(row[0]) for row in cells(page, "<h2>Versions")] == [*range(365, 355, -1), 1]
    assert "<script" not in page


def test_a_value_that_rules_a_class_out_is_still_drawn() -> None:
    cell = {"feature": "plan", "class_label": "Yes"}
    page = drawn(
        cells=[cell | {"category": "pro", "points": None}, cell | {"category": "basic", "points": 1}]
    )
    assert "pro" in chart_texts(page)["The points of plan"]


def test_all_points_are_drawn_on_one_scale() -> None:
    sizes = {"strong": 2, "weak": 0.001}
    ranked = [{"feature": name, "kind": "categorical", "importance": 0.1, "weight": 1} for name in sizes]
    points = [
        {"feature": name, "class_label": "Yes", "category": "a", "points": size}
        for name, size in sizes.items()
    ]
    texts = chart_texts(drawn(cells=points, ranked=ranked))
    assert texts["The points of weak"] == texts["The points of strong"]


@pytest.fixture(scope="module")
def weighted(tmp_path_factory: pytest.TempPathFactory) -> dict[str, str]:
    """The pages of a tuned model whose weights are then set by hand."""
    project = Project(tmp_path_factory.mktemp("weighted"))
    train = project.load("train", people(600, 1))
    plain = project.model(
        "plain", macro("fit", train, "churned", binned=["visits", "spend"], categorical="category")
    )
    project.model("tuned", macro("tune", plain, train, folds=2))
    project.dbt("run").check()
    pages = {}
    for name, weight in {"some": "case feature when 'category' then 0.5 else 0 end", "none": "0"}.items():
        project.query(f"update tuned set value = {weight} where kind = 'weight'")
        NaiveBayes(project.path / "warehouse.duckdb", "tuned").report(project.path / f"{name}.html")
        pages[name] = (project.path / f"{name}.html").read_text(encoding="utf-8")
    return pages


def test_features_of_weight_zero_are_named_and_not_drawn(weighted: dict[str, str]) -> None:
    page = weighted["some"]
    assert [row[0] for row in cells(page, "<h3>Features")] == ["category"]
    assert set(chart_texts(page)) == {"The points of category", "category in each class"}
    assert re.search("No effect on the score: (visits, spend|spend, visits)[.]", page)
    assert "only the priors" not in page


def test_a_model_of_only_the_priors_says_so(weighted: dict[str, str]) -> None:
    assert "This model kept only the priors" in weighted["none"]
    assert "<img" not in weighted["none"]
    assert 'class="bar"' not in weighted["none"]


def test_wide_characters_count_double_in_a_chart() -> None:
    assert [canvas.short(text, 6) for text in ("", "abcdef", "abcdefg", "東京都庁")] == [
        "",
        "abcdef",
        "abcde…",
        "東京…",
    ]
