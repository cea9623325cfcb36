"""A file to score is read as the training file was, unless it shows that it was saved in another way."""

import random
from datetime import date, timedelta

import pandas as pd
import pytest
from sqlbayes import FileOptions, NaiveBayes, SqlbayesError

from .files import read

GERMAN = "x;label\n1.000,5;a\n"
BRITISH = "x,label\n31/01/2024,a\n"
POWER = "x,label\n58.16 bhp,a\n74 bhp,a\n90 bhp,b\n"
POLISH = "x,label\nŁódź,a\n"


def scored(training, flags, new, reading, notes=None, **options):
    summary = {}
    read(training, summary=summary, **flags)
    return [cell for (cell,) in read(new, {"x": reading}, summary=summary, notes=notes, **options)]


CASES = {
    "a given mark": ("x,label\n1.000,a\n", {"decimal": ","}, "id,x\n1,2.000\n", "number", [2000]),
    "a proven mark": (GERMAN, {}, "x\n2.000\n", "number", [2000]),
    "a mark, in a frame": (GERMAN, {}, pd.DataFrame({"x": ["2,125"]}), "number", [2.125]),
    "another column's mark": ("x;y;label\n1;0,5;a\n", {}, "x;y\n2.000;1\n", "number", [2000]),
    "saved with points": (GERMAN, {}, "id,x\n1,2.5\n2,2.125\n", "number", [2.5, 2.125]),
    "an order": (BRITISH, {}, "x\n01/02/2024\n", "date", [date(2024, 2, 1)]),
    "a given order": (
        "x,label\n24-01-31,a\n",
        {"date_order": "ymd"},
        "x\n01-02-03\n",
        "date",
        [date(2001, 2, 3)],
    ),
    "dates saved otherwise": (BRITISH, {}, "x\n2024-01-31\n45322\n", "date", [date(2024, 1, 31)] * 2),
    "a unit": (POWER, {}, "x\n60 BHP\n61\nbhp\n", "number", [60, 61, None]),
    "a marker, typed": (
        "x,label\n-99,a\n",
        {"missing": "-99"},
        pd.DataFrame({"x": [-99.0]}),
        "number",
        [None],
    ),
    "NA as a value": ("x,label\nNA,a\n", {"keep_na": True}, "x\nNA\n", "category", ["NA"]),
    "an encoding": (
        POLISH.encode("cp1250"),
        {"encoding": "cp1250"},
        POLISH.encode("cp1250"),
        "text",
        ["Łódź"],
    ),
    "saved as UTF-8": (POLISH.encode("cp1250"), {"encoding": "cp1250"}, POLISH, "text", ["Łódź"]),
    "a delimiter": ("x^label\np^a\n", {"delimiter": "^"}, "id^x\n1^p,q\n", "text", ["p,q"]),
    "saved with commas": ("x^label\np^a\n", {"delimiter": "^"}, "id,x\n1,p^q\n", "text", ["p^q"]),
    "no quotes": ('x\tlabel\n"p" q\ta\n', {}, 'x\tid\n"p"\t1\n', "text", ['"p"']),
    "short rows": ("label,x\na\n", {"pad_rows": True}, "id,x\n1\n", "text", [None]),
    "names": ("a,1,p\n", {"names": ["label", "n", "x"]}, "b,2,q\n", "text", ["q"]),
    "names but the label": ("a,1,p\n", {"names": ["label", "n", "x"]}, "2;q\n", "text", ["q"]),
    "texts alone": ("a\tp\n", {"names": ["label", "x"]}, "well, yes\n", "text", ["well, yes"]),
    "saved with a header": ("a\tp\n", {"names": ["label", "x"]}, "x,id\nq,1\n", "text", ["q"]),
}


@pytest.mark.parametrize("case", CASES)
def test_what_training_decided_is_used_again(case):
    *arguments, expected = CASES[case]
    assert scored(*arguments) == expected


