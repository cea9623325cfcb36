"""The `sqlbayes` command."""

from __future__ import annotations

import json
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import click

from .classifier import NaiveBayes
from .command import display, event_flags, flags, signals
from .common import paths
from .common.output import check_destination, is_standard_output, replacing
from .errors import ON_COMMAND_LINE, SqlbayesError, UsageError, option
from .operations import boosting, methods, scorecards
from .operations import examples as event_examples
from .operations.events import OVERWRITTEN
from .running import job, runner


@contextmanager
def _model(arguments: flags.Arguments, notes: list[str]) -> Iterator[NaiveBayes]:
    """Take the options of `model_options` out of a command's arguments."""
    place = {name: arguments.pop(name) for name in ("db", "name", "profile", "target", "profiles_dir", "dbt")}
    with display.progress() as progress:
        yield NaiveBayes(**place, notify=notes.append, progress=progress)


def _check_standard_output(as_json: bool, **outputs: str | None) -> None:
    """Only one thing may be printed there, or no program could read it."""
    printed = [option(name, path) for name, path in outputs.items() if path and is_standard_output(path)]
    printed += ["--json"] * as_json
    if len(printed) > 1:
        raise UsageError(f"{printed[0]} and {printed[1]} would share standard output. Name a file.")


def _wrote(what: str, destination: str | None) -> str | None:
    """What is printed needs no closing line."""
    return f"Wrote {what}." if destination and not is_standard_output(destination) else None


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
@click.option("--label", required=True, metavar="COLUMN", help="The column to predict.")
@flags.column_options
@flags.boost_options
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
      sqlbayes train loans.csv --label bad --pairs 0 --max-features 8 --max-bands 5 \\
          --positive-class true --increasing debt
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
@flags.positive_class_option("Add this class's positive_probability and log_odds.")
@flags.scale_option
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
    _check_standard_output(as_json, output=output)
    notes: list[str] = []
    with _model(arguments, notes) as model:
        options = flags.take_file_options(arguments)
        count = model.write_predictions(data, output, keep=keep or None, options=options, **arguments)
    written = _wrote(f"{count:,} prediction{'s' * (count != 1)} to {destination}", destination)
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
        evaluation = model._evaluation(data, flags.take_file_options(arguments))
    if not as_json:
        display.show_evaluation(evaluation.metrics, evaluation.weight)
    _finish(as_json, evaluation.metrics, notes, None)


@commands.command()
@click.argument("data", required=False)
@click.option(
    "--output", "-o", default="report.html", show_default=True, metavar="FILE", help="The page to write."
)
@click.option("--monitor", metavar="TABLE|FILE", help="The result of the macro monitor, to draw over time.")
@flags.model_options
@flags.file_options
def report(data: str | None, output: str, monitor: str | None, as_json: bool, **arguments: Any) -> None:
    """Write one HTML page about a model.

    DATA are labelled rows that did not train the model. Without them, the page has the held-out figures
    that train stored.

    \b
      sqlbayes report --output report.html
      sqlbayes report churn_holdout --profile warehouse --name churn_model
      sqlbayes report --profile warehouse --name churn_registry --monitor churn_monitor
    """
    _check_standard_output(as_json, output=output)
    notes: list[str] = []
    with _model(arguments, notes) as model:
        model.report(output, data, monitor=monitor, options=flags.take_file_options(arguments))
    _finish(as_json, {"output": output}, notes, _wrote(output, output))


@commands.command()
@flags.positive_class_option("The class whose log odds the points are.", required=True)
@flags.scale_option
@click.option("--output", "-o", metavar="FILE", help="A .csv, .tsv, .parquet or .jsonl file to write.")
@flags.model_options
def points(
    positive_class: str, scale: scorecards.Scale | None, output: str | None, as_json: bool, **arguments: Any
) -> None:
    """List the points of a two-class model.

    Writes a row for each band of each feature, with its training rows, their rate and its points, by default
    as CSV on standard output.

    \b
      sqlbayes points --positive-class Yes
      sqlbayes points --positive-class Yes --scale score=600,odds=50,double=20 --output card.csv
    """
    if as_json and not output:
        raise UsageError("--json needs --output, since the points would share standard output.")
    _check_standard_output(as_json, output=output)
    with _model(arguments, []) as model:
        count = model.write_points_table(positive_class, output, scale=scale)
    written = _wrote(f"{count:,} rows of points to {output}", output)
    _finish(as_json, {"row_count": count, "output": output}, [], written)


