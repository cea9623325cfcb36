"""What the text of a cell means: missing, a number, a date, a list or a category. DuckDB does the reading."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from .. import sql
from ..errors import SqlbayesError
from ..names import shown
from .options import FileOptions

MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "?", "NULL", "null", "NaN", "nan", "\\N")
# These could be categories, so they mean missing only among numbers.
NOT_A_NUMBER = (
    *("na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "–", "—", "."),
    *("inf", "-inf", "infinity", "-infinity", "#div/0!", "#value!", "#num!", "#ref!"),
)
SAMPLE_ROWS = 10_000
PLAIN_NUMBER = r"-?(0|[1-9]\d{0,14})(\.(\d{1,2}|\d{4,}))?"
CODE = r"0\d+|\d{16,}"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAYS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.]\d{4}",
    r"\d\d?/\d\d?/\d\d",
    rf"\d\d?[-. ]+{MONTH}[- ,]+\d{{2,4}}",
    rf"{MONTH} \d\d?,? \d{{4}}",
)
DATE = rf"({'|'.join(DAYS)})([T ,]+\d\d?:\d\d.*)?"
# Only a date that starts with its year can be read without guessing.
ZONE = r" ?(Z|UTC|[-+]\d\d(:?\d\d)?)"
MOMENT = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?([T ]\d\d?:\d\d(:\d\d(\.\d+)?)?({ZONE})?)?"


def _number_pattern(mark: str) -> str:
    """A number with this decimal mark, and perhaps thousands separators, a currency or a percent sign."""
    space, other = r"\x{20}\x{A0}\x{202F}", "," if mark == "." else "."
    whole = rf"(\d+|[1-9]\d{{0,2}}([{other}'’{space}]\d{{3}})+|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}})"
    digits = rf"({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"
    amount = rf"(\p{{Sc}}[{space}]?)?{digits}([{space}]?[%\p{{Sc}}])?"
    return rf"(\p{{Sc}}[{space}]?)?([-+−]?{amount}|\({amount}\)|{amount}-)"


def _matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {sql.literal(pattern)})"


def trimmed(column: str) -> str:
    # Trimming costs more than looking for something to trim.
    padded = rf"regexp_matches({column}, '^[\s\p{{Z}}\x{{FEFF}}\x{{200B}}]|[\s\p{{Z}}\x{{200B}}]$')"
    edges = r"'^[\s\p{Z}\x{FEFF}\x{200B}]+|[\s\p{Z}\x{200B}]+$'"
    return f"case when {padded} then regexp_replace({column}, {edges}, '', 'g') else {column} end"


def present(column: str, options: FileOptions) -> str:
    """The text of a trimmed cell, or NULL if it stands for a missing value."""
    markers = ["", *options.missing, *(() if options.keep_na else MISSING)]
    return f"case when {column} not in ({sql.literals(markers)}) then {column} end"


def text(column: str, options: FileOptions) -> str:
    return f"nfc_normalize({present(column, options)})"


def _numeral(column: str, options: FileOptions) -> str:
    """`present`, with full-width digits as ASCII ones and without what stands for no number."""
    cell = present(column, options)
    narrow = f"translate({cell}, '０１２３４５６７８９．，－', '0123456789.,-')"
    return f"""case
        when lower({column}) in ({sql.literals(NOT_A_NUMBER)}) then null
        when strlen({column}) = length({column}) then {cell}
        else {narrow} end"""


def category(column: str, options: FileOptions) -> str:
    """Text, with one spelling for what different programs save differently: TRUE and True, 1.0 and 1."""
    cell = f"replace({text(column, options)}, chr(160), ' ')"
    return rf"""case
        when {cell} in ('TRUE', 'True', 'FALSE', 'False') then lower({cell})
        when ends_with({column}, '0') then regexp_replace({cell}, '^(-?\d+)[.,]00?$', '\1')
        else {cell} end"""


def number(column: str, mark: str, options: FileOptions) -> str:
    cell = _numeral(column, options)
    digits = rf"regexp_replace(regexp_extract({cell}, '[.,]?\d(.*\d)?'), '[^-+0-9eE{mark}]', '', 'g')"
    sign = rf"if(regexp_matches({cell}, '^\D*[-−(]|-$'), -1, 1)"
    spelled = f"try_cast(replace({digits}, ',', '.') as double) * {sign} / if(contains({cell}, '%'), 100, 1)"
    return f"coalesce(try_cast({cell} as double), {spelled})" if mark == "." else spelled


def moment(column: str, options: FileOptions) -> str:
    """A cell as a timestamp, in UTC if it has a zone, or NULL if it is none."""
    cell = _numeral(column, options)
    dashed = rf"regexp_replace({column}, '^(\d+)[/.](\d+)[/.]', '\1-\2-')"
    # DuckDB reads a zone only straight after the seconds.
    with_seconds = rf"regexp_replace({dashed}, '([T ]\d+:\d\d)([^:]|$)', '\1:00\2')"
    zoned = rf"regexp_replace(regexp_replace({with_seconds}, ' ?UTC$', 'Z'), ' ([-+Z])', '\1')"
    return f"""case
        when not coalesce({_matches(cell, MOMENT)}, false) then null
        when regexp_matches({column}, {sql.literal(f":.*{ZONE}$")})
            then make_timestamp(epoch_us(try_cast({zoned} as timestamptz)))
        else try_cast({dashed} as timestamp) end"""


def stray_date(connection: sql.Connection, column: str, options: FileOptions) -> tuple[int, str] | None:
    """The row and text of the first cell that `moment` cannot read."""
    unread = f"{_numeral(column, options)} is not null and {moment(column, options)} is null"
    query = f"select rowid + 1, {column} from raw where {unread} order by rowid limit 1"
    return connection.execute(query).fetchone()


def listed(connection: sql.Connection, column: str, options: FileOptions, *, is_tags: bool) -> str | None:
    """The column as lists, if each cell is one as JSON or Python writes it. Tags need no quotes."""
    cell = text(column, options)
    written = _matches("cell", r"\[[^\[\]]*\]" if is_tags else r"\['.*['\x22]\]")
    is_list = f"case when starts_with(cell, '[') then json_valid(cell) or {written} else false end"
    cells = f"from (select {cell} as cell from raw) where cell is not null"
    if connection.execute(f"{cells} and not ({is_list}) limit 1").fetchone():
        return None
    # Lists of fractions, of lists and of objects are no tags.
    other = r"regexp_matches(cell, '^\[\s*([\[{]|[-\d, ]*\d\.\d)')"
    if not is_tags and connection.execute(f"{cells} and {other} limit 1").fetchone():
        return f"to_json({cell})"
    return f"""case when json_valid({cell}) then from_json({cell}, '["varchar"]')
        else try_cast({cell} as varchar[]) end"""


@dataclass(frozen=True)
class Survey:
    """A column's cells. `unlike[mark]` counts those that are no number under a decimal mark."""

    filled: int
    unlike: Mapping[str, int]
    first_unlike: Mapping[str, tuple[int, str] | None]
    first_marked: tuple[int, str] | None
    codes: int

    @property
    def stray(self) -> tuple[int, str]:
        """The row and text of the first cell that is no number, under the mark that fits most cells."""
        return self.first_unlike[min(self.unlike, key=self.unlike.__getitem__)] or (0, "")

    @property
    def marks(self) -> list[str]:
        return [mark for mark, count in self.unlike.items() if not count]


