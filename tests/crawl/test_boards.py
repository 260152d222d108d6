"""Following boards to their posts and attachments."""

import json
from datetime import date

import pytest

from tests.server import Reply
from tests.sites import Board, page, prose
from webwatch.crawl.paging import MAX_LIST_PAGES
from webwatch.model.base import Body


def told(records):
    return sorted((record["kind"], record["url"].rpartition("=")[2]) for record in records)


def test_a_new_post_comes_with_its_body_and_attachment_and_nothing_else(any_project, server):
    board = Board(server, 15, files=True)
    assert len(any_project.watch(board.url)) == 11
    n = board.add(title="반도체 특화단지 공모", body="접수는 3월 2일까지입니다", file="초전도체 분야")
    (record,) = any_project.crawl()
    assert (record["kind"], record["title"], record["url"]) == (
        "new",
        "반도체 특화단지 공모",
        board.address(n),
    )
    assert record["published"] == "2020-01-17" and "3월 2일까지" in record["text"]
    assert [file["name"] for file in record["attachments"]] == ["공고문.txt"]
    assert [found["url"] for found in any_project.records("search", "--json", "초전도체")] == [record["url"]]
    assert [found["url"] for found in any_project.records("search", "--json", "제14호")] == [
        board.address(14)
    ]
    assert any_project.crawl() == []


def test_an_edited_title_body_or_attachment_is_one_update_each(project, server):
    board = Board(server, files=True)
    project.watch(board.url)
    board.posts[3]["title"] += " (정정)"
    board.posts[4]["body"] += " 마감 연장"
    board.posts[5]["file"] = "마감은 4월 1일"
    records = project.crawl()
    assert told(records) == [("updated", "3"), ("updated", "4"), ("updated", "5")]
    added = {record["url"][-1]: " ".join(record["added"]) for record in records}
    assert "(정정)" in added["3"] and "마감 연장" in added["4"] and "4월 1일" in added["5"]
    assert project.crawl() == []


@pytest.mark.parametrize("depth", [{}, {"depth": 0}])
def test_a_retitled_post_is_updated_and_its_namesake_is_new(project, server, depth):
    board = Board(server, 6)
    n = board.add(title="채용 공고")
    project.watch(board.url, **depth)
    board.posts[n]["title"] = "[마감] 채용 공고"
    board.add(title="채용 공고", date=board.posts[n]["date"])
    board.link = lambda n: f'href="view.do?page=2&id={n}"'
    assert told(project.crawl()) == [("new", "8"), ("updated", "7")]


def test_deleting_the_newest_post_does_not_announce_an_old_one(project, server):
    board = Board(server, 9, per_page=3)
    project.watch(board.url)
    del board.posts[9]
    assert told(project.crawl(baselines=True)) == [("baseline", "6")]
    assert told(project.crawl()) == [("removed", "9")]


@pytest.mark.parametrize("depth", [{}, {"depth": 0}])
def test_pinned_posts_hide_nothing_and_a_burst_is_paged_through(project, server, depth):
    board = Board(server, 29)
    board.pinned = [2]
    project.watch(board.url, **depth)
    board.add(2)
    board.pinned = [31, 2]
    assert told(project.crawl()) == [("new", "30"), ("new", "31")]
    board.add(25)
    assert told(project.crawl(baselines=True)) == [("new", str(n)) for n in range(32, 57)]
    assert project.crawl() == []


def test_a_post_that_a_burst_hid_is_new_when_deletions_bring_it_up(project, server):
    board = Board(server, 3, per_page=3)
    listing = server.pages["/bbs/list.do"]
    server.serve("/bbs/list.do", lambda request: listing(request).partition('<div class="paging">')[0])
    project.watch(board.url, depth=0)
    for count in (1, 4):
        board.add(count)
        project.crawl()
    del board.posts[7], board.posts[6]
    assert told(project.crawl()) == [("new", "5")]


def test_a_catch_up_that_is_cut_short_goes_on_in_the_next_crawl(project, server):
    board = Board(server, 6, per_page=3)
    project.watch(board.url, depth=0)
    board.add(3 * MAX_LIST_PAGES + 10)
    first = project.crawl()
    assert "next crawl goes on" in project.last.stderr
    board.add(4)
    assert told(first + project.crawl()) == sorted(("new", str(n)) for n in range(7, max(board.posts) + 1))


