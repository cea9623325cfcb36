"""`auto` and `suggest_features` choose what a person would."""

import json

import pytest
from support.cases import column
from support.project import Project, macro, ref

IDS = "i + 1000 as customer_id, md5(i::varchar) as token, 3 * i as serial"
NOISE = f"{IDS}, hash(i, 1) % 5 as shop, hash(i, 2) % 1000 / 7 as spend"
COIN = "hash(i, 3) % 2 = 0"
OPENINGS = ["今日は", "注文した商品ですが", "お世話になります。", "先週の件で"]
FILLER = f"{OPENINGS}[(hash(i, 4) % 4 + 1)::int] || (hash(i, 5) % 900)"
TAGS = "'t' || hash(i, 4) % 30 || '; t' || hash(i, 5) % 30"
DECIDED = {
    "weekday": "timestamp '2024-01-01' + to_minutes((hash(i) % 500000)::int) as at, isodow(\"at\") = 6 as y",
    "tag": f"{COIN} as y, ['t' || hash(i, 4) % 30, 't' || hash(i, 5) % 30] || if(y, ['vip'], []) as labels",
    "delimited": f"{COIN} as y, {TAGS} || if(y, ';vip', '') as labels",
    "empty_cell": f"{COIN} as y, if(y, null, hash(i, 4) % 100 / 3) as income",
    "japanese": f"{COIN} as y, {FILLER} || if(y, '解約したい', '満足しています') || '、よろしく' as note",
}
# Each column's expression and kind.
COLUMNS = {
    "row": ("i", None),
    "orderId": ("hash(i) // 4", None),
    "account_number": ("hash(i) % 1000000007", None),
    "email": ("'user' || i || '@example.com'", None),
    "constant": ("'x'", None),
    "empty": ("null::varchar", None),
    "stray": ("if(i % 100 = 0, 'x' || i, null)", None),
    "address": ("{'street': 'x' || i % 3, 'floor': i % 2}", None),
    "photo": ("encode('x' || i % 3)", None),
    "wait": ("to_days((i % 3)::int)", None),
    "embedding": ("[i / 7, i / 9]", None),
    "ticked": ("if(i % 3 = 0, 'x', null)", "categorical"),
    'it\'s "odd"': ("i % 7 = 0", "categorical"),
    "store_id": ("i % 40", "categorical"),
    "city": ("['Paris, France', 'Lyon, France', 'Rome, Italy'][i % 3 + 1]", "categorical"),
    "level": ("['low', 'high'][i % 2 + 1]::enum('low', 'high')", "categorical"),
    "price": ("hash(i) % 10000000", "binned"),
    "rate": ("(i / 7)::decimal(9, 2)", "binned"),
    "refund": ("if(i % 20 = 1, 5 + i / 9, -i / 9)", "binned"),
    "day": ("date '2024-01-01' + (i % 90)::int", "dates"),
    "sizes": ("[i % 3, i % 5]", "tags"),
    "comment": ("'order ' || i || ' came, at last'", "text"),
    "y": ("i % 20 = 1", None),
}


def rows(columns, start=0, size=1200):
    return f"select {columns} from range({start}, {start + size}) as ids(i)"


def features(run, name):
    (settings,) = set(filter(None, column(run.rows(name), "settings")))
    return {feature["name"]: feature["kind"] for feature in json.loads(settings)["features"]}


@pytest.fixture(scope="module")
def run(project):
    for name, columns in DECIDED.items():
        train = project.model(f"{name}_train", rows(f"{NOISE}, {columns}"))
        model = project.model(f"{name}_model", macro("fit", train, "y", auto=True))
        project.model(
            name, macro("evaluate", model, project.model(f"{name}_test", rows(f"{NOISE}, {columns}", 5000)))
        )

    listed = ", ".join(f"""{sql} as "{name.replace('"', '""')}" """ for name, (sql, _) in COLUMNS.items())
    varied = project.model("varied", rows(listed))
    project.model("suggested", macro("suggest_features", varied, "y"))
    project.model("inner", f"from {{{{ {varied} }}}}", materialized="ephemeral")
    hidden = project.model("hidden", "select * from {{ ref('inner') }} as parent", materialized="ephemeral")
    project.model("suggested_again", macro("suggest_features", hidden, "y"))
    project.model("from_table", macro("fit", varied, "y", auto=True))
    project.model("from_ephemeral", macro("fit", hidden, "y", auto=True))
    roles = {"exclude": "refund", "gaussian": "rate", "group_by": "level", "sample_weight": "store_id"}
    project.model("steered", macro("fit", varied, "y", auto=True, missing="skip", **roles))
    large = project.model(
        "large", rows("i as n, i % 10 as cycle, i // 100000 as era, i % 3 as y", size=400_000)
    )
    project.model("sampled", macro("suggest_features", large, "y"))

    useless = project.model("useless", rows(f"{IDS}, 1 as one, {COIN} as y"))
    project.model("nothing_usable", macro("fit", useless, "y", auto=True))
    project.model(
        "from_cte", f"with own as (from {{{{ {varied} }}}})\n" + macro("fit", "own", "y", auto=True)
    )
    project.model("misspelt", macro("fit", varied, "y", auto=True, exclude="refunds"))
    project.model("without_auto", macro("fit", varied, "y", binned="rate", exclude="refund"))

    arrivals = project.model("arrivals", rows(f"{NOISE}, {COIN} as y, 1 as day"))
    replacing = {
        "materialized": "incremental",
        "incremental_strategy": "delete+insert",
        "unique_key": "batch",
    }
    project.model("daily", macro("fit", arrivals, "y", auto=True, batch="day"), **replacing)
    return project.dbt("run")


