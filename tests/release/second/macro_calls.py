"""The macro calls whose results are recorded, and a project that makes them all."""

from __future__ import annotations

import json

from support.project import Jinja, Project, literal, macro, ref

from ..macro_calls import ALL_CLASSES, ID, SCORING, TRAINING, _calls, stored_model
from ..stored import connect, parquet, result

LATER = Jinja("source('raw', 'later')")
TYPED = ["country", "edition", "fee", "code"]
AUTO = {"label": "churned", "auto": True, "kernel": ["height"], "exclude": ["grade", *TYPED]}
FITS = {
    "auto": AUTO | {"exclude": [*AUTO["exclude"], "day"]},
    "batches": AUTO | {"batch": "day", "half_life": 2, "bins": 6, "sample_weight": "seats"},
    "segmented": {
        "label": "grade",
        "categorical": ["plan", "active", "floor"],
        "binned": ["spend"],
        "text": ["note"],
        "group_by": ["region"],
        "bins": 5,
    },
}
BOUNDS = {"positive_class": True, "min_precision": 0.6, "max_error": 0.3, "coverage": 0.9}

ROWS = ["training", "later", "scoring"]
MODELS = ["auto", "batches", "boosted", "cutoffs", "registry"]
EXPORTED = ["boosted", "cutoffs"]
REASONS = ALL_CLASSES | {"reasons": 3, "top": 2}

CALLS = {
    "fit_auto": macro("fit", TRAINING, **FITS["auto"]),
    **_calls("predict", ["auto", "boosted", "cutoffs"], SCORING, **REASONS),
    **_calls("predict", ["registry"], SCORING, variant="retired", version=2, **ALL_CLASSES),
    **_calls("posteriors", ["boosted", "cutoffs"], SCORING, **ID),
    **_calls("explain", ["auto", "boosted"], SCORING, **ID),
    **_calls("scorecard", ["boosted", "cutoffs"]),
    **_calls("evaluate", ["boosted"], LATER),
    **_calls("evaluate", ["cutoffs"], LATER, by=["region"], positive_class=True),
    **_calls("drift", ["auto", "boosted"], LATER),
    **_calls("versions", ["registry"]),
    "fold": f"select id, {macro('fold', 'id')} as by_id,"
    f" {macro('fold', ['plan', 'active', 'joined', 'seen_at', 'spend'], folds=7, seed=3)} as by_all"
    f" from {{{{ {SCORING} }}}}",
}

# Only the columns of these are held, since their numbers depend on which rows are held out.
LEARNED = {
    "tune": macro("tune", ref("fit_small"), TRAINING, folds=3, sample=1000, key="id"),
    "boost": macro("boost", ref("fit_small"), TRAINING, pairs=1, rounds=2, sample=1000, key="id"),
}

# Only the keys of these are held. The keys of the charts may change with the report.
MAPPINGS = {
    "describe": f"describe({stored_model('boosted')})",
    "model_figures": f"model_figures({stored_model('boosted')}, charts=false)",
    "holdout_figures": f"holdout_figures({stored_model('registry')}, {LATER})",
}

APPEND = {"materialized": "incremental", "incremental_strategy": "append", "full_refresh": False}
# What happens next to copies of the registry. Version 1 is pinned, 2 is retired, and 3 was `fit_auto`.
PROMOTIONS = {
    "unchanged": macro("promote", ref("fit_auto"), LATER),
    "promoted": macro("promote", ref("fit_small"), LATER),
}
CARRIED_ON = ["continued", "continued_scores"] + [
    f"{name}_{part}" for name in PROMOTIONS for part in ("versions", "scores")
]


def training_project(folder):
    """A project with the rows, and a small model."""
    project = Project(folder)
    load(project, {name: name for name in ROWS})
    project.model("fit_small", macro("fit", TRAINING, "churned", categorical=["plan", "active"]))
    return project


def whole_project(folder):
    """The same, with the stored models, every call, and stored incremental models to carry on."""
    project = training_project(folder)
    load(project, {f"stored_{name}": f"stored_{name}" for name in MODELS})
    for name, sql in (CALLS | LEARNED).items():
        project.model(name, sql)
    for name, call in MAPPINGS.items():
        project.model(name, _as_json(call))
    for name in EXPORTED:
        project.model(
            f"export_{name}", _as_json(f"export({stored_model(name)}, 'duckdb', {literal(['id'])})")
        )
    _add_continuations(project)
    return project


def load(project, tables):
    """Create each {table: fixture}. One that has its fixture's name is a source, and any other a model."""
    with connect(project.warehouse.path) as connection:
        for table, fixture in tables.items():
            connection.execute(f"create table {table} as from {parquet(f'second/{fixture}')}")
            if table == fixture:
                project.source(table)


def _as_json(call):
    return f"select {{{{ sqlbayes.literal(tojson(sqlbayes.{call})) }}}} as content"


def _add_continuations(project):
    """`later` has the last stored day again, with other rows, and a new day."""
    load(project, {"continued": "stored_batches"} | dict.fromkeys(PROMOTIONS, "stored_registry"))
    strategy = {"materialized": "incremental", "incremental_strategy": "delete+insert", "unique_key": "batch"}
    project.model("continued", macro("fit", LATER, **FITS["batches"]), **strategy)
    for name, sql in PROMOTIONS.items():
        project.model(name, sql, **APPEND)
        project.model(
            f"{name}_versions", f"select * exclude (created_at) from ({macro('versions', ref(name))})"
        )
    for name in ["continued", *PROMOTIONS]:
        project.model(f"{name}_scores", macro("predict", ref(name), SCORING, **ALL_CLASSES))


def mapping(connection, name):
    return json.loads(connection.sql(f'select content from "{name}"').fetchall()[0][0])


def exported_scores(connection, model):
    exported = mapping(connection, f"export_{model}")
    query = exported["sql"]
    for placeholder in sorted(exported["verbatim"], key=len, reverse=True):
        query = query.replace(placeholder, exported["verbatim"][placeholder])
    connection.execute("create or replace temporary view sqlbayes_input as from scoring")
    return result(connection, query)
