"""The manual's examples run, its links lead somewhere, and its limits are those of the code."""

import re
import shlex
import subprocess
from importlib import import_module
from pathlib import Path

import click
import pytest

from tests.project import PROGRAMS
from tests.sites import Board
from webwatch.cli import main
from webwatch.config.load import parse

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


def test_the_readmes_commands_find_a_new_post(project, server):
    board = Board(server)
    (script,) = [block for block in blocks(ROOT / "README.md", ["sh"]) if "pip install" in block]
    steps = [shlex.split(line, comments=True) for line in script.splitlines()[2:-1]]
    project.env["SCRAPY_SETTINGS_MODULE"] = "webwatch.settings"

    def run(program, *words):
        command = [PROGRAMS / program, *(board.url if "example.org" in word else word for word in words)]
        return subprocess.check_output(command, cwd=project.path, env=project.env, text=True)

    run(*steps[0])
    run(*steps[1])
    board.add(title="인공지능 바우처 공고")
    assert ["인공지능 바우처 공고" in run(*step) for step in steps[1:]] == [False, True, True]
