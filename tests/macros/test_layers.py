"""Macros call downwards only. docs/architecture.md says what each layer holds."""

import re

from support.project import ROOT

LAYERS = [
    "sql",
    "events",
    "cells",
    "kinds",
    "format",
    "counting",
    "scorecard",
    "scoring",
    "judging",
    "learners",
    "serving",
]
MACROS = ROOT / "macros"
CODE = {
    file.relative_to(MACROS): re.sub(r"{#.*?#}", "", file.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file in MACROS.rglob("*.sql")
}
HOMES = {name: file for file, code in CODE.items() for name in re.findall(r"{%-? macro (\w+)", code)}
# A private macro counts even where it is only passed on. A public one's name also stands in messages.
USE = re.compile(r"sqlbayes\.(_\w+|\w+(?=\())")


def test_every_folder_is_a_layer():
    assert {file.parts[0] for file in CODE} == set(LAYERS)


def test_no_macro_calls_upwards():
    upward = {
        f"{file} calls {name} in {HOMES[name]}"
        for file, code in CODE.items()
        for name in USE.findall(code)
        if name in HOMES and LAYERS.index(HOMES[name].parts[0]) > LAYERS.index(file.parts[0])
    }
    assert upward == set()


def test_every_macro_that_is_called_exists():
    assert {name for code in CODE.values() for name in USE.findall(code)} - set(HOMES) == set()
