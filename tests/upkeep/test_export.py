import gzip
import io
import random
import subprocess
from contextlib import closing

import pytest

from tests.cluster.campaign import first_visit
from tests.cluster.world import World
from tests.project import Project
from tests.sites import Board
from webwatch.model.base import Body
from webwatch.model.changes import Change
from webwatch.model.social import SocialPost
from webwatch.model.state import PageState, SiteState
from webwatch.model.upkeep import Turn
from webwatch.search.find import search
from webwatch.search.index import forget_posts, index_posts
from webwatch.store import bodies
from webwatch.store.protocol import StoreError
from webwatch.store.sqlite import SqliteStore
from webwatch.upkeep import tables
from webwatch.upkeep.archive import Archive, ArchiveError
from webwatch.upkeep.export import export, export_to
from webwatch.upkeep.restore import restore

THEN = "2026-03-02T00:00:00.000+00:00"


@pytest.fixture
def world():
    with World() as world:
        yield world


@pytest.fixture
def other(tmp_path):
    (tmp_path / "other").mkdir()
    return Project(tmp_path / "other")


@pytest.fixture
def source(tmp_path):
    with closing(SqliteStore(tmp_path / "source.db")) as store:
        yield store


def contents(store):
    return {table: list(store.scan(kind)) for table, kind in tables.kinds().items() if kind is not Turn}


def exported(store):
    file = io.BytesIO()
    export(store, file)
    return file.getvalue()


def imported(store, data):
    return restore(store, Archive(io.BytesIO(data), "backup.gz"))


def fill(store, site="grants", text="반도체 공고"):
    body = bodies.pack_text(text)
    page = PageState(id=site, site=site, role="start", link=None, url="u", body=body.id, change=text)
    change = Change(id=text, site=site, page=site, url="u", title=text, kind="new", detected=THEN)
    for record in (body, page, change, SiteState(id=site, checked=1)):
        store.put([record])


def test_a_store_moves_to_mongodb_and_back_whole(project, other, world, mongo_uri):
    first_visit(project, world)
    world.change(burst=True)
    project.run("crawl")
    with project.store() as store:
        index_posts(store, [SocialPost(id="1", time=THEN, content="양자 컴퓨터", user="a")])
        before = contents(store)
    project.run("export", "backup.gz")
    project.env["MONGO_URI"] = mongo_uri
    project.run("import", "backup.gz")
    with project.start("export", stdout=subprocess.PIPE) as pipe:
        assert other.start("import", "-", stdin=pipe.stdout).wait() == 0

    other.configure(**world.settings())
    for moved in (project, other):
        with moved.store() as store:
            assert contents(store) == before
            assert world.faults(store) == {}
            assert [hit.id for hit in search(store, "양자").hits] == ["1"]
        assert moved.crawl("--mode", "full", baselines=True) == []
    assert set(world.heard().values()) == {1}


@pytest.mark.parametrize("moment", ["catchups", "pages", "changes", "outbox"])
def test_a_backup_taken_while_crawls_run_loses_nothing(moment, project, other, world, monkeypatch):
    """A whole crawl runs just after the export has begun to read that table."""
    first_visit(project, world)
    world.change(burst=True)
    monkeypatch.setattr(tables, "STRIDE", 3)
    with project.store() as store:
        scan, waiting = store.scan, [moment]

        def scan_then_crawl(kind, *where, **options):
            found = list(scan(kind, *where, **options))
            if kind.table in waiting and len(waiting) == (5 if moment == "pages" else 1):
                waiting.clear()
                project.run("crawl")
            elif kind.table in waiting:
                waiting.append(moment)
            return found

        monkeypatch.setattr(store, "scan", scan_then_crawl)
        backup = exported(store)
    assert not waiting
    with other.store() as store:
        imported(store, backup)
    world.change()
    other.configure(**world.settings())
    other.run("crawl")
    with other.store() as store:
        assert world.faults(store) == {}


