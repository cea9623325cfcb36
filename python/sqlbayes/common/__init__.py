"""What every other folder uses: matching names, talking to DuckDB, and writing files whole."""
