"""`predict`'s reasons and further classes are those of `explain` and `posteriors`, in both layouts."""

import math

import pytest
from support.cases import assert_close, column, in_order
from support.project import macro, ref
from support.tables import crossed

TRAIN = [row for row in crossed(1, 500) if (row["y"], row["tier"]) != ("c", 2)]
SCORE = crossed(2, 40)
KINDS = {
    "categorical": ["plan", "side"],
    "binned": "depth",
    "gaussian": "age",
    "poisson": "visits",
    "bins": 4,
}
# Each model, and the class that its reasons are for.
CASES = {"plain": None, "segmented": "b", "worded": None, "boosted": "a", "certain": None}


@pytest.fixture(scope="module")
def run(project):
    train, score = project.load("train", TRAIN), project.load("score", SCORE)
    plain = project.model("plain", macro("fit", train, "y", **KINDS))
    project.model(
        "segmented", macro("fit", train, "y", **KINDS, group_by="tier", sample_weight="w", missing="category")
    )
    project.model("worded", macro("fit", train, "y", text="note", categorical="plan"))
    project.model(
        "certain", macro("fit", project.load("few", TRAIN[:25]), "y", categorical=["plan", "shop"], alpha=0)
    )
    project.model("boosted", macro("boost", plain, train, rounds=3))
    for name, positive in CASES.items():
        options = {"keep": "row_id", "positive_class": positive}
        project.model(f"{name}_parts", macro("explain", ref(name), score, **options, prior=False))
        project.model(f"{name}_classes", macro("posteriors", ref(name), score, keep="row_id"))
        for shape in ("wide", "narrow"):
            project.model(
                f"{name}_{shape}",
                macro("predict", ref(name), score, **options, reasons=3, top=3, shape=shape),
            )
    project.model("for_b", macro("explain", plain, score, keep="row_id", positive_class="b"))
    project.model(
        "named",
        macro("predict", plain, score, keep="row_id", probabilities={"c": "Chance of C"}, prefix="x "),
    )
    project.model("named_twice", macro("predict", plain, score, probabilities={"a": "probability"}))
    alike = project.model("alike", "select * from (values ('A b', 1), ('a-b', 2)) as rows(y, x)")
    project.model(
        "clashing",
        macro(
            "predict",
            project.model("cased", macro("fit", alike, "y", categorical="x")),
            alike,
            probabilities=True,
        ),
    )
    return project.dbt("run")


@pytest.mark.parametrize("shape", ["wide", "narrow"])
@pytest.mark.parametrize("name", CASES)
def test_reasons_and_classes(run, name, shape):
    parts, classes = run.rows(f"{name}_parts", "contribution_rank"), run.rows(f"{name}_classes", "class_rank")
    assert "(prior)" not in column(parts, "feature")
    predictions = run.rows(f"{name}_{shape}")
    assert len(predictions) == len(SCORE)
    for row in predictions:
        own = [
            part for part in parts if part["row_id"] == row["row_id"] and (part["contribution"] or 0) > 1e-12
        ]
        texts = [f"{part['feature']} = {part['feature_value']}" for part in own]
        assert [row[f"reason_{place}"] for place in (1, 2, 3)] == [*texts, None, None, None][:3]
        assert_close(
            [row[f"contribution_{place}"] for place in (1, 2, 3)],
            [*column(own, "contribution"), None, None, None][:3],
        )
        ranked = [each for each in classes if each["row_id"] == row["row_id"]]
        assert [row["class_2"], row["class_3"]] == [*column(ranked, "class_label"), None][1:3]
        assert_close(
            [row["probability_2"], row["probability_3"]], [*column(ranked, "probability"), None][1:3]
        )


def test_contributions_for_a_class_add_up_to_its_odds_against_its_strongest_rival(run):
    classes, parts = run.rows("plain_classes"), run.rows("for_b")
    for row in SCORE:
        chances = {
            each["class_label"]: each["probability"] for each in classes if each["row_id"] == row["row_id"]
        }
        own = [part for part in parts if part["row_id"] == row["row_id"]]
        rival = max("ac", key=chances.get)
        assert (own[0]["predicted_class"], own[0]["versus_class"]) == (max(chances, key=chances.get), rival)
        assert_close(sum(column(own, "contribution")), math.log(chances["b"] / chances[rival]))


def test_named_probabilities(run):
    expected = in_order([row for row in run.rows("plain_classes") if row["class_label"] == "c"])
    assert list(run.rows("named")[0])[-2:] == ["x unseen_features", "x Chance of C"]
    assert_close(column(in_order(run.rows("named")), "x Chance of C"), column(expected, "probability"))
    assert "two columns named 'probability'" in run.error("named_twice")
    assert "the classes 'A b' and 'a-b' would both be p_a_b, so the second is p_a_b_2" in run.output
