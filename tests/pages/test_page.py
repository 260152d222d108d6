"""A page's tree, links and frames, and empty shells."""

# ruff: noqa: E501  (samples of markup)

import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from webwatch.config.schema import Site
from webwatch.model.reading import Anchor, Source
from webwatch.pages.markup import MAX_NESTING, Unreadable
from webwatch.pages.page import Page, with_frames

NOW = datetime(2026, 3, 10, tzinfo=UTC)
HOST = "http://board.test"


def source(html, path="/a/", encoding="utf-8"):
    return Source(HOST + path, html.encode(encoding), "text/html", encoding)


def read(html, **options):
    return Page(source(html, **options), Site(), NOW)


@pytest.mark.parametrize(
    "before", ["<div>" * 2000, "\0", "정원 <5명 ", "</html>", "<b><font>" * 2000], ids=range(5)
)
def test_text_after_broken_markup_is_seen(before):
    page = read(f"<title><공고> 모집</title><p>처음</p>{before}<p>마감 연장</p>")
    assert "마감 연장" in page.article.text
    assert page.title == "<공고> 모집"


def test_absurd_nesting_is_refused_and_a_long_sloppy_table_is_not():
    with pytest.raises(Unreadable, match="limit of 10,000"):
        _ = read("<div>" * 500_000).dom
    assert len(read("<table>" + "<tr><td><div><span>가" * (MAX_NESTING + 1)).dom.css("tr")) > MAX_NESTING


