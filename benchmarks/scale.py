"""How crawls grow with pages, hosts and nodes. Linux only.

    python -m benchmarks.scale size [HOSTS...]     100 pages on each host: a first visit, then a second
    python -m benchmarks.scale nodes               one Scrapyd node against two, where hosts are slow
    python -m benchmarks.scale costs               each sort of check on MongoDB, and the cores that implies
    python -m benchmarks.scale upkeep [HOSTS]      export, prune and import

Each host is a loopback address with a board of 99 posts. A post is about 23 KB, with 120 menu links.
"""

import argparse
import asyncio
import os
import re
import resource
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import Process, Value
from pathlib import Path
from typing import Any, NamedTuple

from pymongo import MongoClient

from scripts.cluster import running_nodes
from tests.project import Project
from tests.sites import words
from tests.stores import running_mongod
from webwatch.model.state import Run, SiteState

PAGES = 100
MENU = "".join(f'<li><a href="/menu/{n}.do">{words(n, 1)} 안내</a></li>' for n in range(120))
SCRIPT = "".join(f"function show{n}() {{ return menu[{n}]; }}" for n in range(400))
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\n\r\n"
DAY = 86_400
MIX = {"same": 0.80, "noise": 0.18, "new": 0.02}
"""The share of each sort of check that the calculated table assumes."""
BUSY = 0.5
"""How much of the day a core may be kept busy."""


def html(host: str, target: str, views: int, posts: int) -> str:
    def title(n: int) -> str:
        return f"{words((host, n), 4)} 제{n}호 공고"

    if n := int(target.partition("id=")[2] or 0):
        text = "".join(f"<p>{words((host, n, part), 40)}.</p>" for part in range(4))
        facts = f"<ul><li>등록일 2026-03-02</li><li>조회 {views}</li></ul>"
        main = f'<div class="view"><h3>{title(n)}</h3>{facts}<div class="body">{text}</div></div>'
    else:
        row = '<tr><td>{0}</td><td><a href="view.do?id={0}">{1}</a></td><td>2026-03-02</td><td>{2}</td></tr>'
        rows = "".join(row.format(n, title(n), views) for n in range(posts, 0, -1))
        main = f"<table><tr><th>번호</th><th>제목</th><th>등록일</th><th>조회</th></tr>{rows}</table>"
    head = f"<!DOCTYPE html><title>가상진흥원</title><script>{SCRIPT}</script>"
    return f"{head}<nav><ul>{MENU}</ul></nav><main>{main}</main>"


class Hosts(ExitStack):
    """The boards, served by a process of their own. Raise `views.value` to move every counter."""

    def __init__(self, count: int, latency: float = 0, posts: int = PAGES - 1) -> None:
        super().__init__()
        self.latency, self.posts, self.views = latency, posts, Value("i", 100)
        addresses = (f"127.3.{n // 250}.{n % 250 + 1}" for n in range(count))
        listeners = [self.enter_context(socket.create_server((address, 0))) for address in addresses]
        urls = ("http://{}:{}/bbs/list.do".format(*listener.getsockname()) for listener in listeners)
        self.sites = {f"site{n}": {"url": url} for n, url in enumerate(urls)}
        process = Process(target=lambda: asyncio.run(self._serve(listeners)), daemon=True)
        process.start()
        self.callback(process.kill)

    async def _serve(self, listeners: list[socket.socket]) -> None:
        for listener in listeners:
            await asyncio.start_server(self._answer, sock=listener)
        await asyncio.Event().wait()

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        host = writer.get_extra_info("sockname")[0]
        try:
            while target := (await reader.readuntil(b"\r\n\r\n")).split()[1].decode():
                await asyncio.sleep(self.latency)
                body = (
                    b"" if "robots" in target else html(host, target, self.views.value, self.posts).encode()
                )
                writer.write(HEAD % len(body) + body)
        except (asyncio.IncompleteReadError, OSError):
            writer.close()


class Cost(NamedTuple):
    cpu: float
    wall: float
    """Both in milliseconds for each page."""
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:.2f} ms CPU and {self.wall:.2f} ms wall a page, {self.megabytes:.0f} MB at most"


@contextmanager
def watching(hosts: Hosts, *, mongodb: bool = False) -> Iterator[Project]:
    with hosts, tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        project = Project(Path(folder))
        project.configure(sites=hosts.sites)
        if mongodb:
            address = stack.enter_context(running_mongod(project.path / "mongo"))
            project.env["MONGO_URI"] = f"mongodb://{address}/webwatch"
        yield project


