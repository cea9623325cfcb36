"""Files as people save them give the same table as a clean one, or a message that names the fix."""

from __future__ import annotations

import gzip
import json
import re
import zipfile
from datetime import date, datetime
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
import pytest
from sqlbayes import FileOptions, SqlbayesError, UsageError
from sqlbayes.reading import text as decoding
from support import data

from .files import read

CLEAN = "id,city,spend,label\n007,Zürich,1234.5,Yes\n012,Köln,,No\n113,,-0.25,No\n"
ROWS = [("007", "Zürich", 1234.5, "Yes"), ("012", "Köln", None, "No"), ("113", None, -0.25, "No")]
HEADER = ["id", "city", "spend", "label"]
LINES = CLEAN.splitlines()


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1234.5", '"1.234,5"').replace("-0.25", '"-0,25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "title": "Customers, March\n\n" + CLEAN,
    "title padded with cells": "Customers,,,\n,,,\n" + CLEAN,
    "excel's delimiter line": "sep=;\n" + CLEAN.replace(",", ";"),
    "excel's line for a rare delimiter": "sep=^\r\n" + CLEAN.replace(",", "^"),
    "excel's line for spaces": "sep= \n" + CLEAN.replace(",,", ',"",').replace(",", " "),
    "a delimiter line that the rows ignore": "sep=^\n" + CLEAN,
    "empty rows": CLEAN.replace("Yes\n", "Yes\n\n,,,\n   \n") + "\n\n",
    "padded cells": CLEAN.replace(",", " , "),
    "padded quoted cells": CLEAN.replace("Zürich", ' "Zürich" '),
    "no-break spaces": CLEAN.replace("Köln", "\u00a0Köln\u00a0"),
    "NA and ?": CLEAN.replace("Köln,,", "Köln,NA,").replace("113,,", "113,?,"),
    "a blank or a dash among numbers": CLEAN.replace("Köln,,", "Köln, - ,"),
    "a spreadsheet's error": CLEAN.replace("Köln,,", "Köln,#DIV/0!,"),
    "full-width digits": CLEAN.replace("1234.5", "１２３４．５"),
    "currency and thousands": CLEAN.replace("1234.5", '"$1,234.50"').replace("-0.25", "($0.25)"),
    "header in capitals": CLEAN.replace("label", "LABEL"),
    "repeated header": "\n".join([*LINES[:2], LINES[0], *LINES[2:]]),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "dos end mark": CLEAN + "\x1a",
    "a title that is the label's name": "Label\n" + CLEAN,
    "units": CLEAN.replace("label\n", "label\n,,EUR,\n"),
    "units in brackets": CLEAN.replace("label\n", "label\n-,(name),(EUR),(yes/no)\n"),
    "totals": CLEAN + "Total,,1234.25,\n",
    "totals and an average": CLEAN + ",Grand total:,1234.25,\n,Average,617,\n",
    "footnotes": CLEAN + "\nSource: Office for Statistics, 2024\n1) Provisional; see a, b, c, d, e\n",
    "footnotes straight after": CLEAN + "* provisional\nAll amounts in euros\n",
    "footnotes padded with cells": CLEAN + "Total,,1234.25,\n,,,\nLast updated 3 March,,,\n(1),Estimate,,\n",
    "footnotes under semicolons": "A, B\n" + CLEAN.replace(",", ";") + "_____\n© Office, 2024, 2025\n",
    "a code fence": f"```csv\n{CLEAN}```\n",
    "decomposed accents": CLEAN.replace("ü", "u\u0308"),
}


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_a_saved_file_reads_like_the_clean_one(variant: str) -> None:
    assert read(SAME_AS_CLEAN[variant]) == ROWS


