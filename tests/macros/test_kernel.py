"""Kernel densities from counts on a grid, beside SciPy's exact ones."""

import numpy as np
import pytest
from support.cases import Case, assert_close, column, probabilities
from support.project import macro, ref
from support.tables import table

SHAPES = {
    "two_peaks": lambda random, k: random.normal(random.choice([-3, 3]) * (1 + k) / 2, 1),
    "skewed": lambda random, k: random.lognormal(k / 2, 1.5),
    "whole": lambda random, k: float(random.poisson(3 + 2 * k)),
    "zero_heavy": lambda random, k: random.exponential(50) * (random.random() < 0.2 + 0.2 * k),
    "far": lambda random, k: 1.7e9 + random.normal(k, 1),
}


def drawn(seed, size):
    random = np.random.default_rng(seed)
    cells = [
        (k, *(shape(random, k) for shape in SHAPES.values()), i % 3 + 1, i % 2, i % 5)
        for i, k in enumerate(random.choice(3, size, p=[0.5, 0.3, 0.2]).tolist())
    ]
    return table(f"y {' '.join(SHAPES)} w side day", *cells)


TRAIN, SCORE = drawn(1, 1500), drawn(2, 400)
CASES = {name: Case(TRAIN, SCORE, kernel=name) for name in SHAPES} | {
    "together": Case(TRAIN, SCORE, kernel=list(SHAPES), categorical="side"),
    "few": Case(TRAIN[:40], SCORE, kernel="two_peaks"),
    "outlier": Case([*TRAIN, TRAIN[0] | {"two_peaks": 1e9}], SCORE, kernel="two_peaks"),
    "options": Case(TRAIN, SCORE, kernel="two_peaks", sample_weight="w", group_by="side", batch="day"),
}


@pytest.fixture(scope="module")
def run(project):
    for name, case in CASES.items():
        case.predict(project, name)
    model, train, rows = ref("two_peaks_model"), project.source("few_train"), project.source("few_rows")
    remote = project.load("remote", table("two_peaks", (1e3,), (-1e300,), (None,)))
    project.model("remote_scores", macro("predict", model, remote, probabilities=True))
    project.model("narrow", macro("predict", model, rows, keep="row_id", probabilities=True, shape="narrow"))
    project.model("drifted", macro("drift", model, rows))
    project.model("importance", macro("feature_importance", ref("together_model")))
    project.model("validated", macro("cross_validate", model, project.source("two_peaks_train"), "row_id"))
    tuned = project.model("tuned", macro("tune", ref("few_model"), train))
    project.model("tuned_metrics", macro("evaluate", tuned, rows))
    odd = table("y x", ("a", 1.0), ("a", 1.0), ("b", 2.0), ("c", None))
    Case([row | {"same": 5} for row in odd], kernel=["x", "same"]).predict(project, "odd")
    return project.dbt("run")


@pytest.mark.parametrize("name", CASES)
def test_probabilities_are_within_half_a_percent_of_the_exact_ones(run, name):
    found, exact = probabilities(run.rows(name)), CASES[name].oracle.probabilities(SCORE)
    assert np.abs(found - exact).mean() < 0.005
    assert set(column(run.rows(name), "unseen_features")) == {0}


def test_both_layouts_agree(run):
    assert_close(probabilities(run.rows("narrow")), probabilities(run.rows("two_peaks")))


def test_far_outside_the_data_the_priors_decide(run):
    assert_close(probabilities(run.rows("remote_scores")), [CASES["two_peaks"].oracle.priors] * 3)


def test_constants_single_rows_and_a_class_without_values(run):
    assert column(run.rows("odd", "row_id"), "predicted_class") == ["a", "a", "b", "a"]


def test_the_other_macros_read_it(run):
    assert run.rows("drifted")[0]["psi"] < 0.2
    assert all(0.05 < row["importance"] < 0.6 for row in run.rows("importance") if row["feature"] == "whole")
    assert all(row["log_loss"] < row["baseline_log_loss"] for row in run.rows("validated"))
    assert run.rows("tuned_metrics")[0]["log_loss"] < 1.1
