"""Cut-offs learned on held-out rows hold on fresh ones."""

import re

import pytest
from support.project import macro, ref

SEEDS = range(4)
BOUNDS = {"positive_class": 1, "min_precision": 0.7, "max_error": 0.15, "coverage": 0.9}
# The rows that are held out, the bounds, and the one that is refused.
IMPOSSIBLE = {
    "too_precise": (3000, {"positive_class": 1, "min_precision": 0.999}, "min_precision"),
    "both": (3000, {"positive_class": 1, "min_precision": 0.7, "min_recall": 0.99}, "min_recall"),
    "few_for_error": (40, {"max_error": 0.05}, "max_error"),
    "few_for_recall": (40, {"positive_class": 1, "min_recall": 0.95}, "min_recall"),
    "few_for_coverage": (40, {"coverage": 0.99}, "coverage"),
}


def rows(first, size):
    noise = "(hash(i, {}) % 1000 + hash(-i, {}) % 1000) / 1000"
    return (
        f"select i, hash(i) % 3 as y, y + {noise.format(1, 2)} * 1.5 as x,"
        f" (y = 1)::int + {noise.format(3, 4)} * 1.5 as z,"
        f" i % 2 as side, 1 + i % 3 as w from range({first}, {first + size}) as ids(i)"
    )


@pytest.fixture(scope="module")
def run(project):
    train, fresh = project.model("train", rows(0, 3000)), project.model("fresh", rows(10**6, 60_000))
    model = project.model("model", macro("fit", train, "y", gaussian=["x", "z"]))
    regional = project.model(
        "regional", macro("fit", train, "y", gaussian=["x", "z"], group_by="side", sample_weight="w")
    )
    for seed in SEEDS:
        held_out = project.model(f"held_out_{seed}", rows(10**4 * (seed + 1), 3000))
        cut = project.model(
            f"cut_{seed}", macro("with_cutoffs", regional if seed % 2 else model, held_out, **BOUNDS)
        )
        shape = "narrow" if seed > 1 else "wide"
        project.model(f"scores_{seed}", macro("predict", cut, fresh, shape=shape))
        project.model(f"sets_{seed}", macro("posteriors", cut, fresh, shape=shape))
    held_out = ref("held_out_0")
    recalling = project.model(
        "recalling", macro("with_cutoffs", ref("cut_0"), held_out, positive_class=1, min_recall=0.9)
    )
    registry = project.model(
        "registry",
        macro("promote", recalling, held_out),
        materialized="incremental",
        incremental_strategy="append",
    )
    project.model("recall", macro("evaluate", registry, fresh, positive_class=1))
    project.model("overruled", macro("evaluate", registry, fresh, positive_class=1, threshold=0.99))
    project.model("held_out_sets", macro("posteriors", ref("cut_0"), held_out))
    for name, (size, bounds, _) in IMPOSSIBLE.items():
        project.model(
            name, macro("with_cutoffs", model, project.model(f"{name}_rows", rows(10**4, size)), **bounds)
        )
    project.model("no_bound", macro("with_cutoffs", model, held_out))
    project.model("no_class", macro("with_cutoffs", model, held_out, min_recall=0.5))
    return project.dbt("run")


def figures(run, name, selected):
    run.built(name)
    return list(run.project.query(f"select {selected} from {name}")[0].values())


@pytest.mark.parametrize("seed", SEEDS)
def test_the_bounds_hold_on_fresh_rows_without_being_far_too_safe(run, seed):
    precision, error, members = figures(
        run,
        f"scores_{seed}",
        "avg((y = 1)::int) filter (predicted_class = 1),"
        " avg((y <> predicted_class)::int) filter (confident), sum(set_size)",
    )
    coverage, listed = figures(
        run, f"sets_{seed}", "avg(in_set::int) filter (class_label = y), count(*) filter (in_set)"
    )
    assert 0.7 <= precision < 0.78
    assert 0.1 < error <= 0.15
    assert coverage == pytest.approx(0.9, abs=0.015)
    assert members == listed


def test_the_set_is_that_of_split_conformal_prediction(run):
    assert figures(run, "held_out_sets", "count(*) filter (in_set and class_label = y)") == [
        2701
    ]  # 0.9 × 3,001, rounded up


def test_a_registry_keeps_the_threshold_and_an_argument_overrules_it(run):
    assert 0.9 <= run.rows("recall")[0]["recall"] < 0.95
    assert run.rows("overruled")[0]["recall"] < 0.5
    assert [row["category"] for row in run.rows("recalling") if row["kind"] == "cutoff"] == ["threshold"]


def test_a_bound_that_cannot_be_met_gives_the_best_that_can(run):
    for name, (_, bounds, argument) in IMPOSSIBLE.items():
        best = re.search(rf"sqlbayes: {argument}=.* The best that can is (0\.\d+)", run.error(name))[1]
        run.project.model(
            name, macro("with_cutoffs", ref("model"), ref(f"{name}_rows"), **bounds | {argument: float(best)})
        )
    run.project.dbt("run", "--select", *IMPOSSIBLE).check()


def test_refusals(run):
    assert "needs min_precision, min_recall, max_error or coverage" in run.error("no_bound")
    assert "needs positive_class" in run.error("no_class")


def test_the_log_says_that_unequal_weights_void_the_guarantee(run):
    assert run.output.count("'w' run from 1.0 to 3.0, so the bounds are estimates") == len(SEEDS) // 2
