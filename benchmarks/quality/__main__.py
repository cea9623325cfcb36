"""Print the held-out log loss of sqlbayes and of its peers, on flat tables and then on event tables."""

import argparse
import tempfile
from collections.abc import Mapping
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import yaml
from support import data, shapes

from benchmarks import WORK
from benchmarks.events import tasks
from benchmarks.markdown import print_table
from benchmarks.quality import datasets, guard, ours, peers, repeating, routing, scorecards
from benchmarks.quality.events import report

LOSSES = (*ours.MODELS, peers.LOGISTIC, peers.BOOSTING)
Figures = Mapping[str, Mapping[str, float]]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    add = parser.add_argument
    add("data", nargs="?", type=Path, help="the folder of the data sets that no Python package ships")
    add("--only", nargs="+", metavar="SET", help="such as adult or breast_cancer")
    add("--no-peers", action="store_true", help="leave out every other library's models")
    add("--routing", action="store_true", help="print only how much of banking77 can be routed")
    add("--scorecards", action="store_true", help="print only the small scorecards")
    add("--orders", action="store_true", help="print only what increasing and decreasing gain")
    add("--guard", action="store_true", help="print only the false alarms and the catches of max_shift")
    add("--shapes", nargs="*", choices=shapes.SHAPES, help="print only the made-up tables, or those named")
    add("--sizes", nargs="+", type=int, default=repeating.SIZES, help="the sizes of the made-up tables")
    add("--events", nargs="*", choices=tasks.NAMES, help="print only the event tasks, or those named")
    add("--boost", nargs="+", type=_option, default=[], metavar="NAME=VALUE", help="for the event tasks")
    add("--work", type=Path, default=WORK, help=f"keeps the event tasks' results (default: {WORK})")
    arguments = parser.parse_args()

    if arguments.events is not None:
        return _compare_events(arguments)

    if arguments.guard:
        return guard.simulate()

    if arguments.orders:
        with tempfile.TemporaryDirectory() as folder:
            return scorecards.compare_orders(Path(folder))

    if arguments.shapes is not None:
        with tempfile.TemporaryDirectory() as folder:
            return repeating.compare(arguments.shapes or list(shapes.SHAPES), arguments.sizes, Path(folder))

    if arguments.data:
        if missing := [name for name in datasets.PUBLIC_FILES if not (arguments.data / name).exists()]:
            parser.error(f"{arguments.data} lacks {', '.join(missing)}")
        data.FOLDER = arguments.data
    loaders = datasets.loaders(with_files=bool(arguments.data))
    if arguments.routing:
        arguments.only = ["banking77"]
    if unknown := [name for name in arguments.only or [] if name not in loaders]:
        parser.error(f"unknown set {unknown[0]!r}; choose from {', '.join(loaders)}")
    chosen = [loaders[name]() for name in arguments.only or loaders]

    with tempfile.TemporaryDirectory() as folder:
        if arguments.routing:
            return routing.compare(chosen[0], Path(folder))
        if arguments.scorecards:
            return scorecards.compare_with_optbinning(chosen, Path(folder), not arguments.no_peers)
        figures = ours.figures(chosen, Path(folder))

    rows = []
    for dataset in chosen:
        own = figures[dataset.name]
        own |= {} if arguments.no_peers else peers.log_losses(dataset)
        size = f"{len(dataset.train):,} × {len(dataset.train[datasets.LABEL].unique())}"
        cells = [_cell(own.get(column)) for column in (*LOSSES, ours.ACCURACY)]
        rows.append([dataset.name, size, *cells, f"{own[ours.SECONDS]:.0f}"])
    print_table("Log loss", ["Set", "Training rows × classes", *LOSSES, ours.ACCURACY, ours.SECONDS], rows)

    tables = {dataset.name: figures[dataset.name] for dataset in chosen if not dataset.is_text}
    pairs = [(model, peers.BOOSTING) for model in LOSSES[:-1] if not arguments.no_peers]
    if tables:
        ratios = [
            _ratios(tables, *pair) for pair in [*pairs, (ours.BOOSTED, ours.TUNED), (ours.AUTO, ours.BOOSTED)]
        ]
        print_table(f"Over {len(tables)} tables", ["Log loss", "Geometric mean", "Worst"], ratios)
    if not arguments.only:
        with tempfile.TemporaryDirectory() as folder:
            scorecards.compare_with_optbinning(chosen, Path(folder), not arguments.no_peers)
            scorecards.compare_orders(Path(folder))
        _compare_events(arguments)


def _compare_events(arguments: argparse.Namespace) -> None:
    names, work = arguments.events or tasks.NAMES, arguments.work.resolve()
    report.compare(names, arguments.data, work, not arguments.no_peers, dict(arguments.boost))


def _option(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    if not (name.isidentifier() and value):
        raise argparse.ArgumentTypeError(f"{text!r} is not an argument of boost with a value, as pairs=0 is")
    return name, yaml.safe_load(value)


def _ratios(figures: Figures, model: str, rival: str) -> list[str]:
    ratios = {name: own[model] / own[rival] for name, own in figures.items()}
    worst = max(ratios, key=ratios.__getitem__)
    return [
        f"{model} ÷ {rival.lower()}",
        f"{geometric_mean(ratios.values()):.3f}",
        f"{ratios[worst]:.2f} ({worst})",
    ]


def _cell(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}".removeprefix("0")


if __name__ == "__main__":
    main()
