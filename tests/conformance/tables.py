"""Small source tables, dense with the values on which engines disagree."""

from __future__ import annotations

import math
import random
from datetime import date
from decimal import Decimal

import pyarrow as pa
from support.project import Row

MONDAY, TUESDAY, WEDNESDAY = (date(2024, 1, day) for day in (1, 2, 3))

PHRASES = {
    "stay": [
        "Great service, THANK you!",
        "très bien, merci; TRÈS rapide",
        "ΟΔΟΣ οδος İstanbul ıslak STRASSE Straße",
        "बहुत अच्छी सेवा है",
        "服务 很好 谢谢 𠮷野家",
        "ok👍ok ❤️ 1️⃣ ab⃝cd",
    ],
    "churn": [
        "cancel my plan -- it's 100% broken",
        "ОЧЕНЬ плохо, отмена",
        "cafe\u0301 café a b x_y 42 ½¾ ٣٤",
        "the refund\tis\nlate \u00a0\u3000 the refund is late",
        "خدمة سيئة جدا",
        "",
    ],
    "Pause": ["away for the summer", "Great, back in May", "ส่งของช้ามาก", "   ", "x"],
}

# Each of these would end a literal, start a comment or be substituted on some engine.
AWKWARD_TEXTS = [
    "it's",
    "back\\slash\\",
    "a--b /* c",
    "100%s %",
    "{{ x }}",
    "${env:HOME}",
    'say "hi"; `ok`',
    "two\nlines",
    "",
    "Zebra",
    "apple",
    "a b",
    "a_b",
    "é",
    "ｚ",
    "😀",
]


def _customer(generator: random.Random, number: int, outcome: str) -> Row:
    level = list(PHRASES).index(outcome)
    features = {
        "plan": generator.choice(["basic", "Basic", "pro", "", "pro "][level : level + 3]),
        "seats": generator.randint(1, 3 + level),
        "annual": generator.random() < 0.3 + 0.2 * level,
        "joined": date(2023, 1 + generator.randint(0, 1 + level), 1),
        "tenure": generator.gauss(10 + 4 * level, 3),
        "traffic": 1e9 + generator.gauss(2000 * level, 3000),
        "discount": Decimal(generator.randint(0, 300 + 100 * level)).scaleb(-3),
        "fee": 0.1,
        "spend": generator.choice([0.0, round(generator.expovariate(0.02 / (1 + level)), 2)]),
        "age": generator.randint(18, 50 + 10 * level),
        "calls": generator.randint(0, 2 + 2 * level),
        "mails": generator.randint(0, 4),
        "visits": generator.randint(0, 6 - 2 * level),
        "note": " ".join(generator.sample(PHRASES[generator.choice([outcome, *PHRASES])], 2)),
    }
    return {
        "id": number,
        "outcome": outcome,
        "churned": outcome == "churn",
        "grade": (10, 2, -1)[level],
        "region": generator.choice(["north", "North", None]),
        "tier": number % 2,
        "copies": generator.choice([0, 0.5, 1, 1, 2, 3]),
        "loaded": (MONDAY, TUESDAY)[number % 3 == 0],
        **{name: None if generator.random() < 0.08 else value for name, value in features.items()},
    }


def _customers(seed: int, count: int) -> list[Row]:
    generator = random.Random(seed)
    outcomes = generator.choices(list(PHRASES), weights=[3, 2, 1], k=count)
    rows = [_customer(generator, number, outcome) for number, outcome in enumerate(outcomes)]
    for row, value in zip(rows, [math.nan, math.inf, -math.inf], strict=False):
        row.update(tenure=value, spend=value)
    rows[3].update(outcome=None, churned=None, grade=None)
    return rows


def customers() -> pa.Table:
    return pa.Table.from_pylist(_customers(seed=1, count=90))


