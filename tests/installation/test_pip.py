"""Plain pip installs the project in a new environment, and the command trains away from any checkout."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys

import pytest
from support.project import ROOT

# Nothing may lead pip to other versions, or Python to this checkout. The index's settings stay.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PIP_CONSTRAINT", "PYTHONPATH", "SQLBAYES_DBT", "VIRTUAL_ENV")
}


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    """A repository of this checkout's files, committed or not."""
    path = tmp_path / "clone"
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, path / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Release"]):
        run("git", *identity, *command, cwd=path)
    return path


@pytest.fixture
def programs(tmp_path):
    """The bin folder of a new environment."""
    run(sys.executable, "-m", "venv", "environment", cwd=tmp_path)
    return tmp_path / "environment" / "bin"


def folder(clone, pip):
    return clone


def wheel(clone, pip):
    run(pip, "wheel", "--no-deps", "--wheel-dir", "dist", ".", cwd=clone)
    (built,) = (clone / "dist").iterdir()
    return built


def git_url(clone, pip):
    return f"git+{clone.as_uri()}"


@pytest.mark.parametrize("requirement", [folder, wheel, git_url])
def test_installs_and_trains(tmp_path, clone, programs, requirement):
    # Compiling every module of every dependency takes long, and changes no version.
    run(programs / "pip", "install", "--no-compile", requirement(clone, programs / "pip"), cwd=tmp_path)
    shutil.copy(clone / "seeds" / "penguins.csv", tmp_path)
    shutil.rmtree(clone)

    trained = run(
        programs / "sqlbayes", "train", "penguins.csv", "--label", "species", "--json", cwd=tmp_path
    )

    assert json.loads(trained)["held_out"]["accuracy"] > 0.9
