"""The manual's examples run, its links lead somewhere, and its limits are those of the code."""

import json
import os
import re
import shlex
import subprocess
from importlib import import_module
from pathlib import Path

import click
import pytest

from tests.alerts.kit import Hook
from tests.project import PROGRAMS
from tests.sites import Board, prose
from webwatch.cli import COMMANDS, main
from webwatch.config.load import load, parse
from webwatch.config.schema import Alert, Cluster, Language, Serve, Site, Stream
from webwatch.config.validate import keys

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [code for label, code in found if label in language]


@each_page
def test_configuration_examples_are_valid(page):
    for example in blocks(page, ["toml"]):
        named = {
            name for line in re.findall(r"sites = (.*)", example) for name in re.findall(r'"(.+?)"', line)
        }
        others = "".join(
            f'\n[sites."{name}"]\nurl = "https://example.org/"' for name in named if name + "]" not in example
        )
        assert parse(example + others)


@each_page
def test_commands_and_their_options_exist(page):
    lines = [line for block in blocks(page, ["sh", ""]) for line in block.splitlines()]
    for line in lines:
        for call in re.findall(r"(?:^|\| |= ?\S+ )webwatch (\w[^|<>#]*)", line):
            name, *words = shlex.split(call.replace("[", "").replace("]", ""))
            command = main.get_command(click.Context(main), name)
            commands = [command, *getattr(command, "commands", {}).values()]
            options = {option for own in commands for param in own.params for option in param.opts}
            assert {word for word in words if word.startswith("--")} <= options, line


@each_page
def test_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        other = page.parent / target if target else page
        assert other.exists(), target
        titles = re.findall(r"^#+ (.*)", other.read_text("utf-8"), re.MULTILINE) if heading else [""]
        assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], (
            target
        )


def test_the_stated_limits_are_those_of_the_code():
    rows = re.findall(
        r"\| ([\d,]+)[^|]*\| `([\w.]+)\.([A-Z_]+)`", (ROOT / "docs/limits.md").read_text("utf-8")
    )
    assert len(rows) > 25
    for stated, module, name in rows:
        number = int(stated.replace(",", ""))
        assert getattr(import_module(f"webwatch.{module}"), name) in (
            number,
            number * 10**6,
            number * 2**20,
        ), name


def script(name, holding):
    (found,) = [block for block in blocks(ROOT / "docs" / name, ["sh"]) if holding in block]
    return found


def shell(project, text):
    """Run an example as it is written, and stop at the first command that fails."""
    env = project.env | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-e", "-o", "pipefail", "-c", text]
    return subprocess.check_output(command, cwd=project.path, env=env, text=True)


def first_cells(name):
    """What the tables of a page quote in their first column."""
    cells = re.findall(r"^\| (`.*?`) \|", (ROOT / "docs" / name).read_text("utf-8"), re.MULTILINE)
    return [re.findall(r"`(.+?)`", cell) for cell in cells]


def test_every_key_and_command_is_in_a_table():
    named = {
        word for page in ("configuration.md", "alerts.md") for cell in first_cells(page) for word in cell
    }
    for table in (Site, Alert, Language, Stream, Serve, Cluster):
        assert keys(table).keys() - named <= {"from_web"}
    listed = {cell[0].split()[1] for cell in first_cells("commands.md") if cell[0].startswith("webwatch ")}
    assert listed == COMMANDS.keys()


def test_the_example_of_add_and_remove_leaves_two_sites(project):
    shell(project, script("commands.md", "webwatch remove"))
    assert list(load(project.path / "webwatch.toml").sites) == ["example", "example-news"]


def test_the_korean_quickstart_finds_a_post_and_sends_an_alert(project, server):
    board, hook = Board(server), Hook(server)
    board.add(title="인공지능 바우처 공고")
    commands = script("quickstart.ko.md", "webwatch preview")
    shown = shell(project, re.sub(r'https://[^"]+', board.url, commands))
    assert shown.count("인공지능 바우처 공고") == 2 and "1 site: 1 ok" in shown
    with (project.path / "webwatch.toml").open("a", encoding="utf-8") as file:
        file.writelines(blocks(ROOT / "docs/quickstart.ko.md", ["toml"]))
    shell(project, re.sub(r'https://[^"]+', hook.address, script("quickstart.ko.md", "alerts test")))
    assert "알림" in hook.text


def test_the_example_of_a_backup_moves_a_store_to_mongodb(project, server, mongo_uri):
    project.watch(Board(server, 3).url)
    shell(project, script("deployment.md", "webwatch export").replace("mongodb://db/webwatch", mongo_uri))
    project.env["MONGO_URI"] = mongo_uri
    assert len(project.records("search", "--json", "제2호")) >= 1
    assert project.crawl(baselines=True) == []


def test_the_web_pages_examples_routes_and_metrics_are_the_servers(project, server):
    (project.path / "sites.csv").write_text(f"name,url\njobs,{server.origin}/jobs\n")
    project.watch(server.serve("/", prose(1)))
    with (project.path / "webwatch.toml").open("a") as file:
        file.write("[serve]\nallow_private = true\n")
    with project.start("serve", "--port", 0, stderr=subprocess.PIPE) as service:
        try:
            origin = next(found[0] for line in service.stderr if (found := re.search(r"http://[^/]+", line)))
            calls = script("web.md", "curl").replace("http://127.0.0.1:8000", origin)
            shell(project, calls.replace("https://example.org", server.origin).replace("curl", "curl -fs"))
            paths = json.loads(shell(project, f"curl -fs {origin}/api/openapi.json"))["paths"]
            metrics = re.findall(r"TYPE webwatch_(\w+)", shell(project, f"curl -fs {origin}/metrics"))
        finally:
            service.terminate()
    assert list(load(project.path / "webwatch.toml").sites) == ["site", "grants", "jobs"]
    named = {word.split()[-1].partition("?")[0] for cell in first_cells("web.md") for word in cell}
    assert {word for word in named if word.startswith("/")} == paths.keys() - {"/metrics"}
    assert metrics and set(metrics) <= named


def test_the_readmes_commands_find_a_new_post(project, server):
    board = Board(server)
    (commands,) = [block for block in blocks(ROOT / "README.md", ["sh"]) if "pip install" in block]
    steps = [shlex.split(line, comments=True) for line in commands.splitlines()[2:-1]]
    project.env["SCRAPY_SETTINGS_MODULE"] = "webwatch.settings"

    def run(program, *words):
        command = [PROGRAMS / program, *(board.url if "example.org" in word else word for word in words)]
        return subprocess.check_output(command, cwd=project.path, env=project.env, text=True)

    run(*steps[0])
    run(*steps[1])
    board.add(title="인공지능 바우처 공고")
    assert ["인공지능 바우처 공고" in run(*step) for step in steps[1:]] == [False, True, True]
