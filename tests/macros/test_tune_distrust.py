"""`tune` with weights, repeated rows, tiny classes, extreme rows, no evidence and the wrong rows."""

import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
from support import data
from support.cases import column, probabilities
from support.project import macro, ref
from support.tables import customers, table
from support.tuning import tuned_values


def coin_flips(seed, size=3000):
    """A label that nothing predicts, and a category with 1,500 values."""
    random = np.random.default_rng(seed)
    columns = [random.integers(high, size=size) for high in (2, 1500, 50)]
    return table("y noise w", *zip(*(c.tolist() for c in (*columns[:2], columns[2] + 1)), strict=True))


def signal(seed, size, rate=0.5):
    """`a` and its copy `b` speak of the label, as `c` and `d` do. `noise` does not."""
    random = np.random.default_rng(seed)
    y = random.random(size) < rate
    a, c, d = ((random.random(size) < np.where(y, p, 1 - p)).astype(int) for p in (0.8, 0.7, 0.6))
    b = np.where(random.random(size) < 0.97, a, 1 - a)
    columns = [y.astype(int), a, b, c, d, random.integers(800, size=size)]
    return table("y a b c d noise", *zip(*(c.tolist() for c in columns), strict=True))


def counted(rows, columns):
    counts = Counter(tuple(row[name] for name in columns.split()) for row in rows)
    return table(f"{columns} w", *((*cells, count) for cells, count in counts.items()))


def visits(seed):
    """400 people, each seen eight times in a home town of their own, with a label that is a coin flip."""
    random = np.random.default_rng(seed)
    people = [(person, int(random.integers(2)), int(random.integers(600))) for person in range(400)]
    return table("person y town x", *((*person, random.normal()) for person in people for _ in range(8)))


FLIPS, SIGNAL, RARE = coin_flips(1), signal(2, 20000), signal(3, 30000, rate=0.05)
FOUR = {"categorical": ["a", "b", "c", "d"]}
NOISE = {"categorical": "noise"}
PENGUINS = data.penguins().to_pylist()
MEASURES = {"gaussian": ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]}
BIRDS = [row | {"y": row["species"]} for row in PENGUINS]


def birds(**changes):
    return [row | changes.get(f"row_{row['row_id']}", {}) for row in BIRDS]


# The training rows, the options of `fit`, and the rows to judge on.
CASES = {
    "tens": ([row | {"w": 10} for row in FLIPS], NOISE | {"sample_weight": "w"}, coin_flips(4)),
    "uneven": (FLIPS, NOISE | {"sample_weight": "w"}, [row | {"w": 1} for row in coin_flips(4)]),
    "repeated": (FLIPS * 10, NOISE, coin_flips(4)),
    "whole": (SIGNAL, FOUR, signal(5, 5000)),
    "counts": (counted(SIGNAL, "y a b c d"), FOUR | {"sample_weight": "w"}, signal(5, 5000)),
    "rare": (RARE, FOUR, signal(6, 20000, rate=0.05)),
    "down_sampled": (
        [row | {"w": 1 if row["y"] else 20} for row in RARE if row["y"] or row["row_id"] % 20 == 0],
        {"categorical": [*FOUR["categorical"], "noise"], "sample_weight": "w"},
        signal(6, 20000, rate=0.05),
    ),
    "keyed": (visits(7), {"categorical": "town", "gaussian": "x"}, visits(8)),
    "birds": (BIRDS, MEASURES, BIRDS),
    "typos": (birds(row_0={"y": "adelie"}, row_1={"y": "adelie"}), MEASURES, BIRDS),
    "many_typos": (birds(**{f"row_{i}": {"y": f"adelie {i // 2}"} for i in range(4, 18)}), MEASURES, BIRDS),
    "extremes": (
        birds(row_0={"body_mass_g": 3750000}, row_160={"bill_depth_mm": 1500.0}),
        MEASURES,
        BIRDS,
    ),
    # Thirty rows that one feature decides: any weight below 1 only blurs them.
    "sharp": (table("y a", *((i % 2, i % 2) for i in range(30))), {"categorical": "a", "alpha": 5}, None),
}

INTENTS = table(
    "y note",
    *(
        (label, " ".join(np.random.default_rng([label, i]).choice([f"w{label + k}" for k in range(6)], 4)))
        for label, size in enumerate([400, 300, 200, 12, 6])
        for i in range(size)
    ),
)


