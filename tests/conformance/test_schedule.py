"""The project that `init --events` writes lives through two months. The tests are its nights, in order.

Nights are a week apart, since that is how often labels mature. Every engine runs the main ones, and DuckDB
runs all. It also tries each fault on a copy of one morning's database.
"""

from __future__ import annotations

import re
import shutil
from datetime import timedelta

import pytest
from sklearn import metrics

from .nights import HORIZON, ORDERS, Job, alarms, labels, night, shop

REJECTED = {"again_model_was_promoted": "warn"}
DRIFTED = {"again_rows_are_like_training": "fail"}
SHARES = r"the class 'false' is ([\d.]+)% of the holdout, and was ([\d.]+)% when version \d+ was promoted"
# A shop that is bought in week 6, with all its history. Few of its customers stay for long.
MERGED = ORDERS + shop(10_000, 6, 12)


@pytest.fixture(scope="module")
def job(new_project, engine):
    job = Job(new_project("schedule", **({"quick": True} if engine == "spark" else {})))
    job.feed(ORDERS, 0)
    job.init()
    return job


@pytest.fixture
def whole(engine):
    if engine != "duckdb":
        pytest.skip("only the main nights run on this engine")


@pytest.fixture
def branch(whole, job, tmp_path):
    """The job, whose database is put back afterwards."""
    database = job.project.path / "warehouse.duckdb"
    saved = shutil.copy(database, tmp_path)
    yield job
    shutil.copy(saved, database)


def assert_scored(job, week, version, orders=ORDERS):
    found = [(row["customer"], row["model_version"]) for row in job.scores(week)]
    assert found == [(customer, version) for customer in sorted(labels(orders, night(week)))]


def ordinary_night(job, week, orders=ORDERS):
    serving, earlier = job.serving(), job.scores()
    job.feed(orders, week)
    job.quietly("score", "train")
    assert_scored(job, week, serving, orders)
    assert job.scores() == earlier + job.scores(week)
    assert job.serving() == job.versions()[-1]["version"] > serving


def rejection(job):
    """Train, and return why the candidate was rejected. That must be the only alarm, and be in the log."""
    serving = job.serving()
    run = job.run("train").check()
    latest = job.versions()[-1]
    assert (alarms(run), latest["status"], job.serving()) == (REJECTED, "rejected", serving)
    assert f"rejected its latest candidate: version = {latest['version']}, reason = " in run.output
    assert latest["reason"] in run.output
    return latest["reason"]


def shares(reason):
    """The percentage of customers who do not order again: now, and at the last promotion."""
    found = re.search(SHARES, reason)
    assert found, reason
    return float(found[1]), float(found[2])


def assert_monitored(job, week, orders=ORDERS):
    """Returns how many weeks have their labels."""
    rows = job.project.rows("again_monitor", "period")
    assert [row["period"] for row in rows] == sorted({score["as_of"] for score in job.scores()})
    for row in rows:
        scores = [score for score in job.scores() if score["as_of"] == row["period"]]
        chances = [score["positive_probability"] for score in scores]
        flags = [score["predicted_class"] for score in scores]
        expected = {
            "period": row["period"],
            "model_version": scores[0]["model_version"],
            "row_count": len(scores),
            "mean_probability": sum(chances) / len(scores),
            "flagged_share": sum(flags) / len(scores),
            "labelled_count": 0,
        } | dict.fromkeys(["positive_rate", "log_loss", "roc_auc", "precision", "recall"])
        if row["period"] + timedelta(HORIZON) <= night(week):
            known = labels(orders, row["period"])
            truth = [known[score["customer"]] for score in scores]
            expected |= {
                "labelled_count": len(truth),
                "positive_rate": sum(truth) / len(truth),
                "log_loss": metrics.log_loss(truth, chances),
                "roc_auc": metrics.roc_auc_score(truth, chances),
                "precision": metrics.precision_score(truth, flags),
                "recall": metrics.recall_score(truth, flags),
            }
        assert row == pytest.approx(expected, abs=1e-9)
    return sum(row["labelled_count"] > 0 for row in rows)


def test_the_first_night_promotes_and_scores(job):
    job.quietly("first")
    assert_scored(job, 0, version=1)
    assert assert_monitored(job, 0) == 0


def test_an_ordinary_night_scores_and_then_promotes(job):
    ordinary_night(job, 1)


def test_a_rollback_scores_the_latest_date_again_at_once(job):
    by_first_version = job.scores()
    job.quietly("score")
    assert_scored(job, 1, version=2)

    job.quietly("roll_back")
    assert job.serving() == 1
    for now, before in zip(job.scores(), by_first_version, strict=True):
        assert (now.pop("scored_at") > before.pop("scored_at")) == (now["as_of"] == night(1))
        assert now == pytest.approx(before, abs=1e-12)


def test_a_week_that_adds_no_training_rows_is_quiet(whole, job):
    """The holdout is a fifth of the dates, so every fifth week's labels only make it longer."""
    versions = job.versions()
    job.feed(ORDERS, 2)
    job.quietly("score", "train")
    assert_scored(job, 2, version=1)
    assert job.versions() == versions


def test_a_feed_that_stops_for_a_week_is_noticed(branch):
    branch.project.query("update again_scores set scored_at = scored_at - interval 7 days")
    before = branch.scores()
    run = branch.run("score").check()
    assert alarms(run) == {"again_scores_are_recent": "warn"}
    assert re.search(r"no scored_at of again_scores is in the last 2 days: latest = \d{4}-", run.output)
    assert branch.scores() == before


