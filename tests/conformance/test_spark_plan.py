"""The SQL distributes: what Spark plans to do with the rows of a source too large to broadcast."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import pytest
from support.project import Run

pytestmark = pytest.mark.spark

FITS = ["mixed", "segmented"]
PREDICTIONS = ["worded_tuned_predictions", "segmented_narrow", "segmented_wide"]
EVENTS = ["weekly_examples", "monthly_examples", "loan_history"]
SOURCE_SCAN = re.compile(r"FileScan parquet \S+\.(customers|prospects|orders|tickets|loans)\[")


@dataclass
class Step:
    text: str
    inputs: list[Step] = field(default_factory=list)

    def walk(self) -> Iterator[Step]:
        yield self
        for step in self.inputs:
            yield from step.walk()

    @property
    def reads_source(self) -> bool:
        return any(SOURCE_SCAN.match(step.text) for step in self.walk())


@cache
def plan_of(server: Any, sql: str) -> Step:
    """With Spark's default settings, except that only a hint makes it broadcast."""
    session = server.session.newSession()
    session.conf.set("spark.sql.autoBroadcastJoinThreshold", "-1")
    (row,) = session.sql(f"explain {sql}").collect()
    root = Step("plan")
    ancestors = [(-1, root)]
    for line in filter(None, row["plan"].splitlines()[1:]):
        step = Step(line.lstrip(" :+-"))
        depth = len(line) - len(step.text)
        while ancestors[-1][0] >= depth:
            ancestors.pop()
        ancestors[-1][1].inputs.append(step)
        ancestors.append((depth, step))
    assert root.reads_source, row["plan"]
    return root


def funnels(plan: Step) -> list[str]:
    """The steps that send source rows, not partial totals or a sample's buckets, to one partition."""
    gathered = [step.inputs[0] for step in plan.walk() if step.text.startswith("Exchange SinglePartition")]
    return [
        step.text
        for step in gathered
        if step.reads_source and not re.match(r"\w+Aggregate\(keys?=\[(bucket#\w+)?\]", step.text)
    ]


def test_a_global_row_number_is_a_funnel(server: Any, built: Run) -> None:
    numbered = f"select row_number() over (order by id) from {built.project.schema}.customers"
    assert funnels(plan_of(server, numbered))


@pytest.mark.parametrize("case", FITS + PREDICTIONS + EVENTS)
def test_no_source_rows_pass_through_one_partition(server: Any, built: Run, case: str) -> None:
    assert funnels(plan_of(server, built.built(case).compiled_sql)) == []


@pytest.mark.parametrize("case", PREDICTIONS)
def test_parameters_are_broadcast_to_the_rows(server: Any, built: Run, case: str) -> None:
    plan = plan_of(server, built.built(case).compiled_sql)
    joins = [step for step in plan.walk() if re.match(r"\w+Join |CartesianProduct", step.text)]
    with_parameters = [join for join in joins if sum(side.reads_source for side in join.inputs) == 1]
    assert with_parameters
    assert [join.text for join in with_parameters if not join.text.startswith("Broadcast")] == []
    assert not any(step.reads_source for step in plan.walk() if step.text.startswith("BroadcastExchange"))


@pytest.mark.parametrize("case", ["segmented_wide"])
def test_wide_scoring_without_text_shuffles_no_rows(server: Any, built: Run, case: str) -> None:
    plan = plan_of(server, built.built(case).compiled_sql)
    assert not any(step.reads_source for step in plan.walk() if step.text.startswith("Exchange"))
