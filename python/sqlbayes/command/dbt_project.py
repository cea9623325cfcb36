"""The user's own dbt project, into which `init` writes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ..common import paths
from ..errors import UsageError
from ..running import runner


class Project:
    """`resources` are the files of its models, seeds and snapshots, by the name that ref() takes."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / "dbt_project.yml"
        if not self.file.is_file():
            raise UsageError(f"there is no {self.file}. Run init in a dbt project, or pass --project-dir.")
        try:
            self.settings: dict[str, Any] = dict(yaml.safe_load(self.file.read_bytes()))
        except (yaml.YAMLError, TypeError, ValueError) as error:
            raise UsageError(f"{self.file} is not a valid project file. Run dbt parse to see why.") from error
        self.resources = {
            path.stem: path
            for kind in ("model", "seed", "snapshot")
            for root in self._paths(kind)
            for path in root.rglob("*")
            if path.suffix in (".sql", ".py", ".csv")
        }

    def _paths(self, kind: str) -> list[Path]:
        listed = [path for path in self.settings.get(f"{kind}-paths") or [] if "{{" not in path]
        return [self.folder / path for path in listed or [f"{kind}s"]]

    def profile(self, name: str | None, target: str | None, profiles_dir: str | None) -> runner.Profile:
        name = name or self.settings.get("profile")
        if not name:
            raise UsageError(f"{self.file} names no profile. Pass --profile.")
        own = self.folder if (self.folder / "profiles.yml").exists() else None
        return runner.Profile(name, target, paths.expanded(profiles_dir).absolute() if profiles_dir else own)

    def new_path(self, name: str, file: str) -> Path:
        """Where a file of the pipeline `name` goes. Neither it nor a model of its name may exist."""
        path = self._paths("model")[0] / name / f"{name}_{file}"
        if clash := path if path.exists() else self.resources.get(path.stem):
            raise UsageError(f"{clash} exists, and init overwrites nothing. Choose another --name.")
        return path

    def write(self, texts: Mapping[Path, str]) -> None:
        for path, text in texts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)

    def next_steps(self, advice: list[str]) -> list[str]:
        if (self.folder / "dbt_packages" / "sqlbayes").exists():
            return advice
        entry = f"- local: {json.dumps(str(runner.PACKAGE))}"
        return [f"Add sqlbayes to packages.yml, by its git URL or as `{entry}`, and run: dbt deps", *advice]
