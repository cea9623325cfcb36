"""The `sqlbayes` command."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import click

from . import display, methods, signals
from .arguments import ARGUMENTS, flags, split_names
from .classifier import NaiveBayes
from .errors import SqlbayesError, UsageError
from .output import check_destination, replacing
from .reading.options import FileOptions

Command = Callable[..., None]
Arguments = dict[str, Any]


def _columns(flag: str, help: str) -> Callable[[Command], Command]:
    return click.option(
        flag, multiple=True, metavar="A,B", callback=lambda _, __, values: split_names(values), help=help
    )


def _fit_option(name: str) -> Callable[[Command], Command]:
    """Its value is called fit_<name>, since `missing` is a file option too."""
    argument = ARGUMENTS[name]
    return click.option(
        *flags(name),
        f"fit_{name}",
        multiple=True,
        metavar=argument.metavar,
        callback=lambda _, __, values: argument.parse(values) if values else None,
        help=argument.help,
    )


def _together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print the outcome as JSON on standard output."
)
target_options = _together(
    click.option("--target", help="The profile's target, if not its default."),
    click.option("--profiles-dir", metavar="DIR", help="Where profiles.yml is, if not where dbt looks."),
    click.option("--dbt", metavar="FILE", help="Your own dbt executable. SQLBAYES_DBT also names it."),
)
model_options = _together(
    click.option(
        "--db", metavar="FILE", help="The DuckDB file that holds the model.  [default: sqlbayes.duckdb]"
    ),
    click.option("--name", default="model", show_default=True, help="The model's table."),
    click.option("--profile", help="Work in the warehouse of this dbt profile instead of --db."),
    target_options,
    json_option,
)
column_options = _together(
    click.option("--label", required=True, metavar="COLUMN", help="The column to predict."),
    *map(_fit_option, ARGUMENTS),
    click.option(
        "--method",
        type=click.Choice(methods.METHODS),
        help="Naive Bayes as counted, or with tuned weights, or a boosted additive model.  [default: boost]",
    ),
    click.option("--tune/--no-tune", default=None, help="The same as --method tune and --method plain."),
)
file_options = _together(
    click.option(
        "--no-header", is_flag=True, help="The file has no header. Columns are column1, column2, ..."
    ),
    _columns("--names", "The file has no header, and these are its columns."),
    click.option("--delimiter", metavar="CHARACTER", help="What separates cells: a character, or 'tab'."),
    click.option("--quotes/--no-quotes", default=None, help='Whether " encloses cells or is ordinary text.'),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--encoding", metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252."),
    click.option("--sheet", metavar="NAME", help="The sheet of a spreadsheet."),
    click.option(
        "--missing", multiple=True, metavar="TEXT", help="Another cell that means no value. Repeatable."
    ),
    click.option("--keep-na", is_flag=True, help="NA, ?, NULL and the like are values, not missing ones."),
    click.option("--pad-rows", is_flag=True, help="Read the cells that a short row lacks as missing."),
)


def _file_options(arguments: Arguments) -> FileOptions:
    """Take the options of `file_options` out of a command's arguments."""
    delimiter = arguments.pop("delimiter")
    same = ("names", "quotes", "decimal", "encoding", "sheet", "missing", "keep_na", "pad_rows")
    return FileOptions(
        header=not arguments.pop("no_header"),
        delimiter="\t" if delimiter in ("tab", "\\t") else delimiter,
        **{name: arguments.pop(name) for name in same},
    )


def _fit_arguments(arguments: Arguments) -> Arguments:
    """Take the arguments of the macro `fit` out of a command's."""
    return {name: arguments.pop(f"fit_{name}") for name in ARGUMENTS}


