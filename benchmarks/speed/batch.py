"""Adding one day in a hundred to an incremental model, beside building it whole."""

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed.data import DAYS, Table
from benchmarks.speed.timing import add_copies, build
from benchmarks.speed.workbench import Options, agreement, fit, predict

NEW_ROWS = f"""
select * from data.examples
{{% if is_incremental() %}}
where day > (select max(batch) from {{{{ this }}}})
{{% else %}}
where day < {DAYS - 1}
{{% endif %}}
"""


def batch(options: Options) -> None:
    table = Table(options.rows(10_000_000))
    project, warehouse = options.duckdb_project("batch", table)
    sql = f"with new_rows as ({NEW_ROWS}) select * from ({fit(table, 'new_rows', batch='day')}) as statistics"
    config = {"materialized": "incremental", "incremental_strategy": "delete+insert", "unique_key": "batch"}
    daily = add_copies(project, "daily", sql, options.repeats, **config)
    full = build(project)["daily"]

    plain = add_copies(project, "plain", fit(table), options.repeats)
    sample = project.model("sample_rows", "select * from data.examples limit 100000")
    project.model("daily_scores", predict(daily, sample))
    project.model("plain_scores", predict(plain, sample))
    timings = build(project)
    with warehouse.connect() as connection:
        check = agreement(connection, "daily_scores", "plain_scores")

    added = timings["daily"]
    work = [
        (f"Add day {DAYS}", added),
        (f"Build days 1 to {DAYS - 1}", full),
        ("Build every day, without `batch`", timings["plain"]),
    ]
    print_table(
        f"A batch of 1% of {table.rows:,} rows",
        ["Work", "Time", "÷ adding a day", "Of which compiling"],
        [
            [name, seconds(time.whole), ratio(time.whole, added.whole), seconds(time.dbt)]
            for name, time in work
        ],
        f"Between the incremental model and the one without batches, {check}",
    )
