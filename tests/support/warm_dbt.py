"""Importing this parses a project with dbt's own caches for tests turned on, and compiles the macros."""

import gc
import tempfile
from pathlib import Path

from dbt.cli.main import dbtRunner
from dbt_common.clients.jinja import template_cache
from dbt_common.tests import enable_test_caching

from support.project import Project

gc.disable()
enable_test_caching()
# The static parser would start threads, which a fork lacks and waits for.
with tempfile.TemporaryDirectory() as folder:
    project = Project(Path(folder))
    project.model("rows", f"from {{{{ {project.source('raw')} }}}}")
    places = ["--project-dir", folder, "--profiles-dir", folder]
    parsed = dbtRunner().invoke(
        [
            "parse",
            "--no-static-parser",
            *places,
            "--log-level=none",
            "--log-level-file=none",
            "--no-send-anonymous-usage-stats",
        ]
    )
for macro in parsed.result.macros.values():
    template_cache.get_node_template(macro)
gc.freeze()
gc.set_threshold(100_000)
gc.enable()
