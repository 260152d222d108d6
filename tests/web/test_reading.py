"""The inbox, a change, history, search and trends."""

import time

import pytest

from tests.web.samples import SITES, attributes, stored, texts
from webwatch.model.base import timestamp
from webwatch.model.changes import Change, Edit, Muted
from webwatch.model.language import Lesson
from webwatch.model.reading import Source
from webwatch.model.state import PageState
from webwatch.store import bodies

TITLES = ".entry h3"


def test_the_inbox_filters_by_site_subject_and_mark_and_keeps_baselines_apart(serve, store):
    web = serve(store, **SITES)
    stored(store, "입찰 공고", 10, subjects=["입찰"])
    stored(store, "연구원 채용", 20, subjects=["채용"], site="jobs", read=True)
    stored(store, "옛 글", 30, kind="baseline")
    assert texts(web.get("/"), TITLES) == ["입찰 공고", "연구원 채용"]
    assert texts(web.get("/"), ".pill") == ["All subjects", "Jobs", "Tenders"]
    assert (
        texts(web.get("/?site=jobs"), TITLES) == texts(web.get("/?subject=채용"), TITLES) == ["연구원 채용"]
    )
    assert texts(web.get("/?show=unread"), TITLES) == texts(web.get("/"), ".unread h3") == ["입찰 공고"]
    assert texts(web.get("/?show=earlier"), TITLES) == ["옛 글"]


def test_paging_gives_each_change_once_even_at_equal_times(serve):
    web, moment = serve(**SITES), timestamp(time.time())
    web.store.put(
        [
            Change(id=f"{n}", site="jobs", page="", url="", title=f"{n}", kind="new", detected=moment)
            for n in range(95)
        ]
    )
    seen, following = [], ["/"]
    while following:
        page = web.get(following[0])
        seen += texts(page, TITLES)
        following = attributes(page, "a[rel=next]", "href")
    assert sorted(map(int, seen)) == list(range(95))


def test_marking_all_read_spares_what_came_after_the_page_was_drawn(serve):
    web = serve(**SITES)
    stored(web.store, "본 글")
    [before] = attributes(web.get("/"), "[name=before]", "value")
    stored(web.store, "그 뒤에 온 글", age=-1)
    page = web.post("/read", data={"before": before})
    assert texts(page, ".notice") == ["Marked as read."]
    assert texts(page, ".unread h3") == ["그 뒤에 온 글"]


def test_a_change_shows_only_the_words_that_differ_and_is_read_once_opened(serve):
    web = serve(**SITES)
    change = stored(
        web.store, "모집", kind="updated", edits=[Edit("모집 인원 15명 내외", "모집 인원 25명 내외")]
    )
    web.get(f"/changes/{change.id}", headers={"Sec-Fetch-Dest": "image"})
    assert not web.get(f"/api/changes/{change.id}").json()["read"]
    page = web.get(f"/changes/{change.id}")
    assert (texts(page, "del"), texts(page, "ins")) == (["15명"], ["25명"])
    assert web.get(f"/api/changes/{change.id}").json()["read"]


def test_a_corrected_subject_is_kept_taught_and_searchable(serve):
    web = serve(**SITES)
    change = stored(web.store, "청사 경비원 모집", subjects=["행사"])
    page = web.post(f"/changes/{change.id}/subjects", data={"subject": "채용"})
    assert texts(page, ".meta .chip") == ["Jobs"]
    assert [lesson.subjects for lesson in web.store.scan(Lesson)] == [["채용"]]
    assert texts(web.get("/search?q=subject:채용"), TITLES) == ["청사 경비원 모집"]