def test_the_tree_costs_no_reader():
    code = """if True:
        import sys
        from webwatch.pages.page import Page, Site, Source
        Page(Source("http://board.test/", b"<html><p>a"), Site(), None).dom
        print([name for name in sys.modules if name.count(".") > 2 and name.startswith("webwatch.pages")])"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_one_bad_link_loses_no_other():
    page = read(
        """<a href="?q=&#128512;">웃음</a><a href="http://[bad">나쁨</a><a href="mailto:a@b">편지</a><a href>빈</a>
        <a href="/공고.pdf?q=한"><img alt="공고문"></a><map><area href="map" alt="지도"></map>""",
        encoding="cp949",
    )
    assert page.anchors == [
        Anchor(f"{HOST}/a/?q=%26%23128512%3B", "웃음"),
        Anchor(f"{HOST}/a/", "빈"),
        Anchor(f"{HOST}/%EA%B3%B5%EA%B3%A0.pdf?q=%C7%D1", "공고문"),
        Anchor(f"{HOST}/a/map", "지도"),
    ]


@pytest.mark.parametrize(
    "html",
    [
        '<frameset><frame src="/main"><frame src="about:blank"></frameset>',
        '<p>공지</p><iframe src="/main" width="100%" height="0"></iframe>',
        """<meta http-equiv="Refresh" content="0; URL='/main'">""",
        "<script>\n// location.href='/old';\nlocation.replace('/main');</script>",
        """<body onload="top.location = '/main'">이동합니다""",
    ],
)
def test_frames_and_redirects_show_where_the_content_is(html):
    assert read(html).frames == [f"{HOST}/main"]


@pytest.mark.parametrize(
    "html",
    [
        '<iframe src="http://video.example/watch/1"></iframe>',
        '<iframe src="/ads/1"></iframe><div class="banner"><iframe src="/b"></iframe></div>',
        '<iframe src="/t" width="0"></iframe><iframe src="/u" style="display:none"></iframe>',
        '<meta http-equiv="refresh" content="600; url=/logout"><meta http-equiv="refresh" content="0">',
        '<noscript><meta http-equiv="refresh" content="0; url=/noscript"></noscript>',
        "<script>alert('오류'); location.href='/login';</script>",
        "<script>if (mobile) location.href='/m';</script>",
        "<script>location.href='/go?to=' + where;</script>",
    ],
)
def test_adverts_trackers_and_conditional_redirects_are_no_frames(html):
    assert read(html).frames == []


@pytest.mark.parametrize(
    "html",
    [
        '<frameset><frame src="top"><frame src="/bbs/list"></frameset>',
        '<a href="home">홈</a><iframe src="/bbs/list"></iframe>',
    ],
)
def test_frames_are_merged_with_their_links_still_right(html):
    board = """<head><script>function go(n) { location.href = 'view?id=' + n; }</script></head><table>"""
    board += "".join(
        f"<tr><td><a href='javascript:go({n})'>똠 사업 {n}차 공고</a><td>2026-03-0{n}" for n in (3, 2, 1)
    )
    frames = {
        f"{HOST}/a/top": source('<a href="home">홈</a>', "/a/top"),
        f"{HOST}/bbs/list": source(board + '</table><a href="?q=한">찾기</a>', "/bbs/list", "cp949"),
    }
    page = read(html)
    before = page.dom.html
    whole = Page(with_frames(page, frames), Site(), NOW)
    assert whole.anchors == [Anchor(f"{HOST}/a/home", "홈"), Anchor(f"{HOST}/bbs/list?q=%C7%D1", "찾기")]
    assert next((row.title, row.url) for row in whole.listing.rows) == (
        "똠 사업 3차 공고",
        f"{HOST}/bbs/view?id=3",
    )
    assert (whole.frames, page.dom.html) == ([], before)


def test_a_redirect_is_replaced_by_its_target():
    page = read('<meta http-equiv="refresh" content="0;url=/b/">이동 중')
    whole = Page(
        with_frames(page, {f"{HOST}/b/": source('<title>본문</title><a href="c">글</a>', "/b/")}), Site(), NOW
    )
    assert (whole.title, whole.anchors, whole.frames) == ("본문", [Anchor(f"{HOST}/b/c", "글")], [])


@pytest.mark.parametrize(
    ("html", "shell"),
    [
        ('<div id="root"></div><noscript>Enable JavaScript</noscript><script src="/app.js"></script>', True),
        ('<h1>공지</h1><ul id="list">로딩 중</ul><script>fetch("/rows").then(fill("list"))</script>', True),
        ('<table><tr><th>번호<th>제목<th>등록일</table><script src="/board.js"></script>', True),
        ('<p>접수중</p><script src="/stats.js"></script>', False),
        ('<img src="/poster.png"><script src="/stats.js"></script>', False),
        (
            '<table><tr><th>번호<th>제목<th>등록일<tr><td colspan=3>등록된 글이 없습니다.</table><script src="/a.js"></script>',
            False,
        ),
        ("<script>alert('오류');history.back()</script>", False),
    ],
)
def test_a_shell_is_told_from_a_page_that_says_little(html, shell):
    assert read(html).is_shell is shell


def test_any_tag_soup_is_read():
    parts = """<div> </div> <table> <tr> <th> <td> <dl> <dt> <dd> <h1> </h1> <p> <pre> <br> <li> <frameset> <span_class=date>
        </span> <a_href=/f.hwp> <a_href> </a> <img_src=/p.png> <div_class=file> <div_class=comments> <button> <svg> 제목
        작성일 조회 17 2026-03-02 목록 이전글 첨부파일 내용 공고문.hwp 다운로드 사업을_다음과_같이_공고합니다. Copyright"""
    chance = random.Random(3)
    for _ in range(500):
        html = " ".join(chance.choices(parts.split(), k=chance.randrange(40))).replace("_", " ")
        page = Page(source(html), Site(), NOW, chance.choice(["", "사업을 다음과 같이"]))
        assert page.kind in ("list", "post", "page") and not page.is_shell and not page.frames
        held = "".join("".join(node.text() for node in page.article.nodes).split())
        assert all("".join(line.split()) in held for line in page.article.text.splitlines()), html


def test_a_slow_page_in_one_thread_does_not_hold_up_another():
    started, released = threading.Event(), threading.Event()

    class Slow(Page):
        def utf8(self):
            started.set()
            return str(released.wait(5)).encode()

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(getattr, Slow(source(""), Site(), NOW), "dom")
        assert started.wait(5)
        assert read("<p>빠름").dom.text() == "빠름"
        released.set()
        assert slow.result().text() == "True"


@pytest.mark.parametrize(
    "html",
    [
        "<div>" + "".join(f"<b id={n}>" for n in range(600)) + "</div>" + "<p>x</p>" * 2000,
        "<li><dd>" * 40_000,
        "<span><div></span>" * 40_000,
        "<use>x</z>" * 40_000,
        "<b><div></b>" * 30_000,
    ],
    ids=range(5),
)
def test_markup_that_takes_quadratic_time_or_memory_is_refused(html):
    with pytest.raises(Unreadable, match="limit of"):
        _ = read(html).dom


def test_a_long_sloppy_page_is_read():
    cells = "".join(f"<tr><td><font id={n}><b><div>글</b><svg><path/></svg>" for n in range(6000))
    assert read(f"<table>{cells}</table><ul>{'<li><i>글' * 11_000}</ul>").dom.body


@pytest.mark.parametrize("html", ["<a href='/v?id=1'>사업 공고 안내 1</a>2026-03-01", "<p>0ſec전</p><p>2026"])
def test_a_lone_link_or_an_odd_letter_is_read(html):
    assert read(html).kind == "page"