def test_a_flag_wins():
    assert scored(GERMAN, {}, "x\n2.000\n", "number", decimal=".") == [2]
    assert scored(BRITISH, {}, "x\n01/02/2024\n", "date", date_order="mdy") == [date(2024, 1, 2)]


@pytest.mark.parametrize(
    ("training", "new", "reading", "message"),
    [
        (GERMAN, "id,x\n1,2.000\n", "number", "'2.000' in 'x'.*--decimal"),
        (POWER, "x\n45 kW\n", "number", "'45 kW' in 'x', a column of numbers in 'bhp'"),
        ("x,label\n1k,a\n2k,a\n3k,b\n", "x\n1500\n", "number", "'1500' in 'x', a column of numbers in 'k'"),
        ("x,label\n5,a\n", "x\n5 kg\n", "number", "'5 kg' in 'x', a column of numbers"),
        ("x,label\n2024-01-31,a\n", "x\n01/02/2024\n", "date", "--date-order"),
    ],
)
def test_what_training_cannot_settle_is_refused(training, new, reading, message):
    with pytest.raises(SqlbayesError, match=message):
        scored(training, {}, new, reading)


@pytest.mark.parametrize(
    ("training", "new", "reading", "note"),
    [
        (BRITISH, "id;x\n1;01/02/2024\n", "date", "read as --date-order dmy"),
        ("x,label\n45%,a\n", "x\n45\n", "number", "'x' has %"),
    ],
)
def test_a_doubt_is_reported(training, new, reading, note):
    notes = []
    scored(training, {}, new, reading, notes)
    assert note in notes[0]


def test_the_sheet_of_training_settles_a_choice(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        for title in ("March", "April"):
            pd.DataFrame({"x": [title], "label": "a"}).to_excel(book, sheet_name=title, index=False)
    assert scored(path, {"sheet": "April"}, path, "text") == ["April"]
    assert scored(path, {"sheet": "April"}, "x\nMay\n", "text") == ["May"]


def test_a_summary_of_the_first_version():
    summary = {"missing": ["lots"], "keep_na": True}
    assert read("x\nlots\nNA\n", {"x": "text"}, summary=summary) == [(None,), ("NA",)]


def test_a_model_remembers_and_scores_one_row_like_a_clean_frame(tmp_path):
    chance, lines = random.Random(0), ["price;power;sold;review;label;;"]
    for number in range(200):
        good = number % 2
        words = chance.choices(["质量很好", "非常满意"] if good else ["太差了", "不推荐"], k=2)
        day = date(2024, 1, 1) + timedelta(days=7 * chance.randrange(50) + 5 * good)
        price, power = chance.randint(1, 5 + 4 * good), chance.uniform(50, 90) + 20 * good
        review, stray = f"{words[0]}第{number}次购买{words[1]}", "oh;dear" if number in (1, 3) else ";"
        lines.append(f"{price}.000;{power:.0f} bhp;{day:%d.%m.%y};{review};{good};{stray}")
    (tmp_path / "cars.csv").write_text("\n".join([*lines, "Total;;;;;;", "Source: ours"]), encoding="utf-8")
    (tmp_path / "new.csv").write_text(
        "price;power;sold;review\n7.000;80 bhp;02.03.24;很好\n", encoding="utf-8"
    )
    model = NaiveBayes(tmp_path / "model.duckdb")
    model.fit(tmp_path / "cars.csv", "label", tune=False, options=FileOptions(decimal=","))

    kinds = [column["kind"] for column in model.summary["columns"]]
    assert (kinds, model.summary["row_count"]) == (["binned", "binned", "dates", "text", None, None], 200)
    clean = pd.DataFrame({"price": [7000], "power": 80, "sold": date(2024, 3, 2), "review": "很好"})
    saved, expected = (model.explain(each, keep=[]) for each in (tmp_path / "new.csv", clean))
    pd.testing.assert_frame_equal(saved, expected)
