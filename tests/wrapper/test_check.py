"""How `sqlbayes check` fails: it names the step, gives nothing away, and leaves nothing behind."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from sqlbayes.command.check import builder, checking, comparing, hiding, steps
from sqlbayes.command.check.verdict import Verdict
from sqlbayes.errors import SqlbayesError, UsageError
from sqlbayes.running import runner
from support.engines.server import HOST
from support.project import DuckDB

from .helpers import COMMAND, sqlbayes

A_DAY_LATE = """
{% macro duckdb__sqlbayes_epoch_micros(moment) %}
    {% do return('(epoch_us(' ~ moment ~ ') + 86400000000)') %}
{% endmacro %}
"""
ANOTHER_HASH = """
{% macro duckdb__sqlbayes_hash_integer(text) %}
    {% do return("cast('0x' || right(md5(" ~ text ~ '), 15) as bigint)') %}
{% endmacro %}
"""
LEAVES_A_TABLE_AND_FAILS = """
{% macro duckdb__sqlbayes_epoch_micros(moment) %}
    {% do run_query('create table if not exists "' ~ this.identifier ~ '__points" as select 1 as one') %}
    {% do return('no_function_of_' ~ target.database ~ '(' ~ moment ~ ')') %}
{% endmacro %}
"""
NEEDS_A_RIGHT = " The check needs the right to create tables and views in the target's schema."


def write_profile(folder, output):
    (folder / "profiles.yml").write_text(json.dumps({"shop": {"target": "dev", "outputs": {"dev": output}}}))
    return runner.Profile("shop", None, folder)


@pytest.fixture
def warehouse(tmp_path):
    warehouse = DuckDB(tmp_path / "acme_finance.duckdb")
    warehouse.query("create table check_orders as select 1 as id")
    write_profile(tmp_path, warehouse.profile)
    return warehouse


@pytest.fixture
def two_steps(monkeypatch):
    monkeypatch.setattr(steps, "STEPS", steps.STEPS[:2])


def tables(warehouse):
    schema = warehouse.profile["schema"]
    rows = warehouse.query(
        f"select table_name from information_schema.tables where table_schema = '{schema}'"
    )
    return sorted(row["table_name"] for row in rows)


def check_with_helper(folder, helper, *arguments):
    """The warehouse's dbt puts the helper in the project, where it overrides the package's."""
    (folder / "helper.sql").write_text(helper)
    dbt = folder / "dbt"
    dbt.write_text("""#!/bin/sh
        for word; do
            case $word in --project-dir=*) cp helper.sql "${word#*=}/macros";; esac
        done
        exec "$QUICK_DBT" "$@"
    """)
    dbt.chmod(0o755)
    return sqlbayes(folder, "check", "--profile", "shop", "--dbt", dbt, *arguments)


@pytest.mark.parametrize(
    ("helper", "step"), [(A_DAY_LATE, "examples"), (ANOTHER_HASH, "boost")], ids=["time", "hash"]
)
def test_a_wrong_helper_fails_the_first_step_that_it_spoils(warehouse, tmp_path, helper, step):
    result = check_with_helper(tmp_path, helper, "--json")
    verdict = json.loads(result.stdout)
    assert (result.returncode, verdict["passed"]) == (1, False)
    failed = next(each for each in verdict["steps"] if each["status"] != "ok")
    assert (failed["step"], failed["status"]) == (step, "failed")
    assert failed["detail"].startswith("Wrong result: ")
    *later, last = verdict["steps"][verdict["steps"].index(failed) + 1 :]
    assert {each["status"] for each in later} == {"skipped"}
    assert (last["step"], last["status"]) == ("clean up", "ok")
    assert tables(warehouse) == ["check_orders"]


def test_a_refused_step_shows_its_error_and_what_it_left_is_dropped(warehouse, tmp_path):
    result = check_with_helper(tmp_path, LEAVES_A_TABLE_AND_FAILS)
    assert result.returncode == 1
    assert re.search(r"^examples +failed .*no_function_of_<path> does not exist", result.stdout, re.M)
    assert result.stdout.endswith("Failed at examples.\n")
    assert "acme" not in result.stdout + result.stderr
    assert tables(warehouse) == ["check_orders"]


@pytest.mark.long
def test_the_made_up_rows_reach_a_boosted_pair_a_second_version_and_reasons(tmp_path):
    """Otherwise `boost` would keep the tuned model, say, and a pass would prove less than it seems to."""
    profile = runner.scratch_profile(tmp_path, tmp_path / "scratch.duckdb")
    local = builder.Builder(tmp_path, profile, None, "made_up_", "duckdb")
    scores = local.rows(steps.STEPS[-2])
    kinds = {row["feature"]: row["kind"] for row in local.built["fit"] if row["feature"] and row["n"]}
    assert sorted(kinds) == sorted(steps.FEATURES)
    assert set(kinds.values()) == {"binned", "categorical"}
    assert any(row["kind"] == "points" and " × " in (row["feature"] or "") for row in local.built["boost"])
    assert {row["version"]: row["status"] for row in local.built["promote again"]} == {
        1: "retired",
        2: "serving",
    }
    assert {row["predicted_class"] for row in scores} == {True, False}
    assert any(row["reason_2"] for row in scores)


def test_a_check_that_ends_during_another_leaves_it_its_tables(warehouse, tmp_path, two_steps):
    profile, inner, between = runner.Profile("shop", None, tmp_path), Verdict(print), []

    def overlap(line):
        if line.startswith("load"):
            between.append(tables(warehouse))
            checking.check(profile, os.environ["QUICK_DBT"], inner)
            between.append(tables(warehouse))

    outer = Verdict(overlap)
    checking.check(profile, os.environ["QUICK_DBT"], outer)
    assert inner.passed and outer.passed
    assert len(between[0]) == 2 and between[0] == between[1]
    assert tables(warehouse) == ["check_orders"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("number", "send", "after"),
    [(signal.SIGINT, os.killpg, "examples"), (signal.SIGTERM, os.kill, "load")],
    ids=["ctrl-c", "sigterm"],
)
def test_a_stopped_check_cleans_up(warehouse, tmp_path, number, send, after):
    with subprocess.Popen(
        [*COMMAND, "check", "--profile", "shop"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path), "SQLBAYES_DBT": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test run in the background would pass on its deafness to SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any(re.match(f"{after} +ok", line) for line in process.stdout)
        send(process.pid, number)
        rest, errors = process.communicate(timeout=300)
    assert process.returncode == 128 + number
    assert re.search("^clean up +ok", rest, re.M) and "Passed" not in rest
    assert errors in ("sqlbayes: interrupted.\n", "sqlbayes: terminated.\n")
    assert tables(warehouse) == ["check_orders"]
    assert not list(tmp_path.glob("sqlbayes-*"))


def test_a_failed_clean_up_fails_the_check_and_says_what_to_drop(warehouse, tmp_path, two_steps, monkeypatch):
    def refuse(self):
        raise SqlbayesError("permission denied in acme_finance")

    monkeypatch.setattr(builder.Builder, "drop_all", refuse)
    verdict = Verdict(print)
    checking.check(runner.Profile("shop", None, tmp_path), os.environ["QUICK_DBT"], verdict)
    assert verdict.conclusion == "Failed at clean up."
    prefix = re.fullmatch(r"permission denied in <path>\. Drop .* (\w+)\.", verdict.results[-1].detail)[1]
    assert tables(warehouse) == ["check_orders", f"{prefix}check_examples", f"{prefix}check_orders"]


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (
            "Database Error in model m\n  no such function\n  LINE 1: select f()\n  ^\n  HINT:\n  Add a cast",
            "no such function. HINT: Add a cast.",
        ),
        ("Access Denied: no dataset", "Access Denied: no dataset." + NEEDS_A_RIGHT),
    ],
)
def test_an_error_reads_as_sentences(warehouse, tmp_path, monkeypatch, error, shown):
    def refuse(self, step):
        raise SqlbayesError(error)

    monkeypatch.setattr(builder.Builder, "rows", refuse)
    verdict = Verdict(print)
    checking.check(runner.Profile("shop", None, tmp_path), os.environ["QUICK_DBT"], verdict)
    assert verdict.results[1].detail == shown


@pytest.mark.parametrize(
    ("output", "arguments", "message"),
    [
        ({"type": "duckdb"}, ["--profile", "absent"], "Could not find profile named 'absent'"),
        (
            {"type": "duckdb"},
            ["--profile", "shop", "--target", "prod"],
            "does not have a target named 'prod'",
        ),
        ({"type": "duckdb"}, ["--profile", "shop", "--profiles-dir", "absent"], "Check --profiles-dir"),
        ({"type": "absent"}, ["--profile", "shop"], "Install its adapter"),
        ({"type": "duckdb"}, ["--profile", "shop"], "a DuckDB in memory"),
        ({"type": "duckdb"}, [], "Missing option '--profile'"),
    ],
)
def test_a_profile_that_cannot_be_used_is_a_usage_error(tmp_path, output, arguments, message):
    write_profile(tmp_path, output)
    result = sqlbayes(tmp_path, "check", *arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_a_failed_connection_is_a_verdict(tmp_path):
    write_profile(tmp_path, DuckDB(tmp_path / "absent" / "acme.duckdb").profile)
    result = sqlbayes(tmp_path, "check", "--profile", "shop")
    versions, line, conclusion = result.stdout.splitlines()
    assert (result.returncode, conclusion) == (1, "Failed at connect.")
    assert "dbt-duckdb" in versions
    assert re.fullmatch("connect +failed .*<path>.*Check the profile with dbt debug.", line)
    assert "acme" not in result.stdout + result.stderr


@pytest.mark.postgres
def test_a_refused_login_names_no_host_or_user(server, tmp_path):
    write_profile(tmp_path, {**server.profile, "user": "acme_analyst"})
    result = sqlbayes(tmp_path, "check", "--profile", "shop")
    assert result.returncode == 1
    assert 'role "<user>" does not exist' in result.stdout
    assert not re.search(f"acme|{HOST}|{server.port}", result.stdout + result.stderr)


@pytest.mark.postgres
def test_it_needs_no_right_to_create_schemas(server, tmp_path, two_steps):
    warehouse = server.in_schema("lent")
    server.query("create role guest login; grant usage, create on schema lent to guest")
    verdict, dbt = Verdict(print), os.environ["QUICK_DBT"]
    checking.check(write_profile(tmp_path, {**warehouse.profile, "user": "guest"}), dbt, verdict)
    assert verdict.passed and tables(warehouse) == []

    verdict = Verdict(print)
    checking.check(
        write_profile(tmp_path, {**warehouse.profile, "user": "guest", "schema": "new"}), dbt, verdict
    )
    assert verdict.conclusion == "Failed at load."
    assert "does not exist yet" in verdict.results[0].detail
    assert "permission denied for database" in verdict.results[1].detail
    assert verdict.results[1].detail.endswith(NEEDS_A_RIGHT)


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        ("no route to XY12345.snowflakecomputing.com:443", "no route to <host>:443"),
        ("account XY12345 is locked for Dev", "account <account> is locked for <user>"),
        ("the device refused 'p@ss.w0rd (1)'", "the device refused '<password>'"),
        ("bad key: first-line second-line", "bad key: <private_key> <private_key>"),
        ("role fallback_role, header Bearer-abc", "role <role>, header <authorization>"),
        ("server at 192.0.2.7 or 2001:db8::7 said no", "server at <address> or <ipv6> said no"),
        ("GET https://example.com/p/q?x=1 as robot@example.com", "GET <url> as <email>"),
        ("snowflake: t.x::text at 12:30:45, line 3", "snowflake: t.x::text at 12:30:45, line 3"),
    ],
)
def test_what_is_hidden(tmp_path, monkeypatch, error, shown):
    monkeypatch.setenv("SHOP_KEY", "first-line\nsecond-line\n")
    output = {
        "type": "snowflake",
        "account": "xy12345",
        "user": "dev",
        "password": "p@ss.w0rd (1)",
        "private_key": "{{ env_var('SHOP_KEY') }}",
        "role": "{{ env_var('SHOP_ROLE', 'fallback_role') }}",
        "headers": {"authorization": "Bearer-abc"},
        "retries": 3,
    }
    assert hiding.Hider(write_profile(tmp_path, output))(error) == shown


def test_a_broken_profile_is_not_quoted(tmp_path):
    Path(tmp_path, "profiles.yml").write_text("shop:\n  password: hunter2: [\n")
    with pytest.raises(UsageError, match="not valid YAML near line 2") as raised:
        hiding.Hider(runner.Profile("shop", None, tmp_path))
    assert "hunter2" not in str(raised.value)


RIGHT = [{"id": 1, "p": 0.25, "flag": True, "reason_1": "plan = Pro"}]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": 1.0, "p": 0.25 + 1e-10, "reason_1": "PLAN = Pro"}, None),
        ({"p": 0.25 + 1e-8}, "p is 0.25000001 where id = 1, and should be 0.25."),
        ({"p": None}, "p is None where id = 1, and should be 0.25."),
        ({"p": float("nan")}, "p is nan where id = 1, and should be 0.25."),
        ({"flag": 1}, "flag is 1 where id = 1, and should be True."),
        ({"reason_1": "plan = pro"}, "reason_1 is 'plan = pro' where id = 1, and should be 'plan = Pro'."),
        ({"more": 0}, "these columns are missing or should not be there: more."),
    ],
)
def test_what_counts_as_a_difference(change, message):
    assert comparing.difference([RIGHT[0] | change], RIGHT, ["id"], comparing.TOLERANCE) == message


def test_a_doubled_row_is_a_difference():
    assert comparing.difference(RIGHT * 2, RIGHT, ["id"], 1) == "there are 2 rows, and there should be 1."
