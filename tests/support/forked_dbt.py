"""The `dbt` command, in a fork of a process that has already imported it and read the macros.

Most of a small run is that start-up, and the tests have hundreds of runs.
"""

from __future__ import annotations

import multiprocessing
import os
import runpy
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

PATIENCE = 1200
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["support.warm_dbt"])


def run(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> tuple[int, str]:
    """The exit status and the output of a Python script and its arguments."""
    # The server does not inherit sys.path.
    os.environ["PYTHONPATH"] = os.pathsep.join(
        dict.fromkeys([str(Path(__file__).parents[1]), *_search_path()])
    )
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as output:
        process = FORKS.Process(target=_become, args=(command, folder, dict(environment), output.name))
        process.start()
        process.join(PATIENCE)
        process.kill()
        process.join()
        return process.exitcode or 0, output.read()


def _search_path() -> list[str]:
    return [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]


def _become(command: Sequence[str], folder: Path, environment: Mapping[str, str], output: str) -> None:
    file = os.open(output, os.O_WRONLY | os.O_APPEND)
    for stream in (1, 2):
        os.dup2(file, stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = list(command)
    runpy.run_path(command[0], run_name="__main__")
