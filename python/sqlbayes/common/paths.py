"""Paths as users give them."""

from __future__ import annotations

import os
from pathlib import Path


def expanded(path: str | os.PathLike[str]) -> Path:
    """With the home folder for `~`. `Path.expanduser` would fail on a file that is named like `~old.csv`."""
    return Path(os.path.expanduser(path))


def is_same_file(first: Path, second: Path) -> bool:
    """Under any spelling, and whether or not it exists yet. A terminal or a pipe is no file."""
    if first.exists() and second.exists():
        return first.is_file() and first.samefile(second)
    return first.resolve() == second.resolve()
