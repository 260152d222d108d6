"""Seeded runs of our own parsers on scraps of their input, and the inputs that longer runs have found."""

import html
import random
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from webwatch import urls
from webwatch.config.schema import Site
from webwatch.model.reading import Source
from webwatch.pages import dates
from webwatch.pages.handlers.links import link_of
from webwatch.pages.markup import Unreadable
from webwatch.pages.page import Page
from webwatch.search.query import QueryError, parse

BASE = "http://example.org/x/y"
NOW = datetime(2026, 3, 2, tzinfo=UTC)

ADDRESSES = """/ // . .. a B % %25 %2F %2e %B0%F8 ? & = ; # #! #/ 한 + ~ \\ : @ [ ] [::1] index.html
    %69ndex.html ;jsessionid=A.b %3Bjsessionid=1 utm_x=1 %75tm_x=1 \0 😀 http:// https:// :80 :99999 xn-- www.
    ${A} %23 %3F \ud800 ß ． ℀ example.org"""
DATES = """2026 1999 0 00 1 02 12 13 29 31 24 99 0000 9999 - . / : 년 월 일 시 분 전 시간 오후 PM T Z
    +09:00 -1400 KST Jan märz ſep MAİ th , ago an year day 오늘 어제 방금 令和 年 月 日 (월) ~ ٢ ２ ² 20260302
    12:30 2026-03-02 등록일"""
QUERIES = """( ) （ ） OR AND NOT - | " “ ” site: ſince: subject: author: since: until: date: 2026 0001
    9999-12-31 0000 -02 -30 ２０２６ 인공지능 a C++ 을 . * \0 \ud800 ㄱ ㈜ ½ İ ß 😀 中 _ \u0301 \u200b"""
SCRIPTS = r"""go( ( ) ' " '1' '/v.do?id=' 12 + ; , { } [ ] . = == ? : ! ` ${ this document location href open
    form submit() f id value action $( '#f' .attr( .val( .data( .find( function return false if else switch
    case with var x => '\ud800' '' forms 0 getElementById( querySelector( dataset && || /* // 'http://['
    location.href= document.f.submit()"""
TAGS = """table /table tr td th ul li /ul div /div p a /a img h1 /h1 title /title form select option svg
    template frameset /iframe /script article nav dl dt dd br rss item feed urlset loc body noscript button"""
MARKUP = [
    *(f"<{tag}>" for tag in TAGS.split()),
    *("<a href>", "<a href='http://['>", "<a href=a.pdf>", "<a onclick=go(1)>", "<iframe src=/x>", "<!--"),
    *("<base href=//>", "<meta http-equiv=refresh content>", "<td colspan=99999999>", "<input name>", "\0"),
    *("<script type=application/ld+json>", '{"datePublished":1,"headline":[]}', "<div class id role>"),
    *("제목", "작성일", "첨부파일", "2026-03-02", "①", "1"),
    *(f"<tr><td>{n}<td><a href='/v?id={n}'>사업 공고 안내 {n}</a><td>2026-03-0{n}" for n in range(1, 10)),
]


def scraps(pieces, longest, count):
    pieces = [*pieces.split(), *" " * 8] if isinstance(pieces, str) else pieces
    draw = random.Random(1)
    return ["".join(draw.choices(pieces, k=draw.randint(1, longest))) for _ in range(count)]


def read(markup):
    return Page(Source(BASE, markup.encode(errors="replace")), Site(name="site", url=(BASE,)), NOW)


def is_address(url):
    return url.startswith(("http://", "https://")) and url.isascii() and url.isprintable() and " " not in url


@pytest.mark.parametrize("encoding", ["utf-8", "cp949", "utf-16"])
def test_the_key_of_a_key_is_itself(encoding):
    for href in ["?utm%5Fx=1", "?%75tm_x=1", *scraps(ADDRESSES, 9, 1000)]:
        if url := urls.resolve(BASE, href, encoding):
            assert is_address(url), href
            assert urls.key(urls.key(url)) == urls.key(url), href


@pytest.mark.parametrize(
    ("href", "encoding", "url"),
    [
        ("v?id=1&q=가", "utf-16-le", "http://example.org/x/v?id=1&q=%EA%B0%80"),
        (r"\files\a.hwp", "utf-8", "http://example.org/files/a.hwp"),
        (r"..\a.hwp", "utf-8", "http://example.org/a.hwp"),
        (r"\\files.example.org\a.hwp", "utf-8", "http://files.example.org/a.hwp"),
    ],
)
def test_an_odd_link_leads_where_a_browser_would_go(href, encoding, url):
    assert urls.resolve(BASE, href, encoding) == url


def test_a_date_that_is_found_is_a_real_one_within_its_text():
    for text in (" ".join(text.split()) for text in scraps(DATES, 12, 10_000)):
        for found in dates.find_dates(text, NOW, "Asia/Seoul"):
            assert 0 <= found.start < found.end <= len(text), text
            assert found.value is None or datetime.fromisoformat(found.value), text


def test_a_query_is_answered_or_refused_at_a_place_in_it():
    for text in scraps(QUERIES, 9, 800):
        try:
            assert parse(text).matches("인공지능을 a C++", time=1e9) in (True, False)
        except QueryError as error:
            assert 0 <= error.position < len(text) and error.reason in str(error), text


def test_a_handler_leads_to_an_address_or_nowhere():
    codes = scraps(SCRIPTS, 12, 1600)
    for handler, function in zip(codes[::2], codes[1::2], strict=True):
        page = read(
            f"<html><script>function go(id){{{function}}}</script><form name=f id=f action><input name=id>"
            f"</form><a href=# onclick=\"{html.escape(handler)};go('7')\">글</a>"
        )
        link = link_of(page, page.dom.css_first("a"))
        assert link is None or is_address(link.url), (handler, function)


def test_broken_markup_is_read_or_refused():
    for markup in scraps(MARKUP, 40, 500):
        page = read(markup)
        with suppress(Unreadable):
            assert page.kind in ("list", "post", "page") and isinstance(page.title, str), markup
            assert isinstance(page.article.text, str) and page.is_shell in (True, False), markup
            links = [link.url for link in (*page.listing.rows, *page.anchors)]
            assert all(map(is_address, [*links, *page.frames])), markup
