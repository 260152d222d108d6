"""What `webwatch serve` costs: CPU while idle with many sites, and memory over many crawls. Linux only.

    python benchmarks/service.py [--sites N] [--idle SECONDS] [--cycles N]

Each cycle is a real crawl, in a child process, of a 1 MB page that differs every time, and its alert.
"""

import argparse
import itertools
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import tomlkit

from webwatch.model.alerts import Notice
from webwatch.model.state import Run
from webwatch.store.sqlite import SqliteStore

PARALLEL = 2
"""Sites that change all the time."""
_versions = itertools.count()


class Site(BaseHTTPRequestHandler):
    """Serves the page, and takes the alerts."""

    def do_GET(self) -> None:
        text = f"<p>모집 인원은 {next(_versions)}명입니다.</p><script>/*{'x' * 1_000_000}*/</script>"
        self._reply(b"" if self.path == "/robots.txt" else text.encode())

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self._reply(b"")

    def _reply(self, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def start_site(number: int) -> str:
    server = ThreadingHTTPServer((f"127.2.0.{number + 1}", 0), Site)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"127.2.0.{number + 1}:{server.server_port}"


@contextmanager
def serving(sites: dict[str, dict[str, str]], hook: str) -> Iterator[tuple[Path, SqliteStore]]:
    """Gives the service's folder in /proc, and its store."""
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        config = {"defaults": {"delay": 0}, "sites": sites, "alerts": {"all": {"to": f"json://{hook}/"}}}
        Path(folder, "webwatch.toml").write_text(tomlkit.dumps(config))
        probe.bind(("127.0.0.1", 0))
        command = [Path(sys.executable).with_name("webwatch"), "serve", "--port", str(probe.getsockname()[1])]
        probe.close()
        env = {
            name: value for name, value in os.environ.items() if name not in ("MONGO_URI", "WEBWATCH_CONFIG")
        }
        with (
            closing(SqliteStore(Path(folder, "webwatch.db"))) as store,
            subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.DEVNULL) as service,
        ):
            try:
                yield Path(f"/proc/{service.pid}"), store
            finally:
                service.terminate()


def cpu_seconds(process: Path) -> float:
    fields = (process / "stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(process: Path) -> float:
    return int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def idle(count: int, seconds: float, address: str) -> None:
    sites = {f"s{n}": {"url": f"http://{address}/{n}", "cron": "0 0 29 2 *"} for n in range(count)}
    with serving(sites, address) as (process, _):
        time.sleep(15)
        before = cpu_seconds(process)
        time.sleep(seconds)
        share = (cpu_seconds(process) - before) / seconds
        print(f"Idle with {count:,} sites: {share:.2%} of a core, {megabytes(process):.0f} MB")


def cycles(count: int, addresses: list[str]) -> None:
    # Intervals that differ keep the sites in separate crawls.
    sites = {f"s{n}": {"url": f"http://{host}/", "every": f"{2 + n}s"} for n, host in enumerate(addresses)}
    with serving(sites, addresses[0]) as (process, store):
        for mark in sorted({count // 10, count // 2, count}):
            while store.count(Run) < mark:
                time.sleep(1)
            sent, files = store.count(Notice, {"state": "sent"}), len(list((process / "fd").iterdir()))
            print(f"After {mark} crawls: {megabytes(process):.1f} MB, {files} open files, {sent} alerts sent")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sites", type=int, default=1000)
    parser.add_argument("--idle", type=float, default=60)
    parser.add_argument("--cycles", type=int, default=500)
    options = parser.parse_args()
    addresses = [start_site(number) for number in range(PARALLEL)]
    if options.idle:
        idle(options.sites, options.idle, addresses[0])
    if options.cycles:
        cycles(options.cycles, addresses)


if __name__ == "__main__":
    main()
