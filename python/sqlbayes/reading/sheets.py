"""Spreadsheets."""

from __future__ import annotations

import csv
import datetime
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ..common import names, sql
from ..errors import SqlbayesError, UsageError
from . import rows
from .body import Body
from .options import MAX_COLUMNS, Task, flag

# A sheet is held as a full grid, so an empty cell costs as much as any other.
MAX_EMPTY_AREA = 2_000_000
# A formula without a result, as openpyxl writes it. One whose result is empty text has the type `str`.
BARE_FORMULA = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(<v ?/>|<v></v>)?</c>')


def load(connection: sql.Connection, path: Path, task: Task) -> rows.Header:
    where, chosen = task.where, task.options.sheet
    try:
        if not chosen and zipfile.is_zipfile(path):
            _refuse_far_cells(path, where)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        if chosen not in (None, *workbook.sheet_names):
            raise UsageError(
                f"{where} has no sheet {chosen!r}. Its sheets are {names.listed(workbook.sheet_names)}."
            )
        sheets = {
            title: workbook.get_sheet_by_name(title)
            for title in ([chosen] if chosen else workbook.sheet_names)
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise SqlbayesError(f"{where} is not a spreadsheet that can be read: {error}") from error

    headers = {
        title: rows.find_header(list(islice(_records(sheet, rows.Header([]), task), rows.OPENING)), task)
        for title, sheet in sheets.items()
    }
    best = max((bool(header.cells), header.found) for header in headers.values())
    fitting = [title for title, header in headers.items() if (bool(header.cells), header.found) == best]
    hidden = {each.name for each in workbook.sheets_metadata if each.visible != SheetVisibleEnum.Visible}
    fitting = [
        title for title in fitting if title not in hidden or title == task.trained.file.sheet
    ] or fitting
    title = task.trained.file.sheet if task.trained.file.sheet in fitting else fitting[0]
    header = headers[title]
    if len(fitting) > 1 and header.cells and (header.found or not header.line):
        if title != task.trained.file.sheet:
            raise UsageError(
                f"{where} has data on the sheets {names.listed(fitting)}. Choose one with {flag('sheet')}."
            )
        task.notify(
            f"Read the sheet {title!r} of {where}, as in training. For another, pass {flag('sheet')}."
        )
    rows.load(connection, header, partial(_write_body, _records(sheets[title], header, task), header), task)
    header.settled.update(sheet=title)
    if zipfile.is_zipfile(path) and (placeholder := _uncalculated_result(path)):
        task.notify(
            f"{where} has formulas that were never calculated, and they are read as {placeholder}. "
            "Calculate and save it in a spreadsheet, or write values in their place."
        )
    return header


def _write_body(records: Iterable[rows.Record], header: rows.Header, path: Path) -> Body:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerows([line, *cells] for line, cells in records if line > header.line)
    return Body(path, ",", is_quoted=True, has_numbers_in_cells=False)


def _sheets_xml(archive: zipfile.ZipFile) -> Iterator[bytes]:
    return (archive.read(name) for name in archive.namelist() if "worksheets/" in name)


def _uncalculated_result(path: Path) -> str | None:
    """What the formulas that a script wrote are read as, if the workbook has any."""
    with zipfile.ZipFile(path) as archive:
        book = archive.read("xl/workbook.xml") if "xl/workbook.xml" in archive.namelist() else b""
        for xml in _sheets_xml(archive):
            formulas = xml.count(b"</f>")
            if formulas and BARE_FORMULA.search(xml):
                return "missing"
            # XlsxWriter, which pandas and Polars use, stores 0 as each result and asks Excel to calculate it.
            if formulas and xml.count(b"</f><v>0</v>") == formulas and b'fullCalcOnLoad="1"' in book:
                return "0"
    return None


def _refuse_far_cells(path: Path, where: str) -> None:
    with zipfile.ZipFile(path) as archive:
        for xml in _sheets_xml(archive):
            lowest = {
                cell[1].decode(): int(cell[2]) for cell in re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>/]*>', xml)
            }
            right = max(lowest, key=lambda letters: (len(letters), letters), default="")
            width = sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(right)))
            area = width * max(lowest.values(), default=0)
            if (area > MAX_EMPTY_AREA or width > MAX_COLUMNS) and area > 100 * xml.count(b"</c>"):
                corners = {f"{each}{lowest[each]}" for each in (max(lowest, key=lowest.__getitem__), right)}
                raise SqlbayesError(
                    f"{where} has a sheet that reaches to {' and '.join(sorted(corners))}, far beyond its "
                    f"other cells. Delete the stray cell, or name another sheet with {flag('sheet')}."
                )


def _records(sheet: CalamineSheet, header: rows.Header, task: Task) -> Iterator[rows.Record]:
    """Rows as a CSV file would have them. Under the header, a merged cell counts in each of its rows."""
    top, left = sheet.start or (0, 0)
    grid: list[list[Any]] = sheet.to_python(nrows=None if header.cells else rows.OPENING)
    for (first, column), (last, _) in (header.cells and sheet.merged_cell_ranges) or []:
        if first >= max(top, header.line) and 0 <= column - left < sheet.width:
            for row in grid[first - top + 1 : last - top + 1]:
                if row.count("") < len(row):
                    row[column - left] = grid[first - top][column - left]

    def written(number: int, cell: object) -> str:
        if isinstance(cell, float):
            if cell.is_integer() and abs(cell) < 1e21:
                return str(int(cell))
            header.fractions.add(number)
            return str(cell).replace(".", task.options.decimal or ".")
        if isinstance(cell, datetime.datetime):
            return cell.isoformat(" ")
        return str(cell).upper() if isinstance(cell, bool) else str(cell)

    for line, row in enumerate(grid, top + 1):
        yield line, row if row.count("") == len(row) else [written(*each) for each in enumerate(row)]
