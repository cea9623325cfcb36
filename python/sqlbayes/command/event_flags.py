"""The options that describe tables of events, and the question that they add up to."""

from __future__ import annotations

import csv
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from ..common import names
from ..common.output import is_standard_output
from ..errors import UsageError, option
from ..operations import arguments as fit_arguments
from ..operations.events import Events, Question
from ..running import job
from .flags import Arguments, Command, columns_option, together

LABEL, WINDOWS, TOP_VALUES = "happened", ("7", "30", "90"), 5
# The options that mean something only for events.
NAMES = ("outcome", "event_key", "every", "active", "start", "until", "windows", "values", "top_values")


class EventsCommand(click.Command):
    """A command whose --events takes any number of values, which click's options cannot."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        last_value, is_listing = None, False
        for word in args:
            if is_listing and not word.startswith("-"):
                last_value = len(spread)
                spread.append(f"--events={word}")
            else:
                is_listing = word == "--events"
                spread.append("--events=" if is_listing else word)
        given = self.make_parser(ctx).parse_args(list(spread))[0]
        if last_value is not None and not isinstance(given.get(self.params[0].name or ""), str):
            # The command's own argument came after the list.
            spread[last_value] = spread[last_value].removeprefix("--events=")
        return super().parse_args(ctx, spread)


def options(place: str, events_help: str) -> Callable[[Command], Command]:
    """`place` is FILE or TABLE."""
    every = "7, or a shorter --horizon" if place == "TABLE" else "--horizon"
    return together(
        click.option("--events", multiple=True, metavar=f"[NAME={place}:TIME ...]", help=events_help),
        click.option(
            "--outcome",
            metavar=f"NAME|{place}:TIME",
            help=f"The events to predict, such as cancellations.  [default: those of {place}]",
        ),
        click.option(
            "--event-key",
            multiple=True,
            metavar="NAME=A,B",
            help="The key of those events, if it has another name there. Repeatable.",
        ),
        click.option(
            "--every", metavar="DURATION", help=f"From one date to the next, or 'month'.  [default: {every}]"
        ),
        click.option("--active", metavar="DURATION", help="Ask only about keys with an event this recently."),
        click.option("--start", metavar="DATE", help="The first date, such as 2025-01-06."),
        click.option(
            "--until",
            metavar="DATE",
            help="Up to when the data is complete.  [default: the end of the latest event's day]",
        ),
        columns_option("--windows", "Durations to count and add over.  [default: 7,30,90]"),
        click.option(
            "--values",
            multiple=True,
            metavar="[NAME.]COLUMN=A,B",
            help="The values whose shares become columns. Repeatable.",
        ),
        click.option(
            "--top-values",
            type=click.IntRange(0, 100),
            metavar="N",
            help="List this many of the commonest values of other columns of categories.  [default: 5]",
        ),
    )


@dataclass(frozen=True)
class Places:
    """Files or tables. `identify` gives what two spellings of one share, and refuses what is not one."""

    identify: Callable[[str], object]
    stem: Callable[[str], str]


def _identify_file(place: str) -> Path:
    if not isinstance(path := job.locate(place), Path):
        raise UsageError(f"there is no file {place}.")
    return path.resolve()


def _identify_table(place: str) -> str:
    return ".".join(job.table_parts(place)).lower()


FILES = Places(_identify_file, lambda place: Path(Path(place).name.removesuffix(".gz")).stem)
TABLES = Places(_identify_table, lambda place: place.rpartition(".")[2])


def take_question(
    arguments: Arguments, places: Places, place: str, key: Sequence[str], time: str, exclude: Sequence[str]
) -> Question:
    """Take `options`, --horizon and --label out of a command's arguments."""
    given = {name: arguments.pop(name) for name in (*NAMES, "events", "horizon", "label")}
    if not key:
        raise UsageError("--key must name the column that says whose each event is.")
    own = Events(_slug(places.stem(place)), place, time, list(key))
    identity = places.identify(place)
    entries = [_events(typed, places, own) for typed in given["events"] if typed]
    same_place = [entry for entry in entries if places.identify(entry.place) == identity]
    source = next((entry for entry in same_place if names.key(entry.time) == names.key(time)), own)
    entries = entries if same_place else [own, *entries]
    by_name = {entry.name: entry for entry in entries}
    if twice := next((entry.name for entry in entries if by_name[entry.name] is not entry), None):
        raise UsageError(f"two tables of events are named {names.shown(twice)}. Give --events another NAME=.")

    outcome = None
    if typed := given["outcome"]:
        outcome = by_name.get(typed.lower()) or _events(typed, places, own)
    _rename_keys([*entries, outcome] if outcome else entries, given["event_key"], key)
    durations = {name: _duration(given[name]) for name in ("horizon", "every", "active") if given[name]}
    if "horizon" not in durations:
        raise UsageError("--horizon must say how far to look ahead: days, or such as '6 hours'.")
    return Question(
        source,
        entries,
        outcome,
        label=given["label"] or LABEL,
        options=durations | {name: given[name] for name in ("start", "until") if given[name]},
        windows=list(map(_duration, given["windows"] or WINDOWS)),
        exclude=exclude,
        values=dict(map(_listed, given["values"])),
        top_values=TOP_VALUES if given["top_values"] is None else given["top_values"],
    )


