import time

import pytest

from tests.cluster.campaign import first_visit
from tests.cluster.world import World
from webwatch.model.alerts import Event, Notice, Outage
from webwatch.model.base import Body, timestamp
from webwatch.model.changes import Change
from webwatch.model.reading import Attachment
from webwatch.model.schedule import Lease
from webwatch.model.social import SocialPost
from webwatch.model.state import PageState, Run
from webwatch.search.find import search
from webwatch.search.index import index_changes, index_posts
from webwatch.store import bodies
from webwatch.upkeep import prune as pruning
from webwatch.upkeep.prune import prune

DAY = 86400


def ids(store, kind):
    return {record.id for record in store.scan(kind)}


def change(id, page, at=1, **fields):
    return Change(id=id, site="s", page=page, url="u", title=id, kind="new", detected=timestamp(at), **fields)


def page(id, **fields):
    return PageState(id=id, site="s", role="post", link=None, url="u", **fields)


def notice(id, state, event=None):
    return Notice(id=id, event=event or Event(id, "s"), rule="r", channel="c", state=state, created=1, due=1)


def test_nothing_is_new_again_after_all_history_is_pruned(any_project, monkeypatch):
    with World() as world:
        first_visit(any_project, world)
        world.change()
        any_project.run("crawl")
        later = time.time() + 3 * DAY
        with any_project.store() as store, monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: later)
            gone = prune(store, DAY)
            assert all(gone[table] for table in ("changes", "bodies", "outbox", "runs")), gone
            assert len({change.page for change in store.scan(Change)}) == store.count(Change)
        assert any_project.crawl("--mode", "full", baselines=True) == []
        assert "Pruned" in any_project.run("prune", "1d").stdout
        with any_project.store() as store:
            assert world.faults(store) == {}
        world.marks.clear()
        [lines] = world.pages.values()
        lines[0] = "모집 인원은 25명"
        assert [record["added"] for record in any_project.crawl()] == [["모집 인원은 25명."]]
        assert set(world.heard().values()) == {1}


def test_only_superseded_changes_that_await_no_alert_go(store):
    now = time.time()
    changes = [
        change("old", "a"),
        change("unsent", "a", 2),
        change("young", "a", now - 9),
        change("last", "a", now),
    ]
    changes += [change("indexed", "alias"), change("unindexed", "b")]
    store.put(changes)
    index_changes(store, changes[:-1])
    store.put([page("a", change="last"), page("alias", change="dropped"), page("b", change="unindexed")])
    store.put([notice("unsent", "waiting"), notice("old", "sent")])
    assert +prune(store, DAY) == {"changes": 1, "outbox": 1}
    assert ids(store, Change) == {"unsent", "young", "last", "indexed", "unindexed"}


def test_a_sent_alert_stays_while_its_event_could_be_queued_again(store):
    store.put([change(id, id) for id in ("owed", "pending", "done", "shared")])
    store.put([page("owed", change="owed", owed=True), page("done", change="done")])
    store.put([page("pending", change="pending", pending=change("pending", "pending"))])
    store.put([notice(id, "sent") for id in ("owed", "pending", "done", "shared")])
    store.put([notice("stray", "waiting", Event("shared", "s"))])
    store.put([notice(site, "sent", Event(site, site, "broken")) for site in ("failing", "mended")])
    store.put([Outage(id="failing", since=1)])
    prune(store, DAY)
    assert ids(store, Notice) == {"owed", "pending", "shared", "stray", "failing"}


def test_a_body_stays_while_anything_names_it_or_may_soon(store):
    def files(text):
        return [Attachment(name="f", url="u", text=text)]

    named = {"baseline", "file", "pending", "pending file", "version", "version file"}
    store.put([Body(id=id, data=b"", stored=1) for id in (*named, "orphan")])
    bodies.keep(store, [Body(id="just written", data=b"")])
    pending = change("next", "a", body="pending", attachments=files("pending file"))
    store.put([page("a", body="baseline", attachments=files("file"), change="last", pending=pending)])
    store.put([change("last", "a", body="version", attachments=files("version file"))])
    prune(store, 0)
    assert ids(store, Body) == {*named, "just written"}


def test_a_page_that_returns_to_an_old_version_during_a_prune_keeps_it(store, monkeypatch):
    from webwatch.crawl.commit import commit

    store.put([Body(id="earlier", data=b"", stored=1)])
    delete = store.delete

    def crawl_then_delete(kind, *ids, **options):
        commit(store, [page("a", body="earlier")], [Body(id="earlier", data=b"")])
        delete(kind, *ids, **options)

    monkeypatch.setattr(store, "delete", crawl_then_delete)
    prune(store, 0)
    assert ids(store, PageState) == {"a"}
    assert ids(store, Body) == {"earlier"}


def test_a_run_stays_while_it_is_leased(store, monkeypatch):
    monkeypatch.setattr(pruning, "BATCH", 2)
    store.put([Run(id=id, node="n", started=1) for id in "abcde"])
    store.put([Lease(id="c", owner="o", until=1, node="n", started=1, deadline=1, sites={})])
    prune(store, DAY)
    assert ids(store, Run) == {"c"}


@pytest.mark.parametrize("social", [False, True])
def test_social_posts_go_only_when_asked_and_do_not_come_back(store, social):
    times = {"old": timestamp(DAY), "young": timestamp(time.time())}
    posts = [SocialPost(id=id, time=at, content="양자", user="a") for id, at in times.items()]
    index_posts(store, posts)
    prune(store, DAY, social=social)
    index_posts(store, posts)
    assert [hit.id for hit in search(store, "양자").hits] == ["young", "old"][: 2 - social]


def test_an_age_needs_its_unit(project):
    done = project.run("prune", "90", check=False)
    assert done.returncode == 2 and "a number and a unit" in done.stderr


def test_a_change_is_kept_for_an_alert_that_is_put_off_during_the_pruning(mongo_store, monkeypatch):
    """MongoDB's scans are no snapshot: past their first 1,000 records, they see what is written meanwhile."""
    usual = {"rule": "r", "channel": "c", "state": "waiting", "created": 1}
    rows = [Notice(id=str(n), event=Event(str(n), "s"), due=n, **usual) for n in range(1100)]
    mongo_store.put(rows)
    mongo_store.put(
        [Change(id="1099", site="s", page="p", url="", title="", kind="new", detected=timestamp(1))]
    )
    scan = mongo_store.scan

    def meanwhile(kind, *where, **options):
        for record in scan(kind, *where, **options):
            if record == rows[0]:
                rows[-1].due = 1
                mongo_store.put(rows[-1:])
            yield record

    monkeypatch.setattr(mongo_store, "scan", meanwhile)
    assert prune(mongo_store, DAY)["changes"] == 0
