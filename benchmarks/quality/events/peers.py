"""LightGBM on the columns of featuretools."""

from __future__ import annotations

import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import duckdb
import lightgbm
from support.project import NO_DOWNLOADS

from benchmarks.events import peer
from benchmarks.events.tasks import Task
from benchmarks.quality.events import scores
from benchmarks.quality.events.cache import Cache, store
from benchmarks.quality.events.scores import Score

SETTINGS = {"objective": "binary", "learning_rate": 0.05, "num_threads": 1, "seed": 0, "verbosity": -1}
MOST_TREES, PATIENCE = 1000, 50


def measure(task: Task, database: Path, cache: Cache) -> Score:
    code = (Path(__file__), Path(scores.__file__), peer.SCRIPT, peer.REQUIREMENTS)
    file = cache.file("peer.json", version("lightgbm"), *code)
    if not file.exists():
        score = _train_and_score(task, database)
        store(file, lambda path: path.write_text(json.dumps(asdict(score))))
    return Score(**json.loads(file.read_text()))


def _train_and_score(task: Task, database: Path) -> Score:
    """The latest fifth of the training rows chooses the number of trees, and then all of them are fitted."""
    peer.make_features(task, database)
    with duckdb.connect(database, config=dict(NO_DOWNLOADS)) as connection:
        features = connection.execute("from peer_features order by as_of, id").df()
    _, times, labels, is_test = (features.pop(name) for name in ("id", "as_of", "label", "is_test"))
    # LightGBM refuses the brackets in featuretools' names.
    features.columns = [f"feature_{number}" for number in range(features.shape[1])]

    is_late = times >= times[~is_test].quantile(0.8, interpolation="lower")
    early, late, training = (
        lightgbm.Dataset(features[rows], labels[rows]) for rows in (~is_late, is_late & ~is_test, ~is_test)
    )
    stopping = lightgbm.early_stopping(PATIENCE, verbose=False)
    trial = lightgbm.train(SETTINGS, early, MOST_TREES, valid_sets=[late], callbacks=[stopping])
    model = lightgbm.train(SETTINGS, training, trial.best_iteration)
    return Score.of(labels[is_test], model.predict(features[is_test]))
