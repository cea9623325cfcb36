"""From the records of a text file or a sheet to the table `raw`: which is the header, and which are data."""

from __future__ import annotations

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ..common import names, sql
from ..errors import SqlbayesError
from . import margins
from .margins import Record
from .options import MAX_CELL, Task, cell_too_long, check_width, flag

__all__ = ["OPENING", "Header", "Record", "find_header", "load"]

# The header is looked for among this many records, and footnotes among as many at the end.
OPENING = 200


@dataclass(frozen=True)
class Header:
    """`line` is 0 if the names are not in the file, and `found` counts the expected ones.

    `settled` are the file options that were worked out, and `fractions` the columns of a sheet that had some.
    Data that `is_typed` may have `categories`. `fields` maps a column to the one of `objects` it is from.
    """

    cells: list[str]
    line: int = 0
    found: int = 0
    settled: dict[str, Any] = field(default_factory=dict)
    fractions: set[int] = field(default_factory=set)
    is_typed: bool = False
    categories: set[int] = field(default_factory=set)
    objects: set[int] = field(default_factory=set)
    fields: dict[int, int] = field(default_factory=dict)


def find_header(records: Sequence[Record], task: Task) -> Header:
    """The record with most of the expected names or, failing that, the first to fill the usual width."""
    options, trained, wanted = task.options, task.trained, set(map(names.key, task.expected))
    filled = {line: cells for line, cells in records if "".join(cells).strip()}
    if not filled:
        return Header([])
    usual = Counter(map(len, filled.values())).most_common(1)[0][0]
    found = {line: len(wanted.intersection(map(names.key, cells))) for line, cells in filled.items()}
    if not options.has_header or (trained.file.names and 2 * max(found.values()) <= len(wanted)):
        width = max(map(len, filled.values())) if options.pad_rows else usual
        unlabelled = [name for name in trained.file.names if name != trained.label]
        known = next((each for each in (trained.file.names, unlabelled) if len(each) == width), ())
        if known or not options.has_header:
            cells = list(options.names or known) or [f"column{number + 1}" for number in range(width)]
            return Header(cells, settled={"names": cells})

    breadth = {line: sum(bool(cell.strip()) for cell in cells) for line, cells in filled.items()}
    widest = max(breadth[line] for line, cells in filled.items() if len(cells) == usual)
    line = max(filled, key=lambda line: (found[line], 2 * breadth[line] > widest, -line))
    return Header([cell.strip() for cell in filled[line]], line, found[line])


def load(connection: sql.Connection, header: Header, records: Iterable[Record], task: Task) -> None:
    """Stream the rows of data into `raw`, through a regular CSV file, and report the others."""
    width, where = len(header.cells), task.where
    check_width(width, where)
    if not width:
        deque(records, maxlen=0)
        raise SqlbayesError(f"{where} is empty.")
    if header.line and not header.found:
        # The caller is about to say that a column is missing, which is a better message than any about rows.
        records = []
    elif header.line > 1:
        task.notify(f"The header of {where} is on line {header.line}. What is above it was skipped.")
    elif not header.line and task.options.has_header:
        task.notify(f"{where} was read without a header, as in training: {names.listed(header.cells)}.")

    regular = task.folder / "regular.csv"
    with regular.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        for line, cells in _data(_filled(records, header, task), header, task):
            writer.writerow(cells if len(cells) == width else _fitted(line, cells, width, task))
    columns = ", ".join(f"c{number}: 'varchar'" for number in range(width))
    connection.execute(f"""
        create table raw as
        from read_csv(
            {sql.file_literal(regular)}, columns = {{{columns}}}, auto_detect = false, header = false,
            escape = '"', new_line = '\\n', hive_partitioning = false
        )
    """)
    regular.unlink()


def _filled(records: Iterable[Record], header: Header, task: Task) -> Iterator[Record]:
    """The records under the header, without those that are empty or repeat it."""
    skipped: Counter[str] = Counter()
    first = header.cells[0] if header.line and len(header.cells) > 1 else None
    for record in records:
        line, cells = record
        if line <= header.line:
            continue
        if not (joined := "".join(cells).strip()):
            skipped["empty row"] += len(cells) == len(header.cells)
        elif cells[0].strip("\ufeff \t\xa0") == first and list(map(str.strip, cells[1:])) == header.cells[1:]:
            skipped["repeated header"] += 1
        elif len(joined) > MAX_CELL and max(map(len, cells)) > MAX_CELL:
            raise cell_too_long(f"line {line:,} of {task.where}")
        else:
            yield record
    for what, count in (+skipped).items():
        task.notify(f"Skipped {count:,} {what}{'s' * (count > 1)} of {task.where}.")


def _data(records: Iterator[Record], header: Header, task: Task) -> Iterator[Record]:
    """Without the rows of units at the start, and the totals and notes at the end."""
    if task.options.keep_rows:
        yield from records
        return
    head = list(islice(records, OPENING))
    if header.line:
        margins.drop_units(head, header.cells, task)
    tail, is_whole = deque(head), True
    for record in records:
        yield tail.popleft()
        tail.append(record)
        is_whole = False
    yield from margins.without_footer(list(tail), len(header.cells), is_whole, task)


def _fitted(line: int, cells: Sequence[str], width: int, task: Task) -> Sequence[str]:
    if not "".join(cells[width:]).strip() and (len(cells) > width or task.options.pad_rows):
        return [*cells[:width], *[""] * (width - len(cells))]
    if len(cells) > width:
        fix = f"Quote the cells that hold the delimiter, or set {flag('delimiter')}."
    else:
        fix = f"Remove it if it is no data, or pass {flag('pad_rows', True)} to read absent cells as missing."
    raise SqlbayesError(
        f"line {line:,} of {task.where} has {len(cells)} cell{'s' * (len(cells) > 1)} instead of {width}, "
        f"starting {names.shown(cells[0])}. {fix}"
    )
