"""Exports that a dbt project builds, and their translation."""

import json

from sqlbayes.operations import export
from support.project import literal


def exports(model, dialects):
    """The SQL of a dbt model, to be named <name>_exports, that holds an export for each dialect."""
    calls = ", ".join(
        f"{literal(each)}: sqlbayes.export({model}, {literal(each)}, ['id'])" for each in dialects
    )
    return f"select {{{{ sqlbayes.literal(tojson({{ {calls} }})) }}}} as json"


def frozen(run, name, dialect, table="new_rows"):
    (row,) = run.rows(f"{name}_exports")
    exported = json.loads(row["json"])[dialect] | {"adapter": "duckdb"}
    return export.translate(exported, dialect, export.checked_table(table, dialect))
