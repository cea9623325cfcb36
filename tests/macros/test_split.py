"""`split` keeps together what belongs together, gives each side its share, and says when it cannot."""

import json
from datetime import UTC, date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from support import shapes
from support.oracle import dealing
from support.project import macro

RANDOM = np.random.default_rng(7)
SNAPSHOTS = [
    {
        "row_id": 300 * week + person,
        "person": f"p{person}",
        "day": None if person == 7 else date(2025, 1, 6) + timedelta(weeks=week),
        "moment": datetime(2025, 1, 6, 23, tzinfo=UTC) + timedelta(weeks=week, hours=person % 3),
        "season": 2000 + week,
        "y": None if week >= 16 else int(RANDOM.random() < 0.3),
    }
    for week in range(20)
    for person in range(300)
]
TIMED = {
    "by_day": ("day", 30, timedelta(30), 0.2),
    "on_the_edge": ("day", "2 weeks", timedelta(14), 0.3),
    "by_moment": ("moment", "90 minutes", timedelta(minutes=90), 0.23),
    "no_horizon": ("day", 0, timedelta(0), 0.2),
    "by_season": ("season", 2, 2, 0.2),
}
TOGETHER = {
    "some_twice": shapes.NUMBERS,
    "few_often": shapes.NUMBERS,
    "oversampled": shapes.NUMBERS,
    "reposted": ["review"],
}
APART = ["flags", "many_values", "idle_rows", "related_flags"]
REFUSALS = {
    "one_time": ({"time": "one"}, "fewer than two times in 'one'"),
    "all_gap": ({"time": "day", "horizon": 400}, "nothing to train on"),
    "one_key": ({"key": "one"}, "the key 'one' has too few values"),
    "horizon_alone": ({"horizon": 3}, "horizon needs time"),
    "months": ({"time": "day", "horizon": "1 month"}, "horizon must be a number of days"),
    "negative": ({"time": "day", "horizon": -1}, "horizon must be a number of days"),
    "text_time": ({"time": "person", "horizon": 1}, "'person' is varchar"),
    "no_share": ({"share": 0}, "share must be above 0"),
    "taken": ({"name": "Day"}, "already has a column 'Day'"),
    "no_column": ({"key": "persons"}, "Did you mean 'person'"),
    "label_key": ({"key": "y"}, "cannot be the key"),
}

# So many rows that some of their draws are equal by chance.
CROWD = 200_000


def shape(name, size):
    """Shuffled, and with an id that differs even between copies."""
    frame = shapes.SHAPES[name].train(np.random.default_rng(3), size)
    return frame.sample(frac=1, random_state=1).reset_index(drop=True).reset_index(names="row_id")


@pytest.fixture(scope="module")
def run(project):
    snapshots = project.load("snapshots", [row | {"one": 1} for row in SNAPSHOTS])
    far_away = {"pre_hook": "set time zone 'Asia/Kathmandu'", "post_hook": "set time zone 'UTC'"}
    for name, (time, horizon, _, share) in TIMED.items():
        options = {"key": "person", "time": time, "horizon": horizon, "share": share}
        project.model(name, macro("split", snapshots, "y", **options), **far_away)
    hidden = project.model("hidden", f"select * from {{{{ {snapshots} }}}}", materialized="ephemeral")
    project.model("by_key", macro("split", hidden, "y", key="person"), materialized="view")
    project.model("by_two", macro("split", snapshots, "y", key=["person", "day"], name="side"))
    for name, (options, _) in REFUSALS.items():
        project.model(name, macro("split", snapshots, "y", **options))
    figures = f"sqlbayes.split_figures({snapshots}, 'y', key='person', time='day', horizon=30)"
    project.model("figures", f"select {{{{ sqlbayes.literal(tojson({figures})) }}}} as figures")

    for name in [*TOGETHER, *APART, "values_five_times"]:
        project.model(name, macro("split", project.load(f"{name}_rows", shape(name, 4000)), "y"))
    backwards = project.model("backwards", "from {{ source('raw', 'flags_rows') }} order by row_id desc")
    project.model("flags_again", macro("split", backwards, "y"))
    counts = project.load("counts_rows", shape("counts", 20_000))
    project.model("counts", macro("split", counts, "y", sample_weight="w"))

    for seed in range(6):
        stores = {"store": [f"{seed}{row % 3}" for row in range(60)], "y": [row % 2 for row in range(60)]}
        project.model(f"stores_{seed}", macro("split", project.load(f"s{seed}", stores), "y", key="store"))
    labels = np.where(
        np.arange(900) < 600, np.arange(900) // 5, np.where(np.arange(900) < 640, range(900), -1)
    )
    rare = project.load("rare_rows", shapes.numbers(RANDOM, 900).assign(y=labels))
    project.model("rare", macro("split", rare, "y"))
    guests = project.load("guests_rows", shape("different", 2000).assign(person=[None, "a"] * 1000))
    project.model("guests", macro("split", guests, "y", key="person"))
    crowd = project.load("crowd", shape("different", CROWD))
    for name, key in {"crowd_by_row": "none", "crowd_by_key": "'row_id'"}.items():
        figures = f"sqlbayes.split_figures({crowd}, 'y', key={key})"
        project.model(name, f"select {{{{ sqlbayes.literal(tojson({figures})) }}}} as figures")
    return project.dbt("run")


