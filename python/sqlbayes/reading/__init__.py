"""Reading a file or a data frame into DuckDB: first `load` its cells, then `interpret` its columns."""

from .cells import Reading
from .columns import interpret
from .loading import JSON, ROW, SHEETS, Loaded, Table, load
from .options import Decisions

__all__ = ["JSON", "ROW", "SHEETS", "Decisions", "Loaded", "Reading", "Table", "interpret", "load"]
