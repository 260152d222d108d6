"""Crawls that overtake each other at a chosen point, or meet what a crash left of a batch."""

import re

import pytest

from tests.sites import Board
from webwatch.crawl.commit import commit
from webwatch.model.base import timestamp
from webwatch.model.changes import Change
from webwatch.model.state import PageState
from webwatch.store.queries import changes

HOOK = """
import os
from webwatch.store.sqlite import SqliteStore

swap, done = SqliteStore.swap, []

def hooked(self, records):
    if not done and any({when} for record in records if record.table == "pages"):
        done.append(True)
        {action}
    return swap(self, records)

SqliteStore.swap = hooked
"""
STORE_ONE_AND_CRASH = "swap(self, records[:1]); os._exit(9)"


def news(project):
    with project.store() as store:
        return sorted((change.kind, int(change.url.rpartition("=")[2])) for change in changes(store))


def crash(project, when, action=STORE_ONE_AND_CRASH):
    project.patch(HOOK.format(when=when, action=action))
    assert project.run("crawl", check=False).returncode == 9
    project.patch("")


def crawl_overtaken(project, board, meanwhile):
    """A crawl that has read the store, and gets its list only after `meanwhile`."""
    path = f"{board.folder}/list.do"
    listing, finished = board.server.pages[path], []

    def late(request):
        board.server.serve(path, listing)
        finished.append(meanwhile())
        return listing(request)

    board.server.serve(path, late)
    project.run("crawl")
    assert finished


def arrival(id):
    change = Change(id=id, site="s", page=id, url="", title="", kind="new", detected=timestamp(1))
    return PageState(id=id, site="s", role="post", link=None, url="", fingerprint="same", pending=change)


def test_a_post_on_two_boards_outlasts_a_crash_that_stored_only_its_duplicate(sqlite_store, monkeypatch):
    swap = sqlite_store.swap
    with monkeypatch.context() as patch:
        patch.setattr(sqlite_store, "swap", lambda states: swap([state for state in states if state.alias]))
        assert commit(sqlite_store, [arrival("a"), arrival("b")], []) == []
    assert [state.id for state in commit(sqlite_store, [arrival("a")], [])] == ["a"]


def test_a_post_on_two_boards_outlasts_two_crawls_that_each_store_one(sqlite_store, monkeypatch):
    batches = []
    with monkeypatch.context() as patch:
        patch.setattr(sqlite_store, "swap", lambda states: batches.append(states) or set())
        for order in ("ab", "ba"):
            commit(sqlite_store, list(map(arrival, order)), [])
    sqlite_store.swap([states[-1] for states in batches])
    assert sum(bool(state.pending) for state in sqlite_store.scan(PageState)) == 1


@pytest.mark.parametrize("shown", [0, 1])
def test_an_older_copy_of_the_list_does_not_make_half_stored_news_old(project, server, shown):
    board = Board(server, 12, per_page=3)
    project.watch(board.url, depth=0)
    board.add(4)
    crash(project, "record.kind == 'new'")
    hidden = {n: board.posts.pop(n) for n in range(13 + shown, 17)}
    project.run("crawl")
    board.posts |= hidden
    project.run("crawl")
    assert news(project) == [("new", n) for n in range(13, 17)]


def test_a_post_stored_before_a_crash_does_not_hide_that_the_others_got_new_addresses(project, server):
    board = Board(server, 9)
    project.watch(board.url)
    board.readdress()
    board.add()
    crash(project, "record.kind == 'new'", "swap(self, records); os._exit(9)")
    (record,) = project.crawl(baselines=True)
    assert record["kind"] == "new" and record["url"].endswith("=10")


def test_a_row_edit_found_by_an_overtaken_crawl_is_reported_once(project, server):
    board = Board(server, 6)
    project.watch(board.url, depth=0, timeout=180)
    board.add()

    def meanwhile():
        project.run("crawl")
        board.posts[3]["title"] += " (정정)"

    crawl_overtaken(project, board, meanwhile)
    project.run("crawl")
    assert news(project) == [("new", 7), ("updated", 3)]


def test_a_row_edit_outlasts_another_write_to_its_post(project, server):
    board = Board(server, 6)
    project.watch(board.url, depth=0)
    board.posts[3]["title"] += " (정정)"
    rewrite = "swap(self, list(self.get(type(records[0]), [r.id for r in records]).values()))"
    project.patch(HOOK.format(when="record.row_edits", action=rewrite))
    project.run("crawl")
    project.patch("")
    project.run("crawl")
    assert news(project) == [("updated", 3)]


def test_an_overtaken_backfill_does_not_take_a_burst_for_old_posts(project, server):
    board = Board(server, 9, per_page=3)
    project.watch(board.url, depth=0)
    project.configure(sites={"site": {"url": board.url, "depth": 0, "backfill": 2, "timeout": 180}})
    board.add(5)
    crawl_overtaken(project, board, lambda: crash(project, "record.url.endswith('=11')", "os._exit(9)"))
    project.run("crawl")
    assert news(project) == [("new", n) for n in range(10, 15)]


@pytest.mark.parametrize("burst", [4, 8])
def test_an_overtaken_crawl_goes_on_with_the_paging_behind_pinned_rows(project, server, burst):
    board = Board(server, 12, per_page=4)
    listing = server.pages["/bbs/list.do"]
    pinned = "".join(board._row(n, "공지") for n in range(1, 5))

    def crowded(request):
        at = int(request.path.partition("page=")[2] or 1)
        request.path = f"/bbs/list.do?page={max(at - 1, 1)}"
        head, rows, _ = re.split("</?tbody>", listing(request))
        pager = "".join(
            f"<strong>{n}</strong>" if n == at else f'<a href="list.do?page={n}">{n}</a>' for n in range(1, 7)
        )
        return (
            f"{head}<tbody>{pinned if at == 1 else rows}</tbody></table><p>{pager}</p></main></body></html>"
        )

    server.serve("/bbs/list.do", crowded)
    project.watch(board.url, depth=0, timeout=180)
    board.add(burst)
    crawl_overtaken(project, board, lambda: crash(project, "record.url.endswith('=16')"))
    project.run("crawl")
    assert news(project) == [("new", n) for n in range(13, 13 + burst)]
