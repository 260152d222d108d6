"""Feeds, sitemaps, JSON lists, text and files, read as pages."""

# ruff: noqa: E501  (samples of markup)

import gzip
import json
from datetime import UTC, datetime

import pytest

from webwatch.config.schema import Site
from webwatch.model.reading import Link, Source
from webwatch.pages.markup import Unreadable
from webwatch.pages.page import Page, with_frames

NOW = datetime(2026, 3, 10, tzinfo=UTC)
HOST = "http://board.test"


def read(body, type="text/html", encoding="utf-8", **site):
    body = body if isinstance(body, bytes) else body.encode(encoding)
    return Page(Source(f"{HOST}/api/list", body, type, encoding), Site(**site), NOW)


def rss(*items):
    inner = "".join(f"<item>{item}</item>" for item in items)
    return f'<?xml version="1.0" encoding="euc-kr"?><rss version="2.0"><channel><title>공지</title>{inner}</channel></rss>'


def sitemap(root, entry, *places):
    entries = "".join(
        f"<{entry}><loc>{HOST}{path}</loc><lastmod>{day}</lastmod></{entry}>" for path, day in places
    )
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


@pytest.mark.parametrize("type", ["application/rss+xml", "text/html", "text/plain"])
def test_a_feed_is_a_list_whatever_its_label(type):
    item = """<title>똠 공고</title><link>/view.do?id=7&page=1&copy=2</link><guid>a-7</guid><category>채용</category>
        <pubDate>Mon, 02 Mar 2026 08:30:00 KST</pubDate><description><![CDATA[<p>R&amp;D</p><p>둘</p>]]></description>"""
    page = read("\n" + rss(item), type, "cp949")
    [row] = page.listing.rows
    assert (page.kind, page.title, row.title, row.token, row.category) == (
        "list",
        "공지",
        "똠 공고",
        "a-7",
        "채용",
    )
    assert row.link == Link(f"{HOST}/view.do?id=7&page=1&copy=2")
    assert (row.published, row.text) == ("2026-03-02T08:30:00+09:00", "R&D\n둘")
    assert "똠 공고" in page.listing.lists[0].nodes[0].text()


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("R&D\x0b 공고", "R&D 공고"),
        ("R&amp;D&nbsp;공고&middot;", "R&D 공고·"),
        ("R&amp;amp;D &#11;공고", "R&D 공고"),
        ("정원 <5명", "정원 <5명"),
        ("<공고> 모집", "<공고> 모집"),
        ("<![CDATA[<AI> <b>R&D</b>]]>", "<AI> R&D"),
    ],
)
def test_one_sloppy_item_loses_nothing(written, title):
    page = read(
        rss(*(f"<title>{text}</title><link>/{n}</link>" for n, text in enumerate(["가", written, "나"])))
    )
    assert [row.title for row in page.listing.rows] == ["가", title, "나"]


def test_a_guid_counts_only_where_it_is_unique():
    page = read(rss(*(f"<title>공고</title><link>/{n}</link><guid>{n // 2}</guid>" for n in range(3))))
    assert [(row.url, row.token) for row in page.listing.rows] == [
        (f"{HOST}/0", ""),
        (f"{HOST}/1", ""),
        (f"{HOST}/2", "1"),
    ]


def test_atom_entries_are_rows():
    page = read("""\ufeff<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><title>소식</title>
        <link rel="next" href="/feed?p=2"/><entry><title>첫 글</title><link rel="edit" href="/edit"/><link href="1"/>
        <id>tag:1</id><updated>2026-03-05T00:00:00Z</updated><published>2026-03-01T23:30:00Z</published>
        <category term="정책"/><summary type="html">&lt;p&gt;요약&lt;/p&gt;</summary></entry></feed>""")
    [row] = page.listing.rows
    assert (row.url, row.published, row.category, row.text) == (
        f"{HOST}/blog/1",
        "2026-03-02T08:30:00+09:00",
        "정책",
        "요약",
    )
    assert page.listing.next == Link(f"{HOST}/feed?p=2")


def test_a_feed_without_items_says_that_it_is_empty():
    assert read(rss()).listing.says_empty


def test_a_feed_s_own_entities_are_not_expanded(tmp_path):
    (tmp_path / "private").write_text("secret")
    declaration = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    page = read(declaration + rss("<title>a &x;</title>").partition("?>")[2])
    assert [row.title for row in page.listing.rows] == ["a &x;"]