@commands.command()
@click.argument("rules")
@flags.positive_class_option("The class whose log odds the rules' points are.", required=True)
@click.option("--into", required=True, metavar="TABLE", help="The name of the new model, beside the old one.")
@flags.model_options
def override(rules: str, positive_class: str, into: str, as_json: bool, **arguments: Any) -> None:
    """Set some points by hand, and store that as a model.

    RULES is a JSON file, or - for standard input, such as:

    \b
      [{"feature": "plan", "value": "legacy", "points": 0, "note": "no longer sold"},
       {"feature": "spend", "from": 500, "points": -0.4}]

    \b
      sqlbayes override rules.json --positive-class Yes --into signed
      sqlbayes predict prospects.csv --name signed
    """
    notes: list[str] = []
    given = scorecards.read_rules(paths.expanded("/dev/stdin" if rules == "-" else rules))
    with _model(arguments, notes) as model:
        name = model.override(positive_class, given, into=into).name
    _finish(as_json, {"name": name}, notes, f"Stored '{name}', which is '{model.name}' with these rules.")


@commands.command()
@click.option("--dialect", required=True, help="sqlite, duckdb, postgres, or another that sqlglot writes.")
@click.option("--table", default="new_rows", show_default=True, help="The table that the query scores.")
@flags.columns_option("--keep", "The columns of that table to return.  [default: the model's features]")
@click.option("--output", "-o", metavar="FILE", help="The file to write.  [default: standard output]")
@flags.positive_class_option("Add this class's positive_probability and log_odds.")
@flags.scale_option
@flags.model_options
def export(
    dialect: str, table: str, keep: list[str], output: str | None, as_json: bool, **arguments: Any
) -> None:
    """Print a model as one SELECT that needs no dbt.

    \b
      sqlbayes export --dialect sqlite --table prospects --keep customer_id > score.sql
    """
    _check_standard_output(as_json, output=output)
    if output:
        check_destination(paths.expanded(output))
    with _model(arguments, []) as model:
        query = model.export(dialect, table=table, keep=keep or None, **arguments)
    if output:
        with replacing(paths.expanded(output)) as partial:
            partial.write_bytes(f"{query}\n".encode())
        _finish(as_json, {"output": output}, [], _wrote(output, output))
    elif as_json:
        _finish(as_json, {"sql": query}, [], None)
    else:
        click.echo(query.encode())


@commands.command(cls=event_flags.EventsCommand)
@click.argument("file")
@flags.columns_option("--key", "Whose each event is, such as a customer's id.  [required]")
@click.option("--time", required=True, metavar="COLUMN", help="When each event happened.")
@click.option(
    "--horizon", required=True, metavar="DURATION", help="How far to look ahead: days, or such as '6 hours'."
)
@click.option("--output", "-o", required=True, metavar="FILE", help="A .csv, .tsv, .parquet or .jsonl file.")
@click.option("--to-score", metavar="FILE", help="Also write the rows of the last date to this file.")
@click.option("--label", metavar="COLUMN", help="The name of the label.  [default: happened]")
@event_flags.options("FILE", "More files of events, whose columns start with NAME. Repeatable.")
@flags.columns_option("--exclude", "Columns of events to leave out, each as COLUMN or NAME.COLUMN.")
@flags.dbt_option
@flags.json_option
@flags.file_options
def examples(file: str, output: str, to_score: str | None, as_json: bool, **arguments: Any) -> None:
    """Turn files of events into rows to train on.

    Writes a row for each key on each of a series of dates: whether it has an event within the horizon, and
    what was known about it before. FILE is read as train reads one.

    \b
      sqlbayes examples orders.csv --key customer_id --time ordered_at --horizon 30 --output rows.parquet
      sqlbayes examples orders.csv --key customer_id --time ordered_at --horizon 30 --every 7 --active 90 \\
          --events tickets=tickets.xlsx:opened_at --exclude status --output rows.csv --to-score today.csv
    """
    _check_standard_output(as_json, output=output, to_score=to_score)
    key, time, exclude = (arguments.pop(name) for name in ("key", "time", "exclude"))
    question = event_flags.take_question(arguments, event_flags.FILES, file, key, time, exclude)
    options, dbt = flags.take_file_options(arguments), runner.find_dbt(arguments["dbt"])
    notes: list[str] = []
    with display.progress() as progress, job.start("rows", Path(), None, dbt, notes.append, progress) as work:
        latest = paths.expanded(to_score) if to_score else None
        summary = event_examples.write(work, question, options, paths.expanded(output), latest)
    pin = shlex.join(event_flags.pinning(summary["values"]))
    next_steps = event_flags.next_commands(question, output, to_score)
    summary |= {"output": output, "to_score": to_score, "pin": pin, "next_steps": next_steps}
    if not as_json:
        display.show_examples(summary)
        if summary["values"] and question.top_values:
            display.say(f"To get the same columns from later data, pass: {pin}")
    _finish(as_json, summary, [*dict.fromkeys(notes), OVERWRITTEN], None)
    for step in [] if as_json else next_steps:
        display.say(f"Next: {step}")


