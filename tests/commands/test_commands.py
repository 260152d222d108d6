"""The commands that edit the configuration and read the store, run in this process."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from webwatch.cli import COMMANDS, main
from webwatch.config.load import load
from webwatch.model.base import timestamp
from webwatch.model.changes import Change, Edit, Muted
from webwatch.model.reading import Attachment
from webwatch.model.state import PageState, Run, SiteState

HOSTILE = "[bold]공고[/bold] :smile: \x1b]0;title\x07\x1b[2J\x9b31m\u202e\r끝"


@pytest.fixture
def webwatch(project, monkeypatch):
    monkeypatch.chdir(project.path)
    for name in ("MONGO_URI", "WEBWATCH_CONFIG", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def run(*words, code=0, **options):
        result = CliRunner().invoke(main, words, catch_exceptions=False, **options)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def filled(project, sqlite_store):
    project.configure(
        sites={name: {"url": f"https://{name}.example.org/"} for name in ("jobs", "news", "idle")}
    )
    now = time.time()

    def change(id, site, kind, age, **fields):
        fields = {"page": id, "url": f"https://example.org/{id}", "title": id} | fields
        return Change(id=id, site=site, kind=kind, detected=timestamp(now - age), **fields)

    edits = [
        Edit("모집 인원 15명", "모집 인원 25명"),
        Edit("", HOSTILE),
        Edit("a " + HOSTILE, "b " + HOSTILE),
    ]
    files = [Attachment(name=HOSTILE, url="https://example.org/f", error=HOSTILE)]
    sqlite_store.put(
        [
            change("edited", "jobs", "updated", 60, edits=edits, subjects=["채용"]),
            change(
                "hostile",
                "news",
                "new",
                7200,
                title=HOSTILE,
                url=HOSTILE,
                summary=[HOSTILE],
                attachments=files,
            ),
            change("old", "news", "removed", 10 * 86400, keywords=[HOSTILE]),
            change("first", "news", "baseline", 30),
        ]
    )
    page = {"site": "jobs", "role": "start", "link": None, "url": "https://example.org/", "title": HOSTILE}
    muted = [Muted("view counter", "조회 7", "조회 9")]
    sqlite_store.put([PageState(id="p", muted=muted, muted_at=now, **page), PageState(id="q", **page)])
    sqlite_store.put(
        [
            SiteState(id="jobs", checked=now - 300, notes=["The page cap was reached."]),
            SiteState(id="news", checked=now - 60, failures=2, error="HTTP 503 " + HOSTILE),
        ]
    )
    sqlite_store.put([Run(id="r", node="here", started=now - 9, finished=now, sites=2, checked=7, failed=1)])


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_adding_says_where_it_made_a_new_configuration(webwatch, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(elsewhere)
    assert webwatch("add", "example.org/jobs").stderr == f"Made {elsewhere / 'webwatch.toml'}\n"
    assert webwatch("add", "example.org/news").stderr == ""


def test_adding_a_site_under_its_other_scheme_says_which_is_watched(webwatch):
    webwatch("add", "example.org/jobs")
    assert "example-jobs, but over https; to change" in webwatch("add", "http://example.org/jobs").stdout


@pytest.mark.parametrize(
    ("keys", "said"), [({"subjects": ["체용"]}, 'no subject "체용"'), ({"match": "(채용"}, "never closed")]
)
def test_a_rule_that_cannot_match_is_named_before_it_misses_a_post(webwatch, project, server, keys, said):
    rule = {"to": server.serve("/hook", "ok").replace("http", "json"), **keys}
    project.configure(sites={"jobs": {"url": server.origin}}, alerts={"mine": rule})
    assert said in webwatch("alerts", "test", code=1).stdout
    assert said in webwatch("status").stdout


def test_sites_are_added_once_and_removed(webwatch):
    shown = webwatch(
        "add", "example.org/jobs", "https://example.com/", "--depth", "0", "--ignore", ".ad"
    ).stdout
    assert "Added example-jobs\nAdded example\n" in shown
    assert (load().sites["example"].depth, load().sites["example"].ignore) == (0, (".ad",))
    assert webwatch("add", "example.org/jobs").stdout == "Already watching example-jobs\n"
    webwatch("add", "https://a.org/1", "https://a.org/2", "--name", "두 곳")
    webwatch("remove", "example", "example-jobs")
    assert {name: len(site.url) for name, site in load().sites.items()} == {"두 곳": 2}
    assert "not a length of time" in webwatch("add", "https://b.org/", "--every", "often", code=1).stderr


def test_import_says_what_it_left_and_can_be_repeated(webwatch):
    sheet = "이름,주소,담당\n공고,https://a.org/,1팀\n공고,https://b.org/,2팀\n".encode("cp949")
    result = webwatch("import", "-", input=sheet)
    assert "Imported 2 sites." in result.stdout and '"담당": not carried over' in result.stderr
    assert "Imported 0 sites." in webwatch("import", "-", input=sheet).stdout
    assert list(load().sites) == ["공고", "공고-2"]


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ([], ["edited", "hostile", "old"]),
        (["--limit", "1"], ["edited"]),
        (["--site", "news"], ["hostile", "old"]),
        (["--subject", "채용"], ["edited"]),
        (["--since", "3h"], ["edited", "hostile"]),
        (["--since", "2001. 3. 2."], ["edited", "hostile", "old"]),
        (["--since", "2999-01-01 09:00"], []),
    ],
)
def test_changes_are_filtered(webwatch, filled, words, ids):
    assert [record["id"] for record in records(webwatch("changes", "--json", *words))] == ids
    assert webwatch("changes", "--csv", *words).stdout_bytes.count(b"\r\n") == len(ids) + 1


def test_an_edit_is_readable_without_colour(webwatch, filled):
    assert "모집 인원 [-15명-]{+25명+}" in webwatch("changes").stdout


def test_muted_edits_are_shown_with_their_reason(webwatch, filled):
    shown = webwatch("changes", "--muted").stdout
    assert "view counter" in shown and "조회 [-7-]{+9+}" in shown
    assert [page["muted"][0]["after"] for page in records(webwatch("changes", "--muted", "--json"))] == [
        "조회 9"
    ]


def test_a_counter_on_every_page_of_a_site_is_shown_once(webwatch, filled, sqlite_store):
    first = sqlite_store.get(PageState, ["p"])["p"]
    sqlite_store.put([replace(first, id="same"), replace(first, id="elsewhere", site="news")])
    shown = webwatch("changes", "--muted").stdout
    assert shown.count("조회") == 2 and "and 1 repeat" in shown
    assert webwatch("changes", "--muted", "--full").stdout.count("조회") == 3


@pytest.mark.parametrize(
    "words", ["changes", "changes --full", "changes --muted", "changes --json", "status"]
)
def test_page_text_reaches_the_terminal_only_as_text(webwatch, filled, words):
    shown = webwatch(
        *words.split(), color=True, env={"FORCE_COLOR": "1", "TERM": "xterm"}
    ).stdout_bytes.decode()
    assert "[bold]공고[/bold] :smile:" in shown
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", re.sub(r"\x1b\[[\d;]*m", "", shown))


def test_status_tells_health_and_the_last_runs(webwatch, filled):
    shown = webwatch("status").stdout
    for part in ("5 min ago", "HTTP 503", "page cap", "3 sites: 1 failing, 1 waiting, 1 ok", "7 pages"):
        assert part in shown
    sites = records(webwatch("status", "--json"))
    assert [(site["site"], site["health"]) for site in sites] == [
        ("jobs", "ok"),
        ("news", "failing"),
        ("idle", "waiting"),
    ]
    assert [run["failed"] for run in records(webwatch("status", "--runs", "--json"))] == [1]


def test_mistakes_get_a_remedy(webwatch, filled):
    assert 'did you mean "jobs"?' in webwatch("changes", "--site", "job", code=1).stderr
    assert 'did you mean "jobs"?' in webwatch("status", "job", code=1).stderr
    assert '"my board" must be an address' in webwatch("add", "my board", code=2).stderr
    assert "such as 3d" in webwatch("changes", "--since", "03/02", code=2).stderr
    assert "status" in webwatch("stauts", code=2).stderr


def test_with_no_sites_it_says_how_to_add_one(webwatch):
    assert "webwatch add URL" in webwatch("status").stdout
    assert "webwatch add URL" in webwatch("changes").stdout


@pytest.mark.parametrize("words", ["status", "changes", "search 공고"])
def test_in_a_folder_without_the_file_it_names_the_folder(webwatch, project, words):
    (project.path / "webwatch.toml").unlink()
    assert f"{project.path} has no webwatch.toml" in webwatch(*words.split()).output
    assert webwatch("status", "--json").stdout == ""


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_is_in_the_manual(webwatch, name):
    assert "Usage:" in webwatch(name, "--help").stdout
    assert f"`webwatch {name}" in (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")


@pytest.mark.parametrize("word", ["--help", "changes", "status"])
def test_quick_commands_load_no_heavy_library(project, filled, word):
    code = f"import sys; from webwatch.cli import main; main([{word!r}], standalone_mode=False)"
    code += "; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code], cwd=project.path, env=project.env, text=True
    )
    assert not {"scrapy", "pymongo", "konlpy", "numpy", "tomlkit", "selectolax"} & set(loaded.split())


@pytest.mark.parametrize(
    "line",
    [
        *("search 공고", "changes", "changes --csv", "status", "status --runs", "trends", "concepts"),
        *(f"analyse {os.devnull}", "alerts waiting", "export", "prune 1d", "reindex"),
    ],
)
def test_a_command_that_adds_nothing_leaves_nothing_in_the_wrong_folder(webwatch, project, line):
    (project.path / "webwatch.toml").unlink()
    webwatch(*line.split())
    assert not list(project.path.iterdir())
