"""`sqlbayes init --events`: the models from tables of events to a table of scores."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import UsageError
from ..operations import arguments, boosting, event_values, examples
from ..operations.events import OVERWRITTEN, Events, Question
from ..running import job
from ..running.job import Job
from . import scaffold, schedule, templating
from .dbt_project import Project
from .templating import Call, Sources


def for_events(
    work: Job, project: Project, question: Question, method: str, limits: Mapping[str, Any]
) -> dict[str, Any]:
    """`limits` are the arguments of `boost`."""
    name = work.name
    paths = scaffold.new_paths(project, name, "events", method)
    sources = Sources(name)
    relations = _look_at_tables(work, project, question, sources)
    unbuilt = list(dict.fromkeys(events.place for events in question.tables if events.columns is None))
    request = question.arguments(lambda events: job.table_parts(events.place)) | {"is_built": not unbuilt}
    sent = examples.run(work, ["event_check"], request, project.folder)

    rows = {"key": question.source.key, "time": "as_of"}
    calls = question.arguments(relations.get)
    asked = schedule.with_dates(calls["examples"])
    ordered = [column for order in boosting.ORDERS for column in limits.get(order, [])]
    kinds = {"auto": True} | ({"binned": ordered} if ordered else {})
    commands = _commands(name)
    values = {
        "name": name,
        "adapter": sent["adapter"],
        "advice": schedule.advice(commands),
        "examples": asked,
        "history": calls["history"],
        "outcomes": schedule.outcomes(asked, sent.get("latest_event")),
        "model_age": schedule.model_age(asked["every"]),
        "shortest_window": schedule.shortest_window(question.windows),
        "method": method,
        "limits": limits,
        "label": question.label,
        "key": question.source.key,
        "relation": Call("ref", (f"{name}_features",)),
        "split": rows | {"horizon": question.options["horizon"]},
        "arguments": kinds | rows | arguments.request({}, method)["options"],
        "sources": sources.declared.values(),
    }
    project.write({path: templating.render("events", file, values) for file, path in paths.items()})

    warnings = [
        f"{place} was not found in the warehouse, so its columns were not checked and its commonest values "
        f"are not listed. Add any that you want to {name}_features.sql."
        for place in unbuilt
    ]
    if "until" in question.options:
        warnings.append(
            "No date after --until is scored. For a schedule, remove it in "
            f"{name}_examples.sql and {name}_outcomes.sql."
        )
    if not sent.get("latest_event"):
        warnings.append(
            f"The date of the latest event is not known, so {name}_outcomes labels every day of the past. "
            "To save that work, give it your first night as start."
        )
    return {
        "key": question.source.key,
        "label": question.label,
        "values": question.listed_values(),
        "warnings": [*warnings, OVERWRITTEN],
        "files": list(map(str, paths.values())),
        "commands": commands,
        "next_steps": project.next_steps(schedule.advice(commands)),
    }


def _commands(name: str) -> dict[str, str]:
    rows, scores = f"{name}_to_score", f"{name}_scores"
    scoring = [f"+{rows}", f"{name}_outcomes", f"{scores}+"]
    return schedule.commands(name, scores, [f"+{name}_monitor"], scoring, skipped=rows)


def _look_at_tables(work: Job, project: Project, question: Question, sources: Sources) -> dict[Events, Call]:
    """Complete the question from the warehouse. Returns how a model names each table."""
    parts = {events: job.table_parts(events.place) for events in question.tables}
    surveyed = [{"table": parts[events], "key": events.key} for events in parts]
    found = dict(zip(parts, examples.survey(work, question, surveyed, project.folder), strict=True))
    relations = {}
    for events, table in found.items():
        if parts[events][-1] in project.resources:
            relations[events] = Call("ref", (parts[events][-1],))
        elif table:
            relations[events] = sources.add(table, len(parts[events]))
        else:
            raise UsageError(
                f"there is no model, seed or table '{events.place}'. "
                "Write schema.table for a table outside the target's schema."
            )
        if table:
            events.learn_columns(table["columns"])
    question.assign_columns()
    for entry in question.entries:
        event_values.list_commonest(entry, found[entry]["texts"] if found[entry] else {})
    return relations