def test_a_line_has_the_same_cells_in_a_file_of_any_size() -> None:
    line, columns = '1,  "dark red",a\n', {"colour": "category"}
    padding = f"2,{'x' * 50_000},b\n" * (decoding.SAMPLE_BYTES // 50_000 + 1)
    large = read(f"n,colour,label\n{line}{padding}{line}3,Köln,b\n", columns)
    assert read(f"n,colour,label\n{line}", columns) == large[:1] == large[-2:-1] == [("dark red",)]
    assert large[-1] == ("Köln",)


def test_other_formats_read_like_the_clean_file(tmp_path: Path) -> None:
    frame = pd.DataFrame(ROWS, columns=HEADER)
    frame.to_parquet(tmp_path / "a[1].parquet")
    lines = (json.dumps(dict(zip(HEADER, row, strict=True))) + "\r\n" for row in ROWS)
    (tmp_path / "a.jsonl").write_text("".join(lines), encoding="utf-8-sig")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    for row in [["Customers"], [], HEADER, *ROWS]:
        sheet.append([None, *row])
    book.save(tmp_path / "a.xlsx")
    for source in [frame, *tmp_path.iterdir()]:
        assert read(source) == ROWS, source


def test_a_count_of_rows_is_a_note_under_titles_that_look_like_notes() -> None:
    rows = [("Alien: The Return", "a"), ("Up", "b")]
    assert read("title,label\nAlien: The Return,a\nUp,b\n\n(2 rows affected)\n") == rows


@pytest.mark.parametrize("broken", [1, 2, 3])
def test_broken_json_is_refused_by_the_number_of_its_record(tmp_path: Path, broken: int) -> None:
    lines = ['{"label": x}' if number == broken else '{"label": "a"}' for number in (1, 2, 3)]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    with pytest.raises(SqlbayesError, match=f"^record {broken} of a.jsonl cannot be read as JSON"):
        read(tmp_path / "a.jsonl")


def test_json_keys_that_differ_only_in_case_lose_no_value_silently(tmp_path: Path) -> None:
    path, summary, notes = tmp_path / "a.jsonl", {}, []
    path.write_text('{"size": 1, "Size_1": 2, "label": "a"}')
    assert read(path, summary=summary) == [(1, 2, "a")]
    path.write_text('{"size": 1, "Size_1": null, "label": "a"}')
    assert read(path, {"size": "number"}, notes=notes, summary=summary) == [(1,)]
    path.write_text('[{"size": 1, "label": "a"}, {"Size": 2, "Size_1": 4, "label": "b"}]')
    with pytest.raises(SqlbayesError, match="has both the keys 'size' and 'Size'"):
        read(path)
    path.write_text('{"size": 1, "label": "a"}\n{"Size": 2, "label": "b"}')
    for trained, columns in [(None, None), (summary, {"size": "number"})]:
        with pytest.raises(SqlbayesError, match="has both the keys 'size' and 'Size'"):
            read(path, columns, summary=trained)
    assert read(path, {"label": "text"}, notes=notes, summary=summary) == [("a",), ("b",)]
    assert notes == ["a.jsonl has both the keys 'size' and 'Size'. Only the first was read."]


@pytest.mark.parametrize("objects", [[{"size": 1, "Size": 2}], [{"size": 1}, {"Size": 2}]])
def test_keys_of_an_inner_object_that_differ_only_in_case_are_named(tmp_path, objects):
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"label": "a", "box": box}) for box in objects))
    with pytest.raises(SqlbayesError, match="has the key 'Size', and also has it in another case"):
        read(tmp_path / "a.jsonl")


def test_plain_text_with_a_control_character_draws_no_note_on_its_encoding():
    notes = []
    assert len(read("size,label\r\n" + "1,a\r\n2,b\r\n" * 200 + "\x1a", notes=notes)) == 400
    assert notes == []


def test_a_gzipped_file_under_another_name_is_named_as_such():
    with pytest.raises(SqlbayesError, match=r"file\.csv is gzipped"):
        read(gzip.compress(CLEAN.encode()))