def timed(project: Project, hosts: Hosts, *command: object, expected: str = "") -> Cost:
    began, pages = time.monotonic(), len(hosts.sites) * PAGES
    with project.start(*command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    cpu, wall = usage.ru_utime + usage.ru_stime, time.monotonic() - began
    assert not status and re.search(expected, said), said
    return Cost(1000 * cpu / pages, 1000 * wall / pages, usage.ru_maxrss / 1024)


def crawl(project: Project, hosts: Hosts, mode: str) -> Cost:
    pages = f"{len(hosts.sites) * PAGES:,}"
    found = f"{pages} stored as the baseline" if mode == "auto" else "nothing changed"
    return timed(project, hosts, "crawl", "--mode", mode, expected=rf"Checked {pages} pages .* s: {found}\.")


def size(counts: list[int]) -> None:
    for count in counts or [100, 1000]:
        with watching(hosts := Hosts(count)) as project:
            for name, mode in (("first visit", "auto"), ("unchanged", "refresh")):
                cost = crawl(project, hosts, mode)
                print(f"{count * PAGES:,} pages, {name}: {cost} (load {os.getloadavg()[0]:.1f})", flush=True)


def nodes(counts: list[int]) -> None:
    """Each node stands for a machine with one core, where Scrapyd runs four crawls at once."""
    count, latency = counts or (1600, 15)
    rates = []
    for number in (1, 2):
        with watching(hosts := Hosts(count, latency, posts=3), mongodb=True) as project, ExitStack() as stack:
            started = stack.enter_context(running_nodes(project.path, number, project.env))
            for node, core in zip(started, sorted(os.sched_getaffinity(0)), strict=False):
                os.sched_setaffinity(node.process.pid, {core})
            urls = [node.url for node in started]
            project.configure(defaults={"depth": 0}, sites=hosts.sites, cluster={"nodes": urls})
            store = stack.enter_context(project.store())
            serve = stack.enter_context(project.start("serve", "--port", 0, stderr=subprocess.DEVNULL))
            stack.callback(serve.terminate)
            while store.count(SiteState) < count:
                time.sleep(0.2)
            seconds = time.time() - min(run.started for run in store.scan(Run))
            assert not any(state.error for state in store.scan(SiteState))
        rates.append(count / seconds)
        print(
            f"{number} node(s): {count:,} hosts that answer in {latency} s took {seconds:.0f} s", flush=True
        )
    print(f"two nodes give {rates[1] / rates[0]:.2f} times the throughput of one")


def costs(counts: list[int]) -> None:
    crawler, database = {}, {}
    with watching(hosts := Hosts(*counts or [50]), mongodb=True) as project:
        client: MongoClient[Any] = MongoClient(project.env["MONGO_URI"])
        pages = len(hosts.sites) * PAGES

        def spent() -> float:
            status = client.admin.command("serverStatus")["extra_info"]
            return float(status["user_time_us"] + status["system_time_us"]) / 1000 / pages

        for sort, mode in (("new", "auto"), ("same", "refresh"), ("noise", "refresh")):
            hosts.views.value += sort == "noise"
            before = spent()
            crawler[sort], database[sort] = crawl(project, hosts, mode).cpu, spent() - before
            print(f"{sort}: {crawler[sort]:.2f} ms CPU a page in the crawl, {database[sort]:.2f} in MongoDB")
        client.admin.command("fsync")
        stats = client.get_default_database().command("dbStats")
    stored = (stats["storageSize"] + stats["indexSize"]) / pages
    print(
        f"{stored / 1000:.1f} KB on disk for each new page\nCalculated, for {MIX} and cores {BUSY:.0%} busy:"
    )
    for daily in (10**6, 10**8):
        crawling, storing = (
            daily * sum(cost[sort] * share for sort, share in MIX.items()) / 1000 / DAY / BUSY
            for cost in (crawler, database)
        )
        growth = daily * MIX["new"] * stored / 10**9
        print(
            f"{daily:,} pages a day: {crawling:.2f} cores crawl, {storing:.2f} store; {growth:.2f} GB a day"
        )


def upkeep(counts: list[int]) -> None:
    with watching(hosts := Hosts(*counts or [100])) as project:
        crawl(project, hosts, "auto")
        print("export:", timed(project, hosts, "export", "backup.gz"))
        print("prune:", timed(project, hosts, "prune", "1s"))
        (project.path / "webwatch.db").unlink()
        print("import:", timed(project, hosts, "import", "backup.gz"))


def main() -> None:
    trials = {trial.__name__: trial for trial in (size, nodes, costs, upkeep)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("numbers", nargs="*", type=int, help="of hosts; for `nodes`, hosts and their latency")
    options = parser.parse_args()
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    trials[options.trial](options.numbers)


if __name__ == "__main__":
    main()
