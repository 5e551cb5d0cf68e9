"""Installed away from the checkout, the miner finds its SQL and its templates."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.servers import ROOT


def run(*arguments, **how):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **how)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_mines_a_table(way, tmp_path):
    project, site = tmp_path / "project", tmp_path / "site"
    for folder in ("miner", "sql"):
        shutil.copytree(
            ROOT / folder, project / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, project)
    pip = [sys.executable, "-m", "pip", "-q"]
    if way == "wheel":
        run(*pip, "wheel", "--no-deps", "-w", "dist", project)
        (source,) = (tmp_path / "dist").glob("*.whl")
    else:
        git = [
            "git",
            "-C",
            project,
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
        ]
        for step in (["init"], ["add", "."], ["commit", "-m", "all"]):
            run(*git, *step)
        source = f"git+{project.as_uri()}"
    run(*pip, "install", "--no-deps", "--target", site, source)

    def files(folder):
        return {p.relative_to(folder) for p in folder.rglob("*.*") if "__pycache__" not in p.parts}

    assert files(site / "miner") == files(ROOT / "miner")
    assert files(site / "miner_sql") == files(ROOT / "sql")
    environment = os.environ | {"PYTHONPATH": str(site)}
    where = "import miner, miner_sql; print(miner.__file__, miner_sql.__file__)"
    assert run(sys.executable, "-c", where, env=environment).count(str(site)) == 2
    assert "62 rules" in run(site / "bin" / "miner", "demo", env=environment)
