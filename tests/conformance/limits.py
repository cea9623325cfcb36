"""The cases and test files that an engine cannot run, each with the reason."""

INCREMENTAL = ["test_incremental.py", "test_reading_settings.py", "test_registry.py", "test_schedule.py"]
LARGE = ["large", "large_predictions", "crossed_boosted", "crossed_predictions"]
LONG = ["worded_tuned", "worded_tuned_predictions", "smoothed_figures", "test_auto_sample.py"]
NO_LISTS = {"suggestions": "the stand-in cannot return the list column of an ephemeral model"}

LIMITS: dict[str, dict[str, str]] = {
    "snowflake": {**dict.fromkeys(INCREMENTAL, "fakesnow fails on dbt's second incremental run"), **NO_LISTS},
    "bigquery": {
        **dict.fromkeys(INCREMENTAL, "the GoogleSQL stand-in runs no MERGE and keeps no views"),
        **dict.fromkeys(LARGE + LONG, "too slow on GoogleSQL's reference implementation"),
        **NO_LISTS,
    },
}
