"""Following links: scope, depth, aliases, redirects, traps and modes."""

import time
from urllib.parse import urlsplit

from tests.server import Reply
from tests.sites import page, prose, words


def paths(records):
    return sorted(urlsplit(record["url"]).path for record in records)


def test_each_site_has_its_own_depth_and_scope(project, server):
    for folder in "ab":
        server.serve(f"/{folder}/", prose(folder, "1", "/outside", "/extra/x", "secret"))
        server.serve(f"/{folder}/1", prose(folder + "1", "2"))
        server.serve(f"/{folder}/2", prose(folder + "2", "3"))
        server.serve(f"/{folder}/secret", prose(folder + "secret"))
    server.serve("/extra/x", prose("x"))
    shallow = {"url": f"{server.origin}/a/", "depth": 1}
    deep = {"url": f"{server.origin}/b/", "depth": 2, "allow": "/extra/", "deny": "secret"}
    project.configure(sites={"a": shallow, "b": deep})
    project.crawl()
    assert sorted(server.targets) == ["/a/", "/a/1", "/a/secret", "/b/", "/b/1", "/b/2", "/extra/x"]


def test_depth_is_the_shortest_path_even_when_a_longer_one_is_faster(project, server):
    server.serve("/slow", lambda _: time.sleep(0.7) or prose("slow", "target"))
    server.serve("/fast", prose("fast", "step"))
    server.serve("/step", prose("step", "target"))
    server.serve("/target", prose("target", "child"))
    server.serve("/child", prose("child", "beyond"))
    records = project.watch(server.serve("/", prose(0, "slow", "fast")), depth=3)
    assert paths(records) == ["/", "/child", "/fast", "/slow", "/step", "/target"]
    assert sorted(server.targets) == paths(records)


def test_a_new_shortcut_opens_the_pages_behind_it_as_baselines(project, server):
    server.serve("/a", prose("a", "b"))
    server.serve("/b", Reply(prose("b", "c"), etag=True))
    server.serve("/c", prose("c"))
    project.watch(server.serve("/", prose(0, "a")), depth=2)
    server.serve("/", prose(0, "a", "b"))
    assert {(r["kind"], *paths([r])) for r in project.crawl(baselines=True)} == {
        ("updated", "/"),
        ("baseline", "/c"),
    }


def test_a_page_is_new_once_linked_and_removed_after_two_misses(project, server):
    server.serve("/old", prose("old"))
    project.watch(server.serve("/", Reply(prose(0, "old"), etag=True)), depth=1)
    server.serve("/new", prose("new"))
    server.serve("/", Reply(prose(0, "old", "new"), etag=True))
    del server.pages["/old"]
    assert {(r["kind"], *paths([r])) for r in project.crawl()} == {("updated", "/"), ("new", "/new")}
    assert [(r["kind"], *paths([r])) for r in project.crawl()] == [("removed", "/old")]
    assert project.crawl() == []


def test_nothing_is_removed_while_the_whole_site_is_down(project, server):
    server.serve("/a", prose("a"))
    project.watch(server.serve("/", prose(0, "a")), depth=1)
    server.pages.clear()
    assert project.crawl() == project.crawl() == []


def test_a_wider_configuration_brings_only_baselines(project, server):
    server.serve("/a", Reply(prose("a", "b"), etag=True))
    server.serve("/b", prose("b"))
    url = server.serve("/", Reply(prose(0, "a"), etag=True))
    project.watch(url, depth=0)
    records = project.watch(url, depth=2)
    assert paths(records) == ["/a", "/b"] and {record["kind"] for record in records} == {"baseline"}


def test_links_are_fetched_as_a_browser_would(project, server):
    targets = ["/b.php?/notice/7&print", "/f/a%23b%25", "/s?q=%B0%F8%B0%ED", "/%ED%95%9C?q=%C7%D1"]
    for target in targets:
        server.serve(target, prose(target))
    links = [*targets[:3], "?q=&#128512;", "http://[bad/", "/한?q=한", "file:///etc/hostname"]
    start = Reply(prose(0, *links).encode("cp949"), type="text/html; charset=euc-kr")
    project.watch(server.serve("/", start), depth=1)
    assert set(server.targets) == {"/", "/?q=%26%23128512%3B", *targets}


def test_many_addresses_of_one_page_make_one_document(project, server):
    spellings = ["~a/?x=1&y=2", "%7Ea/?y=2&x=1#part", "z/../~a/index.html?x=1&y=2&utm_source=mail"]
    server.serve("/~a/", prose("a"))
    for name in ("/readme.htm", "/README.HTM"):
        server.serve(name, prose("readme"))
    server.serve("/Other.htm", prose("one"))
    server.serve("/other.htm", prose("another"))
    start = server.serve("/", prose(0, *spellings, "readme.htm", "README.HTM", "Other.htm", "other.htm"))
    assert len(project.watch(start, depth=1)) == 5
    assert len(server.targets) == 6
    for name in ("/readme.htm", "/README.HTM"):
        server.serve(name, prose("readme", extra="<p>고침</p>"))
    assert [record["added"] for record in project.crawl()] == [["고침"]]
    server.serve("/README.HTM", prose("readme", extra="<p>이제 다름</p>"))
    assert paths(project.crawl()) == ["/README.HTM"]


