"""The macro calls whose results are recorded, and a project that makes them all."""

from __future__ import annotations

from support.project import Jinja, Project, macro, ref

from .stored import connect, parquet

CATEGORIES = ["plan", "active", "floor", "joined", "fee"]
FITS = {
    "plain": {
        "label": "grade",
        "categorical": CATEGORIES,
        "gaussian": ["height"],
        "binned": ["spend"],
        "poisson": ["calls"],
        "counts": ["web", "app"],
        "text": {
            "note": {"ngrams": 2, "min_count": 6, "stop_words": ["the"]},
            "subject": {"event_model": "bernoulli"},
            "company": {"event_model": "complement", "unit": "char", "ngrams": 2, "binary": True},
        },
        "bins": 6,
    },
    "untuned": {"label": "grade", "categorical": ["plan"], "gaussian": ["height"], "text": ["note"]},
    "segmented": {
        "label": "grade",
        "categorical": ["plan", "floor"],
        "binned": ["spend"],
        "gaussian": ["height"],
        "group_by": ["region", "active"],
        "bin_edges": {"spend": [5, 12.5, 20]},
        "priors": "uniform",
    },
    "weighted": {
        "label": "churned",
        "categorical": ["plan", "fee"],
        "gaussian": ["height"],
        "binned": ["spend"],
        "sample_weight": "seats",
        "bins": 4,
        "alpha": 0.5,
        "variance": "sample",
        "var_smoothing": 0.01,
        "priors": {True: 0.3, False: 0.7},
    },
    "batches": {
        "label": "churned",
        "categorical": ["plan", "joined"],
        "gaussian": ["height"],
        "binned": ["spend"],
        "text": ["note"],
        "text_options": {"binary": True},
        "bins": 4,
        "batch": "day",
    },
    "unsmoothed": {"label": "tier", "categorical": CATEGORIES, "alpha": 0, "unseen": "smooth"},
    "smoothed": {"label": "tier", "categorical": CATEGORIES, "alpha": 2, "unseen": "smooth"},
}
MODELS = [*FITS, "tuned"]
SCORED = [name for name in MODELS if name != "untuned"]
ROWS = ["training", "later", "scoring"]

ID = {"keep": ["id"]}
ALL_CLASSES = ID | {"probabilities": True}
SCORING = Jinja("source('raw', 'scoring')")
TRAINING = Jinja("source('raw', 'training')")


def stored_model(name):
    return Jinja(f"source('raw', 'stored_{name}')")


def _calls(name, models, *arguments, variant="", **options):
    return {
        "_".join(filter(None, [name, model, variant])): macro(
            name, stored_model(model), *arguments, **options
        )
        for model in models
    }


CALLS = {
    **{f"fit_{name}": macro("fit", TRAINING, **options) for name, options in FITS.items()},
    **_calls("predict", SCORED, SCORING, variant="wide", shape="wide", **ALL_CLASSES),
    **_calls("predict", SCORED, SCORING, variant="narrow", shape="narrow", **ALL_CLASSES),
    **_calls("predict", ["segmented"], SCORING),
    **_calls("predict", ["weighted"], SCORING, variant="threshold", positive_class=True, threshold=0.2, **ID),
    **_calls("predict", ["tuned"], SCORING, variant="costs", costs={"high": {"low": 9}}, prefix="my_", **ID),
    **_calls("posteriors", ["plain", "segmented", "unsmoothed"], SCORING, variant="wide", shape="wide", **ID),
    **_calls("posteriors", ["tuned", "segmented"], SCORING, variant="top", shape="narrow", top=2, **ID),
    **_calls("explain", ["plain", "tuned", "segmented", "smoothed"], SCORING, **ID),
    **_calls("explain", ["weighted"], SCORING, variant="top", top=2, **ID),
    **_calls("priors", ["tuned", "segmented", "weighted", "batches"]),
    **_calls("category_probabilities", ["plain", "tuned", "segmented", "unsmoothed"]),
    **_calls("gaussians", ["segmented", "weighted", "batches"]),
    **_calls("poisson_rates", ["plain"]),
    **_calls("feature_importance", ["plain", "tuned", "segmented"]),
    **_calls("evaluate", ["plain", "tuned", "segmented", "weighted"], SCORING),
    **_calls("evaluate", ["weighted"], SCORING, variant="unweighted", weighted=False),
    **_calls("confusion_matrix", ["segmented", "weighted"], SCORING),
    **_calls("class_report", ["tuned", "weighted"], SCORING),
    **_calls("threshold_curve", ["weighted"], SCORING, True),
    **_calls("calibration_curve", ["tuned"], SCORING),
    **_calls("calibration_curve", ["weighted"], SCORING, positive_class=True, bins=4),
    **_calls("cross_validate", ["untuned", "weighted"], TRAINING, "id", folds=3, seed=1),
    **_calls("drift", ["plain", "segmented", "weighted"], SCORING),
    "fold": f"select id, {macro('fold', 'id')} as by_id,"
    f" {macro('fold', CATEGORIES, folds=7, seed=3, table='people')} as by_all"
    f" from {{{{ {SCORING} }}}} as people",
}

