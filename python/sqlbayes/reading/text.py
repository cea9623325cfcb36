"""From a file's bytes to its text."""

from __future__ import annotations

import gzip
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import chardet

from ..common.names import shown
from ..errors import SqlbayesError, UsageError
from .options import Task, flag

SAMPLE_BYTES = 2_000_000
# With more candidates, Windows-1252 files with few accents are taken for something else.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp932")


@contextmanager
def opened(path: Path, task: Task) -> Iterator[TextIO]:
    """The text of a file, which may be gzipped, with its line ends as they are."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as file:
        sample = file.read(SAMPLE_BYTES)
    found = chardet.detect(sample, max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS)["encoding"]
    is_plain = not found or (sample.isascii() and not is_unicode(found))
    encoding = task.options.encoding or ("utf-8" if is_plain else str(found))
    if not task.options.encoding and not is_unicode(encoding):
        # Unicode shows itself. Other encodings look alike, so that of training counts, and it is reported.
        encoding = task.trained.file.encoding or encoding
        word = re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", sample.decode(encoding, errors="replace"))
        task.notify(
            f"{task.where} was read as {encoding}, which gives {shown(word[0] if word else '')}. "
            f"If that is wrong, pass {flag('encoding')}."
        )
    try:
        "".encode(encoding)
    except LookupError:
        raise UsageError(f"{flag('encoding', encoding)} is unknown. Examples: utf-8, cp1250, gbk.") from None
    try:
        with opener(path, "rt", encoding=encoding, newline="") as text:
            yield text
    except UnicodeError as error:
        if found == encoding == "utf-8":
            raise SqlbayesError(
                f"{task.where} starts as UTF-8 and goes on in another encoding. Save all of it in one."
            ) from error
        raise SqlbayesError(f"{task.where} is not {encoding} text. Pass {flag('encoding')}.") from error


def is_unicode(encoding: str) -> bool:
    return encoding.lower().startswith("utf")