def glance(connection: sql.Connection, column: str, options: FileOptions) -> str:
    """Whether the first cells are mostly 'numbers' (or missing), mostly 'dates' or other 'text'."""
    either = f"{_number_pattern('.')}|{_number_pattern(',')}"
    filled, numbers, dates = sql.one_row(
        connection,
        f"""
        select count(*), count(*) filter ({_matches("cell", either)}),
            count(*) filter ({_matches("cell", DATE)})
        from (select {_numeral(column, options)} as cell from raw limit {SAMPLE_ROWS})
        where cell is not null
        """,
    )
    return "numbers" if numbers >= 0.8 * filled else "dates" if dates >= 0.8 * filled else "text"


def survey(connection: sql.Connection, column: str, options: FileOptions) -> Survey:
    # Nearly every cell is a plain number, which one cheap pattern settles.
    plain = _matches("cell", PLAIN_NUMBER)
    odd = {
        ".": f"case when {plain} then false else not {_matches('cell', _number_pattern('.'))} end",
        ",": f"case when {plain} then marked else not {_matches('cell', _number_pattern(','))} end",
    }
    filled, points, commas, first_point, first_comma, first_marked, codes = sql.one_row(
        connection,
        f"""
        with cells as (
            select rowid + 1 as place, {_numeral(column, options)} as cell,
                contains(cell, '.') or contains(cell, ',') as marked
            from raw
        ), judged as (
            select *, {odd["."]} as no_point, {odd[","]} as no_comma
            from cells
            where cell is not null
        )
        select
            count(*), count(*) filter (no_point), count(*) filter (no_comma),
            min(place) filter (no_point), min(place) filter (no_comma), min(place) filter (marked),
            count(*) filter (not marked and {_matches("cell", CODE)})
        from judged
        """,
    )

    def located(place: int | None) -> tuple[int, str] | None:
        query = f"select {column} from raw where rowid + 1 = {place}"
        return None if place is None else (place, sql.one_row(connection, query)[0])

    marks = [options.decimal] if options.decimal else [".", ","]
    unlike = {".": (points, first_point), ",": (commas, first_comma)}
    return Survey(
        filled=filled,
        unlike={mark: unlike[mark][0] for mark in marks},
        first_unlike={mark: located(unlike[mark][1]) for mark in marks},
        first_marked=located(first_marked),
        codes=codes,
    )


def decimal_mark(name: str, surveys: Mapping[str, Survey], delimiter: str | None, where: str) -> str:
    """The mark that a column's cells prove or, for cells such as 1,234, that other columns prove."""
    own = surveys[name]
    if len(own.marks) == 1 or own.first_marked is None:
        return own.marks[0]
    proven = {other.marks[0] for other in surveys.values() if len(other.marks) == 1}
    place, cell = own.first_marked
    if len(proven) == 1:
        return proven.pop()
    if "," not in cell and delimiter != ";":
        return "."
    raise SqlbayesError(
        f"row {place:,} of {where} has {shown(cell)} in {shown(name)}, which may be a fraction or a number "
        "of thousands. Pass --decimal . or --decimal , to say which is the decimal mark."
    )


def not_a_number(name: str, cells: Survey, where: str, other_fix: str) -> SqlbayesError:
    place, cell = cells.stray
    return SqlbayesError(
        f"row {place:,} of {where} has {shown(cell)} in {shown(name)}, a column of numbers. "
        f"Correct it, or pass --missing {shown(cell)} if it means no value{other_fix}."
    )
