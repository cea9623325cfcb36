"""`auto` judges a column by its values first, and says what it doubts."""

import numpy as np
import pytest
from support.cases import column
from support.oracle.likelihoods import special_edges
from support.project import macro

RISING = "100000 + 7001 * i"
SCATTERED = "100000 + (i * 7919 % 1201) * 7001"
TOWN = "'San Luis ' || hash(i) % 400 || ', ' || ['TX', 'IL', 'CA'][(hash(i) % 400 % 3 + 1)::int]"
# Each column's expression, kind and words of its warning.
COLUMNS = {
    **dict.fromkeys(
        ["CUSTOMERID", "id_cliente", "LoanNr", "Kundennummer", "POLICYNUM"], (SCATTERED, None, None)
    ),
    **dict.fromkeys(["amountpaid", "number_of_views"], (SCATTERED, "binned", None)),
    **dict.fromkeys(["ShopCode", "SHOPCODE2", "code_shop"], ("hash(i) % 9 * 1000", "categorical", None)),
    "num_children": ("hash(i) % 5", "binned", None),
    "konto": (f"4000000000 + {SCATTERED}", None, None),
    "sorted": (RISING, "binned", "rises with the row"),
    "cycle": ("i % 100", "binned", None),
    "town": (TOWN, "categorical", None),
    "topics": ("'t' || hash(i, 1) % 9 || ', t' || hash(i, 2) % 9", "tags", None),
    "document": ("json_object('a', i % 5, 'b', 'x' || i % 7)::varchar", None, None),
    "total": ("format('{:,}', 1000 + i % 30 * 50)", "categorical", "holds numbers"),
    "dose": ("if(i % 9 = 0, '<1', (hash(i) % 99 / 10)::varchar)", "categorical", "'<1'"),
    "written": ("strftime(date '2023-01-01' + i::int, '%b %d, %Y')", None, "holds dates"),
    "waited": ("hash(i) % 9 || ' days 0' || i % 7 || ':20:18.000000'", "categorical", "holds dates"),
    "area": ("'0' || 2100 + i % 9", "categorical", None),
    "clock": ("time '00:00' + to_minutes((hash(i) % 1440)::int)", "dates", None),
}
CODES = "coalesce([-9, -8, 998, 999][(i % 200 + 1)::int], 3 + hash(i) % 9000 / 70)"
NOISE = "hash(j, 1) % 99991 / 7 as x, 'c' || hash(j, 2) % 3000 as c, hash(j, 3) % 2 as y"


def rows(columns, size=1200):
    return f"select {columns} from range({size}) as ids(i)"


@pytest.fixture(scope="module")
def run(project):
    listed = ", ".join(f'{sql} as "{name}"' for name, (sql, _, _) in COLUMNS.items())
    tables = {
        "varied": rows(f"{listed}, hash(i, 9) % 2 as y"),
        "large": rows(
            "'p' || i % 20000 as product, i % 20000 as item_id, 'u' || i as u, i % 3 as y", 400_000
        ),
        **{f"of_{size}": rows("i / 7 as x, i % 3 as y", size) for size in (20_000, 20_001, 39_000)},
        "copied": f"select {NOISE}, y * 10 + x / 1e5 as leak from ({rows('i // 5 as j', 3000)})",
    }
    sources = {name: project.model(name, sql) for name, sql in tables.items()}
    for name, source in sources.items():
        project.model(f"{name}_kinds", macro("suggest_features", source, "y"))
    clocks = project.model("clocks", rows(f"{COLUMNS['clock'][0]} as clock, hour(clock) < 9 as y"))
    project.model(
        "hours", macro("evaluate", project.model("by_hour", macro("fit", clocks, "y", auto=True)), clocks)
    )
    coded = project.model("coded", rows(f"{CODES} as v, i % 2 as y", 4000))
    project.model("auto_bins", macro("fit", coded, "y", auto=True))
    project.model("auto_edges", macro("fit", coded, "y", binned="v", bins=64, bin_edges="auto"))
    project.model("plain_bins", macro("fit", coded, "y", binned="v", bins=64))
    project.model("listed", macro("fit", sources["copied"], "y", auto=True, gaussian="leak"))
    return project.dbt("run").check()


def suggested(run, name):
    return {row["column_name"]: row for row in run.rows(f"{name}_kinds")}


@pytest.mark.parametrize("name", COLUMNS)
def test_kind_and_warning(run, name):
    row, (_, kind, words) = suggested(run, "varied")[name], COLUMNS[name]
    assert row["kind"] == kind
    assert words in row["warning"] if words else row["warning"] is None


def test_json_text_has_its_reason(run):
    assert "JSON" in suggested(run, "varied")["document"]["reason"]


def test_a_count_of_values_is_the_tables_or_says_that_it_is_not(run):
    assert suggested(run, "of_20000")["x"]["reason"] == "numbers, 20000 values"
    for name in ("of_20001", "of_39000"):
        assert suggested(run, name)["x"]["reason"].endswith(" values in a sample")


def test_repeats_are_judged_in_the_table(run):
    kinds = {name: row["kind"] for name, row in suggested(run, "large").items()}
    assert kinds == {"product": "categorical", "item_id": "categorical", "u": None, "y": None}


def test_copies_are_no_leak(run):
    assert [name for name, row in suggested(run, "copied").items() if row["warning"]] == ["leak"]
    assert "'leak' of copied all but gives the label away" in run.output


def test_a_time_of_day_is_its_hour(run):
    assert run.rows("hours")[0]["accuracy"] == 1
    assert "clock:hour" in column(run.rows("by_hour"), "feature")


def test_special_codes_get_bins_only_on_request(run):
    auto, asked, plain = (
        {row["value"] for row in run.rows(name) if row["kind"] == "edge"}
        for name in ("auto_bins", "auto_edges", "plain_bins")
    )
    assert auto == asked > plain
    assert sorted(auto - plain) == [-8, pytest.approx(-2.5, abs=0.1), 998, 999]
    values = np.array(column(run.rows("coded"), "v"), dtype=float)
    assert sorted(auto - plain) == pytest.approx(special_edges(values, np.ones(len(values)), 64))
