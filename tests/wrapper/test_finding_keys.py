"""Which recurring columns `suggest_key` takes for the key."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from support.project import Project

from .populations import noise, sales, visits

CHANCE = np.random.default_rng(0)


def states():
    state = CHANCE.integers(0, 50, 3000)
    own = {"state": [f"s{each}" for each in state], "region": state % 7, "tax": CHANCE.random(50)[state]}
    return noise(CHANCE, 3000)[["a", "y"]].assign(**own)


def sizes():
    """Every column follows the height, but no more closely for equal heights than for near ones."""
    height = CHANCE.integers(100, 220, 3000)
    return noise(CHANCE, 3000).assign(
        height=height, **{name: height + CHANCE.normal(size=3000) for name in "abcdef"}
    )


def copies():
    rows = noise(CHANCE, 400).assign(amount=CHANCE.integers(0, 9999, 400), shop=np.arange(400) % 150)
    return pd.concat([rows] * 5)


def incomes():
    rows = visits(CHANCE, 300, 4)
    income = rows.groupby("who").a.transform("mean") * 9000 + 50_000
    return rows.assign(who=income.astype(int))


def checkups():
    """Beside its age, a child has one column, which is the same at every visit."""
    child = np.repeat(np.arange(300), 4)
    own = {"id": child, "age": [7, 8, 9, 10] * 300, "smoke": CHANCE.integers(2, size=300)[child]}
    return pd.DataFrame(own | {"y": CHANCE.random(1200) < CHANCE.random(300)[child]})


KEYS = {
    "twice": visits(CHANCE, 300, 2),
    "often": visits(CHANCE, 40, 200),
    "sampled": visits(CHANCE, 20_000, 2),
    "numbered": visits(CHANCE, 300, 4).assign(who=np.repeat(np.arange(300), 4)),
    "scattered": visits(CHANCE, 300, 4).assign(who=np.repeat(CHANCE.choice(10**9, 300), 4)),
    "doubles": visits(CHANCE, 300, 4).assign(who=np.repeat(np.arange(300.0), 4)),
}
OTHERS = {"sales": sales(CHANCE, 3000), "states": states(), "sizes": sizes(), "copies": copies()}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("keys"))
    tables = KEYS | OTHERS | {"incomes": incomes(), "checkups": checkups()}
    for name, rows in tables.items():
        source = project.load(name, pa.Table.from_pandas(rows, preserve_index=False))
        call = f"sqlbayes.suggest_key({source}, 'y')"
        project.model(f"{name}_key", f"select {{{{ sqlbayes.literal(tojson({call})) }}}} as found")
    run = project.dbt("run").check()
    return {name: json.loads(run.rows(f"{name}_key")[0]["found"]) for name in tables}


@pytest.mark.parametrize("table", KEYS)
def test_a_customer_is_the_key_whatever_its_name_and_type(found, table):
    first = found[table][0]
    assert (first["column"], first["is_key"], first["is_measure"]) == ("who", True, False)


@pytest.mark.parametrize("table", OTHERS)
def test_a_category_or_a_measurement_is_not(found, table):
    assert [each for each in found[table] if each["is_key"]] == []


def test_a_product_is_an_id_all_the_same(found):
    assert [each["column"] for each in found["sales"] if each["is_id"]] == ["product_id"]


def test_a_number_that_tells_customers_apart_and_predicts_is_both(found):
    first = found["incomes"][0]
    assert (first["column"], first["is_key"], first["is_measure"]) == ("who", True, True)


def test_a_named_id_is_the_key_if_the_only_other_column_agrees(found):
    assert [each["column"] for each in found["checkups"] if each["is_key"]] == ["id"]