def take_question_of_init(arguments: Arguments, table: str, of_fit: Arguments) -> Question | None:
    """None without --events. `of_fit` are the arguments of the macro `fit`."""
    if not arguments["events"]:
        if stray := next((name for name in NAMES if arguments[name] not in (None, (), [])), None):
            raise UsageError(f"{option(stray)} is for tables of events. Add --events, or leave it out.")
        if not arguments["label"]:
            raise UsageError("init needs --label, the column to predict, or --events for a log without one.")
        return None
    for name, value in of_fit.items():
        if value is not None and name not in ("key", "time", "exclude"):
            raise UsageError(
                f"{fit_arguments.flags(name)[0]} does not go with --events. "
                f"Add {name} to the call of fit that init writes."
            )
    if not of_fit["time"]:
        raise UsageError("--time must name the column that says when each event happened.")
    return take_question(arguments, TABLES, table, of_fit["key"], of_fit["time"], of_fit["exclude"] or [])


def next_commands(question: Question, output: str, to_score: str | None) -> list[str]:
    """The commands that train on what `examples` wrote, and score it."""
    key, horizon = question.source.key, str(question.options["horizon"])
    train = ["train", _as_data(output), "--label", question.label, "--key", _joined(key), "--time", "as_of"]
    predict = ["predict", _as_data(to_score or output), "--keep", _joined([*key, "as_of"]), "--probabilities"]
    return [shlex.join(["sqlbayes", *words]) for words in ([*train, "--horizon", horizon], predict)]


def pinning(values: Mapping[str, Sequence[str]]) -> list[str]:
    """The options that list exactly these values."""
    words = ["--top-values", "0"]
    for column, listed in values.items():
        words += ["--values", f"{column}={_joined(listed)}"]
    return words


def _as_data(output: str) -> str:
    """What was printed is read from a pipe."""
    return "-" if is_standard_output(output) else output


def _joined(texts: Sequence[str]) -> str:
    """A,B, as the options take it."""
    return ",".join(
        '"' + each.replace('"', '""') + '"' if re.search('[,"]|^ ', each) else each for each in texts
    )


def _events(typed: str, places: Places, source: Events) -> Events:
    """[NAME=]PLACE[:TIME]. A path may hold either sign, so the first reading that names a place is taken."""
    named = re.fullmatch(r"([\w -]+)=(.+)", typed)
    refusals = []
    for name, rest in [(named[1], named[2]), ("", typed)] if named else [("", typed)]:
        colons = [position for position, sign in enumerate(rest) if sign == ":"]
        for end in [*reversed(colons), len(rest)]:
            place, time = rest[:end], rest[end + 1 :]
            try:
                places.identify(place)
            except UsageError as refusal:
                refusals.append(refusal)
            else:
                return Events(_slug(name or places.stem(place)), place, time or source.time, list(source.key))
    raise refusals[0]


def _rename_keys(tables: Sequence[Events], given: Sequence[str], key: Sequence[str]) -> None:
    for typed in given:
        name, _, listed = typed.partition("=")
        columns = fit_arguments.split_names([listed])
        meant = [events for events in tables if events.name == _slug(name)]
        if not meant or len(columns) != len(key):
            raise UsageError(
                f"--event-key takes one of {names.listed([events.name for events in tables])}, an = and a "
                f"column for each of --key, not {names.shown(typed)}."
            )
        for events in meant:
            events.key = columns


def _listed(typed: str) -> tuple[str, list[str]]:
    """A value with a comma goes in double quotes, as in a CSV file."""
    column, equals, listed = typed.partition("=")
    if not equals:
        raise UsageError(f"--values takes COLUMN=A,B, such as channel=web,app, not {names.shown(typed)}.")
    records = csv.reader(listed.splitlines(keepends=True), skipinitialspace=True)
    return column.strip(), [value for record in records for value in record if value]


def _duration(typed: str) -> float | str:
    """Days as a number. The macros check anything else."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", typed):
        return float(typed) if "." in typed else int(typed)
    return typed


def _slug(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower()).strip("_") or "events"
