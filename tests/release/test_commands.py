"""The commands return what the release's did, from a database that it wrote."""

import pytest

from .command_calls import OUTCOMES, TABLES, prepare
from .stored import assert_same, close_to, recorded


@pytest.fixture
def folder(tmp_path):
    prepare(tmp_path)
    return tmp_path


@pytest.mark.parametrize("call", TABLES)
def test_same_rows(folder, call):
    assert_same(call(folder), recorded("commands")[call.__name__], ordered=True)


@pytest.mark.parametrize("call", OUTCOMES)
def test_same_outcome(folder, call):
    """A later version may add keys."""
    outcome = call(folder)
    for key, value in recorded("commands")[call.__name__].items():
        assert outcome[key] == close_to(value), key