def test_an_index_s_sitemaps_are_read_as_one():
    index = read(
        sitemap("sitemapindex", "sitemap", ("/old.xml", "2025-01-01"), ("/new.xml.gz", "2026-03-01"))
    )
    assert index.frames == [f"{HOST}/new.xml.gz", f"{HOST}/old.xml"]
    bodies = [sitemap("urlset", "url", (path, "2026-03-01")).encode() for path in ("/a?x=1&amp;y=2", "/b")]
    parts = [
        Source(index.frames[0], gzip.compress(bodies[0]), "application/gzip"),
        Source(index.frames[1], bodies[1]),
    ]
    whole = Page(with_frames(index, {part.url: part for part in parts}), Site(), NOW)
    assert [(row.url, row.published) for row in whole.listing.rows] == [
        (f"{HOST}/a?x=1&y=2", "2026-03-01"),
        (f"{HOST}/b", "2026-03-01"),
    ]


@pytest.mark.parametrize(
    "record",
    [
        lambda n: {"rnum": 9 - n, "bbsId": "B1", "nttId": n, "nttSj": f"공고 {n}", "frstRegisterPnttm": "2026-03-02", "inqireCo": 5},
        lambda n: {"ROW_NO": 9 - n, "BOARD_SEQ": n, "SUBJECT": f"공고 {n}", "END_DT": "20260401", "REG_DT": "20260302"},
        lambda n: {"id": n, "title": {"rendered": f"공고 {n}"}, "date": "2026-03-02T08:30:00", "author": {"id": 1, "name": "가"}},
        lambda n: {"pblancId": n, "pblancNm": f"공고 {n}", "insttNm": "가상부", "creatPnttm": 1772407800000},
    ],
)  # fmt: skip
@pytest.mark.parametrize("count", [1, 3])
def test_a_json_list_is_found_unaided(record, count):
    data = {
        "menu": [{"name": f"메뉴 {n}"} for n in range(9)],
        "result": {"list": [record(n) for n in range(1, count + 1)]},
    }
    page = read(json.dumps(data), post_url="/view.do?id={0}")
    assert [(row.title, row.token, row.url, row.published[:10]) for row in page.listing.rows] == [
        (f"공고 {n}", str(n), f"{HOST}/view.do?id={n}", "2026-03-02") for n in range(1, count + 1)
    ]


def test_json_gives_links_pinned_posts_and_the_next_page():
    rows = [{"title": f"공고 {n}", "thumbUrl": f"/{n}.png", "url": f"/post/{n}"} for n in range(3)]
    listing = read(json.dumps({"noticeList": rows[:1], "list": rows[1:], "next": "?page=2"})).listing
    assert [(row.url, row.pinned) for row in listing.rows] == [(f"{HOST}/post/{n}", n == 0) for n in range(3)]
    assert listing.next == Link(f"{HOST}/api/list?page=2")


def test_dotted_paths_override_the_guess():
    data = {
        "a": {"b": [{"x": {"y": "공고"}, "k": "가 1", "m": 4, "w": "2026.03.02"}]},
        "c": [{"title": "아님"}],
    }
    fields = {"row": "a.b", "title": "x.y", "link": "k,m", "date": "w"}
    [row] = read(json.dumps(data), fields=fields, post_url="/v/{1}/{0}").listing.rows
    assert (row.title, row.url, row.published) == ("공고", f"{HOST}/v/4/%EA%B0%80%201", "2026-03-02")


def test_xml_records_are_read_as_json_is():
    body = "<response><items><item><seq>4</seq><title>공고</title></item></items></response>"
    assert [(row.title, row.token) for row in read(body, "text/xml").listing.rows] == [("공고", "4")]


def test_other_json_is_a_line_for_each_value():
    page = read('{"goods": [{"name": "쌀", "price": 5}]}', "application/json")
    assert (page.kind, page.article.text) == ("page", "goods.0.name: 쌀\ngoods.0.price: 5")
    assert read('{"total": 0, "list": []}').listing.says_empty


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b'{"list": [{"title"', "cut off"),
        (b"[" * 100_000, "damaged"),
        (gzip.compress(b"<urlset>")[:-9], "cut off"),
    ],
    ids=range(3),
)
def test_a_damaged_source_is_unreadable(body, reason):
    with pytest.raises(Unreadable, match=reason):
        _ = read(body, "application/json").dom


def test_plain_text_stays_text():
    page = read("[공고] 정원 <b>5명\r\n\r\n둘째 줄", "text/plain")
    assert (page.kind, page.article.text) == ("page", "[공고] 정원 <b>5명\n둘째 줄")
    assert [node.text() for node in page.dom.css("p")] == ["[공고] 정원 <b>5명", "둘째 줄"]


def test_any_other_file_changes_with_its_bytes():
    one, same, other = (read(b"\0\1\2" + end, "application/octet-stream").html for end in (b"a", b"a", b"b"))
    assert one == same != other