@pytest.mark.parametrize("is_empty_text", [False, True])
def test_formulas_without_a_result_are_reported(tmp_path, is_empty_text):
    book, notes = openpyxl.Workbook(), []
    for row in [["size", "label"], ['=""', "a"], [2, "b"]]:
        book.active.append(row)
    book.save(tmp_path / "bare.xlsx")
    with zipfile.ZipFile(tmp_path / "bare.xlsx") as bare, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as saved:
        for name in bare.namelist():
            xml = bare.read(name).decode()
            saved.writestr(name, xml.replace('<c r="A2"', '<c r="A2" t="str"') if is_empty_text else xml)
    assert read(tmp_path / "a.xlsx", notes=notes) == [(None, "a"), (2, "b")]
    assert ["they are read as missing" in note for note in notes] == ([] if is_empty_text else [True])


@pytest.mark.parametrize(("results", "is_reported"), [((0, 0), True), ((0, 2), False)])
def test_formulas_whose_results_are_placeholders_are_reported(tmp_path, results, is_reported):
    book, notes = openpyxl.Workbook(), []
    for row in [["size", "label"], ["=1-1", "a"], ["=1+1", "b"]]:
        book.active.append(row)
    book.save(tmp_path / "empty.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "empty.xlsx") as empty,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as filled,
    ):
        stored = iter(results)
        for name in empty.namelist():
            xml = re.sub(r"<v ?/>|<v></v>", lambda _: f"<v>{next(stored)}</v>", empty.read(name).decode())
            filled.writestr(name, xml)
    assert read(tmp_path / "a.xlsx", notes=notes) == list(zip(results, "ab", strict=True))
    assert ["never calculated" in note for note in notes] == [True] * is_reported