# Views of models that the project trains itself: {view: (model, shape)}.
VIEWS = {
    "view_plain_wide": ("fit_plain", "wide"),
    "view_plain_narrow": ("fit_plain", "narrow"),
    "view_segmented": ("fit_segmented", "auto"),
    "view_weighted": ("fit_weighted", "auto"),
    "view_batches": ("fit_batches", "auto"),
    "view_unsmoothed": ("fit_unsmoothed", "auto"),
    "view_tuned": ("tune", "auto"),
}

GATES = {
    "valid": ("valid_model", {}),
    "accurate": ("min_metric", {"source": SCORING, "metric": "accuracy", "value": 0.4}),
    "inaccurate": ("min_metric", {"source": SCORING, "metric": "roc_auc", "value": 0.999}),
    "calibrated": ("max_metric", {"source": SCORING, "metric": "log_loss", "value": 3}),
    "miscalibrated": ("max_metric", {"source": SCORING, "metric": "brier_score", "value": 0.01}),
    "steady": ("max_drift", {"source": TRAINING}),
    "drifted": ("max_drift", {"source": ref("taller")}),
    "others_steady": ("max_drift", {"source": ref("taller"), "features": ["plan"]}),
    "gaps": ("max_drift", {"source": ref("taller"), "metric": "missing_share", "value": 0.2}),
}


def training_project(folder):
    """A project with the rows, which fits every model and tunes one."""
    project = Project(folder)
    load(project, ROWS)
    for name in FITS:
        project.model(f"fit_{name}", CALLS[f"fit_{name}"])
    project.model("tune", macro("tune", ref("fit_untuned"), TRAINING, folds=5, sample=1000))
    return project


def whole_project(folder):
    """The same, with the stored models, every call, the gates, and a stored incremental model to continue."""
    project = training_project(folder)
    load(project, [f"stored_{name}" for name in MODELS])
    for name, sql in CALLS.items():
        project.model(name, sql)
    project.model("tune_scores", macro("predict", ref("tune"), SCORING, **ALL_CLASSES))
    _add_gates(project)
    _add_continuation(project)
    return project


def load(project, names):
    with connect(project.warehouse.path) as connection:
        for name in names:
            connection.execute(f"create table {name} as from {parquet(name)}")
            project.source(name)


def _add_gates(project):
    changed = "height + 9 as height, if(id % 2 = 0, spend, null) as spend"
    project.model("taller", f"select * replace ({changed}) from {{{{ {TRAINING} }}}}")
    project.model("gated", f"select * from {{{{ {stored_model('weighted')} }}}}")
    project.model(
        "one_class", f"select * from {{{{ {stored_model('weighted')} }}}} where class_label is not true"
    )
    tests = [
        {f"sqlbayes.{kind}": {"name": name} | ({"arguments": arguments} if arguments else {})}
        for name, (kind, arguments) in GATES.items()
    ]
    models = [
        {"name": "gated", "data_tests": tests},
        {"name": "one_class", "data_tests": [{"sqlbayes.valid_model": {"name": "invalid"}}]},
    ]
    project.write_yaml("models/gates.yml", {"models": models})


def _add_continuation(project):
    """`later` has the last stored day again, with other rows, and a new day."""
    with connect(project.warehouse.path) as connection:
        connection.execute("create table continued as from stored_batches")
        edges = connection.sql(
            "select distinct value from continued where kind = 'edge' order by 1"
        ).fetchall()
    later = project.source("later")
    strategy = {"materialized": "incremental", "incremental_strategy": "delete+insert", "unique_key": "batch"}
    project.model("continued", macro("fit", later, **FITS["batches"]), **strategy)
    everything = project.model(
        "everything",
        f"from {{{{ {TRAINING} }}}} where day not in (select day from {{{{ {later} }}}})"
        f" union all from {{{{ {later} }}}}",
    )
    bin_edges = {"spend": [edge for (edge,) in edges]}
    project.model("refitted", macro("fit", everything, **FITS["batches"], bin_edges=bin_edges))
    for name in ("continued", "refitted"):
        project.model(f"{name}_scores", macro("predict", ref(name), SCORING, **ALL_CLASSES))
