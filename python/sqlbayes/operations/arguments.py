"""The arguments of the macro `fit`, as `train`, `init` and `NaiveBayes.fit` take them."""

from __future__ import annotations

import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..common.names import shown
from ..errors import UsageError, option
from ..reading import Reading

# In a mapping of bins, the key for the columns that it does not name.
OTHERS = ""


def split_names(values: Iterable[str]) -> list[str]:
    """A,B and repeated options alike. A name with a comma goes in double quotes, as in a CSV file."""
    records = csv.reader(values, skipinitialspace=True)
    return [name.strip() for record in records for name in record if name.strip()]


def _pairs(values: Sequence[str]) -> dict[str, str | None]:
    """A=1,B=2 and repeated options alike. A value may hold commas, and a bare name has None."""
    pairs: dict[str, str | None] = {}
    for piece in (piece for value in values for piece in re.split(",(?=[^,=]+=)", value)):
        name, equals, value = piece.partition("=")
        pairs |= {name.strip(): value} if equals else dict.fromkeys(split_names([piece]))
    return pairs


def _value(text: str | None) -> Any:
    """A number or a boolean if the text is one."""
    return json.loads(text) if text in ("true", "false") else _number(text)


def _number(text: str | None) -> Any:
    for parse in (int, float):
        try:
            return parse(text or "")
        except ValueError:
            continue
    return text


def _last(values: Sequence[str]) -> str:
    return values[-1]


def _last_number(values: Sequence[str]) -> Any:
    return _number(values[-1])


def _bins(values: Sequence[str]) -> dict[str, Any]:
    return {name if count else OTHERS: _number(count or name) for name, count in _pairs(values).items()}


def _edges(values: Sequence[str]) -> dict[str, Any]:
    return {name: list(map(_number, split_names([edges or ""]))) for name, edges in _pairs(values).items()}


def _priors(values: Sequence[str]) -> Any:
    return named_numbers(values) if "=" in values[-1] else values[-1]


def named_numbers(values: Sequence[str]) -> dict[str, Any]:
    return {name: _number(number) for name, number in _pairs(values).items()}


def _text_options(values: Sequence[str]) -> dict[str, Any]:
    return {
        name: split_names([text or ""]) if name == "stop_words" else _value(text)
        for name, text in _pairs(values).items()
    }


def _missing(values: Sequence[str]) -> Any:
    return values[-1] if values[-1] in ("skip", "category") else split_names(values)


@dataclass(frozen=True)
class Argument:
    """One with a `reading` gives columns a role, and says how a file's cells are read for it.

    `parse` takes what was typed for its flags, which by default are the one that is spelled like its name.
    """

    help: str
    reading: Reading | None = None
    metavar: str = "A,B"
    parse: Callable[[Sequence[str]], Any] = split_names
    flags: Sequence[str] = ()