@pytest.fixture(scope="module")
def run(project):
    for name, (rows, options, judged) in CASES.items():
        train, test = project.load(f"{name}_train", rows), project.load(f"{name}_test", judged or rows)
        plain = project.model(f"{name}_plain", macro("fit", train, "y", **options))
        tuned = project.model(name, macro("tune", plain, train, key="person" if name == "keyed" else None))
        project.model(f"{name}_metrics", macro("evaluate", tuned, test))
    for name in ("extremes", "sharp"):
        judged = project.source(f"{name}_test")
        project.model(f"{name}_before", macro("evaluate", ref(f"{name}_plain"), judged))

    intents = project.load("intents", INTENTS)
    worded = project.model("worded", macro("fit", intents, "y", text="note"))
    tuned = project.model("worded_tuned", macro("tune", worded, intents))
    unknown = project.load("unknown", table("note", ("never heard of it",), ("",), (None,)))
    project.model("no_evidence", macro("predict", tuned, unknown, keep="row_id", probabilities=True))

    rows = customers(9, 200)
    model = project.model(
        "model", macro("fit", project.load("own", rows), "y", categorical="plan", gaussian="age")
    )
    others = {
        "fewer": rows[:150],
        "shuffled": [row | {"y": other["y"]} for row, other in zip(rows, rows[::-1], strict=True)],
        "older": [row | {"age": row["age"] and row["age"] + 1} for row in rows],
    }
    for name, other in others.items():
        project.model(name, macro("tune", model, project.load(f"{name}_rows", other)))
    return project.dbt("run")


def loss(run, name):
    return run.rows(f"{name}_metrics")[0]["log_loss"]


@pytest.mark.parametrize("name", ["tens", "uneven", "repeated", "keyed"])
def test_no_row_predicts_itself(run, name):
    assert loss(run, name) < np.log(2) + 0.015


def test_a_table_of_counts_tunes_as_its_rows_do(run):
    assert len(CASES["counts"][0]) == len(list(product(range(2), repeat=5)))
    assert loss(run, "counts") == pytest.approx(loss(run, "whole"), abs=0.001)


def test_down_sampled_rows_with_weights_tune_as_all_rows_do(run):
    assert loss(run, "down_sampled") < loss(run, "rare") * 1.02
    assert tuned_values(run.rows("down_sampled"), "weight")["noise"] < 0.15


@pytest.mark.parametrize("name", ["typos", "many_typos"])
def test_tiny_classes_do_not_decide_the_weights(run, name):
    assert run.rows(f"{name}_metrics")[0]["accuracy"] > 0.93
    assert sum(tuned_values(run.rows(name), "weight").values()) > 0.6 * sum(
        tuned_values(run.rows("birds"), "weight").values()
    )


def test_extreme_rows_do_not_decide_the_weights(run):
    assert loss(run, "extremes") <= run.rows("extremes_before")[0]["log_loss"]
    assert run.rows("extremes_metrics")[0]["accuracy"] > 0.93


def test_the_result_is_never_worse_on_its_own_held_out_rows(run):
    pattern = r"log loss of (\w+) is ([\d.]+) when plain, ([\d.]+) when tuned, .*? alone\.(.*)"
    lines = re.findall(pattern, run.output)
    assert len(lines) == len(CASES) + 1
    for name, plain, tuned, verdict in lines:
        if float(tuned) > float(plain) or "keeps the tuned" not in verdict:
            weight = 0 if "keeps the priors" in verdict else 1
            assert "keeps the tuned" not in verdict
            assert set(tuned_values(run.rows(name.removesuffix("_plain")), "weight").values()) == {weight}
    assert loss(run, "sharp") <= run.rows("sharp_before")[0]["log_loss"]


def test_no_evidence_gives_the_priors(run):
    priors = np.bincount(column(INTENTS, "y")) / len(INTENTS)
    assert max(map(abs, tuned_values(run.rows("worded_tuned"), "offset").values())) > 0.01
    np.testing.assert_allclose(probabilities(run.rows("no_evidence")), [priors] * 3, atol=1e-9)


@pytest.mark.parametrize(("name", "word"), [("fewer", "class"), ("shuffled", "'age'"), ("older", "'age'")])
def test_rows_that_did_not_train_the_model_are_refused(run, name, word):
    message = run.error(name).partition("sqlbayes:")[2].splitlines()[0]
    assert "does not hold the rows that trained model" in message
    assert word in message


def test_no_scratch_table_is_left(run, project):
    assert project.query("from duckdb_tables() where table_name like '%sqlbayes%'") == []


def test_the_last_step_is_reported(run, project):
    assert "last step" not in run.output
    cut_short = project.dbt("run", "--select", "birds", "--vars", "{sqlbayes_max_steps: 1}").check()
    assert "sqlbayes: tuning birds_plain stopped at its last step" in cut_short.output
