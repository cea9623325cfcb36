"""Check the layout of dbt's SQL files: no line over 120 characters, no tab and no trailing space.

No formatter does this for us. sqlfmt and SQLFluff read a file as one SQL statement, which a file of macros is not.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("macros", "models", "python")
LONGEST = 120


def problems(path: Path) -> Iterator[str]:
    for number, line in enumerate(path.read_text("utf-8").splitlines(), start=1):
        place = f"{path.relative_to(ROOT)}:{number}"
        if len(line) > LONGEST:
            yield f"{place}: {len(line)} characters, and the limit is {LONGEST}"
        if "\t" in line or line != line.rstrip():
            yield f"{place}: a tab or a trailing space"


if __name__ == "__main__":
    files = sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*.sql"))
    sys.exit("\n".join(problem for path in files for problem in problems(path)) or None)
