"""A mistake gets a `sqlbayes:` message that names it, and the table that was there stays whole."""

import re

import pyarrow as pa
import pytest
from support.project import Jinja, macro, ref
from support.tables import customers

ROWS = customers(91, 40, missing=0)
TRAIN, MODEL = Jinja("source('raw', 'train')"), ref("model")
ONE_BAD_ROW = {
    "null_weight": {"w": None},
    "negative_weight": {"w": -1},
    "nan_weight": {"visits": float("nan")},
    "null_batch": {"day": None},
    "negative_count": {"likes": -1},
}


def source(name):
    return Jinja(f"source('raw', '{name}')")


def fit(rows=TRAIN, label="y", **options):
    return macro("fit", rows, label, **{"categorical": "plan"} | options)


def predict(model=MODEL, rows=TRAIN, **options):
    return macro("predict", model, rows, **options)


def incremental(sql, strategy):
    config = f"materialized='incremental', incremental_strategy='{strategy}', unique_key='batch'"
    return f"{{{{ config({config}) }}}}\n{sql}"


# The model's SQL, and what its message must mention.
MISTAKES = {
    "no_features": (macro("fit", TRAIN, "y"), "feature"),
    "unknown_argument": (fit(gausian="age"), "gausian"),
    "listed_twice": (fit(gaussian=["age", "age"]), "age"),
    "two_kinds": (fit(gaussian="age", binned="age"), "age"),
    "label_as_feature": (fit(label="shop", gaussian="shop"), "shop"),
    "missing_label": (fit(label="outcome"), "outcome"),
    "missing_column": (fit(gaussian="weight"), "weight"),
    "missing_segment": (fit(group_by="country"), "country"),
    "text_as_gaussian": (fit(gaussian="note"), "note"),
    "text_as_binned": (fit(binned="note"), "note"),
    "text_as_weight": (fit(sample_weight="note"), "note"),
    "negative_alpha": (fit(alpha=-1), "alpha"),
    "alpha_as_text": (fit(alpha="one"), "alpha"),
    "negative_smoothing": (fit(var_smoothing=-1), "var_smoothing"),
    "unknown_unseen": (fit(unseen="drop"), "drop"),
    "unknown_variance": (fit(variance="pooled"), "pooled"),
    "unknown_priors": (fit(priors="flat"), "flat"),
    "priors_miss_a_class": (fit(priors={"a": 0.5, "b": 0.5}), "priors"),
    "priors_add_a_class": (fit(priors={"a": 0.25, "b": 0.25, "c": 0.25, "z": 0.25}), "priors"),
    "priors_sum": (fit(priors={"a": 0.5, "b": 0.5, "c": 0.5}), "priors"),
    "negative_prior": (fit(priors={"a": -0.5, "b": 1, "c": 0.5}), "priors"),
    "one_bin": (fit(binned="spend", bins=1), "bins"),
    "edges_of_another_column": (fit(binned="spend", bin_edges={"age": [1]}), "age"),
    "edges_as_text": (fit(binned="spend", bin_edges={"spend": ["low"]}), "bin_edges"),
    "unknown_text_option": (fit(text="note", text_options={"ngram": 2}), "ngram"),
    "unknown_event_model": (fit(text={"note": {"event_model": "poisson"}}), "poisson"),
    "unknown_unit": (fit(text="note", text_options={"unit": "line"}), "line"),
    "zero_ngrams": (fit(text="note", text_options={"ngrams": 0}), "ngrams"),
    "character_stop_words": (
        fit(text="note", text_options={"unit": "char", "stop_words": ["a"]}),
        "stop_words",
    ),
    "too_many_features": (fit(gaussian=[f"x{i}" for i in range(1000)]), "1,?000"),
    "id_as_label": (fit(source("ids"), "id"), "1,?000"),
    "no_labelled_row": (fit(source("unlabelled")), "label"),
    "no_row": (fit(source("nothing")), "row"),
    "null_weight": (fit(source("null_weight_rows"), sample_weight="w"), "weight"),
    "negative_weight": (fit(source("negative_weight_rows"), sample_weight="w"), "weight"),
    "nan_weight": (fit(source("nan_weight_rows"), sample_weight="visits"), "weight"),
    "null_batch": (fit(source("null_batch_rows"), batch="day"), "batch"),
    "negative_count": (fit(source("negative_count_rows"), counts=["likes", "shares"]), "likes"),
    "negative_poisson": (fit(source("negative_count_rows"), poisson="likes"), "likes"),
    "incremental_without_batch": (incremental(fit(), "delete+insert"), "batch"),
    "incremental_merge": (incremental(fit(batch="day"), "merge"), "delete.insert"),
    "not_a_model": (predict(TRAIN), "train"),
    "ephemeral_model": (predict(ref("ephemeral")), "ephemeral"),
    "newer_format": (predict(ref("from_the_future")), "format"),
    "emptied_model": (predict(ref("emptied")), "emptied"),
    "mixed_settings": (predict(ref("two_settings")), "settings"),
    "feature_missing_in_scoring": (predict(rows=source("ids")), "age"),
    "text_for_a_number_in_scoring": (predict(rows=source("worded")), "age"),
    "unknown_keep": (predict(keep="customer"), "customer"),
    "unknown_predict_argument": (predict(probabilites=True), "probabilites"),
    "unknown_positive_class": (predict(positive_class="zebra"), "zebra"),
    "threshold_alone": (predict(threshold=0.5), "positive_class"),
    "threshold_above_one": (predict(positive_class="a", threshold=50), "threshold"),
    "threshold_and_costs": (predict(positive_class="a", threshold=0.5, costs={"a": {"b": 2}}), "costs"),
    "unknown_class_in_costs": (predict(costs={"a": {"zebra": 2}}), "zebra"),
    "unknown_shape": (predict(shape="tall"), "tall"),
    "name_clash": (predict(rows=source("scored")), "prefix"),
    "zero_top": (macro("posteriors", MODEL, TRAIN, top=0), "top"),
    "evaluate_without_label": (macro("evaluate", MODEL, source("scored")), "'y'|\"y\"|`y`| y "),
    "other_labels": (macro("evaluate", MODEL, source("dotted")), r"a\., b\., c\. .* a, b, c "),
    "other_labels_in_a_curve": (macro("threshold_curve", MODEL, source("dotted"), "a"), r"a\., b\."),
    "unknown_key": (macro("tune", MODEL, TRAIN, key="household"), "household"),
    "one_fold": (macro("cross_validate", MODEL, TRAIN, "row_id", folds=1), "folds"),
    "tune_ephemeral": (macro("tune", MODEL, ref("ephemeral_rows")), "ephemeral"),
    "tune_unsmoothed": (macro("tune", ref("unsmoothed"), TRAIN), "alpha"),
}


