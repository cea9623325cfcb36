"""Filling in the templates of `init`.

A pipeline has those of templates/shared and of its own folder, which come first. Each makes one file, unless
its name starts with an underscore.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from ..running import runner

TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Call:
    """A call in dbt's Jinja, such as ref('orders')."""

    function: str
    arguments: tuple[str, ...]


class Sources:
    """The sources that a pipeline declares, one for each schema that it reads."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.declared: dict[tuple[str | None, str], dict[str, Any]] = {}

    def add(self, table: Mapping[str, Any], part_count: int) -> Call:
        """What the user left out of a table's name follows the target."""
        database = table["database"] if part_count == 3 else None
        schema = table["schema"] if part_count > 1 else "{{ target.schema }}"
        name = f"{self.name}_{len(self.declared) + 1}" if self.declared else self.name
        source = self.declared.setdefault(
            (database, schema), {"name": name, "database": database, "schema": schema, "tables": []}
        )
        if table["identifier"] not in source["tables"]:
            source["tables"].append(table["identifier"])
        return Call("source", (source["name"], table["identifier"]))


def files(pipeline: str, method: str) -> list[str]:
    """The ends of the files' names. A plain model is its statistics."""
    found = {path.stem for folder in _folders(pipeline) for path in folder.glob("[a-z]*.j2")}
    return sorted(found - {"statistics.sql"} if method == "plain" else found)


def render(pipeline: str, file: str, values: Mapping[str, Any]) -> str:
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
        loader=jinja2.FileSystemLoader(_folders(pipeline)),
    )
    environment.filters["jinja"] = _literal
    environment.filters["yaml"] = json.dumps
    return environment.get_template(f"{file}.j2").render(values)


def _folders(pipeline: str) -> list[Path]:
    return [TEMPLATES / pipeline, TEMPLATES / "shared"]


def _literal(value: Any) -> str:
    """A value of JSON, or a `Call`, in Jinja."""
    if isinstance(value, Call):
        return f"{value.function}({', '.join(map(_literal, value.arguments))})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return runner.jinja_string(value) if isinstance(value, str) else str(value).lower()
