"""Writing results. A file appears whole or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import UsageError, option
from . import paths, sql

STANDARD_OUTPUT = (Path("-"), Path("/dev/stdout"))
FORMATS = {
    ".csv": "format csv, header",
    ".tsv": "format csv, header, delimiter '\t'",
    ".parquet": "format parquet",
    ".jsonl": "format json",
}

# A spreadsheet runs a cell that starts so, unless it is a number or has nothing that could be run.
FORMULA_START = r"^\s*[-+=@]|^[\t\r]"
HARMLESS = r"[-+]\p{Sc}?[\d., ]*([eE][-+]?\d+)?( ?[%\p{Sc}])?|[-+=@]+|-inf(inity)?"


def is_standard_output(path: str | Path) -> bool:
    return Path(path) in STANDARD_OUTPUT


def check_destination(
    path: Path, others: Iterable[Path] = (), *, has_format: bool = False, argument: str = "output"
) -> None:
    """`others` are the call's other files, which must survive it."""
    if is_standard_output(path):
        return
    if _is_database(path):
        raise UsageError(f"{option(argument, str(path))} would replace a DuckDB database. Name a new file.")
    if any(paths.is_same_file(path, other) for other in others):
        raise UsageError(
            f"{option(argument, str(path))} would replace another file of this command. Name a new one."
        )
    if not path.parent.is_dir():
        raise UsageError(f"the folder {path.parent} for {option(argument)} does not exist.")
    if path.is_dir():
        raise UsageError(f"{option(argument, str(path))} is a folder. Name a file.")
    if has_format and path.suffix.lower() not in (*FORMATS, ""):
        raise UsageError(f"{option(argument)} must end in one of {', '.join(FORMATS)}, not {path.suffix}.")


def _is_database(path: Path) -> bool:
    """A DuckDB file has this mark after its first checksum. It may hold the model, or be a profile's."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block succeeds."""
    if is_standard_output(path):
        with _printing() as partial:
            yield partial
        return
    if path.exists() and not path.is_file():
        yield path
        return
    path = path.resolve()
    partial = path.with_name(f".sqlbayes-{secrets.token_hex(4)}.partial")
    try:
        yield partial
        if path.exists():
            shutil.copymode(path, partial)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _printing() -> Iterator[Path]:
    """Opening /dev/stdout anew would empty a file that standard output is appending to."""
    with tempfile.TemporaryDirectory(prefix="sqlbayes-") as folder:
        partial = Path(folder, "output")
        yield partial
        with partial.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
    sys.stdout.flush()


def write_rows(connection: sql.Connection, query: str, path: Path | None) -> int:
    """Write to `path` or, as CSV, to standard output. Returns the number of rows."""
    path = path or STANDARD_OUTPUT[0]
    options = FORMATS[path.suffix.lower() or ".csv"]
    if "csv" in options:
        query = _safe_for_spreadsheets(connection, query)
    with replacing(path) as partial:
        statement = f"copy ({query}) to {sql.literal(partial)} ({options}, use_tmp_file false)"
        return int(sql.one_row(connection, statement)[0])


def _safe_for_spreadsheets(connection: sql.Connection, query: str) -> str:
    """Put an apostrophe before each cell and heading that would run as a formula."""

    def guarded(text: str) -> str:
        # Letters, digits and negative numbers are cleared far more quickly without a pattern.
        return f"""case
            when {text} >= 'A' or ({text} >= '0' and {text} < ':') then {text}
            when {text} >= '-0' and {text} < '-:' and try_cast({text} as double) is not null then {text}
            when regexp_full_match({text}, '{HARMLESS}') then {text}
            when regexp_matches({text}, '{FORMULA_START}') then '''' || {text}
            else nullif({text}, '') end"""

    types = sql.column_types(connection, query)
    headings = sql.one_row(connection, "select " + ", ".join(guarded(sql.literal(name)) for name in types))
    cells = [
        guarded(sql.quote(name)) if kind == "VARCHAR" else sql.quote(name) for name, kind in types.items()
    ]
    selected = (f"{cell} as {sql.quote(heading)}" for cell, heading in zip(cells, headings, strict=True))
    return f"select {', '.join(selected)} from ({query})"