def test_a_board_of_a_thousand_that_gains_three_costs_a_fiftieth(project, server):
    board = Board(server, 1000)
    assert len(project.watch(board.url, backfill=100)) == 1001
    full = len(server.received)
    server.received.clear()
    board.add(3)
    assert told(project.crawl(baselines=True)) == [("new", "1001"), ("new", "1002"), ("new", "1003")]
    assert 50 * len(server.received) <= full


def test_a_larger_backfill_adds_only_baselines(project, server):
    board = Board(server, 40)
    project.watch(board.url)
    assert told(project.watch(board.url, backfill=3)) == [("baseline", str(n)) for n in range(11, 31)]


def test_following_links_does_not_page_or_repeat_posts(project, server):
    board = Board(server, 40)
    assert len(project.watch(board.url, depth=3)) == 11
    board.add()
    assert told(project.crawl(baselines=True)) == [("new", "41")]


def test_a_post_that_cannot_be_fetched_is_reported_then_filled_in(project, servers):
    board, inbox = Board(servers(), files=True), servers()
    rule = {"match": "초전도체", "to": inbox.serve("/", "").replace("http", "json")}
    project.configure(sites={"site": {"url": board.url}}, alerts={"rule": rule})
    project.crawl()
    n = board.add(status=500, file="")
    (record,) = project.crawl()
    assert (record["kind"], record["title"], record["text"]) == ("new", board.posts[n]["title"], "")
    del board.posts[n]["status"]
    assert project.crawl() == [] and inbox.received == []
    board.posts[n]["file"] = "초전도체"
    assert project.crawl("--mode", "full") == project.crawl() == []
    (stored,) = project.records("changes", "--json")
    assert stored["id"] == record["id"] and board.posts[n]["body"] in stored["text"]
    assert len(inbox.received) == 1


def test_a_post_on_two_boards_is_reported_once_and_a_re_announcement_again(project, server):
    one, other = Board(server, folder="/a"), Board(server, folder="/b")
    project.watch([one.url, other.url])
    n = one.add()
    other.add()
    assert len(project.crawl()) == 1
    one.add(title=one.posts[n]["title"], body=one.posts[n]["body"])
    assert told(project.crawl()) == [("new", "12")]


def test_new_addresses_for_the_same_posts_are_no_news(project, server):
    board = Board(server, 9)
    project.watch(board.url)
    board.readdress()
    board.add()
    assert told(project.crawl(baselines=True)) == [("new", "10")]
    assert project.crawl() == project.crawl() == []


def test_posts_that_share_one_address_are_fetched_by_their_form(project, server):
    board = Board(server)
    form = (
        '<form name="f" method="post"><input type="hidden" name="id"></form><script>function openPost(n) {'
        'document.f.id.value = n; document.f.action = "view.do"; document.f.submit(); }</script>'
    )
    board.link = lambda n: f'href="#" onclick="openPost(\'{n}\')"'
    listing = server.pages["/bbs/list.do"]
    server.serve("/bbs/list.do", lambda request: listing(request).replace("</main>", form + "</main>"))
    project.watch(board.url)
    n = board.add()
    (record,) = project.crawl()
    assert board.posts[n]["body"] in record["text"] and record["url"].startswith(server.origin)
    assert {request.method for request in server.received if "view" in request.target} == {"POST"}


def test_a_script_that_cannot_be_followed_names_the_key_that_helps(project, server):
    board = Board(server)
    board.link = lambda n: f'href="#" onclick="openPost(\'{n}\')"'
    project.watch(board.url)
    board.add()
    assert [(record["kind"], record["url"]) for record in project.crawl()] == [("new", board.url)]
    assert (
        "post_url" in project.run("status").stdout and "post_url" in project.run("preview", board.url).stdout
    )
    assert {record["kind"] for record in project.watch(board.url, post_url="view.do?id={0}")} == {"baseline"}
    n = board.add()
    assert [board.posts[n]["body"] in record["text"] for record in project.crawl()] == [True]


