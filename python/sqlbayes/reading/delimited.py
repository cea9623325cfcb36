"""CSV, TSV and their relatives."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path

from ..common import names, sql
from . import body, rows, text
from .options import MAX_CELL, UNDIVIDED, Task, cell_too_long, flag, stray_quote

DELIMITERS = ",;\t|"
# Excel takes the delimiter from such a first line.
DECLARED = re.compile(r'"?sep=([^\w\r\n"])"?\s*', re.IGNORECASE)
# Tab-separated files often leave quotes as they are. It shows in a quote that opens a cell and does not
# close it, or only after both a tab and a line end: reading that as quoting would swallow rows.
LOOSE_QUOTE = re.compile(r'(?<![^\t\r\n])"(?:(?:(?:[^"\r\n]|"")*|(?:[^"\t]|"")*)" *(?![^\t\r\n])|())')


def load(connection: sql.Connection, path: Path, task: Task) -> rows.Header:
    options, trained = task.options, task.trained.file
    with text.opened(path, task) as file:
        lines = [file.readline().removeprefix("\ufeff"), *file.readlines(text.SAMPLE_BYTES)]
        delimiter = options.delimiter or (
            UNDIVIDED if len(options.names) == 1 else _delimiter(lines[: rows.OPENING], task)
        )
        quotes = options.quotes
        if quotes is None and trained.quotes is False and delimiter == trained.delimiter:
            quotes = False
            if any(line.startswith('"') or f'{delimiter}"' in line for line in lines):
                task.notify(
                    f"Quotes in {task.where} are text, as in training. If not, pass {flag('quotes', True)}."
                )
        elif quotes is None:
            quotes = delimiter not in ("\t", UNDIVIDED) or not _has_loose_quote("".join(lines))

        opening, ends = _opening(lines, delimiter, quotes, task.where)
        header = rows.find_header(opening, task)
        above = ends.get(header.line, 0)
        blocks = chain([lines[above:]], iter(partial(file.readlines, text.SAMPLE_BYTES), []))
        rows.load(connection, header, partial(body.numbered, blocks, above + 1, delimiter, quotes), task)
        encoding = None if text.is_unicode(file.encoding) else file.encoding
    header.settled.update(encoding=encoding, delimiter=delimiter, quotes=quotes)
    return header


def _delimiter(lines: Sequence[str], task: Task) -> str:
    """That of training, or else one of the marks in the lines that name a column."""
    trained, wanted = task.trained.file, set(map(names.key, task.expected))
    declared = DECLARED.fullmatch(lines[0])
    known = DELIMITERS + (trained.delimiter or "") + (declared[1] if declared else "")
    cell = f'[^"\r\n{re.escape(known)}]+'
    headings = "".join(line for line in lines if wanted & set(map(names.key, re.findall(cell, line))))
    # Without its label, a headerless file of two columns has one, whatever punctuation it holds.
    if trained.delimiter and (
        all(trained.delimiter in line for line in lines if line.strip())
        or (len(trained.names) == 2 and not headings)
    ):
        return trained.delimiter
    sample = "".join(lines)
    marks = [mark for mark in dict.fromkeys(known) if mark in (headings or sample)] or [UNDIVIDED]
    return marks[0] if len(marks) == 1 else _most_consistent(sample[:50_000], marks)


def _most_consistent(sample: str, delimiters: Sequence[str]) -> str:
    """The one that gives the most regular rows and cells, by CleverCSV's measure."""
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(delimiter, '"', "") for delimiter in delimiters]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _has_loose_quote(sample: str) -> bool:
    # The end of a sample may fall inside a quoted cell.
    last = text.SAMPLE_BYTES - MAX_CELL
    return any(match[1] is not None and match.start() < last for match in LOOSE_QUOTE.finditer(sample))


def _opening(
    lines: Sequence[str], delimiter: str, quotes: bool, where: str
) -> tuple[list[rows.Record], dict[int, int]]:
    """The records among which the header is looked for, and the last line of each by its first."""
    # `csv` takes the spaces after a closing quote, and the DOS end-of-file mark, for data.
    mark = re.escape(delimiter)
    padding = re.compile(rf'(?<=[^"{mark}])((?:"")*") +(?=[{mark}\r\n]|$)')
    unpadded = ((padding.sub(r"\1", line) if quotes else line).removesuffix("\x1a") for line in lines)
    reader = csv.reader(
        unpadded, delimiter=delimiter, quotechar='"' if quotes else None, skipinitialspace=True, strict=True
    )
    records: list[rows.Record] = []
    ends, line = {}, 1
    try:
        for cells in islice(reader, rows.OPENING):
            records.append((line, cells))
            ends[line], line = reader.line_num, reader.line_num + 1
    except csv.Error as error:
        # Under a header, it is for the body's parser to object.
        if not any("".join(cells).strip() for _, cells in records):
            refusal = cell_too_long if "field limit" in str(error) else stray_quote
            raise refusal(f"line {line:,} of {where}") from error
    return records, ends
