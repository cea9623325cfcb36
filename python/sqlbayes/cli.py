"""The `sqlbayes` command."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import click

from .classifier import NaiveBayes
from .command import display, flags, signals
from .common.output import check_destination, replacing
from .errors import ON_COMMAND_LINE, SqlbayesError, UsageError


@contextmanager
def _model(arguments: flags.Arguments, notes: list[str]) -> Iterator[NaiveBayes]:
    """Take the options of `model_options` out of a command's arguments."""
    place = {name: arguments.pop(name) for name in ("db", "name", "profile", "target", "profiles_dir", "dbt")}
    with display.progress() as progress:
        yield NaiveBayes(**place, notify=notes.append, progress=progress)


def _finish(as_json: bool, outcome: dict[str, Any], notes: list[str], closing_line: str | None) -> None:
    if as_json:
        click.echo(json.dumps(outcome | {"warnings": notes}, indent=2))
        return
    for note in notes:
        display.say(f"Warning: {note}")
    if closing_line:
        display.say(closing_line)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="sqlbayes", prog_name="sqlbayes")
def commands() -> None:
    """Naive Bayes in SQL: train on a file or a table, then predict, report or export.

    \b
      sqlbayes train customers.csv --label churned
      sqlbayes predict prospects.csv --output scores.csv

    The exit status is 0 for success, 1 for a failed run and 2 for bad usage.
    """


@commands.command()
@click.argument("data")
@flags.column_options
@flags.model_options
@flags.file_options
def train(data: str, as_json: bool, **arguments: Any) -> None:
    """Train a model and store it.

    DATA is a CSV, TSV, Parquet, JSON Lines or xlsx file, - for standard input, or a table. Columns that no
    option names get a kind from their values. Metrics come from a held-out fifth of the rows, and the stored
    model is then trained on all of them.

    \b
      sqlbayes train customers.csv --label churned --ignore cancelled_on
      sqlbayes train orders.csv --label returned --tags 'topics=;' --bins price=16 --sample-weight units
      sqlbayes train snapshots.csv --label churned --key customer_id --time as_of --horizon 30
      sqlbayes train messages.tsv --names label,message --label label
      sqlbayes train crm.customers --label churned --profile warehouse --name churn
    """
    notes: list[str] = []
    with _model(arguments, notes) as model:
        options, given = flags.take_file_options(arguments), flags.take_fit_arguments(arguments)
        summary = model.fit(data, options=options, **given, **arguments).summary or {}
    if not as_json:
        display.show_columns(summary["columns"])
        display.show_boosting(summary)
        display.show_held_out(summary)
    place = f"the profile {model.profile.name}" if model.profile else model.db
    size = f"{summary['row_count']:,} rows and {len(summary['classes']):,} classes"
    _finish(as_json, summary, notes, f"Stored '{model.name}' in {place}, trained on {size}.")


@commands.command()
@click.argument("data")
@click.option("--output", "-o", metavar="FILE", help="A .csv, .tsv, .parquet or .jsonl file to write.")
@click.option("--into", metavar="TABLE", help="A table to write, beside the model.")
@click.option("--probabilities", is_flag=True, help="Add p_<class> for every class.")
@click.option("--explain", is_flag=True, help="Add the three strongest reasons for each prediction.")
@flags.columns_option("--keep", "Repeat only these columns of DATA.  [default: all]")
@click.option("--prefix", default="", help="Put this before the names of the added columns.")
@flags.model_options
@flags.file_options
def predict(data: str, output: str | None, keep: list[str], as_json: bool, **arguments: Any) -> None:
    """Predict the class of each row.

    Writes the rows of DATA with predicted_class, probability and unseen_features, by default as CSV on
    standard output.

    \b
      sqlbayes predict prospects.csv --keep customer_id --probabilities
      sqlbayes predict prospects.xlsx --explain --output scores.csv
      sqlbayes predict crm.prospects --profile warehouse --name churn --into churn_scores
    """
    destination = output or arguments["into"]
    if as_json and not destination:
        raise UsageError(
            "--json needs --output or --into, since the predictions would share standard output."
        )
    notes: list[str] = []
    with _model(arguments, notes) as model:
        options = flags.take_file_options(arguments)
        count = model.write_predictions(data, output, keep=keep or None, options=options, **arguments)
    written = f"Wrote {count:,} prediction{'s' * (count != 1)} to {destination}." if destination else None
    _finish(as_json, {"row_count": count, "output": destination}, notes, written)


