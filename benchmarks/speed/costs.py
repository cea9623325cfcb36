"""Jobs whose cost could grow faster than they do, each beside one that is a tenth of the size."""

from __future__ import annotations

from typing import Any

from support.project import macro

from benchmarks.markdown import print_table, ratio, seconds
from benchmarks.speed.timing import build
from benchmarks.speed.workbench import Options

MEMORY_LIMIT = "500MB"

# Each job's full size, its rows for a size of #, the options of `fit`, and the macro to time.
JOBS: dict[str, tuple[int, str, dict[str, Any], str]] = {
    "Scoring 100 texts with 100 classes and # tokens": (
        320_000,
        "select i as id, i % 100 as y, 'w' || 2 * i || ' w' || 2 * i + 1 as note"
        " from range(# // 2) as ids(i)",
        {"text": "note"},
        "predict",
    ),
    "Character trigrams of a text of # characters": (
        1_000_000,
        "select i as id, i as y, repeat('añb ' || i, # // 5) as note from range(2) as ids(i)",
        {"text": {"note": {"unit": "char", "ngrams": 3}}},
        "predict",
    ),
    "`tune` with # classes": (
        1000,
        "select i % # as y, (y + hash(i) % 3) % 50 as a, (y // 7 + hash(-i) % 2) % 200 as b,"
        " y + hash(i + 0.5) % 40 as x from range(50000) as ids(i)",
        {"categorical": ["a", "b"], "binned": "x"},
        "tune",
    ),
    "`boost` on 30 rows of # numbers": (
        600,
        "select i % 3 as y {% for j in range(#) %}, y + hash(i, {{ j }}) % 999 / 99 as x{{ j }} {% endfor %}"
        " from range(30) as ids(i)",
        {"auto": True},
        "boost",
    ),
}


def costs(options: Options) -> None:
    project = options.project("costs")
    for number, (size, rows, features, job) in enumerate(JOBS.values()):
        for name, scaled in ((f"small_{number}", size // 10), (f"large_{number}", size)):
            source = project.model(f"{name}_rows", rows.replace("#", str(scaled)))
            model = project.model(f"{name}_model", macro("fit", source, "y", **features))
            if job == "predict":
                few = project.model(f"{name}_few", f"select * from {{{{ {source} }}}} where id < 100")
                limits = {
                    "pre_hook": f"set memory_limit = '{MEMORY_LIMIT}'",
                    "post_hook": "reset memory_limit",
                }
                project.model(name, macro("predict", model, few, keep="id"), **limits)
            else:
                project.model(name, macro(job, model, source))
    timings = build(project)

    table = []
    for number, (title, (size, *_)) in enumerate(JOBS.items()):
        small, large = timings[f"small_{number}"].whole, timings[f"large_{number}"].whole
        table.append([title.replace("#", f"{size:,}"), seconds(large), seconds(small), ratio(large, small)])
    print_table(
        "Awkward sizes",
        ["Job", "Time", "A tenth of it", "Growth"],
        table,
        f"Scoring was held to {MEMORY_LIMIT}.",
    )
