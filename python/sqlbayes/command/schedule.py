"""The nightly job that `init` writes: its commands, its calendar and the limits of its alarms."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any

Duration = float | str

DAY = 86400
UNITS = {"w": 7 * DAY, "d": DAY, "h": 3600, "m": 60, "s": 1}
# How many dates may bring new labels without a promotion, before the model counts as old.
PATIENCE = 3
PURPOSES = {
    "first": "The first time, build and test everything",
    "score": "Each night, score with the model that serves",
    "train": "If that succeeds, train. So broken rows train no model, and a failed training costs no scores",
    "accept": "To accept a candidate that was rejected for a change that is real",
    "roll_back": "To go back to version 1",
}


def commands(
    name: str, scores: str, first: Sequence[str], score: Sequence[str], skipped: str
) -> dict[str, str]:
    """By the keys of `PURPOSES`. `first` and `score` are selections, and training leaves out `skipped`."""
    registry = f"{name}_registry"
    selections = {
        "first": [f"+{name}_metrics", *first, f"{name}_versions"],
        "score": score,
        "train": [f"{name}_split+", "--exclude", f"{skipped}+"],
        "accept": [registry, "--vars", f"{{{name}_max_shift: null}}"],
        "roll_back": [registry, scores, "--vars", f"{{{name}_version: 1}}"],
    }
    return {key: shlex.join(["dbt", "build", "--select", *words]) for key, words in selections.items()}


def advice(given: Mapping[str, str]) -> list[str]:
    """Lines that explain the `commands`."""
    return [line for key, command in given.items() for line in (f"{PURPOSES[key]}:", f"  {command}")]


def with_dates(examples: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `examples`, with weekly dates if the horizon would put them further apart."""
    every = 7 if _seconds(examples["horizon"]) >= UNITS["w"] else examples["horizon"]
    return {**examples, "every": examples.get("every", every)}


def outcomes(examples: Mapping[str, Any], latest: str | None) -> dict[str, Any]:
    """The arguments of `examples` that label every day from that of the `latest` event, if it is known."""
    starts = [_date(examples["start"])] if "start" in examples else []
    if latest:
        starts = [_date(latest), date.today()]
        starts += [_date(examples["until"]) - timedelta(1)] if "until" in examples else []
    return {**examples, "every": 1} | ({"start": min(starts).isoformat()} if starts else {})


def model_age(every: Duration) -> int:
    """The days after which `max_model_age` warns."""
    days = 31 if "month" in str(every).lower() else math.ceil(_seconds(every) / DAY)
    return PATIENCE * days


def shortest_window(windows: Sequence[Duration]) -> str:
    """How the columns of that window end, such as 7d. The macro `history` has the same rule."""
    window = min(windows, key=_seconds)
    seconds, written = _seconds(window), UNITS[_unit(window)]
    unit = next(unit for unit in "dhms" if UNITS[unit] <= written and seconds % UNITS[unit] == 0)
    return f"{seconds // UNITS[unit]}{unit}"


def _seconds(duration: Duration) -> int:
    """Of a duration that the macros have accepted."""
    return int(float(re.sub("[^0-9.]", "", str(duration))) * UNITS[_unit(duration)] + 0.5)


def _unit(duration: Duration) -> str:
    return re.sub("[^a-z]", "", str(duration).lower())[:1] or "d"


def _date(moment: str) -> date:
    return date.fromisoformat(moment.strip()[:10])