def is_new(order):
    return order["ordered_at"] >= night(2)


BROKEN_FEEDS = {
    "resumed without the lost days": (
        [order for order in ORDERS if not is_new(order) or order["ordered_at"].weekday() == 6],
        "orders_count_7d",
    ),
    "loaded twice": (ORDERS + list(filter(is_new, ORDERS)), "orders_count_7d"),
    "all loaded twice": (ORDERS + ORDERS, "orders_count_7d"),
    "in cents": (
        [order | {"amount": order["amount"] * (100 if is_new(order) else 1)} for order in ORDERS],
        "orders_amount_sum_7d",
    ),
}


@pytest.mark.parametrize("fault", BROKEN_FEEDS)
def test_broken_rows_are_neither_scored_nor_learned_from(branch, fault):
    orders, feature = BROKEN_FEEDS[fault]
    before, versions = branch.scores(), branch.versions()
    branch.feed(orders, 3)
    run = branch.whole_night()
    assert alarms(run) == DRIFTED
    assert re.search(rf"again_to_score has drifted .*feature = {feature}, .*psi = \d", run.output)
    assert (branch.scores(), branch.versions()) == (before, versions)
    # The latest week's rows have no label yet, so even a training by hand would not learn from them.
    labelled = branch.project.query("select max(as_of) as latest from again_features where again is not null")
    assert labelled[0]["latest"] < night(2)


def test_a_renamed_column_stops_the_scores_and_its_model_does_not_serve(branch):
    before, serving = branch.scores(), branch.serving()
    branch.feed(ORDERS, 3)
    branch.project.query("alter table orders rename column amount to total")
    run = branch.run("score")
    (alarm,) = alarms(run)
    assert re.search(r"sqlbayes: .*orders_amount_", run.error(alarm))
    assert alarms(branch.run("train"))
    assert (branch.scores(), branch.serving()) == (before, serving)


def test_a_corrected_label_is_an_ordinary_night(branch):
    as_of = night(-20)
    lapsed = min(customer for customer, again in labels(ORDERS, as_of).items() if not again)
    ordinary_night(branch, 3, [*ORDERS, {"customer": lapsed, "ordered_at": as_of, "amount": 20}])
    query = f"select again from again_training where customer = {lapsed} and as_of = date '{as_of}'"
    assert branch.project.query(query) == [{"again": True}]


def test_the_night_before_the_labels_go_wrong_is_scored(job):
    job.feed(ORDERS, 3)
    job.quietly("score")
    assert_scored(job, 3, job.serving())


def test_labels_that_are_cut_short_are_rejected(branch):
    soon = "ordered_at >= known.as_of and ordered_at < known.as_of + 10"
    branch.spoil_labels(f"exists (select 1 from orders where customer = known.customer and {soon})")
    now, before = shares(rejection(branch))
    assert now > 1.25 * before


def test_labels_that_default_to_false_are_rejected(branch):
    branch.spoil_labels(f"again and as_of < date '{night(3) - timedelta(HORIZON + 14)}'")
    now, before = shares(rejection(branch))
    assert now > 1.25 * before


def test_a_cutoff_that_cannot_be_met_is_a_rejection_and_the_scores_are_built(branch):
    """`init` writes no cut-off, so this adds one as the manual says."""
    project, serving = branch.project, branch.serving()
    registry, strict = (project.path / f"models/again/again_{name}.sql" for name in ("registry", "strict"))
    written = registry.read_text()
    bound = "positive_class=true, min_precision=0.999"
    strict.write_text(f"{{{{ sqlbayes.with_cutoffs(ref('again_model'), ref('again_holdout'), {bound}) }}}}")
    registry.write_text(written.replace("again_model", "again_strict"))
    try:
        assert "0.999" in rejection(branch)
        branch.feed(ORDERS, 4)
        branch.quietly("score")
    finally:
        registry.write_text(written)
        strict.unlink()
    assert_scored(branch, 4, serving)


def test_inverted_labels_are_rejected(job):
    job.spoil_labels("not again")
    now, before = shares(rejection(job))
    assert now == pytest.approx(100 - before, abs=5)


def test_the_last_good_version_scores_after_a_failed_training(job):
    versions = job.versions()
    job.spoil_labels("cast(null as boolean)")
    run = job.run("train")
    (failed,) = alarms(run)
    assert "sqlbayes:" in run.error(failed)
    assert job.versions() == versions

    job.feed(ORDERS, 5)
    job.quietly("score")
    assert_scored(job, 5, job.serving())


def test_the_monitor_has_figures_for_the_week_whose_labels_are_known(job):
    assert assert_monitored(job, 5) == 1


def test_mended_labels_are_promoted_and_end_the_rollback(whole, job):
    job.quietly("train")
    assert job.versions()[-1]["status"] == "serving"


def test_a_real_change_is_accepted_with_one_command(whole, job):
    job.feed(MERGED, 6)
    job.quietly("score")
    assert_scored(job, 6, job.serving(), MERGED)
    now, before = shares(rejection(job))
    assert now > 1.25 * before

    job.quietly("accept")
    assert job.versions()[-1]["status"] == "serving"


@pytest.mark.parametrize(("week", "labelled_weeks"), [(7, 3), (8, 4)])
def test_later_nights_are_quiet_and_the_monitor_fills_in(whole, job, week, labelled_weeks):
    ordinary_night(job, week, MERGED)
    assert assert_monitored(job, week, MERGED) == labelled_weeks
