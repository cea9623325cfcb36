"""dbt's own session is in the mode that `--spark-ansi` asks for."""

import pytest

pytestmark = pytest.mark.spark


def test_ansi_mode_is_as_asked(new_project, pytestconfig):
    project = new_project("ansi_mode")
    project.model(
        "setting", "select '{{ run_query('set spark.sql.ansi.enabled')[0][1] if execute }}' as ansi"
    )
    project.model("overflow", "select 2147483647 + cast(id as int) as total from range(1, 2)")
    run = project.dbt("run")

    if pytestconfig.getoption("spark_ansi"):
        assert run.rows("setting") == [{"ansi": "true"}]
        assert "ARITHMETIC_OVERFLOW" in run.error("overflow")
    else:
        assert run.rows("setting") == [{"ansi": "false"}]
        assert run.rows("overflow") == [{"total": -2147483648}]