def test_a_redirect_and_its_target_are_one_document(project, server):
    server.serve("/go/1", Reply("", 302, headers={"Location": "/post/1"}))
    server.serve("/post/1", prose(1))
    assert len(project.watch(server.serve("/", prose(0, "go/1", "post/1")), depth=1)) == 2
    assert project.crawl(baselines=True) == []
    server.serve("/post/1", prose(1, extra="<p>고침</p>"))
    assert [record["added"] for record in project.crawl()] == [["고침"]]


def test_redirects_to_the_same_address_are_followed_and_a_loop_is_a_failure(project, server):
    def to(location, **headers):
        return Reply("", 302, headers={"Location": location} | headers)

    pages = {
        "cookie": lambda r: (
            prose(1) if r.headers["Cookie"] == "a=1" else to("/cookie", **{"Set-Cookie": "a=1"})
        ),
        "session": lambda r: prose(2) if ";" in r.path else to("/session;jsessionid=AB12"),
        "loop": to("/loop"),
    }
    project.configure(sites={name: {"url": server.serve(f"/{name}", own)} for name, own in pages.items()})
    assert sorted(record["site"] for record in project.crawl(baselines=True)) == ["cookie", "session"]
    assert "loop" in project.health("loop").error
    assert project.last.returncode == 0


def test_endless_links_end_soon_and_say_why(project, servers):
    calendar, maze = servers(), servers()

    def month(request):
        n = int(request.path.partition("=")[2] or 0)
        return page(f'<h1>{2020 + n // 12}년 {n % 12 + 1}월</h1><a href="/?month={n + 1}">다음</a>')

    for n in range(100):
        maze.serve("/" + "a/" * n, prose(n, "a/"))
    sites = {"calendar": calendar.serve("/", month), "maze": maze.origin + "/"}
    project.configure(sites={name: {"url": url, "depth": 100} for name, url in sites.items()})
    project.crawl()
    first = len(calendar.targets)
    assert first < 20 and len(maze.targets) < 10
    assert "add no text" in project.last.stderr and "repeats" in project.last.stderr
    project.crawl()
    assert len(calendar.targets) == 2 * first


def test_a_crawl_cut_short_by_the_cap_goes_on_in_the_next(project, server):
    for n in range(7):
        server.serve(f"/{n}", prose(n))
    first = project.watch(server.serve("/", prose("start", *range(7))), depth=1, max_pages=5)
    assert len(first) == 5 and "max_pages" in project.last.stderr
    rest = project.crawl(baselines=True)
    assert len(rest) == 3 and {record["kind"] for record in rest} == {"baseline"}


def test_the_modes_visit_what_the_existence_parser_allows(project, server):
    server.serve("/full", page(f"<p>채용 {words(1)}</p>"))
    server.serve("/other", page(f"<p>{words(2)}</p>"))
    server.serve("/added", page(f"<p>채용 {words(3)}</p>"))
    records = project.watch(server.serve("/", prose(0, "full", "other")), depth=1, keywords=["채용"])
    assert paths(records) == ["/", "/full"]
    server.serve("/", prose(0, "full", "other", "added"))

    def visited(mode):
        server.received.clear()
        project.crawl("--mode", mode)
        return sorted(server.targets)

    assert visited("refresh") == ["/", "/full"]
    assert visited("discover") == ["/", "/added", "/full"]
    assert visited("full") == ["/", "/added", "/full", "/other"]
    server.serve("/other", page(f"<p>{words(2)}</p><p>채용 공고가 났습니다</p>"))
    assert [(r["kind"], *paths([r])) for r in project.crawl()] == [("new", "/other")]


def test_pages_that_differ_only_beside_their_text_are_both_watched(project, server):
    def show(name, status):
        article = f"<article><h1>이용 안내</h1><p>{words(1, 200)}</p><p>{words(2, 200)}</p></article>"
        server.serve(f"/{name}", page(f"{article}<div>{name} 지점은 지금 {status}</div>"))

    for name in ("east", "west"):
        show(name, "영업 중")
    project.watch(server.serve("/", prose(0, "east", "west")), depth=1)
    for name in ("east", "west"):
        show(name, "휴업")
    assert paths(project.crawl()) == ["/east", "/west"]


def test_links_that_rotate_in_a_muted_box_are_no_news(project, server):
    def show(first):
        stories = range(first, first + 3)
        items = "".join(f'<li><a href="/{n}">{words(n, 5)}</a></li>' for n in stories)
        for n in stories:
            server.serve(f"/{n}", prose(n))
        return server.serve("/", prose(0, extra=f"<aside><h3>많이 본 뉴스</h3><ol>{items}</ol></aside>"))

    project.watch(show(10), depth=1)
    show(20)
    assert project.crawl() == []
