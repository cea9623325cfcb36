"""Files as people save them give the same table as a clean one, or a message that names the fix."""

from __future__ import annotations

import gzip
import json
import tempfile
from datetime import date, datetime
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
import pytest
from sqlbayes import FileOptions, SqlbayesError, UsageError, reading, sql
from sqlbayes.reading import delimited
from support import data

CLEAN = "id,city,spend,label\n007,Zürich,1234.5,Yes\n012,Köln,,No\n113,,-0.25,No\n"
ROWS = [("007", "Zürich", 1234.5, "Yes"), ("012", "Köln", None, "No"), ("113", None, -0.25, "No")]
HEADER = ["id", "city", "spend", "label"]
LINES = CLEAN.splitlines()


def read(
    source: Any, columns: Any = None, label: str = "label", notes: list[str] | None = None, **options: Any
) -> list[tuple[Any, ...]]:
    """The rows that a model would see. `columns` maps names to readings; by default all are inferred."""
    with tempfile.TemporaryDirectory() as name, sql.connect(Path(name, "scratch.duckdb")) as connection:
        if isinstance(source, str | bytes):
            Path(name, "file.csv").write_bytes(source.encode() if isinstance(source, str) else source)
            source = Path(name, "file.csv")
        given = FileOptions(**options)
        notify = (notes if notes is not None else []).append
        loaded = reading.load(connection, source, list(columns or [label]), given, Path(name), notify)
        readings = columns or dict.fromkeys(loaded.columns, "infer") | {loaded.find(label): "text"}
        reading.interpret(connection, loaded, readings, given, notify)
        return connection.execute(
            f"select * exclude {reading.ROW} from input order by {reading.ROW}"
        ).fetchall()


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
    "decomposed accents": CLEAN.replace("ü", "u\u0308"),
}


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_a_saved_file_reads_like_the_clean_one(variant: str) -> None:
    assert read(SAME_AS_CLEAN[variant]) == ROWS


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_so_does_a_file_longer_than_the_sample(variant: str, monkeypatch: pytest.MonkeyPatch) -> None:
    saved = SAME_AS_CLEAN[variant]
    monkeypatch.setattr(delimited, "SAMPLE_BYTES", len(saved.encode() if isinstance(saved, str) else saved))
    assert read(saved) == ROWS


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
            "row 31 .*'lots' in 'x'.*--missing 'lots'",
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
        ("label,x\na,あ、\n".encode("shift_jis"), "--encoding", {"encoding": "shift_jis"}, ("a", "あ、")),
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
        ("['a']", ["a"]),
        ("[]", []),
    ],
)
def test_dates_and_lists_get_their_types(cell: str, value: Any) -> None:
    assert read(f"x,label\n{cell},a\nNA,b\n") == [(value, "a"), (None, "b")]


def test_a_date_that_could_be_two_is_refused() -> None:
    with pytest.raises(SqlbayesError, match="row 2 .* has '01/02/2024' in 'x', a column of dates"):
        read("x,label\n2024-01-31,a\n01/02/2024,b\n", {"x": "date"})
