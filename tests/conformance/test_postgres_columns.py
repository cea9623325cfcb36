"""PostgreSQL allows 1,664 columns in a query."""

import numpy as np
import pyarrow as pa
import pytest
from support.project import Project, macro

from .compare import assert_same_rows

pytestmark = pytest.mark.postgres


def test_a_wide_shape_with_too_many_columns_gives_way_to_the_narrow_one(new_project, tmp_path):
    random = np.random.default_rng(5)
    numbers = {f"x{i}": random.normal(size=400) for i in range(45)}
    table = pa.table({"id": np.arange(400), "y": np.arange(400) % 40, **numbers})
    predictions = []
    for project, shape in ((new_project("many_columns"), "wide"), (Project(tmp_path), "narrow")):
        source = project.load("examples", table)
        model = project.model("model", macro("fit", source, "y", gaussian=list(numbers)))
        project.model("scores", macro("predict", model, source, keep="id", shape=shape))
        predictions.append(project.dbt("run").rows("scores"))
    assert len(predictions[0]) == 400
    assert_same_rows(*predictions)
