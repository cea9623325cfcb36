"""Write macros/sql/dialects/unicode.sql, which spells out \\p{L} and its kin for engines that lack them.

Run `python scripts/unicode_classes.py`. The Unicode version is that of the Python which runs it.
"""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

TARGET = Path(__file__).resolve().parents[1] / "macros" / "sql" / "dialects" / "unicode.sql"
RANGES_PER_LINE = 30

TEMPLATE = """\
{{#
    `_word_pattern` for engines without \\p{{L}}, from Unicode {version}.
    Written by scripts/unicode_classes.py: do not edit.
#}}
{{% macro _spelled_out_word_pattern() %}}
    {{% set letters = [
{letters}
    ] | join %}}
    {{% set word_characters = [
{word_characters}
    ] | join %}}
    {{% set marks = [
{marks}
    ] | join %}}
    {{% do return(sqlbayes._word_pattern(letter=letters, word=word_characters, mark=marks)) %}}
{{% endmacro %}}
"""


def is_letter(character: str) -> bool:
    return unicodedata.category(character).startswith("L")


def is_word_character(character: str) -> bool:
    return unicodedata.category(character)[0] in "LN" or character == "_"


def is_mark(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"


def ranges(belongs: Callable[[str], bool]) -> Iterator[str]:
    """A range runs across unassigned code points, which halves the number of ranges."""
    characters = map(chr, range(sys.maxunicode + 1))
    assigned = (character for character in characters if unicodedata.category(character) != "Cn")
    for inside, run in groupby(assigned, belongs):
        if inside:
            first, *others = run
            yield f"{first}-{others[-1]}" if others else first


def bracket_expression(belongs: Callable[[str], bool]) -> str:
    """Lines of Jinja strings. Characters stand for themselves, since the engines share no escape."""
    pieces = ["[", *ranges(belongs), "]"]
    lines = (pieces[start : start + RANGES_PER_LINE] for start in range(0, len(pieces), RANGES_PER_LINE))
    return "\n".join(f"        '{''.join(line)}'," for line in lines)


def main() -> None:
    macro = TEMPLATE.format(
        version=unicodedata.unidata_version,
        letters=bracket_expression(is_letter),
        word_characters=bracket_expression(is_word_character),
        marks=bracket_expression(is_mark),
    )
    TARGET.write_text(macro, encoding="utf-8")


if __name__ == "__main__":
    main()