def test_utf8_that_goes_on_in_another_encoding_is_refused_as_a_mix() -> None:
    start = "label,city\n" + "a,Zürich\n" * (decoding.SAMPLE_BYTES // 9)
    with pytest.raises(SqlbayesError, match="starts as UTF-8 and goes on in another encoding"):
        read(start.encode() + "b,Köln\n".encode("cp1252"))


def test_text_with_a_decimal_comma_among_a_sheets_numbers_asks_for_the_mark(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    for row in [["size", "label"], [1.5, "a"], [2.25, "b"], ["0,5", "a"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(SqlbayesError, match="pass --decimal , if"):
        read(tmp_path / "a.xlsx", {"size": "number"})
    assert read(tmp_path / "a.xlsx", {"size": "number"}, decimal=",") == [(1.5,), (2.25,), (0.5,)]


def test_two_fitting_sheets_need_a_choice(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    for title, label in [("March", "Yes"), ("April", "No")]:
        sheet = book.create_sheet(title)
        sheet.append(["n", "label"])
        sheet.append([3, label])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(UsageError, match="'March', 'April'.*--sheet"):
        read(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", sheet="April") == [(3, "No")]


def test_skipped_rows_are_reported() -> None:
    notes: list[str] = []
    read("Title\n" + CLEAN + ",,,\n" + LINES[0], notes=notes)
    assert [note.split(" of ")[0] for note in notes] == [
        "The header",
        "Skipped 1 empty row",
        "Skipped 1 repeated header",
    ]


def test_columns_are_found_in_any_order_and_spelling() -> None:
    wanted = {"Total Spend": "number", "city": "category"}
    assert read("CITY,extra,total_spend\nOslo,x,3\n", wanted) == [(3, "Oslo")]


def test_a_file_without_a_header() -> None:
    body = "\n".join(LINES[1:])
    assert read(body, label="column4", header=False) == read(body, names=HEADER) == ROWS
    with pytest.raises(UsageError, match="--no-header"):
        read(body)


def test_a_single_column_keeps_its_commas() -> None:
    texts = 'message\nwell, yes; no\n"quoted, too"\nplain\n'
    assert read(texts, {"message": "text"}) == [("well, yes; no",), ("quoted, too",), ("plain",)]


def test_quotes_in_a_tab_separated_file_swallow_no_row() -> None:
    rows = read('label\ttext\na\t"opens here\nb\tplain\nc\tcloses here"\n', {"text": "text"})
    assert rows == [('"opens here',), ("plain",), ('closes here"',)]
    assert read('label\ttext\na\t"two\nlines"\n', {"text": "text"}) == [("two\nlines",)]


def test_padding_is_not_taken_from_inside_quotes() -> None:
    texts = 'label,text\na,"say ""no"" , twice"\nb,12" ,\n'
    assert read(texts, {"text": "text"})[0] == ('say "no" , twice',)


def test_categories_have_one_spelling_and_codes_stay_codes() -> None:
    cells = ["TRUE", "True", "1.0", "1", "007", "1.10", "None"]
    assert read("\n".join(["kind", *cells]), {"kind": "category"}) == [
        (cell,) for cell in ["true", "true", "1", "1", "007", "1.10", "None"]
    ]


def test_line_breaks_and_nul_inside_cells() -> None:
    assert read('label,x\r\n"a\nb","c\r\nd"\r\ne,f\0g\r\n') == [("a\nb", "c\r\nd"), ("e", "f\0g")]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("cell", ["a\n\nb", "a\r\n12,b\r\n\r\n3,", "a\rb", 'a,  "b"'])
def test_a_quoted_cell_is_kept_whatever_ends_the_lines(end: str, cell: str) -> None:
    quoted = cell.replace('"', '""')
    text = f'label,x{end}a,   "{quoted}"{end}b,   ""{end}'
    assert read(text, {"label": "text", "x": "text"}) == [("a", cell), ("b", None)]


@pytest.mark.parametrize("rows", [3, 300, 150_000])
@pytest.mark.parametrize(
    ("fault", "message"),
    [('b,"open', "a quote"), ('b,"x"y', "a quote"), ("b", "1 cell"), ("b,1,,,,,,,,2", "10 cells")],
)
def test_a_faulty_line_is_named_in_a_file_of_any_size(rows: int, fault: str, message: str) -> None:
    text = 'label,x\na,"two\nlines"\n\n' + "a,some words here\n" * rows + f"{fault}\na,1\n"
    with pytest.raises(SqlbayesError, match=f"line {rows + 5:,} of file.csv has {message}"):
        read(text)


def test_a_late_row_may_end_in_empty_cells() -> None:
    assert read("label,x\n" + "a,1\n" * 300 + "b,2" + "," * 40 + "\na,3\n")[-2:] == [("b", 2), ("a", 3)]


def test_aligned_columns_are_divided_by_runs_of_spaces() -> None:
    assert read('x    label\n  1  "a  b"\n22   c\n', delimiter=" ") == [(1, "a  b"), (22, "c")]


def test_rows_are_numbered_without_those_that_were_skipped() -> None:
    with pytest.raises(SqlbayesError, match="row 31 .*'lots'"):
        read(NUMBERS.replace("\n5,a", "\n,\nx,label\n5,a") + "lots,b\n")


def test_a_scale_with_one_word_is_categories_and_says_so() -> None:
    notes: list[str] = []
    assert read("x,label\n0,a\n1,a\n1,a\n2,a\n3+,b\n", notes=notes)[-2:] == [("2", "a"), ("3+", "b")]
    assert notes == ["'x' was not read as numbers, since row 5 has '3+'."]


def test_na_can_be_a_value() -> None:
    assert read("region,label\nNA,a\nEU,b\n", keep_na=True) == [("NA", "a"), ("EU", "b")]


NUMBERS = "x,label\n" + "".join(f"{number},a\n" for number in range(30))


@pytest.mark.parametrize(
    ("text", "message", "flag", "last_row"),
    [
        ('x,label\n"1,234",a\n', "'1,234' in 'x'.*--decimal", {"decimal": ","}, (1.234, "a")),
        ("x;label\n1.234;a\n", "'1.234' in 'x'.*--decimal", {"decimal": ","}, (1234, "a")),
        (
            NUMBERS + "lots,b\n",
            "row 31 .*'lots' in 'x'.*--missing lots",
            {"missing": ["lots"]},
            (None, "b"),
        ),
        (
            "label,x\na,1\nb,2\nc\n",
            "line 4 .*1 cell instead of 2.*--pad-rows",
            {"pad_rows": True},
            ("c", None),
        ),
        ('label,x\na,p\nb,"q\nc,r\n', "line 3 .*quote.*--no-quotes", {"quotes": False}, ("c", "r")),
        (b"label,x\na,\x81\n", "--encoding", {"encoding": "cp850"}, ("a", "ü")),
    ],
    ids=["comma", "point", "word among numbers", "short row", "open quote", "encoding"],
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(
    text: str | bytes, message: str, flag: dict[str, Any], last_row: tuple[Any, ...]
) -> None:
    with pytest.raises(SqlbayesError, match=message):
        read(text)
    assert read(text, **flag)[-1] == last_row


def test_one_column_proves_the_decimal_mark_of_another() -> None:
    assert read("x;y;label\n1.234;0,5;a\n") == [(1234, 0.5, "a")]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("a, cm;b, kg;label\n1,5;2,5;a\n", (1.5, 2.5, "a")),
        ("label;x\n" + "a;well, yes, no\n" * 9, ("a", "well, yes, no")),
        ("x,y,label\n" + "a|b|c,d|e|f,a\n" * 90, ("a|b|c", "d|e|f", "a")),
        ("x|y,label\n'a|b,a\nc\\,b\n", ("'a|b", "a")),
    ],
)
def test_punctuation_in_cells_is_no_delimiter(text: str, row: tuple[Any, ...]) -> None:
    assert read(text)[0] == row


@pytest.mark.parametrize(
    ("word", "encoding", "is_read"),
    [("とても良い商品でした", "shift_jis", True), ("£5 café", "cp1252", True), ("Москва", "cp1251", False)],
)
def test_an_encoding_that_is_not_unicode_is_reported(word: str, encoding: str, is_read: bool) -> None:
    notes: list[str] = []
    saved = f"x,label\n{word},a\n".encode(encoding)
    assert (read(saved, notes=notes) == [(word, "a")]) == is_read
    assert read(saved, notes=notes, encoding=encoding) == [(word, "a")]
    assert len(notes) == 1 and "--encoding" in notes[0]


def test_python_is_told_of_arguments_and_not_of_flags() -> None:
    with pytest.raises(SqlbayesError, match=r"Pass FileOptions\(decimal='.'\) or FileOptions\(decimal=','\)"):
        read('x,label\n"1,234",a\n', on_command_line=False)
    with pytest.raises(UsageError, match=r"^FileOptions\(date_order=...\) takes 'dmy' or"):
        FileOptions(date_order="dd/mm")


def workbook(path: Path, rows: list[Any], merged: str = "", **cells: Any) -> Path:
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    if merged:
        book.active.merge_cells(merged)
    book.save(path / "a.xlsx")
    return path / "a.xlsx"


@pytest.mark.parametrize("place", ["Z1048576", "XFD1048576", "XFD2", "A1048576"])
def test_a_stray_cell_far_from_the_table_is_named(tmp_path: Path, place: str) -> None:
    with pytest.raises(SqlbayesError, match=f"reaches to .*{place}"):
        read(workbook(tmp_path, [HEADER, *ROWS], **{place: "x"}))


def test_a_sheets_margins_are_skipped(tmp_path: Path) -> None:
    rows = [HEADER, [None, None, "EUR"], *ROWS, ["Total", None, 1234.25], [], ["Source: ours"]]
    assert read(workbook(tmp_path, rows, H900="x")) == ROWS


def test_a_merged_cell_counts_in_each_row(tmp_path: Path) -> None:
    rows = [["x", "label"], [1, "a"], [2, None], [3, "b"]]
    assert read(workbook(tmp_path, rows, "B2:B3")) == [(1, "a"), (2, "a"), (3, "b")]


def test_a_sheets_own_numbers_need_no_decimal_mark(tmp_path: Path) -> None:
    path = workbook(tmp_path, [["x", "y", "label"], [1.234, "0,5", "a"]])
    assert read(path) == read(path, decimal=",") == [(1.234, 0.5, "a")]


FUEL = "brand,litres,price,label\n" + "".join(
    f"B{n % 3},{n + 10},{n % 4 + 1},{'ab'[n % 2]}\n" for n in range(30)
)


@pytest.mark.parametrize(
    ("last", "note"),
    [
        ("Total,735,73,a", "Skipped line 32 of file.csv as totals: 'Total, 735, 73, a'"),
        ("Total,1234,,", "as totals"),
        ("Razem,735,73,", "as totals"),
        (",735,73,", "as totals"),
        ("Source: a, b", "Skipped line 32 of file.csv as notes"),
        ("Source: a, b, c, d", "Skipped line 32 of file.csv as notes"),
        ("Total sales,1234,,", "as totals"),
        ("Total,12,2,a", "Line 32 of file.csv may hold totals, but was read as data"),
        ("B9,735,,", "Skipped line 32"),
        ("B9,700,2,", ""),
        ("B9,,,", ""),
        ("Esso Extra,12,,", ""),
    ],
)
def test_a_last_row_is_skipped_only_if_it_is_no_data(last: str, note: str) -> None:
    notes: list[str] = []
    assert len(read(FUEL + last, notes=notes)) == (30 if "kipped" in note or "as totals" in note else 31)
    assert note in notes[0] if note else not notes


def test_margins_of_a_long_file_are_found_and_can_be_kept() -> None:
    header, *lines = FUEL.splitlines(keepends=True)
    text = "".join([header, "name,l,EUR,class\n", *lines * 20, ",14700,1460,\n"])
    assert len(read(text)) == 600
    assert len(read(text, {"brand": "category"}, keep_rows=True)) == 602


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (
            ["58.16 bhp", "74 bhp", "null bhp", "bhp", "103.5bhp"] + ["9 bhp"] * 5,
            [58.16, 74, None, None, 103.5] + [9] * 5,
        ),
        (["1200 CC", "998 cc", "1 498 CC"], [1200, 998, 1498]),
        (["1 year", "2 years", "10 years"], [1, 2, 10]),
        (["-3,5 °C", "0 °C", "21 °C"], [-3.5, 0, 21]),
        (["45 m2", "60 m2", "72.5 m2"], [45, 60, 72.5]),
        (["Rs. 500", "Rs. 20", "Rs.75"], [500, 20, 75]),
        (["5 km/h", "6 km/h", "7 km/h", "8 km/h", "0"], [5, 6, 7, 8, 0]),
        (["1st", "2nd", "3rd"], None),
        (["1 kg", "2 kg", "3 kg", "4 kg", "500 g"], None),
        (["1k", "2k", "3k", "4k", "500"], None),
        (["36 months", "60 months"], None),
        (["A1", "A2", "A3"], None),
        (["1.2.10", "1.3.11", "2.1.12"], None),
        (["20-45-67", "30-91-12", "40-47-84"], None),
    ],
)
def test_one_unit_throughout_makes_numbers(cells: list[str], values: list[Any] | None) -> None:
    assert [row[0] for row in read("x;label\n" + "".join(f"{cell};a\n" for cell in cells))] == (
        values or cells
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("label,x\na,1\nb,2\nc,3,4\n", "line 4 .*3 cells instead of 2"),
        ("label,x,Label\na,1,b\n", "two columns named 'Label'"),
        ("lable,x\na,1\n", "Did you mean 'lable'"),
        ("label," + ",".join(f"x{number}" for number in range(1200)), "1,201 columns.*limit is 1,200"),
        ("label,x\na," + "x" * 100_001, "line 2 .*100,000 characters"),
        ("label,x\na," + "x" * 200_000, "line 2 .*100,000 characters"),
        (b"PK\x03\x04 and then nothing", "not a spreadsheet"),
    ],
    ids=[
        "empty",
        "long row",
        "label twice",
        "mistyped",
        "wide",
        "long cell",
        "very long cell",
        "broken xlsx",
    ],
)
def test_a_bad_file_is_refused(text: str | bytes, message: str) -> None:
    with pytest.raises(SqlbayesError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("file", "label", "count", "numeric"),
    [
        ("adult.data", "column15", 32_561, 6),
        ("spambase.data", "column58", 4_601, 57),
        ("Telco-Customer-Churn.csv", "Churn", 7_043, 4),
        ("SMSSpamCollection", "column1", 5_574, 0),
        ("banking77_train.csv", "category", 10_003, 0),
    ],
)
def test_public_files_lose_no_row(file: str, label: str, count: int, numeric: int) -> None:
    rows = read(data.path(file), label=label, header=not label.startswith("column"))
    assert len(rows) == count
    assert sum(isinstance(cell, float) for cell in rows[0]) == numeric


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("2024/1/31", date(2024, 1, 31)),
        ("2024-01-31 00:00:00", date(2024, 1, 31)),
        ("2024-01-31T09:30:00.000", datetime(2024, 1, 31, 9, 30)),
        ("2024-01-31 09:30+05:30", datetime(2024, 1, 31, 4)),
        ("Wed, 31 January 2024", date(2024, 1, 31)),
        ("31-Jan-24", date(2024, 1, 31)),
        ("Jan 31st, 2024 12:05 am", datetime(2024, 1, 31, 0, 5)),
        ("1/31/2024 9:30:15 PM", datetime(2024, 1, 31, 21, 30, 15)),
        ("2024-01-31 09:30:00-03:30", datetime(2024, 1, 31, 13)),
        ("2024-01-31 09:30:00 UTC", datetime(2024, 1, 31, 9, 30)),
        ("2024年1月31日", date(2024, 1, 31)),
        ("['a']", ["a"]),
        ("[]", []),
    ],
)
def test_dates_and_lists_get_their_types(cell: str, value: Any) -> None:
    assert read(f"x;label\n{cell};a\nNA;b\n") == [(value, "a"), (None, "b")]


