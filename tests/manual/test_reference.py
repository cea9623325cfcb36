"""The reference, the YAML docs and the macros name the same arguments, and links lead somewhere."""

from __future__ import annotations

import re
import runpy

import pytest
import yaml
from support.project import ROOT

from .pages import FENCE, PAGES

DEFINITION = re.compile(r"{%-? (macro|test) ([a-z][a-z_]*)\((.*?)\) -?%}", re.DOTALL)
PUBLIC = {
    name if block == "macro" else f"test_{name}": " ".join(arguments.split())
    for file in (ROOT / "macros").rglob("*.sql")
    for block, name, arguments in DEFINITION.findall(file.read_text(encoding="utf-8"))
    if "__" not in name
}


def test_the_yaml_documents_every_public_macro_and_argument():
    macros = yaml.safe_load((ROOT / "macros" / "schema.yml").read_text(encoding="utf-8"))["macros"]
    documented = {macro["name"]: [argument["name"] for argument in macro["arguments"]] for macro in macros}
    assert documented == {name: re.findall(r"(?:^|, )([a-z]\w*)", text) for name, text in PUBLIC.items()}


def test_every_other_macro_is_hidden_from_dbt_docs():
    listing = runpy.run_path(str(ROOT / "scripts" / "private_macros.py"))["listing"]
    written = (ROOT / "macros" / "private.yml").read_text(encoding="utf-8")
    assert written == listing(), "Run scripts/private_macros.py."


@pytest.mark.parametrize("name", [name for name in PUBLIC if not name.startswith("test_")])
def test_the_reference_has_the_signature(name):
    reference = " ".join((ROOT / "docs" / "macros.md").read_text(encoding="utf-8").split())
    assert f"{name}({PUBLIC[name]})" in reference


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
