"""A failed run of dbt, in the user's terms."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..common.names import missing_column
from ..errors import SqlbayesError, UsageError, option
from ..findings.labels import Labels

MAX_REASON = 400


class TooLargeToBoost(SqlbayesError):
    """`refusal` is what the macro `boost_refusal` returned."""

    def __init__(self, refusal: Mapping[str, Any]) -> None:
        super().__init__("the data is too large to boost.")
        self.refusal = refusal


def explained(sent: Mapping[str, Any], message: str, where: str) -> SqlbayesError:
    """The error to raise, from what the models `sent` and dbt's `message`. `where` names the data."""
    if "missing_column" in sent:
        return missing_column(sent["missing_column"]["name"], sent["missing_column"]["columns"], where)
    if "usage_error" in sent:
        return UsageError(sent["usage_error"])
    if "boost_refusal" in sent:
        return TooLargeToBoost(sent["boost_refusal"])
    if "labels" in sent and "metrics" not in sent:
        labels = Labels.compare(sent, where)
        if labels.all_unknown or labels.of_another_type:
            return labels.refusal()
    if own := re.search(r"sqlbayes: (.*)", message):
        # The user knows the working copy of the data by the data's name.
        text = re.sub(r"(?i)\bsqlbayes_(work|[0-9a-f]{8})_examples\b", lambda _: where, own[1])
        return SqlbayesError(text.removesuffix('"'))
    reason = one_line(message)[:MAX_REASON]
    return setup_error(reason) or SqlbayesError(f"dbt failed: {reason}")


def one_line(message: str) -> str:
    """An error of dbt's without the lines that only say where it arose."""
    message = re.sub("^Encountered an error( while running operation)?:", "", message)
    noise = re.compile(r"\w+ Error( in .*)?|compiled code at .*|>.*|LINE \d+:.*|\^|")
    return " ".join(line.strip() for line in message.split("\n") if not noise.fullmatch(line.strip()))


def setup_error(reason: str) -> UsageError | None:
    """The error to raise if dbt lacks the adapter, the folder of profiles, the profile or the target."""
    if "Could not find adapter type" in reason:
        advice = f"Install its adapter, such as dbt-postgres, or name a dbt that has it with {option('dbt')}."
        return UsageError(f"{reason} {advice}")
    if absent := re.fullmatch(r"""(?:.*'--profiles-dir': )?(Path ['"].*['"] does not exist\.)""", reason):
        return UsageError(f"{absent[1]} Check {option('profiles_dir')} and DBT_PROFILES_DIR.")
    if re.search("Could not find profile|does not have a target named|--profiles-dir", reason):
        return UsageError(reason)
    return None


def not_dbt(executable: str | None) -> UsageError:
    return UsageError(
        f"{executable} did not answer as dbt Core does. Check {option('dbt')} and SQLBAYES_DBT."
    )
