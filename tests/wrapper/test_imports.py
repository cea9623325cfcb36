"""The wrapper's imports go one way, and the paths that users and their pickles name stay where they are."""

import ast
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "python" / "sqlbayes"

# Each may import only those before it.
LAYERS = [
    "errors",
    "common",
    "reading",
    "findings",
    "running",
    "operations",
    "report",
    "classifier",
    "estimator",
    "command",
    "cli",
    "__init__",
    "__main__",
]


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def layers_imported(path):
    package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    return {name.split(".")[1] for name in names if name.startswith("sqlbayes.")}


def test_every_module_is_in_a_layer():
    assert {layer_of(path) for path in PACKAGE.rglob("*.py")} == set(LAYERS)


def test_no_import_goes_upwards():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {imported}"
        for path in PACKAGE.rglob("*.py")
        for imported in layers_imported(path)
        if LAYERS.index(imported) > LAYERS.index(layer_of(path))
    ]
    assert upward == []


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("sqlbayes.classifier", "NaiveBayes"),
        ("sqlbayes.cli", "main"),
        ("sqlbayes.errors", "SqlbayesError"),
        ("sqlbayes.errors", "UsageError"),
        ("sqlbayes.estimator", "NaiveBayesClassifier"),
    ],
)
def test_a_public_path_stays(module, name):
    assert getattr(import_module(module), name).__module__ == module
