"""`predict` beside a logistic regression that orbital has turned into SQL with inlined constants."""

from __future__ import annotations

import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed.data import Table
from benchmarks.speed.timing import add_copies, build
from benchmarks.speed.workbench import Options, agreement, fit, predict

# orbital spends one comparison per row on each value of a category, so it is given only the commonest.
VALUES_PER_CATEGORY = 5


def orbital(options: Options) -> None:
    table = Table(options.rows(10_000_000))
    project, warehouse = options.duckdb_project("orbital", table)
    with warehouse.connect() as connection:
        sample = connection.execute("select * from data.examples limit 20000").df()

    cases = {"numbers": [], "mixed": table.categorical}
    expected = {}
    for name, categorical in cases.items():
        model = project.model(f"{name}_model", fit(table, categorical=categorical))
        add_copies(project, name, predict(model), options.repeats)
        sql, expected[name] = _logistic_regression(sample, table.gaussian, categorical)
        add_copies(project, f"{name}_orbital", sql, options.repeats)
    timings = build(project)

    rows = []
    for name, categorical in cases.items():
        with warehouse.connect() as connection:
            connection.register("expected", expected[name])
            agreement(connection, f"{name}_orbital", "expected")
        ours, theirs = timings[name].whole, timings[f"{name}_orbital"].whole
        features = "10 numbers and 10 categories" if categorical else "10 numbers"
        rows.append([features, seconds(ours), seconds(theirs), ratio(theirs, ours)])
    print_table(
        f"Scoring {table.rows:,} rows beside orbital",
        ["Features", "`predict`", "orbital", "Speed-up"],
        rows,
        f"orbital's model knows {VALUES_PER_CATEGORY} values of each category, and `predict`'s all of them."
        " orbital's results were checked against scikit-learn's.",
    )


def _logistic_regression(
    sample: pd.DataFrame, numbers: list[str], categories: list[str]
) -> tuple[str, pd.DataFrame]:
    """orbital's SQL, cut to the columns that `predict` writes, and what it should give on the sample."""
    try:
        import orbital
        from orbital import types
    except ImportError:
        raise SystemExit("This section needs orbital: run `uv sync --group bench`.") from None

    steps = [("numbers", "passthrough", numbers)]
    for name in categories:
        values = sorted(sample[name].value_counts().index[:VALUES_PER_CATEGORY])
        encoder = OneHotEncoder(categories=[values], handle_unknown="ignore", sparse_output=False)
        steps.append((name, encoder, [name]))
    features = sample[numbers + categories]
    pipeline = make_pipeline(ColumnTransformer(steps), LogisticRegression(max_iter=1000))
    pipeline.fit(features, sample["label"])

    columns: dict[str, types.ColumnType] = {name: types.DoubleColumnType() for name in numbers}
    columns |= {name: types.StringColumnType() for name in categories}
    columns["id"] = types.Int64ColumnType(passthrough=True)
    parsed = orbital.parse_pipeline(pipeline, columns)
    query = orbital.export_sql("examples", parsed, projection=orbital.ResultsProjection(["id"]))
    probabilities = ", ".join(f'"output_probability.{label}"' for label in pipeline.classes_)
    sql = f"""
        with examples as (select * from data.examples)
        select id, output_label as predicted_class, greatest({probabilities}) as probability from ({query})
    """
    expected = sample[["id"]].assign(
        predicted_class=pipeline.predict(features), probability=pipeline.predict_proba(features).max(axis=1)
    )
    return sql, expected
