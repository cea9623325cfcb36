"""The arguments of the macro `boost`, as `train`, `init` and the classes take them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import UsageError, option
from . import arguments

ORDERS = ("increasing", "decreasing")
# Only a boosted model keeps to these.
CONSTRAINTS = ("max_features", "max_bands", *ORDERS)
NAMES = ("pairs", "max_features", "max_bands", "positive_class", *ORDERS)


def take(given: dict[str, Any], method: str | None) -> dict[str, Any]:
    """Take `boost`'s arguments out of a call's, and return those that were given, as JSON holds them."""
    found = {name: arguments.plain(given.pop(name, None)) for name in NAMES}
    for name in ORDERS:
        listed = [found[name]] if isinstance(found[name], str | int) else found[name] or []
        found[name] = list(map(str, listed)) or None
    found = {name: value for name, value in found.items() if value is not None}
    if found and method not in (None, "boost"):
        raise UsageError(
            f"{option(next(iter(found)))} is for a boosted model, and the method is {method}. "
            f"Leave it out, or use {option('method', 'boost')}."
        )
    for name in ORDERS:
        if name in found and "positive_class" not in found:
            raise UsageError(
                f"{option(name)} needs {option('positive_class')}, the class whose probability it is about."
            )
    return found


def is_constrained(boosting: Mapping[str, Any]) -> bool:
    return any(name in boosting for name in CONSTRAINTS)