def test_new_posts_are_found_when_pinned_rows_fill_the_first_page(project, server):
    board = Board(server, 20)
    listing = server.pages["/bbs/list.do"]

    def crowded(request):
        second = "page=2" in request.path
        board.pinned, board.per_page = ([], 10) if second else ([1, 2, 3, 4, 5], 10)
        request.path = "/bbs/list.do"
        html = listing(request)
        if second:
            return html.partition('<div class="paging">')[0]
        return html[: html.index(f"<tr><td>{max(board.posts)}</td>")] + html[html.index("</tbody>") :]

    server.serve("/bbs/list.do", crowded)
    project.watch(board.url)
    board.add()
    assert told(project.crawl()) == [("new", "21")]


def test_a_board_that_stops_yielding_rows_is_unhealthy(project, server):
    board = Board(server)
    project.watch(board.url)
    board.posts.clear()
    assert project.crawl() == []
    assert project.health().failures == 1


def test_feeds_and_json_lists_give_the_same_posts(project, server):
    def publish(count):
        items = [(f"{n}번째 지원사업 공고", server.serve(f"/p/{n}", prose(n))) for n in range(count, 0, -1)]
        rss = "".join(f"<item><title>{t}</title><link>{u}</link><guid>0</guid></item>" for t, u in items)
        feed = Reply(
            f"<rss version='2.0'><channel><title>소식</title>{rss}</channel></rss>",
            type="application/rss+xml",
        )
        rows = Reply(
            json.dumps({"list": [{"title": t, "url": u} for t, u in items]}), type="application/json"
        )
        return {
            "feed": {"url": server.serve("/rss", feed)},
            "json": {
                "url": server.serve("/api", lambda r: rows if r.body == b"page=1" else ""),
                "body": "page=1",
            },
        }

    project.configure(sites=publish(3))
    project.crawl()
    publish(4)
    records = project.crawl()
    assert sorted((r["site"], r["kind"], r["url"][-3:]) for r in records) == [
        ("feed", "new", "p/4"),
        ("json", "new", "p/4"),
    ]


def test_a_shell_is_diagnosed_and_render_reads_it(project, server):
    board = Board(server)
    script = "fetch('/bbs/list.do').then(r => r.text()).then(html => { app.innerHTML = html })"
    url = server.serve("/bbs/app", page(f'<div id="app"></div><script>{script}</script>'))
    assert project.watch(url) == []
    assert "render" in project.health().error
    assert len(project.watch(url, render=True, depth=0)) == 11
    board.add()
    assert told(project.crawl()) == [("new", "11")]


def test_a_burst_outlasts_a_second_page_that_fails_and_says_so_if_it_is_forbidden(project, servers):
    flaky, forbidden = Board(servers(), 5, per_page=5), Board(servers(), 5, per_page=5)
    forbidden.server.serve("/robots.txt", "User-agent: *\nDisallow: /*page=")
    project.configure(sites={"flaky": {"url": flaky.url}, "forbidden": {"url": forbidden.url}})
    project.crawl()
    flaky.add(12)
    forbidden.add(12)
    flaky.server.serve("/bbs/list.do?page=2", Reply("", 404))
    assert len(project.crawl()) == 10 and "may be missing" in project.health("forbidden").notes[0]
    del flaky.server.pages["/bbs/list.do?page=2"]
    assert told(project.crawl()) == sorted(("new", str(n)) for n in range(6, 13))


def test_dates_out_of_order_do_not_announce_the_second_page(project, server):
    board = Board(server, 30)
    for n, post in board.posts.items():
        post["date"] = date(2020, 1 + n * 7 % 12, 1)
    project.watch(board.url)
    board.add()
    assert told(project.crawl(baselines=True)) == [("new", "31")]


def test_a_board_that_runs_oldest_first_is_followed_at_its_end(project, server):
    board = Board(server, 14, per_page=4)
    board.newest_first = False
    assert len(project.watch(board.url)) == 1 + 4 + 2
    board.add(5)
    assert told(project.crawl(baselines=True)) == [("new", str(n)) for n in range(15, 20)]
    assert project.crawl() == []