@contextmanager
def _model(arguments: Arguments, notes: list[str]) -> Iterator[NaiveBayes]:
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
@column_options
@model_options
@file_options
def train(data: str, as_json: bool, **arguments: Any) -> None:
    """Train a model and store it.

    DATA is a CSV, TSV, Parquet, JSON Lines or xlsx file, - for standard input, or a table. Columns that no
    option names get a kind from their values. Metrics come from a held-out fifth of the rows, and the stored
    model is then trained on all of them.

    \b
      sqlbayes train customers.csv --label churned --ignore cancelled_on
      sqlbayes train orders.csv --label returned --tags 'topics=;' --bins price=16 --sample-weight units
      sqlbayes train messages.tsv --names label,message --label label
      sqlbayes train crm.customers --label churned --profile warehouse --name churn
    """
    notes: list[str] = []
    with _model(arguments, notes) as model:
        options, given = _file_options(arguments), _fit_arguments(arguments)
        summary = model.fit(data, options=options, **given, **arguments).summary or {}
    if not as_json:
        display.show_columns(summary["columns"])
        display.show_boosting(summary)
        if metrics := summary["held_out"]:
            display.show_metrics(metrics, f"On {metrics['row_count']:,.0f} held-out rows")
    place = f"the profile {model.profile.name}" if model.profile else model.db
    size = f"{summary['row_count']:,} rows and {len(summary['classes']):,} classes"
    _finish(as_json, summary, notes, f"Stored '{model.name}' in {place}, trained on {size}.")


@commands.command()
@click.argument("data")
@click.option("--output", "-o", metavar="FILE", help="A .csv, .tsv, .parquet or .jsonl file to write.")
@click.option("--into", metavar="TABLE", help="A table to write, beside the model.")
@click.option("--probabilities", is_flag=True, help="Add p_<class> for every class.")
@click.option("--explain", is_flag=True, help="Add the three strongest reasons for each prediction.")
@_columns("--keep", "Repeat only these columns of DATA.  [default: all]")
@click.option("--prefix", default="", help="Put this before the names of the added columns.")
@model_options
@file_options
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
        options = _file_options(arguments)
        count = model.write_predictions(data, output, keep=keep or None, options=options, **arguments)
    written = f"Wrote {count:,} prediction{'s' * (count != 1)} to {destination}." if destination else None
    _finish(as_json, {"row_count": count, "output": destination}, notes, written)


@commands.command()
@click.argument("data")
@model_options
@file_options
def evaluate(data: str, as_json: bool, **arguments: Any) -> None:
    """Measure a model on labelled rows.

    \b
      sqlbayes evaluate last_month.csv --json
    """
    notes: list[str] = []
    with _model(arguments, notes) as model:
        outcome = model.evaluate(data, options=_file_options(arguments))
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
@model_options
@file_options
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
        model.report(output, data, options=_file_options(arguments))
    _finish(as_json, {"output": output}, notes, f"Wrote {output}.")


@commands.command()
@click.option("--dialect", required=True, help="sqlite, duckdb, postgres, or another that sqlglot writes.")
@click.option("--table", default="new_rows", show_default=True, help="The table that the query scores.")
@_columns("--keep", "The columns of that table to return.  [default: the model's features]")
@click.option("--output", "-o", metavar="FILE", help="The file to write.  [default: standard output]")
@model_options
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
@column_options
@click.option("--name", help="What the new models' names start with.  [default: the label's name]")
@_columns("--key", "What identifies a row, for the split and for tuning or boosting.")
@click.option("--time", metavar="COLUMN", help="Hold out the latest fifth by this column, not a random one.")
@click.option("--project-dir", default=".", metavar="DIR", help="The dbt project.  [default: this folder]")
@click.option("--profile", help="The dbt profile, if not the project's.")
@target_options
@json_option
def init(table: str, as_json: bool, **arguments: Any) -> None:
    """Write models and tests into your dbt project.

    TABLE is one of the project's models or seeds, already built, or any schema.table of its warehouse.
    No existing file is changed.

    \b
      sqlbayes init customers --label churned --name churn
      sqlbayes init orders --label returned --time ordered_at
    """
    from .scaffold import scaffold

    with display.progress() as progress:
        outcome = scaffold(table, _fit_arguments(arguments), progress=progress, **arguments)
    if not as_json:
        display.show_columns(outcome["columns"])
        for line in [*(f"Wrote {path}" for path in outcome["files"]), "", *outcome["next_steps"]]:
            display.say(line)
    _finish(as_json, outcome, outcome["warnings"], None)


def _fail(message: str, status: int) -> NoReturn:
    if "--json" in sys.argv:
        click.echo(json.dumps({"error": message, "exit_code": status}))
    display.say(f"sqlbayes: {message}")
    sys.exit(status)


def main() -> None:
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
