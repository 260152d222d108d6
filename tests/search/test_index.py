import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from tests.search.samples import MARCH, change, found, keep, post
from webwatch.model.base import timestamp
from webwatch.model.social import SocialPost
from webwatch.search import rebuild
from webwatch.search.index import (
    deletion,
    forget_account,
    forget_posts,
    index_posts,
    map_posts,
    reduce_posts,
)
from webwatch.search.terms import EVERYTHING
from webwatch.store.protocol import StoreError


def edit(id, content, seconds):
    return post(id, content, edited=timestamp(MARCH + seconds))


def test_indexing_twice_changes_nothing(store):
    posts = [
        post("a", "사과"),
        post("b", "사과 \ud83d"),
        edit("a", "포도", 5),
        deletion("c"),
        post("c", "사과"),
    ]
    assert index_posts(store, posts) == 3
    before = list(store.scan(SocialPost))
    assert index_posts(store, posts) == 0
    assert list(store.scan(SocialPost)) == before
    assert (found(store, "사과"), found(store, "포도")) == (["b"], ["a"])


def test_an_edit_moves_a_post_up_and_a_replay_does_not_undo_it(store):
    index_posts(store, [post("a", "사과 주스"), post("b", "주스", 1)])
    assert index_posts(store, [edit("a", "포도 주스", 5)]) == 1
    assert index_posts(store, [post("a", "사과 주스")]) == 0
    assert (found(store, "주스"), found(store, "사과")) == (["a", "b"], [])


def test_deleted_posts_lose_their_text_and_stay_deleted(store):
    posts = [
        post(id, "비밀", account=account) for id, account in zip("abcd", ["", "x", "x", ""], strict=True)
    ]
    index_posts(store, posts)
    assert forget_posts(store, ["a", "unknown"]) == 1
    assert (forget_account(store, "x"), forget_account(store, "")) == (2, 0)
    assert index_posts(store, posts) == 0
    assert found(store, "비밀") == ["d"]
    assert len(store.find("비밀", 0, 2**62, 9)) == 1
    assert [each.content for each in store.scan(SocialPost)] == ["", "", "", "비밀"]


def test_a_replay_mends_a_crash_between_a_post_and_its_entry(store):
    store.insert([post("a", "사과")])
    index_posts(store, [post("b", "포도", 1)])
    store.swap([edit("b", "사과", 2)])
    index_posts(store, [post("a", "사과"), edit("b", "사과", 2)])
    assert found(store, "사과") == ["b", "a"]


def test_map_and_its_results_can_cross_processes(sqlite_store):
    posts = [post("a", "연구개발사업")]
    work, given = pickle.loads(pickle.dumps((map_posts, posts)))
    assert reduce_posts(sqlite_store, posts, pickle.loads(pickle.dumps(work(given)))) == 1
    assert found(sqlite_store, "사업") == ["a"]


def test_writers_in_any_order_end_with_the_latest_versions(store):
    posts = [edit(str(id), f"v{n}", n) for id in range(12) for n in range(4)] + [deletion("0")]

    def work(seed):
        shuffled = random.Random(seed).sample(posts, len(posts))
        for at in range(0, len(posts), 5):
            index_posts(store, map(replace, shuffled[at : at + 5]))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert sorted(map(int, found(store, "v3"))) == list(range(1, 12))
    assert len(store.find(EVERYTHING, 0, 2**62, 99)) == 11


def test_a_rebuild_resumes_and_search_works_throughout(store, monkeypatch):
    monkeypatch.setattr(rebuild, "CHANGES_AT_ONCE", 2)
    monkeypatch.setattr(rebuild, "POSTS_AT_ONCE", 2)
    keep(store, change("indexed", "공고", 9))
    store.put([change(f"c{n}", "공고", n // 2, page=str(n % 3)) for n in range(5)])
    store.put([change("gone", "공고", 8, page="0", kind="removed")])
    store.put([*(post(f"p{n}", "공고") for n in range(3)), deletion("p3")])
    read = 0
    while True:
        steps = rebuild.reindex(store)
        read += next(steps, 0)
        assert "indexed" in found(store, "공고")
        if not rebuild.is_unfinished(store):
            break
    assert read == sum(rebuild.reindex(store, restart=True)) == 11
    assert sorted(found(store, "공고")) == ["c2", "c4", "indexed", "p0", "p1", "p2"]


@pytest.mark.parametrize("write", ["index", "swap"])
def test_an_account_whose_removal_was_cut_short_leaves_nothing_when_it_is_repeated(store, monkeypatch, write):
    index_posts(store, [SocialPost(id="1", time=timestamp(1e9), content="secret", user="kim", account="a")])

    def full(_):
        raise StoreError("the disk is full")

    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(store, write, full)
        forget_account(store, "a")
    forget_account(store, "a")
    assert store.get(SocialPost, ["1"])["1"].deleted and not store.entries(["social:1"])["social:1"].source
