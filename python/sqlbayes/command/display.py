"""What the command shows people. All of it goes to standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ..common.names import printable
from ..common.output import is_standard_output
from ..findings.metrics import METRICS, rows_measured
from ..running.job import Listener

PAIRS = 5

STEPS = {
    "start": "Starting dbt",
    "read": "Reading the data",
    "plan": "Looking at the columns",
    "split_rows": "Holding out rows",
    "trial_fit": "Training",
    "final_fit": "Training",
    "trial_tuned": "Tuning without the held-out rows",
    "final_tuned": "Tuning on all rows",
    "trial_boosted": "Boosting without the held-out rows",
    "final_boosted": "Boosting on all rows",
    "summary": "Scoring the held-out rows",
    "doubted": "Looking for unseen values",
    "results": "Scoring",
    "metrics": "Scoring",
    "outline": "Reading the model",
    "exported": "Reading the model",
    "listed_points": "Reading the model",
    "overridden": "Setting the points",
    "event_survey": "Looking at the columns",
    "event_examples": "Labelling each key on each date",
    "event_features": "Adding what was known before",
    "draw": "Drawing",
    "write": "Writing",
}


def say(text: str = "") -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def progress() -> Iterator[Listener]:
    """A listener for steps, which shows a spinner if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner

    spinner = Spinner("dots")
    with Live(spinner, console=Console(stderr=True), transient=True, redirect_stdout=False) as live:

        def show(step: str) -> None:
            if step == "write" and sys.stdout.isatty():
                live.stop()
            elif step in STEPS:
                spinner.update(text=STEPS[step])

        yield show


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"


def show_columns(columns: Sequence[Mapping[str, Any]]) -> None:
    """Strongest first, and those that are left out last."""
    ranked = sorted(columns, key=lambda column: (not column["kind"], -(column.get("importance") or 0)))
    headings = ["Column", "Used as", "Why"] + ["Importance"] * ("importance" in columns[0])
    rows = [
        [column["name"], column["kind"] or "left out", column["reason"], number(column.get("importance"))]
        for column in ranked
    ]
    _show_table(headings, [row[: len(headings)] for row in rows], text_columns=3)


def show_boosting(summary: Mapping[str, Any]) -> None:
    """The strongest pairs, or that boosting lost. Data too large to boost has a warning instead."""
    if pairs := [pair["name"] for pair in summary["pairs"]]:
        more = f" and {len(pairs) - PAIRS} more" if len(pairs) > PAIRS else ""
        say(f"Pairs found, strongest first: {', '.join(pairs[:PAIRS])}{more}.")
        say()
    elif summary["method"] == "boost" and not summary["boosted"] and not summary["too_large_to_boost"]:
        say("Boosting did no better in validation, so a simpler model was kept.")
        say()


def show_held_out(summary: Mapping[str, Any]) -> None:
    """How rows were held out, and the metrics on them."""
    say(summary["split"]["description"])
    say()
    if metrics := summary["held_out"]:
        weights = (column["name"] for column in summary["columns"] if column["kind"] == "sample_weight")
        rows = rows_measured(metrics["row_count"], next(weights, None), "held-out rows")
        _show_metrics(metrics, f"On {rows}", summary["unmeasured"])


def show_evaluation(outcome: Mapping[str, Any], weight: str | None) -> None:
    """A table for each segment, whose columns come before `row_count`."""
    for metrics in outcome.get("segments", [outcome]):
        keys = list(metrics)
        segment = "".join(f", {key} = {metrics[key]}" for key in keys[: keys.index("row_count")])
        _show_metrics(metrics, f"On {rows_measured(metrics['row_count'], weight)}{segment}")


def _show_metrics(
    metrics: Mapping[str, Any], heading: str, unmeasured: Mapping[str, str] | None = None
) -> None:
    """`unmeasured` has the reasons that stand in for some figures."""
    reasons = {key: f"unknown: {reason}" for key, reason in (unmeasured or {}).items()}
    rows = [
        [label, reasons.get(key) or number(metrics[key]), number(metrics[baseline] if baseline else None)]
        for key, (label, baseline) in METRICS.items()
    ]
    _show_table([heading, "Model", "Baseline"], rows, text_columns=1)


def show_examples(summary: Mapping[str, Any]) -> None:
    """What `examples` wrote."""
    written = "the rows" if is_standard_output(summary["output"]) else summary["output"]
    say(f"Wrote {written}, with {len(summary['features']):,} columns of history.")
    share = summary["positive_share"]
    positive = "" if share is None else f", of which {share:.1%} have {summary['label']} = true"
    left_out = ", ".join(f"{column} ({reason})" for column, reason in summary["left_out"].items())
    lines = {
        "Rows": f"{summary['row_count']:,}",
        "Dates": f"{summary['date_count']:,}, from {summary['first_date']} to {summary['last_date']}",
        "Labelled": f"{summary['labelled_rows']:,}{positive}",
        "To score": f"{summary['rows_to_score']:,}, as of {summary['last_date']}",
        "Left out": left_out or "no column",
    }
    for heading, text in lines.items():
        say(f"  {heading:<10}{text}")
    say()


def show_scaffold(outcome: Mapping[str, Any]) -> None:
    """What `init` chose and wrote."""
    if "columns" in outcome:
        show_columns(outcome["columns"])
        say(outcome["split"]["description"])
        say()
    elif outcome["values"]:
        rows = [[column, " | ".join(values)] for column, values in outcome["values"].items()]
        _show_table(["Column", "Values whose shares are features"], rows, text_columns=2)
    for line in [*(f"Wrote {path}" for path in outcome["files"]), "", *outcome["next_steps"]]:
        say(line)


def _show_table(headings: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for position, heading in enumerate(headings):
        table.add_column(
            printable(heading), justify="left" if position < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(printable, row))
    terminal = sys.stderr.isatty()
    console = Console(
        stderr=True, force_terminal=terminal, width=None if terminal else 200, markup=False, emoji=False
    )
    console.print(table, highlight=False)
    console.print()
