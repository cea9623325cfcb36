"""The rows that people put around a table: units under its header, and totals and notes at its end."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from ..common import names
from .cells import MISSING, NOT_A_NUMBER
from .options import Task, flag

# A line's number, and its cells.
Record = tuple[int, Sequence[str]]

EMPTY = {"", *map(str.lower, MISSING), *NOT_A_NUMBER}
NUMERAL = re.compile(r"[^\w\s]{0,2} ?(\d[-/:\d.,'’\s]*)(?:[eE][-+]?\d+|\D{0,8})")
TOTAL = re.compile(
    r"(?i)(grand |sub-?)?(total[est]?|totaal|sum(a|me)?|somme|(ins)?gesamt\w*|итого|всего|[合总總][計计]"
    r"|total \w+|average|mean|median|count|overall)( \(.*\))?:?"
)
# What a database's client prints under a result.
ROW_COUNT = r"\(\d+ rows?( affected)?\)"
NOTE = re.compile(
    rf"(?i){ROW_COUNT}|"
    r"[*†‡#©¹²³⁴※]|[-_=`]{3}|[(\[]?\w{1,2}[)\]]( |$)|(source|(foot)?note)s?\b"
    r"|[^\W\d][\w ]{1,30}(: |:$|：)"
)
DASHES = re.compile(r"[\s:()\[\]]*[-‐‑‒–—―−][-‐‑‒–—―−\s:()\[\]]*")
LONGEST_UNIT = 24


def drop_units(head: list[Record], header: Sequence[str], task: Task) -> None:
    """Remove the first row if it has no number, but short words of its own above columns of numbers.

    A row of nothing but dashes says that no column has a unit, or underlines the header.
    """
    if len(head) > 1 and len(header) > 1 and DASHES.fullmatch("".join(head[0][1])):
        _report("units", [head.pop(0)], task)
    own, *rest = [_cells(record, len(header), task) for record in head] or [[]]
    if not rest or len(own) == 1 or any(NUMERAL.fullmatch(cell) for cell in own):
        return
    filled = [(cell, below) for cell, below in zip(own, zip(*rest, strict=True), strict=True) if cell]
    words = sum(_are_numbers(below) for _, below in filled)
    # A word is no sign of data if it is in brackets, or above a few categories that lack it.
    others = sum(
        not _are_numbers(below) and cell[0] not in "([" and 10 * len(set(below)) > len(below)
        for cell, below in filled
    )
    if words > others and all(len(cell) <= LONGEST_UNIT and cell not in below for cell, below in filled):
        _report("units", [head.pop(0)], task)


def without_footer(tail: list[Record], width: int, is_whole: bool, task: Task) -> list[Record]:
    """`tail` are the last records, or all of them if it `is_whole`."""
    cells, notes = [_cells(record, width, task) for record in tail], len(tail)
    # Notes fill few cells, or are cut at their own commas. The first is unlike the cells above it.
    for index in range(len(tail) - 1, 0, -1) if width > 1 else ():
        line, own = tail[index]
        is_apart = line > tail[index - 1][0] + 1
        is_sparse = len(own) != width or sum(map(bool, map(str.strip, own))) <= 1 + (width > 3)
        if not is_sparse and not NOTE.match(own[0]):
            break
        is_source = own[0].lower().startswith(("source:", "sources:"))
        if (is_sparse or is_apart or is_source) and _opens_notes(own, cells[:index], is_apart):
            notes = index
    end = notes
    while end > 1 and width > 1 and _is_total(cells[end - 1], cells[: end - 1], is_whole):
        end -= 1
    _report("totals", tail[end:notes], task)
    _report("notes", tail[notes:], task)
    if end > 1 and _names_a_total(cells[end - 1], cells[: end - 1]):
        task.notify(f"Line {tail[end - 1][0]:,} of {task.where} may hold totals, but was read as data.")
    return tail[:end]


def _opens_notes(own: Sequence[str], above: Sequence[Sequence[str]], is_apart: bool) -> bool:
    (number, cell), *others = [(number, cell.strip()) for number, cell in enumerate(own) if cell.strip()]
    column = [text for row in above for text in row[number : number + 1] if text]
    if NOTE.match(cell):
        return bool(re.fullmatch(ROW_COUNT, cell)) or not any(map(NOTE.match, column))
    if " " in cell and not any(" " in text for text in column):
        return is_apart or (len(column) > 2 and cell.count(" ") > 2 * bool(others))
    return is_apart and not others and (not column or _are_numbers(column) > _are_numbers([cell]))


def _names_a_total(own: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    words = [number for number, cell in enumerate(own) if TOTAL.fullmatch(cell)]
    return bool(words) and all(row[words[0]] != own[words[0]] for row in above)


def _is_total(own: Sequence[str], above: Sequence[Sequence[str]], is_whole: bool) -> bool:
    """A category may be called Total, so the word needs a second sign, as do numbers that add up."""
    has_gap, largest, sums = False, [], []
    for cell, column in zip(own, zip(*above, strict=True), strict=True):
        value, values = _value(cell), [each for each in map(_value, column) if each is not None]
        has_gap |= (not cell and 10 * column.count("") <= len(column)) or (
            bool(cell) and value is None and _are_numbers(column)
        )
        if value is not None and values:
            total, most = sum(values), max(map(abs, values))
            largest.append(abs(value) > most and len(values) > 1)
            adds_up = math.isclose(value, total, rel_tol=1e-3) if is_whole else abs(value) > abs(total)
            sums.append(adds_up and len(values) > 2 and abs(total) > 2 * most)
    if _names_a_total(own, above):
        return has_gap or any(sums) or (bool(largest) and all(largest))
    return bool(sums) and all(sums) and (has_gap or len(sums) > 2)


def _cells(record: Record, width: int, task: Task) -> list[str]:
    """As many trimmed cells as the header has, with the missing ones empty."""
    cells = map(str.strip, [*record[1], *[""] * (width - len(record[1]))][:width])
    return ["" if cell.lower() in EMPTY or cell in task.options.missing else cell for cell in cells]


def _are_numbers(column: Sequence[str]) -> bool:
    filled = [cell for cell in column if cell]
    return 2 * sum(bool(NUMERAL.fullmatch(cell)) for cell in filled) > len(filled)


def _value(cell: str) -> float | None:
    """Roughly a cell's number, before its column's decimal mark is known."""
    match = NUMERAL.fullmatch(cell)
    digits = re.sub(r"['’\s]|,(?=\d{3}(\D|$))|\.(?=.*[.,])", "", match[1] if match else "").replace(",", ".")
    return float(digits) * (-1 if cell[0] in "-−(" else 1) if re.fullmatch(r"\d+\.?\d*", digits) else None


def _report(what: str, records: Sequence[Record], task: Task) -> None:
    if records:
        (first, cells), (last, _) = records[0], records[-1]
        lines = f"line {first:,}" if first == last else f"lines {first:,} to {last:,}"
        task.notify(
            f"Skipped {lines} of {task.where} as {what}: {names.shown(', '.join(filter(None, cells)))}. "
            f"If that is data, pass {flag('keep_rows', True)}."
        )
