"""Run peer_features.py in its own environment, which the Makefile builds."""

from __future__ import annotations

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support.project import ROOT

from benchmarks.events.tasks import Task

PYTHON = ROOT / ".engines/featuretools/bin/python"
REQUIREMENTS = ROOT / "tests/standins/requirements/featuretools.txt"
SCRIPT = Path(__file__).with_name("peer_features.py")


@dataclass(frozen=True)
class Made:
    columns: int
    seconds: float
    cpu_seconds: float


def make_features(task: Task, database: Path) -> Made:
    """Add the table `peer_features` to a file that has the task's tables."""
    if not PYTHON.exists():
        raise SystemExit("featuretools is not installed. Run this through make, or pass --no-peers.")
    process = subprocess.run([PYTHON, "-I", SCRIPT, database, *task.events], capture_output=True, text=True)
    if process.returncode:
        raise SystemExit(f"featuretools failed on {task.name}:\n{process.stderr}")
    return Made(**json.loads(process.stdout.splitlines()[-1]))