@pytest.fixture(scope="module")
def run(project):
    project.load("train", ROWS)
    for name, cells in ONE_BAD_ROW.items():
        project.load(f"{name}_rows", [*ROWS, ROWS[0] | cells])
    project.load("ids", {"id": range(1001), "plan": ["basic"] * 1001})
    project.load("unlabelled", {"y": pa.array([None], pa.string()), "plan": ["basic"]})
    project.load("nothing", pa.Table.from_pylist(ROWS)[:0])
    project.load("dotted", [row | {"y": row["y"] + "."} for row in ROWS])
    project.load("worded", {"plan": ["basic"], "age": ["forty"]})
    project.load("scored", {"plan": ["basic"], "age": [40], "probability": [0.5]})

    project.model("model", fit(gaussian="age"))
    project.model("unsmoothed", fit(alpha=0))
    project.model("ephemeral", fit(), materialized="ephemeral")
    project.model("ephemeral_rows", f"select * from {{{{ {TRAIN} }}}}", materialized="ephemeral")
    project.model("from_the_future", "select * replace (99 as format_version) from {{ ref('model') }}")
    project.model("emptied", "select * from {{ ref('model') }} where false")
    project.model("two_settings", "from {{ ref('model') }} union all from {{ ref('unsmoothed') }}")
    for name, (sql, _) in MISTAKES.items():
        project.model(name, sql)
    project.query(";".join(f"create table {name} as select 'yesterday' as built" for name in MISTAKES))
    return project.dbt("run")


@pytest.mark.parametrize("name", MISTAKES)
def test_mistake(run, project, name):
    # dbt goes on to quote the failing SQL and the macros' paths, which must not count as the message.
    message = run.error(name).partition("sqlbayes:")[2].partition("\n")[0]
    assert re.search(MISTAKES[name][1], message), run.error(name)
    assert project.rows(name) == [{"built": "yesterday"}]
