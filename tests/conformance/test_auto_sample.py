"""The sample that `auto` reads does not depend on the order of rows that a key and a time tell apart."""

import random
import re
from datetime import date, timedelta

import pytest
from support.project import macro

DRAW = random.Random(0)
ROWS = [
    {
        "customer": number % 900,
        "shop": number % 2,
        "seen": date(2024, 1, 1) + timedelta(number // 900),
        "spend": DRAW.randrange(9000) / 7,
        "y": DRAW.random() < 0.3,
    }
    for number in range(45_000)
]
ROLES = {"key": "customer", "time": "seen", "exclude": "shop"}


@pytest.fixture(scope="module")
def values_seen(new_project):
    """How many values of `spend` each table's sample had."""
    project = new_project("auto_sample")
    tables = {
        "in_order": (ROWS, ROLES),
        "reordered": (ROWS[::-1], ROLES),
        "two_keys": (ROWS, {"key": "shop", "exclude": ["customer", "seen"]}),
    }
    for name, (rows, roles) in tables.items():
        project.model(f"{name}_model", macro("fit", project.load(name, rows), "y", auto=True, **roles))
    output = project.dbt("run").check().output
    found = re.findall(r"'spend' of (\w+) is binned: numbers, (\d+) values in a sample", output, re.I)
    return {name.lower(): int(count) for name, count in found}


def test_another_order_gives_the_same_sample(values_seen):
    assert values_seen["in_order"] == values_seen["reordered"]


@pytest.mark.parametrize("name", ["in_order", "two_keys"])
def test_the_sample_has_a_third_of_the_rows_however_few_keys_there_are(values_seen, name):
    assert values_seen[name] == pytest.approx(9000 * (1 - (1 - 1 / 9000) ** 15_000), rel=0.03)
