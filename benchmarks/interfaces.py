"""Times every feature as users call it: commands from a cold start, views, the API, alerts and Scrapyd.

    python -m benchmarks.interfaces [--sites 10 1000] [--stores sqlite mongodb] [--cpu] [--only TEXT]

A store has 100 changes for each site, and is filled by `webwatch import`. Each figure is the best of a few
tries, in milliseconds. All is on loopback. Linux only.
"""

import argparse
import os
import re
import resource
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.filling import Filling
from tests.project import Project
from tests.scrapyd import copy_checkout, running_scrapyd
from tests.server import Server
from tests.sites import Board
from tests.stores import running_mongod
from webwatch.alerts.outbox import enqueue
from webwatch.config.load import load

TRIES, TRYING_SECONDS = 5, 0.15
"""No further try is begun after this long."""


def cpu_seconds():
    """Of all that this process has started, whether it has ended or still runs."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    total = ended.ru_utime + ended.ru_stime
    for pid in Path(f"/proc/self/task/{os.getpid()}/children").read_text().split():
        ticks = (
            Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
        )  # Of its own children.
        total += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        with suppress(OSError):
            total += time.clock_gettime(~int(pid) << 3 | 2)  # The id that clock_getcpuclockid gives.
    return total


class Column:
    """One store of one size."""

    def __init__(self, project, filling, board, options):
        self.project, self.filling, self.board, self.only = project, filling, board, options.only
        self.clock = cpu_seconds if options.cpu else time.perf_counter
        self.times = {}
        newer, older = [change for change in filling.changes if change.page == "portal"][::-1][:2]
        self.values = {
            **{"site": filling.names[0], "quiet": filling.names[-1], "subject": newer.subjects[0]},
            **{"word": filling.words[0], "other": filling.words[1], "rare": filling.words[-1]},
            **{"id": newer.id, "old": older.id, "board": board.url},
            "middle": f"{filling.changes[len(filling.changes) // 2].detected}_0".replace("+", "%2B"),
        }

    def time(self, label, action, tries=TRIES):
        times, began = [], time.monotonic()
        while not times or (len(times) < tries and time.monotonic() < began + TRYING_SECONDS):
            start = self.clock()
            action()
            times.append(self.clock() - start)
        self.times[label] = 1000 * min(times)

    def command(self, line, tries=TRIES):
        """One that has a single try changes the store or the file, and so is never left out."""
        words = line.format_map(self.values).split()

        def run():
            with self.project.start(*words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
                errors = process.stderr.read()
            assert not process.returncode, f"{line}: {errors}"

        if tries == 1 or self.only in line:
            self.time(f"webwatch {line}", run, tries)

    def request(self, client, line, tries=TRIES, **content):
        method, target = line.format_map(self.values).split(" ", 1)

        def ask():
            response = client.request(method, target, **content)
            assert response.status_code < 400, f"{line}: {response.status_code} {response.text[:200]}"

        if tries == 1 or self.only in line:
            self.time(line, ask, tries)

    def addresses(self, folder):
        """As many new addresses as there are sites."""
        return "\n".join(f"{self.filling.origin}/{folder}/{n}" for n in range(len(self.filling.names)))


def commands(column):
    column.command("import filling.jsonl.gz", 1)
    for line in (
        *("--help", "status", "status --json", "status --runs", "search {word} {other}", "changes"),
        *("changes --muted", "changes --site {quiet} --since 90d", "changes --limit 1000"),
        *(
            "changes --json",
            "changes --csv",
            "export backup.jsonl.gz",
            "alerts test {word}",
            "alerts waiting",
        ),
    ):
        column.command(line)
    column.command("preview {board}")
    column.command("add {board} --name board", 1)
    column.command("crawl board", 1)


def editing(column):
    path = column.project.path
    before = (path / "webwatch.toml").read_bytes()
    (path / "list.txt").write_text(column.addresses("file"))
    column.command("import list.txt", 1)
    column.command("remove {quiet}", 1)
    column.values["tenth"] = " ".join(column.filling.names[1:-1:10])
    column.command("remove {tenth}", 1)
    (path / "webwatch.toml").write_bytes(before)


def delivery(column):
    """One alert for each site."""
    changes = column.filling.changes[-len(column.filling.names) :]
    file = column.project.path / "webwatch.toml"
    hook = column.filling.hook
    file.write_text(file.read_text("utf-8") + f'\n[alerts.all]\nto = "{hook}"\n', "utf-8")
    with column.project.store() as store:
        enqueue(store, load(file), changes)
    column.command("alerts waiting --send", 1)


def reading(column, client):
    filters = ("", "?site={site}", "?site={quiet}&subject={subject}", "?cursor={middle}")
    both = (
        *("/search?q={word}", "/search?q={rare} {other}", "/changes/{id}", "/compare?old={old}&new={id}"),
        *("/muted", "/muted?site={quiet}", "/trends", "/trends?days=365", "/trends?site={site}", "/runs"),
        *("/alerts", "/sites", "/sites/{site}", "/sites/{site}/outline"),
    )
    for target in (
        *(path + query for path in ("/", "/api/changes") for query in filters),
        *(
            "/?show=unread",
            "/?show=earlier",
            "/pages/portal",
            "/add",
            "/new-alert",
            "/alerts/{word}",
            "/docs",
        ),
        *(prefix + path for prefix in ("", "/api") for path in both),
        *("/api/changes?limit=1000", "/api/search?q={word}&limit=1000", "/api/timeline?q={word}"),
        *("/api/subjects", "/api/nodes", "/api/streams", "/api/openapi.json", "/metrics"),
        *("/feed.atom", "/feed.atom?q={word}", "/changes.csv?site={quiet}", "/changes.csv"),
    ):
        column.request(client, f"GET {target}")


def writing(column, client):
    """A site that is added or edited is on a schedule that never comes, so no crawl runs meanwhile."""
    subject, board = column.values["subject"], column.board.url
    hook = column.filling.hook
    for line, content in {
        "POST /changes/{id}/read": {"data": {"read": "false"}},
        "POST /changes/{id}/subjects": {"data": {"subject": subject}},
        "PATCH /api/changes/{id}": {"json": {"read": True, "subjects": [subject]}},
        "POST /read?of one site": {"data": {"before": "9999", "site": column.values["site"]}},
        "POST /read": {"data": {"before": "9999"}},
        "POST /add/preview": {"data": {"url": board}},
        "POST /api/preview": {"json": {"url": board}},
        "POST /add": {"data": {"url": f"{board}?a", "name": "a"}},
        "POST /api/sites": {"json": {"url": f"{board}?b", "name": "b"}},
        "POST /sites/{site}": {"data": {"keywords": "채용"}},
        "POST /sites/{site}/outline": {"data": {"ignore": "nav"}},
        "PATCH /api/sites/{site}": {"json": {"ignore": ["main"]}},
        "POST /sites/a/pause": {"data": {"paused": "true"}},
        "POST /sites/a/remove": {},
        "DELETE /api/sites/b": {},
        "POST /alerts/{word}/test": {},
        "POST /api/alerts/{word}/test": {},
        "POST /new-alert": {"data": {"name": "a", "to": hook}},
        "POST /alerts/a": {"data": {"match": "채용"}},
        "PUT /api/alerts/b": {"json": {"to": [hook]}},
        "POST /alerts/a/remove": {},
        "DELETE /api/alerts/b": {},
        "POST /add/list": {"data": {"addresses": column.addresses("form")}},
        "POST /api/import": {"content": column.addresses("api")},
        "POST /api/sites/board/check": {},
    }.items():
        column.request(client, line, 1, **content)
    column.request(client, "GET /api/concepts")  # Last, since each sets a child process drawing the map.
    column.request(client, "GET /concepts")


@contextmanager
def serving(column):
    start = column.clock()
    with column.project.start("serve", "--port", 0, stderr=subprocess.PIPE) as process:
        try:
            origin = next(found[0] for line in process.stderr if (found := re.search(r"http://\S+/", line)))
            with httpx.Client(base_url=origin, headers={"Accept-Language": "ko"}, trust_env=False) as client:
                client.timeout = None
                client.get("/")
                column.times["webwatch serve, to its first page"] = 1000 * (column.clock() - start)
                yield client
        except AssertionError as failure:
            process.terminate()
            failure.add_note(process.stderr.read()[-3000:])
            raise
        finally:
            process.terminate()


def scrapyd(column):
    """An egg may hold no credential, so its sites have plainer addresses."""
    project = column.project
    sites = {name: {"url": f"{column.filling.origin}/{name}"} for name in column.filling.names}
    checkout = copy_checkout(project.path / "checkout", sites=sites | {"board": {"url": column.board.url}})
    (project.path / "node").mkdir()
    (project.path / "node" / "data").symlink_to(project.path)
    with running_scrapyd(project.path / "node", project.env) as node:
        column.time("scrapyd-deploy", lambda: node.deploy(checkout), 1)
        column.time("Scrapyd: listspiders", lambda: node.call("listspiders"), 1)
        column.time("Scrapyd: a job on one board", lambda: node.crawl(site="board"), 1)


def measure(column):
    commands(column)
    editing(column)
    delivery(column)
    with serving(column) as client:
        reading(column, client)
        writing(column, client)
    if column.only in "scrapyd":
        scrapyd(column)
    column.command("prune 150d", 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sites", type=int, nargs="+", default=[10, 1000])
    parser.add_argument("--stores", nargs="+", choices=["sqlite", "mongodb"], default=["sqlite", "mongodb"])
    parser.add_argument("--cpu", action="store_true", help="CPU time, servers included, and not elapsed time")
    parser.add_argument("--only", default="", help="of what only reads, time what holds this text")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    table, server = defaultdict(list), Server()
    server.serve("/hook", "ok")
    board = Board(server)
    for sites in options.sites:
        with TemporaryDirectory() as shared:
            filling = Filling(sites, server.origin, options.seed)
            filling.export(Path(shared, "filling.jsonl.gz"))
            for store in options.stores:
                with ExitStack() as stack:
                    project = Project(Path(stack.enter_context(TemporaryDirectory())))
                    (project.path / "filling.jsonl.gz").symlink_to(Path(shared, "filling.jsonl.gz"))
                    (project.path / "webwatch.toml").write_text(filling.configuration(), "utf-8")
                    if store == "mongodb":
                        address = stack.enter_context(running_mongod(project.path / "mongod"))
                        project.env["MONGO_URI"] = f"mongodb://{address}/webwatch"
                    column = Column(project, filling, board, options)
                    measure(column)
                    if not table and column.only in "demo":
                        column.command("demo", 1)
                for label, milliseconds in column.times.items():
                    table[label].append(milliseconds)
    print("".join(f"{f'{store} {sites}':>14}" for sites, store in product(options.sites, options.stores)))
    for label, row in table.items():
        print(
            "".join(f"{cell:14,.0f}" for cell in row).ljust(14 * len(table["webwatch prune 150d"])), "", label
        )


if __name__ == "__main__":
    main()
