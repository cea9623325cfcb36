from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import forked_dbt
from support.project import DBT

from .helpers import customers, sqlbayes, succeeded, write_csv


@dataclass(frozen=True)
class Trained:
    folder: Path
    stdout: str
    stderr: str

    @property
    def db(self) -> Path:
        return self.folder / "sqlbayes.duckdb"


@pytest.fixture(scope="session")
def trained(tmp_path_factory: pytest.TempPathFactory) -> Trained:
    """A folder in which `sqlbayes train --tune` has run on customers.csv. Three rows have no label."""
    folder = tmp_path_factory.mktemp("it's {{ here }}")
    rows = customers()
    write_csv(folder / "customers.csv", rows + [row | {"churned": "NA"} for row in rows[:3]])
    result = succeeded(
        sqlbayes(folder, "train", "customers.csv", "--label", "Churned", "--gaussian", "visits", "--tune")
    )
    return Trained(folder, result.stdout, result.stderr)


@pytest.fixture(scope="module", autouse=True)
def quick_dbt(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Spares the command dbt's start-up, but for the tests of how it starts, keeps and stops dbt."""
    path = tmp_path_factory.mktemp("bin") / "dbt"
    with forked_dbt.executable(DBT, path) as dbt, pytest.MonkeyPatch.context() as patch:
        if request.path.name not in (
            "test_signals.py",
            "test_own_dbt.py",
            "test_reuse.py",
            "test_estimator.py",
        ):
            patch.setenv("SQLBAYES_DBT", str(dbt))
        yield
