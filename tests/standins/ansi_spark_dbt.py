"""dbt with Spark's ANSI mode on, as on Databricks.

dbt-spark turns it off whatever the profile says, and again before each statement, so no hook can set it.
"""

from dbt.adapters.spark.connections import SparkCredentials
from dbt.cli.main import cli

read_profile = SparkCredentials.__post_init__


def read_profile_with_ansi(credentials: SparkCredentials) -> None:
    read_profile(credentials)
    credentials.server_side_parameters["spark.sql.ansi.enabled"] = "true"


if __name__ == "__main__":
    SparkCredentials.__post_init__ = read_profile_with_ansi
    cli()
