"""Reading a file or a data frame into DuckDB: first `load` its cells, then `interpret` its columns."""

from .columns import Reading, interpret
from .loading import JSON, ROW, SHEETS, Loaded, Table, load

__all__ = ["JSON", "ROW", "SHEETS", "Loaded", "Reading", "Table", "interpret", "load"]
