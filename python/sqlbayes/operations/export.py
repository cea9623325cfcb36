"""Putting the query that the export macro froze into another dialect."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.dialects import Dialects

from ..errors import SqlbayesError, UsageError, option

ALIASES = {"postgresql": "postgres", "sqlserver": "tsql", "sqlite3": "sqlite"}
# sqlglot also writes languages that are not SQL.
DIALECTS = sorted({dialect.value for dialect in Dialects} - {"", "prql", "dax", "tableau", "solr"})

# These planners copy a CTE's expressions into every use, unless it is materialized.
MATERIALIZING = ("postgres", "sqlite")


def checked_dialect(name: str) -> str:
    dialect = ALIASES.get(name.lower(), name.lower())
    if dialect in DIALECTS:
        return dialect
    nearest = difflib.get_close_matches(dialect, DIALECTS, n=1)
    hint = f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join(DIALECTS)}."
    raise UsageError(f"there is no dialect {name!r}. {hint}")


def checked_table(name: str, dialect: str) -> exp.Table:
    try:
        return sqlglot.parse_one(name, read=dialect, into=exp.Table)
    except sqlglot.errors.SqlglotError:
        raise UsageError(
            f"{option('table', name)} is not a table's name in {dialect}. Quote it as SQL does."
        ) from None


def _name_columns_outside(values: exp.Values) -> None:
    """SQLite's VALUES takes no names for its columns, and calls them column1, column2 and so on."""
    names = values.alias_column_names
    values.args["alias"].set("columns", None)
    named = exp.select(*(f"column{place} as {name}" for place, name in enumerate(names, 1)))
    values.replace(named.subquery("named", copy=False))
    named.from_(values, copy=False)


def _materialize(query: exp.Expr, verbatim: Mapping[str, str], dialect: str) -> None:
    """Mark the CTEs whose work must not be done twice. `verbatim` has the SQL of the query's placeholders."""
    reads = Counter(column.name for column in query.find_all(exp.Column))
    reads.update(re.findall(r"\w+", " ".join(verbatim.values())))

    def is_worth_keeping(item: exp.Alias) -> bool:
        only_renames = isinstance(item.this, exp.Column) and item.this.name not in verbatim
        return not only_renames and reads[item.alias] > 1

    # An aggregate reads each row of what it joins once, and no planner copies the aggregate itself.
    steps = list(query.find_all(exp.CTE))
    aggregates = [step for step in steps if step.this.args.get("group") and step.this.args.get("joins")]
    read_once = {step.alias for step in aggregates}
    read_once |= {table.name for step in aggregates for table in step.find_all(exp.Table)}
    for step in steps:
        # Rows that text is joined back to must be numbered only once, in every dialect.
        numbers_rows = bool(step.find(exp.RowNumber))
        is_costly = step.alias not in read_once and any(map(is_worth_keeping, step.find_all(exp.Alias)))
        if numbers_rows or (is_costly and dialect in MATERIALIZING):
            step.set("materialized", True)


def translate(exported: Mapping[str, Any], dialect: str, table: exp.Table) -> str:
    query = sqlglot.parse_one(exported["sql"], read=exported["adapter"])
    _materialize(query, exported["verbatim"], dialect)
    for node in list(query.walk()):
        if isinstance(node, exp.Table) and node.name == "sqlbayes_input":
            table.set("alias", node.args["alias"])
            node.replace(table)
        elif isinstance(node, exp.Column) and node.name in exported["verbatim"]:
            node.replace(exp.Var(this=exported["verbatim"][node.name]))
        elif isinstance(node, exp.Values) and dialect == "sqlite":
            _name_columns_outside(node)
        elif isinstance(node, exp.Offset):
            node.pop()
        elif isinstance(node, exp.Paren) and isinstance(node.this, exp.Neg | exp.Column):
            node.replace(node.this)
        elif isinstance(node, exp.Greatest | exp.Least):
            # No argument is ever NULL, so the dialect's own function will do as it is.
            node.set("ignore_nulls", sqlglot.Dialect.get_or_raise(dialect).LEAST_GREATEST_IGNORES_NULLS)
    try:
        return query.sql(dialect, pretty=True, unsupported_level=sqlglot.ErrorLevel.RAISE, copy=False)
    except sqlglot.errors.UnsupportedError as error:
        raise SqlbayesError(f"{dialect} cannot express this model: {' '.join(str(error).split())}") from error
