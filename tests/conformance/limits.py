"""The cases and test files that an engine cannot run, each with the reason."""

INCREMENTAL = ["test_incremental.py", "test_reading_settings.py", "test_registry.py"]

LIMITS: dict[str, dict[str, str]] = {
    "snowflake": dict.fromkeys(INCREMENTAL, "fakesnow fails on dbt's second incremental run"),
    "bigquery": {
        **dict.fromkeys(INCREMENTAL, "the GoogleSQL stand-in runs no MERGE and keeps no views"),
        **dict.fromkeys(["large", "large_predictions"], "too slow on GoogleSQL's reference implementation"),
    },
}
