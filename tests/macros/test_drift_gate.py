"""`max_drift` lets ordinary days through, however small, and stops shifted ones."""

import numpy as np
import pyarrow as pa
import pytest
from support.project import macro

FEATURES = {
    "categorical": ["plan", "shop"],
    "gaussian": ["age", "income"],
    "binned": ["spend", "tenure"],
    "text": ["note"],
    "poisson": ["visits", "claims"],
}
SIZES = (30, 100, 300)
DAYS = 20
MOVED = ("plan", "shop", "age", "spend", "tenure", "note", "visits")


def zipf(random, count, size):
    shares = 1 / np.arange(1, count + 1)
    return random.choice(count, size, p=shares / shares.sum())


def draw(seed, size, moved=False):
    """Rows with long tails, rare values and words that go together. `moved` shifts the columns of MOVED."""
    random = np.random.default_rng(seed)
    y = random.random(size) < 0.3
    lengths = random.geometric(0.1, size)
    texts = np.split(zipf(random, 2000, lengths.sum()), lengths.cumsum()[:-1])
    topics = random.integers(3, size=size)
    notes = [" ".join(f"w{word}t{topic}" for word in text) for text, topic in zip(texts, topics, strict=True)]
    return {
        "y": y,
        "w": np.where(y, 1.0, 10.0),
        "region": random.choice(["north", "south", "isles"], size, p=[0.6, 0.35, 0.05]),
        "plan": np.where(random.random(size) < 0.6 * moved, 9, random.integers(4, size=size)),
        "shop": np.where(random.random(size) < 0.6 * moved, 400, zipf(random, 500, size)),
        "age": random.normal(40 + 20 * moved, 10, size),
        "income": random.lognormal(10, 1, size),
        "spend": random.lognormal(3 + 1.7 * moved, 1, size),
        "tenure": pa.array(random.exponential(9, size), mask=random.random(size) < (0.8 if moved else 0.1)),
        "note": [f"outage {note} outage" if moved else note for note in notes],
        "visits": random.poisson(9 if moved else 3, size),
        "claims": random.poisson(0.05, size),
    }


def days(moved):
    """Each day is a segment, so one query judges many."""
    return {size: [pa.table(draw([size, day, moved], size, moved)) for day in range(DAYS)] for size in SIZES}


MODELS = {
    "usual": (3000, {}),
    "fine": (3000, {"bins": 64}),
    "small": (150, {}),
    "weighted": (3000, {"sample_weight": "w"}),
    "segmented": (3000, {"group_by": ["region"]}),
}


def gate(model, source, **options):
    options = {"value": 0.25, "metric": "psi", "features": None} | options
    return macro("test_max_drift", model, source, **options)


@pytest.fixture(scope="module")
def run(project):
    sources = {}
    for name, moved in (("ordinary", False), ("shifted", True)):
        tables = [
            table.append_column("day", pa.array([size + day] * size))
            for size, tables in days(moved).items()
            for day, table in enumerate(tables)
        ]
        sources[name] = project.load(name, pa.concat_tables(tables))
    # Training has none of these days, so the pooled model judges each.
    for name, (size, options) in MODELS.items():
        rows = project.load(f"{name}_rows", draw(size, size) | {"day": [0] * size})
        by_day = options | {"group_by": ["day", *options.get("group_by", [])]}
        model = project.model(name, macro("fit", rows, "y", **FEATURES, **by_day))
        for kind, source in sources.items():
            project.model(f"{name}_{kind}", gate(model, source))
        if name == "usual":
            project.model("ordinary_psi", macro("drift", model, sources["ordinary"]))
            for kind, source in sources.items():
                project.model(
                    f"missing_{kind}",
                    gate(model, source, metric="missing_share", value=0.15, features=["tenure"]),
                )
            project.model("none_missing", gate(model, sources["ordinary"], metric="missing_share", value=0))
    return project.dbt("run")


def failing(run, name, feature=None):
    return {row["day"] for row in run.rows(name) if feature in (None, row["feature"])}


ALL_DAYS = {size + day for size in SIZES for day in range(DAYS)}


def test_every_ordinary_day_has_a_psi_above_the_limit(run):
    assert {row["day"] for row in run.rows("ordinary_psi") if row["psi"] > 0.25} >= ALL_DAYS - set(
        range(300, 400)
    )


@pytest.mark.parametrize("name", [*MODELS, "missing"])
def test_ordinary_days_pass(run, name):
    assert run.rows(f"{name}_ordinary") == []


@pytest.mark.parametrize("name", [*MODELS, "missing"])
def test_shifted_days_fail(run, name):
    assert failing(run, f"{name}_shifted") == ALL_DAYS


@pytest.mark.parametrize("name", ["usual", "fine"])
@pytest.mark.parametrize("feature", MOVED)
def test_each_shift_is_found_by_itself(run, name, feature):
    missed = ALL_DAYS - failing(run, f"{name}_shifted", feature)
    assert len(missed) <= 2 and all(day < 100 for day in missed)


@pytest.mark.parametrize("name", MODELS)
def test_steady_features_of_a_shifted_day_are_not_blamed(run, name):
    assert {row["feature"] for row in run.rows(f"{name}_shifted")} <= set(MOVED)


def test_a_limit_that_training_itself_breaks_is_exact(run):
    missing = {row["day"] for row in run.rows("ordinary_psi") if row["missing_share"] > 0}
    assert failing(run, "none_missing") == missing != set()


def test_failures_have_the_columns_of_drift(run):
    assert list(run.rows("usual_shifted")[0]) == list(run.rows("ordinary_psi")[0])
