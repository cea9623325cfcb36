"""Synthetic data, generated in SQL from hashes of the row number, so every run sees the same rows."""

from __future__ import annotations

import hashlib
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from support.project import NO_DOWNLOADS

DAYS = 100
VOCABULARY = 50_000
WORDS_PER_DOCUMENT = 30


@dataclass(frozen=True)
class Table:
    """Columns id, label, day, x0... (doubles of full precision) and c0... (strings).

    `keys` adds a category that has exactly that many values, and `segments` a column named segment. A
    table whose `first` id is past another's rows holds fresh ones.
    """

    rows: int
    numbers: int = 10
    cardinalities: tuple[int, ...] = (2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
    classes: int = 3
    keys: int = 0
    segments: int = 0
    first: int = 0

    @property
    def gaussian(self) -> list[str]:
        return [f"x{i}" for i in range(self.numbers)]

    @property
    def categorical(self) -> list[str]:
        return [f"c{i}" for i in range(len(self.cardinalities) + bool(self.keys))]

    @property
    def features(self) -> dict[str, Any]:
        return {"gaussian": self.gaussian, "categorical": self.categorical}

    @property
    def sql(self) -> str:
        columns = ["id", "'class_' || class as label", f"(id * {DAYS} // {self.rows})::int as day"]
        for i, name in enumerate(self.gaussian):
            # A logistic variable is bell-shaped and costs one logarithm.
            shift = f"(class * {i + 1} % {self.classes}) / {self.classes}"
            columns.append(f"(ln(1 / {_uniform(1 + i)} - 1) + 2 * {shift}) * {1 + i % 4} as {name}")
        for i, size in enumerate(self.cardinalities):
            # Squaring skews the values, and the class decides which one is commonest.
            value = f"floor({size} * pow({_uniform(1 + self.numbers + i)}, 2))::int + class * {i + 1}"
            columns.append(f"'value_' || (({value}) % {size}) as c{i}")
        if self.keys:
            columns.append(f"'key_' || (id * 7919 % {self.keys}) as {self.categorical[-1]}")
        if self.segments:
            columns.append(f"(id % {self.segments})::int as segment")
        return f"select {', '.join(columns)} from ({_labelled_ids(self.rows, self.classes, self.first)})"


@dataclass(frozen=True)
class Documents:
    """Columns id, label and body. Words follow Zipf's law, with some capitals, accents and punctuation."""

    rows: int

    @property
    def features(self) -> dict[str, Any]:
        return {"text": ["body"]}

    @property
    def sql(self) -> str:
        picks, words, joins = [], [], []
        for i in range(WORDS_PER_DOCUMENT):
            # exp(uniform) falls off as 1 / rank. Every sixth word's rank is shifted by the class.
            rank = f"floor(exp({_uniform(1 + 2 * i)} * ln({VOCABULARY - 2})))::int"
            rank += " + class" if i % 6 == 0 else ""
            # One word in twenty takes each of the three decorated spellings.
            spelling = "1" if i == 0 else f"greatest((hash(id * 1024 + {2 + 2 * i}) % 20)::int - 16, 0)"
            picks.append(f"{rank} + {VOCABULARY} * {spelling} as pick_{i}")
            words.append(f"word_{i}.spelling")
            joins.append(f"join spellings as word_{i} on word_{i}.number = pick_{i}")
        return f"""
            select id, 'class_' || class as label, concat_ws(' ', {", ".join(words)}) as body
            from (select id, class, {", ".join(picks)} from ({_labelled_ids(self.rows, 3)}))
            {" ".join(joins)}
        """


Dataset = Table | Documents


def database(dataset: Dataset, folder: Path) -> Path:
    """A DuckDB file whose table `examples` holds the data. It is generated once per folder."""
    digest = hashlib.sha256(dataset.sql.encode()).hexdigest()[:8]
    path = folder / f"{type(dataset).__name__.lower()}_{dataset.rows}_{digest}.duckdb"
    if not path.exists():
        print(f"Generating {path.name}", file=sys.stderr)
        unfinished = folder / "unfinished.duckdb"
        for leftover in folder.glob("unfinished.duckdb*"):
            leftover.unlink()
        with duckdb.connect(unfinished, config=dict(NO_DOWNLOADS)) as connection:
            connection.execute("set enable_progress_bar = false")
            # Keep the generated rows on the probe side of the joins, whatever their number.
            connection.execute("set disabled_optimizers = 'join_order,build_side_probe_side'")
            connection.register("spellings", _spellings())
            connection.execute(f"create table examples as {dataset.sql}")
        unfinished.rename(path)
    return path


def _uniform(stream: int) -> str:
    """A number strictly between 0 and 1. Streams up to 1,023 are independent."""
    return f"(((hash(id * 1024 + {stream}) >> 12)::bigint + 0.5e0) / {2**52})"


def _labelled_ids(rows: int, classes: int, first: int = 0) -> str:
    label = f"floor({classes} * pow({_uniform(0)}, 1.3))::int"
    return f"select id, {label} as class from range({first}, {first + rows}) ids(id)"


def _spellings() -> pa.Table:
    """The vocabulary, commonest and shortest first, then capitalised, with a comma and with a full stop."""
    syllables = ["".join(letters) for letters in product("tnsrldmhbk", "eaoi")]
    endings = ("", "s", "ng", "r", "ck")
    words: list[str] = []
    for length in (1, 2, 3):
        for parts in product(syllables, repeat=length):
            words.append("".join(parts) + ("é" if len(words) % 500 == 499 else endings[len(words) % 5]))
    words = words[:VOCABULARY]
    spellings = [*words, *map(str.capitalize, words), *(f"{w}," for w in words), *(f"{w}." for w in words)]
    return pa.table({"number": pa.array(range(1, len(spellings) + 1), pa.int32()), "spelling": spellings})