@commands.command()
@click.argument("data")
@flags.model_options
@flags.file_options
def evaluate(data: str, as_json: bool, **arguments: Any) -> None:
    """Measure a model on labelled rows.

    \b
      sqlbayes evaluate last_month.csv --json
    """
    notes: list[str] = []
    with _model(arguments, notes) as model:
        outcome = model.evaluate(data, options=flags.take_file_options(arguments))
    for metrics in [] if as_json else outcome.get("segments", [outcome]):
        keys = list(metrics)
        segment = "".join(f", {key} = {metrics[key]}" for key in keys[: keys.index("row_count")])
        display.show_metrics(metrics, f"On {metrics['row_count']:,.0f} rows{segment}")
    _finish(as_json, outcome, notes, None)


@commands.command()
@click.argument("data", required=False)
@click.option(
    "--output", "-o", default="report.html", show_default=True, metavar="FILE", help="The page to write."
)
@flags.model_options
@flags.file_options
def report(data: str | None, output: str, as_json: bool, **arguments: Any) -> None:
    """Write one HTML page about a model.

    DATA are labelled rows that did not train the model. Without them, the page has the held-out figures
    that train stored.

    \b
      sqlbayes report --output report.html
      sqlbayes report churn_holdout --profile warehouse --name churn_model
    """
    notes: list[str] = []
    with _model(arguments, notes) as model:
        model.report(output, data, options=flags.take_file_options(arguments))
    _finish(as_json, {"output": output}, notes, f"Wrote {output}.")


@commands.command()
@click.option("--dialect", required=True, help="sqlite, duckdb, postgres, or another that sqlglot writes.")
@click.option("--table", default="new_rows", show_default=True, help="The table that the query scores.")
@flags.columns_option("--keep", "The columns of that table to return.  [default: the model's features]")
@click.option("--output", "-o", metavar="FILE", help="The file to write.  [default: standard output]")
@flags.model_options
def export(
    dialect: str, table: str, keep: list[str], output: str | None, as_json: bool, **arguments: Any
) -> None:
    """Print a model as one SELECT that needs no dbt.

    \b
      sqlbayes export --dialect sqlite --table prospects --keep customer_id > score.sql
    """
    if output:
        check_destination(Path(output))
    with _model(arguments, []) as model:
        query = model.export(dialect, table=table, keep=keep or None)
    if output:
        with replacing(Path(output)) as partial:
            partial.write_bytes(f"{query}\n".encode())
        _finish(as_json, {"output": output}, [], f"Wrote {output}.")
    elif as_json:
        _finish(as_json, {"sql": query}, [], None)
    else:
        click.echo(query.encode())


@commands.command()
@click.argument("table")
@flags.column_options
@click.option("--name", help="What the new models' names start with.  [default: the label's name]")
@click.option("--project-dir", default=".", metavar="DIR", help="The dbt project.  [default: this folder]")
@click.option("--profile", help="The dbt profile, if not the project's.")
@flags.target_options
@flags.json_option
def init(table: str, as_json: bool, **arguments: Any) -> None:
    """Write models and tests into your dbt project.

    TABLE is one of the project's models or seeds, already built, or any schema.table of its warehouse.
    No existing file is changed.

    \b
      sqlbayes init customers --label churned --name churn
      sqlbayes init orders --label returned --key customer_id --time ordered_at --horizon 30
    """
    from .command.scaffold import scaffold

    with display.progress() as progress:
        outcome = scaffold(table, flags.take_fit_arguments(arguments), progress=progress, **arguments)
    if not as_json:
        display.show_columns(outcome["columns"])
        written = [f"Wrote {path}" for path in outcome["files"]]
        for line in [outcome["split"]["description"], "", *written, "", *outcome["next_steps"]]:
            display.say(line)
    _finish(as_json, outcome, outcome["warnings"], None)


def _fail(message: str, status: int) -> NoReturn:
    if "--json" in sys.argv:
        click.echo(json.dumps({"error": message, "exit_code": status}))
    display.say(f"sqlbayes: {message}")
    sys.exit(status)


def main() -> None:
    ON_COMMAND_LINE.set(True)
    try:
        with signals.stopping():
            commands(prog_name="sqlbayes", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(f"{error.format_message()} See --help.", error.exit_code)
    except (SqlbayesError, signals.Stopped) as error:
        _fail(str(error), error.exit_code)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error), 1)
    except Exception as error:
        if os.environ.get("SQLBAYES_DEBUG"):
            raise
        _fail(f"unexpected {error!r}. Set SQLBAYES_DEBUG=1 for a traceback.", 1)
