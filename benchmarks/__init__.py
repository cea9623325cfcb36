"""Benchmarks. They drive dbt and start engines with the test suite's helpers, in tests/support."""

import sys
import tempfile
from pathlib import Path

WORK = Path(tempfile.gettempdir(), "sqlbayes-benchmarks")
"""Where data, projects and results are kept between runs, unless `--work` names another folder."""

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
