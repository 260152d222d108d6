"""Times every view and API route that reads, with 1,000 sites and 100,000 changes.

    python benchmarks/web.py FOLDER

The store is made in FOLDER, or in the database that MONGO_URI names, and is used again by the next run.
No schedule runs, so no site is fetched. CPU time is this process's, client included; a mongod's is not in it.
"""

import argparse
import gc
import random
import socket
import sys
import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote

import tomlkit
import uvicorn

from webwatch.analysis.concepts import ALL
from webwatch.config.load import load
from webwatch.language.wordlists import SUBJECTS
from webwatch.model.base import digest, timestamp
from webwatch.model.changes import Change, Edit, Muted
from webwatch.model.language import ConceptMap, Relation
from webwatch.model.reading import Source
from webwatch.model.schedule import Habits, Plan
from webwatch.model.state import PageState, Run, SiteState
from webwatch.search.index import index_changes
from webwatch.service.runner import Service
from webwatch.store import bodies, queries
from webwatch.store.connect import connect
from webwatch.store.records import batches
from webwatch.web.app import create_app
from webwatch.web.desk import Desk

SITES, CHANGES, DAYS = 1000, 100_000, 180
TARGET_MS = 200
WORDS = sorted({word for words in SUBJECTS.values() for word in words if not word.isascii()})
NAMES = [f"기관-{n}" for n in range(SITES)]


def skewed(pick, items):
    """A function that draws the first items most often, as with real words and real sites."""
    weights = list(accumulate(1 / (rank + 10) for rank in range(len(items))))
    return lambda count: pick.choices(items, cum_weights=weights, k=count)


def configure(path):
    """One site in ten has a key of its own in its address, which every view must look out for."""
    keys = [f"&serviceKey={digest(name)}" * (n % 10 == 9) for n, name in enumerate(NAMES)]
    sites = {name: {"url": f"http://127.0.0.1:9/list?board={n}{keys[n]}"} for n, name in enumerate(NAMES)}
    alerts = {word: {"match": word, "to": "json://127.0.0.1:9/"} for word in WORDS[:10]}
    path.write_text(tomlkit.dumps({"sites": sites, "alerts": alerts}), "utf-8")


def portal(version):
    """A page with a menu of 500 links and 100 paragraphs, one of which differs between versions."""
    menu = "".join(f'<li><a href="/menu/{n}">{WORDS[n % len(WORDS)]}</a></li>' for n in range(500))
    text = "".join(f"<p>{' '.join(WORDS[n : n + 30])} {version if n == 50 else n}명</p>" for n in range(100))
    return bodies.pack(
        Source("http://127.0.0.1:9/", f"<nav><ul>{menu}</ul></nav><main>{text}</main>".encode())
    )


