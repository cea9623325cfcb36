"""The two ways in which a call fails, and its warnings. A message is one line with the cause and the fix."""

import inspect
import logging
import shlex
import warnings
from contextvars import ContextVar

ON_COMMAND_LINE = ContextVar("on_command_line", default=False)
LOGGER = logging.getLogger("sqlbayes")
# Without a handler, logging would print each warning a second time.
LOGGER.addHandler(logging.NullHandler())


class SqlbayesError(Exception):
    """The run failed: unreadable data, a locked database or an error from the warehouse."""

    exit_code = 1


class UsageError(SqlbayesError):
    """The call is wrong: it names a file, column or model that does not exist, or its options clash."""

    exit_code = 2


class SqlbayesWarning(UserWarning):
    """The call went on, but its result may not be what was meant."""


def warn(message: str) -> None:
    """Log a warning, and issue it from the line that called sqlbayes."""
    LOGGER.warning(message)
    frame, level = inspect.currentframe(), 1
    while frame and str(frame.f_globals.get("__package__")).partition(".")[0] == "sqlbayes":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SqlbayesWarning, stacklevel=level)


def option(name: str, value: str | bool | None = None) -> str:
    """An option as the caller would type it: `--method tune` for the command, `method='tune'` in Python."""
    if not ON_COMMAND_LINE.get():
        return f"`{name}`" if value is None else f"{name}={value!r}"
    flag = ("--no-" if value is False else "--") + name.replace("_", "-")
    return f"{flag} {shlex.quote(value)}" if isinstance(value, str) else flag
