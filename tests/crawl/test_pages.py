"""Watching single pages."""

import base64
import gzip
import random

import pytest
from msgspec.structs import replace

from tests.server import Reply
from tests.sites import Board, page, prose, words
from webwatch.changes.due import MAX_TRUSTED
from webwatch.model.state import PageState

INTRO = f"<p>{words('intro')}.</p>"


def test_an_edit_of_the_same_size_is_stored_with_its_keywords(any_project, server):
    url = server.serve("/", page(INTRO + "<p>인공지능 AI 모집 인원 15명</p>"))
    assert [record["kind"] for record in any_project.watch(url)] == ["baseline"]
    server.serve("/", page(INTRO + "<p>인공지능 AI 모집 인원 25명</p>"))
    (record,) = any_project.crawl()
    assert (record["kind"], record["url"]) == ("updated", url)
    assert record["removed"] == ["인공지능 AI 모집 인원 15명"]
    assert record["added"] == ["인공지능 AI 모집 인원 25명"]
    assert {"인공지능", "AI"} <= set(record["keywords"])
    assert any_project.records("changes", "--json") == [record]
    assert any_project.crawl() == []


def test_markup_white_space_and_session_ids_are_no_change(project, server):
    def version(text, session):
        link = f'<a href="/v.do;{session}?id=5">보기</a><img src="/p.png;{session}">'
        return server.serve("/", page(INTRO + text + link))

    project.watch(version("<p>접수 안내</p>", "jsessionid=AA11.was_1"))
    version('<p class="b">\n 접수&nbsp;안내 </p><!-- 17 -->', "JSESSIONID=BB22.was-2")
    assert project.crawl() == []


def test_a_change_of_rules_is_silent_and_hides_no_real_change(project, server):
    html = "<body><main><p>{}</p></main><div id=side><p>곁들이는 글</p></div></body>"
    url = server.serve("/", Reply(html.format("첫째 본문"), etag=True))
    project.watch(url, select="body")
    project.configure(sites={"site": {"url": url, "select": "main"}})
    assert project.crawl() == []
    server.serve("/", Reply(html.format("둘째 본문"), etag=True))
    project.configure(sites={"site": {"url": url, "select": "body"}})
    assert [record["added"] for record in project.crawl()] == [["둘째 본문"]]


def test_two_watches_on_one_address_keep_their_own_baselines(project, server):
    url = server.serve("/", "<div id=a>1</div><div id=b>2</div>")
    project.configure(sites={name: {"url": url, "select": f"#{name}"} for name in "ab"})
    assert project.crawl() == project.crawl() == []
    server.serve("/", "<div id=a>1</div><div id=b>3</div>")
    assert [(record["site"], record["added"]) for record in project.crawl()] == [("b", ["3"])]


def test_a_replaced_image_or_link_target_is_a_change(project, server):
    def versions(n):
        return {
            "image": {"url": server.serve("/image", page(f'<h1>공고</h1><img src="poster{n}.png">'))},
            "link": {"url": server.serve("/link", page(f'{INTRO}<a href="down?f={n}">공고문.hwp</a>'))},
        }

    project.configure(sites=versions(1))
    project.crawl()
    versions(2)
    assert sorted(record["site"] for record in project.crawl()) == ["image", "link"]


def test_text_after_broken_markup_is_still_watched(project, server):
    def versions(word):
        faults = {"divs": "<div>" * 2000, "nul": "\x00", "bracket": "정원 <5명 "}
        return {n: {"url": server.serve(f"/{n}", page(INTRO + text + word))} for n, text in faults.items()}

    project.configure(sites=versions("사과"))
    project.crawl()
    versions("포도")
    assert sorted(r["site"] for r in project.crawl() if "포도" in r["added"][0]) == ["bracket", "divs", "nul"]


@pytest.mark.parametrize(
    "placeholder",
    ["<h1>시스템 점검 중</h1>", "<script>alert('오류');history.back()</script>", Reply("", 503)],
)
def test_a_placeholder_is_a_failed_check_that_leaves_the_baseline(project, server, placeholder):
    board = Board(server)
    project.watch(board.url, depth=0)
    real, server.pages["/bbs/list.do"] = server.pages["/bbs/list.do"], placeholder
    assert project.crawl() == []
    assert project.last.returncode == 1
    assert project.health().failures == 1
    server.pages["/bbs/list.do"] = real
    board.add(title="시스템 점검 안내")
    assert [(record["kind"], record["title"]) for record in project.crawl()] == [("new", "시스템 점검 안내")]
    assert project.health().failures == 0


def test_a_selector_that_stops_matching_is_named_and_deletes_nothing(project, server):
    project.watch(server.serve("/", page(f"<div class=list>{INTRO}</div>")), select="div.list")
    server.serve("/", page(f"<div class=board>{INTRO}</div>"))
    assert project.crawl() == []
    assert "div.list" in project.health().error


