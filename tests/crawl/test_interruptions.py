"""Crashes, failing stores and crawls at the same time."""

import itertools
import shutil
import signal
import subprocess

import pytest
from msgspec.structs import replace

from tests.server import Reply
from tests.sites import Board, prose
from webwatch.model.base import Body
from webwatch.model.state import PageState, Run
from webwatch.store.queries import changes

FAULT = """
import itertools, os
from webwatch.store.protocol import StoreError
from webwatch.store.sqlite import SqliteStore

writes = itertools.count(1)

def faulty(write):
    def call(self, records, *more):
        if records and next(writes) == {at}:
            {fault}
        return write(self, records, *more)
    return call

for name in {methods}:
    setattr(SqliteStore, name, faulty(getattr(SqliteStore, name)))
"""


def stored(project):
    return sorted((r["kind"], r["url"].rpartition("=")[2]) for r in project.records("changes", "--json"))


@pytest.mark.parametrize("part", [":0", ":1", "-1:"], ids=["none", "its first record", "its last record"])
def test_a_crash_in_any_write_loses_nothing_and_repeats_nothing(project, server, part):
    """MongoDB writes a batch record by record, so a crash, or another crawl, may meet a part of one."""
    crash = f"write(self, records[{part}], *more); os._exit(9)"
    board = Board(server, 6, per_page=3)
    project.watch(board.url)
    shutil.copy(project.path / "webwatch.db", project.path / "before")
    board.add(4)
    board.posts[6]["body"] += " 연장"
    for at in itertools.count(2):
        for path in project.path.glob("webwatch.db*"):
            path.unlink()
        shutil.copy(project.path / "before", project.path / "webwatch.db")
        project.patch(FAULT.format(at=at, fault=crash, methods=["insert", "swap", "put"]))
        crashed = project.run("crawl", check=False).returncode == 9
        project.patch("")
        project.run("crawl")
        with project.store() as store:
            found = sorted((change.kind, change.url.rpartition("=")[2]) for change in changes(store))
        assert found == [("new", "10"), ("new", "7"), ("new", "8"), ("new", "9"), ("updated", "6")], at
        if not crashed:
            break
    assert at > 8


def test_validators_are_not_kept_when_the_store_fails(project, server):
    project.watch(server.serve("/", Reply(prose(1), etag=True)))
    server.serve("/", Reply(prose(1, extra="<p>둘째 판</p>"), etag=True))
    project.patch(FAULT.format(at=1, fault="raise StoreError('the disk is full')", methods=["swap"]))
    assert project.crawl() == []
    assert project.last.returncode == 1 and "the disk is full" in project.last.stderr
    project.patch("")
    assert [record["added"] for record in project.crawl()] == [["둘째 판"]]


def test_an_interrupted_first_visit_is_finished_as_baselines(project, server):
    board = Board(server, 60)
    project.configure(sites={"site": {"url": board.url, "backfill": 6, "delay": 0.01}})
    view = server.pages["/bbs/view.do"]
    crawl = project.start("crawl", stderr=subprocess.PIPE)
    server.serve(
        "/bbs/view.do", lambda r: (r.path.endswith("=55") and crawl.send_signal(signal.SIGINT)) or view(r)
    )
    assert "interrupted" in crawl.communicate()[1] and crawl.returncode == 1
    server.serve("/bbs/view.do", view)
    assert project.crawl() == []
    with project.store() as store:
        assert [bool(state.body) for state in store.scan(PageState)] == [True] * 61
        assert [bool(run.error) for run in store.scan(Run, order="started")] == [True, False]


def test_crawls_at_the_same_time_store_each_change_once(any_project, server):
    board = Board(server, 20)
    any_project.watch(board.url)
    board.add(14)
    crawls = [any_project.start("crawl", stderr=subprocess.DEVNULL) for _ in range(3)]
    assert [crawl.wait() for crawl in crawls] == [0, 0, 0]
    assert stored(any_project) == sorted(("new", str(n)) for n in range(21, 35))


def test_a_damaged_body_affects_one_page_and_is_said(project, server):
    pages = [server.serve(f"/{n}", prose(n)) for n in range(2)]
    project.watch(pages)
    with project.store() as store:
        store.put([replace(body, data=b"junk") for body in store.scan(Body) if body.url == pages[0]])
    for word in ("하나", "둘"):
        for n in range(2):
            server.serve(f"/{n}", prose(n, extra=f"<p>{word}</p>"))
        assert sorted(record["url"] for record in project.crawl()) == pages


def test_a_damaged_database_is_named_and_left_alone(project, server):
    project.watch(server.serve("/", prose(1)))
    path = project.path / "webwatch.db"
    path.write_bytes(damaged := path.read_bytes()[:5000])
    done = project.run("crawl", check=False)
    assert done.returncode == 1 and str(path) in done.stderr and path.read_bytes() == damaged


def test_an_unreachable_mongodb_is_a_clear_failure(project, servers):
    closed = servers()
    closed.close()
    project.env["MONGO_URI"] = (
        f"mongodb://user:pa55word@{closed.address}:{closed.port}/?serverSelectionTimeoutMS=300"
    )
    project.configure(sites={"site": {"url": closed.origin}})
    done = project.run("crawl", check=False)
    assert done.returncode == 1 and "MongoDB" in done.stderr and "pa55word" not in done.stderr
    assert not (project.path / "webwatch.db").exists()
