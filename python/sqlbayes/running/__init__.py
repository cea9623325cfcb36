"""Running dbt on project/, in a scratch DuckDB file or in the user's warehouse."""
