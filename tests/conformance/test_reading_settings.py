"""The settings that only say how counts are read can change on an incremental run."""

import pytest
from support import oracle
from support.cases import assert_predictions
from support.project import macro
from support.tables import customers

from .compare import normalised
from .test_incremental import REPLACE_BY_KEY, STRATEGIES

ROWS = [row | {"plan": "new"} if row["row_id"] == 0 else row for row in customers(181, 90)]
SCORE = [row | {"plan": "unheard"} if row["row_id"] == 0 else row for row in customers(182, 12)]
FEATURES = {"categorical": "plan", "gaussian": "age", "text": "note"}
CHANGED = {
    "alpha": 0.2,
    "priors": {"a": 0.2, "b": 0.2, "c": 0.6},
    "unseen": "smooth",
    "variance": "sample",
    "var_smoothing": 0.01,
    "text_options": {"min_count": 20},
}
# The days that arrive in each run, and its settings. The last run brings no rows.
RUNS = [((1, 2), {}), ((3, 4), CHANGED), ((), {"alpha": 3, "half_life": 1})]


@pytest.fixture(scope="module")
def runs(new_project, engine):
    project = new_project("reading_settings")
    everything, score = project.load("everything", ROWS), project.load("score", SCORE)
    config = {"materialized": "incremental", **STRATEGIES.get(engine, REPLACE_BY_KEY)}
    results = []
    for days, options in RUNS:
        arrived = f"select * from {{{{ {everything} }}}} where day in ({', '.join(map(str, [0, *days]))})"
        fit = macro("fit", project.model("arrived", arrived), "y", **FEATURES, **options, batch="day")
        model = project.model("daily", fit, **config)
        project.model("scores", macro("predict", model, score, keep="row_id", probabilities=True))
        tests = [{"name": "daily", "data_tests": ["sqlbayes.valid_model"]}]
        project.write_yaml("models/tests.yml", {"models": tests})
        results.append(normalised(project.dbt("build").check().rows("scores")))
    return results


@pytest.mark.parametrize("number", [1, 2])
def test_the_latest_runs_settings_apply_to_every_batch(runs, number):
    options = dict(RUNS[number][1])
    half_life = options.pop("half_life", float("inf"))
    rows = [row | {"w": 0.5 ** ((4 - row["day"]) / half_life)} for row in ROWS]
    assert_predictions(runs[number], oracle.fit(rows, "y", **FEATURES, **options, sample_weight="w"), SCORE)
