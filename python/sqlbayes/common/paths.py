"""Paths as users give them."""

from __future__ import annotations

import os
from pathlib import Path


def expanded(path: str | os.PathLike[str]) -> Path:
    """With the home folder for `~`. `Path.expanduser` would fail on a file that is named like `~old.csv`."""
    return Path(os.path.expanduser(path))
