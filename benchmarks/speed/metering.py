"""`dbt run` in a process that notes its own CPU time around each model."""

from __future__ import annotations

import json
import os
import resource
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

REPORT = "metered.json"


@dataclass(frozen=True)
class Cost:
    """Of a whole model, compiling included."""

    seconds: float
    cpu_seconds: float
    peak_bytes: int
    """The most memory that the process had held by the model's end."""


def build(project: Path) -> dict[str, Cost]:
    """By model, the cost of the fastest of the copies that `timing.add_copies` made."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    environment |= {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    command = [sys.executable, "-P", __file__]
    process = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
    if process.returncode:
        raise SystemExit(f"dbt failed in {project}:\n{process.stdout[-4000:]}{process.stderr[-4000:]}")
    costs = {name: Cost(*figures) for name, figures in json.loads((project / REPORT).read_text()).items()}
    slowest_first = sorted(costs, key=lambda name: -costs[name].seconds)
    return {name.split("__")[0]: costs[name] for name in slowest_first}


def _run_here() -> None:
    # Only the metered process pays for this import.
    from dbt.cli.main import dbtRunner

    starts: dict[str, tuple[float, float]] = {}
    costs: dict[str, tuple[float, float, int]] = {}

    def note(event: Any) -> None:
        if event.info.name == "NodeStart":
            starts[event.data.node_info.node_name] = perf_counter(), process_time()
        elif event.info.name == "NodeFinished":
            name = event.data.node_info.node_name
            start, cpu_start = starts[name]
            costs[name] = perf_counter() - start, process_time() - cpu_start, _peak_bytes()

    result = dbtRunner(callbacks=[note]).invoke(["run", "--threads", "1", "--profiles-dir", "."])
    if not result.success:
        raise SystemExit(str(result.exception or "A model failed."))
    Path(REPORT).write_text(json.dumps(costs))


def _peak_bytes() -> int:
    """Linux's `ru_maxrss` starts from the parent's peak, so there the process's own is read instead."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    _run_here()
