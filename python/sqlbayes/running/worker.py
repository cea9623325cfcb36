"""A script that keeps dbt loaded, and runs one command for each line of its input.

A line is the JSON of a key, dbt's arguments, a folder, an environment and the cache's files. Commands with
the same key share one parse. dbt's log goes to standard output, and after it a line with END and the exit
status. The script imports nothing of sqlbayes, which would delay dbt's start.
"""

import gc
import hashlib
import json
import marshal
import os
import pickle
import re
import sys
import threading
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from types import CodeType
from typing import Any

END = "sqlbayes_worker_status="
PARSES_KEPT = 4
# A macro's opening tag, in which a string may hold any character.
SIGNATURE = re.compile(r"""\s*\{%-?\s*macro\s(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^'"])*?%\}""")


def read_entry(path: str | None) -> bytes | None:
    """What `write_entry` stored, unless it is missing or damaged."""
    if path:
        with suppress(OSError):
            checksum, _, content = Path(path).read_bytes().partition(b"\n")
            if checksum.decode("latin-1") == hashlib.sha256(content).hexdigest():
                with suppress(OSError):
                    os.utime(path)
                return content
    return None


def write_entry(path: str, content: bytes) -> None:
    """A write that is cut short, or mixed with another's, leaves a file that fails its checksum."""
    with suppress(OSError):
        Path(path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        Path(path).write_bytes(hashlib.sha256(content).hexdigest().encode() + b"\n" + content)


def spare_work_on_macros(codes: dict[str, CodeType]) -> None:
    """Have a macro's body read only when it is first called, and then only if `codes` lacks it."""
    from dbt_common.clients.jinja import BaseMacroGenerator
    from jinja2 import Environment

    parse, compile_template, get_macro = Environment.parse, Environment.compile, BaseMacroGenerator.get_macro
    compiling = threading.Lock()

    # dbt parses each macro for its signature, and again for the macros that it calls, which only generic
    # tests and `state:modified` need. Compiling does not go through this method.
    def parse_signature(self: Environment, source: str, *others: Any, **named: Any) -> Any:
        tag = SIGNATURE.match(source)
        return parse(self, tag[0] + "{% endmacro %}" if tag else source, *others, **named)

    # Only macros are kept: other templates, such as those of a profile, may hold secrets.
    def compile_once(self: Environment, source: Any, *others: Any, **named: Any) -> Any:
        if others or named or not (isinstance(source, str) and SIGNATURE.match(source)):
            return compile_template(self, source, *others, **named)
        with compiling:
            if source not in codes:
                # Folding constants takes longer than it saves. dbt makes an environment for each template.
                self.optimized = False
                codes[source] = compile_template(self, source)
        return codes[source]

    # dbt would make a macro's function anew for each call. It looks names up when it runs, so one is enough.
    def get_macro_once(self: Any) -> Any:
        if "sqlbayes_function" not in vars(self):
            self.sqlbayes_function = get_macro(self)
        return self.sqlbayes_function

    Environment.parse = parse_signature  # type: ignore[method-assign]
    Environment.compile = compile_once  # type: ignore[method-assign]
    BaseMacroGenerator.get_macro = get_macro_once  # type: ignore[method-assign]


def main() -> None:
    # What dbt makes while it is imported is never garbage, and little of the rest is.
    gc.disable()
    from dbt.cli.main import dbtRunner
    from dbt.contracts.graph.manifest import Manifest

    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    # A thread whose query has ended would wait 5 ms for the one that is running Jinja, several times over.
    sys.setswitchinterval(0.0005)
    parses: dict[str, Any] = {}
    codes: dict[str, CodeType] = {}
    spare_work_on_macros(codes)
    for line in sys.stdin:
        key, common, command, directory, environment, files = json.loads(line)
        os.chdir(directory)
        os.environ.clear()
        os.environ.update(environment)
        if not codes and (content := read_entry(files["macros"])):
            codes.update(marshal.loads(content))
        known = len(codes)
        if key not in parses and (content := read_entry(files["parse"])):
            parses[key] = Manifest(**pickle.loads(content))
        outcome = None if key in parses else dbtRunner().invoke(["parse", *common])
        if outcome and outcome.success:
            parses[key] = outcome.result
            # This is before the run, which adds the user's names to the models.
            if files["parse"]:
                # A Manifest pickles its fields by position, and its private lookups land in the wrong ones.
                public = [each.name for each in fields(Manifest) if not each.name.startswith("_")]
                write_entry(files["parse"], pickle.dumps({name: vars(parses[key])[name] for name in public}))
        if key in parses:
            outcome = dbtRunner(parses[key]).invoke([*command, *common])
        parses = dict(list(parses.items())[-PARSES_KEPT:])
        if len(codes) > known:
            write_entry(files["macros"], marshal.dumps(codes))
        # dbt-duckdb would keep its file locked.
        if connections := sys.modules.get("dbt.adapters.duckdb.connections"):
            connections.DuckDBConnectionManager.close_all_connections()
        assert outcome
        print(f"\n{outcome.exception or ''}\n{END}{int(not outcome.success)}", flush=True)


if __name__ == "__main__":
    main()
