"""A loopback server of copies of real pages, each unlike the others, in the version that a scenario needs."""

import asyncio
import gzip
import itertools
import json
import multiprocessing
import re
from collections import defaultdict
from pathlib import Path
from typing import Self

SCENARIOS = ["first visit", "304", "same bytes", "noise", "noise, 5% changed"]
PAGES_A_HOST = 100
PORT = 8400
KEEP_ALIVE = 20
"""Seconds. A client that never closes its connections would use up the server's files."""


class Copies:
    """Sites take turns, and within a site its steps that are labelled noise.

    Every twentieth copy is of a step that a real change follows, and goes on to that in the last scenario.
    """

    def __init__(self, data: Path, count: int) -> None:
        steps = [json.loads(line) for line in (data / "labels.jsonl").read_text().splitlines()]
        noisy, changing = defaultdict(list), defaultdict(list)
        for step, following in itertools.zip_longest(steps, steps[1:], fillvalue={}):
            if step["label"] == "noise":
                versions = [data / step["page"] / f"{step[side]}.html.gz" for side in ("before", "after")]
                noisy[step["page"]].append([*versions, versions[1]])
                if (following.get("page"), following.get("label")) == (step["page"], "change"):
                    changing[step["page"]].append(
                        [*versions, data / step["page"] / f"{following['after']}.html.gz"]
                    )
        plain, real = (
            itertools.cycle([itertools.cycle(own) for own in x.values()]) for x in (noisy, changing)
        )
        self.versions = [next(next(plain if n % 20 else real)) for n in range(count)]
        self.hosts = [f"127.2.{n // 250}.{n % 250 + 1}" for n in range(-(-count // PAGES_A_HOST))]
        self.urls = [f"http://{self.hosts[n // PAGES_A_HOST]}:{PORT}/{n}/" for n in range(count)]
        self.scenario = multiprocessing.Value("i", 0)

    def __enter__(self) -> Self:
        context = multiprocessing.get_context("fork")
        self.ready = context.Event()
        self.process = context.Process(target=lambda: asyncio.run(self._serve()), daemon=True)
        self.process.start()
        self.ready.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.join()

    def show(self, scenario: str) -> None:
        self.scenario.value = SCENARIOS.index(scenario)

    def changed(self, scenario: str) -> set[int]:
        return set(range(0, len(self.urls), 20)) if scenario == SCENARIOS[-1] else set()

    async def _serve(self) -> None:
        self.halves = {path: _halves(path) for path in set(itertools.chain(*self.versions))}
        server = await asyncio.start_server(self._answer, self.hosts, PORT, backlog=1024)
        self.ready.set()
        await server.serve_forever()

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                async with asyncio.timeout(KEEP_ALIVE):
                    writer.write(self._reply(await reader.readuntil(b"\r\n\r\n")))
                await writer.drain()
        except (asyncio.IncompleteReadError, ConnectionError, TimeoutError):
            writer.close()

    def _reply(self, request: bytes) -> bytes:
        if not (found := re.match(rb"GET /(\d+)/ ", request)):
            return b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
        scenario = self.scenario.value
        if SCENARIOS[scenario] == "304" and b"if-none-match" in request.lower():
            return b'HTTP/1.1 304 Not Modified\r\nETag: "0"\r\n\r\n'
        version = max(0, scenario - 2)
        head, rest = self.halves[self.versions[int(found[1])][version]]
        body = b"%s<p>This is copy number %s of the page.</p>%s" % (head, found[1], rest)
        headers = b'Content-Type: text/html; charset=utf-8\r\nETag: "%d"\r\nContent-Length: %d' % (
            version,
            len(body),
        )
        return b"HTTP/1.1 200 OK\r\n%s\r\n\r\n%s" % (headers, body)


def _halves(path: Path) -> tuple[bytes, bytes]:
    html = gzip.decompress(path.read_bytes())
    start = re.search(rb"</head>.*?<body[^>]*>|<body[^>]*>(?!.*</head>)", html, re.IGNORECASE | re.DOTALL)
    return html[: start.end()], html[start.end() :]
