import random

from webwatch.model.base import Body, timestamp
from webwatch.model.changes import Change
from webwatch.model.reading import Source
from webwatch.store import bodies, queries


def change(n, **fields):
    defaults = {
        "site": "a",
        "page": "p",
        "url": "",
        "title": "",
        "kind": "new",
        "detected": timestamp(n // 4),
    }
    return Change(id=f"{n:02}", **defaults | fields)


def test_changes_are_filtered_and_paged_newest_first(store):
    kinds = queries.EVERY_KIND
    every = [
        change(n, site="ab"[n % 2], page=str(n % 5), kind=kinds[n // 3 % 4], subjects=["채용"] * (n % 3 > 0))
        for n in reversed(range(40))
    ]
    store.put(every)
    queries.mark_read(store, ["04", "05", "30", "absent"])
    queries.mark_read(store, ["05"], read=False)
    news = [each for each in every if each.kind != "baseline"]
    unread = [each for each in news if each.id not in ("04", "30")]
    for filters, expected in [
        ({}, news),
        ({"site": "a"}, [each for each in news if each.site == "a"]),
        ({"site": ["a", "b"], "unread": True}, unread),
        ({"subject": "채용", "unread": True}, [each for each in unread if each.subjects]),
        ({"subject": "채"}, []),
        ({"kind": "removed"}, [each for each in news if each.kind == "removed"]),
        ({"page": "0", "kind": kinds}, [each for each in every if each.page == "0"]),
    ]:
        seen, cursor = [], None
        while page := list(queries.changes(store, cursor=cursor, limit=3, **filters)):
            seen, cursor = seen + page, queries.cursor_after(page[-1])
        assert [each.id for each in seen] == [each.id for each in expected], filters
        assert queries.count_changes(store, **filters) == len(expected)
    within = queries.changes(store, since=timestamp(1), before=timestamp(2))
    assert [each.id for each in within] == ["07", "06", "05", "04"]


def test_a_body_keeps_how_to_read_it(store):
    sources = [Source("http://a/", b"\xb0\xf8", "text/html", encoding) for encoding in ("cp949", "utf-8")]
    packed, text = [bodies.pack(source) for source in sources], bodies.pack_text("공고문")
    store.insert([*packed, text, bodies.pack_text("")])
    assert [bodies.source(store, body.id) for body in packed] == sources
    assert bodies.text(store, text.id) == "공고문"
    assert (bodies.source(store, "absent"), bodies.text(store, "")) == (None, "")


def test_a_body_that_was_kept_again_survives_the_deletion_of_old_ones(store):
    old, renewed = bodies.pack_text("old"), bodies.pack_text("renewed")
    store.insert([old, renewed])
    bodies.keep(store, [renewed])
    store.delete(Body, [old.id, renewed.id], below=("stored", 1000))
    assert [body.id for body in store.scan(Body)] == [renewed.id]


def test_a_damaged_body_is_absent(store):
    body = bodies.pack(Source("http://a/", random.Random(1).randbytes(200)))
    store.put([Body(id=body.id, data=body.data[:100] + b"\0\0" + body.data[102:])])
    assert bodies.source(store, body.id) is None


def test_the_largest_page_that_does_not_compress_is_kept(store):
    source = Source("http://a/", random.Random(1).randbytes(32 * 2**20))
    body = bodies.pack(source)
    assert (store.insert([body]), store.insert([body])) == ({body.id}, set())
    assert bodies.source(store, body.id) == source
