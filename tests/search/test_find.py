import random
from datetime import date

import pytest

from tests.search.samples import DAY, MARCH, change, found, keep, post
from webwatch.model.changes import Change
from webwatch.model.reading import Attachment
from webwatch.search import find, terms, timeline
from webwatch.search.documents import MAX_CHARACTERS
from webwatch.search.find import every_hit, search, times
from webwatch.search.index import forget_posts, index_changes, index_posts
from webwatch.search.query import QueryError, parse
from webwatch.store import bodies

WORDS = "인공지능 인공 지능을 대학 현대학문 20대 학생 서울대학교 채용 재공고 공고 꽃을 꽃"
WORDS += " AI policy policies C++ 3.11"


def random_query(rng, depth=0):
    if depth < 3 and rng.random() < 0.55:
        left, right = random_query(rng, depth + 1), random_query(rng, depth + 1)
        return rng.choice([f"({left} {right})", f"({left} OR {right})", f"{left} NOT ({right})"])
    word, other = rng.choices(WORDS.split(), k=2)
    filters = ["site:a", "subject:채용", "author:kim", "since:2026-03-03", "date:2026-03-02"]
    return rng.choice(
        [word, word, word[:2], word[-3:], word + other, f'"{word} {other}"', rng.choice(filters)]
    )


def test_both_stores_equal_a_plain_scan(sqlite_store, mongo_store):
    rng, stores, live = random.Random(1), (sqlite_store, mongo_store), {}
    for step in range(260):
        name, seconds = str(rng.randrange(80)), step // 3 * 4000 + 1
        text = "".join(word + rng.choice(["", " ", " ", ", "]) for word in rng.choices(WORDS.split(), k=5))
        if step % 2:
            facts = {"site": rng.choice("ab"), "subjects": rng.sample(["채용", "입찰"], rng.randrange(3))}
            kind = rng.choice(["baseline", "new", "updated", "removed"])
            record = change(f"c{step:03}", text, seconds, page=name, kind=kind, **facts)
            live[name] = None if kind == "removed" else (record.id, text, facts | {"time": MARCH + seconds})
            for store in stores:
                keep(store, record)
        else:
            record, gone = post(f"p{step}", text, seconds, user=rng.choice(["kim", "lee"])), f"p{step - 20}"
            live[record.id] = (record.id, text, {"author": record.user, "time": MARCH + seconds})
            for store in stores:
                index_posts(store, [record])
                if step % 10 == 0:
                    forget_posts(store, [gone])
                    live[gone] = None
    documents, answered = [each for each in live.values() if each], 0
    ages = {id: facts["time"] for id, _, facts in documents}
    for _ in range(150):
        query = random_query(rng)
        expected = {id for id, text, facts in documents if parse(query).matches(text, **facts)}
        first, second = (found(store, query) for store in stores)
        assert first == second and sorted(first) == sorted(expected), query
        assert first == sorted(first, key=ages.get, reverse=True), query
        answered += bool(expected)
    assert answered > 80


@pytest.mark.parametrize("hashes", [2**30, 3])
def test_pages_of_posts_that_share_a_second_skip_and_repeat_nothing(store, monkeypatch, hashes):
    real = terms.xxh3_64_intdigest
    monkeypatch.setattr(terms, "xxh3_64_intdigest", lambda id: real(id) % hashes << 34)
    index_posts(store, [post(str(n), "대학 소식" if n % 3 else "현대학문", n % 2) for n in range(90)])
    pages = [search(store, "대학", limit=6)]
    while pages[-1].cursor:
        pages.append(search(store, "대학", limit=6, cursor=pages[-1].cursor))
    assert [len(page.hits) for page in pages] == [6] * 10
    assert [hit.id for page in pages for hit in page.hits] == found(store, "대학")
    assert len(set(found(store, "대학"))) == 60


def test_a_search_that_runs_out_of_time_can_be_continued(sqlite_store, monkeypatch):
    index_posts(sqlite_store, [post(str(n), "현대학문" if n else "대학", n) for n in range(9)])
    monkeypatch.setattr(find, "SEARCH_SECONDS", -1)
    results = search(sqlite_store, "대학")
    assert results.cursor and not results.hits
    assert [hit.id for hit in every_hit(sqlite_store, "대학", limit=5)] == ["0"]
    with pytest.raises(QueryError, match="cursor"):
        search(sqlite_store, "대학", cursor="nonsense")


