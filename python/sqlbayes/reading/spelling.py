"""Programs save one value in different ways: 1, 1.0 and TRUE, or a date with and without midnight."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal

from ..common import sql
from ..common.names import shown
from . import ROW
from .options import Notify

# Codes are not numbers: 007, for its leading zero, and 12E3, for an exponent with no sign or point.
NUMBER = re.compile(r"[-+]?(?!\d+[eE]\d)((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
DECIMAL_COMMA = re.compile(r"[-+]?\d+,(\d\d?|\d{4,})|[-+]?0,\d+")
MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)[T ]00:00(:00(\.0+)?)?")
TRUTHS: Mapping[str, Decimal | str] = {"true": Decimal(1), "false": Decimal(0)}

INPUT = "staged.input"


def meaning(text: str, decimal: str | None = None) -> Decimal | str:
    """What all spellings of a value share. `1,000` is a fraction only if `decimal` says so."""
    if day := MIDNIGHT.fullmatch(text):
        return day[1]
    numeral = text
    if decimal == ",":
        numeral = re.sub(r"\.(?=\d{3}(\D|$))", "", text).replace(",", ".")
    elif DECIMAL_COMMA.fullmatch(text):
        numeral = text.replace(",", ".")
    return Decimal(numeral) if NUMBER.fullmatch(numeral) else TRUTHS.get(text.lower(), text)


def follow_model(
    connection: sql.Connection,
    model: str,
    columns: Mapping[str, str],
    decimal: str | None,
    verbatim: Collection[str] = (),
) -> list[str]:
    """Spell the input's values as the model does. `columns` maps each name to the model's column for it.

    A value that the model has as it stands is kept, and so is one that could be either of two, or is
    in a `verbatim` column.
    Returns warnings of the categories that all but match.
    """
    warnings = []
    for name, stored in columns.items():
        known = set(_values(connection, _model_rows(model, name, stored), stored))
        groups = {} if name in verbatim else _by_meaning(known, None)
        meant = {
            text: meaning(text, decimal) for text in _values(connection, INPUT, name) if text not in known
        }
        changes = {text: groups[key][0] for text, key in meant.items() if len(groups.get(key, ())) == 1}
        _respell(connection, name, changes)
        alike = {_folded(text): text for text in known if stored != "class_label"}
        if near := [text for text in meant if text not in changes and _folded(text) in alike]:
            warnings.append(
                f"{shown(near[0])} in {shown(name)} was not seen in training, and is not taken for "
                f"{shown(alike[_folded(near[0])])}. Spell it as in training if they are one value."
            )
    return warnings


def restore_known(
    connection: sql.Connection, model: str, name: str, stored: str, source: str, missing: Sequence[str]
) -> None:
    """Undo the reading of cells that the model has as they stand, such as `NA`, from typed data.

    `source` is the column of `raw`. A file's cells are trimmed, so they match the model's but for padding.
    """
    types = sql.column_types(
        connection, f"select input.{sql.quote(name)}, raw.{source} from {INPUT}, staged.raw"
    )
    if set(types.values()) != {"VARCHAR"}:
        return
    connection.execute(f"""
        update {INPUT} as input set {sql.quote(name)} = known.value
        from staged.raw as raw, (
            select trim(spelled) as cell, arg_min(spelled, length(spelled)) as value
            from (select {stored}::varchar as spelled from {_model_rows(model, name, stored)})
            group by 1
        ) as known
        where raw.rowid = input.{ROW} and raw.{source} = known.cell
            and known.cell not in ({sql.literals(["", *missing])})
    """)


def _model_rows(model: str, name: str, stored: str) -> str:
    rows = f"feature = {sql.literal(name)}" if stored == "category" else "kind = 'class'"
    return f"(from {sql.quote(model)} where {rows})"


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().rstrip(".").split())


def merge_labels(connection: sql.Connection, label: str, decimal: str | None, notify: Notify) -> None:
    """Give each class its commonest spelling, unless there are fractions: 1.1 and 1.10 may be two."""
    groups = _by_meaning(_values(connection, INPUT, label), decimal)
    if any(isinstance(key, Decimal) and key != key.to_integral_value() for key in groups):
        return
    changes = {text: texts[0] for texts in groups.values() for text in texts[1:]}
    if changes:
        text, common = next(iter(changes.items()))
        notify(f"Labels that spell one value, such as {shown(common)} and {shown(text)}, are one class.")
    _respell(connection, label, changes)


def _by_meaning(texts: Iterable[str], decimal: str | None) -> dict[Decimal | str, list[str]]:
    groups = defaultdict(list)
    for text in texts:
        groups[meaning(text, decimal)].append(text)
    return groups


def _text(connection: sql.Connection, table: str, name: str) -> str:
    """A column as the text that a model stores for it: the double 1.0 is 1, and NaN is missing."""
    column = sql.quote(name)
    (type_name,) = sql.column_types(connection, f"select {column} from {table}").values()
    if not type_name.startswith(("FLOAT", "DOUBLE", "DECIMAL")) or type_name.endswith("]"):
        return f"{column}::varchar"
    digits = rf"regexp_replace({column}::varchar, '\.0*$|(\.\d*[1-9])0+$', '\1')"
    return f"case when isfinite({column}::double) then {digits} end"


def _values(connection: sql.Connection, table: str, name: str) -> list[str]:
    """A column's values as text, the commonest first."""
    counted = f"select {sql.quote(name)}, count(*) as sqlbayes_count from {table} group by 1"
    rows = connection.execute(
        f"select {_text(connection, table, name)} from ({counted}) order by sqlbayes_count desc, 1"
    )
    return list(dict.fromkeys(text for (text,) in rows.fetchall() if text is not None))


def _respell(connection: sql.Connection, name: str, changes: Mapping[str, str]) -> None:
    if not changes:
        return
    column = sql.quote(name)
    connection.execute(
        f"alter table {INPUT} alter {column} type varchar using {_text(connection, INPUT, name)}"
    )
    connection.execute(
        f"""
        update {INPUT} as input set {column} = changes.pair[2]
        from (select unnest(?::json::varchar[][]) as pair) as changes
        where input.{column} = changes.pair[1]
        """,
        [json.dumps(list(changes.items()))],
    )
