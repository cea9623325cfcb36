"""The work of one call, in a temporary folder: either in a scratch DuckDB file or in the user's warehouse."""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from .. import reading
from ..common import names, paths, sql
from ..errors import SqlbayesError, UsageError, option
from ..reading.options import MAX_COLUMNS
from . import compiled, runner, store

MAX_DOWNLOAD = 200_000
# The schema and name under which the models read local data.
INPUT = ["local_data", "input"]
FILE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".gz", ".parquet", *reading.SHEETS, *reading.JSON)
TABLE_NAME = r"[\w $-]+(\.[\w $-]+){0,2}"
# The options that the messages of project/ name.
ADVISED = ("name", "label", "into", "categorical", "binned", "text", "increasing", "decreasing")
DOWNLOAD_TYPES = {"integer": "bigint", "double": "double", "fraction": "double", "boolean": "boolean"}

# A path, a table's name or a data frame.
Data = Any
Listener = Callable[[str], None]


def summary_table(name: str) -> str:
    return f"{name}__summary"


def model_marks(name: str) -> dict[str, str]:
    """A model's two tables, each with the column that shows that sqlbayes wrote it."""
    return {name: "format_version", summary_table(name): "sqlbayes_document"}


def checked_name(name: str, argument: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,39}", name):
        raise UsageError(
            f"{option(argument)} takes up to 40 letters, digits and underscores, not {names.shown(name)}."
        )
    return name.lower()


def table_parts(table: str) -> list[str]:
    if not re.fullmatch(TABLE_NAME, table) or Path(table).suffix in FILE_SUFFIXES:
        raise UsageError(f"init takes a table of the project's warehouse, not {names.shown(table)}.")
    return table.split(".")


def locate(data: Data) -> Path | list[str] | Any:
    """A file's path, the parts of a table's name, or the data frame itself."""
    if not isinstance(data, str | os.PathLike):
        return data
    path = paths.expanded("/dev/stdin" if data == "-" else data)
    if path.exists() and not path.is_dir():
        return path
    is_name = isinstance(data, str) and re.fullmatch(TABLE_NAME, data)
    if is_name and path.suffix.lower() not in FILE_SUFFIXES:
        return str(data).split(".")
    raise UsageError(f"{path} is a folder. Name a file." if path.is_dir() else f"there is no file {path}.")


def files(*data: Data) -> list[Path]:
    """Those of the data that are files."""
    return [place for place in map(locate, data) if isinstance(place, Path)]


