"""Scrapy's own commands, and `preview`."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.project import PROGRAMS
from tests.sites import Board, prose

MANUAL = Path(__file__).parents[2] / "docs" / "crawling.md"


@pytest.fixture
def scrapy(project, server):
    project.configure(
        sites={n: {"url": server.serve(f"/{n}", prose(n, extra="<p>[rows]</p>"))} for n in "abc"}
    )
    project.env["SCRAPY_SETTINGS_MODULE"] = "webwatch.settings"

    def run(*words):
        command = [PROGRAMS / "scrapy", *words]
        done = subprocess.run(command, cwd=project.path, env=project.env, text=True, capture_output=True)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


def test_each_site_is_a_spider_and_newsites_is_all(scrapy, server):
    assert scrapy("list").stdout.split() == ["a", "b", "c", "newsites"]
    scrapy("crawl", "a")
    scrapy("crawl", "newsites", "-a", "site=b,c")
    assert server.targets[0] == "/a" and sorted(server.targets) == ["/a", "/b", "/c"]
    done = scrapy("crawl", "newsites")
    assert done.returncode == 0
    assert done.stderr.startswith("Checked 3 pages on 3 sites") and done.stderr.endswith("nothing changed.\n")


def test_one_address_can_be_crawled_without_configuring_it(scrapy, server):
    url = server.serve("/loose", prose(1))
    done = scrapy("crawl", "newsites", "-a", f"url={url}", "-o", "-:jsonl")
    assert json.loads(done.stdout)["url"] == url and server.targets == ["/loose"]


def test_newsites_uses_the_subclass_in_the_manual(scrapy, project, server):
    example = MANUAL.read_text("utf-8").split("```python\n")[1].partition("```")[0]
    project.patch("")
    (project.path / "patch" / "own.py").write_text(example.replace('"grants"', '"b"'))
    done = scrapy("crawl", "newsites", "-s", "SPIDER_MODULES=webwatch.spiders,own", "-o", "-:jsonl")
    repaired = [r["site"] for r in map(json.loads, done.stdout.splitlines()) if "[rows]" not in r["text"]]
    prepared = {request.target for request in server.received if request.headers["X-Requested-With"]}
    assert repaired == ["b"] and prepared - {"/robots.txt"} == {"/b"}


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        (["newsite"], 'no site "newsite"'),
        (["newsites", "-a", "mode=ful"], '"full"'),
        (["a", "-a", "sites=a"], '"site"'),
    ],
)
def test_a_wrong_name_fails_with_the_remedy(scrapy, words, remedy):
    done = scrapy("crawl", *words)
    assert done.returncode == 1 and remedy in done.stderr


def test_a_broken_configuration_fails_plainly(scrapy, project):
    project.configure(sites={"a": {"url": "http://127.0.0.1/", "dept": 1}})
    for words in (["crawl", "newsites"], ["list"]):
        done = scrapy(*words)
        assert done.returncode == 1 and "depth" in done.stderr


def test_with_no_sites_it_says_how_to_add_one(project):
    (project.path / "webwatch.toml").write_text("")
    assert "webwatch add" in project.run("crawl").stderr


def test_a_crawl_in_a_folder_with_no_configuration_fails(project):
    (project.path / "webwatch.toml").unlink(missing_ok=True)
    done = project.run("crawl", check=False)
    assert done.returncode == 1 and "WEBWATCH_CONFIG" in done.stderr
    assert not (project.path / "webwatch.db").exists()


def test_preview_reads_each_address_and_stores_nothing(project, server):
    board = Board(server, 12, files=True)
    addresses = [board.url, server.origin + "/missing", board.address(3), "ftp://elsewhere"]
    listing, missing, post, odd = project.records("preview", "--json", *addresses)
    assert (listing["kind"], len(listing["posts"]), listing["posts"][0]["url"]) == (
        "list",
        10,
        board.address(12),
    )
    assert (post["kind"], post["title"], post["published"]) == ("post", board.posts[3]["title"], "2020-01-04")
    assert "404" in missing["error"] and "not a web address" in odd["error"]
    assert len(server.targets) == 3 and not (project.path / "webwatch.db").exists()
    assert board.posts[12]["title"] in project.run("preview", board.url).stdout
    assert project.run("preview", addresses[1], check=False).returncode == 1


def test_a_feed_that_cannot_be_written_stops_the_crawl_before_it_begins(scrapy, server):
    done = scrapy("crawl", "newsites", "-O", "webwatch.toml/out.jsonl")
    assert done.returncode == 1 and "cannot be written" in done.stderr and server.received == []
