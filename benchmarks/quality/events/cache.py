"""Results that outlive a run. A file is named after all that went into it, so a stale one is never found."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from support.project import Project

from benchmarks.events.tasks import Task


@dataclass(frozen=True)
class Cache:
    """The files of one task."""

    folder: Path
    data_digest: str

    @classmethod
    def of(cls, task: Task, project: Project, folder: Path) -> Cache:
        """The project's warehouse must have the task's tables."""
        contents = [
            project.query(query)
            for table in ("examples", *task.events)
            for query in (f"describe {table}", f"select sum(hash(whole_row)) from {table} as whole_row")
        ]
        return cls(folder / task.name, _digest([repr(contents)]))

    def file(self, name: str, *inputs: str | Path) -> Path:
        """Where to keep what is made of the task's data and of `inputs`, which are texts and text files."""
        texts = [item.read_text("utf-8") if isinstance(item, Path) else item for item in inputs]
        return self.folder / f"{_digest([self.data_digest, *texts])}-{name}"


def store(file: Path, write: Callable[[Path], object]) -> None:
    """A run that is stopped halfway leaves no half of a file."""
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_name(f"unfinished-{file.name}")
    write(unfinished)
    unfinished.replace(file)


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
