"""One run of dbt, in a throwaway copy of project/ that has the package installed.

A run names its models, gets its request as a variable, and sends results back through dbt's log.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any

from ..common.sql import NO_DOWNLOADS
from ..errors import UsageError, option
from . import cache, failures, processes

ROOT = Path(__file__).parents[1]
# A wheel carries the dbt package. An editable install finds it in its checkout.
PACKAGE = ROOT if (ROOT / "macros").is_dir() else ROOT.parents[1]

SENT = "sqlbayes_sends="
# The prefix of working tables in a scratch file, which no other run shares.
SCRATCH_PREFIX = "sqlbayes_work_"
ERROR_EVENTS = (
    "RunResultError",
    "MainEncounteredError",
    "RunningOperationCaughtError",
    "RunningOperationUncaughtError",
)
# What dbt's parse and the compiled macros depend on, besides our own code and Python.
LIBRARIES = ("dbt-core", "dbt-common", "dbt-adapters", "dbt-duckdb", "jinja2")

# Settings meant for the user's own project. Other variables pass, since profiles read them.
FOREIGN_SETTING = re.compile(
    r"DBT_(ENGINE_)?(DEFER.*|FAVOR_STATE.*|STATE|EMPTY|SAMPLE|WARN_ERROR.*|QUIET|DEBUG|LOG_.*|PROFILE"
    r"|.*RESOURCE_TYPES|TARGET_PATH|PROJECT_DIR|EVENT_TIME_.*)"
)


@dataclass(frozen=True)
class Profile:
    name: str
    target: str | None = None
    directory: Path | None = None
    is_scratch: bool = False


def find_dbt(name: str | os.PathLike[str] | None) -> str | None:
    """The path of the dbt executable that `name` or SQLBAYES_DBT gives. None is the one beside sqlbayes."""
    name = name or os.environ.get("SQLBAYES_DBT")
    if not name:
        return None
    if found := shutil.which(os.path.expanduser(name)):
        return os.path.abspath(found)
    raise UsageError(
        f"there is no executable {name}. Give the path of dbt in {option('dbt')} or SQLBAYES_DBT."
    )


def scratch_profile(folder: Path, database: Path) -> Profile:
    """A profile for a DuckDB file."""
    output = {
        "type": "duckdb",
        "path": "{{ " + jinja_string(str(database)) + " }}",
        "config_options": NO_DOWNLOADS,
    }
    profiles = {"scratch": {"target": "scratch", "outputs": {"scratch": output}}}
    (folder / "profiles.yml").write_text(json.dumps(profiles, ensure_ascii=False), encoding="utf-8")
    return Profile("scratch", "scratch", folder, is_scratch=True)


def jinja_string(text: str) -> str:
    """A Jinja literal in which nothing can be taken for syntax."""
    escaped = text.translate({ord(mark): f"\\x{ord(mark):02x}" for mark in "\\'\"{}"})
    return "'" + "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in escaped) + "'"


@dataclass(frozen=True)
class Pipeline:
    """Seeds and models, as text by their place in the project, that stand in for the models of project/.

    Their tables start with `prefix`, and stay from one run to the next.
    """

    prefix: str
    files: Mapping[str, str]


@dataclass
class Outcome:
    """What the models `sent`, and those that were `built`, in order: name, materialization and SQL file.

    `versions` are those of dbt and its adapter, by their packages' names. `listed` has the names in the
    schema that the adapter last listed, which dbt logs only at the level debug.
    """

    status: int = 0
    sent: dict[str, Any] = field(default_factory=dict)
    built: list[tuple[str, str, Path]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    errors_by_model: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    listed: list[str] | None = None

    @property
    def error(self) -> str:
        return self.errors[0] if self.errors else f"dbt ended with status {self.status}."


def run(
    folder: Path,
    profile: Profile,
    models: Sequence[str],
    request: Mapping[str, Any],
    on_model: Callable[[str], None],
    *,
    directory: Path | None,
    executable: str | None,
    threads: int | None = None,
) -> Outcome:
    """Build the models. A profile's relative paths start from `directory`, by default the current one.

    If several fail side by side, the error is that of the first in `models`.
    """
    command = ["run", "--select", *models, *([f"--threads={threads}"] if threads else [])]
    outcome = invoke(folder, profile, command, request, on_model, directory=directory, executable=executable)
    if outcome.status:
        errors = (outcome.errors_by_model[name] for name in models if name in outcome.errors_by_model)
        raise failures.explained(outcome.sent, next(errors, outcome.error), request["where"])
    if not outcome.built:
        raise failures.not_dbt(executable)
    return outcome


def invoke(
    folder: Path,
    profile: Profile,
    command: Sequence[str],
    request: Mapping[str, Any],
    on_model: Callable[[str], None] = lambda name: None,
    *,
    directory: Path | None = None,
    executable: str | None = None,
    pipeline: Pipeline | None = None,
) -> Outcome:
    """Any command of dbt. A failure is not raised, and shows in the outcome's `status`."""
    project, directory = folder / "project", (directory or Path()).absolute()
    common = [f"--project-dir={project}", "--log-format=json", "--log-level-file=none", "--no-write-json"]
    common += ["--no-partial-parse", "--no-send-anonymous-usage-stats", "--no-use-colors"]
    common += [f"--target={profile.target}"] if profile.target else []
    common += [f"--profiles-dir={profile.directory.absolute()}"] if profile.directory else []
    environment = _environment()
    compiled = project / "target/compiled/sqlbayes_command/models"
    outcome, other = Outcome(), []

    def read(line: str) -> None:
        event = _event(line)
        if event is None:
            other.extend([line.strip()] if line.strip() else [])
            return
        name, message, data = event["info"]["name"], event["info"]["msg"], event.get("data", {})
        if message.startswith(SENT):
            outcome.sent |= json.loads(message.removeprefix(SENT))
        elif name == "LogStartLine":
            node = data["node_info"]
            on_model(node["node_name"])
            if node["resource_type"] == "model":
                outcome.built.append((node["node_name"], node["materialized"], compiled / node["node_path"]))
        elif name in ERROR_EVENTS:
            outcome.errors.append(message)
            outcome.errors_by_model.setdefault(data.get("node_info", {}).get("node_name", ""), message)
        elif name == "MainReportVersion":
            outcome.versions["dbt-core"] = data["version"].lstrip("=")
        elif name == "AdapterRegistered":
            outcome.versions[f"dbt-{data['adapter_name']}"] = data["adapter_version"].lstrip("=")
        elif name == "ListRelations":
            outcome.listed = [relation["identifier"] for relation in data.get("relations", [])]

    with processes.borrowed(executable) as dbt:
        prefix = pipeline.prefix if pipeline else SCRATCH_PREFIX if profile.is_scratch else dbt.prefix
        request = {"published": {}, **request, "prefix": prefix, "clean_up": not profile.is_scratch}
        _write_project(project, profile, request, pipeline)
        code = code_digest()
        key = repr([code, request["published"], pipeline, _target(profile, directory, environment)])
        macros = cache.entry("macros", [code, _versions()])
        # Any other parse has a prefix that no later worker will use.
        parse = cache.entry("parse", [key, _versions()]) if prefix == SCRATCH_PREFIX else None
        files = {"macros": str(macros), "parse": str(parse) if parse else None}
        outcome.status = dbt.run(key, common, command, directory, environment, files, read)
    cache.trim(macros.parent)
    if outcome.status and not outcome.errors:
        outcome.errors = other[-1:]
    return outcome


