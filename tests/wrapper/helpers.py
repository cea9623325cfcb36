"""Running the command, and synthetic customers to run it on."""

from __future__ import annotations

import base64
import csv
import io
import os
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import duckdb

COMMAND = [sys.executable, "-m", "sqlbayes"]

# A column's name and a category that would be syntax in SQL, Jinja, HTML, rich and matplotlib.
ODD_NAME = 'pl\'an "{{ 1 }}" <b> {% x [red] $a$'
ODD_VALUE = "<script>'--{{ x }}\\ #}"


def sqlbayes(folder: Path, *arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
    """Run the command with a dbt that needs no start-up."""
    command = [*COMMAND, *map(str, arguments)]
    options.setdefault("env", {"SQLBAYES_DBT": os.environ.get("QUICK_DBT", "")} | dict(os.environ))
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", **options)


def as_installed(folder: Path, *arguments: object) -> subprocess.CompletedProcess[str]:
    """Run the command as users get it: it starts its own worker, which takes some seconds."""
    return sqlbayes(folder, *arguments, env=os.environ | {"SQLBAYES_DBT": ""})


def succeeded(result: subprocess.CompletedProcess[str]) -> subprocess.CompletedProcess[str]:
    assert result.returncode == 0, result.stderr
    return result


def customers(count: int = 400, seed: int = 0) -> list[dict[str, Any]]:
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        churned = chance.random() < 0.35
        words = ["slow", "refund", "cancel"] if churned and chance.random() < 0.5 else ["thanks", "great"]
        rows.append(
            {
                "id": f"{number:04d}",
                ODD_NAME: chance.choices(["basic", "pro", ODD_VALUE], [5, 1, 2] if churned else [2, 4, 2])[0],
                "spend": None if number % 17 == 0 else round(chance.gauss(10 if churned else 40, 25), 2),
                "visits": chance.randint(0, 12 if churned else 20),
                "ticket": " ".join(chance.choices([*words, "the", "my", "bill", "app", "was"], k=6)),
                # The cents show which mark is the decimal one.
                "fee": "$1,000.00" if number % 2 else "$5",
                "country": "NZ",
                "joined": f"2024-{number % 12 + 1:02d}-15",
                "churned": "Yes" if churned else "No",
            }
        )
    return rows


def write_csv(path: Path, rows: list[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_csv(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text)))


def chart_texts(page: str) -> dict[str, str]:
    """The text in each chart of a report, by the chart's `alt`."""
    images = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]*)" alt="([^"]*)"', page)
    return {alt: "".join(ElementTree.fromstring(base64.b64decode(svg)).itertext()) for svg, alt in images}


def cells(page: str, heading: str) -> list[list[str]]:
    """The body of the first table after a heading."""
    table = page.split(heading, 1)[1].split("</table>")[0]
    return [found for row in table.split("<tr") if (found := re.findall(r"<td[^>]*>(.*?)</td>", row))]


def query(database: Path, sql: str) -> list[tuple[Any, ...]]:
    with duckdb.connect(database, read_only=True) as connection:
        return connection.execute(sql).fetchall()
