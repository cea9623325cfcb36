"""Stopping the command on SIGTERM or SIGINT."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


class Stopped(BaseException):
    """Leaving by an exception stops dbt, rolls a write back and removes the temporary files."""

    def __init__(self, number: int) -> None:
        super().__init__("interrupted." if number == signal.SIGINT else "terminated.")
        self.exit_code = 128 + number


@contextmanager
def stopping() -> Iterator[None]:
    """After either signal, the block ends with `Stopped`.

    DuckDB and the spreadsheet reader replace an exception that is raised inside them with one of their own,
    so the signal is also remembered.
    """
    received: list[int] = []

    def stop(number: int, frame: FrameType | None) -> None:
        # A repeated signal, which `timeout` sends, must not cut the cleaning up short.
        cleaning_up = bool(received and sys.exception())
        received.append(number)
        if not cleaning_up:
            raise Stopped(number)

    for number in (signal.SIGINT, signal.SIGTERM):
        # A shell has its background jobs ignore SIGINT.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)
    try:
        yield
    finally:
        if received:
            raise Stopped(received[0])