@pytest.mark.parametrize("how", ["closed", "gzip"])
def test_a_cut_off_body_removes_nothing(project, server, how):
    whole = page("".join(f"<p>{words(n, 300)}</p>" for n in range(10))).encode()

    def cut_off(request):
        if how == "gzip":
            packed = gzip.compress(whole)
            return Reply(packed[: len(packed) // 2], headers={"Content-Encoding": "gzip"})
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n")
        request.wfile.write(whole[: len(whole) // 2])
        return None

    project.watch(server.serve("/", whole))
    server.serve("/", cut_off)
    assert project.crawl() == []
    server.serve("/", whole)
    assert project.crawl() == []


def test_a_return_counts_at_its_second_check_even_with_the_same_bytes(project, server):
    def show(status):
        return server.serve("/", Reply(page(f"{INTRO}<p>{status}</p>"), etag=True))

    project.watch(show("접수중"))
    told = []
    for status in ["마감", "접수중", "마감", "접수중", "접수중"]:
        show(status)
        told.append([record["added"] for record in project.crawl()])
    assert told == [[["마감"]], [], [], [], [["접수중"]]]


def test_cp949_reads_the_same_under_every_label(project, server):
    body = page(INTRO + "<p>똠 샾</p>").encode("cp949")
    labels = ["; charset=euc-kr", "; charset=ks_c_5601-1987", "; charset=windows-949", ""]
    sites = {
        f"s{n}": {"url": server.serve(f"/{n}", Reply(body, type=f"text/html{x}"))}
        for n, x in enumerate(labels)
    }
    sites["wrong"] = {"url": server.serve("/wrong", body), "encoding": "cp949"}
    project.configure(sites=sites)
    assert ["똠 샾" in record["text"] for record in project.crawl(baselines=True)] == [True] * 5
    for n, label in enumerate(reversed(labels)):
        server.serve(f"/{n}", Reply(body + b"\n", type=f"text/html{label}"))
    assert project.crawl() == []


def test_an_unchanged_page_costs_a_conditional_request(project, server):
    modified = {"Last-Modified": "Mon, 02 Mar 2020 08:30:00 GMT"}
    project.watch(
        [
            server.serve("/a", Reply(prose(1), etag=True)),
            server.serve("/b", Reply(prose(2), headers=modified)),
        ]
    )
    server.received.clear()
    assert project.crawl() == []
    asked = {request.target: request.headers for request in server.received}
    assert asked["/a"]["If-None-Match"] and asked["/a"]["Cache-Control"] == "no-cache"
    assert asked["/b"]["If-Modified-Since"] == modified["Last-Modified"]


def test_a_server_that_lies_with_304_is_found_out_and_no_longer_trusted(project, server):
    text = ["첫째"]

    def liar(request):
        headers = {"ETag": '"fixed"', "Last-Modified": "Sat, 01 Jan 2050 00:00:00 GMT"}
        conditional = request.headers["If-None-Match"] or request.headers["If-Modified-Since"]
        return (
            Reply("", 304, headers=headers)
            if conditional
            else Reply(prose(1, extra=text[0]), headers=headers)
        )

    project.watch(server.serve("/", liar))
    with project.store() as store:
        store.put([replace(state, trusted=MAX_TRUSTED - 1) for state in store.scan(PageState)])
    text[0] = "둘째"
    assert project.crawl() == []
    assert [record["added"] for record in project.crawl()] == [["둘째"]]
    text[0] = "셋째"
    assert [record["added"] for record in project.crawl()] == [["셋째"]]


def test_a_304_with_no_baseline_is_a_failure(project, server):
    assert project.watch(server.serve("/", Reply("", 304))) == []
    assert "304" in project.health().error


def test_a_passing_redirect_never_replaces_the_address(project, server):
    url = server.serve("/", prose(1))
    project.watch(url)
    server.serve("/", Reply("", 302, headers={"Location": "/maintenance"}))
    server.serve("/maintenance", "<h1>시스템 점검 중</h1>")
    assert project.crawl() == []
    server.serve("/", prose(1, extra="<p>새 문단</p>"))
    assert [(record["url"], record["added"]) for record in project.crawl()] == [(url, ["새 문단"])]


def test_a_huge_inline_image_is_stored_on_either_store(any_project, server):
    image = base64.b64encode(random.Random(1).randbytes(17 * 2**20)).decode()
    html = page(f'{INTRO}<img src="data:image/png;base64,{image}"><p>%s</p>')
    any_project.watch(server.serve("/", html % "처음"))
    server.serve("/", html % "나중")
    assert [record["added"] for record in any_project.crawl()] == [["나중"]]


def test_a_body_past_the_limit_is_refused_by_name(project, server):
    bomb = Reply(gzip.compress(b" " * (40 * 2**20)), headers={"Content-Encoding": "gzip"})
    claimed = Reply("x", headers={"Content-Length": 2**30})
    project.configure(
        sites={"a": {"url": server.serve("/a", bomb)}, "b": {"url": server.serve("/b", claimed)}}
    )
    project.crawl()
    assert "32 MB" in project.health("a").error and "32 MB" in project.health("b").error


def test_odd_text_is_still_stored(project, server):
    project.watch(server.serve("/", page(INTRO)))
    server.serve("/", page(INTRO + f"<p>{'지원사업ㅋㅋ' * 2000}</p><p>모집 🎉</p>"))
    assert project.crawl()[0]["added"][-1] == "모집 🎉"


def test_a_price_that_changes_at_every_check_is_never_learnt_away(project, server):
    project.watch(server.serve("/", page(f"{INTRO}<p>가격 1,000원</p>")))
    for price in range(1100, 1600, 100):
        server.serve("/", page(f"{INTRO}<p>가격 {price:,}원</p>"))
        assert [record["added"] for record in project.crawl()] == [[f"가격 {price:,}원"]]


def test_a_change_inside_a_frame_is_seen(project, server):
    outer = Reply(
        '<html><frameset cols="20%,80%"><frame src="menu.html"><frame src="main.html"></frameset>', etag=True
    )
    server.serve("/menu.html", "<a href=main.html>처음</a>")
    server.serve("/main.html", prose(1))
    assert words(1) in project.watch(server.serve("/", outer))[0]["text"]
    server.serve("/main.html", prose(1, extra="<p>새 문단</p>"))
    assert [record["added"] for record in project.crawl()] == [["새 문단"]]
