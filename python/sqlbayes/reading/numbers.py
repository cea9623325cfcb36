"""Numbers as people write them: with either decimal mark, thousands separators, a currency or a unit."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..common import sql
from ..common.names import shown
from ..errors import SqlbayesError, option
from . import cells, dates, times
from .cells import Column
from .options import FileOptions, Task, flag

PLAIN = r"-?(0|[1-9]\d{0,14})(\.(\d{1,2}|\d{4,}))?"
CODE = r"0\d+|\d{16,}"
CURRENCY = r"(USD|EUR|GBP|CHF|INR|JPY|CNY|CAD|AUD|Rs\.?|kr\.?|[A-Z]{1,2}\$)"
# This is much quicker to compile than the class of all letters, and takes in signs such as ° too.
LETTER = r"[^\d\s[:punct:]\p{Sc}−’]"
UNIT = rf"^{CURRENCY}|{LETTER}({LETTER}|[/.])*(m[23]| {LETTER}+\.?)?$|m[23]$"
SCALES = ("k", "m", "mn", "b", "bn", "thousand", "million", "billion", "lakh", "crore", "万")
# The forms of a cell that are numbers under each decimal mark. `1,234` is one under either.
FORMS = {mark: ("whole", "code", "power", "either", mark) for mark in ".,"}
OTHER_FORMS = ("date", "clock", "list", "word")
# 2E3 may be 2000, or the code of a part.
POWER = r"\d+[eE]\d+"
# What comes before the limit of a measurement, as in <1.
BOUND = r"^([<>]=?|[≤≥]) ?"


def _pattern(mark: str) -> str:
    other = "," if mark == "." else "."
    whole = rf"(\d+|[1-9]\d{{0,2}}([{other}'’ ]\d{{3}})+|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}})"
    digits = rf"({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"
    amount = rf"(\p{{Sc}} ?)?{digits}( ?[%\p{{Sc}}])?"
    return rf"(\p{{Sc}} ?)?([-+−]?{amount}|\({amount}\)|{amount}-)"


def number(mark: str, unit: str, options: FileOptions) -> str:
    bare = f"regexp_replace(numeral, '{UNIT}', '')" if unit else "numeral"
    digits = rf"regexp_replace(regexp_extract({bare}, '[.,]?\d(.*\d)?'), '[^-+0-9eE{mark}]', '', 'g')"
    sign = r"if(regexp_matches(numeral, '^\D*[-−(]|-$'), -1, 1)"
    value = f"try_cast(replace({digits}, ',', '.') as double) * {sign} / if(contains(numeral, '%'), 100, 1)"
    value = f"coalesce(try_cast(numeral as double), {value})" if mark == "." else value
    value = cells.given(cells.numeral(options), "numeral", value)
    if mark == ".":
        # Most cells need no more than a cast.
        finite = cells.given("try_cast(cell as double)", "plain", "if(isfinite(plain), plain, null)")
        value = f"coalesce({finite}, {value})"
    return unless_missing(value, options)


def beyond_bound(value: str) -> str:
    """`<1` is a little less than 1, so that it can have a bin apart from 1 itself."""
    side = "regexp_matches(cell, '^>[^=]')::int - regexp_matches(cell, '^<[^=]')::int"
    return cells.given(value, "amount", f"amount + ({side}) * if(amount = 0, 1, abs(amount)) * 1e-4")


def unless_missing(value: str, options: FileOptions) -> str:
    """A marker such as -999 means no value however the number is spelled or typed."""
    for marker in options.missing:
        with suppress(ValueError):
            value = f"nullif({value}, '{float(marker)}'::double)"
    return value


class Group(NamedTuple):
    """The cells of a column that have one form and unit, with the row and the text of the first."""

    place: int
    cell: str
    form: str
    unit: str
    size: int
    is_bound: bool = False


def count(groups: Iterable[Group], *forms: str) -> int:
    return sum(group.size for group in groups if group.form in forms or not forms)


def survey(
    connection: sql.Connection, columns: Iterable[Column], options: FileOptions, table: str
) -> dict[Column, list[Group]]:
    """The cells that are not missing, in order of appearance."""
    by_source = {column.source: column for column in columns}
    if not by_source:
        return {}
    point, comma = (cells.matches("bare", _pattern(mark)) for mark in ".,")
    is_plain = f"{cells.matches('cell', PLAIN)} and cell not in ({sql.literals(['', *options.missing])})"
    rows = connection.execute(f"""
        -- A column's first plain whole number stands for the others, as does its first plain fraction.
        with kinds as (
            select name, min(place) as place, arg_min(cell, place) as first_cell, count(*) as size
            from ({cells.stacked(list(by_source), table)})
            group by name, case when {is_plain} then if(contains(cell, '.'), '0.5', '0') else cell end
        ), numerals as (
            select *, {cells.numeral(options)} as numeral, {cells.matches("numeral", PLAIN)} as is_plain
            from (select name, place, first_cell as cell, size from kinds)
        ), parts as (
            select *, case when not is_plain then regexp_extract(numeral, '{UNIT}') else '' end as unit,
                not is_plain and regexp_matches(numeral, '{BOUND}') as is_bound,
                case when is_bound then regexp_replace(numeral, '{BOUND}', '') else numeral end as amount,
                case when unit = '' then amount else trim(regexp_replace(amount, '{UNIT}', '')) end as bare
            from numerals
        ), forms as (
            select *, case
                when numeral is null then null
                when is_plain then if(contains(bare, '.'), '.', 'whole')
                when {cells.matches("bare", CODE)} then 'code'
                when {cells.matches("numeral", POWER)} then 'power'
                when {point} and {comma} then if(regexp_matches(bare, '[.,]'), 'either', 'whole')
                when {point} then '.'
                when {comma} then ','
                when {cells.matches("numeral", dates.LIKELY)} then 'date'
                when {cells.matches("numeral", times.CLOCK)} then 'clock'
                else if(starts_with(cell, '['), 'list', 'word') end as form
            from parts
        )
        select name, min(place), arg_min(cell, place), form,
            if(form in {OTHER_FORMS}, '', if(contains(bare, '%'), '%', trim(unit))), sum(size), is_bound
        from forms group by all order by 2
    """).fetchall()
    surveys: dict[Column, list[Group]] = {column: [] for column in by_source.values()}
    for source, *group in rows:
        surveys[by_source[source]] += [Group(*group)] if group[2] else []
    return surveys


def read(
    connection: sql.Connection, looks: Mapping[Column, list[Group]], fractions: Collection[str], task: Task
) -> None:
    """Give the columns that hold numbers their `expression`, `mark` and `unit`. `looks` survey a sample."""
    trained, possible = task.trained, {}
    units = {
        each: trained.units.get(each.name, "") if trained.label else _unit(looks[each]) for each in looks
    }
    # A unit without a number is no value.
    blanks = [word + unit for unit in set(units.values()) for word in ("", "null ", "nan ", "NA ") if unit]
    options = replace(task.options, missing=[*task.options.missing, *blanks])
    surveys = survey(connection, looks, options, "raw")
    for column, groups in surveys.items():
        if column.reading == "infer" and (_are_codes(groups) or not _are_amounts(connection, column, groups)):
            continue
        # Among 1.5k and 20k, 300 has no unit because it is not in thousands.
        unit = _key(units[column])
        is_scale = unit in SCALES and not (trained.label and units[column] == "m")
        allowed = (unit,) if is_scale else ("", "%", unit)
        strays = {
            mark: [each for each in groups if each.form not in FORMS[mark] or _key(each.unit) not in allowed]
            for mark in options.decimal or ("." if column.source in fractions else ".,")
        }
        if all(strays.values()):
            _not_numbers(
                connection, column, min(strays.values(), key=count), count(groups), units[column], task
            )
        else:
            possible[column] = [mark for mark in strays if not strays[mark]]

    stored = {column: trained.marks.get(column.name, trained.file.decimal) for column in possible}
    for column, mark in cells.settled(possible, stored, is_alike=not task.is_resaved).items():
        groups, column.unit = surveys[column], units[column]
        for place, cell, form, *_ in groups:
            if form == "either" and not mark and ("," in (*cell, stored[column]) or options.delimiter == ";"):
                raise SqlbayesError(
                    f"{column.at((place, cell), task)}, which may be a fraction or a number of thousands. "
                    f"Pass {flag('decimal', '.')} or {flag('decimal', ',')} to say which is the decimal mark."
                )
        column.expression = number(mark or ".", column.unit, options)
        if bound := next((each for each in groups if each.is_bound), None):
            column.expression = beyond_bound(column.expression)
            advice = (
                "" if task.is_scoring else f" If it is a category, pass {option('categorical', column.name)}."
            )
            task.notify(f"{column.at(bound, task)}, which was read as a number next to that limit.{advice}")
        column.mark = (mark or ".") if count(groups, ".", ",", "either") else None
        if trained.label and groups and (_unit(groups) == "%") != (column.unit == "%"):
            task.notify(f"{shown(column.name)} has % in training or in {task.where}, not both. 5% is 0.05.")


def _key(unit: str) -> str:
    """`CC` and `cc` are one unit, and so are `year` and `years`."""
    key = unit.lower().rstrip(".")
    return key.removesuffix("s") if len(key) > 2 else key


def _unit(groups: Iterable[Group]) -> str:
    """The unit of most cells, which may be none."""
    return max(groups, key=lambda group: (group.size, group.unit), default=Group(0, "", "", "", 0)).unit


def _variety(connection: sql.Connection, column: Column) -> int:
    return int(sql.one_row(connection, f"select count(distinct {column.source}) from {cells.SAMPLE}")[0])


def _are_codes(groups: list[Group]) -> bool:
    """True with a cell such as 007, with many such as 2E3 and no fraction, or with only such as <5 and >5."""
    has_powers = count(groups, "power") > 0.2 * count(groups) and not count(groups, ".", ",")
    return (
        has_powers or bool(count(groups, "code")) or (bool(groups) and all(each.is_bound for each in groups))
    )


def _are_amounts(connection: sql.Connection, column: Column, groups: list[Group]) -> bool:
    """False for numbers with letters that are no unit, as in 1st and 2nd, or 4K and 8K."""
    if count(each for each in groups if each.unit not in ("", "%")) <= 0.2 * count(groups):
        return True
    unit = _key(_unit(groups))
    own = count(each for each in groups if _key(each.unit) == unit)
    return own >= 0.8 * count(groups) and _variety(connection, column) > 2


def _not_numbers(
    connection: sql.Connection, column: Column, strays: list[Group], filled: int, unit: str, task: Task
) -> None:
    """Refuse a slip among numbers. A scale such as 0, 1, 2, 3+ or a mix of units is categories."""
    place, cell, form, own_unit, *_ = strays[0]
    is_asked, category = column.reading == "number", cells.category(task.options)
    is_rare = count(strays) <= max(1, 0.05 * filled)
    truths = f"select bool_and(lower({category}) in ('true', 'false', '1', '0'))"
    if is_asked and sql.one_row(connection, f"{truths} from (select {column.source} as cell from raw)")[0]:
        column.expression = f"({category})::boolean::double"
    elif is_asked or (is_rare and unit in ("", "%") and _variety(connection, column) > 10):
        remedy = f"pass {flag('missing', cell)} if it means no value"
        if form in (".", ",") and _key(own_unit) in ("", "%", _key(unit)):
            remedy = f"pass {flag('decimal', form)} if all numbers that are text have that mark"
        raise SqlbayesError(
            f"{column.at((place, cell), task)}, a column of numbers{f' in {shown(unit)}' if unit else ''}. "
            f"Correct it, or {remedy}"
            + ("." if is_asked else f", or list the column under {option('categorical')}.")
        )
    else:
        task.notify(f"{shown(column.name)} was not read as numbers, since row {place:,} has {shown(cell)}.")
