"""`promote` notices labels that went wrong in training and holdout alike, over three nights."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from support import oracle
from support.cases import column
from support.oracle import shifts
from support.project import Jinja, macro, ref

APPEND = {"materialized": "incremental", "incremental_strategy": "append"}
RANDOM = np.random.default_rng(3)


def world(size):
    """Four rows for each customer, which share their label."""
    a = np.repeat(RANDOM.normal(size=size // 4), 4)
    y = np.repeat(RANDOM.random(size // 4), 4) < 1 / (1 + np.exp(1.5 - 2 * a))
    return pd.DataFrame({"customer": np.arange(size) // 4, "a": a, "y": y, "w": RANDOM.integers(1, 4, size)})


def cut_short(rows):
    return rows.assign(y=rows.y | (rows.customer % 3 == 0))


def unchanged(rows):
    return rows


# What the second night does to the training rows, and to the holdout.
FAULTS = {
    "ordinary": (unchanged, unchanged),
    "inverted": (lambda rows: rows.assign(y=~rows.y),) * 2,
    "cut_short": (cut_short,) * 2,
    "rescaled": (lambda rows: rows.assign(a=rows.a + 1.5),) * 2,
    "holdout_only": (None, cut_short),
    "unguarded": (cut_short,) * 2,
    "released": (lambda rows: rows.assign(y=~rows.y),) * 2,
}
TRAIN, HOLDOUT = world(8000), world(3000)


@pytest.fixture(scope="module")
def nights(project):
    options = {"gaussian": "a", "key": "customer", "sample_weight": "w"}
    for name in FAULTS:
        candidate = project.model(
            f"{name}_model", macro("fit", project.load(f"{name}_train", TRAIN), "y", **options)
        )
        limit = None if name == "unguarded" else Jinja(f"var('{name}', 0.25)")
        holdout = project.load(f"{name}_holdout", HOLDOUT)
        project.model(name, macro("promote", candidate, holdout, max_shift=limit), **APPEND)
        project.model(f"{name}_versions", macro("versions", ref(name)), materialized="view")
    alarm = {"sqlbayes.candidate_promoted": {"name": "alarm", "config": {"severity": "warn"}}}
    project.write_yaml("models/tests.yml", {"models": [{"name": "cut_short", "data_tests": [alarm]}]})
    project.dbt("run").check()

    project.query("update released set feature = null where kind = 'settings'")
    for name, (train, holdout) in FAULTS.items():
        project.load(f"{name}_train", train(world(8000)) if train else TRAIN)
        project.load(f"{name}_holdout", holdout(world(3000)))
    second = project.dbt("build").check()
    versions = {name: project.rows(f"{name}_versions", "version") for name in FAULTS}

    project.load("holdout_only_holdout", HOLDOUT)
    project.dbt(
        "run", "--select", "cut_short", "holdout_only", "inverted", "--vars", "{cut_short: null}"
    ).check()
    return second, versions


@pytest.mark.parametrize("name", ["ordinary", "unguarded"])
def test_promoted(nights, name):
    assert column(nights[1][name], "status") == ["retired", "serving"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("inverted", "the class 'true' is 7"),
        ("cut_short", "the class 'true' is 5"),
        ("holdout_only", "when version 1 was promoted"),
        ("rescaled", "its probabilities differ from those of version 1"),
        ("released", "the log loss of version 1 is"),
    ],
)
def test_rejected_with_both_figures(nights, name, words):
    first, second = nights[1][name]
    assert (first["status"], second["status"]) == ("serving", "rejected")
    assert words in second["reason"]
    assert (
        f"is {round(second['serving_metric'], 4)}, and was {round(first['log_loss'], 4)}" in second["reason"]
    )


def test_the_log_has_the_reason_and_without_max_shift_a_warning(nights):
    run, versions = nights
    assert run["alarm"].status == "warn"
    assert f"version = 2, reason = {versions['cut_short'][1]['reason']}" in run.output
    assert "With max_shift=0.25 that would reject unguarded_model" in run.output
    assert "would reject ordinary_model" not in run.output


def test_a_shift_can_be_accepted_or_mended_and_is_recorded_once(project, nights):
    def statuses(name):
        return column(project.rows(f"{name}_versions", "version"), "status")

    assert statuses("cut_short") == statuses("holdout_only") == ["retired", "rejected", "serving"]
    assert statuses("inverted") == ["serving", "rejected"]


def test_the_figures_are_the_oracles_and_the_rows_of_one_customer_count_as_one(project, nights):
    def probabilities(train, rows):
        model = oracle.fit(train.to_dict("records"), "y", gaussian=["a"], sample_weight="w")
        return model.probabilities(rows.to_dict("records"))[:, 1]

    def profile(rows):
        labels, weights, keys = (rows[name].to_numpy() for name in ("y", "w", "customer"))
        return shifts.profile(labels, probabilities(TRAIN, rows), weights, keys)

    (row,) = project.query("select feature from rescaled where kind = 'settings'")
    stored, expected = json.loads(row["feature"])["profile"], profile(HOLDOUT)
    assert stored["shares"]["true"] == pytest.approx([expected.share, expected.rows])
    assert stored["loss"] == pytest.approx([expected.loss, expected.loss_variance])
    assert expected.rows < len(HOLDOUT) / 4

    train, rows = (pd.DataFrame(project.rows(f"rescaled_{part}")) for part in ("train", "holdout"))
    serving, now = probabilities(TRAIN, rows), profile(rows)
    gap = np.average(abs(serving - probabilities(train, rows)), weights=rows.w)
    minority = min(sample.w[sample.y].sum() for sample in (TRAIN, train))
    allowed = shifts.allowed_gap(serving, rows.w, now, np.average(TRAIN.y, weights=TRAIN.w), minority, 0.25)
    reason = nights[1]["rescaled"][1]["reason"]
    assert f"by {round(gap, 4)} on average, where {round(allowed, 4)} is allowed" in reason
    assert shifts.loss_has_shifted(expected, now, np.average(train.y, weights=train.w), 0.25)
    assert shifts.share_has_shifted(expected, now, 0.25) == ("the class" in reason)


@pytest.fixture(scope="module")
def failed_night(project, nights):
    """A cut-off that cannot be met, an old label that was corrected, and a rollback without a candidate."""
    holdout, days = project.source("ordinary_holdout"), [date(2025, 3, 1), date(2025, 3, 2)]
    cut = project.model(
        "cut", macro("with_cutoffs", ref("ordinary_model"), holdout, True, min_precision=0.999)
    )
    project.model("ordinary", macro("promote", cut, holdout), **APPEND)
    project.model("scores", macro("predict", ref("ordinary"), holdout, keep=[]))
    project.model("bare_scores", macro("predict", cut, holdout))

    dated = TRAIN.assign(day=np.resize(days, len(TRAIN)))
    counts = project.model(
        "counts", macro("fit", project.load("dated", dated), "y", gaussian="a", batch="day")
    )
    corrected = project.load("corrected", dated.assign(y=dated.y ^ (dated.index == 1)))
    project.model("boosted", macro("boost", counts, corrected))

    project.query("update unguarded set created_at = created_at - interval 8 days")
    project.model("unguarded", macro("promote", ref("boosted"), holdout, pin=1), **APPEND)
    project.dbt("run", "--select", "unguarded").check()
    age = {"sqlbayes.max_model_age": {"name": "is_fresh", "arguments": {"days": 7}}}
    project.write_yaml("models/tests.yml", {"models": [{"name": "unguarded", "data_tests": [age]}]})
    project.dbt("test", "--select", "is_fresh").check()
    return project.dbt("run", "--select", "cut+", "+boosted")


def test_an_unmet_cutoff_is_a_rejected_candidate(failed_night):
    latest = failed_night.rows("ordinary_versions", "version")[-1]
    assert latest["status"] == "rejected"
    assert latest["reason"].startswith("min_precision=0.999 cannot be promised")
    assert set(column(failed_night.rows("scores"), "model_version")) == {2}
    assert "cut has no cut-offs: min_precision=0.999" in failed_night.error("bare_scores")


def test_a_corrected_label_is_named_by_its_batch(failed_night):
    assert "The classes differ where 'day' is 2025-03-02. " in failed_night.error("boosted")


def test_a_pin_needs_no_candidate_and_restarts_the_age(project, failed_night):
    assert column(project.rows("unguarded_versions", "version"), "status") == ["serving", "retired"]