@pytest.mark.parametrize("name", DECIDED)
def test_what_alone_decides_the_label_is_found_and_ids_are_left_out(run, name):
    assert run.rows(name)[0]["accuracy"] > 0.98
    assert not {"customer_id", "token", "serial"} & set(features(run, f"{name}_model"))


def test_each_column_gets_its_kind_or_a_reason(run):
    suggested = {row["column_name"]: row for row in run.rows("suggested")}
    assert {name: row["kind"] for name, row in suggested.items()} == {
        name: kind for name, (_, kind) in COLUMNS.items()
    }
    assert all(row["reason"] for row in suggested.values())
    assert (suggested["ticked"]["distinct_count"], suggested["ticked"]["missing_share"]) == (
        1,
        pytest.approx(2 / 3),
    )
    assert {name for name, row in suggested.items() if row["warning"]} == {"rate", "refund", "store_id"}


def test_the_run_logs_each_choice_and_warns(run):
    assert "'email' of varied is left out: an id or a name" in run.output
    assert "'day' of varied is dates" in run.output
    assert "'refund' of varied all but gives the label away" in run.output


def test_an_ephemeral_model_is_read_as_its_table(run):
    assert run.rows("suggested_again") == run.rows("suggested")
    assert features(run, "from_ephemeral") == features(run, "from_table")


def test_named_columns_keep_their_roles(run):
    chosen = features(run, "steered")
    assert chosen["rate"] == "gaussian"
    assert not {"refund", "level", "store_id", "comment:missing"} & set(chosen)


def test_the_sample_is_spread_over_a_sorted_table(run):
    found = {row["column_name"]: (row["kind"], row["distinct_count"]) for row in run.rows("sampled")}
    assert (found["n"][0], found["cycle"], found["era"]) == (None, ("binned", 10), ("binned", 4))
    assert found["n"][1] < 25_000


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("nothing_usable", ["'customer_id' (an id", "'token' (an id", "'one' (it is constant)"]),
        ("from_cte", ["auto cannot see the columns of 'own'"]),
        ("misspelt", ["Did you mean 'refund'?"]),
        ("without_auto", ["Pass auto=true"]),
    ],
)
def test_refusal(run, name, words):
    assert all(word in run.error(name).partition("sqlbayes:")[2] for word in words)


def test_an_incremental_model_keeps_its_first_choice(run):
    first = features(run, "daily")
    run.project.model(
        "arrivals", rows(f"{IDS}, 3 as shop, 1.5 as spend, i % 4 as added, {COIN} as y, 2 as day")
    )
    later = run.project.dbt("run", "--select", "+daily").check()
    assert features(later, "daily") == first == {"shop": "binned", "spend": "binned"}
    assert set(column(later.rows("daily"), "batch")) == {1, 2}


def test_an_empty_warehouse_compiles_and_builds_empty(tmp_path):
    project = Project(tmp_path)
    table = project.model("people", rows(f"{NOISE}, {COIN} as y"))
    project.model("hidden", f"from {{{{ {table} }}}}", materialized="ephemeral")
    for name in ("people", "hidden"):
        project.model(f"{name}_kinds", macro("suggest_features", ref(name), "y"))
        model = project.model(f"{name}_model", macro("fit", ref(name), "y", auto=True))
    project.model("scores", macro("predict", model, table))
    project.dbt("compile").check()
    assert project.dbt("run", "--empty").check().rows("scores") == []
