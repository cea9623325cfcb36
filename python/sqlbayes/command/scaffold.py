"""`sqlbayes init`: dbt models and tests for one table, written into the user's own project."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import yaml

from ..common import names
from ..errors import UsageError
from ..findings import holdout, remarks
from ..operations import arguments, methods
from ..running import job, runner
from ..running.job import Listener

TEMPLATES = Path(__file__).with_name("templates")


def scaffold(
    table: str,
    fit_arguments: Mapping[str, Any],
    *,
    label: str,
    name: str | None,
    horizon: str | None,
    method: str | None,
    tune: bool | None,
    project_dir: str,
    profile: str | None,
    target: str | None,
    profiles_dir: str | None,
    dbt: str | None,
    progress: Listener,
) -> dict[str, Any]:
    method = methods.named(method, tune) or methods.DEFAULT
    project = Path(project_dir)
    settings = _settings(project)
    name = job.checked_name(name or re.sub(r"^(?=\d|$)|\W+", "_", label, flags=re.ASCII)[:40], "name")
    existing = _resources(project, settings)
    folder = _paths(project, settings, "model")[0] / name
    files = {
        folder / f"{name}_{template.stem}": template
        for template in sorted(TEMPLATES.glob("[a-z]*.j2"))
        if method != "plain" or template.stem != "statistics.sql"
    }
    for path in files:
        if clash := path if path.exists() else existing.get(path.stem):
            raise UsageError(f"{clash} exists, and init overwrites nothing. Choose another --name.")

    if not re.fullmatch(r"[\w $-]+(\.[\w $-]+){0,2}", table) or Path(table).suffix in job.FILE_SUFFIXES:
        raise UsageError(f"init takes a table of the project's warehouse, not {names.shown(table)}.")
    profile = profile or settings.get("profile")
    if not profile:
        raise UsageError(f"{project / 'dbt_project.yml'} names no profile. Pass --profile.")
    own_profiles = project if (project / "profiles.yml").exists() else None
    connection = runner.Profile(
        profile, target, Path(profiles_dir).absolute() if profiles_dir else own_profiles
    )
    parts = table.split(".")
    with job.start(name, Path(), connection, runner.find_dbt(dbt), lambda note: None, progress) as work:
        given = arguments.checked(fit_arguments)
        request: dict[str, Any] = {"table": parts, "where": table, "unread": {}, "label": label}
        request |= arguments.request(given, method) | {"horizon": arguments.horizon(horizon, given)}
        sent = work.run(["plan", "planned_split"], request, directory=project).sent
    plan = sent["plan"] | {"split": sent["split"]}

    is_ref = parts[-1] in existing
    values = {
        "name": name,
        "method": method,
        "label": plan["label"],
        "arguments": plan["arguments"],
        "split": sent["split_arguments"],
        "left_out": [column for column in plan["columns"] if not column["kind"]],
        "relation": f"ref('{parts[-1]}')" if is_ref else f"source('{name}', '{plan['table']['identifier']}')",
        "source": None if is_ref else plan["table"] | {"parts": len(parts)},
    }
    texts = {path: _render(template, values) for path, template in files.items()}
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    return {
        "columns": plan["columns"],
        "key": plan["arguments"].get("key", []),
        "time": plan["arguments"].get("time"),
        "split": holdout.outline(plan),
        "warnings": remarks.on_plan(plan),
        "files": list(map(str, files)),
        "next_steps": _next_steps(project, name),
    }


def _settings(project: Path) -> dict[str, Any]:
    path = project / "dbt_project.yml"
    if not path.is_file():
        raise UsageError(f"there is no {path}. Run init in a dbt project, or pass --project-dir.")
    try:
        return dict(yaml.safe_load(path.read_bytes()))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise UsageError(f"{path} is not a valid project file. Run dbt parse to see why.") from error


def _paths(project: Path, settings: Mapping[str, Any], kind: str) -> list[Path]:
    listed = [path for path in settings.get(f"{kind}-paths") or [] if "{{" not in path]
    return [project / path for path in listed or [f"{kind}s"]]


def _resources(project: Path, settings: Mapping[str, Any]) -> dict[str, Path]:
    """The files of the project's models, seeds and snapshots, by the name that ref() takes."""
    return {
        path.stem: path
        for kind in ("model", "seed", "snapshot")
        for folder in _paths(project, settings, kind)
        for path in folder.rglob("*")
        if path.suffix in (".sql", ".py", ".csv")
    }


def _literal(value: Any) -> str:
    """A value of JSON in Jinja."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return runner.jinja_string(value) if isinstance(value, str) else str(value).lower()


def _render(template: Path, values: Mapping[str, Any]) -> str:
    # Other delimiters leave the templates' dbt Jinja as it is.
    environment = jinja2.Environment(
        "<%",
        "%>",
        "<<",
        ">>",
        trim_blocks=True,
        keep_trailing_newline=True,
        comment_start_string="<#",
        comment_end_string="#>",
        loader=jinja2.FileSystemLoader(TEMPLATES),
    )
    environment.filters["jinja"] = _literal
    environment.filters["yaml"] = json.dumps
    return environment.get_template(template.name).render(values)


def _next_steps(project: Path, name: str) -> list[str]:
    build = f"Build and test them with: dbt build -s +{name}_metrics +{name}_predictions {name}_versions"
    if (project / "dbt_packages" / "sqlbayes").exists():
        return [build]
    entry = f"- local: {json.dumps(str(runner.PACKAGE))}"
    return [f"Add sqlbayes to packages.yml, by its git URL or as `{entry}`, and run: dbt deps", build]