def frame(run, name):
    return pd.DataFrame(run.rows(name)).sort_values("row_id", ignore_index=True)


def sides(run, name):
    run.built(name)
    return [row["split"] for row in run.project.query(f"select split from {name} order by row_id")]


@pytest.mark.parametrize("name", TIMED)
def test_the_latest_labelled_times_are_held_out_after_a_gap(run, name):
    time, _, horizon, share = TIMED[name]
    assert sides(run, name) == dealing.sides_by_time(SNAPSHOTS, "y", time, horizon, share)
    assert ("gap" in sides(run, name)) == bool(horizon)


def test_keys_are_held_out_by_their_hash(run):
    assert sides(run, "by_key") == dealing.sides_by_key(SNAPSHOTS, "y", "person")


def test_it_returns_the_sources_columns_and_one_more(run):
    run.built("by_two")
    assert run.project.query("select * exclude (side) from by_two except all from snapshots") == []
    assert run.project.query("select count(*) as n from by_two") == [{"n": len(SNAPSHOTS)}]


def test_the_figures_count_each_side(run):
    figures, found = json.loads(run.rows("figures")[0]["figures"]), sides(run, "by_day")
    for side in ("train", "holdout", "gap"):
        assert sum(each[side] for each in figures["classes"]) == found.count(side)
    assert (figures["unlabelled"], figures["undated"], figures["first_time"]) == (1200, 16, "2025-04-07")
    assert all(each["holdout_units"] < 300 for each in figures["classes"])


@pytest.mark.parametrize("name", TOGETHER)
def test_copies_stay_on_one_side_and_are_counted(run, name):
    sets = frame(run, name).groupby(TOGETHER[name]).split
    assert sets.nunique().max() == 1
    assert (sets.first() == "holdout").mean() == pytest.approx(0.2, abs=0.025)
    assert f"{sets.size().sum() - len(sets)} are copies of another row" in run.output


@pytest.mark.parametrize(("name", "copies"), [("crowd_by_row", 0), ("crowd_by_key", None)])
def test_rows_that_only_share_a_draw_are_counted_apart(run, name, copies):
    figures = json.loads(run.rows(name)[0]["figures"])
    assert figures["copies"] == copies
    assert sum(each["train_units"] + each["holdout_units"] for each in figures["classes"]) == CROWD


@pytest.mark.parametrize("name", APART)
def test_rows_that_are_equal_by_chance_go_to_both_sides(run, name):
    rows = frame(run, name)
    sets = rows.groupby(list(rows.columns.drop(["row_id", "y", "split"]))).split
    assert (sets.nunique()[sets.size() >= 10] == 2).mean() > 0.8
    assert (rows.split == "holdout").mean() == pytest.approx(0.2, abs=0.025)


def test_a_table_that_was_loaded_five_times_is_dealt_in_fives(run):
    assert set(frame(run, "values_five_times").value_counts(["a", "y", "split"]) % 5) == {0}


def test_the_order_of_rows_plays_no_part(run):
    assert sides(run, "flags_again") == sides(run, "flags")


def test_counts_are_shared_as_their_rows_would_be(run):
    counts = frame(run, "counts").pivot(index="row_id", columns="split", values="w")
    whole = shape("counts", 20_000).w
    np.testing.assert_allclose(counts.sum(axis=1), whole)
    errors = (counts.holdout - 0.2 * whole) / np.sqrt(0.16 * whole)
    assert 0.6 < errors.std() < 1.4


@pytest.mark.parametrize("seed", range(6))
def test_one_of_three_stores_is_held_out(run, seed):
    assert len({row["store"] for row in run.rows(f"stores_{seed}") if row["split"] == "holdout"}) == 1


def test_every_class_trains_and_one_of_five_rows_is_measured(run):
    counts = pd.DataFrame(run.rows("rare")).value_counts(["y", "split"]).unstack(fill_value=0)
    assert counts.train.min() >= 1
    assert counts.holdout[counts.sum(axis=1) >= 5].min() >= 1
    assert "rare_rows has fewer than five independent held-out rows" in run.output


def test_rows_without_a_key_are_dealt_one_by_one(run):
    rows = frame(run, "guests")
    assert (rows[rows.person.isna()].split == "holdout").mean() == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(run, name):
    assert REFUSALS[name][1] in run.error(name).partition("sqlbayes:")[2]