DAYS = [date(2024, 1, 31), date(2024, 2, 1), date(2024, 3, 14)]


def dated(cells: list[Any], name: str = "x") -> str:
    return f"{name};label\n" + "".join(f"{cell};a\n" for cell in cells)


@pytest.mark.parametrize("form", ["%d-%m-%y", "%d.%m.%y", "%Y%m%d", "%d/%m/%Y", "%m/%d/%y", "%d%b%Y"])
def test_a_column_shows_its_order(form: str) -> None:
    assert read(dated([day.strftime(form) for day in DAYS])) == [(day, "a") for day in DAYS]


@pytest.mark.parametrize("cells", [[45322, 45323, 45365], [1706659200000, 1706745600000, 1710374400000]])
def test_numbers_are_dates_if_the_name_or_the_user_says_so(cells: list[int]) -> None:
    expected = [(day, "a") for day in DAYS]
    frame = pd.DataFrame({"OrderDate": cells, "label": "a"})
    assert read(dated(cells, "order date")) == read(frame) == expected
    assert read(dated(cells), {"x": "date", "label": "text"}) == expected


def test_other_numbers_stay_numbers() -> None:
    notes: list[str] = []
    assert read(dated([20240131, 20240132]), notes=notes)[0][0] == 20240131
    assert read(dated([45322, 45323], "candidate"), notes=notes)[0][0] == 45322
    assert notes == ["'candidate' is read as numbers. If they are dates, pass --dates candidate."]


@pytest.mark.parametrize(
    ("cells", "order"), [(["2024-01-31", "01/02/2024"], "dmy"), (["24-01-31", "24-02-01"], "ymd")]
)
def test_a_date_that_could_be_two_needs_an_order(cells: list[str], order: str) -> None:
    notes: list[str] = []
    with pytest.raises(
        SqlbayesError, match=f"row . .* in 'x', which can be read as two.*--date-order {order}"
    ):
        read(dated(cells), {"x": "date"})
    read(dated(cells), notes=notes)
    assert notes[0].startswith("'x' is left out") and "--date-order" in notes[0]
    assert [row[0] for row in read(dated(cells), date_order=order)] == DAYS[:2]


def test_a_date_that_does_not_exist_is_named() -> None:
    with pytest.raises(SqlbayesError, match="row 2 .* has '31/02/2024' in 'x', a column of dates"):
        read(dated(["31/01/2024", "31/02/2024"]), {"x": "date"})