@dataclass(frozen=True)
class Job:
    """`profile` is None for a model in the DuckDB file `database`, and `dbt` for the dbt beside sqlbayes.

    Local data is read into the database `staged` of `memory`, and gets to the scratch file only if dbt runs.
    """

    folder: Path
    name: str
    database: Path
    profile: runner.Profile | None
    dbt: str | None
    notify: Listener
    progress: Listener
    memory: sql.Connection

    @property
    def scratch(self) -> Path:
        return self.folder / "scratch.duckdb"

    @contextmanager
    def connect(self) -> Iterator[sql.Connection]:
        """A connection to the scratch file, which no other may open meanwhile."""
        self.memory.execute(f"attach {sql.literal(self.scratch)} as scratch")
        try:
            with sql.closing(self.memory.cursor()) as connection:
                yield connection.execute("set enable_progress_bar = false; use scratch")
        finally:
            self.memory.execute("detach scratch")

    def expect_run(self) -> None:
        """Let dbt load while the data is read. The user's own dbt can only start with its command."""
        if not self.dbt:
            runner.start_worker()

    def run(
        self,
        models: Sequence[str],
        request: Mapping[str, Any],
        directory: Path | None = None,
        *,
        threads: int | None = None,
    ) -> runner.Outcome:
        self.progress("start")
        advised = {name: option(name) for name in (*ADVISED, *request.get("roles", ()))}
        request = {
            "name": self.name,
            "summary": summary_table(self.name),
            "where": "the data",
            "max_columns": MAX_COLUMNS,
            "max_download": MAX_DOWNLOAD,
            "download": str(self.folder / "download.csv"),
            "flags": advised | {"exclude": option("ignore"), "prefix": option("prefix", "new_")},
            **request,
        }
        if request.get("table") == INPUT and not self.profile:
            with self.connect() as connection:
                _offer_input(connection, "table")
            sql.release_memory(self.memory)
        profile = self.profile or runner.scratch_profile(self.folder, self.scratch)
        return runner.run(
            self.folder,
            profile,
            models,
            request,
            self.progress,
            directory=directory,
            executable=self.dbt,
            threads=threads,
        )

    def run_on_model(self, models: Sequence[str], request: Mapping[str, Any]) -> dict[str, Any]:
        """`run` for models that read the stored model and no data. Returns what they sent."""
        if not self.profile:
            self.fetch_model()
        return self.run(models, request).sent

    def build(self, models: Sequence[str], request: Mapping[str, Any]) -> None:
        """`run` for local models that send nothing, and whose SQL can therefore be used again."""
        with self.connect() as connection:
            asked = [models, {**request, "where": None, "unread": None}, self.dbt]
            entry = compiled.entry(connection, self.name, asked)
            self.progress(models[-1])
            _offer_input(connection, "view")
            if compiled.replay(connection, entry):
                return
        compiled.keep(entry, self.run(models, request).built)

    def fetch_model(self) -> dict[str, Any]:
        """Copy a local model to the scratch file. Returns its settings and its training summary, merged."""
        tables = {self.name: [self.name], summary_table(self.name): [summary_table(self.name)]}
        copied = store.copy_out(self.database, self.scratch, tables, as_data=True)
        if self.name not in copied:
            advice = f"Train it, or check {option('db')} and {option('name')}."
            raise UsageError(f"there is no model '{self.name}' in {self.database}. {advice}")
        with self.connect() as connection:
            try:
                query = f"select settings from {sql.quote(self.name)} where kind = 'settings'"
                if store.REGISTRY_MARK in sql.column_types(connection, sql.quote(self.name)):
                    query += f" and version = ({store.serving_version(self.name)})"
                documents = [sql.one_row(connection, query)[0]]
                if len(copied) == 2:
                    query = f"select sqlbayes_document from {sql.quote(summary_table(self.name))}"
                    documents.insert(0, sql.one_row(connection, query)[0])
            except (duckdb.BinderException, IndexError):
                raise UsageError(
                    f"the table '{self.name}' of {self.database} is not a model, or serves none."
                ) from None
        return {key: value for document in documents for key, value in json.loads(document).items()}

    def warehouse_table(self, data: Data) -> dict[str, Any]:
        """The part of a request that names the data in a warehouse."""
        parts = locate(data)
        if not isinstance(parts, list):
            raise UsageError(
                f"with {option('profile')} the data must be a table of that warehouse. "
                f"Load a file there first, as dbt seed does, or leave {option('profile')} out."
            )
        return {"table": parts, "where": ".".join(parts), "unread": {}}

    def downloaded(self, columns: Mapping[str, Mapping[str, Any]]) -> str:
        """A query for the rows that a run downloaded from the warehouse."""
        types = ", ".join(
            f"{sql.literal(name)}: '{DOWNLOAD_TYPES.get(column['family'], 'varchar')}'"
            for name, column in columns.items()
        )
        file = sql.file_literal(self.folder / "download.csv")
        return (
            f"from read_csv({file}, columns = {{{types}}}, header = true, auto_detect = false, escape = '\"')"
        )


def _offer_input(connection: sql.Connection, kind: str) -> None:
    """Put `staged.input` where the models read it. A view is enough for this process."""
    schema, name = INPUT
    connection.execute(f"""
        drop schema if exists {schema} cascade;
        create schema {schema};
        create {kind} {schema}.{name} as from staged.input
    """)


@contextmanager
def start(
    name: str,
    database: Path,
    profile: runner.Profile | None,
    dbt: str | None,
    notify: Listener,
    progress: Listener,
) -> Iterator[Job]:
    try:
        with (
            tempfile.TemporaryDirectory(prefix="sqlbayes-") as folder,
            sql.closing(sql.connect(Path(folder))) as memory,
        ):
            yield Job(Path(folder), name, database, profile, dbt, notify, progress, memory)
    except duckdb.Error as error:
        raise SqlbayesError(sql.first_line(error)) from error
