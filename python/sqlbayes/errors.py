"""The two ways in which a call fails. Each message is one line that names the cause and the fix."""

import shlex
from contextvars import ContextVar

ON_COMMAND_LINE = ContextVar("on_command_line", default=False)


class SqlbayesError(Exception):
    """The run failed: unreadable data, a locked database or an error from the warehouse."""

    exit_code = 1


class UsageError(SqlbayesError):
    """The call is wrong: it names a file, column or model that does not exist, or its options clash."""

    exit_code = 2


def option(name: str, value: str | bool | None = None) -> str:
    """An option as the caller would type it: `--method tune` for the command, `method='tune'` in Python."""
    if not ON_COMMAND_LINE.get():
        return f"`{name}`" if value is None else f"{name}={value!r}"
    flag = ("--no-" if value is False else "--") + name.replace("_", "-")
    return f"{flag} {shlex.quote(value)}" if isinstance(value, str) else flag
