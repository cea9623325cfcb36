"""The groups of options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from ..operations import methods
from ..operations.arguments import ARGUMENTS, flags, named_numbers, split_names
from ..reading.options import DATE_ORDERS, FileOptions

Command = Callable[..., None]
Arguments = dict[str, Any]


def columns_option(flag: str, help: str) -> Callable[[Command], Command]:
    return click.option(
        flag, multiple=True, metavar="A,B", callback=lambda _, __, values: split_names(values), help=help
    )


def positive_class_option(help: str, *, required: bool = False) -> Callable[[Command], Command]:
    return click.option("--positive-class", metavar="CLASS", required=required, help=help)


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


def together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print the outcome as JSON on standard output."
)
dbt_option = click.option(
    "--dbt", metavar="FILE", help="Your own dbt executable. SQLBAYES_DBT also names it."
)
target_options = together(
    click.option("--target", help="The profile's target, if not its default."),
    click.option("--profiles-dir", metavar="DIR", help="Where profiles.yml is, if not where dbt looks."),
    dbt_option,
)
model_options = together(
    click.option(
        "--db", metavar="FILE", help="The DuckDB file that holds the model.  [default: sqlbayes.duckdb]"
    ),
    click.option("--name", default="model", show_default=True, help="The model's table."),
    click.option("--profile", help="Work in the warehouse of this dbt profile instead of --db."),
    target_options,
    json_option,
)
column_options = together(
    *map(_fit_option, ARGUMENTS),
    click.option(
        "--horizon",
        metavar="DURATION",
        help="How long after --time the label is known: days, or such as '6 hours'.  [default: 0]",
    ),
    click.option(
        "--method",
        type=click.Choice(methods.METHODS),
        help="Naive Bayes as counted, or with tuned weights, or a boosted additive model.  [default: boost]",
    ),
    click.option("--tune/--no-tune", default=None, help="The same as --method tune and --method plain."),
)
boost_options = together(
    click.option("--pairs", type=int, metavar="N", help="The most pairs of features, or 0.  [default: 30]"),
    click.option("--max-features", type=int, metavar="N", help="Keep at most this many features."),
    click.option("--max-bands", type=int, metavar="N", help="The most levels of points in each feature."),
    positive_class_option("The class that --increasing and --decreasing are about."),
    columns_option("--increasing", "As these numbers rise, that class's probability never falls."),
    columns_option("--decreasing", "As these numbers rise, that class's probability never rises."),
)
scale_option = click.option(
    "--scale",
    multiple=True,
    metavar="score=S,odds=O,double=D",
    callback=lambda _, __, values: named_numbers(values) if values else None,
    help="Credit-style points: S means odds of O to 1 against --positive-class, and D more double them.",
)
file_options = together(
    click.option(
        "--no-header", is_flag=True, help="The file has no header. Columns are column1, column2, ..."
    ),
    columns_option("--names", "The file has no header, and these are its columns."),
    click.option("--delimiter", metavar="CHARACTER", help="What separates cells: a character, or 'tab'."),
    click.option("--quotes/--no-quotes", default=None, help='Whether " encloses cells or is ordinary text.'),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--date-order", type=click.Choice(DATE_ORDERS), help="Of dates such as 01/02/24."),
    click.option("--encoding", metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252."),
    click.option("--sheet", metavar="NAME", help="The sheet of a spreadsheet."),
    click.option(
        "--missing", multiple=True, metavar="TEXT", help="Another cell that means no value. Repeatable."
    ),
    click.option("--keep-na", is_flag=True, help="NA, ?, NULL and the like are values, not missing ones."),
    click.option("--pad-rows", is_flag=True, help="Read the cells that a short row lacks as missing."),
    click.option("--keep-rows", is_flag=True, help="Rows that look like units, totals or notes are data."),
)


def take_file_options(arguments: Arguments) -> FileOptions:
    """Take the options of `file_options` out of a command's arguments."""
    delimiter = arguments.pop("delimiter")
    same = [each.name for each in fields(FileOptions) if each.name not in ("header", "delimiter")]
    return FileOptions(
        header=not arguments.pop("no_header"),
        delimiter="\t" if delimiter in ("tab", "\\t") else delimiter,
        **{name: arguments.pop(name) for name in same},
    )


def take_fit_arguments(arguments: Arguments) -> Arguments:
    """Take the arguments of the macro `fit` out of a command's."""
    return {name: arguments.pop(f"fit_{name}") for name in ARGUMENTS}