def changes(now, versions):
    pick = random.Random(1)
    words, sites, subjects = (skewed(pick, items) for items in (WORDS, NAMES, list(SUBJECTS)))
    for n in range(CHANGES):
        sentences = [" ".join(words(10)) + "입니다." for _ in range(6)]
        is_version = n % 500 == 0
        kind = "updated" if is_version else pick.choices(["new", "updated", "baseline"], [7, 2, 1])[0]
        yield Change(
            id=digest(str(n)),
            site=NAMES[0] if is_version else sites(1)[0],
            page=NAMES[0] if is_version else digest("page", str(n)),
            url=f"http://127.0.0.1:9/view?id={n}",
            title=" ".join(words(6)),
            kind=kind,
            detected=timestamp(now - DAYS * 86400 * (1 - n / CHANGES)),
            is_post=not is_version,
            edits=[Edit(f"{line} 15명", f"{line} 25명") for line in sentences[:3] if kind == "updated"],
            text="\n".join(sentences),
            body=versions[n // 500 % 2].id if is_version else "",
            keywords=words(10),
            summary=sentences[:3],
            subjects=subjects(1),
        )


def fill(store, now):
    versions = [portal(15), portal(25)]
    store.insert(versions)
    habits, muted = Habits((0.37,) * 48, (12.5,) * 48), [Muted("a counter", "조회 1", "조회 2")] * 5
    store.put([Plan(id=name, due=now + 1e6, habits=habits) for name in NAMES])
    store.put([SiteState(id=name, checked=now, succeeded=now, changed=now) for name in NAMES])
    store.put([Run(id=str(n), node="here", started=now - n, finished=now) for n in range(10_000)])
    relations = [Relation(WORDS[n // 5], WORDS[n + 1], 200 - n, "general") for n in range(150)]
    store.put([ConceptMap(id=ALL, relations=relations)])
    shared = {"link": None, "url": "", "muted": muted, "muted_at": now}
    for batch in batches(changes(now, versions), 2000):
        store.insert(batch)
        store.insert([PageState(id=it.page, site=it.site, role="post", **shared) for it in batch])
        index_changes(store, batch)
    store.put(
        [PageState(id=it, site=it, role="start", due=now, body=versions[0].id, **shared) for it in NAMES]
    )


def targets(store):
    busy, quiet, common, rare = NAMES[0], NAMES[-1], WORDS[0], WORDS[-1]
    subject = list(SUBJECTS)[-1]
    new, old = queries.changes(store, page=busy, limit=2)
    middle = f"{timestamp(time.time() - DAYS * 43200)}_0"
    both = [
        *(f"/search?q={query}" for query in (common, rare, f"{common} {WORDS[1]}", f"{rare} {WORDS[-2]}")),
        *(f"/changes/{new.id}", f"/compare?old={old.id}&new={new.id}", "/muted", f"/muted?site={busy}"),
        *("/trends", "/trends?days=365", f"/trends?site={busy}", "/concepts", "/runs", "/alerts"),
        *("/sites", f"/sites/{busy}", f"/sites/{busy}/outline"),
    ]
    filters = [
        "",
        f"site={busy}",
        f"subject={subject}",
        f"site={quiet}&subject={subject}",
        f"cursor={middle}",
    ]
    return [
        *(f"{path}?{query}" for path in ("/", "/api/changes") for query in filters),
        *("/?show=unread", "/?show=earlier", "/api/changes?unread=true", f"/pages/{busy}"),
        *both,
        *(f"/api{path}" for path in both),
        *(f"/api/timeline?q={common}", "/api/subjects", "/api/nodes", "/api/openapi.json"),
        *("/add", "/new-alert", f"/alerts/{common}", "/docs", "/metrics"),
        *("/feed.atom", f"/feed.atom?q={common}", f"/changes.csv?site={quiet}"),
    ]


def timed(connection, target):
    wall, cpu = time.perf_counter(), time.process_time()
    connection.request("GET", quote(target, "/?&="), headers={"Accept-Language": "ko"})
    response = connection.getresponse()
    response.read()
    if response.status != 200:
        sys.exit(f"{target} answered {response.status}")
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeat", type=int, default=40)
    parser.add_argument("--only", default="", help="time only the addresses that hold this")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    configure(path := options.folder / "webwatch.toml")
    with closing(connect(load(path))) as store, socket.create_server(("127.0.0.1", 0)) as listener:
        if store.count(Change) < CHANGES:
            fill(store, time.time())
        desk = Desk(store, Service(store, path))
        desk.mapper.draw = lambda *_: False  # Its child process would replace the map that `fill` made.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(create_app(desk), log_level="error"))
        gc.freeze()  # As `webwatch serve` does.
        threading.Thread(target=server.run, args=([listener],), daemon=True).start()
        connection, worst = HTTPConnection(*listener.getsockname()), (0, 0)
        print(f"{store.location}\n p95 wall ms   p95 CPU ms")
        for target in (target for target in targets(store) if options.only in target):
            timed(connection, target)
            times = zip(*(timed(connection, target) for _ in range(options.repeat)), strict=True)
            wall, cpu = (sorted(column)[round(0.95 * options.repeat) - 1] for column in times)
            worst = max(worst[0], wall), max(worst[1], cpu)
            print(f"{wall:12.1f} {cpu:12.1f}   {target}", flush=True)
        print(f"{worst[0]:12.1f} {worst[1]:12.1f}   the slowest; the target is {TARGET_MS}")


if __name__ == "__main__":
    main()
