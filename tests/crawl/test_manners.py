"""Delays, robots.txt, and sites that are slow or failing."""

import threading
import time

from tests.server import Reply
from tests.sites import prose


def timed(server, count, robots):
    """Serves so many start pages, and returns them with the times at which robots.txt and each is asked for.

    A busy machine may delay one request, which shortens the next gap, but never the time since robots.txt.
    """
    times = []
    server.serve("/robots.txt", lambda _: times.append(time.monotonic()) or robots)
    pages = [
        server.serve(f"/{n}", lambda _, n=n: times.append(time.monotonic()) or prose(n)) for n in range(count)
    ]
    return pages, times


def test_the_default_is_polite_and_says_who_it_is(project, server):
    pages, times = timed(server, 2, Reply("", 404))
    project.configure(defaults={}, sites={"a": {"url": pages[0]}, "b": {"url": pages[1]}})
    project.crawl()
    assert times[2] - times[0] > 0.95
    assert [request.target for request in server.received].count("/robots.txt") == 1
    assert all("webwatch" in request.headers["User-Agent"] for request in server.received)


def test_crawl_delay_is_obeyed(project, server):
    pages, times = timed(server, 3, "User-agent: webwatch\nCrawl-delay: 0.4\n")
    project.watch(pages)
    assert len(times) == 4 and times[2] - times[0] > 0.38 and times[3] - times[0] > 0.76


def test_an_unreachable_robots_file_allows_nothing_and_a_missing_one_everything(project, server):
    url = server.serve("/", prose(1))
    for robots in (Reply("<html>busy</html>", 503), lambda _: None):
        server.serve("/robots.txt", robots)
        project.watch(url)
        assert server.targets == [] and "robots.txt" in project.health().error
    server.serve("/robots.txt", Reply("User-agent: *\nDisallow: /", 404))
    assert len(project.watch(url)) == 1


def test_each_site_has_its_own_robots_policy_and_a_bom_hides_no_rule(project, server):
    server.serve("/robots.txt", b"\xef\xbb\xbfUser-agent: *\nDisallow: /\n")
    obeys, ignores = server.serve("/a", prose("a")), server.serve("/b", prose("b"))
    project.configure(sites={"obeys": {"url": obeys}, "ignores": {"url": ignores, "robots": False}})
    project.crawl()
    assert server.targets == ["/b"] and "robots = false" in project.health("obeys").error


def test_a_short_retry_after_is_waited_for_and_a_long_one_outlasts_the_crawl(project, servers):
    brief, closed, times = servers(), servers(), []

    def busy_once(_):
        times.append(time.monotonic())
        return prose(1) if len(times) > 1 else Reply("", 429, headers={"Retry-After": "1"})

    gone = closed.serve("/", Reply("", 503, headers={"Retry-After": "3600"}))
    project.configure(sites={"brief": {"url": brief.serve("/", busy_once)}, "closed": {"url": gone}})
    assert [record["site"] for record in project.crawl(baselines=True)] == ["brief"]
    assert times[1] - times[0] >= 1
    project.crawl()
    assert closed.targets == ["/"] and "60 min" in project.health("closed").error


def test_a_slow_site_with_many_pages_holds_up_no_other(project, servers):
    slow, quick, finished = servers(), servers(), threading.Event()
    waits = []
    stuck = [
        slow.serve(f"/{n}", lambda _: waits.append(finished.wait(20)) or Reply("", 404)) for n in range(400)
    ]
    quick.serve("/a", prose("a", "b"))
    quick.serve("/b", lambda _: finished.set() or prose("b"))
    project.configure(
        sites={"slow": {"url": stuck}, "quick": {"url": quick.serve("/", prose(0, "a")), "depth": 2}}
    )
    assert len(project.crawl(baselines=True)) == 3
    assert all(waits) and project.last.returncode == 0


def test_failures_are_named_and_stop_no_other_site(project, servers):
    healthy, closed, hung = servers(), servers(), servers()
    closed.close()
    sites = {
        "healthy": {"url": healthy.serve("/", prose(1))},
        "closed": {"url": closed.origin},
        "hung": {"url": hung.serve("/", lambda request: request.rfile.read(1) or None), "timeout": 0.3},
        "unset": {"url": healthy.origin, "headers": {"X-Key": "${WEBWATCH_TEST_UNSET}"}},
    }
    project.configure(sites=sites)
    assert [record["site"] for record in project.crawl(baselines=True)] == ["healthy"]
    assert project.last.returncode == 0
    assert all(
        said in project.last.stderr for said in ("refused", "`timeout`", "WEBWATCH_TEST_UNSET", "3 failed")
    )
