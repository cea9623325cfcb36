"""Check the layout of dbt's SQL files: no line over 120 characters, no tab and no trailing space.

The usual tools do not suit files of macros. sqlfmt 0.32 indents a macro's body, and so changes the SQL that
it renders, where `_query` looks for the `),` that ends a CTE at the start of a line. It also leaves some
lines too long. SQLFluff 4.5 does not parse the SQL inside a macro that the file never calls, so it passes
SQL that is broken.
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
