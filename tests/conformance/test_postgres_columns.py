"""PostgreSQL allows 1,664 columns in a query."""

import numpy as np
import pyarrow as pa
import pytest
from support.cases import Case
from support.tables import renumbered

pytestmark = pytest.mark.postgres


def test_a_wide_shape_with_too_many_columns_gives_way_to_the_narrow_one(new_project):
    random = np.random.default_rng(5)
    numbers = {f"x{i}": random.normal(size=400) for i in range(45)}
    rows = renumbered(pa.table(numbers | {"y": np.arange(400) % 40}).to_pylist())
    case = Case(rows, rows[:10], gaussian=list(numbers))
    project = new_project("many_columns")
    case.predict(project, "forced", shape="wide")
    case.check(project.dbt("run").rows("forced"))
