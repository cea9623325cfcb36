"""Mistakes in calls of `examples` and `history` are named, with the fix."""

import pytest
from support import events
from support.project import Jinja, macro, ref

ORDERS = Jinja("source('raw', 'orders')")


def examples(**options):
    return macro("examples", ORDERS, **{"key": "customer", "time": "placed", "horizon": 7} | options)


def history(rows=ORDERS, **entry):
    return macro(
        "history", rows, "customer", "placed", {"orders": {"source": ORDERS, "time": "placed"} | entry}
    )


MISTAKES = {
    "text_time": (examples(time="channel"), "Cast it to a date"),
    "no_horizon": (examples(horizon=0), "horizon must be"),
    "sql_until": (examples(until="current_date"), "until must be a date"),
    "no_such_day": (examples(start="2023-02-29"), "start must be a date"),
    "backwards": (examples(start="2024-02-01", until="2024-01-01"), "is after until"),
    "label_is_key": (examples(label="Customer"), "another label"),
    "misspelt": (examples(evry=7), "Did you mean 'every'"),
    "outcome_key": (examples(outcome={"source": ORDERS, "key": "due"}), "Cast one of them"),
    "misspelt_entry": (history(window=[7]), "Did you mean 'windows'"),
    "no_such_column": (history(exclude="amont"), "Did you mean 'amount'"),
    "longer_key": (history(key=["shop", "customer"]), "Say which column"),
    "text_for_number": (history(values={"items": ["seven"]}), "numbers for one of numbers"),
    "many_windows": (history(windows=list(range(1, 22))), "at most 20"),
    "many_values": (history(values={"items": list(range(5000))}), "'values'"),
    "many_columns": (history(source=ref("wide")), "'columns'"),
    "cte_events": (history(source="some_cte"), "cannot see the columns"),
    "long_name": (history(values={"channel": "é" * 120}), "255 bytes"),
    "name_taken": (history(ref("wide")), "already has a column 'orders_count_7d'"),
    "same_names": (
        history(source=ref("wide"), columns=["x 1", "x-1"]),
        "two columns named 'orders_x_1_sum_7d'",
    ),
}


@pytest.fixture(scope="module")
def run(project):
    project.load("orders", events.orders(count=10))
    names = ["orders_count_7d", "x-1", *(f"x {number}" for number in range(80))]
    columns = ", ".join(f'1 as "{name}"' for name in names)
    project.model("wide", f"select customer, placed, {columns} from {{{{ {ORDERS} }}}}")
    for name, (sql, _) in MISTAKES.items():
        project.model(name, sql)
    return project.dbt("run")


@pytest.mark.parametrize("name", MISTAKES)
def test_mistake(run, name):
    assert MISTAKES[name][1] in run.error(name).partition("sqlbayes:")[2].partition("\n")[0]