def prospects() -> pa.Table:
    """Rows to score. `seats`, an integer in training, is a double here."""
    rows = _customers(seed=2, count=30)
    rows[4].update(plan="trial", seats=99, note="unheard words only")
    rows[5].update(note="thank you " * 2500)
    rows[6].update(tenure=400.0, spend=1e300, age=-5)
    rows[7].update(region="east", calls=-1, visits=-1)
    rows[8].update(note="", tenure=1.5e-7, spend=0.0005)
    rows[9] = dict.fromkeys(rows[9]) | {"id": 9, "outcome": "stay", "churned": False, "copies": 1}
    rows.append(rows[10])
    table = pa.Table.from_pylist(rows)
    return table.set_column(table.column_names.index("seats"), "seats", table["seats"].cast(pa.float64()))


def messages(table: pa.Table) -> pa.Table:
    """The notes under four names, one for each way of reading them."""
    notes = dict.fromkeys(("subject", "body", "signature", "tags"), table["note"])
    return pa.table({"id": table["id"], "grade": table["grade"], **notes})


def awkward() -> pa.Table:
    """Every class has the same prior, so rows without evidence tie. Class i has seen values i and i + 1."""
    rows = [
        {
            "id": 2 * position + step,
            "The Label": label,
            "order": AWKWARD_TEXTS[(position + step) % len(AWKWARD_TEXTS)],
            "Größe in %": float(position % 3 + step),
        }
        for position, label in enumerate(AWKWARD_TEXTS[:8] + AWKWARD_TEXTS[9:])
        for step in (0, 1)
    ]
    rows.append({"id": 99, "The Label": None, "order": None, "Größe in %": None})
    return pa.Table.from_pylist(rows)


def many_features(features: int = 300, classes: int = 77) -> pa.Table:
    generator = random.Random(3)
    labels = [number % classes for number in range(2 * classes)]
    columns: dict[str, list[object]] = {"id": list(range(len(labels))), "label": list(labels)}
    for number in range(features // 2):
        columns[f"x{number}"] = [round(generator.gauss(label % 5, 4), 3) for label in labels]
        columns[f"c{number}"] = [generator.choice("ab" if label % 2 else "bc") for label in labels]
    return pa.table(columns)


def repeats() -> pa.Table:
    """Rows that chance made equal, copies of measurements, and a sentence that recurs with other cells."""
    rows = [
        {
            "id": number,
            "y": None if number == 5 else (number % 40) % 3 == 0,
            "size": 0.0 if number % 8 == 0 else (number % 40) ** 0.5,
            "flag": number % 2 == 0,
            "remark": f"a long enough remark, number {number % 27}" if number % 4 == 1 else None,
        }
        for number in range(90)
    ]
    return pa.Table.from_pylist(rows)


def counts() -> pa.Table:
    rows = [{"kind": f"k{number // 2 % 3}", "old": number < 6, "y": number % 2} for number in range(12)]
    return pa.Table.from_pylist([row | {"w": 3 + number**2} for number, row in enumerate(rows)])


def disguised() -> pa.Table:
    """Text that holds other things, special codes, and a column that gives the label away."""
    draw, size = random.Random(1), 120
    picks = [draw.randrange(12) for _ in range(size)]
    labels = [draw.randrange(2) for _ in range(size)]
    numbers = [-9.0, -8.0, 999.0] * 5 + [draw.uniform(3, 90) for _ in range(size - 15)]
    return pa.table(
        {
            "y": labels,
            "leak": [label + draw.random() / 2 for label in labels],
            "reading": draw.sample(numbers, size),
            "town": [f"Town {pick}, {'TX' if pick % 2 else 'IL'}" for pick in picks],
            "topics": [f"t{pick % 4},t{draw.randrange(4)}" for pick in picks],
            "document": [f'{{"a": {pick},\n"b": [1]}}' for pick in picks],
            "total": [f"{pick},250" if pick else "<1" for pick in picks],
            "written": [f"Jan {pick + 1:02}, 2023" for pick in picks],
        }
    )