def test_a_row_edited_between_the_export_of_its_post_and_of_its_list_is_not_lost(project, other, server):
    board = Board(server, 4)
    project.watch(board.url, depth=0)
    board.posts[3]["title"] += " (정정)"
    with project.store() as store:
        scan = store.scan

        def posts_then_crawl_then_list(kind, *where, after=None, **options):
            if kind is not PageState:
                yield from scan(kind, *where, after=after, **options)
            elif after is None:
                yield from list(scan(kind, {"role": "post"}))
                project.run("crawl")
                yield from scan(kind, {"role": "start"})

        store.scan = posts_then_crawl_then_list
        backup = exported(store)
    with other.store() as store:
        imported(store, backup)
    other.watch(board.url, depth=0)
    assert [record["kind"] for record in other.records("changes", "--json")] == ["updated"]


def test_an_import_adds_new_sites_and_leaves_known_ones_alone(source, store):
    fill(source, "known", "옛 공고")
    fill(source, "fresh", "반도체 공고")
    fill(store, "known", "새 공고")
    posts = [SocialPost(id=id, time=THEN, content="양자", user="a") for id in "12"]
    index_posts(source, posts)
    index_posts(store, posts[:1])
    forget_posts(store, ["1"])

    assert imported(store, exported(source)).kept == ["known"]
    assert {change.site: change.title for change in store.scan(Change)} == {
        "known": "새 공고",
        "fresh": "반도체 공고",
    }
    assert store.get(PageState, ["known"])["known"].change == "새 공고"
    assert [hit.id for hit in search(store, "양자").hits] == ["2"]
    once = contents(store)
    assert imported(store, exported(source)).added.total() == 0
    assert contents(store) == once


def test_an_interrupted_import_bars_crawls_until_it_is_repeated(source, sqlite_store, project, server):
    fill(source)
    backup, insert = exported(source), sqlite_store.insert

    def failing(records):
        if isinstance(records[0], Body):
            raise StoreError("full")
        return insert(records)

    sqlite_store.insert = failing
    with pytest.raises(StoreError):
        imported(sqlite_store, backup)
    project.configure(sites={"grants": {"url": server.origin}})
    assert "import the file again" in project.run("crawl", check=False).stderr
    assert not server.received

    sqlite_store.insert = insert
    assert imported(sqlite_store, backup).kept == []
    assert contents(sqlite_store) | {"runs": []} == contents(source)
    assert search(sqlite_store, "반도체").hits


def test_a_cut_or_damaged_file_is_named_and_nothing_is_imported(source, sqlite_store):
    fill(source)
    whole, chance = exported(source), random.Random(1)
    lines = gzip.decompress(whole).splitlines(keepends=True)
    spoilt = [whole[:length] for length in range(2, len(whole), 7)]
    spoilt += [
        whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :] for at in chance.sample(range(10, 200), 40)
    ]
    spoilt += [b"".join(lines[:n] + lines[n + 1 :]) for n in range(len(lines))]
    spoilt += [
        whole + whole,
        b"".join(lines).replace(b'"pages"', b'"leaves"'),
        gzip.compress(b"example.org\n"),
    ]
    for data in spoilt:
        with pytest.raises(ArchiveError, match=r"backup\.gz is (cut off|damaged|not a webwatch export)"):
            imported(sqlite_store, data)
    assert not any(contents(sqlite_store).values())


def test_an_export_that_was_unpacked_is_read(source, sqlite_store):
    fill(source)
    imported(sqlite_store, gzip.decompress(exported(source)).replace(b"\n", b"\r\n"))
    assert contents(sqlite_store) == contents(source)


def test_a_failed_export_leaves_the_last_one(source, tmp_path, monkeypatch):
    (tmp_path / "backups").mkdir()
    path = tmp_path / "backups" / "last.gz"
    export_to(source, path)
    last = path.read_bytes()
    monkeypatch.setattr(tables, "STRIDE", "none")
    with pytest.raises(StoreError):
        export_to(source, path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [last]


def test_an_empty_store_does_not_replace_a_backup(source, project):
    fill(source)
    backup = exported(source)
    (project.path / "backup.gz").write_bytes(backup)
    assert "is empty" in project.run("export", "backup.gz", check=False).stderr
    assert (project.path / "backup.gz").read_bytes() == backup


def test_an_export_replaces_nothing_but_an_export(project, sqlite_store):
    fill(sqlite_store)
    assert "is not an export" in project.run("export", "webwatch.db", check=False).stderr
    assert "cannot be written" in project.run("export", "nowhere/backup.gz", check=False).stderr
    assert sqlite_store.count(Change) == 1