def test_a_page_follows_edits_corrections_and_removal(store):
    first = change("c1", "채용 공고", page="p", subjects=["행사"])
    keep(store, first, change("other", "채용", 5))
    edit = change("c2", "채용 연기", 10, page="p", kind="updated", published="2020-01-01", subjects=["행사"])
    keep(store, edit)
    index_changes(store, [first])
    assert (found(store, "채용"), found(store, "공고")) == (["c2", "other"], [])
    edit.subjects = ["채용"]
    keep(store, edit)
    assert (found(store, "subject:채용"), found(store, "subject:행사")) == (["c2"], [])
    keep(store, change("c3", "채용 연기", 20, page="p", kind="removed"))
    index_changes(store, [edit])
    assert found(store, "채용") == ["other"]
    store.delete(Change, ["other"])
    assert found(store, "채용") == []


def test_posts_are_ordered_by_their_own_dates_unless_those_are_in_the_future(sqlite_store):
    dates = ["1950-06-25", "2026-02-01", "2026-02-02T00:30:00+09:00", "2031-01-01", "unreadable"]
    keep(sqlite_store, *(change(day, "공고", n, published=day) for n, day in enumerate(dates)))
    assert found(sqlite_store, "공고") == dates[::-1]
    assert found(sqlite_store, "date:2026-02-01") == ["2026-02-01"]
    assert found(sqlite_store, "date:2026-02-01", timezone="America/Denver") == dates[2:0:-1]
    assert found(sqlite_store, "until:1960") == ["1950-06-25"]


def test_a_hit_names_the_attachment_that_matched(store):
    body = bodies.pack_text("지원 대상\n" + "앞말 " * 200 + "차세대반도체 설계 기업" + " 뒷말" * 200)
    files = [Attachment(name="서식.hwp", url="u1"), Attachment(name="공고문.pdf", url="u2", text=body.id)]
    store.insert([body])
    keep(
        store, change("c", "붙임 참조", title="사업 공고", attachments=files, summary=["요약"], is_post=True)
    )
    [hit] = search(store, "사업 반도체 기업").hits
    assert [text for text, marked in hit.snippet.spans() if marked] == ["반도체", "기업"]
    assert hit.snippet.text.startswith("…앞말") and hit.snippet.text.endswith("뒷말…")
    assert hit.marked_title.spans() == [("사업", True), (" 공고", False)]
    wanted = {"attachment": {"name": "공고문.pdf", "url": "u2"}, "text": "붙임 참조", "summary": ["요약"]}
    assert hit.exported().items() >= (wanted | {"kind": "post", "site": "grants"}).items()
    assert search(store, "대상").hits[0].snippet.spans()[:2] == [("지원 ", False), ("대상", True)]
    assert search(store, "서식").hits[0].attachment == files[0]
    assert search(store, "공고").hits[0].attachment is None
    assert found(store, '"공고 붙임"') == found(store, "사업 -반도체") == []


def test_highlights_are_merged_and_leave_out_what_is_negated(sqlite_store):
    index_posts(sqlite_store, [post("a", "<b>인공 지능</b> Policies")])
    [hit] = search(sqlite_store, "인공지능 지능 policy NOT (b 없음)").hits
    assert hit.snippet.spans() == [("<b>", False), ("인공 지능", True), ("</b> ", False), ("Policies", True)]


def test_a_document_is_searched_up_to_the_limit(sqlite_store):
    keep(sqlite_store, change("c", "x" * (MAX_CHARACTERS - 8) + " inside beyond"))
    assert (found(sqlite_store, "inside"), found(sqlite_store, "beyond")) == (["c"], [])


def test_a_timeline_counts_by_day_exactly_or_within_a_bound(store, monkeypatch):
    index_posts(store, [post(str(n), "대학" if n % 5 else "현대학문", n // 20 * DAY + n) for n in range(60)])
    monkeypatch.setattr(timeline, "CHECK_SECONDS", 60)
    days = [date(2026, 3, day) for day in (1, 2, 3)]
    assert timeline.timeline(store, "대학") == timeline.Timeline(dict.fromkeys(days, 16), True, True)
    assert times(store, "대학", MARCH + 1, MARCH + 3) == [MARCH + 2, MARCH + 1]
    monkeypatch.setattr(timeline, "MAX_COUNTED", 40)
    monkeypatch.setattr(timeline, "CHECK_SECONDS", -1)
    estimate = timeline.timeline(store, "대학")
    assert not estimate.exact and not estimate.complete
    assert estimate.days == pytest.approx(dict.fromkeys(days[1:], 16), abs=3)
    assert timeline.timeline(store, "없음").days == {}
