"""The sample that `auto` reads does not depend on the order of rows that a key and a time tell apart."""

import re
from datetime import date, timedelta

import pytest
from support.project import macro

CUSTOMERS = [
    {"customer": number, "shop": number % 2, "base": number // 3 * 100, "y": number % 5 == 0}
    for number in range(900)
]
DAYS = [{"seen": date(2024, 1, 1) + timedelta(number), "extra": number + 0.5} for number in range(50)]
ROLES = {"key": "customer", "time": "seen", "exclude": "shop"}
TABLES = {
    "by_customer": ("customer, seen", ROLES),
    "by_day": ("seen, customer", ROLES),
    "two_keys": ("customer, seen", {"key": "shop", "exclude": ["customer", "seen"]}),
}


@pytest.fixture(scope="module")
def values_seen(new_project):
    """How many values of `spend` each table's sample had. Of 45,000 rows, three share each value."""
    project = new_project("auto_sample")
    customers, days = project.load("customers", CUSTOMERS), project.load("days", DAYS)
    columns = "customer, shop, seen, base + extra as spend, y"
    visits = f"select {columns} from {{{{ {customers} }}}} cross join {{{{ {days} }}}}"
    for name, (order, roles) in TABLES.items():
        rows = project.model(name, f"{visits} order by {order}")
        project.model(f"{name}_model", macro("fit", rows, "y", auto=True, **roles))
    output = project.dbt("run").check().output
    found = re.findall(r"'spend' of (\w+) is binned: numbers, (\d+) values in a sample", output, re.I)
    return {name.lower(): int(count) for name, count in found}


def test_another_order_gives_the_same_sample(values_seen):
    assert values_seen["by_customer"] == values_seen["by_day"]


@pytest.mark.parametrize("name", ["by_customer", "two_keys"])
def test_the_sample_has_a_third_of_the_rows_however_few_keys_there_are(values_seen, name):
    assert values_seen[name] == pytest.approx(15_000 * (1 - (2 / 3) ** 3), rel=0.03)
