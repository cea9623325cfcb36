from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import pytest

from .helpers import as_installed, customers, succeeded, write_csv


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
        as_installed(folder, "train", "customers.csv", "--label", "Churned", "--gaussian", "visits", "--tune")
    )
    return Trained(folder, result.stdout, result.stderr)
