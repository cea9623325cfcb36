"""The ways of training, and how `method` and the `tune` switch choose one."""

from __future__ import annotations

from ..errors import UsageError, option

METHODS = ("plain", "tune", "boost")
DEFAULT = "boost"


def named(method: str | None, tune: bool | None) -> str | None:
    """The method that the caller named in either way, or None if the choice is left open."""
    if method is not None and method not in METHODS:
        raise UsageError(f"there is no method {method!r}. Choose from {', '.join(METHODS)}.")
    if tune is None:
        return method
    implied = "tune" if tune else "plain"
    if method not in (None, implied):
        meaning = f"{option('tune', tune)} means {option('method', implied)}"
        raise UsageError(f"{meaning}, which contradicts {option('method', method)}. Give one.")
    return implied
