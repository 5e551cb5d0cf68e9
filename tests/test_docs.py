"""The examples in the README and the docs run, and the docs name every command and option."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import miner
from miner.cli.main import commands
from tests.servers import MYSQL_HOME, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(<!-- not run -->\n)?```(\w*)\n(.*?)```", re.DOTALL)
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
EVERYDAY = ("README.md",)


def examples(page):
    return [(kind, code) for skip, kind, code in BLOCK.findall(page.read_text()) if not skip]


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=() if page.name in EVERYDAY else pytest.mark.slow)
        for page in PAGES
        if any(kind in ("sh", "python") for kind, _ in examples(page))
    ],
)
def test_the_examples_run(page, request):
    if any("online_retail.parquet" in code for _, code in examples(page)):
        shutil.copy(request.getfixturevalue("data") / "online_retail.parquet", ".")
    miner.demo("miner.duckdb")
    printed, python = "", {}
    for kind, code in examples(page):
        if kind == "python":
            exec(code, python)
        elif kind == "sh":
            shell = ["bash", "-e", "-c", code]
            done = subprocess.run(shell, env=os.environ | {"PATH": PATH}, capture_output=True)
            assert done.returncode == 0, f"{code}\n{done.stderr.decode()}"
            printed = done.stdout.decode()
        elif kind == "text" and page.name == "tutorial.md":
            assert " ".join(code.split()) in " ".join(printed.split())


def test_every_command_and_option_is_documented():
    manual = "\n".join(page.read_text() for page in PAGES)
    reference = (ROOT / "docs" / "reference.md").read_text()
    for name, command in commands.commands.items():
        assert re.search(f"`{name}[ `]", reference), name
        params = [
            p for each in getattr(command, "commands", {"": command}).values() for p in each.params
        ]
        for flag in (flag for each in params for flag in each.opts if flag[0] == "-"):
            assert re.search(rf"{flag}(?![\w-])", manual), f"{name} {flag}"


def test_every_view_is_documented():
    reference = (ROOT / "docs" / "reference.md").read_text()
    for view in miner.mine([["a"]], keep="all").views:
        assert re.sub(r"\d+", "<k>", view.replace("run_", "`<name>_")) + "`" in reference


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                heading = rf"(?im)^#+ {anchor.replace('-', '.')}$"
                assert re.search(heading, linked.read_text()), f"{page.name}: {anchor}"


@pytest.mark.engines("postgresql", "mysql")
def test_the_compose_files_table_is_mined_by_the_readmes_command(db):
    db.sql((ROOT / "docker" / "shop.sql").read_text())
    run = miner.mine("order_lines", db=db.url, basket="order_id", item="product")
    assert next(iter(run.related("pesto")))["related_item"] == "pasta"


@pytest.mark.slow
def test_the_compose_file_is_valid_and_listens_on_loopback():
    compose = [MYSQL_HOME / "bin" / "docker-compose", "-f", ROOT / "docker-compose.yml"]
    for profile, services in (([], 2), (["--profile", "trino"], 3)):
        config = subprocess.check_output([*compose, *profile, "config"], text=True)
        assert config.count("published:") == config.count("host_ip: 127.0.0.1") == services
        assert config.count("healthcheck:") == services
