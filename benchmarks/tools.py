"""How each tool is set up, run once and asked which pages it alerted on."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(sys.executable).parent
ENVIRONMENT = {n: v for n, v in os.environ.items() if n not in ("PYTHONDONTWRITEBYTECODE", "MONGO_URI")}
EMPTY_SPIDER = """
import json, scrapy
from webwatch import settings

class Empty(scrapy.Spider):
    name = "empty"
    custom_settings = {
        "DOWNLOADER_MIDDLEWARES_BASE": {}, "SPIDER_MIDDLEWARES_BASE": {}, "EXTENSIONS_BASE": {},
        "CONCURRENT_REQUESTS": 64, "SCHEDULER_PRIORITY_QUEUE": settings.SCHEDULER_PRIORITY_QUEUE,
    }

    async def start(self):
        for url in json.load(open("urls.json")):
            yield scrapy.Request(url, headers={"If-None-Match": '"0"'}, dont_filter=True)

    def parse(self, response):
        pass
"""


class Failed(Exception):
    """With the last line that the tool wrote."""


@dataclass
class Cost:
    cpu: float = 0
    wall: float = 0
    memory: float = 0


@dataclass
class Tool:
    MOST_PAGES = None

    folder: Path
    urls: list[str]
    peers: Path

    def __post_init__(self) -> None:
        self.output, self.errors = self.folder.parent / "output", self.folder.parent / "errors"

    @contextmanager
    def running(self, cost: Cost, *command: object, **environment: str) -> Iterator[subprocess.Popen[bytes]]:
        """Adds the process's cost, start-up and children included, when it ends."""
        started = time.monotonic()
        with self.output.open("wb") as output, self.errors.open("wb") as errors:
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.folder,
                env=ENVIRONMENT | {"HOME": str(self.folder)} | environment,
                stdout=output,
                stderr=errors,
            )
        yield process
        _, process.returncode, usage = os.wait4(process.pid, 0)
        cost.cpu += usage.ru_utime + usage.ru_stime
        cost.wall, cost.memory = time.monotonic() - started, usage.ru_maxrss / 1024

    def run(self, *command: object, **environment: str) -> tuple[Cost, Iterator[str]]:
        """The output is streamed, since a child's peak memory starts from that of this process."""
        with self.running(cost := Cost(), *command, **environment) as process:
            pass
        if process.returncode:
            with self.errors.open(errors="replace") as errors:
                raise Failed("".join(deque(errors, 1)).strip()[:100] or f"status {process.returncode}")
        return cost, self.output.open(errors="replace")


class Scrapy(Tool):
    def check(self, first: bool) -> tuple[Cost, set[int]]:
        (self.folder / "urls.json").write_text(json.dumps(self.urls))
        (self.folder / "empty.py").write_text(EMPTY_SPIDER)
        return self.run(PROGRAMS / "scrapy", "runspider", "empty.py", "-L", "WARNING")[0], set()


class Webwatch(Tool):
    def check(self, first: bool, **environment: str) -> tuple[Cost, set[int]]:
        sites = "".join(f'[sites.page-{n}]\nurl = "{url}"\n' for n, url in enumerate(self.urls))
        (self.folder / "webwatch.toml").write_text(f"[defaults]\ndelay = 0\ndepth = 0\n{sites}")
        cost, output = self.run(
            PROGRAMS / "webwatch", "crawl", *["-o", "-:jsonl"] * (not first), **environment
        )
        records = map(json.loads, output)
        return cost, {int(record["site"][5:]) for record in records if record["kind"] != "baseline"}


class WebwatchOnMongo(Webwatch):
    """The server's CPU time during the crawl counts too."""

    def check(self, first: bool, **environment: str) -> tuple[Cost, set[int]]:
        import pymongo

        uri = "mongodb://127.0.0.1:8401/webwatch"
        options = ["--port", 8401, "--dbpath", ".", "--nounixsocket", "--logpath", "../mongod.log"]
        with self.running(Cost(), "mongod", *options) as server, pymongo.MongoClient(uri) as client:
            client.admin.command("ping")
            before = _cpu_time(server.pid)
            cost, alerted = super().check(first, MONGO_URI=uri)
            cost.cpu += _cpu_time(server.pid) - before
            server.terminate()
        return cost, alerted


class Urlwatch(Tool):
    def check(self, first: bool) -> tuple[Cost, set[int]]:
        jobs = (json.dumps({"url": url, "filter": ["html2text"]}) for url in self.urls)
        (self.folder / "jobs.yaml").write_text("\n---\n".join(jobs))
        files = ["--urls", "jobs.yaml", "--config", "config.yaml", "--cache", "cache.db"]
        cost, output = self.run(self.peers / "urlwatch", *files)
        return cost, {int(n) for line in output for n in re.findall(r"CHANGED: http://[^/]+/(\d+)/", line)}


class Changedetection(Tool):
    MOST_PAGES = 200
    """It is slow, so it is given only the first of the pages."""
    PORT = 8402

    def check(self, first: bool) -> tuple[Cost, set[int]]:
        command = [self.peers / "changedetection.io", "-C", "-d", ".", "-h", "127.0.0.1", "-p", self.PORT]
        settings = {
            "DISABLE_VERSION_CHECK": "true",
            "ALLOW_IANA_RESTRICTED_ADDRESSES": "true",
            "FETCH_WORKERS": "10",
            "MINIMUM_SECONDS_RECHECK_TIME": "0",
        }
        time.sleep(1)  # it keeps times in whole seconds
        since = int(time.time())
        with self.running(cost := Cost(), *command, *["-u", self.urls[0]] * first, **settings) as server:
            while not self._is_up():
                time.sleep(0.2)
            for url in self.urls[1:] if first else []:
                self._ask("watch", {"url": url})
            if not first:
                self._ask("watch?recheck_all=1")
            while not self._has_checked(since):
                time.sleep(0.5)
            watches = self._ask("watch").values()
            server.terminate()
        return cost, {int(watch["url"].split("/")[3]) for watch in watches if watch["last_changed"]}

    def _is_up(self) -> bool:
        try:
            return bool(self._ask("systeminfo"))
        except (OSError, ValueError):
            return False

    def _has_checked(self, since: int) -> bool:
        return not self._ask("systeminfo")["queue_size"] and all(
            watch["last_checked"] >= since for watch in self._ask("watch").values()
        )

    def _ask(self, target: str, body: object = None) -> dict:
        stored = json.loads((self.folder / "changedetection.json").read_text())
        headers = {
            "x-api-key": stored["settings"]["application"]["api_access_token"],
            "Content-Type": "application/json",
        }
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(f"http://127.0.0.1:{self.PORT}/api/v1/{target}", data, headers)
        with urllib.request.urlopen(request) as response:
            return json.load(response)


def _cpu_time(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


TOOLS = {
    "Scrapy alone": Scrapy,
    "webwatch": Webwatch,
    "webwatch, MongoDB": WebwatchOnMongo,
    "urlwatch": Urlwatch,
    "changedetection.io": Changedetection,
}
