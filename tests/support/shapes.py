"""Tables whose rows repeat or belong together, each with fresh rows from its population."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from support.project import Project, Run, macro

NUMBERS = list("abcdef")
FRESH_ROWS = 20_000
Frames = Callable[[np.random.Generator, int], pd.DataFrame]


def _labelled(random: np.random.Generator, frame: pd.DataFrame, log_odds: Any) -> pd.DataFrame:
    return frame.assign(y=(random.random(len(frame)) < expit(log_odds)).astype(int))


def numbers(random: np.random.Generator, size: int, strength: float = 1, base: float = 0) -> pd.DataFrame:
    frame = pd.DataFrame(random.normal(size=(size, 6)).round(3), columns=NUMBERS)
    return _labelled(random, frame, base + strength * (frame.a + 0.6 * frame.b - 0.4 * frame.c))


def noise(random: np.random.Generator, size: int) -> pd.DataFrame:
    return numbers(random, size, strength=0)


def flags(random: np.random.Generator, size: int) -> pd.DataFrame:
    """24 combinations, and a label that depends on two of the columns together."""
    frame = pd.DataFrame(random.integers([2, 3, 4], size=(size, 3)), columns=list("abc"))
    return _labelled(random, frame, np.where((frame.a + frame.b) % 2, 1.5, -1.5))


def related_flags(random: np.random.Generator, size: int) -> pd.DataFrame:
    """A plan that fixes four more columns, two flags, and a rare label."""
    plan, first, second = random.integers([12, 2, 2], size=(size, 3)).T
    frame = pd.DataFrame({name: plan + 20 * place for place, name in enumerate("abcde")})
    return _labelled(random, frame.assign(f=first, g=second), -4 + plan / 5 + first)


def many_values(random: np.random.Generator, size: int, strength: float = 1) -> pd.DataFrame:
    values = random.integers(400, size=size)
    effects = np.random.default_rng(0).normal(size=400)
    return _labelled(random, pd.DataFrame({"a": values}), strength * effects[values])


def idle_rows(random: np.random.Generator, size: int) -> pd.DataFrame:
    """Two rows in five are all zeros, and all of one class."""
    frame = numbers(random, size)
    frame.loc[random.random(size) < 0.4] = [0] * 6 + [1]
    return frame


def visits(random: np.random.Generator, size: int, each: int = 4) -> pd.DataFrame:
    """A customer's visits share a label and nearly all of their numbers."""
    frame = numbers(random, size // each).rename_axis("customer").reset_index()
    frame = frame.loc[frame.index.repeat(each)].reset_index(drop=True)
    frame[NUMBERS] += random.normal(0, 0.01, (len(frame), 6))
    return frame


def reviews(random: np.random.Generator, size: int) -> pd.DataFrame:
    words = random.integers(600, size=(size, 9))
    frame = pd.DataFrame({"review": [" ".join(f"word{each}" for each in row) for row in words]})
    return _labelled(random, frame, 1.5 * ((words < 30).sum(axis=1) - (words >= 570).sum(axis=1)))


def _copied(frames: Frames, times: Callable[[np.random.Generator, int], Any]) -> Frames:
    def copied(random: np.random.Generator, size: int) -> pd.DataFrame:
        frame = frames(random, size)
        return frame.loc[frame.index.repeat(times(random, size))]

    return copied


def _oversampled(random: np.random.Generator, size: int) -> pd.DataFrame:
    frame = numbers(random, size, strength=0, base=-2)
    rare = frame[frame.y == 1]
    return pd.concat([frame, rare.sample(size - 2 * len(rare), replace=True, random_state=random)])


def _reposted(random: np.random.Generator, size: int) -> pd.DataFrame:
    """Half of the rows repeat a review, under a colour of their own."""
    frame = reviews(random, size)
    frame = pd.concat([frame, frame.sample(size, replace=True, random_state=random)])
    return frame.assign(colour=random.integers(5, size=len(frame)))


def _stores(random: np.random.Generator, size: int) -> pd.DataFrame:
    return numbers(random, size).assign(store=random.integers(3, size=size))


def _by_time(random: np.random.Generator, size: int) -> pd.DataFrame:
    """Rows in order of time, whose label rate swings from day to day in step with a column."""
    day = np.sort(random.integers(60, size=size))
    frame = numbers(random, size).assign(f=random.normal(size=60)[day])
    frame = _labelled(random, frame, frame.a + random.normal(size=60)[day])
    return frame.assign(at=pd.Timestamp("2025-01-01") + pd.to_timedelta(day + random.random(size), "D"))


def _forty_stores(random: np.random.Generator, size: int) -> pd.DataFrame:
    """Each store has a label rate of its own, and a number that says nothing about it."""
    store = random.integers(40, size=size)
    frame = numbers(random, size).assign(f=random.normal(size=40)[store], store=store)
    return _labelled(random, frame, frame.a + random.normal(size=40)[store])


def _of_many_worlds(frames: Frames) -> Frames:
    return lambda random, size: pd.concat([frames(random, size // 100) for _ in range(100)])


def _four_rows(random: np.random.Generator, size: int) -> pd.DataFrame:
    return numbers(random, size).assign(y=(np.arange(size) < 4).astype(int))


@dataclass(frozen=True)
class Shape:
    """`options` are `fit`'s. The fresh rows are by default drawn as the training rows are."""

    train: Frames
    options: dict[str, Any] = field(default_factory=lambda: dict(BINNED))
    fresh: Frames | None = None


BINNED: dict[str, Any] = {"binned": NUMBERS, "bins": 64}
FLAGS: dict[str, Any] = {"categorical": list("abc")}
ONE: dict[str, Any] = {"categorical": "a"}
SHAPES = {
    "different": Shape(numbers),
    "noise": Shape(noise),
    "flags": Shape(flags, FLAGS),
    "related_flags": Shape(related_flags, {"categorical": list("abcdefg")}),
    "idle_rows": Shape(idle_rows),
    "many_values": Shape(many_values, ONE),
    "noisy_values": Shape(lambda random, size: many_values(random, size, strength=0), ONE),
    "values_five_times": Shape(_copied(many_values, lambda random, size: 5), ONE, many_values),
    "some_twice": Shape(
        _copied(numbers, lambda random, size: 1 + (random.random(size) < 0.3)), fresh=numbers
    ),
    "five_times": Shape(_copied(numbers, lambda random, size: 5), fresh=numbers),
    "few_often": Shape(
        _copied(numbers, lambda random, size: random.zipf(2, size).clip(1, size)), fresh=numbers
    ),
    "oversampled": Shape(_oversampled, fresh=noise),
    "reposted": Shape(
        _reposted,
        {"text": "review", "categorical": "colour"},
        lambda random, size: reviews(random, size).assign(colour=random.integers(5, size=size)),
    ),
    "visits": Shape(visits, BINNED | {"key": "customer"}, numbers),
    "three_stores": Shape(_stores, BINNED | {"key": "store"}),
    "forty_stores": Shape(_forty_stores, BINNED | {"key": "store"}, _of_many_worlds(_forty_stores)),
    "by_time": Shape(_by_time, BINNED | {"time": "at"}, _of_many_worlds(_by_time)),
    "by_label": Shape(lambda random, size: numbers(random, size).sort_values("y"), fresh=numbers),
    "counts": Shape(
        lambda random, size: flags(random, size).value_counts().reset_index(name="w"),
        FLAGS | {"sample_weight": "w"},
        lambda random, size: flags(random, size).assign(w=1),
    ),
    "four_rows": Shape(_four_rows, fresh=lambda random, size: numbers(random, size, 0, base=-5.5)),
}
# The shape whose rows another one copies. With one seed they hold the same observations.
ORIGINALS = {
    "some_twice": "different",
    "five_times": "different",
    "few_often": "different",
    "values_five_times": "many_values",
}


def add_models(project: Project, name: str, size: int, learners: tuple[str, ...]) -> None:
    """Fit a shape at a size, and evaluate the plain model and each learner's on fresh rows."""
    shape, stem = SHAPES[name], f"{name}_{size}"
    train = project.load(
        f"{stem}_rows", shape.train(np.random.default_rng(size), size).reset_index(drop=True)
    )
    fresh = (shape.fresh or shape.train)(np.random.default_rng(1), FRESH_ROWS)
    judged = project.load(f"{name}_fresh", fresh.reset_index(drop=True))
    models = {"fit": project.model(f"{stem}_fit", macro("fit", train, "y", **shape.options))}
    for learner in learners:
        models[learner] = project.model(f"{stem}_{learner}", macro(learner, models["fit"], train))
    for method, model in models.items():
        project.model(f"{stem}_{method}_metrics", macro("evaluate", model, judged))


def fresh_loss(run: Run, name: str, size: int, method: str) -> float:
    """`method` is a macro's name, or 'priors'."""
    (metrics,) = run.rows(f"{name}_{size}_{'fit' if method == 'priors' else method}_metrics")
    return float(metrics["baseline_log_loss" if method == "priors" else "log_loss"])
