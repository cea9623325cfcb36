"""PostgreSQL does not join rows or words pair by pair, though it has no statistics on the model."""

import numpy as np
import pyarrow as pa
import pytest
from support.project import macro

pytestmark = pytest.mark.postgres

ROWS = 600
OPTIONS = "current_setting('enable_nestloop') as loops, current_setting('jit') as jit"
ADVICE = "set enable_nestloop = off; set jit = off;"


@pytest.fixture(scope="module")
def run(new_project):
    random = np.random.default_rng(2)
    texts = [" ".join(f"w{word}" for word in random.integers(0, 500, 8)) for _ in range(ROWS)]
    ids = np.arange(ROWS)
    project = new_project("plans")
    source = project.load("documents", pa.table({"id": ids, "y": ids % 3, "g": ids % 2, "body": texts}))
    training = macro("fit", source, "y", text="body")
    model = project.model(
        "model", training, post_hook="alter table {{ this }} set (autovacuum_enabled = off)"
    )
    segmented = project.model("segmented", macro("fit", source, "y", text="body", group_by="g"))
    scoring = macro("predict", model, source, keep="id")
    project.model("scores", scoring)
    project.model("segmented_scores", macro("predict", segmented, source, keep="id"))
    project.model("while_training", f"select distinct {OPTIONS} from ({training}) as trained")
    project.model("while_scoring", f"select distinct {OPTIONS} from ({scoring}) as scored")
    project.model(
        "overruled", f"select distinct {OPTIONS} from ({scoring}) as scored", pre_hook="set local jit = on"
    )
    project.model("afterwards", f"-- depends_on: {{{{ ref('scores') }}}}\nselect {OPTIONS}")
    return project.dbt("run", "--threads", "1")


def pairs_discarded(step):
    own = step.get("Rows Removed by Join Filter", 0) * step["Actual Loops"]
    return own + sum(map(pairs_discarded, step.get("Plans", [])))


@pytest.mark.parametrize(
    ("name", "loops", "jit"),
    [
        ("while_training", "off", "off"),
        ("while_scoring", "off", "off"),
        ("overruled", "off", "on"),
        ("afterwards", "on", "on"),
    ],
)
def test_the_planner_is_advised_for_one_model(run, name, loops, jit):
    assert run.rows(name) == [{"loops": loops, "jit": jit}]


@pytest.mark.parametrize(("name", "advice"), [("scores", ""), ("segmented_scores", ADVICE)])
def test_words_are_not_compared_pair_by_pair(run, server, name, advice):
    (row,) = server.query(f"{advice} explain (analyze, format json) {run.built(name).compiled_sql}")
    assert pairs_discarded(row["QUERY PLAN"][0]["Plan"]) < 10 * ROWS
