"""The course of a check: connect, build and compare each step until one fails, and clean up."""

from __future__ import annotations

import re
import secrets
import tempfile
import time
from pathlib import Path

from ...errors import SqlbayesError, UsageError, option
from ...running import failures, processes, runner
from ..signals import Stopped
from . import comparing, steps
from .builder import Builder
from .hiding import Hider
from .verdict import Result, Verdict

# The words in which warehouses refuse a statement for want of a right.
DENIED = re.compile(
    r"(permission|access)[ _]?denied|insufficient[ _](privilege|permission)|not authorized|read-only", re.I
)


def check(profile: runner.Profile, dbt: str | None, verdict: Verdict) -> None:
    """Fill in the `verdict`. `dbt` is for the warehouse: the local DuckDB needs no more than sqlbayes has."""
    hide, prefix = Hider(profile), f"sqlbayes_{secrets.token_hex(6)}_"
    with tempfile.TemporaryDirectory(prefix="sqlbayes-") as name:
        folder = Path(name)
        warehouse = Builder(folder / "warehouse", profile, dbt, prefix)
        _connect(warehouse, verdict, hide)
        if not verdict.passed:
            return
        scratch = runner.scratch_profile(folder, folder / "scratch.duckdb")
        local = Builder(folder / "local", scratch, None, prefix, "duckdb")
        try:
            _compare_steps(warehouse, local, verdict, hide)
        except Stopped:
            processes.stop_idle()
            raise
        finally:
            _clean_up(warehouse, verdict, hide)


def _connect(warehouse: Builder, verdict: Verdict, hide: Hider) -> None:
    started = time.monotonic()
    outcome = warehouse.connect()
    target, seconds = outcome.sent.get("target"), time.monotonic() - started
    if outcome.status and (error := failures.setup_error(failures.one_line(outcome.error))):
        raise error
    if not outcome.status and not target:
        raise failures.not_dbt(warehouse.dbt)
    if target and target["is_in_memory"]:
        raise UsageError(
            "the target is a DuckDB in memory, which forgets each step before the next. "
            f"Give it a path, or choose another {option('target')}."
        )
    verdict.begin(outcome.versions)
    if not target:
        advice = "Check the profile with dbt debug."
        verdict.add(Result("connect", "failed", seconds, f"{_publishable(outcome.error, hide)} {advice}"))
        return
    remark = "The target's schema does not exist yet. dbt will try to create it, and it is not dropped."
    verdict.add(Result("connect", "ok", seconds, None if target["has_schema"] else remark))


def _compare_steps(warehouse: Builder, local: Builder, verdict: Verdict, hide: Hider) -> None:
    rows: list[comparing.Row] = []
    for step in steps.STEPS:
        if not verdict.passed:
            verdict.add(Result(step.name, "skipped"))
            continue
        started, earlier = time.monotonic(), rows
        try:
            rows = warehouse.rows(step)
            right = step.answer(earlier) if step.answer else _local_rows(local, step)
            wrong = comparing.difference(rows, right, step.key, step.tolerance)
            problem = wrong and f"Wrong result: {wrong}"
        except SqlbayesError as error:
            problem = _publishable(str(error), hide)
            if DENIED.search(str(error)):
                problem += " The check needs the right to create tables and views in the target's schema."
        verdict.add(Result(step.name, "failed" if problem else "ok", time.monotonic() - started, problem))


def _local_rows(local: Builder, step: steps.Step) -> list[comparing.Row]:
    try:
        return local.rows(step)
    except SqlbayesError as error:
        raise SqlbayesError(f"The local DuckDB failed, and not your warehouse:\n{error}") from error


def _clean_up(warehouse: Builder, verdict: Verdict, hide: Hider) -> None:
    started, problem = time.monotonic(), None
    try:
        try:
            warehouse.drop_all()
        except Stopped:
            # The first signal came just now. Further ones are ignored while this is handled.
            processes.stop_idle()
            warehouse.drop_all()
            raise
    except SqlbayesError as error:
        advice = f"Drop the tables and views whose names start with {warehouse.prefix}."
        problem = f"{_publishable(str(error), hide)} {advice}"
    verdict.add(Result("clean up", "failed" if problem else "ok", time.monotonic() - started, problem))


def _publishable(message: str, hide: Hider) -> str:
    """It is shortened last, since half a secret would not be recognised."""
    lines = filter(None, map(failures.one_line, message.splitlines()))
    return _with_stop(" ".join(_with_stop(hide(line)) for line in lines)[: failures.MAX_REASON].rstrip())


def _with_stop(line: str) -> str:
    return line if line.endswith(tuple(".?!:;,")) else f"{line}."