def start_worker() -> None:
    """Have dbt load in the background, for a run that is sure to come."""
    with processes.borrowed(None) as dbt:
        dbt.start_worker(Path(), _environment())


def _environment() -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if not FOREIGN_SETTING.fullmatch(name)}
    return environment | {"DO_NOT_TRACK": "1", "PYTHONUTF8": "1"}


@lru_cache(maxsize=1)
def _versions() -> list[str]:
    return [sys.version, *map(metadata.version, LIBRARIES)]


def code_digest() -> str:
    """Changes with any macro or model, and so with every version that could compile other SQL."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in _sources().values())).hexdigest()


def _sources() -> dict[str, Path]:
    """The files of the project by their place in it. Few folders are quicker to make than many."""
    roots = {
        "dbt_packages/sqlbayes/macros": PACKAGE / "macros",
        "macros": ROOT / "project" / "macros",
        "models": ROOT / "project" / "models",
    }
    return {
        f"{place}/{'__'.join(path.relative_to(root).parts) if place != 'models' else path.name}": path
        for place, root in roots.items()
        for path in sorted(root.rglob("*.sql"))
    }


def _target(profile: Profile, directory: Path, environment: Mapping[str, str]) -> list[object]:
    """All that decides in which database and schema dbt parses the models to be."""
    if profile.is_scratch:
        return []
    files = profile_files(profile, directory, environment)
    return [profile, directory, environment, [file.read_bytes() for file in files]]


def profile_files(profile: Profile, directory: Path, environment: Mapping[str, str]) -> list[Path]:
    """Each profiles.yml that dbt might read, in the order in which it looks."""
    named = [environment.get(f"DBT_{engine}PROFILES_DIR") for engine in ("", "ENGINE_")]
    folders = [profile.directory and profile.directory.absolute(), *named, ".", Path.home() / ".dbt"]
    files = [directory / folder / "profiles.yml" for folder in folders if folder]
    return [file for file in files if file.is_file()]


def _write_project(
    project: Path, profile: Profile, request: Mapping[str, Any], pipeline: Pipeline | None
) -> None:
    files = {place: source.read_bytes() for place, source in _sources().items()}
    if pipeline:
        files = {place: text for place, text in files.items() if not place.startswith("models/")}
        files |= {place: text.encode() for place, text in pipeline.files.items()}
    for place, text in files.items():
        (project / place).parent.mkdir(parents=True, exist_ok=True)
        (project / place).write_bytes(text)
    ending = "send_tables" if pipeline else "drop_working_tables"
    (project / "dbt_packages/sqlbayes/dbt_project.yml").write_text("name: sqlbayes\nconfig-version: 2\n")
    settings = {
        "name": "sqlbayes_command",
        "config-version": 2,
        "profile": "{{ " + jinja_string(profile.name) + " }}",
        "models": {"+materialized": "table"},
        "on-run-end": ["{{ " + ending + "(results if execute else []) }}"],
        "vars": {"request": [json.dumps(request)]},
    }
    (project / "dbt_project.yml").write_text(json.dumps(settings, ensure_ascii=False), encoding="utf-8")


def _event(line: str) -> dict[str, Any] | None:
    try:
        # DuckDB's progress bar may precede an event on its line.
        event = json.loads(line[line.find("{") :])
    except ValueError:
        return None
    return event if isinstance(event, dict) and "info" in event else None
