"""One run of dbt, in a subprocess and in a throwaway project that has the package installed.

Each folder of project/ holds the models of one step. A run gets the steps that it needs and the request as a
macro, and sends its results back through dbt's log.
"""

from __future__ import annotations

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import SqlbayesError, UsageError
from .labels import Labels
from .names import missing_column
from .sql import NO_DOWNLOADS

HERE = Path(__file__).parent
# A wheel carries the dbt package. An editable install finds it in its checkout.
PACKAGE = HERE if (HERE / "macros").is_dir() else HERE.parents[1]

# Collecting garbage less often takes a fifth off dbt's start.
DBT = "import gc; gc.set_threshold(100_000); from dbt.cli.main import cli; cli()"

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


def find_dbt(name: str | os.PathLike[str] | None) -> str | None:
    """The path of the dbt executable that `name` or SQLBAYES_DBT gives. None is the one beside sqlbayes."""
    name = name or os.environ.get("SQLBAYES_DBT")
    if not name:
        return None
    if found := shutil.which(os.path.expanduser(name)):
        return os.path.abspath(found)
    raise UsageError(f"there is no executable {name}. Give the path of dbt in --dbt or SQLBAYES_DBT.")


def scratch_profile(folder: Path, database: Path) -> Profile:
    """A profile for a DuckDB file."""
    output = {
        "type": "duckdb",
        "path": "{{ " + jinja_string(str(database)) + " }}",
        "config_options": NO_DOWNLOADS,
    }
    profiles = {"scratch": {"target": "scratch", "outputs": {"scratch": output}}}
    (folder / "profiles.yml").write_text(json.dumps(profiles, ensure_ascii=False), encoding="utf-8")
    return Profile("scratch", "scratch", folder)


def jinja_string(text: str) -> str:
    """A Jinja literal in which nothing can be taken for syntax."""
    escaped = text.translate({ord(mark): f"\\x{ord(mark):02x}" for mark in "\\'\"{}"})
    return "'" + "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in escaped) + "'"


def run(
    folder: Path,
    profile: Profile,
    steps: Sequence[str],
    request: Mapping[str, Any],
    on_model: Callable[[str], None],
    *,
    clean_up: bool,
    directory: Path | None,
    dbt: str | None,
) -> dict[str, Any]:
    """Build the steps' models, and return what they sent, with the `prefix` of their tables.

    A profile's relative paths start from `directory`, by default the current one.
    """
    prefix = f"sqlbayes_{secrets.token_hex(4)}_"
    project = folder / "project"
    _write_project(project, profile, steps, {"published": {}, **request, "prefix": prefix}, clean_up)
    command = [dbt] if dbt else [sys.executable, "-P", "-c", DBT]
    command += ["run", f"--project-dir={project}"]
    command += ["--log-format=json", "--log-level-file=error", "--no-write-json", "--no-partial-parse"]
    command += ["--no-send-anonymous-usage-stats", "--no-use-colors"]
    command += [f"--target={profile.target}"] if profile.target else []
    command += [f"--profiles-dir={profile.directory.absolute()}"] if profile.directory else []
    environment = {name: value for name, value in os.environ.items() if not FOREIGN_SETTING.fullmatch(name)}

    sent: dict[str, Any] = {"prefix": prefix}
    errors: list[str] = []
    other: list[str] = []
    with subprocess.Popen(
        command,
        cwd=directory,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment | {"DO_NOT_TRACK": "1", "PYTHONUTF8": "1"},
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                event = _event(line)
                if event is None:
                    other += [line.strip()] if line.strip() else []
                elif event["info"]["msg"].startswith(prefix):
                    sent |= json.loads(event["info"]["msg"].removeprefix(prefix))
                elif event["info"]["name"] == "LogStartLine":
                    on_model(event["data"]["node_info"]["node_name"])
                elif event["info"]["name"] in ("RunResultError", "MainEncounteredError"):
                    errors.append(event["info"]["msg"])
        except BaseException:
            _stop(process)
            raise
    if process.returncode:
        raise _failure(sent, errors or other[-1:], request["where"], process.returncode)
    if len(sent) == 1:
        raise UsageError(f"{command[0]} did not answer as dbt Core does. Check --dbt and SQLBAYES_DBT.")
    return sent


def _write_project(
    project: Path, profile: Profile, steps: Sequence[str], request: Mapping[str, Any], clean_up: bool
) -> None:
    # An earlier run of the same job may have had other steps.
    shutil.rmtree(project, ignore_errors=True)
    package = project / "dbt_packages" / "sqlbayes"
    _copy_sql(PACKAGE / "macros", package / "macros")
    (package / "dbt_project.yml").write_text("name: sqlbayes\nconfig-version: 2\n")
    _copy_sql(HERE / "project" / "macros", project / "macros")
    for step in steps:
        _copy_sql(HERE / "project" / step, project / "models")
    (project / "macros" / "request.sql").write_text(
        "{% macro request() %}{% do return(fromjson("
        + jinja_string(json.dumps(request))
        + ")) %}{% endmacro %}"
    )
    settings = {
        "name": "sqlbayes_command",
        "config-version": 2,
        "profile": "{{ " + jinja_string(profile.name) + " }}",
        "models": {"+materialized": "table"},
        "on-run-end": ["{{ drop_working_tables(results if execute else []) }}"] if clean_up else [],
    }
    (project / "dbt_project.yml").write_text(json.dumps(settings, ensure_ascii=False), encoding="utf-8")


def _copy_sql(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for path in source.rglob("*.sql"):
        shutil.copyfile(path, target / "__".join(path.relative_to(source).parts))


def _event(line: str) -> dict[str, Any] | None:
    try:
        # DuckDB's progress bar may precede an event on its line.
        event = json.loads(line[line.find("{") :])
    except ValueError:
        return None
    return event if isinstance(event, dict) and "info" in event else None


def _stop(process: subprocess.Popen[str]) -> None:
    """dbt cancels its queries when it is interrupted, so that is tried first."""
    process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
    try:
        process.communicate(timeout=5)
    except subprocess.TimeoutExpired:
        process.kill()


def _failure(sent: Mapping[str, Any], messages: Sequence[str], where: str, status: int) -> SqlbayesError:
    if "missing_column" in sent:
        return missing_column(sent["missing_column"]["name"], sent["missing_column"]["columns"], where)
    if "usage_error" in sent:
        return UsageError(sent["usage_error"])
    if "labels" in sent and "metrics" not in sent:
        labels = Labels.compare(sent, where)
        if labels.all_unknown or labels.of_another_type:
            return labels.refusal()
    message = messages[0] if messages else f"dbt ended with status {status}."
    if own := re.search(r"sqlbayes: (.*)", message):
        return SqlbayesError(own[1].removesuffix('"'))
    noise = re.compile(r"Encountered an error:|\w+ Error( in .*)?|compiled code at .*|>.*|LINE \d+:.*|\^|")
    lines = [line.strip() for line in message.split("\n") if not noise.fullmatch(line.strip())]
    reason = " ".join(lines)[:400]
    if "Could not find adapter type" in reason:
        return UsageError(
            f"{reason} Install its adapter, such as dbt-postgres, or name a dbt that has it with --dbt."
        )
    if re.search("Could not find profile|does not have a target named|--profiles-dir", reason):
        return UsageError(reason)
    return SqlbayesError(f"dbt failed: {reason}")
