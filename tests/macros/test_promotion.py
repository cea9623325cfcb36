"""`promote` takes two candidates for one only if they score alike, and measures rivals by one yardstick."""

import numpy as np
import pytest
from support import shapes
from support.cases import column
from support.project import macro, ref

APPEND = {"materialized": "incremental", "incremental_strategy": "append"}
RANDOM = np.random.default_rng(11)


def rows(size):
    frame = shapes.numbers(RANDOM, size, strength=2)
    return frame.assign(
        tiny=frame.a * 1e-8,
        flipped=frame.a * -1e-8,
        far=1e9 + frame.a,
        other=1 - frame.y,
        w=np.where(frame.y == 1, 30, 1),
    )


def with_threshold(value):
    model = "{{ ref('cut') }}"
    return f"select * replace (case when kind = 'cutoff' then {value} else value end as value) from {model}"


def refitted(train, source, **options):
    renamed = f"with renamed as (select y, {source} as x from {{{{ {train} }}}})\n"
    return renamed + macro("fit", "renamed", "y", **options)


@pytest.fixture(scope="module")
def run(project):
    """Each registry gets one candidate, and then another."""
    train, holdout = project.load("train", rows(1500)), project.load("held", rows(1500))
    judged = project.model("holdout", f"select *, tiny as x from {{{{ {holdout} }}}}")
    plain = macro("fit", train, "y", gaussian=["a", "b"])
    project.model("cut", macro("with_cutoffs", project.model("plain", plain), judged, 1, min_recall=0.8))
    mixed = macro("fit", train, "y", gaussian=["far", "tiny"], binned="b", kernel="c", sample_weight="w")
    contests = {
        "threshold": (with_threshold(2e-10), with_threshold(5e-29)),
        "corrected": (refitted(train, "flipped", gaussian="x"), refitted(train, "tiny", gaussian="x")),
        "rescaled": (refitted(train, "tiny * 2", gaussian="x"), refitted(train, "tiny", gaussian="x")),
        "edges": (refitted(train, "tiny * 1.2", binned="x"), refitted(train, "tiny", binned="x")),
        "unchanged": (mixed, mixed),
        "weighted": (plain, macro("fit", train, "y", gaussian=["a", "b"], sample_weight="w")),
        "relabelled": (plain, macro("fit", train, "other", gaussian=["a", "b"])),
    }
    for turn in (0, 1):
        for name, candidates in contests.items():
            candidate = project.model(f"{name}_candidate", candidates[turn])
            project.model(name, macro("promote", candidate, judged), **APPEND)
            project.model(f"{name}_versions", macro("versions", ref(name)))
        last = project.dbt("run")
    return last


def statuses(run, name):
    return column(run.rows(f"{name}_versions", "version"), "status")


@pytest.mark.parametrize("name", ["threshold", "rescaled", "edges"])
def test_a_change_in_tiny_numbers_is_judged(run, name):
    assert statuses(run, name) == ["retired", "serving"]


def test_a_candidate_that_is_worse_than_its_baseline_never_serves(run):
    assert statuses(run, "corrected") == ["rejected", "serving"]
    assert "worse than the baseline" in run.rows("corrected_versions", "version")[0]["reason"]


def test_the_same_candidate_adds_nothing(run):
    assert len(statuses(run, "unchanged")) == 1


def test_a_candidate_is_not_measured_by_weights_of_its_own(run):
    first, second = run.rows("weighted_versions", "version")
    assert (second["status"], second["row_count"]) == ("rejected", 1500)
    assert second["serving_metric"] == pytest.approx(first["log_loss"])
    assert "without weights" in second["reason"]


def test_another_label_is_refused(run):
    assert "predicts the label 'other'" in run.error("relabelled").partition("sqlbayes:")[2]
    assert set(column(run.project.rows("relabelled"), "version")) == {1}
