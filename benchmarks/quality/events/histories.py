"""A task's `history` models. Their tables are kept, and are built again only if they could differ."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from support.project import ROOT, Project

from benchmarks.events.logs import quoted
from benchmarks.events.tasks import RACING, RACING_TEST_START, Task
from benchmarks.quality.events.cache import Cache, store

FEATURES = "features"
FROZEN_FEATURES = "frozen_features"
"""On a racing task, the examples with the history of only the events before the test period."""
MACRO_FOLDERS = ("events", "sql")
"""`history` calls no macro outside these."""


@dataclass(frozen=True)
class Histories:
    project: Project
    files: Mapping[str, Path]
    """By model, where its table is kept."""

    @classmethod
    def add(cls, task: Task, project: Project, cache: Cache) -> Histories:
        examples = project.source("examples")
        calls = {FEATURES: task.history(project, examples, {n: project.source(n) for n in task.events})}
        if task.name in RACING:
            early = {name: _early_events(project, name) for name in task.events}
            calls[FROZEN_FEATURES] = task.history(project, examples, early)

        macros = sorted(file for name in MACRO_FOLDERS for file in (ROOT / "macros" / name).rglob("*.sql"))
        files = {}
        for name, call in calls.items():
            project.model(name, call)
            files[name] = cache.file(f"{name}.parquet", call, version("duckdb"), Path(__file__), *macros)
        return cls(project, files)

    def restore(self) -> list[str]:
        """Load the tables that are kept, and return their names."""
        kept = [name for name, file in self.files.items() if file.exists()]
        for name in kept:
            self.project.query(f"create table {name} as from {quoted(self.files[name])}")
        return kept

    def keep(self) -> None:
        for name, file in self.files.items():
            if not file.exists():
                self._export(name, file)

    def _export(self, name: str, file: Path) -> None:
        store(file, lambda path: self.project.query(f"copy {name} to {quoted(path)}"))


def _early_events(project: Project, name: str) -> str:
    query = f"select * from {{{{ {project.source(name)} }}}} where happened_at < date '{RACING_TEST_START}'"
    return project.model(f"early_{name}", query)
