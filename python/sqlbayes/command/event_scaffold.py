"""`sqlbayes init --events`: the models from tables of events to a table of scores."""

from __future__ import annotations

from typing import Any

from ..errors import UsageError
from ..operations import arguments, event_values, examples
from ..operations.events import OVERWRITTEN, Events, Question
from ..running import job
from ..running.job import Job
from . import scaffold, templating
from .dbt_project import Project
from .templating import Call, Sources


def for_events(work: Job, project: Project, question: Question, method: str) -> dict[str, Any]:
    name = work.name
    paths = scaffold.new_paths(project, name, "events", method)
    sources = Sources(name)
    relations = _look_at_tables(work, project, question, sources)
    unbuilt = list(dict.fromkeys(events.place for events in question.tables if events.columns is None))
    request = question.arguments(lambda events: job.table_parts(events.place)) | {"is_built": not unbuilt}
    examples.run(work, ["event_check"], request, project.folder)

    rows = {"key": question.source.key, "time": "as_of"}
    values = question.arguments(relations.get) | {
        "name": name,
        "method": method,
        "label": question.label,
        "key": question.source.key,
        "relation": Call("ref", (f"{name}_features",)),
        "split": rows | {"horizon": question.options["horizon"]},
        "arguments": {"auto": True} | rows | arguments.request({}, method)["options"],
        "sources": sources.declared.values(),
    }
    project.write({path: templating.render("events", file, values) for file, path in paths.items()})

    warnings = [
        f"{place} was not found in the warehouse, so its columns were not checked and its commonest values "
        f"are not listed. Add any that you want to {name}_features.sql."
        for place in unbuilt
    ]
    if "until" in question.options:
        warnings.append(f"No date after --until is scored. For a schedule, remove it in {name}_examples.sql.")
    return {
        "key": question.source.key,
        "label": question.label,
        "values": question.listed_values(),
        "warnings": [*warnings, OVERWRITTEN],
        "files": list(map(str, paths.values())),
        "next_steps": project.next_steps(f"+{name}_metrics +{name}_scores {name}_versions"),
    }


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
        event_values.list_commonest(question, entry, found[entry]["texts"] if found[entry] else {})
    return relations
