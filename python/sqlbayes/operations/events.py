"""What `examples` and `init --events` ask of the macros `examples` and `history`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..common import names
from ..errors import UsageError

OVERWRITTEN = (
    "A column that is overwritten after its event, such as an order's status, leaks the future and makes the "
    "model look better than it is. Leave such columns out with --exclude."
)


@dataclass(eq=False)
class Events:
    """A file or table of events. Its `columns` are None while they are not known."""

    name: str
    place: str
    time: str
    key: list[str]
    columns: list[str] | None = None
    exclude: list[str] = field(default_factory=list)
    values: dict[str, list[str]] = field(default_factory=dict)

    def find(self, column: str) -> str | None:
        return column if self.columns is None else names.find(column, self.columns)

    def learn_columns(self, columns: Sequence[str]) -> None:
        """Take the data's own spelling of the key and the time."""
        self.columns = list(columns)
        spelled = []
        for column in [*self.key, self.time]:
            if not (found := self.find(column)):
                raise names.missing_column(column, columns, self.place)
            spelled.append(found)
        if len(set(spelled)) < len(spelled):
            raise UsageError(f"the key and the time of {self.place} name one column twice. Check --key.")
        *self.key, self.time = spelled

    def is_summarized(self, column: str) -> bool:
        return column not in (*self.key, self.time, *self.exclude)


@dataclass(frozen=True)
class Question:
    """`source` gives the examples, and `entries` their history. One table may have several of these parts.

    `options` are further arguments of the macro `examples`. `exclude` and the keys of `values` are columns as
    the user typed them: COLUMN or NAME.COLUMN.
    """

    source: Events
    entries: Sequence[Events]
    outcome: Events | None
    label: str
    options: Mapping[str, Any]
    windows: Sequence[float | str]
    exclude: Sequence[str]
    values: Mapping[str, list[str]]
    top_values: int

    @property
    def tables(self) -> list[Events]:
        return list(dict.fromkeys(each for each in [self.source, *self.entries, self.outcome] if each))

    def assign_columns(self) -> None:
        """Give each entry its part of `exclude` and `values`."""
        for typed in self.exclude:
            for entry, column in self._meant(typed, "--exclude"):
                entry.exclude.append(column)
        for typed, values in self.values.items():
            for entry, column in self._meant(typed, "--values"):
                if column not in entry.exclude:
                    entry.values[column] = values

    def _meant(self, typed: str, flag: str) -> list[tuple[Events, str]]:
        """The column of the entry that is named, or else that column of every entry that has it."""
        name, _, column = typed.partition(".")
        for entry in self.entries:
            if column and entry.name == name.lower() and (found := entry.find(column)):
                return [(entry, found)]
        if len(self.entries) > 1 and any(entry.columns is None for entry in self.entries):
            raise UsageError(
                f"a table is not built yet, so {flag} must say whose column {names.shown(typed)} is. "
                f"Write NAME.COLUMN, with one of {names.listed([entry.name for entry in self.entries])}."
            )
        if meant := [(entry, found) for entry in self.entries if (found := entry.find(typed))]:
            return meant
        known = [
            f"{entry.name}.{own}" if column else own for entry in self.entries for own in entry.columns or []
        ]
        raise names.missing_column(typed, known, " or ".join(entry.place for entry in self.entries))

    def arguments(self, relation: Callable[[Events], Any]) -> dict[str, Any]:
        """The arguments of each macro, but for the rows that `history` is given."""
        source = self.source

        def located(events: Events) -> dict[str, Any]:
            own_key = {"key": events.key} if events.key != source.key else {}
            return {"source": relation(events), "time": events.time, **own_key}

        entries = {}
        for entry in self.entries:
            values = {column: listed for column, listed in entry.values.items() if listed}
            chosen = {"exclude": entry.exclude, "values": values}
            entries[entry.name] = located(entry) | {option: own for option, own in chosen.items() if own}
        examples = {"source": relation(source), "key": source.key, "time": source.time, **self.options}
        examples |= {"label": self.label} | ({"outcome": located(self.outcome)} if self.outcome else {})
        history = {"key": source.key, "time": "as_of", "windows": list(self.windows), "events": entries}
        return {"examples": examples, "history": history}

    def listed_values(self) -> dict[str, list[str]]:
        """By NAME.COLUMN."""
        return {
            f"{entry.name}.{column}": values
            for entry in self.entries
            for column, values in entry.values.items()
            if values
        }