# The command's flags and help must exist without the seconds that dbt takes to start, so the package's kinds
# are listed again here. tests/wrapper/test_second_copies.py holds the two lists equal.
KINDS = {
    "categorical": Argument("Treat these columns as categories.", "category"),
    "binned": Argument("Treat these as numbers, cut into quantile bins.", "number"),
    "gaussian": Argument("Treat these as normally distributed numbers.", "number"),
    "kernel": Argument("Treat these as numbers with a smooth density.", "number"),
    "counts": Argument("Treat these as the parts of one total.", "number"),
    "poisson": Argument("Treat these as counts of events.", "number"),
    "text": Argument("Treat these as free text.", "text"),
    "dates": Argument("Use the weekday, month and hour of these.", "date"),
    "tags": Argument("Treat a list, or delimited text, as tags.", "tags", "COLUMN[=DELIMITER]", _pairs),
}
ARGUMENTS = KINDS | {
    "exclude": Argument("Leave these out.", "unused", flags=["--ignore", "--exclude"]),
    "key": Argument("Who a row is about. Rows of one key stay together.  [default: an id found]", "category"),
    "time": Argument("When a row was known. The latest rows are held out.", "date", "COLUMN", _last),
    "sample_weight": Argument("How many rows each row stands for.", "number", "COLUMN", _last),
    "group_by": Argument("Train a model for each segment of these.", "category"),
    "batch": Argument("Keep the statistics apart by this column.", "infer", "COLUMN", _last),
    "half_life": Argument("The age at which a batch counts half.", None, "NUMBER", _last_number),
    "missing": Argument(
        "Where a missing cell is evidence.  [default: category to boost, else skip]",
        metavar="skip|category|A,B",
        parse=_missing,
        flags=["--missing-cells"],
    ),
    "bins": Argument("How many bins.  [default: 64 to boost, else 32]", None, "[COLUMN=]N", _bins),
    "bin_edges": Argument("A binned column's own edges.", None, "COLUMN=X,Y", _edges),
    "text_options": Argument("Such as ngrams=2 or stop_words=the,my.", None, "NAME=VALUE", _text_options),
    "alpha": Argument("What smoothing adds to each count.  [default: 1]", None, "NUMBER", _last_number),
    "priors": Argument("In place of the classes' shares.", None, "uniform|CLASS=P", _priors),
    "unseen": Argument("What a new category counts as.  [default: skip]", None, "skip|smooth", _last),
    "variance": Argument("Of Gaussians.  [default: population]", None, "population|sample", _last),
    "var_smoothing": Argument("Widens Gaussians.  [default: 1e-9]", None, "NUMBER", _last_number),
}
# The roles that a column may have beside another.
SHARED_ROLES = ("batch", "key", "time")


def flags(name: str) -> Sequence[str]:
    return (name in ARGUMENTS and ARGUMENTS[name].flags) or ["--" + name.replace("_", "-")]


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that were given, as JSON holds them. Each role becomes {column: its own setting}."""
    arguments: dict[str, Any] = {}
    for typed, value in given.items():
        name = "exclude" if typed == "ignore" else typed
        if name not in ARGUMENTS:
            raise UsageError(f"fit has no argument {shown(name)}. It takes {', '.join(ARGUMENTS)}.")
        if value is not None and ARGUMENTS[name].reading:
            if not isinstance(value, Mapping):
                value = dict.fromkeys([value] if isinstance(value, str | int) else value)
            value = arguments.get(name, {}) | {str(column): own for column, own in value.items()}
        if value is not None:
            arguments[name] = plain(value)
    return arguments


def horizon(given: float | str | None, arguments: Mapping[str, Any]) -> float | str:
    """The `horizon` of the macro `split`, which checks it: days, or text such as '6 hours'."""
    if given is None:
        return 0
    if not arguments.get("time"):
        raise UsageError(f"{option('horizon')} needs {option('time')}, the column that it counts from.")
    days: float | str = _number(given) if isinstance(given, str) else plain(given)
    if not (isinstance(days, str) or (isinstance(days, int | float) and math.isfinite(days))):
        raise UsageError(f"{option('horizon')} takes days, or text such as '6 hours', not {given!r}.")
    return days


def plain(value: Any) -> Any:
    """Without the types of NumPy and pandas."""
    if isinstance(value, Mapping):
        return {plain(key): plain(each) for key, each in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(map(plain, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value


def request(arguments: Mapping[str, Any], method: str) -> dict[str, Any]:
    """What the step `plan` needs: the `roles` of columns, and the `options` that it passes on to `fit`."""
    # Boosting smooths neighbouring bins, so it gains from finer ones than counting does.
    bins, missing = (64, "category") if method == "boost" else (32, "skip")
    roles = {name: value for name, value in arguments.items() if ARGUMENTS[name].reading}
    options = {"missing": missing} | {name: value for name, value in arguments.items() if name not in roles}
    given = options.pop("bins", {})
    own_bins = dict(given) if isinstance(given, Mapping) else {OTHERS: given}
    return {
        "roles": roles,
        "kinds": list(KINDS),
        "shared_roles": SHARED_ROLES,
        "options": options | {"bins": own_bins.pop(OTHERS, bins)},
        "own_bins": own_bins,
    }
