"""The `dbt` command, in a fork of a process that has already imported it and read the macros.

Most of a small run is that start-up, and the tests have hundreds of runs.
"""

from __future__ import annotations

import json
import multiprocessing
import os
import runpy
import secrets
import socketserver
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

PATIENCE = 2400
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


CLIENT = """#!{python} -IS
import json, os, socket, sys
with socket.create_connection({address}) as server:
    server.sendall(json.dumps([{token!r}, sys.argv[1:], os.getcwd(), dict(os.environ)]).encode() + b"\\n")
    status, output = json.load(server.makefile())
sys.stdout.buffer.write(output.encode())
sys.exit(status)
"""


@contextmanager
def executable(script: str, path: Path) -> Iterator[Path]:
    """Write a program that has this process `run` the script, for callers that start dbt themselves."""
    token = secrets.token_hex()

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            given, arguments, folder, environment = json.loads(self.rfile.readline())
            if given == token:
                self.wfile.write(json.dumps(run([script, *arguments], folder, environment)).encode())

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        path.write_text(CLIENT.format(python=sys.executable, address=server.server_address, token=token))
        path.chmod(0o700)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield path
        finally:
            server.shutdown()
