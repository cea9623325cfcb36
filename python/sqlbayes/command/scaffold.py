"""`sqlbayes init`: dbt models and tests for one table, written into the user's own project."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..findings import holdout, remarks
from ..operations import arguments
from ..running import job
from ..running.job import Job
from . import schedule, templating
from .dbt_project import Project
from .templating import Call, Sources


def pipeline_name(name: str | None, default: str) -> str:
    return job.checked_name(name or re.sub(r"^(?=\d|$)|\W+", "_", default, flags=re.ASCII)[:40], "name")


def new_paths(project: Project, name: str, pipeline: str, method: str) -> dict[str, Path]:
    return {file: project.new_path(name, file) for file in templating.files(pipeline, method)}


def for_table(
    work: Job,
    project: Project,
    table: str,
    fit_arguments: Mapping[str, Any],
    limits: Mapping[str, Any],
    *,
    label: str,
    horizon: str | None,
    method: str,
) -> dict[str, Any]:
    """`limits` are the arguments of `boost`."""
    name = work.name
    paths = new_paths(project, name, "table", method)
    parts, given = job.table_parts(table), arguments.checked(fit_arguments)
    request: dict[str, Any] = {"table": parts, "where": table, "unread": {}, "label": label}
    request["boosting"] = limits
    request |= arguments.request(given, method) | {"horizon": arguments.horizon(horizon, given)}
    sent = work.run(["plan", "planned_split"], request, directory=project.folder).sent
    plan = sent["plan"] | {"split": sent["split"]}

    sources, is_ref = Sources(name), parts[-1] in project.resources
    scores = f"{name}_predictions"
    scoring = [f"+{parts[-1]}", f"{scores}+"] if is_ref else [f"{scores}+"]
    commands = schedule.commands(name, scores, [f"+{scores}"], scoring, skipped=scores)
    values = {
        "name": name,
        "adapter": sent["adapter"],
        "advice": schedule.advice(commands),
        "method": method,
        "limits": plan["boosting"],
        "label": plan["label"],
        "arguments": plan["arguments"],
        "split": sent["split_arguments"],
        "left_out": [column for column in plan["columns"] if not column["kind"]],
        "relation": Call("ref", (parts[-1],)) if is_ref else sources.add(plan["table"], len(parts)),
        "sources": sources.declared.values(),
    }
    project.write({path: templating.render("table", file, values) for file, path in paths.items()})
    return {
        "columns": plan["columns"],
        "key": plan["arguments"].get("key", []),
        "time": plan["arguments"].get("time"),
        "split": holdout.outline(plan),
        "warnings": remarks.on_plan(plan),
        "files": list(map(str, paths.values())),
        "commands": commands,
        "next_steps": project.next_steps(schedule.advice(commands)),
    }