def test_a_number_that_is_used_again_is_a_new_post(project, server):
    board = Board(server, 4)
    project.watch(board.url, depth=0)
    board.posts[4] = board.posts[4] | {"title": "새해 첫 입찰 안내", "date": date(2021, 1, 4)}
    assert [(record["kind"], record["title"]) for record in project.crawl()] == [("new", "새해 첫 입찰 안내")]
    board.add()
    assert told(project.crawl()) == [("new", "5")]


def test_the_first_post_of_an_empty_board_is_new(project, server):
    board = Board(server, 0)
    project.watch(board.url)
    board.add()
    assert told(project.crawl()) == [("new", "1")]


def test_a_redirect_to_another_page_is_not_the_content(project, server):
    board, front = Board(server, 8), Board(server, 0, folder="/front")
    for n in range(6):
        front.add(title=f"다른 게시판의 {n}번째 소식입니다")
    project.watch(board.url)
    listing = server.pages["/bbs/list.do"]
    server.serve("/bbs/list.do", Reply("", 302, headers={"Location": front.url}))
    assert project.crawl() == [] and "redirects" in project.health().error
    server.serve("/bbs/list.do", listing)
    server.serve("/bbs/view.do?id=3", Reply("", 302, headers={"Location": board.url}))
    assert project.crawl("--mode", "full") == []
    assert told(project.crawl()) == [("removed", "3")]


def test_a_file_under_a_fresh_address_or_a_passing_error_is_no_change(project, server):
    board = Board(server, 3, files=True)
    view = server.pages["/bbs/view.do"]
    server.serve("/bbs/view.do", lambda r: view(r).replace("download.do?", f"download.do?k={board.views}&"))
    project.watch(board.url)
    board.posts[1]["file"] = '{"error": "busy"}'
    board.posts[2]["file"] = "새 내용"
    assert told(project.crawl("--mode", "full")) == [("updated", "2")]


def test_a_keyword_that_arrives_with_a_late_attachment_is_reported(project, server):
    board = Board(server, 3, files=True)
    project.watch(board.url, keywords=["초전도체"])
    n = board.add(file="")
    assert project.crawl() == []
    board.posts[n]["file"] = "초전도체"
    assert told(project.crawl("--mode", "full")) == [("new", "4")]


def test_a_title_edited_while_its_post_fails_is_one_record(project, server):
    board = Board(server, 4)
    project.watch(board.url)
    board.posts[2] |= {"title": board.posts[2]["title"] + " (정정)", "status": 500}
    assert told(project.crawl()) == [("updated", "2")]
    del board.posts[2]["status"]
    assert project.crawl("--mode", "full") == []


def test_a_lost_baseline_swallows_no_post(project, server):
    board = Board(server)
    project.watch(board.url, depth=0)
    with project.store() as store:
        store.delete(Body, [body.id for body in store.scan(Body)])
    board.add()
    assert told(project.crawl()) == [("new", "11")]


def test_another_hosts_retry_after_does_not_close_the_board(project, servers):
    board, files = Board(servers(), 2, files=True), servers()
    busy = files.serve("/f", Reply("", 429, headers={"Retry-After": "86400"}))
    board.server.serve("/bbs/download.do", Reply("", 302, headers={"Location": busy}))
    project.watch(board.url)
    board.add()
    assert told(project.crawl()) == [("new", "3")]


def test_another_request_body_brings_only_baselines(project, server):
    board = Board(server, 20)
    project.watch(board.url, depth=0, body="page=2")
    assert {record["kind"] for record in project.watch(board.url, depth=0, body="page=1")} == {"baseline"}


def test_the_one_post_that_a_page_showed_before_it_became_a_list_is_not_new(project, server):
    titles = ["반도체 인재 양성 사업 공고", "청사 이전에 따른 휴무 안내"]
    rows = [f'<li><a href="/view.do?id={n}">{title}</a></li>' for n, title in enumerate(titles)]
    server.pages["/list.do"] = page(f"<ul>{rows[0]}</ul>")
    project.watch(f"{server.origin}/list.do", depth=0)
    server.pages["/list.do"] = page(f"<ul>{rows[1]}{rows[0]}</ul>")
    assert told(record for record in project.crawl() if record["kind"] != "baseline") == [("new", "1")]