@pytest.mark.parametrize("bodies_kept", [True, False])
def test_any_two_versions_are_compared_in_time_order(serve, bodies_kept):
    web, versions = serve(**SITES), []
    for age, fee in [(300, "1만"), (200, "2만"), (100, "3만")]:
        text = f"참가비는 {fee} 원입니다"
        body = bodies.pack(Source("http://127.0.0.1:9/", f"<h1>안내</h1><p>{text}</p>".encode()))
        web.store.insert([body] * bodies_kept)
        versions.append(
            stored(web.store, "안내", age, kind="updated", is_post=False, body=body.id, text=text)
        )
    history = web.get(f"/pages/{versions[0].page}")
    assert attributes(history, "[name=old]", "value") == [version.id for version in reversed(versions)]
    page = web.get("/compare", params={"old": versions[2].id, "new": versions[0].id})
    assert (texts(page, ".edits del"), texts(page, ".edits ins")) == (["1만"], ["3만"])
    other = stored(web.store, "다른 글")
    assert web.get("/compare", params={"old": other.id, "new": versions[0].id}).status_code == 400


def test_muted_edits_are_shown_with_their_reason(serve):
    web, muted = serve(**SITES), [Muted("a row number", "조회 7", "조회 9")]
    web.store.put(
        [PageState(id="p", site="jobs", role="start", link=None, url="", muted=muted, muted_at=time.time())]
    )
    assert texts(web.get("/muted"), ".edits li") == ["조회 79 a row number"]
    assert texts(web.get("/muted", headers={"Accept-Language": "ko"}), ".edits .badge") == ["글 번호"]


def test_search_highlights_and_a_bar_of_its_timeline_narrows_it(serve, store):
    web = serve(store, **SITES)
    stored(store, "인공지능 공고")
    stored(store, "인공 지능을 배우는 강좌", age=5 * 86400)
    page = web.get("/search?q=인공지능")
    assert texts(page, "h3 mark") == ["인공지능", "인공 지능"]
    earlier, _ = attributes(page, ".bars a", "href")
    assert texts(web.get(earlier), TITLES) == ["인공 지능을 배우는 강좌"]


def test_a_search_that_finds_nothing_names_the_site_that_is_misspelt(serve):
    (notice,) = texts(serve(**SITES).get("/search", params={"q": "공고 site:<b>nowhere"}), ".notice")
    assert 'no site "<b>nowhere"' in notice


def test_a_malformed_query_is_kept_and_its_place_is_marked(serve):
    page = serve(**SITES).get("/search", params={"q": '공고 "선정'})
    assert page.status_code == 422
    assert attributes(page, "[name=q]", "value") == ['공고 "선정']
    assert texts(page, ".notice mark") == ['"']


def test_trends_count_the_words_asked_for(serve):
    web = serve(**SITES)
    for age in (60, 2 * 86400, 50 * 86400):
        stored(web.store, f"반도체 공고 {age}", age)
    assert texts(web.get("/trends?words=반도체"), ".tiles section > .spread") == ["반도체2 posts"]
    assert texts(web.get("/trends?words=반도체&days=90"), ".tiles section > .spread") == ["반도체3 posts"]


def test_the_language_follows_the_browser_until_it_is_chosen(serve):
    web = serve(**SITES)
    web.headers["Accept-Language"] = "fr, ko-KR;q=0.9, en;q=0.8"
    assert texts(web.get("/sites"), "h1") == ["사이트"]
    assert texts(web.get("/language?to=en&next=/sites"), "h1") == ["Sites"]


def test_a_store_that_is_away_gives_a_plain_message(serve, monkeypatch):
    from webwatch.store.protocol import StoreError

    def away(*_, **__):
        raise StoreError("the disk is gone")

    web = serve(**SITES)
    for method in ("get", "scan", "count", "find"):
        monkeypatch.setattr(web.store, method, away)
    for path in ("/", "/sites", "/search?q=a", "/api/changes", "/feed.atom", "/changes.csv", "/metrics"):
        answer = web.get(path)
        assert answer.status_code == 503, path
        assert "The store cannot be reached" in answer.text and "the disk is gone" in answer.text