@commands.command(cls=event_flags.EventsCommand)
@click.argument("table")
@click.option(
    "--label",
    metavar="COLUMN",
    help="The column to predict. With --events, the name that the label gets.  [default there: happened]",
)
@flags.column_options
@flags.boost_options
@event_flags.options("TABLE", "TABLE holds events, and so do any tables listed here. Repeatable.")
@click.option("--name", help="What the new models' names start with.  [default: the label's, or TABLE's]")
@click.option("--project-dir", default=".", metavar="DIR", help="The dbt project.  [default: this folder]")
@click.option("--profile", help="The dbt profile, if not the project's.")
@flags.target_options
@flags.json_option
def init(table: str, as_json: bool, **arguments: Any) -> None:
    """Write models and tests into your dbt project.

    TABLE is one of the project's models or seeds, already built, or any schema.table of its warehouse.
    No existing file is changed.

    With --events, TABLE is a log with no label. The models then ask whether each --key has an event within
    --horizon, and keep each date's scores. --exclude then takes columns of events, as COLUMN or NAME.COLUMN.

    \b
      sqlbayes init customers --label churned --name churn
      sqlbayes init orders --label returned --key customer_id --time ordered_at --horizon 30
      sqlbayes init orders --key customer_id --time ordered_at --horizon 30 --every 7 --active 90 \\
          --events tickets=support.tickets:opened_at --label orders_again
    """
    from .command import event_scaffold, scaffold
    from .command.dbt_project import Project

    fit_arguments = flags.take_fit_arguments(arguments)
    label, horizon = arguments["label"], arguments["horizon"]
    question = event_flags.take_question_of_init(arguments, table, fit_arguments)
    method = methods.named(arguments["method"], arguments["tune"]) or methods.DEFAULT
    limits = boosting.take(arguments, method)
    project = Project(paths.expanded(arguments["project_dir"]))
    name = scaffold.pipeline_name(arguments["name"], label or event_flags.TABLES.stem(table))
    profile = project.profile(arguments["profile"], arguments["target"], arguments["profiles_dir"])
    dbt = runner.find_dbt(arguments["dbt"])
    with (
        display.progress() as progress,
        job.start(name, Path(), profile, dbt, lambda _: None, progress) as work,
    ):
        if question:
            outcome = event_scaffold.for_events(work, project, question, method, limits)
        else:
            outcome = scaffold.for_table(
                work, project, table, fit_arguments, limits, label=label, horizon=horizon, method=method
            )
    if not as_json:
        display.show_scaffold(outcome)
    _finish(as_json, outcome, outcome["warnings"], None)


@commands.command()
@click.option("--profile", required=True, help="The dbt profile of the warehouse to check.")
@flags.target_options
@flags.json_option
def check(profile: str, target: str | None, profiles_dir: str | None, dbt: str | None, as_json: bool) -> None:
    """Check that sqlbayes works in your warehouse.

    Runs each step from examples to monitor on a few hundred made-up rows in the target's schema, compares the
    results with known answers, and drops its tables. The verdict can go into a bug report: the profile's
    secrets, hosts and names are left out of it.

    \b
      sqlbayes check --profile warehouse --target dev
    """
    from .command.check import checking, verdict

    place = runner.Profile(profile, target, paths.expanded(profiles_dir) if profiles_dir else None)
    found = verdict.Verdict(show=(lambda line: None) if as_json else click.echo)
    checking.check(place, runner.find_dbt(dbt), found)
    click.echo(json.dumps(found.as_json(), indent=2) if as_json else found.conclusion)
    sys.exit(0 if found.passed else 1)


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
