"""What pandas, Polars and Arrow know of their columns, and DuckDB would lose or refuse."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from .options import MAX_COLUMNS


@dataclass(frozen=True)
class Frame:
    """`data` is for DuckDB to read, and `categories` are the positions of its categorical columns.

    `fields` are the path and values of each key of a column of dicts, by that column's position.
    """

    data: Any
    categories: set[int] = field(default_factory=set)
    fields: dict[int, dict[str, Any]] = field(default_factory=dict)


def prepared(frame: Any) -> Frame:
    import pandas as pd

    if isinstance(frame, pd.DataFrame):
        return _from_pandas(frame)
    if hasattr(frame, "to_arrow") and hasattr(frame, "get_columns"):
        # Arrow lacks Polars' widest integers.
        wide = [each.cast(float) for each in frame.get_columns() if str(each.dtype).endswith("Int128")]
        return _from_arrow(frame.with_columns(wide).to_arrow())
    return _from_arrow(frame) if hasattr(frame, "set_column") else Frame(frame)


def leaves(schema: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """The name and type of each column of an Arrow schema, with a struct's fields in its place."""
    import pyarrow as pa

    for column in schema:
        if pa.types.is_struct(column.type):
            yield from leaves(column.type, f"{path}{column.name}.")
        else:
            yield path + column.name, column.type


def side_by_side(columns: Iterable[Any]) -> Any:
    """A pandas frame with the columns f0, f1, ..."""
    import pandas as pd

    return pd.DataFrame({f"f{number}": column for number, column in enumerate(columns)})


def _from_arrow(table: Any) -> Frame:
    import pyarrow as pa

    categories = set()
    for number, column in enumerate(table.schema):
        is_coded = pa.types.is_dictionary(column.type)
        values = column.type.value_type if is_coded else column.type
        name = getattr(values, "extension_name", "")
        if name.startswith("pandas."):
            cells = table.column(number)
            if is_coded:
                cells = pa.chunked_array([chunk.dictionary_decode() for chunk in cells.chunks], values)
            series = _readable(cells.to_pandas())
            table = table.set_column(number, column.name, pa.array(series))
        elif pa.types.is_float16(column.type) or pa.types.is_decimal256(column.type):
            table = table.set_column(number, column.name, table.column(number).cast(pa.float64()))
        if is_coded or name == "pandas.interval":
            categories.add(number)
    return Frame(table, categories)


def _from_pandas(original: Any) -> Frame:
    import pandas as pd

    frame = Frame(original.copy(deep=False))
    for number, (_, series) in enumerate(original.items()):
        is_coded = hasattr(getattr(series.dtype, "pyarrow_dtype", None), "index_type")
        if is_coded or isinstance(series.dtype, pd.CategoricalDtype | pd.IntervalDtype):
            frame.categories.add(number)
        if (readable := _readable(series)) is not series:
            frame.data.isetitem(number, readable)
        elif _holds_dicts(series):
            frame.fields[number] = dict(_fields(series, ""))
    return frame


def _readable(series: Any) -> Any:
    """A pandas column in a type that DuckDB has. Intervals become their text, such as `(0, 5]`."""
    import pandas as pd

    dtype = series.dtype
    values = dtype.categories.dtype if isinstance(dtype, pd.CategoricalDtype) else dtype
    if isinstance(dtype, pd.SparseDtype):
        return series.sparse.to_dense()
    if values == "longdouble":
        return series.astype(float)
    if isinstance(values, pd.PeriodDtype):
        return series.astype(values).dt.to_timestamp()
    if isinstance(values, pd.IntervalDtype) or values.kind == "c":
        # Beside a missing value, pandas would write the whole ends of an interval as fractions.
        coded = series.astype("category").cat
        return coded.rename_categories(list(map(str, coded.categories)))
    return series


def _holds_dicts(series: Any) -> bool:
    present = series.dropna() if series.dtype == object else ()
    return len(present) > 0 and all(isinstance(cell, Mapping) for cell in present)


def _fields(series: Any, path: str) -> Iterator[tuple[str, Any]]:
    import pandas as pd

    cells = [cell if isinstance(cell, Mapping) else {} for cell in series]
    # One more than the limit is enough to show that there are too many.
    for key in sorted({key for cell in cells for key in cell}, key=str)[: MAX_COLUMNS + 1]:
        values = pd.Series([cell.get(key) for cell in cells])
        if _holds_dicts(values):
            yield from _fields(values, f"{path}.{key}")
        else:
            yield f"{path}.{key}", _readable(values)
